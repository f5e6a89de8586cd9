//! The check against brute force and exact integer arithmetic.

mod common;

use std::fmt::Write;

use common::*;
use planetree_scene::{Check, CheckError, Overlap, Reach, Region, Scene};

fn check(rows: &str, half_spaces: &[&str]) -> Check {
    let regions: Vec<Region> = half_spaces.iter().map(|text| text.parse().unwrap()).collect();
    check_boxes(&read("boxes.txt", rows), &regions, usize::MAX).unwrap()
}

/// Boxes on a grid of whole numbers, so that many touch, in `[min, max]` form.
fn grid_scene(dimensions: usize, origin: i64) -> (Vec<[Vec<i64>; 2]>, Scene) {
    let mut rng = fastrand::Rng::with_seed(dimensions as u64);
    let mut text = String::new();
    let boxes = (0..400).map(|_| {
        let min: Vec<_> = (0..dimensions).map(|_| origin + rng.i64(-12..12)).collect();
        let max: Vec<_> = min.iter().map(|low| low + rng.i64(0..5)).collect();
        min.iter().chain(&max).for_each(|value| write!(text, "{value} ").unwrap());
        text.push('\n');
        [min, max]
    });
    (boxes.collect(), read("grid.txt", text))
}

#[test]
fn pairs_equal_brute_force_in_order_under_any_limit() {
    for (dimensions, origin) in [(2, 0), (3, 0), (3, 5_000_000_000)] {
        let (boxes, scene) = grid_scene(dimensions, origin);
        let mut all = Vec::new();
        for (a, [a_min, a_max]) in boxes.iter().enumerate() {
            for (b, [b_min, b_max]) in boxes.iter().enumerate().skip(a + 1) {
                let moves =
                    (0..dimensions).flat_map(|i| [a_max[i] - b_min[i], b_max[i] - a_min[i]]);
                all.push(Overlap { a, b, depth: moves.min().unwrap() as f64 });
            }
        }
        all.retain(|pair| pair.depth >= 0.0);
        all.sort_by(|x, y| y.depth.total_cmp(&x.depth));
        let (pairs, touching) = all.split_at(all.partition_point(|pair| pair.depth > 0.0));
        assert!(pairs.len() > 50 && touching.len() > 50);
        for limit in [0, 1, 20, usize::MAX] {
            let found = check_boxes(&scene, &[], limit).unwrap();
            for (listing, expected) in [(found.pairs, pairs), (found.touching, touching)] {
                assert_eq!(listing.total, expected.len() as u64);
                assert_eq!(listing.listed, expected[..limit.min(expected.len())]);
            }
        }
    }
}

#[test]
fn tilted_half_spaces_tell_touching_from_penetrating_exactly() {
    for (normal, origin) in
        [(&[1, 1][..], 0), (&[3, -7, 1], 0), (&[123, 456, -789], 900_000_000_000)]
    {
        let (boxes, scene) = grid_scene(normal.len(), origin);
        let lowest = |[min, max]: &[Vec<i64>; 2]| -> i64 {
            normal.iter().enumerate().map(|(i, n)| (n * min[i]).min(n * max[i])).sum()
        };
        let length = normal.iter().map(|n| (n * n) as f64).sum::<f64>().sqrt();
        for offset in boxes.iter().take(20).map(lowest) {
            let numbers: Vec<_> = normal.iter().chain([&offset]).map(|&n| n as f64).collect();
            let found = check_boxes(&scene, &[Region::new(&numbers).unwrap()], usize::MAX).unwrap();
            let depths = boxes.iter().map(|aabb| (offset - lowest(aabb)) as f64 / length);
            let reaches =
                depths.enumerate().map(|(object, depth)| Reach { object, half_space: 0, depth });
            let mut expected: Vec<_> = reaches.filter(|reach| reach.depth >= 0.0).collect();
            expected.sort_by(|x, y| y.depth.total_cmp(&x.depth));
            assert_eq!(found.in_half_space.listed, expected);
        }
    }
}

#[test]
fn a_depth_smaller_than_the_rounding_of_its_terms_keeps_its_sign() {
    // As f64, 0.1 * 3 is 2^-55 less than 0.30000000000000004, but rounds to it.
    let inside = check("3 0 4 1", &["0.1, 0, 0.30000000000000004"]);
    assert_eq!(inside.in_half_space.listed[0].depth, 2f64.powi(-55) / 0.1);
    assert_eq!(check("3 0 4 1", &["0.1, 0, 0.3"]).in_half_space.total, 0);
}

#[test]
fn touching_is_listed_but_does_not_penetrate() {
    let found = check("0 0 0 1 1 1\n1 0 0 2 1 1", &["0,1,0,0", "(1e300, 1e300, 0, 0)"]);
    assert_eq!((found.touching.total, found.in_half_space.total), (1, 3));
    assert!(found.in_half_space.listed.iter().all(|reach| reach.depth.to_bits() == 0));
    assert!(!found.penetrates());
    assert!(check("0 0 0 1 1 1", &["0,1,0,1e-300"]).penetrates());
}

#[test]
fn a_flat_box_or_a_point_penetrates_by_its_way_out() {
    let depth = |other: &str| {
        let found = check(&format!("0 0 0 4 4 4\n{other}"), &[]);
        found.pairs.listed.iter().chain(&found.touching.listed).next().unwrap().depth
    };
    assert_eq!(depth("2 1 2 2 1 2"), 1.0);
    assert_eq!(depth("-9 3.5 -9 9 3.5 9"), 0.5);
    assert_eq!(depth("-9 4 -9 9 4 9"), 0.0);
    assert_eq!(check("0 0 0 2 0 2\n1 0 1 3 0 3", &[]).touching.total, 1);
}

#[test]
fn identical_boxes_are_all_counted_but_only_the_first_kept() {
    let found = check_boxes(&read("same.txt", "0 0 0 1 1 1\n".repeat(2000)), &[], 2).unwrap();
    assert_eq!(found.pairs.total, 1_999_000);
    assert_eq!(found.pairs.listed, [1, 2].map(|b| Overlap { a: 0, b, depth: 1.0 }));
}

#[test]
fn more_pairs_than_the_limit_are_refused() {
    let scene = read("same.txt", "0 0 1 1\n".repeat(50_000));
    assert_eq!(check_boxes(&scene, &[], 10), Err(CheckError::TooManyPairs));
}

#[test]
fn half_spaces_parse_as_typed_or_name_the_fault() {
    for text in ["-1,2,3,4", "(-1, 2, 3, 4)", "[−1 2 3 4.0]", " -1; 2; 3; +4 "] {
        assert_eq!(text.parse::<Region>().unwrap().coefficients(), [-1.0, 2.0, 3.0, 4.0]);
    }
    for (text, cause) in [
        ("0,0,0,1", "zero length"),
        ("0,1,0,nan", "finite"),
        ("0,1,,0", "\"\" is not a number"),
        ("0,1", "this has 2"),
    ] {
        let error = text.parse::<Region>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let flat = check_boxes(&read("a.txt", "0 0 1 1"), &["0,1,0,0".parse().unwrap()], 1);
    assert_eq!(flat, Err(CheckError::WrongDimensions { scene: 2, given: 4 }));
}

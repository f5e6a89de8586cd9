//! From times to published figures.

use std::collections::BTreeSet;

use harness::answer::Answer;
use harness::cell::Cell;
use harness::contender::Role;
use harness::plan;
use harness::report::markdown::{duration, ratio, replace_region};
use harness::report::tables;
use harness::results::{CellResult, Entry, Failure, Operation};
use harness::stats::{median, percentile};

fn names(filter: &str) -> Vec<String> {
    let terms: Vec<_> = filter.split(' ').map(str::to_owned).collect();
    plan::filtered(&[], &terms).unwrap().iter().map(Cell::to_string).collect()
}

#[test]
fn percentiles_interpolate() {
    assert_eq!(median(vec![9.0, 1.0, 2.0]), Some(2.0));
    assert_eq!(median(vec![4.0, 1.0, 2.0, 100.0]), Some(3.0));
    assert_eq!(percentile((0..=200).rev().map(f64::from).collect(), 0.99), Some(198.0));
    assert_eq!(median(Vec::new()), None);
}

#[test]
fn a_ratio_is_against_the_fastest_peer_that_finished() {
    let cell = &plan::quick(&[])[0];
    let result = |ours| {
        let times = [
            (Role::Ours, ours),
            (Role::Peer, Err(Failure::Wrong)),
            (Role::Peer, Ok(8.0)),
            (Role::Peer, Ok(9.0)),
            (Role::Limit, Ok(0.1)),
        ];
        let entry = |(role, seconds)| Entry { role, library: "x".into(), way: "".into(), seconds };
        CellResult::new(cell, times.map(entry).to_vec())
    };
    let results = [Ok(1.0), Ok(16.0), Err(Failure::Crashed)].map(result);
    let build = Operation::ALL[7];
    assert!((build.mean(&results, 3).unwrap() - 2.0).abs() < 1e-12);
    assert_eq!((build.worst(&results, 3), build.mean(&results, 2)), (Some(0.5), None));
    let losses = tables::losses(&results);
    assert!(losses.contains("2 of 3") && losses.contains("crashed"), "{losses}");
    assert_eq!([ratio(Some(0.999)), duration(1.234e-5)], ["0.99", "12.3 µs"]);
}

#[test]
fn only_the_named_region_of_a_page_changes() {
    let page = "a\n<!-- begin x -->old<!-- end x -->\n<!-- begin y -->b<!-- end y -->";
    let expected = page.replace("old", "\n\nnew\n\n");
    assert_eq!(replace_region(page, "x", "new\n").unwrap(), expected);
    assert_eq!(replace_region(&expected, "x", "new\n").unwrap(), expected);
    assert!(replace_region(page, "z", "").unwrap_err().to_string().contains("begin z"));
}

#[test]
fn a_filter_selects_by_whole_words() {
    let both = ["3d row 10k box built", "3d row 10k pairs built"];
    assert_eq!(names("built box,pairs 10k row 3d"), both);
    assert_eq!(names("2d pile 1m frame 1% 2w"), ["2d pile 1m frame 1% 2w"]);
    assert!(plan::filtered(&[], &["box,rays".into()]).unwrap_err().to_string().contains("rays"));
}

#[test]
fn the_full_run_repeats_no_cell_and_has_every_operation_at_every_size() {
    let full = plan::full(&[]);
    assert_eq!(full.iter().map(Cell::to_string).collect::<BTreeSet<_>>().len(), full.len());
    assert!(plan::quick(&[]).iter().all(|cell| full.contains(cell)));
    let results: Vec<_> = full.iter().map(|cell| CellResult::new(cell, Vec::new())).collect();
    for (operation, dimension) in Operation::ALL.into_iter().flat_map(|it| [(it, 2), (it, 3)]) {
        let sizes = operation.cells(&results, dimension).into_iter().map(|cell| cell.size);
        assert_eq!(sizes.collect::<BTreeSet<_>>(), [100, 10_000, 1_000_000].into());
    }
}

#[test]
fn only_rays_may_disagree_and_only_a_few() {
    let with_misses = |count| [vec![f32::INFINITY; count], vec![1.0; 1000 - count]].concat();
    assert!(Answer::Hits(with_misses(0)).agrees_with(&Answer::Hits(with_misses(2))));
    assert!(!Answer::Hits(with_misses(0)).agrees_with(&Answer::Hits(with_misses(3))));
    assert!(!Answer::Distances(with_misses(0)).agrees_with(&Answer::Distances(with_misses(1))));
}

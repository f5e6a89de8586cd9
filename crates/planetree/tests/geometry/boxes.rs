//! Boxes and balls, against brute force on a grid.

use planetree::glam::{DVec2, DVec3};
use planetree::{Aabb, Aabb2, Aabb3, Ball, Ball2, MAX_COORDINATE, Vector};

use crate::support::*;

in_2d_and_3d!(
    boxes_relate_as_their_grid_points_do,
    depth_is_the_shortest_move_that_leaves_them_touching,
    the_nearest_point_is_the_nearest_grid_point,
    the_support_is_the_farthest_corner,
);

/// The points with whole coordinates in a box with whole corners.
fn grid_points<V: Vector>(aabb: Aabb<V>) -> Vec<V> {
    let mut points = vec![aabb.min()];
    for axis in 0..V::DIM {
        let layer = points.clone();
        for steps in 1..=aabb.size()[axis] as u32 {
            points.extend(layer.iter().map(|&point| point + along::<V>(axis, steps.into())));
        }
    }
    points
}

fn along<V: Vector>(axis: usize, length: f64) -> V {
    V::from_fn(|other| if other == axis { length } else { 0.0 })
}

fn boxes_relate_as_their_grid_points_do<V: Space>() {
    for_random_cases(|rng| {
        let (a, b, point) = (grid_aabb::<V>(rng), grid_aabb::<V>(rng), grid_vector::<V>(rng));
        let (in_a, in_b) = (grid_points(a), grid_points(b));
        assert_eq!(a.contains_point(point), in_a.contains(&point));
        assert_eq!(a.overlaps(b), in_b.iter().any(|point| in_a.contains(point)));
        assert_eq!(a.contains(b), in_b.iter().all(|point| in_a.contains(point)));
        assert_eq!(a.depth(b) >= 0.0, a.overlaps(b));

        let union = a.union(b);
        assert!(union.contains(a) && union.contains(b));
        for corner in [union.min(), union.max()] {
            let touches = |axis| corners(a).chain(corners(b)).any(|c| c[axis] == corner[axis]);
            assert!((0..V::DIM).all(touches));
        }
    });
}

fn depth_is_the_shortest_move_that_leaves_them_touching<V: Space>() {
    for_random_cases(|rng| {
        let (a, b) = (grid_aabb::<V>(rng), grid_aabb::<V>(rng));
        let parts_them = |length: f64| {
            let mut moves = (0..V::DIM).flat_map(|i| [along::<V>(i, length), along(i, -length)]);
            moves.any(|offset| !a.translated(offset).unwrap().overlaps(b))
        };
        assert_eq!(a.depth(b), b.depth(a));
        if a.overlaps(b) {
            assert!(!parts_them(a.depth(b)) && parts_them(a.depth(b) + 0.5));
        }
    });
}

fn the_nearest_point_is_the_nearest_grid_point<V: Space>() {
    for_random_cases(|rng| {
        let (aabb, point) = (grid_aabb::<V>(rng), grid_vector::<V>(rng));
        let distance = |to: &V| (*to - point).length();
        let inside = grid_points(aabb).into_iter();
        let nearest = inside.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
        assert_eq!(aabb.project(point), nearest);
        assert_eq!(aabb.distance(point), distance(&nearest));

        let ball = Ball::new(point, rng.u32(0..4).into()).unwrap();
        assert_eq!(ball.overlaps(aabb), distance(&nearest) <= ball.radius());
    });
}

fn the_support_is_the_farthest_corner<V: Space>() {
    for_random_cases(|rng| {
        let (aabb, direction) = (aabb::<V>(rng), grid_vector::<V>(rng));
        let farthest = corners(aabb).map(|corner| corner.dot(direction)).reduce(f64::max);
        assert_eq!(Some(aabb.support(direction).dot(direction)), farthest);
    });
}

#[test]
fn a_box_knows_its_measures() {
    let brick = Aabb3::from_center([1.0, 2.0, 3.0], [0.5, 1.0, 1.5]).unwrap();
    assert_eq!(brick.center(), DVec3::new(1.0, 2.0, 3.0));
    assert_eq!(brick.size(), DVec3::new(1.0, 2.0, 3.0));
    assert_eq!(brick.surface_area(), 22.0);
    assert_eq!(brick.grown(0.5), Aabb3::new([0.0, 0.5, 1.0], [2.0, 3.5, 5.0]));
    assert_eq!(Aabb2::new([0.0, 0.0], [2.0, 3.0]).unwrap().surface_area(), 10.0);
    assert_eq!(Aabb2::from_points([] as [DVec2; 0]), Ok(None));
}

#[test]
fn a_box_is_exact_at_map_coordinates() {
    let span = |min, max| Aabb2::new([min, 0.0], [max, 1.0]).unwrap();
    let edge = 5_000_000.01_f64;
    assert_eq!(span(5e6, edge).depth(span(edge, 6e6)), 0.0);
    assert!(span(5e6, edge).overlaps(span(edge, 6e6)));
    assert!(!span(5e6, edge).overlaps(span(edge.next_up(), 6e6)));
}

#[test]
fn bad_boxes_are_refused() {
    let reaching = |y| Aabb2::new([0.0, 0.0], [1.0, y]);
    assert_refused(reaching(f64::NAN), "box max must be a finite number, but is NaN");
    assert_refused(reaching(f64::INFINITY), "box max must be a finite number, but is inf");
    assert_refused(reaching(2e15), "box max is 2e15, past the limit of ±1e15");
    assert_refused(reaching(-1.0), "box min y (0) is above max y (-1)");
    assert_refused(
        Aabb2::from_center([0.0, 0.0], [1.0, -1.0]),
        "half extent must be zero or more, but is -1",
    );
    assert_refused(
        Aabb2::from_points([[0.0, 0.0], [f64::NAN, 0.0], [1.0, 1.0]]),
        "point must be a finite number, but is NaN",
    );
    let tallest = reaching(MAX_COORDINATE).unwrap();
    assert!(tallest.translated([0.0, 1.0]).is_err());
    assert!(tallest.grown(1.0).is_err() && tallest.grown(-1.0).is_err());
}

#[test]
fn a_radius_may_be_infinite_but_not_negative() {
    let far = Aabb2::from_point([MAX_COORDINATE; 2]).unwrap();
    assert!(Ball2::new(DVec2::ZERO, f64::INFINITY).unwrap().overlaps(far));
    assert_refused(Ball2::new(DVec2::ZERO, -1.0), "radius must be zero or more, but is -1");
    assert_refused(Ball2::new(DVec2::ZERO, f64::NAN), "radius must be zero or more, but is NaN");
    assert_refused(Ball2::new(DVec2::NAN, 1.0), "centre must be a finite number, but is NaN");
}

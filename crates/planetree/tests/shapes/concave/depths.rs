//! How far one mesh cuts into another.

use planetree::glam::{DQuat, DVec3};
use planetree::{Polyline, Pose2, Pose3, Shape2, Shape3};

use super::contacts::{deepest, manifolds};
use super::models::Soup;
use crate::support::{SITES, Site, TOLERANCE, assert_distance, assert_near, assert_vector};

/// Checks the distance and the normal of `b` at `offset` from `a`, upright and tilted, near and far.
#[track_caller]
fn assert_parted(a: &Shape3, b: &Shape3, offset: [f64; 3], distance: f64, normal: DVec3) {
    for tilt in [DQuat::IDENTITY, DQuat::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), 1.0)] {
        for site in SITES {
            let pose = |site: Site, at: DVec3| site.turned(tilt, (tilt * at).into());
            let (a, b) = (a.at(pose(site, DVec3::ZERO)), b.at(pose(site, offset.into())));
            for it in assert_distance(a, b, distance) {
                assert_vector(it.normal, tilt * normal);
            }
            assert_near(deepest(&manifolds(a, b, distance.max(0.0) + 0.001)), distance, TOLERANCE);
        }
    }
}

#[test]
fn two_cubes_report_how_far_they_are_pushed_together() {
    for (cuts, is_solid) in [(1, true), (5, true), (16, true), (1, false), (5, false)] {
        let cube = Soup::cube(cuts).shape(is_solid);
        for depth in [-0.25, 0.0, 0.01, 0.1] {
            for [y, z] in [[0.0, 0.0], [0.3, 0.0], [0.3, -0.45]] {
                assert_parted(&cube, &cube, [1.0 - depth, y, z], -depth, DVec3::X);
            }
        }
    }
}

#[test]
fn two_l_shapes_report_how_far_they_are_pushed_together() {
    let ell = Soup::voxels(&[[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0], [0, 2, 0]], 1).solid();
    for depth in [0.0, 0.01, 0.1] {
        assert_parted(&ell, &ell, [3.0 - depth, 0.0, 0.0], -depth, DVec3::X);
        assert_parted(&ell, &ell, [1.25, 1.0 - depth, 0.0], -depth, DVec3::Y);
        assert_parted(&ell, &ell, [0.0, 0.0, 1.0 - depth], -depth, DVec3::Z);
    }
}

#[test]
fn a_peg_is_apart_by_its_play_and_too_large_by_its_interference() {
    let ring: Vec<_> = (0..9).filter(|&it| it != 4).map(|it| [it % 3, 0, it / 3]).collect();
    let plate = Soup::voxels(&ring, 1).solid();
    for (site, play) in SITES.into_iter().flat_map(|it| [0.05, 0.0, -0.002].map(|play| (it, play)))
    {
        let size = DVec3::new(1.0 - 2.0 * play, 3.0, 0.9 - 2.0 * play.max(0.0));
        let (place, plate) = (site.pose([1.5, 0.5, 1.5]), plate.at(site.pose([0.0; 3])));
        for peg in [
            Soup::cube(1).mapped(|it| (it - 0.5) * size).solid(),
            Shape3::cuboid(size * 0.5).unwrap(),
        ] {
            assert_distance(plate, peg.at(place), play);
        }
    }
}

#[test]
fn coincident_copies_penetrate() {
    let mut crate_ = Soup::cube(2);
    crate_.facets.drain(..8);
    let ell = Soup::voxels(&[[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0], [0, 2, 0]], 1);
    let ball = Soup::blob::<DVec3>(12, |_| 1.0);
    for shape in
        [Soup::cube(1).solid(), ell.solid(), ball.solid(), ball.surface(), crate_.surface()]
    {
        for (site, nudge) in SITES.into_iter().flat_map(|it| [(it, 0.0), (it, 1e-7)]) {
            let (a, b) = (shape.at(site.pose([0.0; 3])), shape.at(site.pose([nudge; 3])));
            assert!(a.overlaps(b) && a.separation(b).distance < -0.3, "{:?}", a.separation(b));
        }
    }
    let cube = Soup::cube(1).solid();
    assert_distance(cube.at(Pose3::IDENTITY), cube.at(Pose3::IDENTITY), -0.5);
}

#[test]
fn a_prop_in_open_ground_is_as_deep_as_it_is_sunk() {
    let leg = Soup::cube(12).mapped(|it| it * DVec3::new(0.05, 1.0, 0.05));
    let mut bottomless = Soup::cube(12);
    bottomless.facets.drain(3 * 288..4 * 288);
    for (prop, depth) in [leg.solid(), leg.surface(), bottomless.surface()]
        .iter()
        .flat_map(|it| [0.0, 0.01, 0.3].map(|depth| (it, depth)))
    {
        assert_parted(&Soup::floor(3).surface(), prop, [0.1, -depth, 0.2], -depth, DVec3::Y);
    }
}

#[test]
fn a_flag_stuck_in_a_smaller_solid_is_as_deep_as_its_tip() {
    let mut flag = Soup::default();
    flag.push_quad(DVec3::new(0.0, -4.0, 0.0), DVec3::X * 8.0, DVec3::Y * 8.0, 1);
    assert_parted(&Soup::cube(2).solid(), &flag.surface(), [0.98, 0.0, 0.5], -0.02, DVec3::X);
}

#[test]
fn two_polygons_report_how_far_they_are_pushed_together() {
    let ell = [[0.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
    let ell = Shape2::from(Polyline::polygon(ell).unwrap());
    for depth in [-0.1, 0.0, 0.01, 0.1] {
        for at in [[3.0 - depth, 0.0], [1.25, 1.0 - depth]] {
            assert_distance(
                ell.at(Pose2::IDENTITY),
                ell.at(Pose2::from_translation(at).unwrap()),
                -depth,
            );
        }
    }
    assert_distance(ell.at(Pose2::IDENTITY), ell.at(Pose2::IDENTITY), -0.5);
}

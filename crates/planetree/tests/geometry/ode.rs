//! The answers of the Open Dynamics Engine in `tests/data`.

use planetree::glam::DVec3;
use planetree::{Aabb3, Pose3, Ray3};

use crate::ode_rows::{TOLERANCE, all_rows, rows};
use crate::support::assert_near;

#[test]
fn coefficients_are_normalised_alike() {
    assert_eq!(all_rows().count(), 200);
    for row in all_rows() {
        let [a, b, c, d] = row.array("normalized");
        assert!(row.half_space().normal().abs_diff_eq(DVec3::new(a, b, c), TOLERANCE));
        assert_near(row.half_space().offset(), d, TOLERANCE);
    }
}

#[test]
fn points_have_the_same_depth() {
    for row in rows("point", 34) {
        assert_near(row.half_space().depth(row.vector("point")), row.number("depth"), TOLERANCE);
    }
}

#[test]
fn rays_hit_the_surface_alike() {
    for row in rows("ray", 33) {
        let ray = Ray3::new(row.vector("origin"), row.vector("direction")).unwrap();
        let hit = row.half_space().boundary().cast_ray(ray, row.number("length"));
        assert_eq!(row.0["hit"], hit.is_some(), "{}", row.0);
        if let Some(hit) = hit {
            assert_near(hit.distance, row.number("distance"), TOLERANCE);
            assert!(hit.normal.abs_diff_eq(row.vector("normal"), TOLERANCE), "{}", row.0);
        }
    }
}

#[test]
fn turned_boxes_have_the_same_depth_in_their_own_frame() {
    for row in rows("box", 33) {
        let pose = Pose3::new(row.array::<4>("rotation"), row.vector("position")).unwrap();
        let local = Aabb3::from_center(DVec3::ZERO, row.vector("half_extents")).unwrap();
        row.assert_contact(row.half_space().inverse_transformed(pose).aabb_depth(local));
    }
}

//! The answers of the Open Dynamics Engine in `tests/data`.

use planetree::glam::DVec3;
use planetree::{Aabb3, HalfSpace3, Pose3, Ray3};
use serde_json::Value;

use crate::support::assert_near;

const TOLERANCE: f64 = 1e-14;

struct Row(Value);

impl Row {
    fn number(&self, key: &str) -> f64 {
        self.0[key].as_f64().unwrap()
    }

    fn array<const N: usize>(&self, key: &str) -> [f64; N] {
        std::array::from_fn(|index| self.0[key][index].as_f64().unwrap())
    }

    fn vector(&self, key: &str) -> DVec3 {
        self.array::<3>(key).into()
    }

    fn half_space(&self) -> HalfSpace3 {
        let [a, b, c, d] = self.array("plane");
        HalfSpace3::from_coefficients(a, b, c, d).unwrap()
    }

    /// ODE gives no depth for a shape that misses.
    fn assert_contact(&self, depth: f64) {
        if self.0["boundary"] == true {
            assert_near(depth, 0.0, TOLERANCE);
        } else if self.0["hit"] == true {
            assert_near(depth, self.number("depth"), TOLERANCE);
        } else {
            assert!(depth < 0.0, "{}", self.0);
        }
    }
}

fn all_rows() -> impl Iterator<Item = Row> {
    let lines = include_str!("../data/ode_planes.jsonl").lines();
    lines.map(|line| Row(serde_json::from_str(line).unwrap()))
}

fn rows(kind: &str, count: usize) -> Vec<Row> {
    let rows: Vec<Row> = all_rows().filter(|row| row.0["kind"] == kind).collect();
    assert_eq!(rows.len(), count);
    rows
}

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

//! Reads the answers of the Open Dynamics Engine in `tests/data`.

use planetree::HalfSpace3;
use planetree::glam::DVec3;
use serde_json::Value;

use crate::support::assert_near;

pub const TOLERANCE: f64 = 1e-14;

pub struct Row(pub Value);

impl Row {
    pub fn number(&self, key: &str) -> f64 {
        self.0[key].as_f64().unwrap()
    }

    pub fn array<const N: usize>(&self, key: &str) -> [f64; N] {
        std::array::from_fn(|index| self.0[key][index].as_f64().unwrap())
    }

    pub fn vector(&self, key: &str) -> DVec3 {
        self.array::<3>(key).into()
    }

    pub fn half_space(&self) -> HalfSpace3 {
        let [a, b, c, d] = self.array("plane");
        HalfSpace3::from_coefficients(a, b, c, d).unwrap()
    }

    /// ODE gives no depth for a shape that misses.
    pub fn assert_contact(&self, depth: f64) {
        if self.0["boundary"] == true {
            assert_near(depth, 0.0, TOLERANCE);
        } else if self.0["hit"] == true {
            assert_near(depth, self.number("depth"), TOLERANCE);
        } else {
            assert!(depth < 0.0, "{}", self.0);
        }
    }
}

pub fn all_rows() -> impl Iterator<Item = Row> {
    let lines = include_str!("../data/ode_planes.jsonl").lines();
    lines.map(|line| Row(serde_json::from_str(line).unwrap()))
}

pub fn rows(kind: &str, count: usize) -> Vec<Row> {
    let rows: Vec<Row> = all_rows().filter(|row| row.0["kind"] == kind).collect();
    assert_eq!(rows.len(), count);
    rows
}

//! The convex hull of points in 2D, by Andrew's monotone chain with exact turns.

use glam::DVec2;
use robust::{Coord, orient2d};

/// The indices of the corners, anticlockwise, without those that stick out by `slack` or less.
pub fn outline(points: &[DVec2], slack: f64) -> Vec<usize> {
    let coord = |index: usize| Coord { x: points[index].x, y: points[index].y };
    let turn = |a, b, c| orient2d(coord(a), coord(b), coord(c));
    let mut order: Vec<usize> = (0..points.len()).collect();
    let key = |index: usize| points[index] + DVec2::ZERO;
    order.sort_by(|&a, &b| key(a).x.total_cmp(&key(b).x).then(key(a).y.total_cmp(&key(b).y)));

    let mut corners = Vec::new();
    for _ in ["lower", "upper"] {
        let mut chain: Vec<usize> = Vec::new();
        for &index in &order {
            while matches!(chain[..], [.., a, b] if turn(a, b, index) <= 0.0) {
                chain.pop();
            }
            chain.push(index);
        }
        chain.pop();
        corners.append(&mut chain);
        order.reverse();
    }

    let mut kept: Vec<usize> = Vec::new();
    for (nth, &corner) in corners.iter().enumerate() {
        let before = *kept.last().unwrap_or(&corners[corners.len() - 1]);
        let after = *corners.get(nth + 1).or(kept.first()).unwrap_or(&corner);
        let [a, b, c] = [before, corner, after].map(|index| points[index]);
        let is_between = (b - a).dot(c - b) >= -slack * a.distance(c);
        if !is_between || turn(before, corner, after) > slack * a.distance(c) {
            kept.push(corner);
        }
    }
    if kept.len() < 3 { corners } else { kept }
}

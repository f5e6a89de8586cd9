//! Cuts polygons into triangles.

use earcut::Earcut;
use planetree::glam::DVec3;

use crate::Mesh;

impl Mesh {
    /// Adds triangles that cover a polygon, concave or not, and are wound as it is.
    pub(crate) fn push_polygon(&mut self, corners: &[u32]) {
        if corners.len() <= 3 {
            return self.push_fan(corners);
        }
        let origin = self.vertices[corners[0] as usize];
        let point = |corner: u32| self.vertices[corner as usize] - origin;
        let fan = || corners[1..].windows(2).map(|edge| point(edge[0]).cross(point(edge[1])));
        let normal: DVec3 = fan().sum();
        // A fan is right if none of its triangles folds back. NaN is refused by the caller.
        if !fan().any(|area| area.dot(normal) < 0.0) {
            return self.push_fan(corners);
        }
        let across = normal.abs().max_position();
        let outline = corners.iter().map(|&it| [1, 2].map(|step| point(it)[(across + step) % 3]));
        let mut ears: Vec<u32> = Vec::new();
        Earcut::new().earcut(outline, &[], &mut ears);
        for ear in ears.as_chunks::<3>().0 {
            let [a, b, c] = ear.map(|nth| corners[nth as usize]);
            let area = (point(b) - point(a)).cross(point(c) - point(a));
            let is_reversed = area[across] * normal[across] < 0.0;
            self.triangles.push(if is_reversed { [a, c, b] } else { [a, b, c] });
        }
    }
}

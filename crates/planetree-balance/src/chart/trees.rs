//! A short row in five trees, drawn to one scale.

use planetree::glam::DVec3;
use planetree::{Aabb3, Tree3};
use planetree_classic::{Insertion, Pick, Settings, Upkeep};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Area, color, heading, label};
use crate::measure::arrive;
use crate::{Contender, Error, Scene};

const BOXES: usize = 24;
const PIXELS_PER_LEVEL: i32 = 8;
const CAPTIONS: u32 = 70;
pub(super) const HEIGHT: u32 = CAPTIONS + BOXES as u32 * PIXELS_PER_LEVEL as u32 + 16;

/// A node or a box: its middle along the row, and what hangs from it.
struct Sketch {
    x: f64,
    below: Vec<Sketch>,
}

pub(super) fn draw(area: &Area<'_>, reinsertions: u32) -> Result<(), Error> {
    let by_area = |upkeep| Contender::Classic(Insertion::SurfaceArea, upkeep);
    let reinsert = Upkeep::Reinsert { per_step: reinsertions, pick: Pick::Counter };
    let trees = [
        by_area(Upkeep::None),
        Contender::Classic(Insertion::Manhattan, reinsert),
        by_area(Upkeep::Avl),
        by_area(Upkeep::Area),
        Contender::Planetree,
    ];
    heading(area, &format!("A row of {BOXES} boxes, inserted from left to right"))?;
    for (tree, panel) in trees.into_iter().zip(area.split_evenly((1, trees.len()))) {
        let (sketch, height) = grow(tree)?;
        let middle = panel.dim_in_pixel().0 as i32 / 2;
        label(&panel, &tree.to_string(), (middle, 38), HPos::Center)?;
        label(&panel, &format!("height {height}"), (middle, 54), HPos::Center)?;
        if let Some(root) = sketch {
            root.draw(&panel.margin(CAPTIONS, 0, 14, 14), 0, color(tree))?;
        }
    }
    Ok(())
}

/// Plays the row on `tree`, and returns its root and height.
fn grow(tree: Contender) -> Result<(Option<Sketch>, usize), Error> {
    let scene = Scene::row(BOXES)?;
    let Contender::Classic(insertion, upkeep) = tree else {
        let mut tree = Tree3::new();
        arrive(&mut tree, &scene)?;
        return Ok((tree.root().map(Sketch::of_wide), tree.height()));
    };
    let settings = Settings { insertion, upkeep, margin: scene.margin() };
    let mut tree = planetree_classic::Tree3::new(settings)?;
    arrive(&mut tree, &scene)?;
    Ok((tree.root().map(Sketch::of_binary), tree.height()))
}

impl Sketch {
    fn new(aabb: Aabb3, below: impl Iterator<Item = Self>) -> Self {
        Self { x: aabb.center().x, below: below.collect() }
    }

    fn of_binary(node: planetree_classic::NodeRef<'_, DVec3, u32>) -> Self {
        Self::new(node.aabb(), node.children().into_iter().flatten().map(Self::of_binary))
    }

    fn of_wide(node: planetree::NodeRef<'_, DVec3, u32>) -> Self {
        let boxes = node.entries().map(|(_, aabb, _)| Self::new(aabb, std::iter::empty()));
        Self::new(node.aabb(), node.children().map(Self::of_wide).chain(boxes))
    }

    /// Returns where it was drawn.
    fn draw(&self, area: &Area<'_>, level: i32, color: RGBColor) -> Result<(i32, i32), Error> {
        let share_of_row = self.x / (2 * (BOXES - 1)) as f64;
        let x = (share_of_row * f64::from(area.dim_in_pixel().0 - 1)) as i32;
        let y = level * PIXELS_PER_LEVEL;
        for child in &self.below {
            let end = child.draw(area, level + 1, color)?;
            area.draw(&PathElement::new([(x, y), end], color))?;
        }
        if self.below.is_empty() {
            area.draw(&Circle::new((x, y), 2, color.filled()))?;
        }
        Ok((x, y))
    }
}

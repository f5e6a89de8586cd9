//! What the study found. Serialised, it is the output of `planetree balance --json`.

use std::fmt;

use serde::Serialize;

use crate::{Contender, Edit, Repair, Timing, Verdict};

/// The whole study.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// 2 or 3.
    pub dimensions: usize,
    /// How many leaves a reinserting tree takes in a step.
    pub reinsertions_per_step: u32,
    /// The scenes, in the order they were given.
    pub scenes: Vec<SceneSummary>,
    /// For each scene in turn, every tree.
    pub results: Vec<Measured>,
    /// How long reinsertion takes to mend a row.
    pub repairs: Vec<Repair>,
}

impl Report {
    /// Each scene with its results. The trees come in the same order in all of them.
    pub fn by_scene(&self) -> impl Iterator<Item = (&SceneSummary, &[Measured])> {
        let trees = self.results.len().checked_div(self.scenes.len()).unwrap_or(0);
        self.scenes.iter().zip(self.results.chunks(trees.max(1)))
    }
}

/// A scene as it was run. It prints as a heading.
#[derive(Clone, Debug, Serialize)]
pub struct SceneSummary {
    /// Its name.
    pub name: String,
    /// The boxes in the tree when it is queried.
    pub boxes: usize,
    /// How many boxes were given, if only a sample of them was used.
    pub sampled_from: Option<usize>,
    /// The edit that the verdict weighs.
    pub edit: Edit,
    /// How many times each tree was timed.
    pub rounds: usize,
}

impl fmt::Display for SceneSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Neither a terminal nor XML can be handed these characters.
        let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let (name, boxes) = (self.name.replace(is_unfit, "\u{fffd}"), Figure(self.boxes as f64));
        match self.sampled_from {
            Some(all) => write!(f, "{name}: a sample of {boxes} of {} boxes", Figure(all as f64)),
            None if self.boxes == 1 => write!(f, "{name}: 1 box"),
            None => write!(f, "{name}: {boxes} boxes"),
        }
    }
}

/// One tree in one scene.
#[derive(Clone, Debug, Serialize)]
pub struct Measured {
    /// The scene's name.
    pub scene: String,
    /// The boxes in the tree.
    pub boxes: usize,
    /// The tree.
    #[serde(flatten)]
    pub tree: Contender,
    /// Its shape when it was queried.
    #[serde(flatten)]
    pub shape: Shape,
    /// What the queries did in it.
    #[serde(flatten)]
    pub work: Work,
    /// How long things took.
    pub nanoseconds: Times,
    /// Whether its upkeep paid. A tree without upkeep has no verdict.
    pub verdict: Option<Verdict>,
}

/// The shape of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Shape {
    /// Levels of nodes. In a binary tree each box has a node; in `planetree` up to 16 share one.
    pub height: usize,
    /// The least height that so many boxes can have with nodes of this width.
    pub least_height: usize,
    /// The greatest difference in height between two siblings.
    pub worst_imbalance: usize,
    /// The area of all nodes that have children, over the root's.
    pub area_cost: f64,
}

impl Shape {
    /// The height over the least possible, which can be compared between node widths.
    pub fn relative_height(&self) -> f64 {
        self.height as f64 / self.least_height as f64
    }
}

/// The work of queries. A visit tests one box in a binary tree, and up to 16 in `planetree`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Work {
    /// The most nodes that waited on the stack at once, in any box query or ray.
    pub deepest_stack: usize,
    /// The mean of the nodes that a box query visited.
    pub nodes_per_query: f64,
    /// The mean of the nodes that a ray visited.
    pub nodes_per_ray: f64,
}

/// The time of each operation, upkeep included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Times {
    /// An insertion; in the side-scroller, with the removal that makes room for it.
    pub insert: Timing,
    /// A move of one box.
    #[serde(rename = "move")]
    pub moved: Timing,
    /// A box query.
    pub query: Timing,
    /// A ray's closest hit.
    pub ray: Timing,
}

impl Times {
    /// The time of an insertion or of a move.
    pub fn of_edit(&self, edit: Edit) -> Timing {
        match edit {
            Edit::Insert => self.insert,
            Edit::Move => self.moved,
        }
    }
}

/// Prints a number that is not negative for reading: `0.042`, `1.5`, `12`, `12,345`.
#[derive(Clone, Copy, Debug)]
pub struct Figure(pub f64);

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.0;
        if 0.0 < value && value < 10.0 && value.fract() != 0.0 {
            let decimals = (1.0 - value.log10().floor()) as usize;
            return f.pad(&format!("{value:.decimals$}"));
        }
        let mut digits = format!("{value:.0}");
        for at in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert(at, ',');
        }
        f.pad(&digits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_two_digits_and_group_thousands() {
        let values = [0.0, 0.0421, 1.0, 1.54, 12.4, 999.0, 999.7, 123_456.0, 1e6];
        let expected = ["0", "0.042", "1", "1.5", "12", "999", "1,000", "123,456", "1,000,000"];
        assert_eq!(values.map(|value| Figure(value).to_string()), expected);
    }
}

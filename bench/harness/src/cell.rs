//! What is measured: a cell is one task on one stage.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::scene::Scene;

/// A scene at one size, in 2D or 3D.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// 2 or 3.
    pub dimension: usize,
    /// The arrangement.
    pub scene: Scene,
    /// The number of boxes.
    pub size: usize,
}

/// How a tree came to be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum State {
    /// By a bulk build.
    Built,
    /// Box by box.
    Inserted,
    /// Box by box, and then moved or streamed.
    Edited,
}

/// A question to a tree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    /// The boxes that overlap a box.
    Box,
    /// The first box on a short ray.
    ShortRay,
    /// The first box on a world-long ray.
    LongRay,
    /// All overlapping pairs.
    Pairs,
    /// The box nearest to a point.
    Nearest,
    /// Several nearest boxes, in order.
    KNearest,
}

/// What is timed. Speeds are in box widths a frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// A bulk build.
    Build,
    /// Filling an empty tree box by box.
    Insert,
    /// Taking boxes out of an edited tree.
    Remove,
    /// Moving one box at this speed, after which queries must be right.
    Move(f32),
    /// A query on a tree in this state.
    Query(Query, State),
    /// Moving this percentage of the boxes at this speed, then finding the pair changes.
    Frame(usize, f32),
}

impl Task {
    /// The state of the tree that the task starts from, or makes.
    pub fn state(self) -> State {
        match self {
            Self::Build | Self::Frame(..) => State::Built,
            Self::Insert => State::Inserted,
            Self::Remove | Self::Move(_) => State::Edited,
            Self::Query(_, state) => state,
        }
    }

    /// Whether a round of this task is the setup of later ones.
    pub fn is_setup(self) -> bool {
        matches!(self, Self::Build | Self::Insert)
    }

    /// The name of the operation, then the words that tell its cells apart.
    fn words(self) -> Vec<String> {
        let text = match self {
            Self::Build => "build".to_owned(),
            Self::Insert => "insert".to_owned(),
            Self::Remove => "remove".to_owned(),
            Self::Move(speed) => format!("move {speed}w"),
            Self::Frame(percent, speed) => format!("frame {percent}% {speed}w"),
            Self::Query(query, state) => {
                let query = match query {
                    Query::Box => "box",
                    Query::ShortRay => "ray short",
                    Query::LongRay => "ray long",
                    Query::Pairs => "pairs",
                    Query::Nearest => "nearest",
                    Query::KNearest => "k-nearest",
                };
                format!("{query} {state:?}").to_lowercase()
            }
        };
        text.split(' ').map(str::to_owned).collect()
    }
}

/// One row of the results.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// Where.
    pub stage: Stage,
    /// What.
    pub task: Task,
}

impl Cell {
    /// The words of its name, any of which a filter can ask for.
    pub fn words(&self) -> Vec<String> {
        let Stage { dimension, scene, size } = &self.stage;
        let size = match size {
            _ if size % 1_000_000 == 0 => format!("{}m", size / 1_000_000),
            _ if size % 1000 == 0 => format!("{}k", size / 1000),
            _ => size.to_string(),
        };
        [vec![format!("{dimension}d"), scene.name().to_owned(), size], self.task.words()].concat()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.words().join(" "))
    }
}

//! Which cells a run measures. Cells that can share a setup are listed together, in order.

use anyhow::{Result, ensure};

use crate::cell::{Cell, Query, Stage, State, Task};
use crate::scene::Scene;

const SPEEDS: [f32; 3] = [0.01, 0.1, 2.0];
const PERCENTAGES: [usize; 3] = [1, 10, 100];
const QUERIES: [Query; 6] =
    [Query::Box, Query::ShortRay, Query::LongRay, Query::Pairs, Query::Nearest, Query::KNearest];
const SMALL_SIZES: [usize; 2] = [100, 10_000];
const MILLION: usize = 1_000_000;

fn queries(state: State) -> Vec<Task> {
    QUERIES.map(|query| Task::Query(query, state)).to_vec()
}

fn on_built_tree() -> Vec<Task> {
    [vec![Task::Build], queries(State::Built)].concat()
}

fn on_edited_tree(speeds: &[f32]) -> Vec<Task> {
    let moves = speeds.iter().map(|&speed| Task::Move(speed)).collect();
    [vec![Task::Insert], queries(State::Edited), moves, vec![Task::Remove]].concat()
}

/// Three of the nine motions, with each percentage and each speed once. Three turns give all.
fn frames(turn: usize) -> Vec<Task> {
    (0..3).map(|nth| Task::Frame(PERCENTAGES[nth], SPEEDS[(nth + turn) % 3])).collect()
}

fn cells(stage: &Stage, tasks: Vec<Task>) -> Vec<Cell> {
    tasks.into_iter().map(|task| Cell { stage: stage.clone(), task }).collect()
}

fn generated(sizes: &[usize]) -> Vec<Stage> {
    let mut stages = Vec::new();
    for &size in sizes {
        for dimension in [3, 2] {
            stages.extend(Scene::GENERATED.map(|scene| Stage { dimension, scene, size }));
        }
    }
    stages
}

/// Counts the scenes of [`generated`], one step further on in each dimension and size.
fn turn(position: usize) -> usize {
    position + position / Scene::GENERATED.len()
}

fn every_operation(stages: &[Stage]) -> Vec<Cell> {
    let tasks = |position| [on_built_tree(), on_edited_tree(&SPEEDS), frames(turn(position))];
    let stages = stages.iter().enumerate();
    stages.flat_map(|(position, stage)| cells(stage, tasks(position).concat())).collect()
}

/// The small sizes, with a third of the motions. A subset of [`full`].
pub fn quick(files: &[Stage]) -> Vec<Cell> {
    [every_operation(&generated(&SMALL_SIZES)), every_operation(files)].concat()
}

/// [`quick`], the other motions, and a sample at a million boxes, where setups are slow.
pub fn full(files: &[Stage]) -> Vec<Cell> {
    let mut all = quick(files);
    for (position, stage) in generated(&SMALL_SIZES).iter().enumerate() {
        all.extend(cells(stage, [1, 2].map(|later| frames(turn(position) + later)).concat()));
    }
    let (built, edited) = (on_built_tree, |speed| on_edited_tree(&[speed]));
    let frame = |percent, speed| vec![Task::Frame(percent, speed)];
    // In the order of `generated`: six scenes in 3D, then in 2D.
    let sample = [
        [edited(0.1), frame(100, 0.1)].concat(),
        built(),
        frame(10, 2.0),
        built(),
        edited(0.01),
        frame(1, 0.01),
        frame(1, 2.0),
        edited(2.0),
        built(),
        [edited(0.1), frame(100, 0.01)].concat(),
        frame(10, 0.1),
        built(),
    ];
    for (stage, tasks) in generated(&[MILLION]).iter().zip(sample) {
        all.extend(cells(stage, tasks));
    }
    all
}

/// Box queries and rays on scattered boxes that were inserted one by one.
pub fn after_insertion() -> Vec<Cell> {
    let stage = |size| Stage { dimension: 3, scene: Scene::Scattered, size };
    let tasks = || queries(State::Inserted)[..3].to_vec();
    [10_000, 100_000].into_iter().flat_map(|size| cells(&stage(size), tasks())).collect()
}

/// The cells that match every term. A term is a word of a cell's name, or several with commas.
///
/// Every combination is on offer, but the large sizes and `inserted` only when they are named.
pub fn filtered(files: &[Stage], terms: &[String]) -> Result<Vec<Cell>> {
    let named = |word: &str| terms.iter().flat_map(|term| term.split(',')).any(|it| it == word);
    let mut sizes = SMALL_SIZES.to_vec();
    sizes.extend(named("100k").then_some(100_000));
    sizes.extend(named("1m").then_some(MILLION));
    let inserted = if named("inserted") { queries(State::Inserted) } else { Vec::new() };
    let motions = (0..3).flat_map(frames).collect();
    let tasks = [on_built_tree(), inserted, on_edited_tree(&SPEEDS), motions].concat();
    let stages = [generated(&sizes), files.to_vec()].concat();
    let mut all: Vec<Cell> = stages.iter().flat_map(|stage| cells(stage, tasks.clone())).collect();
    for term in terms {
        for word in term.split(',') {
            let known = all.iter().any(|cell| cell.words().iter().any(|it| it == word));
            ensure!(known, "no cell matches `{word}` and the words before it; see bench/README.md");
        }
        all.retain(|cell| cell.words().iter().any(|word| term.split(',').any(|it| it == word)));
    }
    Ok(all)
}

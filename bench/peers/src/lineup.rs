//! Every way in which a peer is used, and the cells that each way enters.

use harness::cell::{Cell, Query, State, Task};
use harness::contender::Opening;
use harness::contender::{Contender, Index, Label, Role, Tracker};
use harness::geometry::Bounds;
use harness::scene::Scene;

use crate::box_tree::Moves::{Enlarge, Reinsert};
use crate::box_tree::{Box2d, Box3d};
use crate::bullet::Dbvt;
use crate::fat::Fat;
use crate::limits::{BruteForce, Grid};
use crate::obvhs::{Dynamic, Static};
use crate::parry::Moves;
use crate::rstar::RStar;
use crate::trackers::{AllPairs, QueryEscaped, Refresh};
use crate::{parry, rapier};

fn peer(library: &'static str, way: &'static str) -> Label {
    Label { role: Role::Peer, library, way }
}

fn any(_: &Cell) -> bool {
    true
}

fn asks(cell: &Cell, queries: &[Query]) -> bool {
    matches!(cell.task, Task::Query(query, _) if queries.contains(&query))
}

fn not_nearest(cell: &Cell) -> bool {
    !asks(cell, &[Query::Nearest, Query::KNearest])
}

fn built(cell: &Cell) -> bool {
    cell.task.state() == State::Built
}

fn built_query(cell: &Cell) -> bool {
    built(cell) && cell.task != Task::Build
}

fn one_move(cell: &Cell) -> bool {
    matches!(cell.task, Task::Move(_))
}

fn moved_or_edited_query(cell: &Cell) -> bool {
    cell.task.state() == State::Edited && cell.task != Task::Remove
}

fn many_move(cell: &Cell) -> bool {
    matches!(cell.task, Task::Frame(10.., _))
}

fn all_jump(cell: &Cell) -> bool {
    matches!(cell.task, Task::Frame(100, 1.0..))
}

/// Reinserting every box of a large scene is far behind the other ways, and slow to time.
fn few_move(cell: &Cell) -> bool {
    matches!(cell.task, Task::Frame(..=10, _)) || cell.stage.size < 100_000
}

fn few_boxes(cell: &Cell) -> bool {
    cell.stage.size <= 300
}

fn similar_sizes(cell: &Cell) -> bool {
    matches!(cell.stage.scene, Scene::Scattered | Scene::Row | Scene::Tiles | Scene::Pile)
}

/// The peers that come in both dimensions.
fn in_both<const D: usize, P, R>(
    parry: fn(Moves) -> P,
    ploc: fn() -> P,
    rapier: fn(&Opening<D>) -> R,
) -> Vec<Contender<D>>
where
    P: Index<D, Aabb = Bounds<D>> + 'static,
    R: Tracker<D> + 'static,
{
    vec![
        peer("parry", "").index(any, move || parry(Moves::Reinsert)),
        peer("parry", "PLOC").index(built, ploc),
        peer("parry", "in place").index(moved_or_edited_query, move || parry(Moves::Grow)),
        peer("parry", "fat, in place").index(one_move, move || Fat::new(parry(Moves::Grow))),
        peer("parry", "fat")
            .tracker(few_move, move |it| QueryEscaped::new(parry(Moves::Reinsert), it)),
        peer("parry", "all pairs")
            .tracker(many_move, move |it| AllPairs::new(parry(Moves::Refit), Refresh::Update, it)),
        peer("parry", "all pairs, rebuilt")
            .tracker(all_jump, move |it| AllPairs::new(parry(Moves::Refit), Refresh::Rebuild, it)),
        peer("rapier", "").tracker(any, rapier),
        peer("rstar", "").index(
            |cell| !one_move(cell) && !asks(cell, &[Query::ShortRay, Query::LongRay, Query::Pairs]),
            RStar::default,
        ),
    ]
}

/// Box2D or Box3D.
fn box_engine<const D: usize, I: Index<D> + 'static>(
    library: &'static str,
    enters: fn(&Cell) -> bool,
    new: fn(crate::box_tree::Moves) -> I,
) -> Vec<Contender<D>> {
    vec![
        peer(library, "").index(enters, move || new(Reinsert)),
        peer(library, "fat, enlarge").index(one_move, move || Fat::new(new(Enlarge))),
        peer(library, "fat").tracker(few_move, move |it| QueryEscaped::new(new(Reinsert), it)),
        peer(library, "fat, enlarge").tracker(any, move |it| QueryEscaped::new(new(Enlarge), it)),
    ]
}

fn limits<const D: usize>() -> Vec<Contender<D>> {
    let [brute_force, grid] =
        ["brute force", "grid"].map(|library| Label { role: Role::Limit, library, way: "" });
    vec![
        brute_force.index(|cell| few_boxes(cell) && built_query(cell), BruteForce::default),
        brute_force
            .tracker(few_boxes, |it| AllPairs::new(BruteForce::default(), Refresh::Rebuild, it)),
        grid.index(
            |cell| {
                let suits = cell.task == Task::Build || asks(cell, &[Query::Box, Query::Pairs]);
                suits && built(cell) && similar_sizes(cell)
            },
            Grid::new,
        ),
        grid.tracker(
            |cell| matches!(cell.task, Task::Frame(100, _)) && similar_sizes(cell),
            |it| AllPairs::new(Grid::new(), Refresh::Rebuild, it),
        ),
    ]
}

/// The peers and limits in 2D.
pub fn in_2d() -> Vec<Contender<2>> {
    use parry::plane::Parry;
    let mut all = in_both(Parry::new, Parry::ploc, rapier::plane::Rapier::new);
    all.extend(box_engine("Box2D", not_nearest, Box2d::new));
    all.extend(limits());
    all
}

/// The peers and limits in 3D.
pub fn in_3d() -> Vec<Contender<3>> {
    use parry::space::Parry;
    let static_query = |cell: &Cell| built_query(cell) && not_nearest(cell);
    let mut all = in_both(Parry::new, Parry::ploc, rapier::space::Rapier::new);
    all.extend(box_engine("Box3D", any, Box3d::new));
    all.extend([
        peer("obvhs", "").index(not_nearest, Dynamic::new),
        peer("obvhs", "medium build").index(static_query, Static::binary),
        peer("obvhs", "CWBVH").index(static_query, Static::wide),
        peer("obvhs", "fat").index(one_move, || Fat::new(Dynamic::new())),
        peer("obvhs", "fat").tracker(few_move, |it| QueryEscaped::new(Dynamic::new(), it)),
        peer("obvhs", "fat, part rebuilt")
            .tracker(many_move, |it| QueryEscaped::new(Dynamic::partly_rebuilding(), it)),
        peer("obvhs", "all pairs")
            .tracker(many_move, |it| AllPairs::new(Dynamic::new(), Refresh::Rebuild, it)),
        peer("Bullet", "").index(not_nearest, Dbvt::new),
        peer("Bullet", "fat").index(one_move, || Fat::new(Dbvt::new())),
        peer("Bullet", "fat").tracker(any, |it| QueryEscaped::new(Dbvt::new(), it)),
    ]);
    all.extend(limits());
    all
}

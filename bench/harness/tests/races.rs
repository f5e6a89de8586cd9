//! A peer that misbehaves is shown as such, and the others are still measured.

use std::time::Duration;

use harness::cell::{Cell, Query, Stage, State, Task};
use harness::contender::{Contender, Index, Label, Role};
use harness::geometry::{Bounds, Segment};
use harness::race::{Race, Rules};
use harness::results::Failure;
use harness::scene::Scene;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    MissesABox,
    Dies,
    Hangs,
}

struct List(Vec<Bounds<2>>, Fault);

impl Index<2> for List {
    type Aabb = Bounds<2>;
    type Ray = Segment<2>;
    type Point = [f32; 2];

    fn build(&mut self, boxes: &[Bounds<2>]) {
        self.0 = boxes.to_vec();
        match self.1 {
            Fault::None => {}
            Fault::MissesABox => _ = self.0.pop(),
            Fault::Dies => std::process::abort(),
            Fault::Hangs => std::thread::sleep(Duration::MAX),
        }
    }

    fn overlaps(&mut self, area: &Bounds<2>, mut visit: impl FnMut(u32)) {
        self.0.iter().zip(0..).filter(|(it, _)| it.overlaps(area)).for_each(|(_, id)| visit(id));
    }
}

/// The first is planetree. Gives the failure of each, which is the same when the cell is run again.
fn failures(entrants: &[(&'static str, Fault)]) -> Vec<Option<Failure>> {
    let enter = |(at, &(library, fault))| {
        let role = if at == 0 { Role::Ours } else { Role::Peer };
        Label { role, library, way: "" }.index(|_| true, move || List(Vec::new(), fault))
    };
    let contenders: Vec<Contender<2>> = entrants.iter().enumerate().map(enter).collect();
    let stage = Stage { dimension: 2, scene: Scene::Scattered, size: 20 };
    let rules = Rules { rounds: Some(1), time_limit: Duration::from_secs(3) };
    let mut race = Race::new(&stage, &contenders, rules);
    let cell = Cell { stage, task: Task::Query(Query::Box, State::Built) };
    let [first, second] = [(); 2].map(|()| {
        race.run(&cell).unwrap().entries.iter().map(|it| it.seconds.err()).collect::<Vec<_>>()
    });
    assert_eq!(first, second);
    first
}

// One test, because a process must not fork while another thread may hold a lock.
#[test]
fn faults_are_pinned_on_the_faulty() {
    use Failure::{Crashed, TimedOut, Wrong};
    use Fault::{Dies, Hangs, MissesABox};
    let sound = Fault::None;
    assert_eq!(
        failures(&[("a", sound), ("b", Dies), ("c", Hangs), ("d", MissesABox), ("e", sound)]),
        [None, Some(Crashed), Some(TimedOut), Some(Wrong), None]
    );
    // A tie goes against planetree.
    assert_eq!(failures(&[("a", MissesABox), ("b", sound)]), [Some(Wrong), None]);
    // Many ways of using one library are one vote.
    let outvoted = failures(&[("a", sound), ("b", sound), ("c", MissesABox), ("c", MissesABox)]);
    assert_eq!(outvoted, [None, None, Some(Wrong), Some(Wrong)]);
}

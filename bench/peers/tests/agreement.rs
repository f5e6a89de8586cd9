//! The adapters give the same answers as each other, and as brute force where it takes part.

use harness::contender::{Contender, Role};
use harness::plan;
use harness::race::{Race, Rules};

fn all_agree<const D: usize>(contenders: &[Contender<D>]) {
    let cells = plan::filtered(&[], &[format!("{D}d"), "100".into()]).unwrap();
    for cells in cells.chunk_by(|a, b| a.stage == b.stage) {
        let rules = Rules { rounds: Some(1), time_limit: std::time::Duration::from_secs(600) };
        let mut race = Race::new(&cells[0].stage, contenders, rules);
        for cell in cells {
            let result = race.run(cell).unwrap();
            let peers = result.entries.iter().filter(|entry| entry.role == Role::Peer);
            assert!(peers.count() >= 2, "{cell} has too few peers to compare");
            assert!(result.entries.iter().all(|entry| entry.seconds.is_ok()), "{result:#?}");
        }
    }
}

#[test]
fn every_way_of_every_peer_agrees_on_small_scenes() {
    all_agree(&peers::in_2d());
    all_agree(&peers::in_3d());
}

//! Asks planetree and a peer about the same awkward scenes, and settles each disagreement.

mod ode;
mod parry;
mod settle;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, bail};
use fastrand::Rng;
use harness::report::markdown::table;
use planetree::glam::DVec3;

use crate::reference::{Kind, Model, Scene, direction};
use settle::Finding;

/// Another library. Each answer is `None` if it does not offer that query for those shapes.
trait Peer {
    const NAME: &str;
    const KINDS: &[Kind];
    /// Whether it measures the distance of shapes that are apart.
    const HAS_GAPS: bool;

    /// The signed distance, if it finds one.
    fn distance(&self, scene: &Scene) -> Option<Option<f64>>;
    /// The fraction of the first shape's move at which it hits. If that shape is a point, a ray.
    fn cast(&self, scene: &Scene, displacement: DVec3) -> Option<Option<f64>>;
}

/// A panic or failed assertion counts as an answer that is not a number.
fn guarded(query: impl FnOnce() -> Option<Option<f64>>) -> Option<Option<f64>> {
    catch_unwind(AssertUnwindSafe(query)).unwrap_or(Some(Some(f64::NAN)))
}

#[derive(Default)]
struct Tally {
    count: u64,
    /// Those that are out by more than a hundredth of the smaller size.
    gross: u64,
    pairs: BTreeMap<[Kind; 2], u64>,
}

pub fn run(cases: u64) -> Result<String> {
    let (parry, ode) = std::thread::scope(|scope| {
        let parry = scope.spawn(|| compare(&parry::Parry, cases));
        let ode = ode::Ode::new().and_then(|ode| compare(&ode, cases));
        (parry.join().expect("parry's panics are caught"), ode)
    });
    let rows = [parry?, ode?].concat();
    Ok(table(&["peer", "query", "the peer's answer", "cases", "by over 1%", "most often"], rows))
}

/// Fails if the reference does not bear out every answer of planetree's.
fn compare<P: Peer>(peer: &P, cases: u64) -> Result<Vec<Vec<String>>> {
    let mut tallies = BTreeMap::<(&str, Finding), Tally>::new();
    let mut faults = Vec::new();
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let mut kinds =
            [rng.usize(..P::KINDS.len()), rng.usize(1..P::KINDS.len())].map(|it| P::KINDS[it]);
        rng.shuffle(&mut kinds);
        let mut scene = Scene::awkward::<DVec3>(kinds, rng);
        let mut record =
            |query, scene: &Scene, verdict: Result<(Finding, f64), String>| match verdict {
                Ok((finding, error)) => {
                    let tally = tallies.entry((query, finding)).or_default();
                    let [a, b] = [&scene.a, &scene.b].map(|it| it.model.kind);
                    tally.count += 1;
                    tally.gross += u64::from(error > 0.01 * scene.sizes()[0]);
                    *tally
                        .pairs
                        .entry(if query == "ray" { [b; 2] } else { [a.min(b), a.max(b)] })
                        .or_default() += 1;
                }
                Err(fault) => faults.push(format!("{query} {kinds:?}, seed {seed}: {fault}")),
            };
        if let Some(theirs) = peer.distance(&scene) {
            record("distance", &scene, settle::distance(&scene, theirs, P::HAS_GAPS));
        }

        // Casts start clear, since libraries differ by convention on those that do not.
        let query = if rng.bool() { "shape cast" } else { "ray" };
        if query == "ray" {
            scene.a.model = Model::new(Kind::Ball, DVec3::ZERO, |_| Vec::new());
        }
        let reach = scene.a.model.half.max(scene.b.model.half).max_element();
        scene.set_gap::<DVec3>(reach * (0.01 + rng.f64()));
        let toward =
            scene.b.position - scene.a.position + direction::<DVec3>(rng) * reach * rng.f64();
        if let Some(theirs) = peer.cast(&scene, toward * 1.5) {
            record(query, &scene, settle::cast(&scene, toward * 1.5, theirs));
        }
    }
    if !faults.is_empty() {
        bail!(
            "planetree is wrong in {} cases:\n{}",
            faults.len(),
            faults[..faults.len().min(20)].join("\n")
        );
    }
    let row = |((query, finding), tally): ((&str, Finding), Tally)| {
        let (&[a, b], _) = tally.pairs.iter().max_by_key(|it| it.1).expect("a tally is not empty");
        let pair = if query == "ray" { format!("{b:?}") } else { format!("{a:?}-{b:?}") };
        let details = match finding {
            Finding::Agrees | Finding::Grazes => [String::new(), String::new()],
            _ => [tally.gross.to_string(), pair.to_lowercase()],
        };
        let names = [P::NAME, query, finding.description()].map(str::to_owned);
        [&names[..], &[tally.count.to_string()], &details].concat()
    };
    Ok(tallies.into_iter().map(row).collect())
}

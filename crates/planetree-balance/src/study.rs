//! Running everything, in rounds.

use std::time::{Duration, Instant};

use planetree::Vector;

use crate::contender::PICKS;
use crate::measure::{Round, round};
use crate::probes::Probes;
use crate::{
    Contender, Error, Measured, Repair, Report, Scene, SceneSummary, Times, Timing, Verdict,
};

/// The fewest rounds that have a median and a spread.
pub const LEAST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 21;
/// Unless the rounds are fixed, none begins after this time, shared evenly among the scenes.
const TIME_FOR_ROUNDS: Duration = Duration::from_secs(20);

/// What to run besides the scenes.
#[derive(Clone, Debug)]
pub struct Options {
    /// How many leaves a reinserting tree takes in a step. The default is Bullet's, 1.
    pub reinsertions: u32,
    /// How many times to time each tree. By default from 3 to 21, as fit in about 20 seconds.
    pub rounds: Option<usize>,
    /// The lengths of the rows to mend by reinsertion: by default 100, 1,000 and 10,000.
    pub repair_rows: Vec<usize>,
    /// After how many reinsertions to give up on a row: by default a million.
    pub repair_cap: u64,
}

impl Default for Options {
    fn default() -> Self {
        let repair_rows = vec![100, 1_000, 10_000];
        Self { reinsertions: 1, rounds: None, repair_rows, repair_cap: 1_000_000 }
    }
}

/// How far the study has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// The share that is done, from 0 to 1. It never falls.
    pub done: f64,
    /// The scene that is running, or `None` while rows are mended.
    pub scene: Option<&'a SceneSummary>,
}

/// Runs the study. `progress` is called between measurements, never during one.
///
/// A tree that becomes a list takes time in proportion to the square of the scene's boxes.
pub fn run<V: Vector>(
    scenes: &[Scene<V>],
    options: &Options,
    mut progress: impl FnMut(Progress<'_>),
) -> Result<Report, Error> {
    let rounds = match options.rounds {
        Some(rounds) if rounds < LEAST_ROUNDS => return Err(Error::TooFewRounds(rounds)),
        Some(rounds) => Rounds { least: rounds, most: rounds, time: Duration::MAX },
        None => {
            let time = TIME_FOR_ROUNDS / scenes.len().max(1) as u32;
            Rounds { least: LEAST_ROUNDS, most: MOST_ROUNDS, time }
        }
    };
    let trees = Contender::all(options.reinsertions);
    // Each scene is a stage, and the repairs are the last.
    let mut tell = |stage: usize, share: f64| {
        let done = (stage as f64 + share) / (scenes.len() + 1) as f64;
        progress(Progress { done, scene: scenes.get(stage).map(|scene| &scene.summary) });
    };

    let (mut summaries, mut results, mut repairs) = (Vec::new(), Vec::new(), Vec::new());
    for (stage, scene) in scenes.iter().enumerate() {
        let played = rounds.play(&trees, scene, |share| tell(stage, share))?;
        summaries.push(SceneSummary { rounds: played[0].len(), ..scene.summary.clone() });
        results.extend(judge(&trees, &played, &scene.summary));
    }
    for (index, &boxes) in options.repair_rows.iter().enumerate() {
        tell(scenes.len(), index as f64 / options.repair_rows.len() as f64);
        for pick in PICKS {
            repairs.push(Repair::measure::<V>(boxes, pick, options.repair_cap)?);
        }
    }
    tell(scenes.len(), 1.0);
    let reinsertions_per_step = options.reinsertions;
    Ok(Report { dimensions: V::DIM, reinsertions_per_step, scenes: summaries, results, repairs })
}

/// How long one scene goes on.
struct Rounds {
    least: usize,
    most: usize,
    time: Duration,
}

impl Rounds {
    /// Returns each tree's rounds. The trees take turns, so a slow spell of the machine hits all.
    fn play<V: Vector>(
        &self,
        trees: &[Contender],
        scene: &Scene<V>,
        mut progress: impl FnMut(f64),
    ) -> Result<Vec<Vec<Round>>, Error> {
        let probes = Probes::new(scene)?;
        let mut played: Vec<Vec<Round>> = trees.iter().map(|_| Vec::new()).collect();
        let start = Instant::now();
        let share_after = |rounds: f64| {
            let by_time = start.elapsed().div_duration_f64(self.time);
            by_time.clamp(rounds / self.most as f64, rounds / self.least as f64).min(1.0)
        };
        while share_after(played[0].len() as f64) < 1.0 {
            for (turn, (&tree, rounds)) in trees.iter().zip(&mut played).enumerate() {
                progress(share_after(rounds.len() as f64 + turn as f64 / trees.len() as f64));
                rounds.push(round(tree, scene, &probes)?);
            }
        }
        Ok(played)
    }
}

/// Sums up each tree's rounds and weighs it against its baseline.
fn judge(trees: &[Contender], played: &[Vec<Round>], scene: &SceneSummary) -> Vec<Measured> {
    let judge_one = |(&tree, rounds): (&Contender, &Vec<Round>)| {
        let nanoseconds = times(rounds);
        let baseline = trees.iter().position(|&other| Some(other) == tree.baseline());
        let verdict =
            baseline.map(|at| Verdict::new(scene.edit, &nanoseconds, &times(&played[at])));
        // Only times differ from round to round.
        let Round { shape, work, .. } = rounds[0];
        let (scene, boxes) = (scene.name.clone(), scene.boxes);
        Measured { scene, boxes, tree, shape, work, nanoseconds, verdict }
    };
    trees.iter().zip(played).map(judge_one).collect()
}

fn times(rounds: &[Round]) -> Times {
    let timing = |time: fn(&Round) -> f64| Timing::of(rounds.iter().map(time).collect());
    Times {
        insert: timing(|round| round.insert),
        moved: timing(|round| round.moved),
        query: timing(|round| round.query),
        ray: timing(|round| round.ray),
    }
}

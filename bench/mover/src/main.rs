//! Times the mover and eject. Method and results: `docs/mover.md` and `docs/eject.md`.

mod eject;
mod race;
mod rapier;
mod site;

// The levels and the walk are those of the library's tests.
#[path = "../../../crates/planetree/tests/motion/level.rs"]
mod level;
#[path = "../../../crates/planetree/tests/motion/proof.rs"]
mod proof;
#[allow(dead_code, reason = "some of it serves only the tests")]
#[path = "../../../crates/planetree/tests/motion/support.rs"]
mod support;

use std::path::PathBuf;

use clap::Parser;
use planetree::glam::{DVec2, DVec3};

#[derive(Parser)]
#[command(about)]
enum Job {
    /// Moves a second, beside rapier, on the generated levels and on any OBJ files
    Race {
        files: Vec<PathBuf>,
        /// Steps in each walk
        #[arg(long, default_value_t = 10_000)]
        steps: usize,
        /// Timed repeats of each walk
        #[arg(long, default_value_t = 5)]
        rounds: usize,
    },
    /// Checks every step of long walks, on the generated levels and on any OBJ files
    Prove {
        files: Vec<PathBuf>,
        /// Steps for each level and shape
        #[arg(long, default_value_t = 100_000)]
        steps: usize,
    },
    /// The time that `World::eject` takes as a crowd grows
    Eject {
        #[arg(default_values_t = [1_000, 10_000, 100_000])]
        counts: Vec<usize>,
    },
}

fn main() -> anyhow::Result<()> {
    match Job::parse() {
        Job::Race { files, steps, rounds } => {
            println!("{}", race::HEADER);
            for site in site::generated::<DVec3>().chain(site::read(&files)?) {
                race::run::<_, rapier::three::Peer>(&site, steps, rounds)?;
            }
            for site in site::generated::<DVec2>() {
                race::run::<_, rapier::two::Peer>(&site, steps, rounds)?;
            }
        }
        Job::Prove { files, steps } => {
            let sites = site::generated::<DVec3>().chain(site::read(&files)?);
            let faults = sites.map(|it| it.prove(steps)).sum::<usize>()
                + site::generated::<DVec2>().map(|it| it.prove(steps)).sum::<usize>();
            anyhow::ensure!(faults == 0, "{faults} walks went wrong");
        }
        Job::Eject { counts } => {
            println!("{}", eject::HEADER);
            counts.iter().try_for_each(|&count| eject::run::<DVec3>(count))?;
            counts.iter().try_for_each(|&count| eject::run::<DVec2>(count))?;
        }
    }
    Ok(())
}

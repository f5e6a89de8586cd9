//! Mixed shapes, one to each unit of space, dropped at random into an open-topped box.

use harness::stats::seconds;

use crate::level::{open_box, scatter};
use crate::support::Dimension;

pub const HEADER: &str = "\
| | Shapes | Pairs that penetrate | Time | For each shape | Mean move | Longest |
| --- | ---: | ---: | ---: | ---: | ---: | ---: |";

pub fn run<V: Dimension>(count: usize) -> anyhow::Result<()> {
    let side = (count as f64).powf(1.0 / V::DIM as f64);
    let mut world = open_box::<V>(side);
    scatter(&mut world, count, side, 1);
    let penetrating =
        |world: &planetree::World<V>| world.contacts().filter(|it| it.distance() < -2e-6).count();
    let (before, mut moved) = (penetrating(&world), Vec::new());
    let time = seconds(|| moved = world.eject().moved);
    anyhow::ensure!(penetrating(&world) == 0, "{count} shapes still penetrate");

    let lengths = || moved.iter().map(|(_, step)| step.length());
    let (mean, longest) = (lengths().sum::<f64>() / count as f64, lengths().fold(0.0, f64::max));
    let (dim, total, each) = (V::DIM, 1e3 * time, 1e6 * time / count as f64);
    println!(
        "| {dim}D | {count} | {before} | {total:.0} ms | {each:.0} µs | {mean:.2} | {longest:.2} |"
    );
    Ok(())
}

//! The `planetree` command. Each subcommand has a file with its `Args` and its `run`.

mod balance;
mod check;
mod eject;
mod meter;
mod options;
mod output;
mod report;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  planetree check level.glb --half-space 0,1,0,0 --picture faults.png
  planetree eject level.glb -o mended.glb --half-space 0,1,0,0 --fixed 'wall*'
  planetree balance level.glb";

/// Finds what overlaps in scene files, draws it, and moves it apart
#[derive(Parser)]
#[command(name = "planetree", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Eject(eject::Args),
    Balance(balance::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(args) => check::run(&args),
        Command::Eject(args) => eject::run(&args),
        Command::Balance(args) => balance::run(&args),
    };
    outcome.unwrap_or_else(|error| {
        output::report("error", format_args!("{error:#}"));
        ExitCode::from(2)
    })
}

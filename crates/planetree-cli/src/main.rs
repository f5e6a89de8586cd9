//! The `planetree` command. Each subcommand has a file with its `Args` and its `run`.

mod balance;
mod check;
mod output;
mod report;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Finds what overlaps in scene files.
#[derive(Parser)]
#[command(name = "planetree", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Balance(balance::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(args) => check::run(&args),
        Command::Balance(args) => balance::run(&args),
    };
    outcome.unwrap_or_else(|error| {
        output::report("error", format_args!("{error:#}"));
        ExitCode::from(2)
    })
}

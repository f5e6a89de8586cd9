//! Quick mode under other compiler flags.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use harness::contender::Role;
use harness::report::markdown::{ratio, table};
use harness::report::tables::DIMENSIONS;
use harness::results::{CellResult, Operation};
use harness::stats::geometric_mean;

/// Flags for planetree and the peers alike.
pub struct Build {
    name: &'static str,
    rust_flags: &'static str,
    c_flags: &'static str,
}

const PLAIN: Build = Build { name: "plain", rust_flags: "", c_flags: "" };
const V3: Build = Build {
    name: "x86-64-v3",
    // planetree picks its instructions at run time, so AVX-512 has to be switched off by name.
    rust_flags: "-C target-cpu=x86-64-v3 --cfg disable_dispatch_avx512",
    c_flags: "-march=x86-64-v3",
};

/// Those that this machine can run.
pub const OTHERS: &[Build] = if cfg!(target_arch = "x86_64") { &[PLAIN, V3] } else { &[PLAIN] };

/// The cargo that built this program, in the benchmark's directory.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    cargo
}

impl Build {
    fn directory(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("target").join(self.name)
    }

    /// Slow only the first time: each build has a target directory of its own.
    pub fn compile(&self) -> Result<()> {
        let c_flags = format!("{} -O3 -DNDEBUG", self.c_flags);
        let status = cargo()
            .args(["build", "--release", "--target-dir"])
            .arg(self.directory())
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .envs([("RUSTFLAGS", self.rust_flags), ("CFLAGS", &c_flags), ("CXXFLAGS", &c_flags)])
            .status()
            .context("cannot start cargo")?;
        ensure!(status.success(), "the {} build failed", self.name);
        Ok(())
    }

    /// Runs what [`Self::compile`] made.
    pub fn run_quick(&self) -> Result<(&'static str, Vec<CellResult>)> {
        eprintln!("\nQuick mode in the {} build", self.name);
        let program = self.directory().join("release").join(env!("CARGO_PKG_NAME"));
        let output =
            Command::new(program).args(["--quick", "--json"]).stderr(Stdio::inherit()).output()?;
        let results = serde_json::from_slice(&output.stdout);
        Ok((
            self.name,
            results.with_context(|| format!("the {} build gave no results", self.name))?,
        ))
    }
}

/// The means of each build, and how planetree's own speed compares with the native build's.
pub fn comparison(full: &[CellResult], others: &[(&str, Vec<CellResult>)]) -> String {
    let native = |cell: &CellResult| full.iter().find(|it| it.name == cell.name);
    let quick: Vec<_> = others[0].1.iter().filter_map(native).cloned().collect();
    let builds = || [("native", &quick)].into_iter().chain(others.iter().map(|it| (it.0, &it.1)));
    let row = |operation: Operation| {
        let means = |(_, results): (_, &Vec<_>)| {
            DIMENSIONS.map(|dimension| ratio(operation.mean(results, dimension))).join(" / ")
        };
        [operation.name.to_owned()].into_iter().chain(builds().map(means)).collect()
    };
    let own_speed = |(_, results): (_, &Vec<CellResult>)| {
        let of = |cell| Some(native(cell)?.seconds(Role::Ours)? / cell.seconds(Role::Ours)?);
        ratio(geometric_mean(results.iter().filter_map(of)))
    };
    let last = ["planetree's own speed".to_owned()].into_iter().chain(builds().map(own_speed));
    let headings: Vec<_> = ["3D / 2D"].into_iter().chain(builds().map(|it| it.0)).collect();
    table(&headings, Operation::ALL.into_iter().map(row).chain([last.collect()]))
}

//! Tells the caller how far a long job has come.

use std::sync::atomic::{AtomicU64, Ordering};

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as "testing pairs".
    pub stage: &'static str,
    /// The steps of this stage that are done.
    pub done: u64,
    /// All its steps, or 0 if that is not known.
    pub total: u64,
}

/// Called now and then, from any thread. `&|_| {}` ignores it.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

/// Counts the steps of one stage.
pub(crate) struct Stage<'a> {
    name: &'static str,
    done: AtomicU64,
    total: u64,
    report: OnProgress<'a>,
}

impl<'a> Stage<'a> {
    pub fn begin(name: &'static str, total: u64, report: OnProgress<'a>) -> Self {
        report(Progress { stage: name, done: 0, total });
        Self { name, done: AtomicU64::new(0), total, report }
    }

    pub fn advance(&self, steps: usize) {
        let done = self.done.fetch_add(steps as u64, Ordering::Relaxed) + steps as u64;
        (self.report)(Progress { stage: self.name, done, total: self.total });
    }
}

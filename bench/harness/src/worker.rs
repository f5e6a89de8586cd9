//! Each contender runs in a forked process, so that a crash or a hang ends only that one.

use std::io::{self, BufReader, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::cell::Task;
use crate::job::{Job, Sample};
use crate::results::Failure;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Order {
    Prepare { task: Task, last_round: u64 },
    Round { task: Task, round: u64 },
}

pub(crate) struct Worker {
    process: libc::pid_t,
    line: BufReader<UnixStream>,
    ordered_at: Instant,
}

impl Worker {
    /// The child sees the parent's memory, so scenes are neither copied nor made again.
    pub fn spawn(start: impl FnOnce() -> Box<dyn Job>) -> io::Result<Self> {
        let (line, childs_line) = UnixStream::pair()?;
        // SAFETY: races are run before any thread pool starts, so the child inherits no held lock.
        match unsafe { libc::fork() } {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                drop(line);
                _ = catch_unwind(AssertUnwindSafe(|| serve(start(), childs_line)));
                // SAFETY: ends the child without running the parent's destructors.
                unsafe { libc::_exit(0) }
            }
            process => Ok(Self { process, line: BufReader::new(line), ordered_at: Instant::now() }),
        }
    }

    /// If the process has died, [`Self::reply`] says so.
    pub fn order(&mut self, order: Order) {
        self.ordered_at = Instant::now();
        _ = send(self.line.get_mut(), &order);
    }

    /// Waits until `limit` after the order was given. Only a round has a sample.
    pub fn reply(&mut self, limit: Duration) -> Result<Option<Sample>, Failure> {
        let left = limit.saturating_sub(self.ordered_at.elapsed()).max(Duration::from_millis(1));
        self.line.get_ref().set_read_timeout(Some(left)).map_err(|_| Failure::Crashed)?;
        bincode::deserialize_from(&mut self.line).map_err(|error| match *error {
            bincode::ErrorKind::Io(cause) if cause.kind() == ErrorKind::WouldBlock => {
                Failure::TimedOut
            }
            _ => Failure::Crashed,
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // SAFETY: the id is that of our own child, and stays so until it is waited for here.
        unsafe {
            libc::kill(self.process, libc::SIGKILL);
            libc::waitpid(self.process, std::ptr::null_mut(), 0);
        }
    }
}

fn send(line: &mut UnixStream, message: &impl Serialize) -> bincode::Result<()> {
    Ok(line.write_all(&bincode::serialize(message)?)?)
}

fn serve(mut job: Box<dyn Job>, line: UnixStream) -> bincode::Result<()> {
    let mut line = BufReader::new(line);
    loop {
        let reply = match bincode::deserialize_from(&mut line)? {
            Order::Prepare { task, last_round } => {
                job.prepare(task, last_round);
                None
            }
            Order::Round { task, round } => Some(job.round(task, round)),
        };
        send(line.get_mut(), &reply)?;
    }
}

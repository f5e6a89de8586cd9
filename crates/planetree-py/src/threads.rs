//! Work without the GIL, on threads, and on objects that Python's threads share.
//!
//! The threads of a pool do not survive a fork. So rayon's global pool, which cannot be replaced,
//! gets none, and large jobs enter a pool of ours that is made anew in each process.

use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::error::{Result, value_error};

/// Jobs on fewer items stay on the caller's thread.
const LEAST_FOR_THREADS: usize = 1024;
const MOST_THREADS: usize = 1024;

struct Workers {
    /// `None` until it is set, or first needed.
    count: Option<usize>,
    /// With the id of the process that has its threads.
    pool: Option<(u32, Arc<ThreadPool>)>,
}

impl Workers {
    /// Needs the GIL, as a fork does, so no child starts with this locked.
    fn lock(_: Python<'_>) -> MutexGuard<'static, Self> {
        static WORKERS: Mutex<Workers> = Mutex::new(Workers { count: None, pool: None });
        let mut workers = WORKERS.lock().unwrap_or_else(PoisonError::into_inner);
        // Dropping an inherited pool would signal threads that do not exist.
        std::mem::forget(workers.pool.take_if(|(owner, _)| *owner != std::process::id()));
        workers
    }

    fn count(&mut self) -> usize {
        *self.count.get_or_insert_with(|| {
            std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS)
        })
    }

    fn pool(&mut self) -> Result<Arc<ThreadPool>, ThreadPoolBuildError> {
        if let Some((_, pool)) = &self.pool {
            return Ok(Arc::clone(pool));
        }
        let pool = Arc::new(ThreadPoolBuilder::new().num_threads(self.count()).build()?);
        self.pool = Some((std::process::id(), Arc::clone(&pool)));
        Ok(pool)
    }

    /// `None` if the job is for one thread, or the system has no more to give.
    fn pool_for(py: Python<'_>, size: usize) -> Option<Arc<ThreadPool>> {
        let mut workers = (size >= LEAST_FOR_THREADS).then(|| Self::lock(py))?;
        (workers.count() > 1).then(|| workers.pool().ok())?
    }
}

/// Outside our pool the library now sees one thread, and so never hands work to another.
pub fn keep_global_pool_serial() {
    // It fails only if an earlier import has done it.
    _ = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
}

/// The number of threads that a large batch uses. It starts as the number of usable cores.
#[pyfunction]
pub fn thread_count(py: Python<'_>) -> usize {
    Workers::lock(py).count()
}

/// Sets the number of threads that a large batch uses in this process. Results do not depend on it.
#[pyfunction]
pub fn set_thread_count(py: Python<'_>, count: i64) -> Result<()> {
    if !(1..=MOST_THREADS as i64).contains(&count) {
        return Err(value_error(format!("count must be from 1 to {MOST_THREADS}, but is {count}")));
    }
    *Workers::lock(py) = Workers { count: Some(count as usize), pool: None };
    Ok(())
}

fn run_in<R: Send>(pool: Option<Arc<ThreadPool>>, job: impl FnOnce() -> R + Send) -> R {
    let (mut job, mut result) = (Some(job), None);
    // As a trait object, so that rayon's entry is compiled once.
    let run: &mut (dyn FnMut() + Send) = &mut || result = job.take().map(|job| job());
    match pool {
        Some(pool) => pool.install(run),
        None => run(),
    }
    result.expect("the job has run")
}

/// Runs a job on `size` items without the GIL.
pub fn run<R: Send>(py: Python<'_>, size: usize, job: impl FnOnce() -> R + Send) -> R {
    let pool = Workers::pool_for(py, size);
    py.detach(|| run_in(pool, job))
}

/// Like [`run`], for a job that hands work to rayon without asking how many threads there are.
pub fn run_in_pool<R: Send>(py: Python<'_>, job: impl FnOnce() -> R + Send) -> Result<R> {
    let pool = Workers::lock(py).pool().map_err(|error| PyOSError::new_err(error.to_string()))?;
    Ok(py.detach(|| run_in(Some(pool), job)))
}

/// A value for many readers or one writer. Nobody waits for it while holding the GIL.
pub struct Shared<T>(RwLock<T>);

impl<T: Send + Sync> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    /// For a job that is too short to be worth giving up the GIL.
    pub fn peek<R: Send>(&self, py: Python<'_>, job: impl FnOnce(&T) -> R + Send) -> R {
        match self.0.try_read() {
            Ok(value) => job(&value),
            Err(_) => self.read(py, 0, job),
        }
    }

    pub fn read<R: Send>(
        &self,
        py: Python<'_>,
        size: usize,
        job: impl FnOnce(&T) -> R + Send,
    ) -> R {
        let pool = Workers::pool_for(py, size);
        py.detach(|| {
            let value = &*self.wait_to_read();
            run_in(pool, || job(value))
        })
    }

    /// Only for a job that has given up the GIL.
    pub fn wait_to_read(&self) -> RwLockReadGuard<'_, T> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write<R: Send>(
        &self,
        py: Python<'_>,
        size: usize,
        job: impl FnOnce(&mut T) -> R + Send,
    ) -> R {
        let pool = Workers::pool_for(py, size);
        py.detach(|| {
            let value = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
            run_in(pool, || job(value))
        })
    }
}

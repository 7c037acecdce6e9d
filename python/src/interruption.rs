//! Long work that Ctrl-C can interrupt.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, panic, thread};

use ctf2::data::Error;
use pyo3::prelude::*;

use crate::errors;

/// How often Python gets to handle its signals.
pub(crate) const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `work` on other threads, so that Ctrl-C can end the wait. The work then runs on, unused.
///
/// The threads are new for each call: in a forked process, those of a global pool would be gone.
pub(crate) fn interruptibly<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(io::Error::other)?;
    let (running, ended) = mpsc::channel::<()>();
    let worker = thread::Builder::new().spawn(move || {
        let _running = running;
        pool.install(work)
    })?;
    let mut wait = move || ended.recv_timeout(SIGNAL_INTERVAL);
    while py.detach(&mut wait) == Err(RecvTimeoutError::Timeout) {
        py.check_signals()?;
    }
    let outcome = worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
    outcome.map_err(|error| errors::exception(py, error, "MetadataError"))
}

//! Lets one run at a time write a set of files into a folder.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

/// A run holds the lock for a moment. A longer holder is another program, such as a `flock` around
/// this very run, which would never let go.
const PATIENCE: Duration = Duration::from_secs(5);

/// The lock is on the folder itself, so it leaves no file and ends with the process.
#[must_use]
pub(crate) struct FolderLock {
    _folder: Option<File>,
}

impl FolderLock {
    /// Makes `folder` if need be, and waits for its lock. A system with no such locks gives none.
    pub(crate) fn new(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder).map_err(|error| {
            io::Error::other(format!("cannot create {}: {error}", folder.display()))
        })?;
        let (folder, start) = (File::open(folder).ok(), Instant::now());
        let is_taken = |it: &File| matches!(it.try_lock(), Err(TryLockError::WouldBlock));
        while folder.as_ref().is_some_and(is_taken) && start.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(5));
        }
        Ok(Self { _folder: folder })
    }
}

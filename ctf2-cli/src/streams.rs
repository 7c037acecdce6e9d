//! The data streams beside a metadata file.

use std::io;
use std::path::Path;

use ctf2::Checker;
use ctf2::data::{Error, Trace};
use ctf2::resolved::TraceClass;

use crate::output::progress;
use crate::targets::Target;

impl Target {
    /// The folder of the trace. Beside a file of another name, anything at all may lie.
    pub(crate) fn trace_folder(&self) -> io::Result<&Path> {
        match self {
            Self::File(path) if path.ends_with("metadata") => Ok(path.parent().unwrap_or(path)),
            Self::File(path) => Err(no_streams(path.display())),
            Self::StandardInput => Err(no_streams("standard input")),
        }
    }
}

fn no_streams(name: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!(
        "{name} has no data streams: give a trace folder, in which the metadata is called `metadata`"
    ))
}

/// Opens a trace whose reading shows a progress bar.
pub(crate) fn open(checker: &Checker, class: TraceClass, folder: &Path) -> io::Result<Trace> {
    checker.open(class, folder).map(with_progress).map_err(cannot_read)
}

pub(crate) fn with_progress(trace: Trace) -> Trace {
    let advance = progress::bytes(Some(trace.size()));
    trace.on_progress(advance)
}

pub(crate) fn cannot_read(error: Error) -> io::Error {
    io::Error::other(format!("cannot read {error}"))
}

//! The data streams beside a metadata file.

use std::io;
use std::path::Path;

use ctf2::Checker;
use ctf2::data::{Error, Trace};
use ctf2::resolved::TraceClass;

use crate::output::progress;
use crate::targets::Target;

impl Target {
    /// The folder of the trace, if any. Beside a file of another name, anything at all may lie.
    pub(crate) fn beside_streams(&self) -> Option<&Path> {
        let Self::File(path) = self else { return None };
        path.parent().filter(|_| path.ends_with("metadata"))
    }

    /// The same, for a command that cannot do without.
    pub(crate) fn trace_folder(&self) -> io::Result<&Path> {
        if let Some(folder) = self.beside_streams() {
            return Ok(folder);
        }
        match self {
            Self::File(path) => {
                Err(self.not_metadata().unwrap_or_else(|| no_streams(path.display())))
            }
            Self::StandardInput => Err(no_streams("standard input")),
        }
    }

    /// The better error for an archive or a data stream that is given in place of a trace.
    fn not_metadata(&self) -> Option<io::Error> {
        let report = Checker::new().check(self.is_regular_file().then(|| self.read().ok())??);
        let found = report.diagnostics().iter().find(|it| it.code() == "not-metadata")?;
        Some(io::Error::other(format!("{}: {}; {}", report.file(), found.message(), found.help()?)))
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

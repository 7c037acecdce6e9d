//! The data streams beside a metadata file.

use std::io;
use std::path::Path;

use ctf2::data::{Error, Summary, Trace};
use ctf2::resolved::TraceClass;
use ctf2::{Checker, Converted, Input, Report};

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

/// Holds the data of `target` against the `converted` text, as well as against its `old` metadata.
pub(crate) fn verify(
    checker: &Checker,
    target: &Target,
    old: Input,
    mut converted: Converted,
) -> io::Result<Result<Converted, Report>> {
    let folder = target.trace_folder()?;
    // Their warnings are in the conversion's report already.
    let load = |input| Checker::new().load_repaired(input).map(|valid| valid.trace_class);
    let new = Input::new("<the new metadata>", converted.text.as_str());
    let (old, new) = match load(old).and_then(|old| Ok((old, load(new)?))) {
        Ok(classes) => classes,
        Err(report) => return Ok(Err(report)),
    };
    let Summary { report, counts, .. } =
        open(checker, old, folder)?.verify(new).map_err(cannot_read)?;
    converted.report.append(report);
    if converted.report.has_errors() {
        return Ok(Err(converted.report));
    }
    converted.report.set_data(format!("{counts} decode the same under the new metadata"));
    Ok(Ok(converted))
}

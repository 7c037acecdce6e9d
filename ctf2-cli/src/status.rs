//! Exit statuses.

use std::io;

use ctf2::Report;
use ctf2::data::Error;

use crate::output::terminal;

/// How a command ended. Of several outcomes, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    /// There may have been warnings.
    Fine = 0,
    /// The input is at fault.
    BadInput = 1,
    /// The call or the file system is at fault.
    Failure = 2,
}

impl Status {
    pub(crate) fn of(report: &Report) -> Self {
        if report.has_errors() { Self::BadInput } else { Self::Fine }
    }
}

/// Tells the user about a fault of the call or the file system. A closed pipe is not a fault.
pub(crate) fn report_failure(error: io::Error) -> Status {
    if error.kind() == io::ErrorKind::BrokenPipe {
        return Status::Fine;
    }
    terminal::error(error);
    Status::Failure
}

pub(crate) fn cannot_read(error: Error) -> io::Error {
    match error {
        Error::File { .. } => io::Error::other(format!("cannot read {error}")),
        Error::Io(error) => error,
        other => io::Error::other(other.to_string()),
    }
}

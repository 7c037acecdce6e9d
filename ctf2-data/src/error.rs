//! What can go wrong with a trace.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use ctf2_validate::Report;

use crate::PackError;

/// Why a trace could not be read or written.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The file system failed.
    #[non_exhaustive]
    File {
        /// The file or folder.
        path: PathBuf,
        /// The failure.
        source: io::Error,
    },
    /// The reader or the writer that the caller gave failed.
    Io(io::Error),
    /// The metadata or a data stream is at fault.
    Invalid(Report),
    /// The input of [`pack`](crate::pack) is at fault.
    Pack(PackError),
}

impl Error {
    /// For `map_err`: names the file that failed.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { path, source } => write!(f, "{}: {source}", path.display()),
            Self::Io(source) => source.fmt(f),
            Self::Invalid(report) => report.fmt(f),
            Self::Pack(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

#[cfg(feature = "miette")]
impl miette::Diagnostic for Error {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let Self::Pack(error) = self else { return None };
        Some(Box::new(ctf2_diagnostics::wording::log_line(error.help()?)))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        let Self::Invalid(report) = self else { return None };
        report.related()
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Self {
        Self::Invalid(report)
    }
}

//! What can go wrong with a trace.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use ctf2_diagnostics::wording::{quoted, visible};
use ctf2_validate::Report;

use crate::encode::ValueError;
use crate::path::FieldPath;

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
    /// The call asks for something that these traces cannot give.
    Unsuitable(String),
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
            Self::Unsuitable(why) => f.write_str(why),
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

/// The input of [`pack`](crate::pack) is not a trace: it is not JSON, or a value does not fit its place.
#[derive(Clone, Debug)]
pub struct PackError {
    pub(crate) cause: Box<ValueError>,
    pub(crate) byte_offset: u64,
}

impl PackError {
    /// The path to the value at fault, as `jq` takes it.
    pub fn path(&self) -> String {
        self.cause.path.to_string()
    }

    /// How far the input had been read.
    pub fn byte_offset(&self) -> u64 {
        self.byte_offset
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.cause.message
    }

    /// How to mend it, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.cause.help.as_deref()
    }
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path();
        match path.len() {
            ..1000 => write!(f, "`{}`", visible(&path))?,
            _ => write!(f, "{}", quoted(&path))?,
        }
        write!(f, ": {}", self.message())
    }
}

impl std::error::Error for PackError {}

impl Error {
    /// Puts a step in front of the path of a fault in the input.
    pub(crate) fn under(self, step: impl FnOnce(FieldPath) -> FieldPath) -> Self {
        match self {
            Self::Pack(error) => Self::Pack(PackError { cause: error.cause.under(step), ..error }),
            other => other,
        }
    }
}

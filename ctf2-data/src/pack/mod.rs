//! From the JSON form of a whole trace to its files.

mod destination;
mod document;
mod input;
mod json;
mod scan;

use std::fmt;
use std::io::Read;
use std::path::Path;

use ctf2_diagnostics::wording::{quoted, visible};
use ctf2_validate::Report;
use ctf2_validate::resolved::TraceClass;

use self::destination::{Folder, Memory};
use crate::encode::ValueError;
use crate::path::FieldPath;
use crate::{Counts, Error};

/// The input of [`pack`] is not a trace: it is not JSON, or a value does not fit its place.
#[derive(Clone, Debug)]
pub struct PackError {
    error: Box<ValueError>,
    byte_offset: u64,
}

impl PackError {
    /// The path to the value at fault, as `jq` takes it.
    pub fn path(&self) -> String {
        self.error.path.to_string()
    }

    /// How far the input had been read.
    pub fn byte_offset(&self) -> u64 {
        self.byte_offset
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.error.message
    }

    /// How to mend it, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.error.help.as_deref()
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
    #[cold]
    fn under(self, step: impl FnOnce(FieldPath) -> FieldPath) -> Self {
        match self {
            Self::Pack(error) => Self::Pack(PackError { error: error.error.under(step), ..error }),
            other => other,
        }
    }
}

/// Creates the trace folder `folder` from what [`DumpFormat::Json`](crate::DumpFormat::Json) gives.
///
/// `load` resolves the text of the metadata, in whichever dialect. The folder appears whole or not
/// at all, and must not exist. `input` is read as it comes, and needs no buffer of its own.
pub fn pack(
    input: impl Read,
    folder: impl AsRef<Path>,
    load: impl FnOnce(&[u8]) -> Result<TraceClass, Report>,
) -> Result<Counts, Error> {
    let mut folder = Folder::new(folder.as_ref())?;
    let counts = document::pack(input, &mut folder, load)?;
    folder.commit().map(|()| counts)
}

/// As [`pack`], to named files in memory with `metadata` last. Past `capacity` bytes in all, it
/// fails as on a full disk.
pub fn pack_in_memory(
    input: impl Read,
    capacity: usize,
    load: impl FnOnce(&[u8]) -> Result<TraceClass, Report>,
) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let mut memory = Memory { files: Vec::new(), room: capacity };
    document::pack(input, &mut memory, load).map(|_| memory.files)
}

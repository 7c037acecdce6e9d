//! The bytes of a metadata file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ctf2_model::limits::MAX_METADATA_BYTES;

use crate::damage::archives::SIGNATURE_BYTES;

/// The content of a metadata file, and the name that diagnostics give it.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    /// The file is past the limit on size, and only its opening was read.
    pub(crate) is_too_large: bool,
    /// The files that are read after this one. They have none of their own.
    pub(crate) appended: Vec<Input>,
}

impl Input {
    /// Metadata that is in memory.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), is_too_large: false, appended: Vec::new() }
    }

    /// Reads a metadata file, or the file `metadata` of a trace folder. An error names the file.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let path = if path.is_dir() { &path.join("metadata") } else { path };
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| cannot_read(&name, &error))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        Self::read_sized(name, file, size)
    }

    /// Reads metadata to its end, or until it is past the limit on its size.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> io::Result<Self> {
        Self::read_sized(name.into(), reader, 0)
    }

    /// Joins `other` to the end, so that both are read as one text. Each diagnostic names its own file.
    ///
    /// [`name`](Self::name) and [`bytes`](Self::bytes) stay those of the first file.
    #[must_use]
    pub fn append(mut self, mut other: Self) -> Self {
        let later = std::mem::take(&mut other.appended);
        self.appended.push(other);
        self.appended.extend(later);
        self
    }

    /// The name that diagnostics give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The name and the content of this file, and of each that is appended.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        std::iter::once(self).chain(&self.appended).map(|it| (it.name(), it.bytes()))
    }

    fn read_sized(name: String, reader: impl Read, size: u64) -> io::Result<Self> {
        const PAST_LIMIT: usize = MAX_METADATA_BYTES + 1;
        let is_too_large = size >= PAST_LIMIT as u64;
        // The opening tells whether a file is an archive, which says more than that it is too large.
        let wanted = if is_too_large { SIGNATURE_BYTES } else { PAST_LIMIT };
        let mut bytes = Vec::with_capacity(size.min(wanted as u64) as usize);
        match reader.take(wanted as u64).read_to_end(&mut bytes) {
            Ok(_) => Ok(Self { is_too_large, ..Self::new(name, bytes) }),
            Err(error) => Err(cannot_read(&name, &error)),
        }
    }
}

fn cannot_read(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot read {name}: {error}"))
}

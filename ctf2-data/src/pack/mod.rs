//! From the JSON form of a whole trace to its files.

mod document;
mod input;
mod packets;
mod visitor;

use std::io::Read;
use std::path::Path;

use ctf2_validate::Report;
use ctf2_validate::resolved::TraceClass;

use crate::destination::{Folder, Memory};
use crate::{Counts, Error};

/// Creates the trace folder `folder` from what [`DumpFormat::Json`](crate::DumpFormat::Json) gives.
///
/// `load` resolves the text of the metadata, in whichever dialect. The folder appears whole or not
/// at all, and must not exist. `input` is read as it comes, and needs no buffer of its own.
pub fn pack(
    input: impl Read,
    folder: impl AsRef<Path>,
    load: impl FnOnce(&[u8]) -> Result<TraceClass, Report>,
) -> Result<Counts, Error> {
    pack_beside(input, None, folder, load)
}

/// As [`pack`], for an `input` that lies in the folder `home`. A document of the JSON CTF guide can
/// then name a file there as its metadata.
pub fn pack_beside(
    input: impl Read,
    home: Option<&Path>,
    folder: impl AsRef<Path>,
    load: impl FnOnce(&[u8]) -> Result<TraceClass, Report>,
) -> Result<Counts, Error> {
    let mut folder = Folder::new(folder.as_ref())?;
    let counts = document::pack(input, home, &mut folder, load)?;
    folder.commit().map(|()| counts)
}

/// As [`pack`], but returns the name and the bytes of each file, with `metadata` last.
///
/// A small input can ask for much padding, so past `capacity` bytes in all this fails with
/// [`Error::File`], as on a full disk.
pub fn pack_in_memory(
    input: impl Read,
    capacity: usize,
    load: impl FnOnce(&[u8]) -> Result<TraceClass, Report>,
) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let mut memory = Memory { files: Vec::new(), room: capacity };
    document::pack(input, None, &mut memory, load).map(|_| memory.files)
}

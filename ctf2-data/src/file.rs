//! Data stream files, read a window at a time. None stays open, so any number can be merged.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Error;

/// A file of packets.
#[derive(Clone, Debug)]
pub(crate) struct DataFile {
    /// Its name within the trace.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    /// Its size when the trace was opened.
    pub(crate) size: u64,
    /// Its content, if it is not on a disk.
    memory: Option<Vec<u8>>,
}

impl DataFile {
    pub(crate) fn in_memory(name: String, bytes: Vec<u8>) -> Self {
        Self { path: name.clone().into(), name, size: bytes.len() as u64, memory: Some(bytes) }
    }

    /// The data stream files of a trace, by name: its regular files, but for `metadata` and those
    /// that are hidden (CTF2-FS-1.0). Then the other entries of the folder, but for `metadata`.
    pub(crate) fn list(folder: &Path) -> Result<(Vec<Self>, Vec<PathBuf>), Error> {
        let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let (mut files, mut others) = (Vec::new(), Vec::new());
        for entry in fs::read_dir(listed).map_err(Error::at(listed))? {
            let name = entry.map_err(Error::at(listed))?.file_name();
            let (path, name) = (folder.join(&name), name.to_string_lossy().into_owned());
            if !is_data_name(&name) {
                others.extend((name != "metadata").then_some(path));
                continue;
            }
            // A link that leads nowhere is an error: it may be a stream on a disk that is away.
            let facts = fs::metadata(&path).map_err(Error::at(&path))?;
            if facts.is_file() {
                files.push(Self { name, path, size: facts.len(), memory: None });
            } else {
                others.push(path);
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        others.sort();
        Ok((files, others))
    }

    pub(crate) fn read(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if let Some(bytes) = &self.memory {
            return (&bytes[offset as usize..]).read_exact(buffer);
        }
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

/// Whether readers take a file of this name for a data stream.
pub(crate) fn is_data_name(name: &str) -> bool {
    name != "metadata" && !name.starts_with('.')
}

/// The packets that one data stream has in one file.
#[derive(Clone)]
pub(crate) struct Part<'t> {
    pub(crate) file: &'t DataFile,
    /// In file order. There is at least one.
    pub(crate) runs: Arc<[Run]>,
}

/// Neighbouring packets, from one byte offset to another.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) start: u64,
    pub(crate) end: u64,
    /// The number of packets before it in the file.
    pub(crate) first_packet: u64,
}

impl<'t> Part<'t> {
    pub(crate) fn whole(file: &'t DataFile) -> Self {
        Self { file, runs: [Run { start: 0, end: file.size, first_packet: 0 }].into() }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.runs[0].end - self.runs[0].start == self.file.size
    }
}

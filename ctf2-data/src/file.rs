//! Data stream files, read a window at a time. None stays open, so any number can be merged.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::decode::View;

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

    fn read(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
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

/// The part of a file that is in memory.
#[derive(Default)]
pub(crate) struct Window {
    bytes: Vec<u8>,
    start: u64,
}

impl Window {
    /// The `size` bytes of `file` from `start` on, or as many as there are.
    pub(crate) fn new(file: &DataFile, start: u64, size: u64) -> Result<Self, Error> {
        let mut window = Self::default();
        window.load(file, start, size).map(|()| window)
    }

    pub(crate) fn load(&mut self, file: &DataFile, start: u64, size: u64) -> Result<(), Error> {
        self.start = start.min(file.size);
        let size = size.min(file.size - self.start) as usize;
        self.bytes.resize(size, 0);
        self.bytes.shrink_to(2 * size);
        file.read(self.start, &mut self.bytes).map_err(Error::at(&file.path))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The offset in the file of the first byte past the window.
    pub(crate) fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    pub(crate) fn holds(&self, offset: u64) -> bool {
        (self.start..self.end()).contains(&offset)
    }

    /// What is here of the packet at `packet`, up to its position `limit`.
    #[inline]
    pub(crate) fn view(&self, packet: u64, limit: u64) -> View<'_> {
        let first = self.start.max(packet);
        let bytes = self.bytes.get((first - self.start) as usize..).unwrap_or_default();
        let base = 8 * (first - packet);
        View { bytes, base, limit: limit.min(base + 8 * bytes.len() as u64) }
    }
}

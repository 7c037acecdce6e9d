//! Data stream files, read a window at a time. None stays open, so any number can be merged.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use crate::Error;
use crate::pipe::Pipe;

/// The size of a live file until its end has come. Its count of bits still fits a `u64`.
pub(crate) const ENDLESS: u64 = 1 << 60;
/// A live file that sends nothing for so long is taken to have no more for now.
pub(crate) const PATIENCE: Duration = Duration::from_millis(100);
/// How often live files are asked for more.
pub(crate) const POLL: Duration = Duration::from_millis(10);

/// A file of packets. It is *live* while more bytes may come.
pub(crate) struct DataFile {
    /// Its name within the trace.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    size: AtomicU64,
    storage: Storage,
    /// Once this is set, a live file ends with what has come.
    pub(crate) stop: OnceLock<Arc<AtomicBool>>,
}

enum Storage {
    Disk {
        /// It stays right if the process changes its folder.
        absolute_path: PathBuf,
        /// The most bytes that the file was seen to have.
        most: AtomicU64,
    },
    Memory(Vec<u8>),
    Pipe(Mutex<Pipe>),
}

impl DataFile {
    fn new(name: String, path: PathBuf, size: u64, storage: Storage) -> Self {
        Self { name, path, size: size.into(), storage, stop: OnceLock::new() }
    }

    pub(crate) fn in_memory(name: String, bytes: Vec<u8>) -> Self {
        Self::new(name.clone(), name.into(), bytes.len() as u64, Storage::Memory(bytes))
    }

    /// A regular file, a pipe, a device, or standard input for `-`.
    pub(crate) fn capture(path: &Path) -> Result<Self, Error> {
        let piped =
            |name, path, pipe| Self::new(name, path, ENDLESS, Storage::Pipe(Mutex::new(pipe)));
        if path == Path::new("-") {
            return Ok(piped("stdin".into(), "<stdin>".into(), Pipe::standard_input()));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match fs::metadata(path).map_err(Error::at(path))? {
            facts if facts.is_file() => Ok(Self::on_disk(name, path.into(), facts.len())),
            facts if facts.is_dir() => Err(Error::at(path)(io::ErrorKind::IsADirectory.into())),
            _ => Ok(piped(name, path.into(), Pipe::open(path.into()))),
        }
    }

    fn on_disk(name: String, path: PathBuf, size: u64) -> Self {
        let absolute_path = std::path::absolute(&path).unwrap_or_else(|_| path.clone());
        Self::new(name, path, size, Storage::Disk { absolute_path, most: size.into() })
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
                files.push(Self::on_disk(name, path, facts.len()));
            } else {
                others.push(path);
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        others.sort();
        Ok((files, others))
    }

    /// Its size when the trace was opened, or [`ENDLESS`] while it is live.
    #[inline]
    pub(crate) fn size(&self) -> u64 {
        self.size.load(Ordering::Relaxed)
    }

    pub(crate) fn is_live(&self) -> bool {
        self.size() == ENDLESS
    }

    /// Makes a file on disk live, so that its reader waits for it to grow.
    pub(crate) fn follow(&self) {
        if matches!(self.storage, Storage::Disk { .. }) {
            self.size.store(ENDLESS, Ordering::Relaxed);
        }
    }

    /// Gives it a fixed size, for a pass that reads it more than once. A pipe is read to its end,
    /// into a temporary file.
    pub(crate) fn settle(&self) -> Result<(), Error> {
        let size = match &self.storage {
            Storage::Pipe(pipe) if self.is_live() => {
                lock(pipe).spool(|| self.is_stopped()).map_err(self.failed())?
            }
            _ => self.wait(0..0, Duration::ZERO)?,
        };
        self.size.store(size, Ordering::Relaxed);
        Ok(())
    }

    /// Waits for the `wanted` bytes of a live file, at most for `timeout`. Returns the offset up to
    /// which the file can be read.
    pub(crate) fn wait(&self, wanted: Range<u64>, timeout: Duration) -> Result<u64, Error> {
        if !self.is_live() {
            return Ok(self.size());
        }
        let is_stopped = self.is_stopped();
        let end = self.receive(wanted, if is_stopped { Duration::ZERO } else { timeout })?;
        if is_stopped {
            self.size.store(end, Ordering::Relaxed);
        }
        Ok(end)
    }

    fn is_stopped(&self) -> bool {
        self.stop.get().is_some_and(|it| it.load(Ordering::Relaxed))
    }

    fn receive(&self, wanted: Range<u64>, timeout: Duration) -> Result<u64, Error> {
        let deadline = Instant::now() + timeout;
        match &self.storage {
            Storage::Memory(_) => Ok(self.size()),
            Storage::Pipe(pipe) => {
                let mut pipe = lock(pipe);
                if pipe.receive(wanted, deadline).map_err(self.failed())? {
                    self.size.store(pipe.end(), Ordering::Relaxed);
                }
                Ok(pipe.end())
            }
            Storage::Disk { absolute_path, most } => loop {
                let size = fs::metadata(absolute_path).map_err(self.failed())?.len();
                if size < most.fetch_max(size, Ordering::Relaxed) {
                    return Err(self.failed()(io::Error::other("it shrank while it was followed")));
                }
                if size >= wanted.end || Instant::now() >= deadline {
                    return Ok(size);
                }
                thread::sleep(POLL.min(timeout));
            },
        }
    }

    /// Reads bytes that are known to be there.
    pub(crate) fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<(), Error> {
        let outcome = match &self.storage {
            _ if buffer.is_empty() => Ok(()),
            Storage::Disk { absolute_path, .. } => {
                File::open(absolute_path).and_then(|it| read_at(&it, offset, buffer))
            }
            Storage::Memory(bytes) => (&bytes[offset as usize..]).read_exact(buffer),
            Storage::Pipe(pipe) => lock(pipe).read(offset, buffer),
        };
        outcome.map_err(self.failed())
    }

    fn failed(&self) -> impl Fn(io::Error) -> Error {
        Error::at(&self.path)
    }
}

fn lock(pipe: &Mutex<Pipe>) -> std::sync::MutexGuard<'_, Pipe> {
    pipe.lock().expect("no reader of a pipe panics")
}

pub(crate) fn read_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

/// Whether readers take a file of this name for a data stream.
pub(crate) fn is_data_name(name: &str) -> bool {
    name != "metadata" && !name.starts_with('.')
}

/// Gives each data stream file of a folder a name of its own, which readers take for one.
#[derive(Default)]
pub(crate) struct FileNames(foldhash::HashMap<String, usize>);

impl FileNames {
    pub(crate) fn claim(&mut self, wanted: &str) -> String {
        let stem = if is_data_name(wanted) && !wanted.is_empty() {
            wanted.into()
        } else {
            format!("stream{wanted}")
        };
        let mut name = stem.clone();
        while self.0.contains_key(&name) {
            let copies = self.0.entry(stem.clone()).or_default();
            *copies += 1;
            name = format!("{stem}.{copies}");
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

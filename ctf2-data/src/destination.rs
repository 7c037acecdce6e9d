//! Where the files of a trace go.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Cursor, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use tempfile::TempDir;

use crate::Error;
use crate::encode::Output;

pub(crate) trait Destination {
    type File: Output;

    /// Starts a file, or goes on at the end of one that was closed. `name` is a relative path.
    fn open(&mut self, name: &str) -> io::Result<Self::File>;

    fn close(&mut self, name: &str, file: Self::File) -> io::Result<()>;

    /// What messages call a file.
    fn path(&self, name: &str) -> PathBuf;
}

/// A folder that is filled under a hidden name beside its own, and then renamed.
pub(crate) struct Folder {
    path: PathBuf,
    draft: TempDir,
    names: BTreeSet<String>,
}

impl Folder {
    pub(crate) fn new(path: &Path) -> Result<Self, Error> {
        // Without its trailing separator, a path names a link rather than what that leads to.
        let path: PathBuf = path.components().collect();
        refuse_existing(&path)?;
        let parent =
            path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().prefix(".ctf2-pack-").tempdir_in(parent);
        // The error names the draft, which means nothing to the caller.
        let plain = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => io::Error::new(error.kind(), "the folder above it is missing"),
            kind => kind.into(),
        };
        let draft = draft.map_err(plain).map_err(Error::at(&path))?;
        Ok(Self { path, draft, names: BTreeSet::new() })
    }

    /// A rename cannot replace a file, a link or a folder that holds anything, so that nothing is
    /// lost even to a second run that passes the same test at the same moment.
    pub(crate) fn commit(mut self) -> Result<(), Error> {
        self.sync().map_err(Error::at(&self.path))?;
        for name in self.names.iter().filter(|name| is_metadata(name)) {
            let named = fs::rename(self.draft_path(name), self.draft.path().join(name));
            named.map_err(Error::at(&self.path))?;
        }
        refuse_existing(&self.path)?;
        if let Err(error) = fs::rename(self.draft.path(), &self.path) {
            return refuse_existing(&self.path).and(Err(Error::at(&self.path)(error)));
        }
        self.draft.disable_cleanup(true);
        Ok(())
    }

    /// Metadata gets its name last. Some readers search hidden folders too, and would take the
    /// draft of a killed run for a trace.
    fn draft_path(&self, name: &str) -> PathBuf {
        let path = self.draft.path().join(name);
        if is_metadata(name) { path.with_file_name(".metadata.draft") } else { path }
    }

    /// Flushes every file to the disk, in parallel: many flushes at once take as long as one.
    fn sync(&self) -> io::Result<()> {
        const AT_ONCE: usize = 16;
        let sync =
            |name: &String| File::options().write(true).open(self.draft_path(name))?.sync_all();
        match ThreadPoolBuilder::new().num_threads(self.names.len().min(AT_ONCE)).build() {
            Ok(pool) => pool.install(|| self.names.par_iter().try_for_each(sync)),
            Err(_) => self.names.iter().try_for_each(sync),
        }
    }
}

fn is_metadata(name: &str) -> bool {
    Path::new(name).ends_with("metadata")
}

fn refuse_existing(path: &Path) -> Result<(), Error> {
    let exists = || Error::at(path)(io::Error::new(ErrorKind::AlreadyExists, "it exists already"));
    if path.symlink_metadata().is_ok() { Err(exists()) } else { Ok(()) }
}

impl Destination for Folder {
    type File = BufWriter<File>;

    fn open(&mut self, name: &str) -> io::Result<Self::File> {
        let path = self.draft_path(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        let mut file =
            File::options().write(true).create_new(!self.names.contains(name)).open(path)?;
        file.seek(SeekFrom::End(0))?;
        Ok(BufWriter::new(file))
    }

    fn close(&mut self, name: &str, mut file: Self::File) -> io::Result<()> {
        self.names.insert(name.to_owned());
        file.flush()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }
}

pub(crate) struct Memory {
    pub(crate) files: Vec<(String, Vec<u8>)>,
    pub(crate) room: usize,
}

pub(crate) struct MemoryFile {
    bytes: Cursor<Vec<u8>>,
    room: usize,
}

impl Destination for Memory {
    type File = MemoryFile;

    fn open(&mut self, name: &str) -> io::Result<Self::File> {
        let known = self.files.iter().position(|file| file.0 == name);
        let mut bytes =
            Cursor::new(known.map(|index| self.files.remove(index).1).unwrap_or_default());
        self.room += bytes.seek(SeekFrom::End(0))? as usize;
        Ok(MemoryFile { bytes, room: self.room })
    }

    fn close(&mut self, name: &str, file: Self::File) -> io::Result<()> {
        self.room -= file.bytes.get_ref().len();
        self.files.push((name.to_owned(), file.bytes.into_inner()));
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        name.into()
    }
}

impl Write for MemoryFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.position() as usize + bytes.len() > self.room {
            return Err(ErrorKind::StorageFull.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for MemoryFile {
    fn seek(&mut self, from: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(from)
    }
}

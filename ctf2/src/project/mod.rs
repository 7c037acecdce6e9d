//! The project file, `ctf2.toml`: which files make up each metadata, and how it is checked.
//!
//! ```no_run
//! use std::path::Path;
//!
//! use ctf2::project::Project;
//!
//! if let Some(project) = Project::find(Path::new("."))? {
//!     for entry in project.entries() {
//!         println!("{}", entry.checker().check(entry.read()?));
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod read;
mod schema;

use std::io;
use std::path::{Component, Path, PathBuf};

pub(crate) use self::read::RULES;
pub use self::schema::schema;
use crate::{Checker, Input, Reader, Report, Schema};

/// The name of a project file.
pub const FILE_NAME: &str = "ctf2.toml";

/// A project file that has no fault.
#[derive(Clone, Debug)]
pub struct Project {
    path: PathBuf,
    entries: Vec<Entry>,
}

/// One metadata of a project: a `[[metadata]]` table.
#[derive(Clone, Debug)]
pub struct Entry {
    files: Vec<PathBuf>,
    /// The canonical path of each of `files`.
    identities: Vec<PathBuf>,
    readers: Vec<Reader>,
    allowed: Vec<&'static str>,
    schema: Option<Schema>,
    allowed_changes: Vec<&'static str>,
    is_upgraded: bool,
}

impl Project {
    /// Reads the project file in `folder`, or else the nearest above it.
    pub fn find(folder: &Path) -> Result<Option<Self>, Report> {
        Self::locate(folder).map(Self::read).transpose()
    }

    /// The path of the file that [`find`](Self::find) reads. It is relative if `folder` is.
    pub fn locate(folder: &Path) -> Option<PathBuf> {
        let folders = std::iter::successors(Some(without_dots(folder)), |it| above(it));
        // A dangling link counts, so that it is reported and not passed over.
        let is_there = |it: &PathBuf| it.symlink_metadata().is_ok_and(|it| !it.is_dir());
        folders.map(|it| it.join(FILE_NAME)).find(is_there)
    }

    /// Reads a project file, and the house schemas that it names.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Report> {
        let path = path.as_ref().to_owned();
        Ok(Self { entries: read::entries(&path)?, path })
    }

    /// The path of the project file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The entries, in the order of the file. There is at least one.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The first entry that lists `file`, however its path is spelt.
    pub fn entry_of(&self, file: &Path) -> Option<&Entry> {
        let identity = file.canonicalize().ok()?;
        self.entries.iter().find(|entry| entry.identities.contains(&identity))
    }
}

impl Entry {
    /// The files to join, in order: at least one. They are relative if [`Project::path`] is, and
    /// then to the current folder.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The index of `file` in [`files`](Self::files), however its path is spelt.
    pub fn position(&self, file: &Path) -> Option<usize> {
        let identity = file.canonicalize().ok()?;
        self.identities.iter().position(|it| *it == identity)
    }

    /// Reads and joins the files.
    pub fn read(&self) -> io::Result<Input> {
        let first = Input::read(&self.files[0])?;
        self.files[1..].iter().try_fold(first, |all, it| Ok(all.append(Input::read(it)?)))
    }

    /// A checker with the entry's settings.
    pub fn checker(&self) -> Checker {
        Checker::new().or_entry(self)
    }

    /// The codes of the changes that a comparison accepts, for [`Diff::allowing`](crate::diff::Diff::allowing).
    pub fn allowed_changes(&self) -> &[&'static str] {
        &self.allowed_changes
    }

    /// Whether the build upgrades the files. CTF 2 then needs no record separators, and the readers
    /// are checked against the upgraded metadata.
    pub fn is_upgraded(&self) -> bool {
        self.is_upgraded
    }
}

impl Checker {
    /// Takes the readers, the allowed codes and the schema from `entry`, each unless it is set
    /// already. The checker also follows [`Entry::is_upgraded`].
    #[must_use]
    pub fn or_entry(mut self, entry: &Entry) -> Self {
        if self.readers.is_empty() && self.reader.is_none() {
            self.readers.clone_from(&entry.readers);
        }
        if self.policy.allowed.is_empty() {
            self.policy.allowed.extend(entry.allowed.iter().map(ToString::to_string));
        }
        self.schema = self.schema.or_else(|| entry.schema.clone());
        self.is_upgraded = entry.is_upgraded;
        self.policy.waived = entry.is_upgraded.then_some(SEPARATOR_CODE);
        self
    }
}

const SEPARATOR_CODE: &str = "record-separator";

/// `path` without its `.` components, which would show in diagnostics.
fn without_dots(path: &Path) -> PathBuf {
    path.components().filter(|it| *it != Component::CurDir).collect()
}

/// The folder above, spelt like `folder`: a user who came through a link goes back through it.
fn above(folder: &Path) -> Option<PathBuf> {
    if folder.file_name().is_some() {
        return folder.parent().map(Path::to_owned);
    }
    Path::new(".").join(folder).canonicalize().ok()?.parent().map(|_| folder.join(".."))
}

//! Metadata as a caller names it: by its path or its text.

use std::io;
use std::path::{Path, PathBuf};

use ctf2::data::Error;
use ctf2::project::{self, Entry, Project};
use ctf2::{Checker, Input};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

#[derive(FromPyObject)]
pub(crate) enum Source {
    Text(PyBackedBytes),
    Path(PathBuf),
}

/// One metadata that has been read.
pub(crate) struct Metadata {
    pub(crate) input: Input,
    /// The folder of its data streams, if it is the file `metadata` of a trace.
    pub(crate) folder: Option<PathBuf>,
    /// The entry of a `ctf2.toml` that lists it.
    pub(crate) entry: Option<Entry>,
}

impl Source {
    /// Reads one file alone, or that of the one trace beneath a folder.
    pub(crate) fn read(&self) -> Result<Metadata, Error> {
        let (input, folder) = match self {
            Self::Text(text) => (Input::new("<text>", &**text), None),
            Self::Path(path) => {
                let file = sole_file(path)?;
                (Input::read(&file).map_err(Error::Io)?, trace_folder(&file))
            }
        };
        Ok(Metadata { input, folder, entry: None })
    }

    /// As [`read`](Self::read), but a file that a project lists stands for its whole entry.
    pub(crate) fn read_in_project(&self) -> Result<Metadata, Error> {
        match self {
            Self::Text(_) => self.read(),
            Self::Path(path) => Metadata::in_project(&sole_file(path)?),
        }
    }

    /// Reads all that it stands for: the traces beneath a folder, and the entries of a project file
    /// that it names or holds.
    pub(crate) fn read_all(&self) -> Result<Vec<Metadata>, Error> {
        let (project_file, mut files) = match self {
            Self::Path(path) if path.is_dir() => {
                (path.join(project::FILE_NAME), ctf2::metadata_files(path))
            }
            Self::Path(path) if path.ends_with(project::FILE_NAME) && path.exists() => {
                (path.clone(), Vec::new())
            }
            _ => return Ok(vec![self.read_in_project()?]),
        };
        let project = project_file.exists().then(|| Project::read(&project_file)).transpose()?;
        if let Some(project) = &project {
            files.retain(|file| match file {
                Ok(file) => project.entry_of(file).is_none(),
                // The folder of a project need not hold a trace.
                Err(error) => error.kind() != io::ErrorKind::NotFound,
            });
        }
        let entries = project.iter().flat_map(Project::entries);
        let listed = entries.map(|entry| Metadata::of_entry(entry, &entry.files()[0]));
        let others = files.into_iter().map(|it| Metadata::in_project(&it.map_err(Error::Io)?));
        listed.chain(others).collect()
    }
}

impl Metadata {
    fn in_project(file: &Path) -> Result<Self, Error> {
        let project = Project::find(file.parent().unwrap_or(file))?;
        match project.as_ref().and_then(|it| it.entry_of(file)) {
            Some(entry) => Self::of_entry(entry, file),
            None => Source::Path(file.into()).read(),
        }
    }

    fn of_entry(entry: &Entry, file: &Path) -> Result<Self, Error> {
        let input = entry.read().map_err(Error::Io)?;
        Ok(Self { input, folder: trace_folder(file), entry: Some(entry.clone()) })
    }

    pub(crate) fn append(self, appended: &[Source]) -> Result<Self, Error> {
        Ok(Self { input: inputs(appended)?.into_iter().fold(self.input, Input::append), ..self })
    }

    /// Returns `checker` with the entry's settings for those that the caller did not give.
    pub(crate) fn checker(&self, checker: &Checker) -> Checker {
        self.entry.iter().fold(checker.clone(), Checker::or_entry)
    }

    /// The trace folder, for a call that needs the data streams.
    pub(crate) fn streams_folder(&self) -> Result<&Path, Error> {
        self.folder.as_deref().ok_or_else(|| no_streams(self.input.name(), "`captures=`"))
    }
}

pub(crate) fn inputs(sources: &[Source]) -> Result<Vec<Input>, Error> {
    sources.iter().map(|it| Ok(it.read()?.input)).collect()
}

/// `option` is what the call needs for a capture.
pub(crate) fn no_streams(name: &str, option: &str) -> Error {
    Error::Unsuitable(format!(
        "{name} is no trace: give a folder that holds a file called `metadata`, or for a capture {option}"
    ))
}

/// The file at `path`, or the metadata of the one trace there.
fn sole_file(path: &Path) -> Result<PathBuf, Error> {
    ctf2::metadata_file(path).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidInput => Error::Unsuitable(error.to_string()),
        _ => Error::Io(error),
    })
}

fn trace_folder(file: &Path) -> Option<PathBuf> {
    file.ends_with("metadata").then(|| file.with_file_name(""))
}

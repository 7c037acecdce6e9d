//! From the paths on the command line to metadata files.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use ctf2::{Checker, Input};
use rayon::prelude::*;

/// What diagnostics call `-`.
pub(crate) const STANDARD_INPUT: &str = "<stdin>";

/// One metadata stream to work on.
#[derive(Clone)]
pub(crate) enum Target {
    StandardInput,
    File(PathBuf),
}

impl Target {
    /// A file, or `-`.
    pub(crate) fn file(path: &Path) -> Self {
        if path == Path::new("-") { Self::StandardInput } else { Self::File(path.to_owned()) }
    }

    /// The metadata of a command that takes one: a file, a trace folder, or `-`. A folder with
    /// exactly one trace beneath it stands for that trace.
    pub(crate) fn one(path: &Path) -> io::Result<Self> {
        match Self::file(path) {
            Self::File(path) => ctf2::metadata_file(&path).map(Self::File),
            Self::StandardInput => Ok(Self::StandardInput),
        }
    }

    /// Every trace at or beneath `paths`, each once, in the order of the paths and then of names.
    pub(crate) fn all(paths: &[PathBuf]) -> Vec<io::Result<Self>> {
        let mut seen = HashSet::new();
        let found = paths.iter().flat_map(|path| match path {
            _ if path != Path::new("-") && path.is_dir() => {
                ctf2::metadata_files(path).into_iter().map(|file| file.map(Self::File)).collect()
            }
            _ => vec![Ok(Self::file(path))],
        });
        found
            .filter(|target| target.as_ref().map_or(true, |it| seen.insert(it.identity())))
            .collect()
    }

    pub(crate) fn read(&self) -> io::Result<Input> {
        match self {
            Self::StandardInput => Input::from_reader(STANDARD_INPUT, io::stdin().lock()),
            Self::File(path) => Input::read(path),
        }
    }

    /// Whether it is a file of its own, which can be read again, and no pipe or device.
    pub(crate) fn is_regular_file(&self) -> bool {
        matches!(self, Self::File(path) if path.is_file())
    }

    /// The folder that holds the file, and so the data streams.
    fn folder(&self) -> Option<&Path> {
        let Self::File(path) = self else { return None };
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        Some(folder.unwrap_or(Path::new(".")))
    }

    /// The trace folder, if the file is named `metadata`. Beside a file of another name, we cannot
    /// assume that the other files are data streams.
    pub(crate) fn beside_streams(&self) -> Option<&Path> {
        let Self::File(path) = self else { return None };
        path.parent().filter(|_| path.ends_with("metadata"))
    }

    /// The trace folder, or an error for a command that needs the data streams.
    pub(crate) fn trace_folder(&self) -> io::Result<&Path> {
        self.beside_streams().ok_or_else(|| match self {
            Self::File(path) => self.not_metadata().unwrap_or_else(|| no_streams(path.display())),
            Self::StandardInput => no_streams("standard input"),
        })
    }

    /// A more helpful error for an archive or a data stream that is given in place of a trace.
    fn not_metadata(&self) -> Option<io::Error> {
        let report = Checker::new().check(self.is_regular_file().then(|| self.read().ok())??);
        let found = report.diagnostics().iter().find(|it| it.code() == "not-metadata")?;
        Some(io::Error::other(format!(
            "{}: {}; {}, or give the metadata of a capture with `--metadata FILE`",
            report.file(),
            found.message(),
            found.help()?
        )))
    }

    /// What tells two targets apart. Only the folder is resolved, since two traces may link to one
    /// metadata file.
    pub(crate) fn identity(&self) -> Option<PathBuf> {
        let Self::File(path) = self else { return None };
        let resolved = self.folder()?.canonicalize().ok().zip(path.file_name());
        Some(resolved.map_or_else(|| path.clone(), |(folder, name)| folder.join(name)))
    }
}

fn no_streams(name: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!(
        "{name} has no data streams: give a trace folder, in which the metadata is called `metadata`; \
         for a capture, name its metadata with `--metadata FILE`"
    ))
}

/// Runs `work` on all cores, and hands its results to `finish` in the order of the targets.
pub(crate) fn for_each<Job: Send, T: Send>(
    targets: Vec<io::Result<Job>>,
    work: impl Fn(&Job) -> io::Result<T> + Sync,
    mut finish: impl FnMut(io::Result<T>) -> io::Result<()>,
) -> io::Result<()> {
    let run = |target: io::Result<Job>| work(&target?);
    if targets.len() == 1 {
        return targets.into_iter().map(run).try_for_each(finish);
    }
    // In batches, so that output keeps pace and few results wait in memory.
    let mut targets = targets.into_iter();
    while targets.len() > 0 {
        let batch: Vec<_> = targets.by_ref().take(rayon::current_num_threads() * 8).collect();
        let results: Vec<_> = batch.into_par_iter().map(run).collect();
        results.into_iter().try_for_each(&mut finish)?;
    }
    Ok(())
}

//! From the paths of `check`, and the project files above them, to what is checked.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ctf2::project::{self, Entry};
use ctf2::{Checker, Input, Report};

use crate::projects::{Entries, Projects};
use crate::targets::Target;

/// One metadata to check.
pub(super) struct Job {
    /// The file that was named or found, or else the first of the entry.
    pub(super) target: Target,
    pub(super) entry: Option<Arc<Entry>>,
    joins_entry: bool,
}

impl Job {
    pub(super) fn read(&self) -> io::Result<Input> {
        match &self.entry {
            Some(entry) if self.joins_entry => entry.read(),
            _ => self.target.read(),
        }
    }

    /// The checker of the `flags`, with what they leave open taken from the entry.
    pub(super) fn checker(&self, flags: &Checker) -> Checker {
        self.entry.iter().fold(flags.clone(), |checker, entry| checker.or_entry(entry))
    }
}

/// Gathers jobs, each once.
#[derive(Default)]
pub(super) struct Plan {
    /// Whether `--append` says what is joined, in place of the entries.
    has_appended: bool,
    /// Whether traces are wanted, and not entries: several traces may share one entry.
    wants_traces: bool,
    projects: Projects,
    seen: HashSet<(Option<*const Entry>, Option<PathBuf>)>,
    jobs: Vec<io::Result<Job>>,
}

impl Plan {
    pub(super) fn new(has_appended: bool, wants_traces: bool) -> Self {
        Self { has_appended, wants_traces, ..Self::default() }
    }

    /// Adds a project file, a metadata file, `-`, or what is beneath a folder.
    pub(super) fn add_path(&mut self, path: &Path) {
        if path.ends_with(project::FILE_NAME) && path.exists() {
            let entries = self.projects.read(path);
            return self.add_entries(entries);
        }
        let mut targets = Target::all(&[path.to_owned()]);
        if path != Path::new("-") && path.is_dir() && !self.wants_traces {
            let entries = self.projects.beneath(path);
            if entries.as_ref().is_none_or(|it| !it.is_empty()) {
                // A folder of a project need not hold a trace.
                targets.retain(|it| !matches!(it, Err(it) if it.kind() == io::ErrorKind::NotFound));
            }
            self.add_entries(entries);
        }
        targets.into_iter().for_each(|target| self.add_target(target));
    }

    /// Adds each entry that lists `target`, or else `target` alone. Under a faulty project file it
    /// adds nothing, since a part of an entry would give false errors.
    pub(super) fn add_target(&mut self, target: io::Result<Target>) {
        let target = match target {
            Ok(target) => target,
            Err(error) => return self.jobs.push(Err(error)),
        };
        match self.projects.listing(&target) {
            Some(entries) if entries.is_empty() => self.add(target, None),
            entries => {
                entries.into_iter().flatten().for_each(|it| self.add(target.clone(), Some(it)));
            }
        }
    }

    /// The files that the jobs read.
    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.jobs.iter().flatten().flat_map(|job| match &job.entry {
            Some(entry) if job.joins_entry => entry.files().to_vec(),
            _ => Vec::from_iter(job.target.identity()),
        })
    }

    /// The reports on faulty project files, and the jobs.
    pub(super) fn finish(self) -> (Vec<Report>, Vec<io::Result<Job>>) {
        (self.projects.faults, self.jobs)
    }

    fn add_entries(&mut self, entries: Entries) {
        for entry in entries.into_iter().flatten() {
            self.add(Target::File(entry.files()[0].clone()), Some(entry));
        }
    }

    fn add(&mut self, target: Target, entry: Option<Arc<Entry>>) {
        let joins_entry = entry.is_some() && !self.has_appended;
        let file = if joins_entry && !self.wants_traces { None } else { target.identity() };
        if self.seen.insert((entry.as_ref().map(Arc::as_ptr), file)) {
            self.jobs.push(Ok(Job { target, entry, joins_entry }));
        }
    }
}

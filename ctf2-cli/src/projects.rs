//! The project files that a command follows.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ctf2::Report;
use ctf2::project::{Entry, Project};

use crate::targets::Target;

/// Entries of one project. `None` stands for a project file that has faults.
pub(crate) type Entries = Option<Vec<Arc<Entry>>>;

/// Reads each project file once, so that an entry has one address and a fault one report.
#[derive(Default)]
pub(crate) struct Projects {
    by_folder: HashMap<PathBuf, Entries>,
    /// The project file of the current folder.
    current: OnceCell<Option<PathBuf>>,
    pub(crate) faults: Vec<Report>,
}

impl Projects {
    /// All the entries of the project file at `path`.
    pub(crate) fn read(&mut self, path: &Path) -> Entries {
        let folder = Path::new(".").join(path).with_file_name("");
        let entries = self.by_folder.entry(folder.canonicalize().unwrap_or(folder));
        let read = || {
            let project = Project::read(path).map_err(|report| self.faults.push(report)).ok()?;
            Some(project.entries().iter().cloned().map(Arc::new).collect())
        };
        entries.or_insert_with(read).clone()
    }

    /// The entries that list `target`.
    pub(crate) fn listing(&mut self, target: &Target) -> Entries {
        let Target::File(file) = target else { return Some(Vec::new()) };
        self.select(file.parent().unwrap_or(file), |entry| entry.position(file).is_some())
    }

    /// The entries that list a file in `folder` or beneath it.
    pub(crate) fn beneath(&mut self, folder: &Path) -> Entries {
        let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let is_beneath = |file: &PathBuf| file.canonicalize().is_ok_and(|it| it.starts_with(&real));
        self.select(folder, |entry| entry.files().iter().any(is_beneath))
    }

    /// The project of `folder` comes first, as in an editor. That of the current folder follows,
    /// since it may list files outside its own tree.
    fn select(&mut self, folder: &Path, is_wanted: impl Fn(&Entry) -> bool) -> Entries {
        let current = self.current.get_or_init(|| Project::locate(Path::new("."))).clone();
        for path in Project::locate(folder).into_iter().chain(current) {
            let mut entries = self.read(&path)?;
            entries.retain(|it| is_wanted(it));
            if !entries.is_empty() {
                return Some(entries);
            }
        }
        Some(Vec::new())
    }
}

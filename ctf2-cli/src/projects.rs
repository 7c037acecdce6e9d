//! The project files that a command follows.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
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
    by_folder: HashMap<PathBuf, Option<Listing>>,
    /// The project file of the current folder.
    current: OnceCell<Option<PathBuf>>,
    pub(crate) faults: Vec<Report>,
}

/// The entries of one project file.
struct Listing {
    entries: Vec<Arc<Entry>>,
    /// The indexes of the entries that list each file, by its canonical path.
    by_file: BTreeMap<PathBuf, Vec<usize>>,
}

impl Listing {
    fn new(project: &Project) -> Self {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (index, entry) in project.entries().iter().enumerate() {
            for file in entry.files().iter().filter_map(|it| it.canonicalize().ok()) {
                by_file.entry(file).or_default().push(index);
            }
        }
        Self { entries: project.entries().iter().cloned().map(Arc::new).collect(), by_file }
    }

    /// The entries that list the file at the canonical `path`, or a file beneath it.
    fn at(&self, path: &Path) -> Vec<Arc<Entry>> {
        let files = self.by_file.range(path.to_owned()..).take_while(|it| it.0.starts_with(path));
        let indexes: BTreeSet<_> = files.flat_map(|it| it.1).collect();
        indexes.into_iter().map(|&index| self.entries[index].clone()).collect()
    }
}

impl Projects {
    /// All the entries of the project file at `path`.
    pub(crate) fn read(&mut self, path: &Path) -> Entries {
        Some(self.load(path)?.entries.clone())
    }

    /// The entries that list `target`.
    pub(crate) fn listing(&mut self, target: &Target) -> Entries {
        let Target::File(file) = target else { return Some(Vec::new()) };
        self.select(file.parent().unwrap_or(file), file)
    }

    /// The entries that list a file in `folder` or beneath it.
    pub(crate) fn beneath(&mut self, folder: &Path) -> Entries {
        self.select(folder, folder)
    }

    fn load(&mut self, path: &Path) -> Option<&Listing> {
        let folder = Path::new(".").join(path).with_file_name("");
        let listing = self.by_folder.entry(folder.canonicalize().unwrap_or(folder));
        let read = || {
            let project = Project::read(path).map_err(|report| self.faults.push(report)).ok()?;
            Some(Listing::new(&project))
        };
        listing.or_insert_with(read).as_ref()
    }

    /// The project of `folder` comes first, as in an editor. That of the current folder follows,
    /// since it may list files outside its own tree.
    fn select(&mut self, folder: &Path, wanted: &Path) -> Entries {
        let current = self.current.get_or_init(|| Project::locate(Path::new("."))).clone();
        let wanted = wanted.canonicalize().ok();
        for path in Project::locate(folder).into_iter().chain(current) {
            let listing = self.load(&path)?;
            if let Some(entries) =
                wanted.as_ref().map(|it| listing.at(it)).filter(|it| !it.is_empty())
            {
                return Some(entries);
            }
        }
        Some(Vec::new())
    }
}

//! The two sides of a comparison, each joined as its project says.

use std::io;
use std::path::Path;
use std::sync::Arc;

use ctf2::project::Entry;
use ctf2::{Checker, Input, Report, Valid};

use crate::output::terminal;
use crate::projects::Projects;
use crate::targets::Target;

/// OLD or NEW.
pub(super) struct Side {
    input: Input,
    /// The first entry that lists the file, and the index of the file in that.
    listed: Option<(Arc<Entry>, usize)>,
    /// Whether it is the metadata of a recorded trace, and so no part of something larger.
    is_trace: bool,
}

impl Side {
    pub(super) fn read(path: &Path, projects: &mut Projects) -> io::Result<Self> {
        let target = Target::one(path)?;
        let entry = projects.listing(&target).into_iter().flatten().next();
        let listed = match &target {
            Target::File(file) => entry.and_then(|it| Some((it.clone(), it.position(file)?))),
            Target::StandardInput => None,
        };
        let input = listed.as_ref().map_or_else(|| target.read(), |(entry, _)| entry.read())?;
        Ok(Self { input, listed, is_trace: path.is_dir() })
    }

    pub(super) fn entry(&self) -> Option<&Entry> {
        self.listed.as_ref().map(|(entry, _)| &**entry)
    }

    /// Loads both sides. Of the settings of an entry, only that it is upgraded bears on this: old
    /// metadata need not keep today's house rules.
    pub(super) fn load(old: Self, new: Self) -> Result<[Valid; 2], Vec<Report>> {
        // OLD is past mending, so it is read as `dump` reads it.
        let for_old = Checker::new().repair(true);
        let for_new = Checker::new().repair(new.entry().is_some_and(Entry::is_upgraded));
        let stand_in = old.in_place_of(&new);
        let load_old = || match stand_in {
            Some(stand_in) => stand_in.load(&for_old, old.input),
            None => for_old.load(old.input),
        };
        match rayon::join(load_old, || for_new.load(new.input)) {
            (Ok(old), Ok(new)) => Ok([old, new]),
            (old, new) => Err(old.err().into_iter().chain(new.err()).collect()),
        }
    }

    /// `new` with this file in place of the one that was named, if that is one of several.
    fn in_place_of(&self, new: &Self) -> Option<StandIn> {
        let (entry, position) = new.listed.as_ref()?;
        if self.listed.is_some() || self.is_trace || entry.files().len() == 1 {
            return None;
        }
        let files = new.input.files().enumerate().map(|(index, (name, bytes))| {
            if index == *position { self.input.clone() } else { Input::new(name, bytes) }
        });
        let note = format!(
            "note: {} is read in place of {}, with the other files of its entry",
            self.input.name(),
            entry.files()[*position].display()
        );
        Some(StandIn { joined: files.reduce(Input::append)?, is_first: *position == 0, note })
    }
}

/// OLD, taken for an earlier version of one file of an entry.
struct StandIn {
    joined: Input,
    is_first: bool,
    note: String,
}

impl StandIn {
    /// OLD may also be a whole metadata. A later file of an entry is never valid alone, and the
    /// first often is; but a whole in its place clashes with the files that follow.
    fn load(self, checker: &Checker, alone: Input) -> Result<Valid, Report> {
        let joined = checker.load(self.joined);
        if !(self.is_first && joined.is_ok())
            && let Ok(whole) = checker.load(alone)
        {
            return Ok(whole);
        }
        terminal::note(self.note);
        joined
    }
}

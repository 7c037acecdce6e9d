//! A list of named things that stays quick to search when it is long.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::syntax::tree::Name;

/// Up to this many names, scanning beats hashing.
const SHORT: usize = 24;

/// Entries in source order, each with a name of its own.
#[derive(Debug)]
pub(crate) struct Table<'a, T> {
    entries: Vec<(Name<'a>, T)>,
    /// Empty while the table is short.
    positions: HashMap<Cow<'a, str>, usize>,
}

impl<'a, T> Table<'a, T> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), positions: HashMap::default() }
    }

    #[inline]
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        if self.entries.len() <= SHORT {
            self.names().position(|other| other == name)
        } else {
            self.positions.get(name).copied()
        }
    }

    #[inline]
    pub(crate) fn get(&self, name: &str) -> Option<&(Name<'a>, T)> {
        Some(&self.entries[self.position(name)?])
    }

    /// Appends an entry whose name is new.
    #[inline]
    pub(crate) fn push(&mut self, name: Name<'a>, value: T) {
        self.entries.push((name, value));
        if self.entries.len() > SHORT {
            self.index();
        }
    }

    #[inline(never)]
    fn index(&mut self) {
        let unindexed = self.entries.iter().enumerate().skip(self.positions.len());
        self.positions.extend(unindexed.map(|(index, (name, _))| (name.text.clone(), index)));
    }

    pub(crate) fn entries(&self) -> &[(Name<'a>, T)] {
        &self.entries
    }

    pub(crate) fn value_mut(&mut self, position: usize) -> &mut T {
        &mut self.entries[position].1
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries.iter().map(|(name, _)| &*name.text)
    }
}

impl<T> Default for Table<'_, T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

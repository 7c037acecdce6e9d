//! The labels of an enumeration, to which variants add those that they need.

use std::hash::{BuildHasher, Hash, Hasher};

use ctf2_model::{IntegerRange, RangeSet};
use ctf2_validate::conversion::within;
use ctf2_validate::resolved::Name;
use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::names::Suffixes;

#[derive(Clone, Debug, Default)]
pub(super) struct Labels {
    list: Vec<(Name, RangeSet)>,
    by_name: HashMap<Name, usize>,
    /// The positions in `list`, by the label's ranges once clipped to the field and merged.
    by_values: HashMap<RangeSet, Vec<usize>>,
    /// A running hash of `list`, so that each use of a large enumeration need not hash it again.
    digest: u64,
    /// The suffixes of new labels, which go on from one variant to the next.
    pub(super) suffixes: Suffixes,
}

impl Labels {
    pub(super) fn list(&self) -> &[(Name, RangeSet)] {
        &self.list
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The labels that stand for exactly these values.
    pub(super) fn of(&self, values: &RangeSet) -> impl Iterator<Item = &Name> + Clone {
        self.by_values.get(values).into_iter().flatten().map(|&index| &self.list[index].0)
    }

    /// Adds a label for a field that can have `values`.
    pub(super) fn push(&mut self, name: Name, mut set: RangeSet, values: IntegerRange) {
        let count = |set: &RangeSet| -> i128 {
            set.0.iter().map(|it| it.upper.get() - it.lower.get() + 1).sum()
        };
        // Babeltrace aborts when the ranges of one option overlap.
        let merged = set.merged();
        if count(&merged) != count(&set) {
            set = merged.clone();
        }
        self.by_values.entry(within(&merged, values)).or_default().push(self.list.len());
        self.by_name.insert(name.clone(), self.list.len());
        self.list.push((name, set));
        self.toggle_in_digest(self.list.len() - 1);
    }

    pub(super) fn rename(&mut self, old: &str, new: Name) {
        if let Some(index) = self.by_name.remove(old) {
            self.toggle_in_digest(index);
            self.by_name.insert(new.clone(), index);
            self.list[index].0 = new;
            self.toggle_in_digest(index);
        }
    }

    fn toggle_in_digest(&mut self, index: usize) {
        self.digest ^= FixedState::default().hash_one((index, &self.list[index]));
    }
}

impl PartialEq for Labels {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl Eq for Labels {}

impl Hash for Labels {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

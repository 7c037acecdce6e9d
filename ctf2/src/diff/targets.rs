//! Tells whether two locations lead to the same field, whatever it is called on each side.

use std::hash::BuildHasher;

use ctf2_diagnostics::wording::visible;
use ctf2_model::Scope;
use ctf2_validate::resolved::{Class, Kind, Location, Name};
use foldhash::quality::FixedState;

use super::Sides;
use super::note::Note;
use super::values::{ANY_VALUE, Domain};
use crate::layout::{PathNode, PathTable, Step, path_text};

/// The pairs of fields compared so far that could give a length or a selector.
#[derive(Default)]
pub(super) struct Targets {
    scopes: [Sides<PathTable<Vec<Entry>>>; Scope::ALL.len()],
    pairs: u64,
    /// The value of `pairs` on entering each variant option being compared, outermost first.
    open_options: Vec<u64>,
}

/// One field at a path. A path through a variant can have several.
struct Entry {
    pair: u64,
    /// A hash of the pairs at this path up to this one, so that sets compare in constant time.
    digest: u64,
    /// A range that covers the old values of all those pairs.
    domain: Domain,
}

impl Targets {
    /// Forgets the fields of `scope`, before another class's are compared.
    pub(super) fn reset(&mut self, scope: Scope) {
        self.scopes[scope as usize] = Sides::default();
    }

    pub(super) fn enter(
        &mut self,
        scope: Scope,
        paths: Sides<PathNode>,
        names: Sides<&Name>,
    ) -> Sides<PathNode> {
        let Sides { old, new } = &mut self.scopes[scope as usize];
        Sides { old: old.enter(paths.old, names.old), new: new.enter(paths.new, names.new) }
    }

    pub(super) fn add(&mut self, scope: Scope, paths: Sides<PathNode>, domain: &Domain) {
        let pair = self.pairs;
        self.pairs += 1;
        let Sides { old, new } = &mut self.scopes[scope as usize];
        for entries in [old.value_mut(paths.old), new.value_mut(paths.new)] {
            let (digest, known) = entries.last().map_or((0, domain), |it| (it.digest, &it.domain));
            let domain = *known.start().min(domain.start())..=*known.end().max(domain.end());
            let digest = digest ^ FixedState::default().hash_one(pair);
            entries.push(Entry { pair, digest, domain });
        }
    }

    pub(super) fn open_option(&mut self) {
        self.open_options.push(self.pairs);
    }

    pub(super) fn close_option(&mut self) {
        self.open_options.pop();
    }

    /// Compares the locations of two classes of the kind of `class`.
    pub(super) fn compare(&self, class: &Class, locations: Sides<&Location>) -> Option<Note> {
        if self.are_same(locations) {
            return None;
        }
        let (code, noun, key) = match class.kind {
            Kind::Variant(_) | Kind::Optional(_) => {
                ("selector-changed", "selector", "selector-field-location")
            }
            _ => ("length-field-changed", "length", "length-field-location"),
        };
        let paths = locations.map(|it| {
            let path = path_text(it.scope, it.path.iter().rev().map(|name| Step::Member(name)));
            format!("`{}`", visible(&path))
        });
        let message = if paths.differ() {
            format!("the {noun} field changes {paths}")
        } else {
            format!("the {noun} field, {}, is no longer the same field", paths.new)
        };
        let consequence = format!("in an old trace another value gives its {noun}");
        Some(Note::breaking(code, message, consequence).property(key))
    }

    fn are_same(&self, locations: Sides<&Location>) -> bool {
        let Sides { old, new } = locations;
        let digests = Sides {
            old: self.digest(self.scopes[old.scope as usize].old.get(&old.path)),
            new: self.digest(self.scopes[new.scope as usize].new.get(&new.path)),
        };
        match digests.both() {
            Some(digests) => !digests.differ(),
            // A target that was added or removed is reported elsewhere, so just compare the paths.
            None => !digests.differ() && (old.scope, &old.path) == (new.scope, &new.path),
        }
    }

    /// The values that the target of an old location can hold.
    pub(super) fn domain(&self, old: &Location) -> Domain {
        let entries = self.scopes[old.scope as usize].old.get(&old.path);
        entries.and_then(|it| it.last()).map_or(ANY_VALUE, |it| it.domain.clone())
    }

    /// A hash of the `entries` that a location can reach, which excludes the other options of any
    /// variant that contains the location.
    fn digest(&self, entries: Option<&Vec<Entry>>) -> Option<u64> {
        let (entries, last) = (entries?, entries?.last()?);
        let first_pair = self.open_options.iter().rfind(|&&first| first <= last.pair).unwrap_or(&0);
        let hidden = &entries[..entries.partition_point(|it| it.pair < *first_pair)];
        Some(last.digest ^ hidden.last().map_or(0, |it| it.digest))
    }
}

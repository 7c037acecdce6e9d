//! Compares the labels of integers and the flags of bit maps.

use std::rc::Rc;

use ctf2_diagnostics::wording::{list, quoted};
use ctf2_model::{Integer, Mappings};
use foldhash::{HashMap, HashSet};

use super::note::Note;
use super::values::{Domain, Values};
use super::{Impact, Sides};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Labels,
    Flags,
}

/// Caches indexes by address and domain, so that a large enumeration is indexed only once.
#[derive(Default)]
pub(super) struct Indexes<'a>(HashMap<(usize, Domain), Rc<Index<'a>>>);

struct Index<'a> {
    mappings: &'a Mappings,
    by_name: HashMap<&'a str, Values>,
    by_values: HashMap<Values, Vec<&'a str>>,
    labelled: Values,
}

impl<'a> Indexes<'a> {
    /// Compares two sets of labels within `domain`, the values that the old field can hold.
    pub(super) fn compare(
        &mut self,
        mappings: Sides<&'a Mappings>,
        domain: &Domain,
        naming: Naming,
    ) -> Vec<Note> {
        if !mappings.differ() {
            return Vec::new();
        }
        let indexes = mappings.map(|it| {
            let entry = self.0.entry((std::ptr::from_ref(it).addr(), domain.clone()));
            entry.or_insert_with(|| Rc::new(Index::new(it, domain))).clone()
        });
        let (old, new) = (&*indexes.old, &*indexes.new);
        Comparison {
            old,
            new,
            naming,
            batches: Vec::new(),
            successors: HashSet::default(),
            tried: HashMap::default(),
        }
        .notes()
    }
}

impl<'a> Index<'a> {
    fn new(mappings: &'a Mappings, domain: &Domain) -> Self {
        let values = || mappings.iter().map(|(name, ranges)| (name, Values::new(ranges, domain)));
        let mut by_values: HashMap<_, Vec<_>> = HashMap::default();
        values().for_each(|(name, values)| by_values.entry(values).or_default().push(name));
        let labelled = Values::union(mappings.iter().map(|(_, ranges)| ranges), domain);
        Self { mappings, by_name: values().collect(), by_values, labelled }
    }

    fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.mappings.iter().map(|(name, _)| name)
    }
}

struct Comparison<'i, 'a> {
    old: &'i Index<'a>,
    new: &'i Index<'a>,
    naming: Naming,
    /// For each code: the note on the first label with that change, and the other such labels.
    batches: Vec<(&'static str, Note, Vec<&'a str>)>,
    /// The new names of labels that are renamed.
    successors: HashSet<&'a str>,
    /// For each set of values, how many new labels have been tried as the target of a rename.
    tried: HashMap<&'i Values, usize>,
}

/// Stop after this many removed or added labels, which is more than a note lists anyway.
const PLENTY: usize = 100;

impl<'i, 'a> Comparison<'i, 'a> {
    fn notes(mut self) -> Vec<Note> {
        let (old, new, noun) = (self.old, self.new, self.noun());
        let mut removed = 0;
        for name in old.names() {
            match new.by_name.get(name) {
                Some(values) => self.kept(name, Sides { old: &old.by_name[name], new: values }),
                None => removed += usize::from(self.gone(name, &old.by_name[name])),
            }
            if removed == PLENTY {
                break;
            }
        }
        let is_added =
            |name: &&str| !old.by_name.contains_key(name) && !self.successors.contains(name);
        for name in Vec::from_iter(new.names().filter(is_added).take(PLENTY)) {
            self.add("label-added", Sides { old: None, new: Some(name) }, |code| {
                Note::new(Impact::Compatible, code, format!("{noun} {} is added", quoted(name)))
            });
        }
        let notes = self.batches.into_iter().map(|(_, note, others)| match others[..] {
            [] => note,
            _ => note.remark(&format!("likewise {}", list(others, "and"))),
        });
        notes.collect()
    }

    fn kept(&mut self, name: &'a str, values: Sides<&Values>) {
        let (noun, names) = (self.noun(), Sides { old: Some(name), new: Some(name) });
        let gained = values.new.without(values.old);
        // A label may safely gain unlabelled values, but a flag that gains any bit could turn on.
        let taken = match self.naming {
            Naming::Labels => gained.first_inside(&self.old.labelled),
            Naming::Flags => gained.first(),
        };
        let message = || format!("{noun} {} changes {values}", quoted(name));
        if let Some(value) = values.old.first_outside(values.new).or(taken) {
            let reads_as = self.reads_as(value);
            self.add("label-changed", names, |code| Note::breaking(code, message(), reads_as()));
        } else if gained.first().is_some() {
            self.add("label-widened", names, |code| Note::new(Impact::Compatible, code, message()));
        }
    }

    /// Notes that the label `name` is renamed or removed. Returns whether old values lose it.
    fn gone(&mut self, name: &'a str, values: &'i Values) -> bool {
        let (noun, label) = (self.noun(), quoted(name));
        let alike = self.new.by_values.get(values).map_or(&[][..], Vec::as_slice);
        let tried = self.tried.entry(values).or_default();
        let mut untried = alike[*tried..].iter().copied().inspect(|_| *tried += 1);
        if let Some(successor) = untried.find(|it| !self.old.by_name.contains_key(it)) {
            self.successors.insert(successor);
            self.add("label-renamed", Sides { old: Some(name), new: Some(successor) }, |code| {
                let message = format!("{noun} {label} is now called {}", quoted(successor));
                Note::new(Impact::Rename, code, message)
            });
            return false;
        }
        let Some(value) = values.first() else { return false };
        let reads_as = self.reads_as(value);
        self.add("label-removed", Sides { old: Some(name), new: None }, |code| {
            Note::breaking(code, format!("{noun} {label} is removed"), reads_as())
        });
        true
    }

    fn add(
        &mut self,
        code: &'static str,
        names: Sides<Option<&'a str>>,
        note: impl FnOnce(&'static str) -> Note,
    ) {
        if let Some((.., others)) = self.batches.iter_mut().find(|it| it.0 == code) {
            return others.extend(names.old.or(names.new));
        }
        let key = if self.naming == Naming::Labels { "mappings" } else { "flags" };
        self.batches.push((code, note(code).property(key).entry(names), Vec::new()));
    }

    fn noun(&self) -> &'static str {
        if self.naming == Naming::Labels { "label" } else { "flag" }
    }

    /// A closure that words the names of an old `value` in the new mappings, only if needed.
    fn reads_as(&self, value: i128) -> impl FnOnce() -> String + use<'a> {
        let (mappings, unit) =
            (self.new.mappings, if self.naming == Naming::Labels { "" } else { "bit " });
        move || {
            let holding = mappings
                .iter()
                .filter(|(_, it)| Integer::new(value).is_some_and(|n| it.contains(n)));
            match &list(holding.map(|(name, _)| name), "and")[..] {
                "" => format!("an old {unit}{value} has no name"),
                names => format!("an old {unit}{value} reads as {names}"),
            }
        }
    }
}

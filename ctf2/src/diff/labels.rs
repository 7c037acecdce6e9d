//! Compares the labels of integers and the flags of bit maps.

use ctf2_model::{Mappings, RangeSet};
use ctf2_validate::internal::{list, quoted};
use foldhash::HashMap;

use super::log::Note;
use super::values::{Domain, Values};
use super::{Impact, Sides};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Labels,
    Flags,
}

/// Like differences in the labels of one class. They make one note, which tells of the first,
/// so that a class with very many cannot swell the work at each of its uses.
#[derive(Default)]
struct Batch<'a> {
    first: Option<Note>,
    others: Vec<&'a str>,
}

impl<'a> Batch<'a> {
    fn add(&mut self, name: &'a str, note: impl FnOnce() -> Note) {
        match self.first {
            Some(_) => self.others.push(name),
            None => self.first = Some(note()),
        }
    }

    fn into_note(self) -> Option<Note> {
        let note = self.first?;
        if self.others.is_empty() {
            return Some(note);
        }
        Some(note.remark(&format!("likewise {}", list(self.others, "and"))))
    }
}

/// `domain` is what the old field can hold: no old trace has any other value.
pub(super) fn compare(mappings: Sides<&Mappings>, domain: &Domain, naming: Naming) -> Vec<Note> {
    if !mappings.differ() {
        return Vec::new();
    }
    let (noun, unit, key) = match naming {
        Naming::Labels => ("label", "an old", "mappings"),
        Naming::Flags => ("flag", "an old bit", "flags"),
    };
    let by_name = mappings.map(|it| it.iter().collect::<HashMap<&str, &RangeSet>>());
    let labelled = Values::union(by_name.old.values().copied(), domain);
    let fresh = || mappings.new.iter().filter(|(name, _)| !by_name.old.contains_key(name));
    let mut unclaimed: HashMap<Values, Vec<&str>> = HashMap::default();
    fresh().for_each(|(name, it)| unclaimed.entry(Values::new(it, domain)).or_default().push(name));
    unclaimed.values_mut().for_each(|names| names.reverse());

    let [mut changed, mut removed, mut renamed, mut widened, mut added] = <[Batch; 5]>::default();
    let mut claimed = foldhash::HashSet::default();
    for (name, ranges) in mappings.old.iter() {
        let (label, old) = (quoted(name), Values::new(ranges, domain));
        let Some(new) = by_name.new.get(name).map(|it| Values::new(it, domain)) else {
            if let Some(successor) = unclaimed.get_mut(&old).and_then(Vec::pop) {
                claimed.insert(successor);
                let message = || format!("{noun} {label} is now called {}", quoted(successor));
                renamed.add(name, || Note::new(Impact::Rename, "label-renamed", message()));
            } else if let Some(value) = old.first() {
                removed.add(name, || {
                    let consequence = format!("{unit} {value} {}", reads_as(mappings.new, value));
                    Note::breaking(
                        "label-removed",
                        format!("{noun} {label} is removed"),
                        consequence,
                    )
                });
            }
            continue;
        };
        let gained = new.without(&old);
        // A label may spread over values that had none, as a new label may. A flag would turn on.
        let taken =
            if naming == Naming::Flags { gained.first() } else { gained.first_inside(&labelled) };
        let message = || format!("{noun} {label} changes {}", Sides { old: &old, new: &new });
        if let Some(value) = old.first_outside(&new).or(taken) {
            changed.add(name, || {
                let consequence = format!("{unit} {value} {}", reads_as(mappings.new, value));
                Note::breaking("label-changed", message(), consequence)
            });
        } else if gained.first().is_some() {
            widened.add(name, || Note::new(Impact::Compatible, "label-widened", message()));
        }
    }
    for (name, _) in fresh().filter(|(name, _)| !claimed.contains(name)) {
        let message = || format!("{noun} {} is added", quoted(name));
        added.add(name, || Note::new(Impact::Compatible, "label-added", message()));
    }
    let notes =
        [changed, removed, renamed, widened, added].into_iter().filter_map(Batch::into_note);
    notes.map(|note| note.property(key)).collect()
}

fn reads_as(mappings: &Mappings, value: i128) -> String {
    let holds =
        |ranges| ctf2_model::Integer::new(value).is_some_and(|it| RangeSet::contains(ranges, it));
    let mut names = mappings.iter().filter(|(_, it)| holds(it)).map(|(name, _)| name).peekable();
    match names.peek() {
        Some(_) => format!("reads as {}", list(names, "and")),
        None => "has no name".to_owned(),
    }
}

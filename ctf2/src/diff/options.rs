//! Pairs the options of two variants by the selector values that they share.

use ctf2_diagnostics::wording::quoted;
use ctf2_model::RangeSet;
use ctf2_validate::resolved::VariantOption;
use foldhash::{HashMap, HashSet};

use super::note::Note;
use super::values::{Domain, Values};
use super::{Impact, Sides, annotations};

/// A note, and the position of its option on each side that has it.
type PlacedNote = (Note, Sides<Option<usize>>);

/// How the options of two variants relate, as positions among them.
#[derive(Default)]
pub(super) struct Pairing {
    /// The options that some value selects on both sides, so that their classes must agree.
    pub(super) pairs: Vec<Sides<usize>>,
    /// What differs in the options themselves.
    pub(super) notes: Vec<PlacedNote>,
}

/// The options of one variant, with their values and names at hand.
struct Options<'a> {
    all: &'a [VariantOption],
    values: Vec<Values>,
    covered: Values,
    by_name: HashMap<&'a str, usize>,
}

impl<'a> Options<'a> {
    fn new(all: &'a [VariantOption], domain: &Domain) -> Self {
        let names = all.iter().enumerate().filter_map(|(at, it)| Some((it.name.as_deref()?, at)));
        Self {
            all,
            values: all.iter().map(|it| Values::new(&it.ranges, domain)).collect(),
            covered: Values::union(all.iter().map(|it| &*it.ranges), domain),
            by_name: names.collect(),
        }
    }

    fn name(&self, at: usize) -> Option<&'a str> {
        self.all[at].name.as_deref()
    }

    fn title(&self, at: usize) -> String {
        self.name(at).map_or("an unnamed option".into(), |name| format!("option {}", quoted(name)))
    }

    /// The option that has the name of `other`'s option `at`.
    fn namesake(&self, other: &Self, at: usize) -> Option<usize> {
        self.by_name.get(other.name(at)?).copied()
    }

    /// Every range with its option, in ascending order.
    fn ranges(&self) -> impl Iterator<Item = ((i128, i128), usize)> + use<> {
        let owned = self.values.iter().enumerate();
        let mut all =
            Vec::from_iter(owned.flat_map(|(at, it)| it.ranges().iter().map(move |&it| (it, at))));
        all.sort_unstable();
        all.into_iter()
    }
}

/// `domain` is what the old selector can hold.
pub(super) fn pair(options: Sides<&[VariantOption]>, domain: &Domain) -> Pairing {
    let Sides { old, new } = &options.map(|all| Options::new(all, domain));
    let overlaps = overlaps(old, new);
    let overlapping: HashSet<_> = overlaps.iter().map(|(pair, _)| *pair).collect();
    let mut pairing = Pairing::default();
    // For each old option that loses values: one of them, and the option it now selects, if any.
    let mut losses =
        Vec::from_iter(old.values.iter().map(|it| Some((it.first_outside(&new.covered)?, None))));
    for (pair, value) in overlaps {
        let names = Sides { old: old.name(pair.old), new: new.name(pair.new) };
        let has_left = |new| !overlapping.contains(&Sides { new, ..pair });
        let name_has_moved = old.namesake(new, pair.new).is_some()
            || new.namesake(old, pair.old).is_some_and(has_left);
        if names.differ() && name_has_moved {
            losses[pair.old].get_or_insert((value, Some(pair.new)));
            continue;
        }
        pairing.pairs.push(pair);
        let note = annotations::name("option-renamed", "the name of an option", names);
        pairing.notes.extend(note.map(|it| (it.remark(&format!("for {value}")), pair.map(Some))));
    }
    let lost = losses.iter().enumerate().filter_map(|(at, it)| Some(loss(old, new, at, (*it)?)));
    let is_told = |at| old.namesake(new, at).is_some_and(|old| losses[old].is_some());
    let gained = (0..new.all.len()).filter(|&at| !is_told(at)).filter_map(|at| gain(old, new, at));
    pairing.notes = condensed(lost.chain(pairing.notes).chain(gained).collect());
    pairing
}

/// The note on the old option `at`, whose `value` now selects `heir` or nothing.
fn loss(
    old: &Options<'_>,
    new: &Options<'_>,
    at: usize,
    (value, heir): (i128, Option<usize>),
) -> PlacedNote {
    let (option, namesake) = (old.title(at), new.namesake(old, at));
    let (code, message) = match namesake {
        Some(namesake) => {
            let values = Sides { old: &old.values[at], new: &new.values[namesake] };
            ("option-changed", format!("{option} changes {values}"))
        }
        None => ("option-removed", format!("{option} for {} is removed", old.values[at])),
    };
    let selected = heir.map_or("nothing, and reading stops there".into(), |it| new.title(it));
    let note = Note::breaking(code, message, format!("an old {value} selects {selected}"));
    (note, Sides { old: Some(at), new: namesake })
}

/// The note on the new option `at`, if it takes values that selected nothing.
fn gain(old: &Options<'_>, new: &Options<'_>, at: usize) -> Option<PlacedNote> {
    let gained = Some(new.values[at].without(&old.covered)).filter(|it| it.first().is_some())?;
    let (code, message) = if gained == new.values[at] {
        ("option-added", format!("{} is added for {gained}", new.title(at)))
    } else {
        ("option-widened", format!("{} now also stands for {gained}", new.title(at)))
    };
    let note = Note::new(Impact::Compatible, code, message);
    Some((note, Sides { old: old.namesake(new, at), new: Some(at) }))
}

/// Compares the values of an integer selector for which an optional is there.
pub(super) fn presence(ranges: Sides<&RangeSet>, domain: &Domain) -> Option<Note> {
    let Sides { old, new } = ranges.map(|it| Values::new(it, domain));
    let consequence = match old.first_outside(&new) {
        Some(value) => format!("after an old {value} its bits are read as what follows"),
        None => format!("after an old {} it is read from what follows", new.first_outside(&old)?),
    };
    let message = format!("the values for which it is there change {}", Sides { old, new });
    Some(Note::breaking("option-changed", message, consequence).property("selector-field-ranges"))
}

/// Each pair of options that share a value, with the least such value.
fn overlaps(old: &Options<'_>, new: &Options<'_>) -> Vec<(Sides<usize>, i128)> {
    let (mut old, mut new) = (old.ranges().peekable(), new.ranges().peekable());
    let mut seen = HashSet::default();
    let mut overlaps = Vec::new();
    while let (Some(&(a, old_at)), Some(&(b, new_at))) = (old.peek(), new.peek()) {
        let (pair, first) = (Sides { old: old_at, new: new_at }, a.0.max(b.0));
        if first <= a.1.min(b.1) && seen.insert(pair) {
            overlaps.push((pair, first));
        }
        let ends_first = if a.1 < b.1 { &mut old } else { &mut new };
        ends_first.next();
    }
    overlaps
}

/// Keeps the first few notes of each kind, and counts the rest in the last of those.
fn condensed(notes: Vec<PlacedNote>) -> Vec<PlacedNote> {
    const MOST_OF_A_KIND: usize = 8;
    let mut totals: HashMap<_, usize> = HashMap::default();
    notes.iter().for_each(|(note, _)| *totals.entry(note.kind()).or_default() += 1);
    let mut seen: HashMap<_, usize> = HashMap::default();
    let kept = notes.into_iter().filter_map(|(note, options)| {
        let rank = *seen.entry(note.kind()).and_modify(|it| *it += 1).or_insert(1);
        match totals[&note.kind()] - rank {
            _ if rank > MOST_OF_A_KIND => None,
            rest @ 1.. if rank == MOST_OF_A_KIND => {
                Some((note.remark(&format!("likewise {rest} more")), options))
            }
            _ => Some((note, options)),
        }
    });
    kept.collect()
}

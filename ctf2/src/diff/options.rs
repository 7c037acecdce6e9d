//! Pairs the options of two variants by the selector values that they share.

use ctf2_model::RangeSet;
use ctf2_validate::internal::quoted;
use ctf2_validate::resolved::VariantOption;
use foldhash::{HashMap, HashSet};

use super::note::Note;
use super::values::{Domain, Values};
use super::{Impact, Sides, annotations};

/// How the options of two variants relate, as positions among them.
#[derive(Default)]
pub(super) struct Pairing {
    /// The options that some value selects on both sides, so that their classes must agree.
    pub(super) pairs: Vec<Sides<usize>>,
    /// What differs in the options themselves.
    pub(super) notes: Vec<(Note, Sides<Option<usize>>)>,
}

/// `domain` is what the old selector can hold.
pub(super) fn pair(options: Sides<&[VariantOption]>, domain: &Domain) -> Pairing {
    let values =
        options.map(|all| Vec::from_iter(all.iter().map(|it| Values::new(&it.ranges, domain))));
    let covered = options.map(|all| Values::union(all.iter().map(|it| &*it.ranges), domain));
    let named = options.map(|all| {
        let names = all.iter().enumerate().filter_map(|(at, it)| Some((it.name.as_deref()?, at)));
        names.collect::<HashMap<_, _>>()
    });
    let overlaps = overlaps(&values);
    let overlapping: HashSet<_> = overlaps.iter().map(|(pair, _)| *pair).collect();
    let title = |all: &[VariantOption], at: usize| match &all[at].name {
        Some(name) => format!("option {}", quoted(name)),
        None => "an unnamed option".into(),
    };
    let namesake = |old: usize| named.new.get(options.old[old].name.as_deref()?).copied();
    let reassigned = |old: usize, consequence: String| {
        let option = title(options.old, old);
        let (code, message) = match namesake(old) {
            Some(new) => {
                let values = Sides { old: &values.old[old], new: &values.new[new] };
                ("option-changed", format!("{option} changes {values}"))
            }
            None => ("option-removed", format!("{option} for {} is removed", values.old[old])),
        };
        (Note::breaking(code, message, consequence), Sides { old: Some(old), new: namesake(old) })
    };

    let mut pairing = Pairing::default();
    let mut is_noted = vec![false; options.old.len()];
    let mut has_partner = vec![false; options.new.len()];
    for (old, own) in values.old.iter().enumerate() {
        if let Some(value) = own.first_outside(&covered.new) {
            is_noted[old] = true;
            let consequence = format!("an old {value} selects nothing, and reading stops there");
            pairing.notes.push(reassigned(old, consequence));
        }
    }
    for (pair @ Sides { old, new }, value) in overlaps {
        has_partner[new] = true;
        let names = options.zip(pair).map(|(all, at)| all[at].name.as_deref());
        let takes_a_name = names.new.is_some_and(|name| named.old.contains_key(name));
        let name_has_left =
            namesake(old).is_some_and(|new| !overlapping.contains(&Sides { old, new }));
        if !(names.differ() && (takes_a_name || name_has_left)) {
            pairing.pairs.push(pair);
            let note = annotations::name("option-renamed", "the name of an option", names);
            pairing
                .notes
                .extend(note.map(|it| (it.remark(&format!("for {value}")), pair.map(Some))));
        } else if !std::mem::replace(&mut is_noted[old], true) {
            let consequence = format!("an old {value} selects {}", title(options.new, new));
            pairing.notes.push(reassigned(old, consequence));
        }
    }
    for (new, own) in values.new.iter().enumerate() {
        let old = options.new[new].name.as_deref().and_then(|name| named.old.get(name)).copied();
        if own.first_outside(&covered.old).is_some() && !old.is_some_and(|old| is_noted[old]) {
            let (option, gained) = (title(options.new, new), own.without(&covered.old));
            let (code, message) = if has_partner[new] {
                ("option-widened", format!("{option} now also stands for {gained}"))
            } else {
                ("option-added", format!("{option} is added for {gained}"))
            };
            let note = Note::new(Impact::Compatible, code, message);
            pairing.notes.push((note, Sides { old, new: Some(new) }));
        }
    }
    pairing.notes = condensed(pairing.notes);
    pairing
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
fn overlaps(values: &Sides<Vec<Values>>) -> Vec<(Sides<usize>, i128)> {
    let Sides { old, new } = Sides { old: &values.old, new: &values.new }.map(|options| {
        let owned = options.iter().enumerate();
        let mut all =
            Vec::from_iter(owned.flat_map(|(at, it)| it.ranges().iter().map(move |&it| (it, at))));
        all.sort_unstable();
        all
    });
    let (mut old, mut new) = (old.into_iter().peekable(), new.into_iter().peekable());
    let mut seen = HashSet::default();
    let mut overlaps = Vec::new();
    while let (Some(&(a, old_at)), Some(&(b, new_at))) = (old.peek(), new.peek()) {
        let (pair, first) = (Sides { old: old_at, new: new_at }, a.0.max(b.0));
        if first <= a.1.min(b.1) && seen.insert(pair) {
            overlaps.push((pair, first));
        }
        if a.1 < b.1 {
            old.next()
        } else {
            new.next()
        };
    }
    overlaps
}

/// Keeps the first few notes of each kind, and counts the rest in the last of those.
fn condensed(notes: Vec<(Note, Sides<Option<usize>>)>) -> Vec<(Note, Sides<Option<usize>>)> {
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

//! Pairs the members of two structures.

use ctf2_diagnostics::Site;
use ctf2_diagnostics::wording::quoted;
use ctf2_validate::resolved::{Class, Member};
use foldhash::HashMap;

use super::note::Note;
use super::scalars::LATER_BITS_MOVE;
use super::{Impact, Sides};
use crate::layout::is_long;

/// What became of a member. The numbers are positions among the old and the new members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Kept(usize, usize),
    /// It keeps its place, under a name that is new to the structure.
    Renamed(usize, usize),
    Moved(usize, usize),
    Removed(usize),
    Added(usize),
}

/// Caches the fates in structures with long member names, which are slow to compare at every use.
#[derive(Default)]
pub(super) struct Fates(HashMap<Sides<Site>, Vec<Fate>>);

impl Fates {
    /// The fate of every member, with the old ones in their order.
    pub(super) fn of(&mut self, structures: Sides<&Class>) -> Vec<Fate> {
        let Sides { old, new } = structures.map(Class::members);
        if !old.iter().chain(new).any(|it| is_long(&it.name)) {
            return fates(old, new);
        }
        self.0.entry(structures.map(|it| it.site)).or_insert_with(|| fates(old, new)).clone()
    }
}

fn fates(old: &[Member], new: &[Member]) -> Vec<Fate> {
    if old.iter().map(|it| &it.name).eq(new.iter().map(|it| &it.name)) {
        return (0..old.len()).map(|at| Fate::Kept(at, at)).collect();
    }
    let positions: HashMap<&str, usize> = new.iter().map(|it| &*it.name).zip(0..).collect();
    let namesakes: Vec<_> = old.iter().map(|it| positions.get(&*it.name).copied()).collect();
    let mut is_fresh = vec![true; new.len()];
    namesakes.iter().flatten().for_each(|&at| is_fresh[at] = false);

    let mut fates = Vec::new();
    let mut from = (0, 0);
    for to in longest_rising(&namesakes).into_iter().chain([(old.len(), new.len())]) {
        // Between two kept members, equal numbers of removed and added names count as renames.
        let mut fresh = (from.1..to.1).filter(|&at| is_fresh[at]);
        let gone = namesakes[from.0..to.0].iter().filter(|it| it.is_none()).count();
        let are_renames = gone == fresh.clone().count();
        fates.extend((from.0..to.0).map(|at| match namesakes[at] {
            Some(namesake) => Fate::Moved(at, namesake),
            None if are_renames => {
                fresh.next().map_or(Fate::Removed(at), |it| Fate::Renamed(at, it))
            }
            None => Fate::Removed(at),
        }));
        fates.extend(fresh.map(Fate::Added));
        fates.extend((to.0 < old.len()).then_some(Fate::Kept(to.0, to.1)));
        from = (to.0 + 1, to.1 + 1);
    }
    fates
}

pub(super) fn renamed(new: &Member) -> Note {
    let message = format!("the field is now called {}", quoted(&new.name));
    Note::new(Impact::Rename, "field-renamed", message).property("name")
}

/// The note on a member that moves.
pub(super) fn moved(members: Sides<&[Member]>, at: Sides<usize>) -> Note {
    let successor = members.new.get(at.old).filter(|_| at.differ()).map(|it| &it.name);
    let message = match successor {
        Some(name) if members.old.get(at.new).is_some_and(|it| it.name == *name) => {
            format!("the field swaps places with {}", quoted(name))
        }
        _ if at.differ() => {
            format!("the field moves from position {} to {}", at.old + 1, at.new + 1)
        }
        _ => "the fields around it change sides".to_owned(),
    };
    let consequence = match successor {
        Some(name) => format!("its place in an old trace is read as {}", quoted(name)),
        None => LATER_BITS_MOVE.to_owned(),
    };
    Note::breaking("field-moved", message, consequence)
}

/// A longest run of `values` that rises, as pairs of an index and its value.
fn longest_rising(values: &[Option<usize>]) -> Vec<(usize, usize)> {
    // `ends[n]` is the lowest end of a run of n + 1 values.
    let mut ends: Vec<(usize, usize)> = Vec::new();
    let mut before = vec![None; values.len()];
    for (index, value) in values.iter().enumerate() {
        let Some(value) = *value else { continue };
        let length = ends.partition_point(|&(_, end)| end < value);
        before[index] = ends[..length].last().copied();
        match ends.get_mut(length) {
            Some(end) => *end = (index, value),
            None => ends.push((index, value)),
        }
    }
    let mut run: Vec<_> = std::iter::successors(ends.pop(), |&(index, _)| before[index]).collect();
    run.reverse();
    run
}

//! Pairs the data stream classes, or the event record classes, of two traces.

use foldhash::HashMap;

use super::Sides;
use super::note::Note;

/// What a class is paired by: its ID, its name and the names of its fields.
#[derive(Clone, Copy, Default)]
pub(super) struct Key<'a> {
    /// The stream of an event record class, numbered so that paired streams have the same number.
    pub(super) parent: usize,
    pub(super) id: u64,
    pub(super) name: Option<&'a str>,
    /// A hash of the top-level field names of an event record class.
    pub(super) fields: Option<u64>,
}

/// For each class, the position of its partner on the other side.
pub(super) type Partners = Sides<Vec<Option<usize>>>;

/// A name outweighs an ID, so that classes which swap IDs are not taken for two renames.
/// A class with no name is known by the names of its fields.
pub(super) fn partners(keys: &Sides<Vec<Key<'_>>>) -> Partners {
    let mut partners = keys.as_ref().map(|all| vec![None; all.len()]);
    pair_by(keys, &mut partners, |it| Some((it.parent, it.id, it.name?)));
    pair_by(keys, &mut partners, |it| Some((it.parent, it.name?)));
    pair_by(keys, &mut partners, |it| it.name);
    pair_by(keys, &mut partners, |it| Some((it.parent, it.id, it.fields?)));
    let fields = |it: Key| Some((it.parent, it.fields?));
    let if_unnamed = |it: Key| fields(it).filter(|_| it.name.is_none());
    pair_across(keys, &mut partners, if_unnamed, fields);
    pair_across(keys, &mut partners, fields, if_unnamed);
    pair_by(keys, &mut partners, |it| Some((it.parent, it.id)));
    partners
}

/// Pairs, in order, the unpaired classes that have the same `feature`.
pub(super) fn pair_by<'a, F: std::hash::Hash + Eq>(
    keys: &Sides<Vec<Key<'a>>>,
    partners: &mut Partners,
    feature: impl Fn(Key<'a>) -> Option<F>,
) {
    pair_across(keys, partners, &feature, &feature);
}

fn pair_across<'a, F: std::hash::Hash + Eq>(
    keys: &Sides<Vec<Key<'a>>>,
    partners: &mut Partners,
    of_old: impl Fn(Key<'a>) -> Option<F>,
    of_new: impl Fn(Key<'a>) -> Option<F>,
) {
    let mut waiting: HashMap<F, Vec<usize>> = HashMap::default();
    for (new, &key) in keys.new.iter().enumerate().rev().filter(|it| partners.new[it.0].is_none()) {
        if let Some(feature) = of_new(key) {
            waiting.entry(feature).or_default().push(new);
        }
    }
    for (old, &key) in keys.old.iter().enumerate() {
        if partners.old[old].is_none()
            && let Some(new) = of_old(key).and_then(|it| waiting.get_mut(&it)?.pop())
        {
            (partners.old[old], partners.new[new]) = (Some(new), Some(old));
        }
    }
}

/// The note if a lone class with a nonzero ID and no ID field gains siblings: readers assume 0.
pub(super) fn lone_class_gains_siblings(
    code: &'static str,
    id: u64,
    counts: Sides<usize>,
    is_selected: impl FnOnce() -> bool,
) -> Option<Note> {
    (id != 0 && counts.old == 1 && counts.new > 1 && !is_selected()).then(|| {
        let message = "the class is no longer the only one, and no field gives its ID";
        Note::breaking(code, message, "its old data is read as class 0")
    })
}

//! The options of an event record header that a record of one class cannot take.
//!
//! LTTng's header has a short form for small IDs and a long one for all, so the ID bears on the size.

use ctf2_model::{Role, Scope};
use ctf2_validate::resolved::{Class, Kind, VariantOption};

/// The options with which `header` cannot give the event record class ID `id`.
pub(super) fn ruled_out(header: &Class, id: u64) -> Vec<&VariantOption> {
    // Of several fields with the role, the last counts.
    let holders: Vec<_> = header.members().iter().filter(|it| has_id(&it.class)).collect();
    let [ref earlier @ .., last] = holders[..] else { return Vec::new() };
    let Kind::Variant(variant) = &last.class.kind else { return Vec::new() };
    let is_selected_by_id = variant.selector.scope == Scope::EventRecordHeader
        && earlier.last().is_some_and(|it| variant.selector.path == [it.name.clone()]);
    let is_possible = |option: &&VariantOption| {
        let mut ranges = option.ranges.0.iter().map(|it| it.lower.get()..=it.upper.get());
        match has_id(&option.class) {
            true => can_give(&option.class, id),
            false => !is_selected_by_id || ranges.any(|range| range.contains(&id.into())),
        }
    };
    let (possible, impossible): (Vec<_>, _) = variant.options.iter().partition(is_possible);
    // With no way to write the ID, the bounds of all records are the best there is to say.
    if possible.is_empty() { Vec::new() } else { impossible }
}

fn has_id(class: &Class) -> bool {
    class.has_role(Role::EventRecordClassId)
}

/// Whether a field of `class`, which holds an ID, can leave `id` as the result.
fn can_give(class: &Class, id: u64) -> bool {
    match &class.kind {
        Kind::Integer(it) => it.bits.is_none_or(|it| it.length >= 64 || id >> it.length == 0),
        Kind::Structure(_) => {
            class.children().filter(|it| has_id(it)).last().is_none_or(|it| can_give(it, id))
        }
        _ => true,
    }
}

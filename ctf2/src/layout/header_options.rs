//! The options of an event record header that a record of one class cannot take.
//!
//! LTTng's header has a short form for small IDs and a long one for all, so the ID bears on the size.

use ctf2_model::Role;
use ctf2_validate::resolved::{Class, Kind, Location, VariantOption};

/// The options in `header` with which it cannot give the event record class ID `id`.
pub(super) fn ruled_out(header: &Class, id: u64) -> Vec<&VariantOption> {
    // Only the last field with the role counts, so only the last member that has one matters.
    let last = header.members().iter().rfind(|it| has_id(&it.class));
    let variants = header.members().iter().skip_while(|it| last.is_none_or(|last| !std::ptr::eq(*it, last)));
    let variants = variants.filter_map(|it| match &it.class.kind {
        Kind::Variant(variant) => Some(variant),
        _ => None,
    });
    let mut options = Vec::new();
    for variant in variants {
        let selects_by_id = is_only_id(header, &variant.selector);
        let is_possible = |option: &VariantOption| match has_id(&option.class) {
            true => can_give(&option.class, id),
            false => !selects_by_id || option.ranges.0.iter().any(|it| (it.lower.get()..=it.upper.get()).contains(&id.into())),
        };
        // With no way to write the ID, the bounds of all records are the best there is to say.
        if variant.options.iter().any(is_possible) {
            options.extend(variant.options.iter().filter(|it| !is_possible(it)));
        }
    }
    options
}

fn has_id(class: &Class) -> bool {
    class.has_role(Role::EventRecordClassId)
}

/// Whether the field at `selector` gives the ID, unless the variant that it selects gives another.
fn is_only_id(header: &Class, selector: &Location) -> bool {
    let mut holders = header.members().iter().filter(|it| has_id(&it.class));
    let is_selector = holders.next().is_some_and(|it| selector.path == [it.name.clone()]);
    let is_selected = |class: &Class| class.location().is_some_and(|it| it.path == selector.path);
    let others: Vec<_> = holders.collect();
    selector.scope == ctf2_model::Scope::EventRecordHeader
        && is_selector
        && others.len() <= 1
        && others.iter().all(|it| is_selected(&it.class))
}

/// Whether a field of `class`, which may give an ID, can leave `id` as the result.
fn can_give(class: &Class, id: u64) -> bool {
    match &class.kind {
        Kind::Integer(integer) => integer.bits.is_none_or(|it| it.length >= 64 || id >> it.length == 0),
        Kind::Structure(_) => class.children().filter(|it| has_id(it)).last().is_none_or(|it| can_give(it, id)),
        _ => true,
    }
}

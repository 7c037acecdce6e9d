//! The header of an event record, which may have a short form and a long one.

use ctf2_model::{Role, Scope};
use ctf2_validate::resolved::{Class, Kind, Variant};

use super::numbers::possible;
use super::{Content, Node, Planned, Planner, Source, refusal};
use crate::interface::Named;
use crate::names::Names;

impl Planner<'_> {
    pub(super) fn header(
        &mut self,
        header: &Class,
        names: &mut Names,
        parameters: &mut Vec<Named>,
    ) -> Planned<Node> {
        let Some((selector_at, variant_at, variant)) = choice_of_form(header) else {
            return match header.members().iter().find(|it| replaces_its_selector(header, &it.class))
            {
                Some(variant) => Err(refusal(
                    variant.site,
                    "the tracer must choose this form of the header, so no option can hold a field of yours",
                )),
                None => self.members(header, names, parameters),
            };
        };
        let shared = self.members_but(header, &[selector_at, variant_at], names, parameters)?;
        let (selector, id) =
            (&header.members()[selector_at].class, self.event.map_or(0, |it| it.id.0));
        let mut forms = Vec::new();
        self.targets.insert((Scope::EventRecordHeader, variant.selector.path.clone()), None);
        self.path.1.push(header.members()[variant_at].name.clone());
        for option in &variant.options {
            let values = possible(&option.ranges, selector);
            let value = match selector.has_role(Role::EventRecordClassId)
                && !option.class.has_role(Role::EventRecordClassId)
            {
                true => values.contains(id).then_some(id.into()),
                false => values.0.first().map(|it| it.lower.get()),
            };
            // An option is refused if its own ID field is too narrow.
            let (Some(value), Ok((node, _))) = (value, self.field(&option.class, "header", false))
            else {
                continue;
            };
            let mut members = shared.clone();
            members[selector_at].1 = Node::number(
                selector.bits(),
                selector.alignment.get(),
                value < 0,
                Source::Constant(value),
            );
            members[variant_at].1 = node;
            let own = bits_with_role(&option.class, Role::DefaultClockTimestamp);
            let size = fixed_bits(&option.class);
            forms.push((size, own, Node::structure(1, members)));
        }
        self.path.1.pop();
        // Which form a record takes is not known to its caller.
        let name = &header.members()[variant_at].name;
        for ((scope, path), kept) in &mut self.targets {
            kept.take_if(|_| *scope == Scope::EventRecordHeader && path.first() == Some(name));
        }
        forms.sort_by_key(|&(size, ..)| size);
        let has_own_times = forms.iter().any(|(_, time_bits, _)| time_bits.is_some());
        let mut useful: Vec<(u64, Node)> = Vec::new();
        for (_, time_bits, node) in forms {
            let time_bits = time_bits.unwrap_or(if has_own_times { 0 } else { 64 });
            if useful.last().is_none_or(|&(shorter, _)| shorter < time_bits) {
                useful.push((time_bits, node));
            }
        }
        if useful.is_empty() {
            let site = self.event.map_or(header.site, |it| it.site);
            return Err(refusal(site, format!("no form of the header can give the ID {id}")));
        }
        Ok(Node { alignment: header.alignment.get(), content: Content::Forms(useful) })
    }
}

/// The positions of a selector and of its variant, if the choice is the tracer's: it bears on
/// roles, and no option holds anything of the caller's.
fn choice_of_form(header: &Class) -> Option<(usize, usize, &Variant)> {
    let members = header.members();
    members.iter().enumerate().find_map(|(position, member)| {
        let Kind::Variant(variant) = &member.class.kind else { return None };
        let selector = members.iter().position(|it| variant.selector.path == [it.name.clone()])?;
        let has_roles = [Role::EventRecordClassId, Role::DefaultClockTimestamp]
            .iter()
            .any(|&it| member.class.has_role(it));
        let is_tracers = variant.selector.scope == Scope::EventRecordHeader
            && matches!(members[selector].class.kind, Kind::Integer(_))
            && matches!(members[selector].class.roles(), [] | [Role::EventRecordClassId])
            && member.class.children().all(|it| is_filled_in(it));
        (has_roles && is_tracers).then_some((selector, position, variant))
    })
}

/// Whether `class` is selected by an ID, and may give another in place of that.
fn replaces_its_selector(header: &Class, class: &Class) -> bool {
    let has_id = |class: &Class| class.has_role(Role::EventRecordClassId);
    let selector = class
        .location()
        .and_then(|location| header.members().iter().find(|it| location.path == [it.name.clone()]));
    has_id(class) && selector.is_some_and(|it| has_id(&it.class))
}

fn is_filled_in(class: &Class) -> bool {
    match class.kind {
        Kind::Structure(_) => class.children().all(|it| is_filled_in(it)),
        _ => !class.roles().is_empty(),
    }
}

fn fixed_bits(class: &Class) -> u64 {
    class.bits().map_or_else(|| class.children().map(|it| fixed_bits(it)).sum(), |bits| bits.length)
}

/// The length of the narrowest field in `class` that has `role`.
pub(super) fn bits_with_role(class: &Class, role: Role) -> Option<u64> {
    let own =
        class.roles().contains(&role).then(|| class.bits().map_or(64, |it| it.length.min(64)));
    own.or_else(|| class.children().filter_map(|it| bits_with_role(it, role)).min())
}

//! Finds the [`Construct`]s of the fields that lengths and selectors point to.

use ctf2_model::IntegerRange;
use ctf2_validate::resolved::{Class, Integer, Kind, Member, Name, Target, Variant};
use foldhash::{HashMap, HashSet};

use super::locations::Surroundings;
use super::occurrences::Occurrences;
use super::quirk::Construct;

/// What has been worked out for each selector, since many variants may share one.
#[derive(Default)]
pub(super) struct Labels(HashMap<*const Integer, Selector>);

struct Selector {
    labels: HashSet<String>,
    has_overlap: bool,
}

impl Labels {
    pub(super) fn scan(
        &mut self,
        class: &Class,
        around: &Surroundings,
        occurrences: &mut Occurrences,
    ) {
        let Some(location) = class.location() else { return };
        let Some((shared, fork)) = around.fork(location) else { return };
        let mut targets = Vec::new();
        find(fork, &location.path[shared..], None, &mut targets);
        let at = || class.site.property("selector-field-location");
        let has_number_after = targets.iter().any(|(_, next)| next.is_some_and(is_number));
        match (location.target, has_number_after) {
            (Target::Signed, true) => occurrences.note(Construct::NumberAfterSigned, at()),
            (Target::Boolean, true) => occurrences.note(Construct::NumberAfterBoolean, at()),
            _ => {}
        }
        let labelled = targets.iter().find_map(|(target, _)| match &target.kind {
            Kind::Integer(integer) if !integer.mappings.is_empty() => Some(integer),
            _ => None,
        });
        let Some(target) = labelled else { return };
        match &class.kind {
            Kind::Variant(variant) => {
                let selector = self.0.entry(target).or_insert_with(|| Selector::new(target));
                occurrences.note_if(selector.has_overlap, Construct::OverlapInTag, at());
                selector.scan_options(variant, occurrences);
            }
            Kind::Optional(_) => {}
            _ => occurrences
                .note(Construct::LengthWithLabels, class.site.property("length-field-location")),
        }
    }
}

impl Selector {
    fn new(integer: &Integer) -> Self {
        let mut ranges: Vec<&IntegerRange> =
            integer.mappings.iter().flat_map(|(_, set)| &set.0).collect();
        ranges.sort_unstable();
        Self {
            labels: integer.mappings.iter().map(|(label, _)| label.to_string()).collect(),
            has_overlap: ranges.windows(2).any(|pair| pair[1].lower <= pair[0].upper),
        }
    }

    fn scan_options(&self, variant: &Variant, occurrences: &mut Occurrences) {
        for option in &variant.options {
            let Some(name) = &option.name else { continue };
            let is_escaped =
                !self.labels.contains(&**name) && self.labels.contains(&format!("_{name}"));
            occurrences.note_if(is_escaped, Construct::EscapedLabel, option.site.property("name"));
        }
    }
}

fn is_number(member: &Member) -> bool {
    member.class.bits().is_some() || matches!(member.class.kind, Kind::Integer(_))
}

/// Adds each class to which `path` leads from `class`, with the member that comes right after it.
fn find<'a>(
    class: &'a Class,
    path: &[Name],
    next: Option<&'a Member>,
    found: &mut Vec<(&'a Class, Option<&'a Member>)>,
) {
    match (&class.kind, path) {
        (Kind::Structure(structure), [name, rest @ ..]) => {
            let Some(index) = structure.position(name) else { return };
            find(&structure.members[index].class, rest, structure.members.get(index + 1), found);
        }
        (Kind::Integer(_) | Kind::Boolean(_), []) => found.push((class, next)),
        (Kind::Structure(_), []) => {}
        _ => class.children().for_each(|child| find(child, path, None, found)),
    }
}

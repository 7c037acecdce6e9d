//! The traits of lengths and selectors.

use std::sync::Arc;

use ctf2_model::{PathElement, Scope};
use ctf2_validate::Dialect;
use ctf2_validate::internal::Site;
use ctf2_validate::resolved::{
    Class, DataStreamClass, EventRecordClass, Kind, Location, Structure, TraceClass,
};

use super::quirk::Trait;
use super::sightings::Sightings;

/// Where a class is used.
pub(super) struct Surroundings<'a> {
    pub(super) trace: &'a TraceClass,
    pub(super) stream: &'a DataStreamClass,
    pub(super) event: Option<&'a EventRecordClass>,
    pub(super) scope: Scope,
    /// The members that lead to it from the root of the scope.
    pub(super) names: Vec<&'a str>,
    /// The structure of which it is a member, rather than an element or an option.
    pub(super) parent: Option<&'a Structure>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn root(&self, scope: Scope) -> Option<&'a Arc<Class>> {
        self.trace.scope(scope, self.stream, self.event)
    }

    /// The TSDL from which the property `key` of `site` was lowered.
    pub(super) fn tsdl_text(&self, site: Site, key: &'static str) -> Option<&'a str> {
        let origins = &self.trace.origins;
        origins.text()?.get(origins.lowered_span(site, &[key.into()])?.range())
    }
}

pub(super) fn scan(class: &Class, around: &Surroundings, sightings: &mut Sightings) {
    let Some(location) = class.location() else { return };
    let key = match class.kind {
        Kind::Variant(_) | Kind::Optional(_) => "selector-field-location",
        _ => "length-field-location",
    };
    let at = || class.site.property(key);
    match around.scope {
        Scope::EventRecordSpecificContext => {
            sightings.note(Trait::DependentInSpecificContext, at())
        }
        Scope::EventRecordCommonContext if around.stream.event_record_classes.is_empty() => {
            sightings.note(Trait::DependentWithoutEvents, at());
        }
        Scope::PacketHeader | Scope::EventRecordHeader if matches!(class.kind, Kind::Array(_)) => {
            sightings.note(Trait::SequenceInHeader, at());
        }
        _ => {}
    }
    let found = match sightings.dialect {
        Dialect::Tsdl => around
            .tsdl_text(class.site, key)
            .and_then(|text| reference_trait(class, location, text, around)),
        _ => location_trait(location),
    };
    if let Some(found) = found {
        sightings.note(found, at());
    }
}

fn location_trait(location: &Location) -> Option<Trait> {
    let written = location.written();
    let is_null = |element: &PathElement| *element == PathElement::Parent;
    if written.origin.is_some() && written.path.iter().any(is_null) {
        Some(Trait::NullWithOrigin)
    } else if written.path.iter().take_while(|it| is_null(it)).count() > 1 {
        Some(Trait::RepeatedNull)
    } else {
        location.may_be_absent.then_some(Trait::TargetMayBeAbsent)
    }
}

/// Holds a TSDL reference, as it is written, against the path to which it was bound.
fn reference_trait(
    class: &Class,
    location: &Location,
    reference: &str,
    around: &Surroundings,
) -> Option<Trait> {
    let path: Vec<&str> = location.path.iter().map(|name| &**name).collect();
    let shared = match location.scope == around.scope {
        true => path.iter().zip(&around.names).take_while(|(a, b)| a == b).count(),
        false => 0,
    };
    let steps = steps_along(around.root(location.scope)?, &path);
    let has_namesake = location.scope == around.scope
        && around.names.iter().skip(shared + 1).any(|name| Some(name) == path.get(shared));
    let (is_absolute, written) = written_names(reference);
    let start = path.len().checked_sub(written.len()).filter(|&start| path[start..] == written);
    let is_beside = |name| around.parent.is_some_and(|it| it.position(name).is_some());
    if start.is_some_and(|start| steps[start..].iter().any(|it| it.options > 0)) {
        Some(Trait::PathSkipsOption)
    } else if has_namesake && !is_absolute && start == Some(shared) {
        Some(Trait::EnclosingNamesake)
    } else if steps[shared..].iter().any(|it| it.options > 1) {
        Some(Trait::PathNamesOption)
    } else if matches!(class.kind, Kind::Variant(_)) {
        // A tag with dots is a spelling of its own.
        matches!(written[..], [name] if !is_absolute && !is_beside(name)).then_some(Trait::OuterTag)
    } else if is_absolute {
        steps.iter().any(|it| it.is_array).then_some(Trait::PathThroughArray)
    } else {
        (!matches!(written[..], [name] if is_beside(name))).then_some(Trait::RelativeLength)
    }
}

/// Whether a reference starts with a scope, and its other names as readers show them.
fn written_names(reference: &str) -> (bool, Vec<&str>) {
    let names: Vec<_> = reference.split('.').map(str::trim).collect();
    let prefix = match names[..] {
        ["trace" | "stream", _, _, _, ..] => 3,
        ["event", _, _, ..] => 2,
        _ => 0,
    };
    (prefix > 0, names[prefix..].iter().map(|it| it.strip_prefix('_').unwrap_or(it)).collect())
}

/// The member that one name of a path leads to.
#[derive(Clone, Default)]
struct Step {
    is_array: bool,
    /// How many options it or its elements have: 0 unless it is a variant.
    options: usize,
}

fn steps_along(root: &Class, path: &[&str]) -> Vec<Step> {
    let mut steps = vec![Step::default(); path.len()];
    follow(root, path, &mut steps);
    steps
}

/// Whether `path` leads somewhere from `class`. The first way that does is recorded.
fn follow(class: &Class, path: &[&str], steps: &mut [Step]) -> bool {
    let ([name, rest @ ..], [step, later @ ..]) = (path, &mut *steps) else { return true };
    let Kind::Structure(structure) = &class.kind else {
        return class.children().any(|child| follow(child, path, steps));
    };
    let Some(index) = structure.position(name) else { return false };
    let mut member = &*structure.members[index].class;
    step.is_array = matches!(member.kind, Kind::Array(_));
    while let Kind::Array(array) = &member.kind {
        member = &array.element;
    }
    step.options = if let Kind::Variant(it) = &member.kind { it.options.len() } else { 0 };
    follow(member, rest, later)
}

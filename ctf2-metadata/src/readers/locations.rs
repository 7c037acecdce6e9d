//! The traits of lengths and selectors.

use std::sync::Arc;

use ctf2_model::{PathElement, Scope};
use ctf2_validate::Dialect;
use ctf2_validate::internal::At;
use ctf2_validate::resolved::{
    Class, DataStreamClass, EventRecordClass, Kind, Location, TraceClass,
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
}

impl<'a> Surroundings<'a> {
    pub(super) fn root(&self, scope: Scope) -> Option<&'a Arc<Class>> {
        self.trace.scope(scope, self.stream, self.event)
    }
}

pub(super) fn scan(class: &Class, around: &Surroundings, sightings: &mut Sightings) {
    let Some(location) = class.location() else { return };
    let at = || match class.kind {
        Kind::Variant(_) | Kind::Optional(_) => class.site.property("selector-field-location"),
        _ => class.site.property("length-field-location"),
    };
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
        Dialect::Tsdl => reference_trait(location, at, around),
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
    location: &Location,
    at: impl Fn() -> At,
    around: &Surroundings,
) -> Option<Trait> {
    let path: Vec<&str> = location.path.iter().map(|name| &**name).collect();
    let shared = match location.scope == around.scope {
        true => path.iter().zip(&around.names).take_while(|(a, b)| a == b).count(),
        false => 0,
    };
    let options = options_along(around.root(location.scope)?, &path);
    let has_namesake = location.scope == around.scope
        && around.names.iter().skip(shared + 1).any(|name| Some(name) == path.get(shared));
    // Finding the text is the costly part.
    if !has_namesake && options.iter().all(|&count| count == 0) {
        return None;
    }
    let place = around.trace.origins.place(at());
    let (text, range) = place.source()?;
    let (is_absolute, written) = written_names(&text[range]);
    let start = path.len().checked_sub(written.len()).filter(|&start| path[start..] == written);
    if start.is_some_and(|start| options[start..].iter().any(|&count| count > 0)) {
        Some(Trait::PathSkipsOption)
    } else if options[shared..].iter().any(|&count| count > 1) {
        Some(Trait::PathNamesOption)
    } else {
        (has_namesake && !is_absolute && start == Some(shared)).then_some(Trait::EnclosingNamesake)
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

/// For each name of `path`: how many options the member has, or 0 if it is no variant.
fn options_along(root: &Class, path: &[&str]) -> Vec<usize> {
    let mut options = vec![0; path.len()];
    follow(root, path, &mut options);
    options
}

/// Whether `path` leads somewhere from `class`. The first way that does is recorded.
fn follow(class: &Class, path: &[&str], options: &mut [usize]) -> bool {
    let ([name, rest @ ..], [count, later @ ..]) = (path, &mut *options) else { return true };
    let Kind::Structure(structure) = &class.kind else {
        return class.children().any(|child| follow(child, path, options));
    };
    let Some(index) = structure.position(name) else { return false };
    let mut member = &*structure.members[index].class;
    while let Kind::Array(array) = &member.kind {
        member = &array.element;
    }
    *count = if let Kind::Variant(variant) = &member.kind { variant.options.len() } else { 0 };
    follow(member, rest, later)
}

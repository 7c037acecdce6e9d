//! Finds the [`Construct`]s of length and selector locations on which some reader fails.

use std::sync::Arc;

use ctf2_diagnostics::Site;
use ctf2_model::{PathElement, Scope};
use ctf2_validate::Dialect;
use ctf2_validate::resolved::{
    Class, DataStreamClass, EventRecordClass, Kind, Location, Member, TraceClass,
};

use super::occurrences::Occurrences;
use super::quirk::Construct;

/// Where a class is used.
pub(super) struct Surroundings<'a> {
    pub(super) trace: &'a TraceClass,
    pub(super) stream: &'a DataStreamClass,
    pub(super) event: Option<&'a EventRecordClass>,
    pub(super) scope: Scope,
    /// The structures around the class, outermost first, each with the member that leads to it.
    pub(super) enclosing: Vec<(&'a Class, &'a Member)>,
    /// Whether it is the class of a member, rather than that of an element or an option.
    pub(super) is_member: bool,
}

impl<'a> Surroundings<'a> {
    pub(super) fn root(&self, scope: Scope) -> Option<&'a Arc<Class>> {
        self.trace.scope(scope, self.stream, self.event)
    }

    /// How many leading names the path of `location` shares with the path to this class, and the
    /// structure where they part. A search from there stays in the options that hold this class.
    pub(super) fn fork(&self, location: &Location) -> Option<(usize, &'a Class)> {
        if location.scope != self.scope {
            return Some((0, self.root(location.scope)?));
        }
        let pairs = location.path.iter().zip(&self.enclosing);
        let last = pairs.len().checked_sub(1)?;
        let shared =
            pairs.take(last).take_while(|(name, (_, member))| **name == member.name).count();
        Some((shared, self.enclosing[shared].0))
    }

    /// The TSDL from which the property `key` of `site` was lowered.
    pub(super) fn tsdl_text(&self, site: Site, key: &'static str) -> Option<&'a str> {
        let origins = &self.trace.origins;
        origins.text()?.get(origins.lowered_span(site, &[key.into()])?.range())
    }
}

pub(super) fn scan(class: &Class, around: &Surroundings, occurrences: &mut Occurrences) {
    let Some(location) = class.location() else { return };
    let key = match class.kind {
        Kind::Variant(_) | Kind::Optional(_) => "selector-field-location",
        _ => "length-field-location",
    };
    let at = || class.site.property(key);
    match around.scope {
        Scope::EventRecordSpecificContext => {
            occurrences.note(Construct::DependentInSpecificContext, at())
        }
        Scope::EventRecordCommonContext if around.stream.event_record_classes.is_empty() => {
            occurrences.note(Construct::DependentWithoutEvents, at());
        }
        Scope::PacketHeader | Scope::EventRecordHeader if matches!(class.kind, Kind::Array(_)) => {
            occurrences.note(Construct::SequenceInHeader, at());
        }
        _ => {}
    }
    let found = match occurrences.dialect {
        Dialect::Tsdl => around
            .tsdl_text(class.site, key)
            .and_then(|text| reference_trait(class, location, text, around)),
        _ => location_trait(location),
    };
    if let Some(found) = found {
        occurrences.note(found, at());
    }
}

fn location_trait(location: &Location) -> Option<Construct> {
    let written = location.written();
    let is_null = |element: &PathElement| *element == PathElement::Parent;
    if written.origin.is_some() && written.path.iter().any(is_null) {
        Some(Construct::NullWithOrigin)
    } else if written.path.iter().take_while(|it| is_null(it)).count() > 1 {
        Some(Construct::RepeatedNull)
    } else {
        location.may_be_absent.then_some(Construct::TargetMayBeAbsent)
    }
}

/// Finds a trait by comparing a TSDL reference, as written, with the path that it resolved to.
fn reference_trait(
    class: &Class,
    location: &Location,
    reference: &str,
    around: &Surroundings,
) -> Option<Construct> {
    let path: Vec<&str> = location.path.iter().map(|name| &**name).collect();
    let (shared, fork) = around.fork(location)?;
    let members = || around.enclosing.iter().map(|(_, member)| member);
    let mut steps = Vec::from_iter(members().take(shared).map(|it| Step::to(&it.class)));
    steps.resize(path.len(), Step::default());
    follow(fork, &path[shared..], &mut steps[shared..]);
    let has_namesake = location.scope == around.scope
        && members().skip(shared + 1).any(|it| Some(&&*it.name) == path.get(shared));
    let (is_absolute, written) = written_names(reference);
    let start = path.len().checked_sub(written.len()).filter(|&start| path[start..] == written);
    let parent = around.enclosing.last().filter(|_| around.is_member).map(|it| &it.0.kind);
    let is_beside =
        |name| matches!(parent, Some(Kind::Structure(it)) if it.position(name).is_some());
    if start.is_some_and(|start| steps[start..].iter().any(|it| it.options > 0)) {
        Some(Construct::PathSkipsOption)
    } else if has_namesake && !is_absolute && start == Some(shared) {
        Some(Construct::EnclosingNamesake)
    } else if steps[shared..].iter().any(|it| it.options > 1) {
        Some(Construct::PathNamesOption)
    } else if matches!(class.kind, Kind::Variant(_)) {
        // A tag with dots is reported separately, as `Spelling::DottedTag`.
        matches!(written[..], [name] if !is_absolute && !is_beside(name))
            .then_some(Construct::OuterTag)
    } else if is_absolute {
        steps.iter().any(|it| it.is_array).then_some(Construct::PathThroughArray)
    } else {
        (!matches!(written[..], [name] if is_beside(name))).then_some(Construct::RelativeLength)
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

impl Step {
    fn to(mut class: &Class) -> Self {
        let is_array = matches!(class.kind, Kind::Array(_));
        while let Kind::Array(array) = &class.kind {
            class = &array.element;
        }
        let options = if let Kind::Variant(it) = &class.kind { it.options.len() } else { 0 };
        Self { is_array, options }
    }
}

/// Whether `path` resolves from `class`. Fills `steps` with the first route that does.
fn follow(class: &Class, path: &[&str], steps: &mut [Step]) -> bool {
    let ([name, rest @ ..], [step, later @ ..]) = (path, &mut *steps) else { return true };
    let Kind::Structure(structure) = &class.kind else {
        return class.children().any(|child| follow(child, path, steps));
    };
    let Some(index) = structure.position(name) else { return false };
    let member = &structure.members[index].class;
    *step = Step::to(member);
    follow(member, rest, later)
}

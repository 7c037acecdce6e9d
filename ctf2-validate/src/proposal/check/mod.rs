//! The rules about each fragment and field type of a proposal as it is defined. They bind the model
//! as they go, and hand each fragment to the lowering, which checks what depends on a type's use.

mod clocks;
mod compound;
mod enumerations;
mod field_types;
mod fragments;
mod integers;
mod objects;
mod outline;
mod tags;

use std::rc::Rc;

use ctf2_diagnostics::{Finding, Pointer, Policy, Site};
use ctf2_model::proposal::{FieldType, Fragment};
use foldhash::{HashMap, HashSet};

use self::integers::Number;
use self::outline::{Defined, Outline};
use super::bound::{Alias, Type};
use super::lower;
use crate::Dialect;
use crate::session::{Goal, Session};

pub(super) fn rules() -> Vec<&'static crate::Rule> {
    [outline::RULES, field_types::RULES, compound::RULES, enumerations::RULES].concat()
}

/// A model to check.
pub(super) struct Input<'m> {
    /// Each fragment, with its index in the metadata array.
    pub(super) fragments: Vec<(usize, &'m Fragment)>,
    /// Whether the front end could not read some fragment, which might define anything.
    pub(super) has_lost_fragment: bool,
    /// Whether the front end made the model, and so has reported every `unknown` property.
    pub(super) is_from_text: bool,
}

/// Checks `input`, and pushes its ratified fragments to the session.
pub(super) fn run(session: &mut Session, input: &Input) {
    let mut needed_fields = HashSet::default();
    // Decoding can use the field of a union that a path needs, though a conversion keeps the first.
    // A path comes after its union, so a first pass over the model has to find those fields.
    if session.goal() == Goal::Resolve && has_union(input) {
        let mut pass = Session::without_text(Dialect::Proposal, Goal::Check, Policy::default(), ());
        needed_fields = Checker::run(&mut pass, input, needed_fields);
    }
    Checker::run(session, input, needed_fields);
}

/// Most metadata has no union, and is spared the first pass.
fn has_union(input: &Input) -> bool {
    let mut pending = Vec::new();
    for (_, fragment) in &input.fragments {
        match fragment {
            Fragment::FieldTypeAlias(alias) => pending.push(&alias.field_type),
            class => pending.extend(class.scopes().map(|(_, root)| root)),
        }
    }
    while let Some(field_type) = pending.pop() {
        match field_type {
            FieldType::Union(_) => return true,
            FieldType::Struct(it) => pending.extend(it.fields.iter().map(|it| &it.field_type)),
            FieldType::Variant(it) => pending.extend(it.choices.iter().map(|it| &it.field_type)),
            FieldType::Array(it) => pending.push(&it.element_field_type),
            FieldType::Sequence(it) => pending.push(&it.element_field_type),
            _ => {}
        }
    }
    false
}

#[derive(Default)]
struct Known<'m> {
    aliases: HashMap<&'m str, Rc<Alias<'m>>>,
    clocks: HashSet<&'m str>,
    /// The type of the packet header, once there has been a trace class.
    packet_header: Option<Rc<Option<Type<'m>>>>,
    /// The types of the three scopes of each data stream class.
    streams: HashMap<u64, Rc<[Option<Type<'m>>; 3]>>,
    /// The default clock of each data stream class that has one.
    default_clocks: HashMap<u64, &'m str>,
    /// What stands in for each ID that is beyond 64 bits.
    large_ids: HashMap<Number, u64>,
    /// The aliases and clock classes whose absence has been reported.
    undefined: HashSet<(Defined, &'m str)>,
    /// The field types that want a default byte order which the trace class lacks.
    unordered: Vec<Site>,
    /// Whether an alias that nests too deeply has been reported.
    has_deep_alias: bool,
}

struct Checker<'s, 'm> {
    session: &'s mut Session,
    is_from_text: bool,
    outline: Outline<'m>,
    /// What the fragments so far have shown.
    known: Known<'m>,
    context: lower::Context,
    /// The names of the fields that their unions keep in place of the first.
    needed_fields: HashSet<Pointer>,
    /// How many field types are open.
    depth: usize,
    /// At least how many bytes the JSON of the model has so far. Copies of an alias cost as much.
    bytes: usize,
}

impl<'s, 'm> Checker<'s, 'm> {
    /// Keeps the `needed_fields` of unions, and gives those that were needed but not kept.
    fn run(
        session: &'s mut Session,
        input: &Input<'m>,
        needed_fields: HashSet<Pointer>,
    ) -> HashSet<Pointer> {
        let (is_from_text, (outline, known, context, depth, bytes)) =
            (input.is_from_text, Default::default());
        let mut checker =
            Self { session, is_from_text, outline, known, context, needed_fields, depth, bytes };
        checker.metadata(input);
        let sites = &checker.session.origins.proposal;
        checker.context.missed_fields.iter().map(|&name| sites.pointer(name)).collect()
    }

    fn report(&mut self, finding: Finding) {
        self.session.report(finding);
    }

    /// Reports an error, and gives nothing.
    fn refuse<T>(&mut self, finding: Finding) -> Option<T> {
        self.report(finding);
        None
    }
}

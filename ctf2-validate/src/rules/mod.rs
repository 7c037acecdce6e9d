//! The rules of meaning. They run on the ratified model, so every dialect shares them.
//!
//! Each fragment is checked as it comes. Its field classes are first [resolved](field_classes),
//! with the rules that need no context; then, in each scope that uses them, their [roles] are
//! checked and their [locations] bound.

mod aliases;
mod broken;
mod classes;
mod clocks;
mod compound;
mod extensions;
mod field_classes;
mod headers;
mod locations;
mod order;
mod path;
mod path_fixes;
mod properties;
mod ranges;
mod references;
mod reporter;
mod roles;
mod scopes;
mod selectors;
mod special_names;
mod state;
mod surroundings;
mod type_names;
mod union_fields;
mod words;

use std::sync::Arc;

use ctf2_diagnostics::{Finding, Findings, Pointer, Site};
use ctf2_model::{DataStreamClassId, Fragment, Member, Uuid};
use foldhash::HashMap;

pub(crate) use self::aliases::{UNKNOWN_ALIAS, duplicate_alias};
pub(crate) use self::broken::broken_location;
pub use self::broken::{BROKEN_NAME, Lost, broken_class};
pub(crate) use self::clocks::UNKNOWN_CLOCK;
pub(crate) use self::compound::{
    DUPLICATE_MEMBER, DUPLICATE_OPTION, INCOMPLETE_PATH, NO_OPTIONS, duplicate_name,
};
pub(crate) use self::field_classes::bits_fault;
pub use self::field_classes::too_deep;
pub(crate) use self::properties::{LENGTH_LOCATION, SELECTOR_LOCATION, SELECTOR_RANGES};
pub(crate) use self::ranges::REVERSED_RANGE;
use self::references::References;
use self::reporter::Reporter;
pub use self::selectors::INVALID_LENGTH_FIELD;
use self::state::{Clocks, Selectors, Stream};
pub use self::type_names::misleading_type_name;
use self::words::Words;
pub(crate) use self::words::tag_and_name;
use crate::Dialect;
use crate::resolved::{Class, ClockClass, DataStreamClass, Name, TraceClass};
use crate::session::Goal;
use crate::sites::Sites;

pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [
        order::RULES,
        aliases::RULES,
        type_names::RULES,
        clocks::RULES,
        classes::RULES,
        scopes::RULES,
        extensions::RULES,
        field_classes::RULES,
        compound::RULES,
        ranges::RULES,
        roles::RULES,
        headers::RULES,
        special_names::RULES,
        path::RULES,
        selectors::RULES,
    ]
    .concat()
}

/// How many classes there are of each kind, those with errors included.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClassCounts {
    pub(crate) clocks: usize,
    pub(crate) data_streams: usize,
    pub(crate) event_records: usize,
}

/// What is known after the fragments so far.
#[derive(Debug)]
pub(crate) struct Validator {
    reporter: Reporter,
    /// The trace class being built. Its data stream classes stay in `streams` until the end.
    trace: TraceClass,
    streams: Vec<Stream>,
    stream_indexes: HashMap<DataStreamClassId, usize>,
    aliases: HashMap<Name, (Site, Arc<Class>)>,
    clocks: Clocks,
    declared_extensions: foldhash::HashSet<(String, String)>,
    references: References,
    packet_header_selectors: Selectors,
    /// The other fields of a proposal's unions in the next fragment, by the class of the kept one.
    pub(crate) union_fields: HashMap<Pointer, Vec<Member>>,
    /// Whether the next fragment comes without its payload, which holds bits and has passed before.
    pub(crate) omits_payload: bool,
    counts: ClassCounts,
    next_fragment: usize,
}

impl Validator {
    pub(crate) fn new(dialect: Dialect, goal: Goal, findings: Findings) -> Self {
        Self {
            reporter: Reporter::new(dialect, goal, findings),
            trace: TraceClass::empty(dialect),
            streams: Vec::new(),
            stream_indexes: HashMap::default(),
            aliases: HashMap::default(),
            clocks: Clocks::default(),
            declared_extensions: foldhash::HashSet::default(),
            references: References::default(),
            packet_header_selectors: Selectors::default(),
            union_fields: HashMap::default(),
            omits_payload: false,
            counts: ClassCounts::default(),
            next_fragment: 0,
        }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.trace.dialect
    }

    pub(crate) fn findings(&mut self) -> &mut Findings {
        &mut self.reporter.findings
    }

    pub(crate) fn next_fragment(&self) -> usize {
        self.next_fragment
    }

    pub(crate) fn last_data_stream_class(&self) -> Option<&DataStreamClass> {
        self.streams.last().map(|stream| &stream.class)
    }

    pub(crate) fn skip_fragment(&mut self) {
        self.next_fragment += 1;
    }

    pub(crate) fn lose(&mut self, lost: Lost) {
        self.reporter.lose(lost);
    }

    pub(crate) fn supply_uuid(&mut self, uuid: Uuid) {
        self.trace.uuid.get_or_insert(uuid);
    }

    pub(crate) fn check(&mut self, fragment: &Fragment) {
        let site = self.reporter.sites.fragment(self.next_fragment);
        self.check_order(fragment, site);
        match fragment {
            Fragment::Preamble(preamble) => self.preamble(preamble, site),
            Fragment::FieldClassAlias(alias) => self.alias(alias, site),
            Fragment::TraceClass(class) => self.trace_class(fragment, class, site),
            Fragment::ClockClass(class) => self.clock_class(class, site),
            Fragment::DataStreamClass(class) => self.data_stream_class(fragment, class, site),
            Fragment::EventRecordClass(class) => self.event_record_class(fragment, class, site),
            _ => {}
        }
        self.omits_payload = false;
        self.next_fragment += 1;
    }

    /// Runs the rules that need every fragment.
    pub(crate) fn check_whole(&mut self) {
        self.check_completeness();
        self.check_class_selection();
        self.check_header_fields();
    }

    pub(crate) fn into_parts(mut self) -> (Findings, Sites, ClassCounts, TraceClass) {
        self.references.complete(&mut self.reporter);
        self.trace.data_stream_classes = self.streams.into_iter().map(|it| it.class).collect();
        (self.reporter.findings, self.reporter.sites, self.counts, self.trace)
    }

    fn report(&mut self, finding: Finding) {
        self.reporter.report(finding);
    }

    fn words(&self) -> &'static Words {
        self.reporter.words
    }

    fn clock(&self, id: &str) -> Option<Arc<ClockClass>> {
        self.clocks.by_id.get(id).cloned()
    }
}

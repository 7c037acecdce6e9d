//! One run over one metadata stream: a front end pushes fragments, and the rules check each.

use std::sync::Arc;

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{Finding, Findings, Policy, Source, Span};
use ctf2_model::{Fragment, Metadata, Uuid};

use crate::document::{Document, Packets};
use crate::origins::Origins;
use crate::resolved::{DataStreamClass, TraceClass};
use crate::rules::{ClassCounts, Lost, Validator};
use crate::span_table::{SpanNode, SpanTable};
use crate::{Dialect, Report};

/// What a run is for, which decides what it keeps and how strict it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The report. Event record classes are dropped as they pass.
    Check,
    /// The resolved classes.
    Resolve,
    /// The ratified model: what can be repaired is, and what the model cannot say is an error.
    /// Event record classes are dropped once the [`Output`] has them.
    Upgrade,
    /// As [`Upgrade`](Self::Upgrade), and the resolved classes too.
    Convert,
}

impl Goal {
    /// Whether the ratified model is wanted for itself, to be written in some dialect.
    pub fn converts(self) -> bool {
        matches!(self, Self::Upgrade | Self::Convert)
    }

    /// Whether every class outlives the run, so that any part of one may be asked for its place.
    pub fn resolves(self) -> bool {
        matches!(self, Self::Resolve | Self::Convert)
    }
}

/// Takes the ratified fragments of a run, until there is an error. `()` drops them.
pub trait Output {
    /// Takes the next fragment. If that is a data stream class, `resolved` is its resolved form.
    fn push(&mut self, fragment: Fragment, resolved: Option<&DataStreamClass>);

    /// Gives the preamble the UUID that a draft has only in its trace class. This comes before
    /// any event record class.
    fn supply_uuid(&mut self, uuid: Uuid);
}

impl Output for () {
    fn push(&mut self, _: Fragment, _: Option<&DataStreamClass>) {}

    fn supply_uuid(&mut self, _: Uuid) {}
}

impl Output for Metadata {
    fn push(&mut self, fragment: Fragment, _: Option<&DataStreamClass>) {
        self.fragments.push(fragment);
    }

    fn supply_uuid(&mut self, uuid: Uuid) {
        if let Some(Fragment::Preamble(preamble)) = self.fragments.first_mut() {
            preamble.uuid.get_or_insert(uuid);
        }
    }
}

/// Metadata that passed validation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Valid {
    /// Its resolved classes.
    pub trace_class: TraceClass,
    /// Its warnings.
    pub report: Report,
}

/// What a run leaves.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome<Fragments = ()> {
    /// The diagnostics.
    pub report: Report,
    /// The classes that the goal keeps. After an error, stand-ins take the place of some.
    pub trace_class: TraceClass,
    /// The output, which is whole only if there is no error.
    pub output: Fragments,
}

impl<Fragments> Outcome<Fragments> {
    /// The classes with the warnings, or the errors.
    pub fn into_valid(self) -> Result<Valid, Report> {
        let Self { report, trace_class, .. } = self;
        if report.has_errors() { Err(report) } else { Ok(Valid { trace_class, report }) }
    }
}

/// What a front end works with: it reads the [`source`](Self::source), reports its own findings,
/// and pushes ratified fragments, on which every shared rule is then run.
///
/// A front end takes `&mut Session`, to which a session with any output converts.
pub struct Session<Fragments: ?Sized = dyn Output> {
    pub(crate) validator: Validator,
    pub(crate) origins: Origins,
    /// Whether the text has a spelling of a draft of CTF 2.
    pub(crate) is_draft: bool,
    packets: Option<Packets>,
    goal: Goal,
    is_abandoned: bool,
    output: Fragments,
}

impl<Fragments: Output> Session<Fragments> {
    /// Starts a run on `document`, for the front end of its dialect.
    pub fn new(document: &Document, goal: Goal, policy: Policy, output: Fragments) -> Self {
        let mut session = Self::without_text(document.dialect, goal, policy, output);
        session.packets = document.packets;
        let origins = &mut session.origins;
        origins.file = document.name().to_owned();
        origins.source = Some(document.source.clone());
        origins.original = document.original.clone();
        origins.is_packetized = document.packets.is_some();
        if document.dialect == Dialect::Proposal {
            origins.records.set_document(Span::new(0, document.text().len()));
        }
        document.faults.iter().for_each(|fault| session.validator.findings().push(fault.clone()));
        session
    }

    /// Starts a run on a model that was built in code.
    pub fn without_text(
        dialect: Dialect,
        goal: Goal,
        mut policy: Policy,
        output: Fragments,
    ) -> Self {
        policy.repairs |= goal.converts();
        Self {
            validator: Validator::new(dialect, goal, Findings::new(policy)),
            origins: Origins { dialect: Some(dialect), ..Origins::default() },
            is_draft: false,
            packets: None,
            goal,
            is_abandoned: false,
            output,
        }
    }

    /// Runs the rules that need every fragment, and ends the run.
    pub fn finish(mut self) -> Outcome<Fragments> {
        if let Some(packets) = self.packets {
            self.validator.check_packet_uuid(packets.uuid);
        }
        if !(self.is_abandoned && self.validator.findings().has_errors()) {
            self.validator.check_whole();
        }
        let (findings, sites, counts, trace_class) = self.validator.into_parts();
        let origins = Arc::new(Origins { sites, ..self.origins });
        let mut report = origins.report(findings);
        report.open_summary(what_was_read(trace_class.dialect, self.is_draft, counts));
        Outcome { report, trace_class: TraceClass { origins, ..trace_class }, output: self.output }
    }
}

impl Session {
    /// The text to read. It is shared, so that borrowing from it leaves the session free.
    pub fn source(&self) -> Arc<Source> {
        self.origins.source()
    }

    /// What the run is for.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The packet headers, if the metadata is packetized.
    pub fn packets(&self) -> Option<Packets> {
        self.packets
    }

    /// The findings so far.
    pub fn findings(&mut self) -> &mut Findings {
        self.validator.findings()
    }

    /// Reports a finding of the front end's own.
    pub fn report(&mut self, finding: Finding) {
        self.findings().push(finding);
    }

    /// Where the front end records the spans of what it pushes.
    pub fn spans(&mut self) -> &mut SpanTable {
        &mut self.origins.spans
    }

    /// Says that no later fragment bears on the spans that were added after `node`, so that a run
    /// with no finding need not keep them.
    pub fn release_spans_after(&mut self, node: SpanNode) {
        if !self.goal.resolves() && self.findings().count() == 0 {
            self.origins.spans.truncate_after(node);
        }
    }

    /// The index that the next fragment will have in pointers.
    pub fn next_fragment(&self) -> usize {
        self.validator.next_fragment()
    }

    /// Runs the shared rules on the next fragment. Declare its placeholders first.
    pub fn push(&mut self, fragment: impl Into<Fragment>) {
        let fragment = fragment.into();
        self.validator.check(&fragment);
        if !self.findings().has_errors() {
            let is_stream = matches!(fragment, Fragment::DataStreamClass(_));
            let resolved = self.validator.last_data_stream_class().filter(|_| is_stream);
            self.output.push(fragment, resolved);
        }
    }

    /// Runs the shared rules on a fragment that the model leaves out. None may be pushed after it.
    pub fn check_only(&mut self, fragment: &Fragment) {
        self.validator.check(fragment);
    }

    /// Says that an error cost a definition of this kind, so that its absence is no further error.
    pub fn lose(&mut self, lost: Lost) {
        self.validator.lose(lost);
    }

    /// Gives up after an error, so that nothing is said about what is missing.
    pub fn abandon(&mut self) {
        self.is_abandoned = true;
    }

    /// Gives the preamble the UUID that a draft has only in its trace class.
    pub(crate) fn supply_preamble_uuid(&mut self, uuid: Uuid) {
        self.validator.supply_uuid(uuid);
        self.output.supply_uuid(uuid);
    }
}

fn what_was_read(dialect: Dialect, is_draft: bool, counts: ClassCounts) -> String {
    let (stream, event) = match dialect {
        Dialect::Tsdl => ("stream class", "event class"),
        _ => ("data stream class", "event record class"),
    };
    format!(
        "read as {}{dialect}: {}, {}, {}",
        if is_draft { "a draft of " } else { "" },
        counted(counts.clocks, "clock class"),
        counted(counts.data_streams, stream),
        counted(counts.event_records, event),
    )
}

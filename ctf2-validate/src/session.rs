//! One run over one metadata stream, from its bytes to its report.

use std::sync::Arc;

use ctf2_model::limits::MAX_METADATA_BYTES;
use ctf2_model::{ByteOrder, Fragment, Metadata, Spacing, Uuid};

use crate::clock_restarts::{clock_restarts, earlier_clock_restarts};
use crate::finding::{Finding, Findings, Policy};
use crate::origins::Origins;
use crate::resolved::TraceClass;
use crate::rules::{Lost, Validator};
use crate::source::{Source, Span};
use crate::span_table::{SpanNode, SpanTable};
use crate::upgrade::Upgrade;
use crate::{Dialect, Input, Report, Valid, ratified, text};

/// What a run is for, which decides what it keeps and how strict it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Only the report. Event record classes are dropped as they pass.
    Check,
    /// The resolved classes.
    Resolve,
    /// The ratified model, to write it: what can be repaired is, and what it cannot say is an error.
    Upgrade,
    /// As [`Upgrade`](Self::Upgrade), but the model's text: fragments are written as they pass.
    Write(Spacing),
    /// The ratified model with no workarounds for readers, and the resolved classes, to write
    /// them in this dialect.
    Convert(Dialect),
}

impl Goal {
    /// Whether the ratified model is wanted for itself, to be written in some dialect.
    pub fn converts(self) -> bool {
        self.target().is_some()
    }

    fn target(self) -> Option<Dialect> {
        match self {
            Self::Check | Self::Resolve => None,
            Self::Upgrade | Self::Write(_) => Some(Dialect::Ctf2),
            Self::Convert(dialect) => Some(dialect),
        }
    }

    fn resolves(self) -> bool {
        matches!(self, Self::Resolve | Self::Convert(_))
    }
}

/// What a run leaves. With an error there is only the report.
#[derive(Debug)]
pub struct Outcome {
    /// The diagnostics.
    pub report: Report,
    /// The ratified model, if the goal wants it.
    pub metadata: Option<Metadata>,
    /// The model as ratified CTF 2, if the goal wants that instead.
    pub text: Option<String>,
    /// The resolved classes, if the goal wants them.
    pub trace_class: Option<TraceClass>,
    /// Whether the conversion can move times, even if the warning about that is allowed.
    pub may_move_times: bool,
    /// For the findings of later stages.
    pub origins: Arc<Origins>,
}

impl Outcome {
    /// The resolved classes with the warnings, or the errors.
    pub fn into_valid(self) -> Result<Valid, Report> {
        match self.trace_class {
            Some(trace_class) => Ok(Valid { trace_class, report: self.report }),
            None => Err(self.report),
        }
    }
}

/// The headers of packetized metadata.
#[derive(Clone, Copy, Debug)]
pub struct Packets {
    /// Their byte order.
    pub byte_order: ByteOrder,
    /// The UUID that they carry.
    pub uuid: Uuid,
}

/// What a front end works with: it reads the [`source`](Self::source), reports its own findings,
/// and pushes ratified fragments, on which every shared rule is then run.
#[derive(Debug)]
pub struct Session {
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) packets: Option<Packets>,
    pub(crate) validator: Validator,
    goal: Goal,
    origins: Origins,
    upgrade: Upgrade,
    is_abandoned: bool,
}

impl Session {
    /// Reads `input` as one metadata stream. `front_end` gets any dialect but CTF 2.
    pub fn run(
        input: Input,
        goal: Goal,
        policy: Policy,
        front_end: impl FnOnce(&mut Self),
    ) -> Outcome {
        let mut findings = Findings::new(policy);
        findings.repairs = goal.converts() || findings.policy.repairs;
        let file = input.name.clone();
        let mut origins = Origins { file, ..Origins::default() };
        let Some((source, dialect, packets)) = text::decode(input, &mut findings) else {
            let report = origins.report(findings);
            let origins = origins.into();
            return Outcome {
                report,
                metadata: None,
                text: None,
                trace_class: None,
                may_move_times: false,
                origins,
            };
        };
        origins.is_packetized = packets.is_some();
        origins.source = Some(Arc::new(source));
        let mut session = Self::new(origins, dialect, goal, findings);
        session.packets = packets;
        match dialect {
            Dialect::Ctf2 => ratified::read(&mut session),
            _ => front_end(&mut session),
        }
        if let Some(packets) = packets {
            session.validator.check_packet_uuid(packets.uuid);
        }
        session.finish()
    }

    /// Validates a model that was built in code.
    pub fn run_on_model(metadata: &Metadata, policy: Policy) -> Outcome {
        let findings = Findings::new(policy);
        let mut session = Self::new(Origins::default(), Dialect::Ctf2, Goal::Resolve, findings);
        metadata.fragments.iter().for_each(|fragment| session.validator.check(fragment));
        session.finish()
    }

    fn new(mut origins: Origins, dialect: Dialect, goal: Goal, findings: Findings) -> Self {
        origins.dialect = Some(dialect);
        if let (Dialect::Proposal, Some(text)) = (dialect, origins.text()) {
            origins.records.set_document(Span::new(0, text.len()));
        }
        let spacing = if let Goal::Write(spacing) = goal { Some(spacing) } else { None };
        let expected_bytes = origins.text().map_or(0, str::len).saturating_mul(4);
        Self {
            source: origins.source.clone(),
            packets: None,
            validator: Validator::new(dialect, findings, goal.resolves()),
            goal,
            origins,
            upgrade: Upgrade::new(spacing, expected_bytes.min(MAX_METADATA_BYTES / 4)),
            is_abandoned: false,
        }
    }

    /// The text to read. It is shared, so that borrowing from it leaves the session free.
    pub fn source(&self) -> Arc<Source> {
        self.source.clone().unwrap_or_default()
    }

    /// The dialect of the text.
    pub fn dialect(&self) -> Dialect {
        self.validator.dialect()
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

    /// Whether the classes outlive the run, so that any part of one may be asked for its place.
    pub fn keeps_classes(&self) -> bool {
        self.goal.resolves()
    }

    /// Says that no later fragment bears on the spans that were added after `node`, so that a run
    /// with no finding need not keep them.
    pub fn release_spans_after(&mut self, node: SpanNode) {
        if matches!(self.goal, Goal::Check | Goal::Write(_)) && self.findings().kept.is_empty() {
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
        match self.goal {
            _ if self.validator.findings().has_errors() => {}
            Goal::Check | Goal::Resolve => {}
            Goal::Upgrade | Goal::Write(_) => self.upgrade.push(fragment, &self.validator),
            Goal::Convert(_) => self.upgrade.metadata.fragments.push(fragment),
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
        if let Some(Fragment::Preamble(preamble)) = self.upgrade.metadata.fragments.first_mut() {
            preamble.uuid.get_or_insert(uuid);
        }
    }

    pub(crate) fn origins(&mut self) -> &mut Origins {
        &mut self.origins
    }

    fn finish(mut self) -> Outcome {
        if !(self.is_abandoned && self.findings().has_errors()) {
            self.validator.check_whole();
        }
        self.upgrade.write_fragments();
        let (mut findings, sites, classes, trace_class) = self.validator.into_parts();
        let mut may_move_times = false;
        if let Some(target) = self.goal.target().filter(|_| !findings.has_errors()) {
            for warning in clock_restarts(&trace_class, target) {
                may_move_times = true;
                findings.push(warning);
            }
            if (trace_class.dialect, target) == (Dialect::Ctf2, Dialect::Ctf2) {
                earlier_clock_restarts(&trace_class).for_each(|warning| findings.push(warning));
            }
            self.upgrade.refusal().into_iter().for_each(|error| findings.push(error));
        }
        let origins = Arc::new(Origins { sites, ..self.origins });
        let mut report = origins.report(findings);
        report.0.classes = classes;
        let (is_valid, writes) = (!report.has_errors(), matches!(self.goal, Goal::Write(_)));
        Outcome {
            report,
            metadata: (is_valid && self.goal.converts() && !writes)
                .then_some(self.upgrade.metadata),
            text: (is_valid && writes).then_some(self.upgrade.text),
            may_move_times,
            trace_class: (is_valid && self.goal.resolves())
                .then(|| TraceClass { origins: origins.clone(), ..trace_class }),
            origins,
        }
    }
}

//! The result of an upgrade, built up as fragments pass validation.

use std::ops::Range;

use ctf2_diagnostics::Findings;
use ctf2_model::limits::MAX_ALIAS_EXPANSION;
use ctf2_model::{DataStreamClass, Fragment, Metadata, Spacing, Uuid};
use ctf2_validate::front_end::{Outcome, Output, limit_exceeded};
use ctf2_validate::resolved::{self, TraceClass};
use ctf2_validate::{Dialect, Report};

use crate::clock_restarts::{clock_restarts, earlier_clock_restarts};
use crate::workarounds::Workarounds;

/// The output of a session that makes ratified CTF 2 which readers take, as a model or as text.
#[derive(Debug, Default)]
pub struct Upgrade {
    /// The fragments that are not text yet.
    metadata: Metadata,
    text: String,
    /// If given, fragments become text as they pass, so that the whole model is never in memory.
    spacing: Option<Spacing>,
    workarounds: Workarounds,
    has_stream: bool,
    /// The only data stream class so far, as it came. It must change again if a second follows.
    sole_stream: Option<(DataStreamClass, resolved::DataStreamClass)>,
    /// Where the first data stream class is in the text, once it is there.
    first_stream_text: Option<Range<usize>>,
}

impl Output for Upgrade {
    fn push(&mut self, mut fragment: Fragment, resolved: Option<&resolved::DataStreamClass>) {
        match (&mut fragment, resolved) {
            (Fragment::FieldClassAlias(alias), _) => self.workarounds.note_alias(alias),
            (Fragment::DataStreamClass(class), Some(it)) => self.data_stream_class(class, it),
            (Fragment::EventRecordClass(class), _) => self.workarounds.event_record_class(class),
            _ => {}
        }
        // Up to the first event record class, a draft can still change the preamble.
        let is_settled = matches!(fragment, Fragment::EventRecordClass(_));
        self.metadata.fragments.push(fragment);
        if is_settled {
            self.write_fragments();
        }
    }

    fn supply_uuid(&mut self, uuid: Uuid) {
        self.metadata.supply_uuid(uuid);
    }
}

impl Upgrade {
    /// An upgrade for [`finish`](Self::finish).
    pub fn to_model() -> Self {
        Self::default()
    }

    /// An upgrade for [`into_text`](Self::into_text), with room for so many bytes.
    pub fn to_text(spacing: Spacing, capacity: usize) -> Self {
        Self { spacing: Some(spacing), text: String::with_capacity(capacity), ..Self::default() }
    }

    /// Warns if the upgrade of `trace` can move times, and refuses one that copied too many aliases.
    pub fn report(&self, trace: &TraceClass, findings: &mut Findings) {
        clock_restarts(trace, Dialect::Ctf2).for_each(|warning| findings.push(warning));
        if trace.dialect == Dialect::Ctf2 {
            earlier_clock_restarts(trace).for_each(|warning| findings.push(warning));
        }
        if self.workarounds.copied > MAX_ALIAS_EXPANSION {
            let what = "the copies of aliases that readers need add too many field classes";
            findings.push(limit_exceeded(what, "MAX_ALIAS_EXPANSION", MAX_ALIAS_EXPANSION));
        }
    }

    /// The model and the warnings of a run whose output is an upgrade, or its errors.
    pub fn finish(outcome: Outcome<Self>) -> Result<(Metadata, Report), Report> {
        let Outcome { mut report, trace_class, output, .. } = outcome;
        if !report.has_errors() {
            let mut findings = Findings::default();
            output.report(&trace_class, &mut findings);
            report.append(trace_class.origins.report(findings));
        }
        if report.has_errors() { Err(report) } else { Ok((output.metadata, report)) }
    }

    /// The upgraded metadata as text.
    pub fn into_text(mut self) -> String {
        self.write_fragments();
        self.text
    }

    fn data_stream_class(
        &mut self,
        class: &mut DataStreamClass,
        resolved: &resolved::DataStreamClass,
    ) {
        let has_siblings = std::mem::replace(&mut self.has_stream, true);
        if let Some((mut first, resolved)) = self.sole_stream.take() {
            self.workarounds.data_stream_class(&mut first, &resolved, true);
            self.replace_first_stream(first.into());
        }
        self.sole_stream = (!has_siblings).then(|| (class.clone(), resolved.clone()));
        self.workarounds.data_stream_class(class, resolved, has_siblings);
    }

    fn replace_first_stream(&mut self, fragment: Fragment) {
        if let Some((range, spacing)) = self.first_stream_text.clone().zip(self.spacing) {
            return self.text.replace_range(range, &fragment.to_record(spacing));
        }
        let mut fragments = self.metadata.fragments.iter_mut();
        if let Some(first) = fragments.find(|it| matches!(it, Fragment::DataStreamClass(_))) {
            *first = fragment;
        }
    }

    /// Turns the fragments so far into text, if text is wanted.
    fn write_fragments(&mut self) {
        let Some(spacing) = self.spacing else { return };
        for fragment in self.metadata.fragments.drain(..) {
            let start = self.text.len();
            self.text += &fragment.to_record(spacing);
            if matches!(fragment, Fragment::DataStreamClass(_)) {
                self.first_stream_text.get_or_insert(start..self.text.len());
            }
        }
    }
}

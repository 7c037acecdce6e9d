//! Which fragments there are, and in what order.

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::{Finding, Replacements, Site, Span, rules};
use ctf2_model::Fragment;

use super::references::Wanted;
use super::{Lost, Validator};
use crate::example_templates;
use crate::json::fixes::{in_ratified, move_fragment_up};
use crate::json::{edits, fragment_at};

rules! {
    /// The first fragment is not a preamble.
    ///
    /// The preamble gives the version of the format, so a reader needs it before all else.
    MISSING_PREAMBLE = error("missing-preamble", "CTF2-SPEC-2.0 §5.4").example(
        example_templates::FILE,
        "«|␞{\"type\": \"preamble\", \"version\": 2}\n»␞{\"type\": \"data-stream-class\"}\n",
    );

    /// There is a second preamble.
    ///
    /// This happens when two metadata files are joined, or when a tracer starts again on one.
    DUPLICATE_PREAMBLE = error("duplicate-preamble", "CTF2-SPEC-2.0 §5.4").example(
        example_templates::FRAGMENTS,
        "«␞{\"type\": \"preamble\", \"version\": 2}\n|»␞{\"type\": \"data-stream-class\"}",
    );

    /// There is a second trace class.
    ///
    /// All the data streams of a trace have one packet header and one environment.
    DUPLICATE_TRACE_CLASS = error("duplicate-trace-class", "CTF2-SPEC-2.0 §5.6").example(
        example_templates::BEFORE_STREAM,
        "␞{\"type\": \"trace-class\", \"name\": \"pump\"«}\n␞{\"type\": \"trace-class\"|», \"uid\": \"7\"}",
    );

    /// The trace class follows a data stream class.
    ///
    /// A reader may start to decode as soon as it has a data stream class, so it must know the
    /// packet header by then.
    LATE_TRACE_CLASS = error("late-trace-class", "CTF2-SPEC-2.0 §5.6").example(
        example_templates::FRAGMENTS,
        "␞{\"type\": \"«data-stream|trace»-class\"}\n␞{\"type\": \"«trace|data-stream»-class\"}",
    );

    /// There is no data stream class.
    ///
    /// Metadata needs one even if it describes no event, and none is implied.
    MISSING_DATA_STREAM_CLASS = error("missing-data-stream-class", "CTF2-SPEC-2.0 §5").example(
        example_templates::FRAGMENTS,
        "␞{\"type\": \"trace-class\"}«|\n␞{\"type\": \"data-stream-class\"}»",
    );
}

impl Validator {
    pub(super) fn check_order(&mut self, fragment: &Fragment, site: Site) {
        let finding = match (fragment, self.trace.preamble_site, self.trace.site) {
            (Fragment::Preamble(_), Some(first), _) => {
                Finding::new(&DUPLICATE_PREAMBLE, "this is a second preamble")
                    .related(first, "the first is here")
                    .help("remove it; were two metadata files joined?")
                    .fix_with(Unsafe, in_ratified(remove_fragment))
            }
            (Fragment::Preamble(_), None, _) => {
                return self
                    .references
                    .defined(Wanted::Preamble, self.reporter.sites.pointer(site));
            }
            _ if self.next_fragment == 0 && !self.reporter.has_lost(Lost::Fragment) => {
                let finding = |_: &_| missing_preamble().at(site.property("type"));
                return self.references.dangling(Wanted::Preamble, &mut self.reporter, finding);
            }
            (Fragment::TraceClass(_), _, Some(first)) => {
                Finding::new(&DUPLICATE_TRACE_CLASS, "this is a second trace class")
                    .related(first, "the first is here")
                    .help("merge the two")
            }
            (Fragment::TraceClass(_), _, None) if !self.streams.is_empty() => {
                Finding::new(&LATE_TRACE_CLASS, "the trace class follows a data stream class")
                    .related(self.streams[0].class.site, "the first data stream class")
                    .help("move it up, before {line}")
                    .fix_with(Safe, move_fragment_up)
            }
            _ => return,
        };
        self.report(finding.at(site.property("type")));
    }

    pub(super) fn check_completeness(&mut self) {
        // If there is an event record class, its missing data stream class was already reported.
        let is_told =
            self.counts.event_records > 0 || self.reporter.has_lost(Lost::DataStreamClass);
        if is_told || !self.streams.is_empty() {
            return;
        }
        let last = self.next_fragment.checked_sub(1).map(|last| self.reporter.sites.fragment(last));
        let finding = match last {
            None => missing_preamble(),
            Some(last) => {
                let message = format!("the metadata has no {}", self.words().data_stream_class);
                Finding::new(&MISSING_DATA_STREAM_CLASS, message)
                    .at(last.property("type"))
                    .label("the last fragment")
                    .help(r#"readers need one; `{"type": "data-stream-class"}` will do"#)
                    .fix_with(Unsafe, in_ratified(add_data_stream_class))
            }
        };
        self.report(finding);
    }
}

fn missing_preamble() -> Finding {
    Finding::new(&MISSING_PREAMBLE, "the metadata does not start with a preamble")
        .help(r#"start with the fragment `{"type": "preamble", "version": 2}`"#)
        // It is no safe fix, since the file may be meant for appending to another.
        .fix_with(Unsafe, in_ratified(add_preamble))
}

fn add_preamble(text: &str, spans: &[Span]) -> Option<Replacements> {
    let first = fragment_at(text, *spans.first()?)?;
    let items = [r#""type": "preamble""#, r#""version": 2"#].map(|it| edits::spaced(text, it));
    Some(vec![edits::insert_fragment_before(text, first, &edits::object(text, first, &items))])
}

fn add_data_stream_class(text: &str, spans: &[Span]) -> Option<Replacements> {
    let last = fragment_at(text, *spans.first()?)?;
    let new = edits::object(text, last, &[edits::spaced(text, r#""type": "data-stream-class""#)]);
    Some(vec![edits::insert_fragment_after(text, last, &new)?])
}

fn remove_fragment(text: &str, spans: &[Span]) -> Option<Replacements> {
    Some(vec![edits::remove_fragment(text, fragment_at(text, *spans.first()?)?)])
}

//! Faults of an event record as a whole.

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::{Role, Scope};
use ctf2_validate::example_templates;

use super::Reader;
use super::examples::{EVENT_HEADER, with_role};
use super::faulty_field::FaultyField;
use crate::Error;
use crate::decode::{Mark, Packet, Stop};
use crate::diagnosis::Inquiry;

rules! {
    /// No event record class has the ID that a record gives.
    ///
    /// Either the metadata lacks the class, or these bytes are no ID at all: records carry no
    /// length, so one that is longer or shorter than its class says throws out all that follow.
    pub(super) UNKNOWN_EVENT_ID = error("unknown-event-id", "CTF2-SPEC-2.0 §6.2")
        .reported_by("check --data")
        .example(EVENT_HEADER, with_role!("id", 8, "event-record-class-id"))
        .data("‹00 2a›«‹01›|‹00›»‹2b›");

    /// An event record takes no bits.
    ///
    /// The next record would start at the same place, without end.
    pub(super) EVENT_WITHOUT_BITS = error("event-without-bits", "CTF2-SPEC-2.0 §4.2.2")
        .reported_by("check --data")
        .example(
            example_templates::FRAGMENTS,
            r#"␞{"type": "data-stream-class", "packet-context-field-class": {"type": "structure",
  "member-classes": [{"name": "size", "field-class": {"type": "variable-length-unsigned-integer"}}]}}
␞{"type": "event-record-class", "payload-field-class": {"type": "structure", "member-classes": [
  {"name": "data", "field-class": {"type": "dynamic-length-blob",
    "length-field-location": {"origin": "packet-context", "path": ["size"]}}}
]}}"#,
        )
        .data("«‹00›|‹01›»‹2a›");

    /// An event record is earlier than the one before it in its data stream.
    ///
    /// Readers merge data streams by time, and some stop here. A counter that wraps is fine if its
    /// field is exactly as wide as the counter: the reader then adds the missing bits.
    CLOCK_GOES_BACK = warning("clock-goes-back", "CTF2-SPEC-2.0 §4.2.2")
        .reported_by("check --data")
        .example(EVENT_HEADER, with_role!("time", 64, "default-clock-timestamp"))
        .data("‹09›⟦‹00›×7⟧‹2a›«‹05›|‹0c›»⟦‹00›×7⟧‹2b›");
}

impl<'t> Reader<'t> {
    /// Reports on the record that started at `mark`, which decoded.
    #[inline]
    pub(crate) fn check_record(&mut self, mark: Mark) -> Result<(), Error> {
        self.check_flaws();
        let now = self.machine.roles.clock;
        let before = std::mem::replace(&mut self.continuity.last_time, now);
        if now < before {
            self.report_clock(mark, before, now)?;
        } else if self.recent.is_empty() {
            self.check_first_time(mark);
        }
        Ok(())
    }

    /// Reports why the record that started at `mark` did not decode, and the likely cause.
    #[cold]
    pub(crate) fn report_record_stop(&mut self, mark: Mark, stop: Stop) -> Result<(), Error> {
        let Some(packet) = self.packet else { return Ok(()) };
        let shown = self.findings.len();
        let may_resync = self.explain_stop(packet, mark, stop)?;
        self.recent.seen.fill(0);
        // The faulty record may have set the clock.
        self.machine.rewind(mark);
        let unread = self.offset + mark.position / 8..self.offset + self.limit().div_ceil(8);
        self.leave_unread(unread, Some(shown), may_resync)
    }

    /// Returns whether event records may follow the fault.
    fn explain_stop(&mut self, packet: Packet<'t>, mark: Mark, stop: Stop) -> Result<bool, Error> {
        let at = if stop == Stop::NoBits { mark.position } else { self.machine.stopped_at };
        let Some(draft) = self.breach(self.rule_of(stop), at.min(self.limit())) else {
            return Ok(false);
        };
        let header = packet.stream.root(Scope::EventRecordHeader, None);
        let header = header.map(|root| (Scope::EventRecordHeader, root));
        let culprit = match (stop, self.record()) {
            (Stop::NoBits, _) => None,
            (Stop::UnknownEventId(_), _) => {
                FaultyField::with_role(header, Role::EventRecordClassId)
            }
            (_, Some(record)) => FaultyField::at_end_of(record.tape, record.scopes()),
            (_, None) => FaultyField::at_end_of(self.tape(), header),
        };
        let finding = self.field_fault(draft, stop, self.record().map(|it| it.class), culprit);
        let explanation = Inquiry::new(self, packet, &self.recent, mark)?.explain(Some(stop));
        self.note(explanation.add_to(finding, packet.stream, self.last_record()));
        Ok(explanation.leaves_records())
    }

    /// Reports a record at `mark` whose time is impossible. If a fault of the metadata explains
    /// that, it takes the place of the help and the cause of `finding`.
    pub(super) fn note_wrong_time(&mut self, finding: Finding, mark: Mark) -> Result<(), Error> {
        let Some(packet) = self.packet else { return Ok(()) };
        let finding = match Inquiry::new(self, packet, &self.recent, mark)?.explain_time() {
            Some(explanation) => explanation.add_to(finding, packet.stream, self.last_record()),
            None => finding,
        };
        self.note(finding);
        Ok(())
    }

    #[cold]
    fn report_clock(&mut self, mark: Mark, before: u64, now: u64) -> Result<(), Error> {
        let draft = self.breach(&CLOCK_GOES_BACK, mark.position);
        let Some((draft, record)) = draft.zip(self.record()) else { return Ok(()) };
        let culprit = FaultyField::with_role(record.scopes(), Role::DefaultClockTimestamp);
        let plans = record.stream.plans;
        let restarts =
            self.recent.is_empty() && !plans.has_packet_timestamp && !plans.clock_runs_on;
        let width = u64::from(before.ilog2()) + 1;
        let is_wrap = [16, 24, 32, 48].contains(&width) && before - now > 7 << (width - 3);
        let help = if restarts {
            "in CTF 2 the clock starts from 0 in each packet, while in TSDL it runs on; a timestamp in \
             the packet context would prevent this, but changes the wire format".into()
        } else if is_wrap {
            format!(
                "a counter of {width} bits seems to have wrapped: describe the field as {width} bits \
                 and padding, and readers will count the wraps"
            )
        } else {
            "the target may have restarted, two writers may share this stream, or bytes may be damaged".into()
        };
        let back = counted(before - now, "cycle");
        let what = format!("the clock goes back by {back}, from {before} to {now}");
        self.note_wrong_time(draft.about(Some(record.class), culprit, what).help(help), mark)
    }
}

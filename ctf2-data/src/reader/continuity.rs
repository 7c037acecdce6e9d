//! How each packet follows on from the one before it in its data stream.

use ctf2_diagnostics::rules;
use ctf2_diagnostics::wording::counted;
use ctf2_model::{DataStreamClassId, Role};
use ctf2_validate::example_templates;

use super::Reader;
use super::examples::{PACKET_CONTEXT, with_role};
use super::packet_faults::UNFINISHED;
use crate::bits::rise;
use crate::decode::Packet;

rules! {
    /// A packet ends before it begins, by its timestamps.
    ///
    /// Readers use the two to seek and to merge. A tracer that crashes leaves the end at 0.
    PACKET_ENDS_BEFORE_IT_BEGINS = warning("packet-ends-before-it-begins", "CTF2-SPEC-2.0 §6.1")
        .reported_by("check --data")
        .example(
            PACKET_CONTEXT,
            concat!(
                with_role!("begin", 8, "default-clock-timestamp"),
                ",\n  ",
                with_role!("end", 8, "packet-end-default-clock-timestamp")
            ),
        )
        .data("‹05›«‹00›|‹09›»‹2a›");

    /// One file holds packets of two data stream classes.
    ///
    /// A file belongs to one data stream, and some readers refuse one that mixes them.
    STREAM_CLASS_CHANGES = warning("stream-class-changes", "CTF2-SPEC-2.0 §4.2")
        .reported_by("check --data")
        .example(
            example_templates::FRAGMENTS,
            concat!(
                r#"␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
  "#,
                with_role!("class", 8, "data-stream-class-id"),
                r#"]}}
␞{"type": "field-class-alias", "name": "context", "field-class": {"type": "structure", "member-classes": [
  "#,
                with_role!("total", 8, "packet-total-length"),
                r#"]}}
␞{"type": "data-stream-class", "id": 0, "packet-context-field-class": "context"}
␞{"type": "data-stream-class", "id": 1, "packet-context-field-class": "context"}"#
            ),
        )
        .data("‹00 10›«‹01›|‹00›»‹10›");

    /// The tracer dropped event records.
    ///
    /// The trace is sound but has gaps, most often because a buffer was full.
    DISCARDED_EVENTS = warning("discarded-events", "CTF2-SPEC-2.0 §4.2")
        .reported_by("check --data")
        .example(PACKET_CONTEXT, with_role!("discarded", 8, "discarded-event-record-counter-snapshot"))
        .data("«‹07›|‹00›»‹2a›");

    /// The sequence numbers pass over some packets.
    ///
    /// The tracer overwrote them, or the transport or a copy lost them.
    LOST_PACKETS = warning("lost-packets", "CTF2-SPEC-2.0 §4.2.1")
        .reported_by("check --data")
        .example(PACKET_CONTEXT, NUMBERED)
        .data("‹10 00 10›«‹04›|‹01›»");

    /// The sequence number of a packet is not above that of the one before.
    ///
    /// The packet is repeated or misplaced, or two recordings were joined.
    PACKET_OUT_OF_ORDER = warning("packet-out-of-order", "CTF2-SPEC-2.0 §4.2.1")
        .reported_by("check --data")
        .example(PACKET_CONTEXT, NUMBERED)
        .data("‹10 05 10›«‹05›|‹06›»");
}

const NUMBERED: &str = concat!(
    with_role!("total", 8, "packet-total-length"),
    ",\n  ",
    with_role!("number", 8, "packet-sequence-number")
);

/// What the packets of a data stream have left so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Continuity {
    /// The clock at the start of the current packet, or else after the last.
    pub(crate) clock: u64,
    /// The time of the last record.
    pub(crate) last_time: u64,
    class: Option<DataStreamClassId>,
    sequence_number: Option<u64>,
    discarded: Option<u64>,
    /// Whether there are earlier packets, read or not.
    is_midway: bool,
}

impl Continuity {
    /// For a file that is not the first of its data stream, read without the others.
    pub(crate) fn midway() -> Self {
        Self { is_midway: true, ..Self::default() }
    }

    /// Forgets the sequence number after a faulty packet, so that it is not also reported as lost.
    pub(crate) fn lose_packet(&mut self) {
        self.sequence_number = None;
    }
}

impl Reader<'_> {
    pub(super) fn check_continuity(&mut self, packet: Packet) {
        self.check_class(packet.stream.class.id);
        let role = Role::PacketEndDefaultClockTimestamp;
        if let Some((begin, end)) = packet.begin.zip(self.role(role))
            && begin > end
            && !packet.stream.plans.clock_runs_on
        {
            self.report_role(&PACKET_ENDS_BEFORE_IT_BEGINS, role, || {
                let help = match end {
                    0 => UNFINISHED,
                    _ => "the end is a whole clock value, so its field must be wide enough",
                };
                (format!("the packet begins at cycle {begin} and ends at {end}"), help)
            });
        }
        self.check_discarded();
        self.check_sequence_number();
        (self.continuity.clock, self.continuity.is_midway) = (self.machine.roles.clock, true);
    }

    fn check_class(&mut self, class: DataStreamClassId) {
        if let Some(before) = self.continuity.class.filter(|&before| before != class) {
            self.report_role(&STREAM_CLASS_CHANGES, Role::DataStreamClassId, || {
                let what =
                    format!("the data stream class is {class}, after a packet of class {before}");
                (what, "write each data stream to a file of its own")
            });
            self.continuity = Continuity::midway();
        }
        self.continuity.class = Some(class);
    }

    fn check_discarded(&mut self) {
        let role = Role::DiscardedEventRecordCounterSnapshot;
        let Some(now) = self.machine.roles.reading(role) else { return };
        // The first packet of a later chunk of a recording counts the losses of earlier chunks too.
        let is_first = !self.continuity.is_midway
            && self.role(Role::PacketSequenceNumber).is_none_or(|number| number == 0);
        let before = self.continuity.discarded.replace(now.value).or(is_first.then_some(0));
        if let Some(count @ 1..) = before.and_then(|before| rise(before, now.value, now.length)) {
            self.counts.discarded_events = self.counts.discarded_events.saturating_add(count);
            self.report_role(&DISCARDED_EVENTS, role, || {
                let what = format!("the tracer discarded {}", counted(count, "event"));
                (what, "larger buffers, or fewer events, would close the gap")
            });
        }
    }

    fn check_sequence_number(&mut self) {
        let role = Role::PacketSequenceNumber;
        let Some(reading) = self.machine.roles.reading(role) else { return };
        let now = reading.value;
        let Some(before) = self.continuity.sequence_number.replace(now) else { return };
        match rise(before, now, reading.length) {
            Some(1) => {}
            Some(step @ 2..) => {
                self.counts.lost_packets = self.counts.lost_packets.saturating_add(step - 1);
                self.report_role(&LOST_PACKETS, role, || {
                    let lost = counted(step - 1, "packet");
                    let what = format!("{lost} lost between the numbers {before} and {now}");
                    (what, "the tracer overwrote them, or the transport dropped them")
                });
            }
            _ => self.report_role(&PACKET_OUT_OF_ORDER, role, || {
                let what = format!("the number {now} comes after {before}");
                (what, "the packet is repeated or misplaced, or two recordings were joined")
            }),
        }
    }
}

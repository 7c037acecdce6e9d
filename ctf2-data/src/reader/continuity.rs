//! How each packet follows on from the one before it in its data stream.

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{Cause, rules};
use ctf2_model::{DataStreamClassId, Role};
use ctf2_validate::example_templates;

use super::Reader;
use super::examples::{PACKET_CONTEXT, with_role};
use super::packet_times::PacketTimes;
use crate::bits::rise;
use crate::decode::Packet;
use crate::loss::Lost;

rules! {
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

    /// The count of discarded event records is lower than in the packet before.
    ///
    /// It counts from the start of the data stream, so it can only rise. This toolkit counts a loss
    /// only once the highest count so far is passed. Other readers report a vast one.
    DISCARD_COUNT_GOES_BACK = warning("discard-count-goes-back", "CTF2-SPEC-2.0 §4.2")
        .alongside("discarded-events")
        .reported_by("check --data")
        .example(
            PACKET_CONTEXT,
            concat!(
                with_role!("total", 8, "packet-total-length"),
                ",\n  ",
                with_role!("discarded", 8, "discarded-event-record-counter-snapshot")
            ),
        )
        .data("‹10›«‹07›|‹00›»‹10 00›");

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
    /// The time that the packets so far have reached, between one packet and the next.
    pub(super) reached: Option<u64>,
    pub(super) times: Option<PacketTimes>,
    class: Option<DataStreamClassId>,
    sequence_number: Option<u64>,
    /// The highest count so far.
    discarded: Option<u64>,
    /// Whether there are earlier packets, read or not.
    is_midway: bool,
}

impl Continuity {
    /// For a file that is not the first of its data stream, read without the others.
    pub(crate) fn midway() -> Self {
        Self { is_midway: true, ..Self::default() }
    }

    /// `clock` is where the packet leaves the clock.
    pub(super) fn leave_packet(&mut self, clock: u64) {
        (self.clock, self.reached) = (clock, Some(clock.max(self.last_time)));
    }

    /// Forgets the sequence number after a faulty packet, so that it is not also reported as lost.
    pub(crate) fn lose_packet(&mut self) {
        self.sequence_number = None;
    }
}

impl Reader<'_> {
    pub(super) fn check_continuity(&mut self, packet: Packet) {
        self.check_class(packet.stream.class.id);
        self.check_packet_times(packet);
        let packets = self.check_sequence_number();
        let events = self.check_discarded();
        let begin = self.continuity.reached.take().or(packet.begin);
        // Events were discarded up to the end of this packet, but whole packets went before it.
        let end =
            if events > 0 { Some(packet.latest).filter(|&it| it < u64::MAX) } else { packet.begin };
        let lost = Lost { events, packets: packets.count(), begin, end, ..Lost::default() };
        if (events > 0 || lost.packets > 0) && lost.meets(&self.range, packet.stream) {
            self.report_loss(events, packets);
            self.lost.get_or_insert_default().add_counts(lost);
        }
        (self.continuity.clock, self.continuity.is_midway) = (self.machine.roles.clock, true);
    }

    fn check_class(&mut self, class: DataStreamClassId) {
        if let Some(before) = self.continuity.class.filter(|&before| before != class) {
            self.report_role(&STREAM_CLASS_CHANGES, Role::DataStreamClassId, || {
                let what =
                    format!("the data stream class is {class}, after a packet of class {before}");
                (what, "write each data stream to a file of its own", None)
            });
            self.continuity = Continuity::midway();
        }
        self.continuity.class = Some(class);
    }

    /// Returns how many more events the tracer has discarded.
    fn check_discarded(&mut self) -> u64 {
        let role = Role::DiscardedEventRecordCounterSnapshot;
        let Some(now) = self.machine.roles.reading(role) else { return 0 };
        // The first packet of a later chunk of a recording counts the losses of earlier chunks too.
        let is_first = !self.continuity.is_midway
            && self.role(Role::PacketSequenceNumber).is_none_or(|number| number == 0);
        let before = self.continuity.discarded.replace(now.value).or(is_first.then_some(0));
        let Some(before) = before else { return 0 };
        rise(before, now.value, now.length).unwrap_or_else(|| {
            self.continuity.discarded = Some(before);
            self.report_role(&DISCARD_COUNT_GOES_BACK, role, || {
                let what =
                    format!("the count of discarded events falls from {before} to {}", now.value);
                (what, "the tracer must count from the start of the stream", Some(Cause::Tracer))
            });
            0
        })
    }

    fn check_sequence_number(&mut self) -> SkippedNumbers {
        let role = Role::PacketSequenceNumber;
        let Some(reading) = self.machine.roles.reading(role) else {
            return SkippedNumbers::default();
        };
        let now = reading.value;
        let Some(before) = self.continuity.sequence_number.replace(now) else {
            return SkippedNumbers::default();
        };
        if let Some(step @ 1..) = rise(before, now, reading.length) {
            return SkippedNumbers { before, now, step };
        }
        self.report_role(&PACKET_OUT_OF_ORDER, role, || {
            let help = "the packet is repeated or misplaced, or two recordings were joined; if a \
                        ring buffer wrapped here, `ctf2 extract` puts it in order";
            (format!("the number {now} comes after {before}"), help, None)
        });
        // The count of this packet has nothing to do with that of the one before.
        self.continuity.discarded = None;
        SkippedNumbers::default()
    }

    fn report_loss(&mut self, events: u64, packets: SkippedNumbers) {
        self.counts.discarded_events = self.counts.discarded_events.saturating_add(events);
        self.counts.lost_packets = self.counts.lost_packets.saturating_add(packets.count());
        if events > 0 {
            self.report_role(&DISCARDED_EVENTS, Role::DiscardedEventRecordCounterSnapshot, || {
                let what = format!("the tracer discarded {}", counted(events, "event"));
                (what, "larger buffers, or fewer events, would close the gap", None)
            });
        }
        if packets.count() > 0 {
            self.report_role(&LOST_PACKETS, Role::PacketSequenceNumber, || {
                let (lost, SkippedNumbers { before, now, .. }) =
                    (counted(packets.count(), "packet"), packets);
                let what = format!("{lost} lost between the numbers {before} and {now}");
                (what, "the tracer overwrote them, or the transport or a copy dropped them", None)
            });
        }
    }
}

/// The sequence numbers of two packets in a row, and the step from one to the other.
#[derive(Clone, Copy, Default)]
struct SkippedNumbers {
    before: u64,
    now: u64,
    step: u64,
}

impl SkippedNumbers {
    fn count(self) -> u64 {
        self.step.saturating_sub(1)
    }
}

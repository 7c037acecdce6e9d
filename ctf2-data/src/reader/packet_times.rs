//! The times that a packet states, which tracers do not always get right.

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{Cause, rules};
use ctf2_model::Role;

use super::examples::{PACKET_CONTEXT, with_role};
use super::packet_faults::UNFINISHED;
use super::{Item, Reader};
use crate::Error;
use crate::decode::{Mark, Packet};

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

    /// An event record lies before the beginning of its packet, or after the end.
    ///
    /// LTTng before 2.11 and barectf before 2.3.1 write such packets. A reader that seeks by the
    /// times of packets can miss the event: `ctf2 extract` writes the trace with true times.
    EVENT_OUTSIDE_PACKET = warning("event-outside-packet", "CTF2-SPEC-2.0 §4.2.1")
        .reported_by("check --data")
        .example(
            super::examples::TIMED_RECORDS,
            concat!(
                with_role!("begin", 8, "default-clock-timestamp"),
                ",\n  ",
                with_role!("end", 64, "packet-end-default-clock-timestamp")
            ),
        )
        .data("‹05 09›⟦‹00›×7⟧«‹0c›|‹07›»");

    /// A packet begins before the one before it ends.
    ///
    /// The packets of a data stream follow one another in time, and some readers stop here.
    PACKETS_OVERLAP = warning("packets-overlap", "CTF2-SPEC-2.0 §4.2.1")
        .reported_by("check --data")
        .example(
            PACKET_CONTEXT,
            concat!(
                with_role!("total", 8, "packet-total-length"),
                ",\n  ",
                with_role!("begin", 8, "default-clock-timestamp"),
                ",\n  ",
                with_role!("end", 64, "packet-end-default-clock-timestamp")
            ),
        )
        .data("‹50 01 09›⟦‹00›×7⟧‹50›«‹05›|‹09›»‹0c›⟦‹00›×7⟧");
}

/// The whole clock values at which a packet says that it begins and ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PacketTimes {
    begin: u64,
    /// `u64::MAX` if it is not known.
    end: u64,
}

impl PacketTimes {
    pub(super) fn of(packet: Packet) -> Option<Self> {
        let begin = packet.begin.filter(|_| !packet.stream.plans.clock_runs_on)?;
        Some(Self { begin, end: packet.latest })
    }
}

impl<'t> Reader<'t> {
    pub(super) fn check_packet_times(&mut self, packet: Packet) {
        let times = PacketTimes::of(packet);
        self.previous_times = std::mem::replace(&mut self.continuity.times, times);
        let Some(PacketTimes { begin, .. }) = times else { return };
        let role = Role::PacketEndDefaultClockTimestamp;
        if let Some(end) = self.role(role).filter(|&end| end < begin) {
            self.report_role(&PACKET_ENDS_BEFORE_IT_BEGINS, role, || {
                let what = format!("the packet begins at cycle {begin} and ends at {end}");
                match end {
                    0 => (what, UNFINISHED, Some(Cause::Tracer)),
                    _ => (
                        what,
                        "the end is a whole clock value, so its field must be wide enough",
                        None,
                    ),
                }
            });
        }
        let overlaps = |it: &PacketTimes| it.end < u64::MAX && it.begin < begin && begin < it.end;
        if let Some(before) = self.previous_times.filter(overlaps) {
            self.report_role(&PACKETS_OVERLAP, Role::DefaultClockTimestamp, || {
                let what = format!(
                    "the packet begins {} before the last one ends",
                    counted(before.end - begin, "cycle")
                );
                (
                    what,
                    "the tracer stamped one of them wrongly, or two writers share this stream",
                    Some(Cause::Tracer),
                )
            });
        }
    }

    /// Holds the first record of a packet, which started at `mark`, against its beginning.
    #[cold]
    pub(super) fn check_first_time(&mut self, mark: Mark) {
        let (now, class) = (self.machine.roles.clock, self.record().map(|it| it.class));
        if let Some(begin) = self.packet.and_then(|it| it.begin).filter(|&begin| now < begin)
            && let Some(draft) = self.breach(&EVENT_OUTSIDE_PACKET, mark.position)
        {
            let what =
                format!("the event is {} before its packet begins", counted(begin - now, "cycle"));
            let help = "the tracer stamped the packet after its first event";
            self.note(draft.about(class, None, what).help(help).cause(Cause::Tracer));
        }
    }

    /// Holds the last record of a packet against its end.
    pub(super) fn check_last_time(&mut self, packet: Packet<'t>) -> Result<(), Error> {
        let now = self.continuity.last_time;
        let Some((mark, class)) = self.recent.iter().next_back().filter(|_| now > packet.latest)
        else {
            return Ok(());
        };
        let Some(draft) = self.breach(&EVENT_OUTSIDE_PACKET, mark.position) else { return Ok(()) };
        let what =
            format!("the event is {} after its packet ends", counted(now - packet.latest, "cycle"));
        let finding = draft.about(Some(packet.stream.event(class)), None, what);
        // A time that is later than the whole next packet was more likely misread than misplaced.
        let bound =
            self.next_times(packet)?.map_or(2 * u128::from(packet.latest), |it| it.end.into());
        let finding = match u128::from(now) <= bound {
            true => finding
                .help("the tracer stamped the packet before its last event")
                .cause(Cause::Tracer),
            false => finding.help("the tracer may have stamped it wrongly, or decoding lost step"),
        };
        self.note_wrong_time(finding, mark)
    }

    /// Whether no record of the current packet can lie in the range. Its own times are not always
    /// true, so the neighbour on the side of the range must lie outside too.
    pub(crate) fn is_ruled_out(&self) -> Result<bool, Error> {
        let Some(packet) = self.packet.filter(|_| !self.range.is_all()) else { return Ok(false) };
        let Some(clock) = &packet.stream.class.default_clock_class else { return Ok(true) };
        let Some(own) = PacketTimes::of(packet) else { return Ok(false) };
        if self.range.ends_before(clock, own.begin) {
            let is_late =
                |it: PacketTimes| it.begin <= own.begin && self.range.ends_before(clock, it.begin);
            return Ok(self.previous_times.is_some_and(is_late));
        }
        let is_early =
            |it: PacketTimes| it.begin >= own.begin && self.range.begins_after(clock, it.end);
        Ok(is_early(own) && self.next_times(packet)?.is_some_and(is_early))
    }

    /// The times of the next packet of the file, if it is of the same data stream.
    fn next_times(&self, packet: Packet) -> Result<Option<PacketTimes>, Error> {
        let Some(mut next) = self.at_next_packet().filter(|_| !self.file.is_live()) else {
            return Ok(None);
        };
        let is_same = next.next()? == Some(Item::Packet)
            && next.role(Role::DataStreamId) == self.role(Role::DataStreamId);
        Ok(next
            .packet
            .filter(|it| is_same && it.stream.index == packet.stream.index)
            .and_then(PacketTimes::of))
    }
}

//! Takes one data stream through its packets and event records in one file. It reports faults with
//! their likely causes, and goes on after them.
//!
//! Simple records go through a `Shortcut`, and a check only skims them. Any other record is decoded
//! with the plan that keeps, and only that way leads to a report.

mod continuity;
mod examples;
mod faulty_field;
mod field_faults;
mod file_findings;
mod gaps;
mod loading;
mod magic;
mod packet_faults;
mod packet_times;
mod record_faults;
mod zeros;

use std::ops::Range;
use std::sync::Arc;

use ctf2_model::Role;

pub(crate) use self::continuity::Continuity;
pub(crate) use self::field_faults::CUT_SHORT;
use self::file_findings::FileFindings;
pub(crate) use self::file_findings::{byte, event_title};
use self::gaps::Resync;
pub(crate) use self::loading::is_pending;
use self::packet_times::PacketTimes;
use crate::data_streams::{Part, Run};
use crate::decode::{Machine, Mark, Packet, PacketStop, Recent, Record, Stream, Tape};
use crate::file::DataFile;
use crate::loss::Lost;
use crate::time_range::TimeRange;
use crate::window::Window;
use crate::{Counts, Error, Trace};

/// The rules about data streams, file by file.
pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    let of_packets = [magic::RULES, packet_faults::RULES, packet_times::RULES, continuity::RULES];
    let of_records = [field_faults::RULES, record_faults::RULES, zeros::RULES, gaps::RULES];
    [of_packets.concat(), of_records.concat()].concat()
}

/// What a [`Reader`] has just decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Packet,
    Record,
}

pub(crate) struct Reader<'t> {
    pub(crate) trace: &'t Trace,
    pub(crate) trace_index: usize,
    pub(crate) file: &'t DataFile,
    pub(crate) machine: Machine,
    /// The offset of the current packet in the file, or else of the next.
    pub(crate) offset: u64,
    /// The number of packets before it.
    pub(crate) number: u64,
    pub(crate) packet: Option<Packet<'t>>,
    /// The class of the current packet, or else of the last.
    pub(crate) stream: Option<Stream<'t>>,
    pub(crate) recent: Recent,
    pub(crate) continuity: Continuity,
    pub(crate) findings: FileFindings,
    pub(crate) counts: Counts,
    /// What is missing before the current item, until someone takes it.
    pub(crate) lost: Option<Lost>,
    /// The bytes of a live file that the last call waited for.
    pub(crate) awaited: Range<u64>,
    /// The losses outside this range are neither counted nor reported.
    range: TimeRange,
    /// Whether the place of the next packet is only a guess, after a fault.
    is_guessing: bool,
    /// The offset and the times of the packet before the current one.
    previous_offset: Option<u64>,
    previous_times: Option<PacketTimes>,
    /// The offset from which the file holds only zeros, as far as that is known.
    zeros_from: u64,
    /// The offset up to which zeros are known to have something after them.
    zeros_checked: u64,
    /// The position in the current packet up to which records may be skimmed or take the shortcut.
    /// It is 0 where each needs more checks: at the first of a packet, under `--resync`, and in a live
    /// file that may end in zeros.
    shortcut_end: u64,
    resync: Option<Box<Resync>>,
    /// The stretches of the file to read, and the index of the current one.
    runs: Arc<[Run]>,
    run: usize,
    window: Window,
    window_size: u64,
    /// The offset up to which progress has been reported.
    reported: u64,
}

impl<'t> Reader<'t> {
    /// `continuity` is what the earlier parts of the same data stream left.
    pub(crate) fn new(part: &Part<'t>, continuity: Continuity) -> Self {
        Self {
            trace: part.trace,
            trace_index: part.trace_index,
            file: part.file,
            runs: part.runs.clone(),
            run: 0,
            machine: Machine::default(),
            offset: part.runs[0].start,
            number: part.runs[0].first_packet,
            packet: None,
            stream: None,
            recent: Recent::default(),
            continuity,
            findings: FileFindings::default(),
            counts: Counts::default(),
            lost: None,
            awaited: 0..0,
            range: TimeRange::default(),
            is_guessing: false,
            previous_offset: None,
            previous_times: None,
            zeros_from: u64::MAX,
            zeros_checked: 0,
            shortcut_end: 0,
            resync: part.trace.resyncs.then(Box::default),
            window: Window::default(),
            window_size: Self::WINDOW,
            reported: part.runs[0].start,
        }
    }

    /// A reader that is only to decode the starts of packets.
    pub(crate) fn quiet(part: &Part<'t>) -> Self {
        Self::new(part, Continuity::default()).with_window(Self::SMALL_WINDOW).without_progress()
    }

    /// A [quiet](Self::quiet) reader at the packet after the current one, if its place is known.
    pub(crate) fn at_next_packet(&self) -> Option<Self> {
        self.quiet_at(self.offset + self.packet?.total_length? / 8)
    }

    fn quiet_at(&self, start: u64) -> Option<Self> {
        let whole = Part::whole(self.trace, self.trace_index, self.file);
        let part = whole.with_runs([Run { start, ..Run::WHOLE_FILE }]);
        // To look far ahead in a pipe would push out the bytes that this reader still needs.
        let end = if self.file.is_live() { self.offset + (1 << 20) } else { self.file.size() };
        (start < end).then(|| Self::quiet(&part))
    }

    pub(crate) fn within(self, range: TimeRange) -> Self {
        Self { range, ..self }
    }

    /// Decodes the next thing in the file. Faults on the way go to `findings`.
    ///
    /// If a live file has too little so far, the error [`is_pending`], and a later call goes on.
    #[inline]
    pub(crate) fn next(&mut self) -> Result<Option<Item>, Error> {
        if self.next_by_shortcut().is_some() {
            return Ok(Some(Item::Record));
        }
        self.shortcut_end = 0;
        let item = self.next_by_plan()?;
        if let (Some(Item::Record), Some(packet), None) = (item, self.packet, &self.resync) {
            self.shortcut_end = self.limit().min(self.before_zeros(packet));
        }
        Ok(item)
    }

    /// Decodes the next record by the shortcut, if nothing about it needs a closer look.
    pub(crate) fn next_by_shortcut(&mut self) -> Option<()> {
        let stream = self.packet.as_ref()?.stream;
        let (mark, view) = (self.machine.mark(), self.window.view(self.offset, self.shortcut_end));
        if !view.holds(mark.position) {
            return None;
        }
        debug_assert_eq!(mark.clock, self.continuity.last_time, "the last record set both");
        let class = stream.shortcut()?.keep(stream, &view, &mut self.machine)?;
        self.continuity.last_time = self.machine.roles.clock;
        self.recent.push(mark, class);
        self.counts.events += 1;
        Some(())
    }

    #[inline(never)]
    fn next_by_plan(&mut self) -> Result<Option<Item>, Error> {
        loop {
            match &self.packet {
                &Some(packet) if self.machine.position >= self.limit() => {
                    self.close_packet(packet)?
                }
                &Some(packet) if self.resync.is_some() && !self.is_vouched_for() => {
                    self.scout(packet)?
                }
                &Some(Packet { stream, .. }) => {
                    if self.read_record(stream)? {
                        return Ok(Some(Item::Record));
                    }
                }
                None if self.offset >= self.run_end() => {
                    self.check_live_end();
                    self.report_progress(self.file.size());
                    let Some(next) = self.runs.get(self.run + 1) else {
                        self.findings.close(self.file);
                        (self.window, self.recent.seen) = Default::default();
                        return Ok(None);
                    };
                    (self.offset, self.number) = (next.start, next.first_packet);
                    (self.run, self.reported) = (self.run + 1, self.reported.max(next.start));
                    (self.previous_offset, self.is_guessing) = (None, false);
                }
                None => {
                    if self.open_packet()? {
                        return Ok(Some(Item::Packet));
                    }
                }
            }
        }
    }

    /// Passes over the records of the current packet, up to the first that needs a closer look.
    #[inline(never)]
    pub(crate) fn skim(&mut self) {
        let Some(Packet { stream, .. }) = self.packet else { return };
        let view = self.window.view(self.offset, self.shortcut_end);
        let (machine, before) = (&mut self.machine, self.recent.count);
        let mut last_time = self.continuity.last_time;
        while machine.position < view.limit {
            if let Some(shortcut) = stream.shortcut()
                && machine.roles.clock == last_time
            {
                shortcut.skim(stream, &view, machine, &mut self.recent);
                last_time = machine.roles.clock;
                if machine.position >= view.limit {
                    break;
                }
            }
            let mark = machine.mark();
            match machine.record::<false>(stream, &view) {
                Ok(class) if machine.roles.clock >= last_time => {
                    last_time = machine.roles.clock;
                    self.recent.push(mark, class);
                }
                _ => {
                    machine.rewind(mark);
                    break;
                }
            }
        }
        self.continuity.last_time = last_time;
        self.counts.events += (self.recent.count - before) as u64;
    }

    /// The fields of the current item.
    #[inline]
    pub(crate) fn tape(&self) -> Tape<'_> {
        Tape::new(&self.machine.tape, self.window.view(self.offset, 0).bytes)
    }

    /// The current item, if it is a record.
    #[inline]
    pub(crate) fn record(&self) -> Option<Record<'_, 't>> {
        let stream = self.packet.as_ref()?.stream;
        let index = self.machine.event?;
        let class = stream.event(index);
        let cycles = stream.class.default_clock_class.is_some().then_some(self.machine.roles.clock);
        let (tape, header_words) = (self.tape(), self.machine.header_words);
        Some(Record { file: self.file, stream, class, index, cycles, tape, header_words })
    }

    /// The positions that the last record took, with the padding before it.
    pub(crate) fn record_bits(&self) -> Range<u64> {
        let last = self.recent.iter().next_back();
        last.map_or(self.machine.position, |(mark, _)| mark.position)..self.machine.position
    }

    /// Leaves the rest of the current packet unread.
    pub(crate) fn skip_packet(&mut self) {
        let total = self.packet.take().and_then(|packet| packet.total_length);
        self.continuity.leave_packet(self.machine.roles.clock_after_packet());
        (self.previous_offset, self.number) = (Some(self.offset), self.number + 1);
        self.go_to(total.map(|bits| self.offset + bits / 8));
    }

    /// The bits that the file holds from the start of the current packet.
    #[inline]
    pub(crate) fn available(&self) -> u64 {
        8 * self.file.size().saturating_sub(self.offset)
    }

    /// The position at which the records of the current packet end, or the file does.
    #[inline]
    pub(crate) fn limit(&self) -> u64 {
        match self.packet.as_ref().and_then(|packet| packet.content_length) {
            Some(content) => content.min(self.available()),
            None if self.packet.is_some() => 8 * self.run_end().saturating_sub(self.offset),
            None => self.available(),
        }
    }

    #[inline]
    fn run_end(&self) -> u64 {
        self.runs[self.run].end.min(self.file.size())
    }

    /// The value of a role in the current packet.
    pub(crate) fn role(&self, role: Role) -> Option<u64> {
        self.machine.roles.value(role)
    }

    /// Goes to the next packet, or to the end of the file if its place is not known.
    fn go_to(&mut self, offset: Option<u64>) {
        self.offset = offset.unwrap_or(u64::MAX).min(self.file.size());
    }

    /// Reads the header and the context of the next packet, and reports nothing.
    fn read_packet(&mut self) -> Result<Result<Packet<'t>, PacketStop>, Error> {
        let (classes, clock) = (&*self.trace.classes, self.continuity.clock);
        self.machine.rewind(Mark::default());
        let outcome = self.attempt(|machine, view| match machine.packet(classes, view, clock) {
            Err(PacketStop::Field(stop)) => Err(stop),
            other => Ok(other),
        })?;
        Ok(outcome.map_err(PacketStop::Field).flatten())
    }

    #[inline(never)]
    fn open_packet(&mut self) -> Result<bool, Error> {
        let outcome = self.read_packet()?;
        let (is_guess, shown) = (std::mem::take(&mut self.is_guessing), self.findings.len());
        let next = match outcome {
            // The guessed place holds no packet. That follows from the earlier fault, so say nothing.
            outcome if is_guess && !outcome.is_ok_and(|it| self.is_plausible(it)) => {
                self.next_magic()?
            }
            Ok(packet) if self.check_packet(packet)? => {
                self.enter(packet)?;
                return Ok(true);
            }
            Ok(packet) => self.packet_after_refused(packet)?,
            Err(stop) => self.report_packet_stop(stop)?,
        };
        let next = next.unwrap_or(self.file.size());
        if next > self.offset {
            self.continuity.lose_packet();
            self.number += u64::from(!is_guess);
            self.leave_unread(self.offset..next, Some(shown), false)?;
        }
        self.previous_offset = None;
        self.go_to(Some(next));
        Ok(false)
    }

    fn enter(&mut self, packet: Packet<'t>) -> Result<(), Error> {
        if self.stream.replace(packet.stream).is_none_or(|it| it.index != packet.stream.index) {
            self.recent.seen = vec![0; packet.stream.class.event_record_classes.len()];
        }
        self.packet = Some(packet);
        self.recent.start_at(self.machine.mark());
        self.counts.packets += 1;
        if let Some(resync) = &mut self.resync {
            resync.enter_packet(packet);
        }
        self.find_final_zeros(packet)
    }

    fn close_packet(&mut self, packet: Packet<'t>) -> Result<(), Error> {
        self.check_last_time(packet)?;
        let sooner = self.check_packet_end(packet)?;
        self.skip_packet();
        self.offset = sooner.unwrap_or(self.offset);
        Ok(())
    }

    #[inline]
    fn read_record(&mut self, stream: Stream<'t>) -> Result<bool, Error> {
        let mark = self.machine.mark();
        let outcome = self.attempt(|machine, view| {
            machine.start(0);
            machine.record::<true>(stream, view)
        })?;
        match outcome {
            Ok(_)
                if self.machine.roles.event_record_class_id == 0 && self.ends_in_zeros(mark)? => {}
            Ok(class) => {
                self.check_record(mark)?;
                self.recent.push(mark, class);
                self.counts.events += 1;
                return Ok(true);
            }
            Err(_) if self.doubts(mark) => return Ok(false),
            Err(stop) => self.report_record_stop(mark, stop)?,
        }
        self.is_guessing = self.role(Role::PacketTotalLength).is_none();
        self.skip_packet();
        Ok(false)
    }
}

//! Takes one data stream through its packets and event records in one file. It reports faults with
//! their likely causes, and goes on after them.
//!
//! When it only checks, it skims, by a [`Shortcut`] where it can, and decodes anything unusual again
//! with the plan that keeps.

mod cause;
mod console;
mod continuity;
mod examples;
mod faulty_field;
mod field_faults;
mod file_findings;
mod guess;
mod packet_faults;
mod record_faults;
mod window;

use std::sync::Arc;

use ctf2_model::Role;
use ctf2_model::limits::MAX_RECORD_BYTES;
use memchr::memmem;

pub(crate) use self::continuity::Continuity;
use self::file_findings::FileFindings;
pub(crate) use self::file_findings::{byte, event_title};
use self::window::Window;
use crate::decode::{
    Machine, Mark, Packet, PacketStop, Recent, Record, Shortcut, Stop, Stream, Tape, View,
};
use crate::file::{DataFile, Part, Run};
use crate::{Counts, Error, Trace};

/// The rules about data streams, file by file.
pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [packet_faults::RULES, field_faults::RULES, record_faults::RULES, continuity::RULES].concat()
}

/// What a [`Reader`] has just decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Packet,
    Record,
}

pub(crate) struct Reader<'t> {
    pub(crate) trace: &'t Trace,
    pub(crate) file: &'t DataFile,
    pub(crate) machine: Machine,
    /// The offset of the current packet in the file, or else of the next.
    pub(crate) offset: u64,
    /// The number of packets before it.
    pub(crate) number: u64,
    pub(crate) packet: Option<Packet<'t>>,
    pub(crate) recent: Recent,
    pub(crate) continuity: Continuity,
    pub(crate) findings: FileFindings,
    pub(crate) counts: Counts,
    /// Whether the place of the next packet rests on the content length of a faulty one.
    is_guessing: bool,
    /// The stretches of the file to read, and the index of the current one.
    runs: Arc<[Run]>,
    run: usize,
    window: Window,
    window_size: u64,
    /// The offset up to which progress has been reported.
    reported: u64,
}

impl<'t> Reader<'t> {
    /// A window of this size stays in the processor's cache, and takes few system calls.
    pub(crate) const WINDOW: u64 = 128 << 10;
    /// A window of this size holds the start of most packets.
    pub(crate) const SMALL_WINDOW: u64 = 512;

    /// `continuity` is what the earlier parts of the same data stream left.
    pub(crate) fn new(trace: &'t Trace, part: &Part<'t>, continuity: Continuity) -> Self {
        Self {
            trace,
            file: part.file,
            runs: part.runs.clone(),
            run: 0,
            machine: Machine::default(),
            offset: part.runs[0].start,
            number: part.runs[0].first_packet,
            packet: None,
            recent: Recent::default(),
            continuity,
            findings: FileFindings::default(),
            counts: Counts::default(),
            is_guessing: false,
            window: Window::default(),
            window_size: Self::WINDOW,
            reported: part.runs[0].start,
        }
    }

    /// The size of window with which `readers` of them stay within a modest amount of memory.
    pub(crate) fn shared_window(readers: usize) -> u64 {
        ((16 << 20) / readers.max(1) as u64).clamp(1 << 10, Self::WINDOW)
    }

    pub(crate) fn with_window(self, window_size: u64) -> Self {
        Self { window_size, ..self }
    }

    /// Turns off progress reports, for bytes that another reader reports.
    pub(crate) fn without_progress(self) -> Self {
        Self { reported: self.file.size, ..self }
    }

    /// Decodes the next thing in the file. Faults on the way go to `findings`.
    pub(crate) fn next(&mut self) -> Result<Option<Item>, Error> {
        loop {
            match &self.packet {
                &Some(packet) if self.machine.position >= self.limit() => self.close_packet(packet),
                &Some(Packet { stream, .. }) => match self.read_record(stream)? {
                    true => return Ok(Some(Item::Record)),
                    false => {
                        self.is_guessing = self.role(Role::PacketTotalLength).is_none();
                        self.skip_packet();
                    }
                },
                None if self.offset >= self.runs[self.run].end => {
                    self.report_progress(self.file.size);
                    let Some(next) = self.runs.get(self.run + 1) else {
                        self.findings.close(self.file);
                        self.window = Window::default();
                        return Ok(None);
                    };
                    (self.offset, self.number) = (next.start, next.first_packet);
                    (self.run, self.reported) = (self.run + 1, self.reported.max(next.start));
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
        let view = self.window.view(self.offset, self.limit());
        let (machine, before) = (&mut self.machine, self.recent.count);
        let mut last_time = self.continuity.last_time;
        let shortcut = self.trace.shortcuts[stream.index].get_or_init(|| Shortcut::new(stream));
        while machine.position < view.limit {
            if let Some(shortcut) = shortcut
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
        let bytes = self.window.view(self.offset, 0).bytes;
        Tape { words: &self.machine.tape, bytes, varbool_is_integer: false }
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

    /// Leaves the rest of the current packet unread.
    pub(crate) fn skip_packet(&mut self) {
        let total = self.packet.take().and_then(|packet| packet.total_length);
        self.continuity.clock = self.machine.roles.clock_after_packet();
        self.go_to(total.map(|bits| self.offset + bits / 8));
    }

    /// The bits that the file holds from the start of the current packet.
    #[inline]
    pub(crate) fn available(&self) -> u64 {
        8 * (self.file.size - self.offset)
    }

    /// The position at which the records of the current packet end, or the file does.
    #[inline]
    pub(crate) fn limit(&self) -> u64 {
        let content = self.packet.as_ref().and_then(|packet| packet.content_length);
        content.unwrap_or(u64::MAX).min(self.available())
    }

    /// The value of a role in the current packet.
    pub(crate) fn role(&self, role: Role) -> Option<u64> {
        self.machine.roles.value(role)
    }

    /// The offset of the first `needle` at or after `from`.
    pub(crate) fn find(&mut self, needle: &[u8], mut from: u64) -> Result<Option<u64>, Error> {
        let overlap = needle.len() as u64 - 1;
        while from + overlap < self.file.size {
            if !(self.window.holds(from) && self.window.holds(from + overlap)) {
                self.load(from, 0)?;
            }
            if let Some(index) = memmem::find(self.window.view(from, 0).bytes, needle) {
                return Ok(Some(from + index as u64));
            }
            from = self.window.end() - overlap;
        }
        Ok(None)
    }

    /// Goes to the next packet, or to the end of the file if its place is not known.
    fn go_to(&mut self, offset: Option<u64>) {
        self.offset = offset.unwrap_or(u64::MAX).min(self.file.size);
        self.number += 1;
    }

    /// Reads the header and the context of the next packet, and reports nothing.
    pub(crate) fn read_packet(&mut self) -> Result<Result<Packet<'t>, PacketStop>, Error> {
        let (classes, clock) = (&self.trace.classes, self.continuity.clock);
        self.machine.rewind(Mark::default());
        let outcome = self.attempt(|machine, view| match machine.packet(classes, view, clock) {
            Err(PacketStop::Field(stop)) => Err(stop),
            other => Ok(other),
        })?;
        Ok(outcome.map_err(PacketStop::Field).flatten())
    }

    #[inline(never)]
    fn open_packet(&mut self) -> Result<bool, Error> {
        let is_guess = std::mem::take(&mut self.is_guessing);
        let next = match self.read_packet()? {
            // The guessed place holds no packet. That follows from the earlier fault, so say nothing.
            outcome if is_guess && !outcome.is_ok_and(|it| self.is_plausible(it)) => {
                self.next_magic()?
            }
            Ok(packet) if self.check_packet(packet) => {
                self.packet = Some(packet);
                self.recent.count = 0;
                self.counts.packets += 1;
                return Ok(true);
            }
            Ok(packet) => self.packet_after_bad_lengths(packet)?,
            Err(stop) => self.report_packet_stop(stop)?,
        };
        self.continuity.lose_packet();
        self.go_to(next);
        Ok(false)
    }

    fn close_packet(&mut self, packet: Packet) {
        self.check_packet_end(packet);
        self.skip_packet();
    }

    #[inline]
    fn read_record(&mut self, stream: Stream<'t>) -> Result<bool, Error> {
        let mark = self.machine.mark();
        let outcome = self.attempt(|machine, view| {
            machine.start(0);
            machine.record::<true>(stream, view)
        })?;
        match outcome {
            Ok(class) => {
                self.check_record(mark);
                self.recent.push(mark, class);
                self.counts.events += 1;
            }
            Err(stop) => self.report_record_stop(mark, stop)?,
        }
        Ok(outcome.is_ok())
    }

    /// Runs `decode` from the current position, again with more of the file while it falls short.
    #[inline]
    fn attempt<T>(
        &mut self,
        decode: impl Fn(&mut Machine, &View) -> Result<T, Stop>,
    ) -> Result<Result<T, Stop>, Error> {
        let (mark, limit) = (self.machine.mark(), self.limit());
        let start = self.offset + mark.position / 8;
        if !self.window.holds(start) {
            self.load(start, 0)?;
        }
        loop {
            let needed = match decode(&mut self.machine, &self.window.view(self.offset, limit)) {
                Err(Stop::Short(needed)) if needed <= limit => self.offset + needed.div_ceil(8),
                outcome => return Ok(outcome),
            };
            let most = MAX_RECORD_BYTES as u64;
            if needed - start > most {
                return Ok(Err(Stop::TooManyBytes));
            }
            self.machine.rewind(mark);
            self.load(start, (2 * (needed - start)).min(most))?;
        }
    }

    fn load(&mut self, start: u64, least: u64) -> Result<(), Error> {
        // Read little past the current run, as another data stream has that.
        let wanted = self.runs[self.run].end.saturating_sub(start).max(Self::SMALL_WINDOW);
        self.window.load(self.file, start, least.max(wanted.min(self.window_size)))?;
        self.report_progress(self.window.end());
        Ok(())
    }

    fn report_progress(&mut self, offset: u64) {
        let offset = offset.min(self.runs[self.run].end);
        if offset > self.reported {
            self.trace.advance(offset - self.reported);
            self.reported = offset;
        }
    }
}

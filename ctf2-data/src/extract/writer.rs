//! Writes the chosen events of one chain as packets with true times, and with no padding.

use bumpalo::Bump;
use ctf2_diagnostics::wording::visible;
use ctf2_model::Role;

use super::Output;
use super::values::Counters;
use crate::decode::Record;
use crate::destination::{Destination, Folder};
use crate::encode::{Encoder, Failure, InputRecord, OpenPacket};
use crate::file::DataFile;
use crate::merge::Cursor;
use crate::{Error, Loss};

pub(super) struct ChainWriter<'o, 't> {
    output: &'o mut Output,
    file: Option<OpenFile<'t>>,
    /// Those of the next packet. Packets are numbered anew, so that only true losses show as such.
    counters: Counters,
    /// The time of the last event that was written.
    last_time: u64,
    arena: Bump,
}

struct OpenFile<'t> {
    /// Its path within the folder.
    name: String,
    source: &'t DataFile,
    trace_index: usize,
    bytes: <Folder as Destination>::File,
    encoder: Encoder<'t>,
    packet: Option<Written<'t>>,
    /// Whether some time could not be kept.
    has_moved: bool,
}

/// A packet that is being written.
struct Written<'t> {
    open: OpenPacket<'t>,
    /// The number that the cursor has for the packet that it comes from.
    source: u64,
    /// The time at which that one ends, if that is known and was chosen.
    end: Option<u64>,
}

impl<'o, 't> ChainWriter<'o, 't> {
    pub(super) fn new(output: &'o mut Output) -> Self {
        Self { output, file: None, counters: Counters::default(), last_time: 0, arena: Bump::new() }
    }

    /// The packet that tells of a loss is written even if none of its events is chosen.
    pub(super) fn loss(&mut self, cursor: &Cursor<'t>, loss: &Loss) -> Result<(), Error> {
        let Some(packet) = cursor.reader.packet.filter(|_| loss.events > 0 || loss.packets > 0)
        else {
            return Ok(());
        };
        if self.file.is_some() {
            self.counters.number = self.counters.number.wrapping_add(loss.packets);
        }
        self.counters.discarded = self.counters.discarded.wrapping_add(loss.events);
        self.open_packet(cursor, packet.begin.map(|begin| begin.max(self.last_time)))
    }

    pub(super) fn record(
        &mut self,
        cursor: &Cursor<'t>,
        record: Record<'_, 't>,
    ) -> Result<(), Error> {
        let written = self.file.as_ref().and_then(|file| file.packet.as_ref());
        if written.is_none_or(|it| it.source != cursor.packets) {
            // The packet keeps its beginning if it keeps its first event, and that is not earlier.
            let own = cursor
                .reader
                .packet
                .and_then(|it| it.begin)
                .filter(|_| cursor.reader.recent.count == 1);
            let begin = |time: u64| own.map_or(time, |own| own.max(self.last_time).min(time));
            self.open_packet(cursor, record.cycles.map(begin))?;
        }
        if !self.try_record(record, record.cycles)? {
            self.write_out_of_reach(cursor, record)?;
        }
        self.last_time = record.cycles.unwrap_or(0);
        self.output.counts.events += 1;
        Ok(())
    }

    /// With the events before it gone, a narrow timestamp may not reach the time of `record`. A
    /// new packet can set the whole clock. Without that, the times move, and the user is told.
    fn write_out_of_reach(
        &mut self,
        cursor: &Cursor<'t>,
        record: Record<'_, 't>,
    ) -> Result<(), Error> {
        let has_moved = self.file.as_ref().is_some_and(|file| file.has_moved);
        if !has_moved && record.stream.plans.has_packet_timestamp && has_lengths(cursor) {
            self.open_packet(cursor, record.cycles)?;
            if self.try_record(record, record.cycles)? {
                return Ok(());
            }
        }
        self.try_record(record, None)?;
        let file = self.file.as_mut().expect("a record has been written");
        let (time, written) =
            (record.cycles.unwrap_or(0), file.packet.as_ref().map_or(0, |it| it.open.clock()));
        if !std::mem::replace(&mut file.has_moved, true) {
            self.output.notes.push(format!(
                "{}: the timestamps are too narrow to keep the time of the event at cycle {time}, \
                 which is now at {written}; the later ones have moved with it",
                visible(&file.name)
            ));
        }
        Ok(())
    }

    /// Writes `record`, and returns false if it cannot have the time `cycles`.
    fn try_record(&mut self, record: Record<'_, 't>, cycles: Option<u64>) -> Result<bool, Error> {
        self.arena.reset();
        let values = InputRecord { cycles, ..self.output.copier.record(&self.arena, record) };
        let file = self.file.as_mut().expect("a packet is open");
        let packet = file.packet.as_mut().expect("a packet is open");
        match packet.open.record(&values, &mut file.bytes) {
            Err(Failure::Value(_)) if cycles.is_some() => Ok(false),
            outcome => outcome.map(|()| true).map_err(|it| self.output.blame(it, &file.name)),
        }
    }

    fn open_packet(&mut self, cursor: &Cursor<'t>, begin: Option<u64>) -> Result<(), Error> {
        let reader = &cursor.reader;
        let runs_on = reader.stream.is_some_and(|it| it.plans.clock_runs_on) && has_lengths(cursor);
        let is_same = |it: &OpenFile| {
            std::ptr::eq(it.source, reader.file)
                || (runs_on && it.trace_index == reader.trace_index)
        };
        if !self.file.as_ref().is_some_and(is_same) {
            self.close_file(begin)?;
            let (name, bytes) = self.output.create(reader.trace_index, &reader.file.name)?;
            let (source, trace_index) = (reader.file, reader.trace_index);
            let encoder = Encoder::new(&reader.trace.classes, self.output.lookups.clone());
            self.file = Some(OpenFile {
                name,
                source,
                trace_index,
                bytes,
                encoder,
                packet: None,
                has_moved: false,
            });
        }
        let file = self.file.as_mut().expect("it was just opened");
        // A packet with no length is the only one of its file, as are both runs of a ring.
        if let Some(packet) = file.packet.as_mut().filter(|_| !has_lengths(cursor)) {
            packet.source = cursor.packets;
            return Ok(());
        }
        file.close_packet(begin).map_err(|it| self.output.blame(it, &file.name))?;
        self.arena.reset();
        let [header, context] = self.output.copier.packet(&self.arena, cursor, self.counters);
        let open = file
            .encoder
            .packet(header.as_ref(), context.as_ref(), begin)
            .map_err(|it| self.output.blame(it, &file.name))?;
        let clock = reader.stream.and_then(|it| it.class.default_clock_class.as_ref());
        let is_chosen = |&end: &u64| {
            end < u64::MAX && clock.is_some_and(|it| !cursor.range.ends_before(it, end))
        };
        let end = reader.packet.map(|it| it.latest).filter(is_chosen);
        file.packet = Some(Written { open, source: cursor.packets, end });
        self.counters.number = self.counters.number.wrapping_add(1);
        self.output.counts.packets += 1;
        Ok(())
    }

    /// `next` is the time at which the next packet of the data stream begins.
    fn close_file(&mut self, next: Option<u64>) -> Result<(), Error> {
        let Some(mut file) = self.file.take() else { return Ok(()) };
        let closed = file
            .close_packet(next)
            .and_then(|()| Ok(self.output.folder.close(&file.name, file.bytes)?));
        closed.map_err(|failure| self.output.blame(failure, &file.name))
    }

    pub(super) fn finish(mut self) -> Result<(), Error> {
        self.output.counts.streams += u64::from(self.file.is_some());
        self.close_file(None)
    }
}

impl OpenFile<'_> {
    fn close_packet(&mut self, next: Option<u64>) -> Result<(), Failure> {
        let Some(Written { mut open, end, .. }) = self.packet.take() else { return Ok(()) };
        if let Some(end) = end.filter(|_| !self.has_moved) {
            open.last_until(end.min(next.unwrap_or(end)));
        }
        open.finish(&mut self.encoder, &mut self.bytes)
    }
}

fn has_lengths(cursor: &Cursor) -> bool {
    let pads_to_end = cursor.reader.trace.classes.pads_to_end_of_file();
    let has = |role| cursor.reader.role(role).is_some();
    has(Role::PacketTotalLength) || (has(Role::PacketContentLength) && !pads_to_end)
}

//! The encoder: from values to packets, with the lengths worked out.

mod convert;
mod elements;
mod field;
mod input_value;
mod lookups;
mod packet_lengths;
mod record_header;
mod scalar;
mod value_error;

use std::io::{self, Seek, SeekFrom, Write};
use std::rc::Rc;

use ctf2_model::limits::MAX_RECORD_BYTES;
use ctf2_model::{Role, Scope};
use foldhash::HashMap;

pub(crate) use self::convert::{code_units, integer};
pub(crate) use self::elements::{ArrayBuilder, Elements};
use self::field::Fields;
pub(crate) use self::input_value::{InputRecord, InputValue};
pub(crate) use self::lookups::Lookups;
use self::value_error::Outcome;
pub(crate) use self::value_error::{Failure, ValueError};
use crate::decode::{Classes, Stream};
use crate::location_targets::Visible;

/// Where a data stream is written.
pub(crate) trait Output: Write + Seek {}

impl<T: Write + Seek> Output for T {}

/// Writes the packets of one file.
pub(crate) struct Encoder<'a> {
    classes: &'a Classes,
    lookups: Rc<Lookups>,
    /// The clock after the last packet of each data stream in the file, by [`stream_key`].
    clocks: HashMap<Option<(u64, u64)>, u64>,
    /// See [`Fields::file_clock`].
    file_clock: u64,
    /// Whether a packet with no length has been written, which must be the last.
    is_closed: bool,
}

/// A packet whose header and context are encoded.
pub(crate) struct OpenPacket<'a> {
    stream: Stream<'a>,
    fields: Fields,
    start: packet_lengths::PacketStart,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(classes: &'a Classes, lookups: Rc<Lookups>) -> Self {
        Self { classes, lookups, clocks: HashMap::default(), file_clock: 0, is_closed: false }
    }

    /// `begin` is the time of the first record. Without it, a packet whose context leaves out its
    /// timestamp begins where the one before it ended.
    pub(crate) fn packet(
        &self,
        header: Option<&InputValue>,
        context: Option<&InputValue>,
        begin: Option<u64>,
    ) -> Result<OpenPacket<'a>, Failure> {
        if self.is_closed {
            let error = ValueError::new(
                "the packet before has no length, so it must be the last of its file",
            );
            return Err(error.help("move these events into that packet").into());
        }
        let (classes, targets) = (self.classes, self.classes.shared_targets());
        let mut fields = Fields::new(classes, self.lookups.clone());
        let root = classes.trace.packet_header.as_deref();
        fields.scope(Scope::PacketHeader, root, header, targets)?;
        let id = fields.roles.value(Role::DataStreamClassId).unwrap_or(0);
        let unknown =
            || ValueError::new(format!("no data stream class has the ID {id}")).in_member("header");
        let stream = classes.stream(id).ok_or_else(unknown)?;
        let clock = self.clocks.get(&stream_key(stream, &fields)).copied().unwrap_or(0);
        if stream.plans.clock_runs_on {
            fields.roles.clock = clock;
            fields.file_clock = stream_key(stream, &fields).map(|_| self.file_clock);
        }
        fields.cycles = begin.or(Some(clock));
        let root = stream.class.packet_context.as_deref();
        fields.scope(Scope::PacketContext, root, context, targets)?;
        let start = packet_lengths::PacketStart::new(&mut fields);
        Ok(OpenPacket { stream, fields, start })
    }
}

impl OpenPacket<'_> {
    /// So many bytes are gathered before they are written.
    const BATCH: usize = 64 << 10;

    /// A record that its values do not fit leaves the packet as it was.
    pub(crate) fn record(
        &mut self,
        values: &InputRecord,
        output: &mut dyn Output,
    ) -> Result<(), Failure> {
        self.encode(values).inspect_err(|_| self.fields.restart_record())?;
        if self.fields.bytes.len() > Self::BATCH {
            self.start.copy_from(&self.fields);
            self.fields.flush(output)?;
        }
        Ok(())
    }

    fn encode(&mut self, values: &InputRecord) -> Outcome {
        let (stream, start) = (self.stream, self.fields.position);
        let index = self.header(values)?;
        let shared = stream.classes.shared_targets();
        let own = &*stream.event_plans(index).targets;
        for (scope, value) in [
            (Scope::EventRecordCommonContext, &values.common_context),
            (Scope::EventRecordSpecificContext, &values.specific_context),
            (Scope::EventRecordPayload, &values.payload),
        ] {
            let root = stream.root(scope, Some(index));
            self.fields.scope(scope, root, value.as_ref(), Visible { own, ..shared })?;
        }
        if let Some(cycles) = values.cycles.filter(|&cycles| !self.fields.is_at(cycles)) {
            let message =
                format!("the fields give the time {}, not {cycles}", self.fields.roles.clock);
            let error = ValueError::new(message).help("change both, or leave one out");
            return Err(error.in_member("cycles"));
        }
        if self.fields.position == start {
            return Err(ValueError::new("the event would take no bits"));
        }
        Ok(())
    }

    /// The time that the fields so far give.
    pub(crate) fn clock(&self) -> u64 {
        self.fields.roles.clock
    }

    /// Makes the packet end no sooner than `time`, if its context leaves the end to be filled in.
    pub(crate) fn last_until(&mut self, time: u64) {
        self.fields.roles.clock = self.fields.roles.clock.max(time);
    }

    /// The ID of the data stream class and that of the data stream, if the header gives the latter.
    pub(crate) fn stream_id(&self) -> Option<(u64, u64)> {
        Some((self.stream.class.id.0, self.fields.roles.value(Role::DataStreamId)?))
    }

    /// Writes the rest of the packet, and its lengths.
    pub(crate) fn finish(
        mut self,
        encoder: &mut Encoder,
        output: &mut dyn Output,
    ) -> Result<(), Failure> {
        self.start.copy_from(&self.fields);
        let total =
            self.start.complete(&mut self.fields.roles, self.fields.position, self.stream)?;
        let (written, rest) = (self.fields.position.div_ceil(8), &mut self.fields.bytes);
        let padding = total.map_or(0, |bits| bits / 8 - written);
        if padding > MAX_RECORD_BYTES as u64 {
            return Err(field::too_large("the padding").in_member("context").into());
        }
        let is_begun = (rest.len() as u64) < written;
        if !is_begun {
            rest[..self.start.bytes().len()].copy_from_slice(self.start.bytes());
        }
        output.write_all(rest)?;
        io::copy(&mut io::Read::take(io::repeat(0), padding), output)?;
        if is_begun {
            output.seek(SeekFrom::Current(-((written + padding) as i64)))?;
            output.write_all(self.start.bytes())?;
            output.seek(SeekFrom::End(0))?;
        }
        let clock = self.fields.roles.clock_after_packet();
        encoder.clocks.insert(stream_key(self.stream, &self.fields), clock);
        if let Some(file_clock) = self.fields.file_clock {
            self.fields.roles.clock = file_clock;
            encoder.file_clock = self.fields.roles.clock_after_packet();
        }
        encoder.is_closed = total.is_none();
        Ok(())
    }
}

/// What tells the data stream of a packet from the others in its file, if there can be others.
fn stream_key(stream: Stream, fields: &Fields) -> Option<(u64, u64)> {
    let id = fields.roles.value(Role::DataStreamId).filter(|_| stream.classes.files_mix_streams);
    Some((stream.class.id.0, id?))
}

//! The encoder: from values to packets, with the lengths worked out.

mod coerce;
mod field;
mod head;
mod header;
mod scalar;

use std::fmt;
use std::io::{self, Cursor, Seek, SeekFrom, Write};

use ctf2_model::limits::MAX_RECORD_BYTES;
use ctf2_model::{Role, Scope};
use ctf2_validate::internal::quoted;
use ctf2_validate::resolved::TraceClass;

pub(crate) use self::coerce::{code_units, expected, integer};
use self::field::Fields;
pub(crate) use self::field::unknown_key;
use crate::Value;
use crate::classes::{Classes, Stream};
use crate::path::FieldPath;
use crate::targets::Visible;

/// The values of a packet. Fields with roles may be left out, as in the input of `pack`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PacketValues {
    /// The header.
    pub header: Option<Value>,
    /// The context.
    pub context: Option<Value>,
    /// The event records.
    pub records: Vec<RecordValues>,
}

/// The values of an event record.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecordValues {
    /// The name that its class must have. It stands in for an ID that the header lacks.
    pub name: Option<String>,
    /// The time that it must have. It stands in for a timestamp that the header lacks.
    pub cycles: Option<u64>,
    /// The header.
    pub header: Option<Value>,
    /// The common context.
    pub common_context: Option<Value>,
    /// The specific context.
    pub specific_context: Option<Value>,
    /// The payload.
    pub payload: Option<Value>,
}

/// A value that its field cannot take.
#[derive(Clone, Debug)]
pub struct Misfit {
    pub(crate) path: FieldPath,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl Misfit {
    pub(crate) fn new(message: impl Into<String>) -> Box<Self> {
        Box::new(Self { path: FieldPath::default(), message: message.into(), help: None })
    }

    pub(crate) fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    /// Puts a step in front of the path.
    pub(crate) fn under(
        mut self: Box<Self>,
        step: impl FnOnce(FieldPath) -> FieldPath,
    ) -> Box<Self> {
        self.path = step(self.path);
        self
    }

    pub(crate) fn in_member(self: Box<Self>, name: &str) -> Box<Self> {
        self.under(|path| path.in_member(name))
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", quoted(&self.path.to_string()), self.message)
    }
}

/// Why the encoder stopped.
#[derive(Debug)]
pub enum Failure {
    /// A value is at fault.
    Misfit(Box<Misfit>),
    /// The output is.
    Io(io::Error),
}

impl From<Box<Misfit>> for Failure {
    fn from(misfit: Box<Misfit>) -> Self {
        Self::Misfit(misfit)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// The data stream file that holds `packets`.
pub fn encode(trace_class: &TraceClass, packets: &[PacketValues]) -> Result<Vec<u8>, Failure> {
    let (classes, mut file) = (Classes::new(trace_class.clone()), Cursor::new(Vec::new()));
    let mut encoder = Encoder::new(&classes, &mut file);
    for packet in packets {
        let mut open = encoder.packet(packet.header.as_ref(), packet.context.as_ref())?;
        packet.records.iter().try_for_each(|record| open.record(record))?;
        open.finish()?;
    }
    Ok(file.into_inner())
}

/// Where a data stream is written.
pub(crate) trait Output: Write + Seek {}

impl<T: Write + Seek> Output for T {}

/// Writes the packets of one file.
pub(crate) struct Encoder<'a> {
    classes: &'a Classes,
    output: &'a mut dyn Output,
    /// The clock after the last packet.
    clock: u64,
    /// Whether a packet with no length has been written, which must be the last.
    is_closed: bool,
}

/// A packet whose header and context are encoded.
pub(crate) struct OpenPacket<'e, 'a> {
    encoder: &'e mut Encoder<'a>,
    stream: Stream<'a>,
    fields: Fields,
    head: head::Head,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(classes: &'a Classes, output: &'a mut dyn Output) -> Self {
        Self { classes, output, clock: 0, is_closed: false }
    }

    pub(crate) fn packet(
        &mut self,
        header: Option<&Value>,
        context: Option<&Value>,
    ) -> Result<OpenPacket<'_, 'a>, Failure> {
        if self.is_closed {
            let misfit =
                Misfit::new("the packet before has no length, so it must be the last of its file");
            return Err(misfit.help("move these events into that packet").into());
        }
        let (classes, targets) = (self.classes, self.classes.shared_targets());
        let mut fields = Fields::new(classes);
        fields.scope(
            Scope::PacketHeader,
            classes.trace.packet_header.as_deref(),
            header,
            targets,
        )?;
        let id = fields.roles.value(Role::DataStreamClassId).unwrap_or(0);
        let unknown =
            || Misfit::new(format!("no data stream class has the ID {id}")).in_member("header");
        let stream = classes.stream(id).ok_or_else(unknown)?;
        if stream.plans.clock_runs_on {
            fields.roles.clock = self.clock;
        }
        fields.scope(
            Scope::PacketContext,
            stream.class.packet_context.as_deref(),
            context,
            targets,
        )?;
        let head = head::Head::new(&mut fields);
        Ok(OpenPacket { encoder: self, stream, fields, head })
    }
}

impl OpenPacket<'_, '_> {
    /// So many bytes are gathered before they are written.
    const BATCH: usize = 64 << 10;

    pub(crate) fn record(&mut self, values: &RecordValues) -> Result<(), Failure> {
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
        if self.fields.position == start {
            return Err(Misfit::new("the event would take no bits").into());
        }
        if self.fields.bytes.len() > Self::BATCH {
            self.head.copy_from(&self.fields);
            self.fields.flush(self.encoder.output)?;
        }
        Ok(())
    }

    /// The ID of the data stream class and that of the data stream, if the header gives the latter.
    pub(crate) fn stream_id(&self) -> Option<(u64, u64)> {
        Some((self.stream.class.id.0, self.fields.roles.value(Role::DataStreamId)?))
    }

    /// Writes the rest of the packet, and its lengths.
    pub(crate) fn finish(mut self) -> Result<(), Failure> {
        self.head.copy_from(&self.fields);
        let (output, classes) = (&mut *self.encoder.output, self.encoder.classes);
        let total = self.head.complete(&mut self.fields.roles, self.fields.position, classes)?;
        let (written, rest) = (self.fields.position.div_ceil(8), &mut self.fields.bytes);
        let padding = total.map_or(0, |bits| bits / 8 - written);
        if padding > MAX_RECORD_BYTES as u64 {
            return Err(field::too_large("the padding").in_member("context").into());
        }
        let is_begun = (rest.len() as u64) < written;
        if !is_begun {
            rest[..self.head.bytes().len()].copy_from_slice(self.head.bytes());
        }
        output.write_all(rest)?;
        io::copy(&mut io::Read::take(io::repeat(0), padding), output)?;
        if is_begun {
            output.seek(SeekFrom::Current(-((written + padding) as i64)))?;
            output.write_all(self.head.bytes())?;
            output.seek(SeekFrom::End(0))?;
        }
        self.encoder.clock = self.fields.roles.clock_after_packet();
        self.encoder.is_closed = total.is_none();
        Ok(())
    }
}

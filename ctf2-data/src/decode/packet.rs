//! The header and the context of a packet (§6.1).

use ctf2_model::Role;

use super::classes::{Classes, Stream};
use super::{Machine, Mark, Stop, Tape, View};
use crate::Value;
use crate::roles::{MAGIC, Reading, RoleSet, Roles};

/// The fields of a packet context that CTF 1.8 knows by name (§5.2), and for which CTF 2 has no
/// role. An upgrade keeps the names, so they count in every dialect.
pub(super) const NAMED_FIELDS: [&str; 3] = [PACKET_COUNT, COMPRESSION, ENCRYPTION];
pub(crate) const PACKET_COUNT: &str = "stream_packet_count";
const COMPRESSION: &str = "compression_scheme";
const ENCRYPTION: &str = "encryption_scheme";

/// A packet whose header and context are read.
#[derive(Clone, Copy)]
pub(crate) struct Packet<'t> {
    pub(crate) stream: Stream<'t>,
    /// The content length in bits. Without one, the content runs to the end of the file.
    pub(crate) content_length: Option<u64>,
    /// The total length in bits. Without one, this is the last packet of its file.
    pub(crate) total_length: Option<u64>,
    /// The clock at its beginning, if the context gives one.
    pub(crate) begin: Option<u64>,
    /// A time that no record of it comes after.
    pub(crate) latest: u64,
    /// The field that marks its content as compressed or encrypted, and the scheme.
    pub(crate) scheme: Option<(&'static str, u64)>,
}

/// Why the start of a packet did not decode.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PacketStop {
    WrongMagic,
    UnknownStreamId(u64),
    Field(Stop),
}

impl From<Stop> for PacketStop {
    fn from(stop: Stop) -> Self {
        Self::Field(stop)
    }
}

impl Machine {
    /// Decodes the start of a packet. `clock` is where the packet before it left the clock.
    ///
    /// A wrong magic number stops it before all else, since the rest then means nothing.
    pub(crate) fn packet<'t>(
        &mut self,
        classes: &'t Classes,
        view: &View,
        clock: u64,
    ) -> Result<Packet<'t>, PacketStop> {
        self.roles = Roles::default();
        self.uuid = classes.trace.uuid.map(|uuid| uuid.0);
        self.rewind(Mark::default());
        self.start(classes.targets.end);

        let position = self.run::<true>(&classes.packet_header, view, 0);
        if self.roles.value(Role::PacketMagicNumber).is_some_and(|magic| magic != MAGIC) {
            return Err(PacketStop::WrongMagic);
        }
        let (position, id) = (position?, self.roles.value(Role::DataStreamClassId).unwrap_or(0));
        let stream = classes.stream(id).ok_or(PacketStop::UnknownStreamId(id))?;
        if stream.plans.clock_runs_on {
            self.roles.clock = clock;
        }
        let header_words = self.tape.len();
        self.position = self.run::<true>(&stream.plans.packet_context, view, position)?;
        let scheme = self.named_fields(stream, view, header_words);

        let total = self.roles.value(Role::PacketTotalLength);
        let content = self.roles.value(Role::PacketContentLength);
        // An end of under 64 bits may have wrapped, and a tracer that crashed leaves it at 0.
        let end = self.roles.reading(Role::PacketEndDefaultClockTimestamp);
        let end = end.filter(|end| end.length == 64 && end.value >= self.roles.clock.max(1));
        Ok(Packet {
            stream,
            content_length: content.or(total),
            total_length: total.or(content.filter(|_| !classes.pads_to_end_of_file())),
            begin: stream.plans.has_packet_timestamp.then_some(self.roles.clock),
            latest: end.map_or(u64::MAX, |end| end.value),
            scheme,
        })
    }

    /// Takes `stream_packet_count` for the sequence number if there is no other, and returns the
    /// scheme of the content if that is not plain.
    fn named_fields(
        &mut self,
        stream: Stream,
        view: &View,
        header_words: usize,
    ) -> Option<(&'static str, u64)> {
        let class =
            stream.class.packet_context.as_deref().filter(|_| stream.plans.has_named_fields)?;
        let context = Value::read(&mut Tape::new(&self.tape[header_words..], view.bytes), class);
        let number = |name| u64::try_from(context.get(name)?.as_integer()?).ok();
        let count = class.members().iter().find(|it| &*it.name == PACKET_COUNT);
        let bits = count
            .and_then(|it| it.class.bits())
            .filter(|_| self.roles.value(Role::PacketSequenceNumber).is_none());
        if let Some((value, bits)) = number(PACKET_COUNT).zip(bits) {
            let reading = Reading { value, length: bits.length.min(64), position: 0 };
            self.roles.apply(RoleSet::new(&[Role::PacketSequenceNumber]), reading);
        }
        let scheme = |name| Some((name, number(name).filter(|&scheme| scheme != 0)?));
        scheme(COMPRESSION).or_else(|| scheme(ENCRYPTION))
    }
}

//! The header and the context of a packet (§6.1).

use ctf2_model::Role;

use super::classes::{Classes, Stream};
use super::{Machine, Mark, Stop, View};
use crate::roles::{MAGIC, Roles};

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
        self.position = self.run::<true>(&stream.plans.packet_context, view, position)?;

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
        })
    }
}

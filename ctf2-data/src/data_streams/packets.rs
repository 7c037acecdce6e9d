//! Goes from packet to packet of a part, and decodes no event record.

use std::ops::Range;

use ctf2_model::Role;

use super::Part;
use crate::Error;
use crate::reader::{Item, Reader};

/// What orders the packets of a data stream: the time at which one begins, and its number.
pub(super) type Order = (Option<u64>, Option<u64>);

/// A packet, as its header and context tell of it.
#[derive(Clone)]
pub(super) struct PacketFacts {
    /// The ID of its data stream class, and that of its data stream.
    pub(super) ids: (u64, Option<u64>),
    pub(super) clock_runs_on: bool,
    pub(super) order: Order,
    /// The offsets at which it starts, and at which it says that it ends.
    pub(super) offset: u64,
    pub(super) end: u64,
    /// The number of packets before it in its file.
    pub(super) number: u64,
    /// The offsets of the whole bytes that its event records take.
    pub(super) records: Range<u64>,
}

pub(super) struct Packets<'t>(Reader<'t>);

impl<'t> Packets<'t> {
    pub(super) fn new(part: &Part<'t>) -> Self {
        Self(Reader::quiet(part))
    }

    /// The next packet that is sound. The passes that follow report the others.
    pub(super) fn next(&mut self) -> Result<Option<PacketFacts>, Error> {
        let reader = &mut self.0;
        let (Some(Item::Packet), Some(packet)) = (reader.next()?, reader.packet) else {
            return Ok(None);
        };
        let clock_runs_on = packet.stream.plans.clock_runs_on;
        // The low bits of a clock that runs on say nothing about order.
        let begin = packet.begin.filter(|_| !clock_runs_on);
        let offset = reader.offset;
        let facts = PacketFacts {
            ids: (packet.stream.class.id.0, reader.role(Role::DataStreamId)),
            clock_runs_on,
            order: (begin, reader.role(Role::PacketSequenceNumber)),
            offset,
            end: packet.total_length.map_or(u64::MAX, |bits| offset + bits / 8),
            number: reader.number,
            records: offset + reader.machine.position.div_ceil(8)..offset + reader.limit() / 8,
        };
        reader.skip_packet();
        Ok(Some(facts))
    }
}

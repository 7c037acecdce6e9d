//! The bytes in which the cause of a fault is looked for.

use crate::Error;
use crate::decode::{Machine, Mark, Packet};
use crate::reader::{Item, Reader};
use crate::resync::{Horizon, Scout};
use crate::window::Window;

/// How much to look at from the fault on.
const SAMPLE_BYTES: u64 = 64 << 10;
const MOST_PACKETS: usize = 32;

/// Some event records of one packet.
pub(super) struct Stretch<'t> {
    window: Window,
    machine: Machine,
    pub(super) packet: Packet<'t>,
    /// The offset of the packet, and the position at which its records end.
    offset: u64,
    limit: u64,
    pub(super) start: Mark,
}

impl<'t> Stretch<'t> {
    /// Up to `size` bytes of the packet that `reader` is in, from `start` on.
    pub(super) fn new(
        reader: &Reader<'t>,
        packet: Packet<'t>,
        start: Mark,
        size: u64,
    ) -> Result<Self, Error> {
        let window = Window::new(reader.file, reader.offset + start.position / 8, size)?;
        let (offset, limit) = (reader.offset, reader.limit());
        Ok(Self { window, machine: reader.machine.without_tape(), packet, offset, limit, start })
    }

    /// The sample is all that will be looked at, so a scout finds nothing beyond it.
    pub(super) fn scout(&self) -> Scout<'_> {
        Scout {
            machine: self.machine.clone(),
            stream: self.packet.stream,
            view: self.window.view(self.offset, self.limit),
            horizon: Horizon::End,
            is_unframed: self.packet.content_length.is_none(),
            latest: self.packet.latest,
        }
    }

    /// Whether it reaches the stated end of its packet's content, where a record must end too.
    pub(super) fn is_closed(&self) -> bool {
        self.packet.content_length == Some(self.window.view(self.offset, self.limit).limit)
    }

    /// Its bytes, which may run on into the next packets.
    pub(super) fn bytes(&self) -> &[u8] {
        self.window.bytes()
    }
}

/// The rest of the packet of `reader` from `start` on, and then the packets of its class that follow.
pub(super) fn sample<'t>(
    reader: &Reader<'t>,
    packet: Packet<'t>,
    start: Mark,
    fault: Mark,
) -> Result<Vec<Stretch<'t>>, Error> {
    let before = (fault.position - start.position) / 8;
    let mut stretches = vec![Stretch::new(reader, packet, start, before + SAMPLE_BYTES)?];
    let end = reader.offset + fault.position / 8 + SAMPLE_BYTES;
    let Some(mut later) = reader.at_next_packet().filter(|_| !reader.file.is_live()) else {
        return Ok(stretches);
    };
    while stretches.len() < MOST_PACKETS
        && later.offset < end
        && later.next()? == Some(Item::Packet)
    {
        if let Some(next) = later.packet.filter(|it| it.stream.index == packet.stream.index) {
            let size = (later.limit() / 8 + 1).min(end.saturating_sub(later.offset));
            stretches.push(Stretch::new(&later, next, later.machine.mark(), size)?);
        }
        later.skip_packet();
    }
    Ok(stretches)
}

//! The counts of streams, packets, events and losses.

use std::fmt;
use std::ops::AddAssign;

use ctf2_diagnostics::wording::counted;

/// How much of a trace was decoded, and how much its tracer says that it lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Data streams. One can have several files.
    pub streams: u64,
    /// Packets whose header and context are sound.
    pub packets: u64,
    /// Event records.
    pub events: u64,
    /// Event records that the tracer dropped.
    pub discarded_events: u64,
    /// Packets that the sequence numbers pass over.
    pub lost_packets: u64,
    /// Bytes that were not read as events, because of a fault.
    pub unread_bytes: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.streams += other.streams;
        self.packets += other.packets;
        self.events += other.events;
        self.discarded_events = self.discarded_events.saturating_add(other.discarded_events);
        self.lost_packets = self.lost_packets.saturating_add(other.lost_packets);
        self.unread_bytes += other.unread_bytes;
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (streams, packets) = (counted(self.streams, "stream"), counted(self.packets, "packet"));
        write!(f, "{streams}, {packets}, {}", counted(self.events, "event"))?;
        let losses = [
            (self.discarded_events, "discarded event"),
            (self.lost_packets, "lost packet"),
            (self.unread_bytes, "unread byte"),
        ];
        let mut losses = losses.into_iter().filter(|&(count, _)| count > 0);
        losses.try_for_each(|(count, noun)| write!(f, ", {}", counted(count, noun)))
    }
}

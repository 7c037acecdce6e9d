//! Places at which events are missing.

use crate::clock;
use crate::decode::Stream;
use crate::reader::Reader;
use crate::time_range::TimeRange;

/// A place in a data stream at which events are missing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss<'t> {
    /// The [name](crate::Trace::name) of its trace.
    pub trace: &'t str,
    /// The name of its file within the trace.
    pub file: &'t str,
    /// The events that the tracer counted as discarded. Those in lost packets and bytes are unknown.
    pub events: u64,
    /// The packets that the sequence numbers pass over.
    pub packets: u64,
    /// The bytes that were not read as events.
    pub bytes: u64,
    /// The offset of the first of those in the file.
    pub byte_offset: Option<u64>,
    /// The time after which it happened, if that is known: nanoseconds from the origin of the clock.
    pub begin_ns: Option<i128>,
    /// The time by which it had happened, if that is known.
    pub end_ns: Option<i128>,
}

/// A loss as a reader gathers it, with its times in cycles.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lost {
    pub(crate) events: u64,
    pub(crate) packets: u64,
    pub(crate) bytes: u64,
    pub(crate) byte_offset: Option<u64>,
    pub(crate) begin: Option<u64>,
    pub(crate) end: Option<u64>,
}

impl Lost {
    pub(crate) fn add_bytes(&mut self, offset: u64, count: u64, begin: Option<u64>) {
        self.bytes += count;
        self.byte_offset.get_or_insert(offset);
        self.begin = self.begin.or(begin);
    }

    /// Adds what the context of a packet tells.
    pub(crate) fn add_counts(&mut self, later: Self) {
        self.events = self.events.saturating_add(later.events);
        self.packets = self.packets.saturating_add(later.packets);
        (self.begin, self.end) = (self.begin.or(later.begin), later.end);
    }

    /// Whether it may have happened within `range`.
    pub(crate) fn meets(&self, range: &TimeRange, stream: Stream) -> bool {
        let Some(clock) = &stream.class.default_clock_class else { return range.is_all() };
        range.meets(clock, self.begin.unwrap_or(0), self.end.unwrap_or(u64::MAX))
    }

    /// The loss for users, as `reader` has found it.
    pub(crate) fn told<'t>(self, reader: &Reader<'t>) -> Loss<'t> {
        let clock = reader.stream.and_then(|it| it.class.default_clock_class.as_ref());
        let ns = |cycles: Option<u64>| Some(clock::nanoseconds(clock?, cycles?));
        let Self { events, packets, bytes, byte_offset, begin, end } = self;
        // After a restart the times on both sides make no span.
        let (begin_ns, end_ns) = (ns(begin), ns(end.filter(|_| begin <= end)));
        let (trace, file) = (reader.trace.name(), &*reader.file.name);
        Loss { trace, file, events, packets, bytes, byte_offset, begin_ns, end_ns }
    }
}

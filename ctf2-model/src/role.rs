//! Roles (§5.6.1, §5.8.1).

use crate::Scope;
use crate::keyword::keywords;

/// The roles of a field class, in their source order.
pub type Roles = Vec<Role>;

keywords! {
    /// What a field means to a reader. Only roles give meaning; names never do.
    #[non_exhaustive]
    pub enum Role {
        /// Always 0xC1FC1FC1, and the first field of a packet.
        PacketMagicNumber = "packet-magic-number",
        /// Equals the preamble's UUID.
        MetadataStreamUuid = "metadata-stream-uuid",
        /// Selects the data stream class.
        DataStreamClassId = "data-stream-class-id",
        /// Tells the data streams of one class apart.
        DataStreamId = "data-stream-id",
        /// The length of the packet in bits, padding included.
        PacketTotalLength = "packet-total-length",
        /// The length of the packet in bits, padding excluded.
        PacketContentLength = "packet-content-length",
        /// The position of the packet in its data stream.
        PacketSequenceNumber = "packet-sequence-number",
        /// How many event records the data stream had dropped by the end of the packet.
        DiscardedEventRecordCounterSnapshot = "discarded-event-record-counter-snapshot",
        /// The value of the default clock at the end of the packet.
        PacketEndDefaultClockTimestamp = "packet-end-default-clock-timestamp",
        /// Updates the default clock: the beginning of a packet, or the time of an event record.
        DefaultClockTimestamp = "default-clock-timestamp",
        /// Selects the event record class.
        EventRecordClassId = "event-record-class-id",
    }
}

impl Role {
    /// The scopes in which a field may have this role.
    pub const fn scopes(self) -> &'static [Scope] {
        match self {
            Self::PacketMagicNumber
            | Self::MetadataStreamUuid
            | Self::DataStreamClassId
            | Self::DataStreamId => &[Scope::PacketHeader],
            Self::PacketTotalLength
            | Self::PacketContentLength
            | Self::PacketSequenceNumber
            | Self::DiscardedEventRecordCounterSnapshot
            | Self::PacketEndDefaultClockTimestamp => &[Scope::PacketContext],
            Self::DefaultClockTimestamp => &[Scope::PacketContext, Scope::EventRecordHeader],
            Self::EventRecordClassId => &[Scope::EventRecordHeader],
        }
    }
}

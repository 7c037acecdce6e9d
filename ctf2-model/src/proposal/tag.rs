//! Field tags (tables 27, 28, 30, 32, 33, 36 and 37).

use serde::Serialize;

use super::object::open_object;
use super::read::{FromObject, Object, Shaped, fault};
use super::{AbsolutePath, UnknownProperties};
use crate::keyword::keywords;

macro_rules! tags {
    ($($(#[doc = $doc:literal])+ $variant:ident($properties:ident) = $name:literal,)+) => {
        /// Gives a field a meaning to readers. Only tags give meaning; names never do.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(tag = "tag")]
        #[non_exhaustive]
        pub enum Tag {
            $($(#[doc = $doc])+ #[serde(rename = $name)] $variant($properties),)+
        }

        impl Tag {
            #[cfg(feature = "schema")]
            pub(crate) const SCHEMAS: &[crate::schema::Kind] =
                &[$(crate::schema::Kind::of::<$properties>($name, concat!($($doc),+))),+];

            /// The values that the `tag` property can have.
            pub const NAMES: &[&str] = &[$($name),+];

            /// The `tag` property.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)+
                }
            }

            /// The way to the tagged field.
            pub fn path(&self) -> &AbsolutePath {
                match self {
                    $(Self::$variant(tag) => &tag.path,)+
                }
            }
        }

        impl FromObject for Tag {
            fn take(object: &mut Object<'_>) -> Shaped<Self> {
                match object.required::<String>("tag")?.as_str() {
                    $($name => $properties::take(object).map(Self::$variant),)+
                    other => Err(fault(object.node, format_args!("unknown tag `{other}`"))),
                }
            }
        }
    };
}

tags! {
    /// The first field of a packet, always 0xC1FC1FC1.
    Magic(PlainTag) = "magic",
    /// Equals the UUID of the trace class.
    Uuid(PlainTag) = "uuid",
    /// Selects the data stream class.
    DataStreamClassId(PlainTag) = "data-stream-class-id",
    /// Tells data streams apart.
    DataStreamId(PlainTag) = "data-stream-id",
    /// The size of the packet in bits, padding included.
    PacketTotalSize(PlainTag) = "packet-total-size",
    /// The size of the packet in bits, padding excluded.
    PacketContentSize(PlainTag) = "packet-content-size",
    /// The position of the packet in its data stream.
    PacketSequenceNumber(PlainTag) = "packet-sequence-number",
    /// How many event records the data stream had dropped by the end of the packet.
    DiscardedEventRecordCount(DiscardedCountTag) = "discarded-event-record-count",
    /// Updates a clock once the whole packet is decoded.
    UpdateDataStreamClockAfterPacket(ClockTag) = "update-data-stream-clock-after-packet",
    /// Updates a clock as soon as the field is decoded.
    UpdateDataStreamClockNow(ClockTag) = "update-data-stream-clock-now",
    /// Selects the event record class.
    EventRecordClassId(PlainTag) = "event-record-class-id",
}

open_object! {
    /// A tag that has only a path (table 27).
    pub struct PlainTag {
        required {
            /// The way to the tagged field.
            path: AbsolutePath,
        }
    }
}

open_object! {
    /// Marks a counter of discarded event records (table 28).
    pub struct DiscardedCountTag {
        required {
            /// The way to the tagged field.
            path: AbsolutePath,
            /// Why the event records were discarded.
            reason: DiscardReason,
        }
    }
}

keywords! {
    /// Why a producer discards event records.
    #[non_exhaustive]
    pub enum DiscardReason {
        /// As for the `events_discarded` field of CTF 1.8.
        Legacy = "legacy",
    }
}

open_object! {
    /// Marks a field that updates a data stream clock (tables 36 and 37).
    pub struct ClockTag {
        required {
            /// The way to the tagged field.
            path: AbsolutePath,
            /// The name of an earlier data stream clock class.
            data_stream_clock_class_name: String,
        }
    }
}

//! The five fragments (tables 26, 29, 31, 34 and 35).

use serde::Serialize;

use super::object::annotated_object;
use super::read::{FromObject, Object, Shaped, fault};
use super::{FieldType, Integer, Scope, Tag, UnknownProperties, UserAttrs};
use crate::keyword::keywords;
use crate::object::variants_from;

macro_rules! fragments {
    ($($(#[doc = $doc:literal])+ $kind:ident = $name:literal,)+) => {
        /// One object of the metadata array.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(tag = "fragment")]
        #[non_exhaustive]
        pub enum Fragment {
            $($(#[doc = $doc])+ #[serde(rename = $name)] $kind($kind),)+
        }

        impl Fragment {
            #[cfg(feature = "schema")]
            pub(crate) const SCHEMAS: &[crate::schema::Kind] =
                &[$(crate::schema::Kind::of::<$kind>($name, concat!($($doc),+))),+];

            /// The values that the `fragment` property can have.
            pub const KINDS: &[&str] = &[$($name),+];
        }

        variants_from!(Fragment: $($kind => $kind),+);

        impl FromObject for Fragment {
            fn take(object: &mut Object<'_>) -> Shaped<Self> {
                match object.required::<String>("fragment")?.as_str() {
                    $($name => $kind::take(object).map(Self::$kind),)+
                    other => Err(fault(object.node, format_args!("unknown fragment `{other}`"))),
                }
            }
        }
    };
}

fragments! {
    /// A name for a field type.
    FieldTypeAlias = "field-type-alias",
    /// What all data streams have in common.
    TraceClass = "trace-class",
    /// Describes clocks.
    DataStreamClockClass = "data-stream-clock-class",
    /// Describes data streams.
    DataStreamClass = "data-stream-class",
    /// Describes event records.
    EventRecordClass = "event-record-class",
}

impl Fragment {
    /// The field types of the scopes that this fragment defines, in decoding order.
    pub fn scopes(&self) -> impl Iterator<Item = (Scope, &FieldType)> {
        let (first, types) = match self {
            Self::TraceClass(it) => {
                (Scope::TracePacketHeader, [&it.packet_header_field_type, &None, &None])
            }
            Self::DataStreamClass(it) => (
                Scope::DataStreamPacketContext,
                [
                    &it.packet_context_field_type,
                    &it.event_record_header_field_type,
                    &it.event_record_context_field_type,
                ],
            ),
            Self::EventRecordClass(it) => {
                (Scope::EventRecordContext, [&it.context_field_type, &it.payload_field_type, &None])
            }
            _ => (Scope::TracePacketHeader, [&None; 3]),
        };
        let scopes = Scope::ALL[first as usize..].iter().zip(types);
        scopes.filter_map(|(&scope, field_type)| Some((scope, field_type.as_ref()?)))
    }
}

type Tags = Vec<Tag>;

annotated_object! {
    /// Names a field type for later fragments (table 26).
    pub struct FieldTypeAlias {
        required {
            /// The name, unique among the aliases.
            name: String,
            /// What the name stands for.
            field_type: FieldType,
        }
    }
}

keywords! {
    /// What the byte order `default` stands for.
    pub enum DefaultByteOrder {
        /// Most significant byte first.
        Big = "be",
        /// Least significant byte first.
        Little = "le",
    }
}

annotated_object! {
    /// What all data streams of a trace have in common (table 29).
    #[derive(Default)]
    pub struct TraceClass {
        optional {
            /// The byte order of the field types that state none. Without it, all must state one.
            default_byte_order: DefaultByteOrder,
            /// The UUID of the trace, in canonical form.
            uuid: String,
            /// The type of the field with which every packet starts.
            packet_header_field_type: FieldType,
        }
        defaulted {
            /// The meanings of fields of the packet header.
            tags: Tags,
        }
    }
}

annotated_object! {
    /// Describes data stream clocks (table 35).
    pub struct DataStreamClockClass {
        required {
            /// What tags refer to. Unique among the clock classes.
            name: String,
            /// Cycles a second, at least 1.
            freq: Integer,
        }
        optional {
            /// The UUID of the class, in canonical form.
            uuid: String,
            /// The error, in cycles. By default 0.
            error_cycles: Integer,
        }
        defaulted {
            /// The whole seconds of the offset.
            offset_seconds: Integer,
            /// The further cycles of the offset.
            offset_cycles: Integer,
            /// Whether the clocks are a global reference, even across UUIDs.
            is_absolute: bool,
        }
    }
}

annotated_object! {
    /// Describes data streams (table 31).
    #[derive(Default)]
    pub struct DataStreamClass {
        optional {
            /// The ID that packets give, unique among the data stream classes. By default 0.
            id: Integer,
            /// The type of the field that follows the header of a packet.
            packet_context_field_type: FieldType,
            /// The type of the field with which every event record starts.
            event_record_header_field_type: FieldType,
            /// The type of the field that follows the header of every event record.
            event_record_context_field_type: FieldType,
        }
        defaulted {
            /// The meanings of fields of this fragment's scopes.
            tags: Tags,
        }
    }
}

annotated_object! {
    /// Describes event records (table 34).
    #[derive(Default)]
    pub struct EventRecordClass {
        optional {
            /// The ID that event records give, unique within the data stream class. By default 0.
            id: Integer,
            /// The `id` of an earlier data stream class, to which this one belongs. By default 0.
            parent_data_stream_class_id: Integer,
            /// The type of the field that follows the data stream's event record context.
            context_field_type: FieldType,
            /// The type of the field with which the event record ends.
            payload_field_type: FieldType,
        }
        defaulted {
            /// The meanings of fields of this fragment's scopes.
            tags: Tags,
        }
    }
}

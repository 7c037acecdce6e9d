//! The six fragments (§5.4 to §5.9).

use std::fmt;

use serde::de::{Error, MapAccess};
use serde::{Deserialize, Serialize};

use crate::deserialize::{
    FromProperties, Id, Properties, ReadValue, deserialize_objects, read_value,
};
use crate::object::{annotated_object, joined, variants_from};
use crate::{Attributes, ClockClass, Extensions, FieldClass, Integer, Map, ReadError, Scope, Uuid};

/// Declares [`Fragment`] and everything that is the same for each of its kinds.
macro_rules! fragments {
    ($($(#[doc = $doc:literal])+ $kind:ident = $name:literal,)+) => {
        /// One JSON object of a metadata stream.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(tag = "type")]
        #[non_exhaustive]
        pub enum Fragment {
            $($(#[doc = $doc])+ #[serde(rename = $name)] $kind($kind),)+
        }

        impl Fragment {
            #[cfg(feature = "schema")]
            pub(crate) const SCHEMAS: &[crate::schema::Kind] =
                &[$(crate::schema::Kind::named::<$kind>($name)),+];

            /// Unstable: for each value of `type`, the keys that such an object can have, `type`
            /// included.
            pub const KEYS_BY_TYPE: &[(&str, &[&str])] =
                &[$(($name, joined!(&["type"], $kind::KEYS))),+];
        }

        variants_from!(Fragment: $($kind => $kind),+);

        impl FromProperties for Fragment {
            fn reader<'de, A: MapAccess<'de>>(key: &str) -> Option<ReadValue<A, A::Error>> {
                match key {
                    "type" => Some(read_value::<String, A>),
                    "id" => Some(read_value::<Id, A>),
                    _ => None$(.or_else(|| $kind::reader::<A>(key)))+,
                }
            }

            fn take<E: Error>(found: &mut Properties) -> Result<Self, E> {
                match found.type_name()?.as_str() {
                    $($name => $kind::take(found).map(Self::$kind),)+
                    other => Err(E::custom(format_args!("unknown fragment type `{other}`"))),
                }
            }
        }
    };
}

fragments! {
    /// The first fragment.
    Preamble = "preamble",
    /// A name for a field class.
    FieldClassAlias = "field-class-alias",
    /// What all data streams have in common.
    TraceClass = "trace-class",
    /// Describes clocks.
    ClockClass = "clock-class",
    /// Describes data streams.
    DataStreamClass = "data-stream-class",
    /// Describes event records.
    EventRecordClass = "event-record-class",
}

deserialize_objects!(Fragment);

impl Fragment {
    /// The field classes of the scopes that this fragment defines, in decoding order.
    pub fn scopes(&self) -> impl Iterator<Item = (Scope, &FieldClass)> {
        Scope::ALL.iter().filter_map(|&scope| Some((scope, self.scope(scope)?)))
    }

    fn scope(&self, scope: Scope) -> Option<&FieldClass> {
        let class = match (self, scope) {
            (Self::TraceClass(it), Scope::PacketHeader) => &it.packet_header_field_class,
            (Self::DataStreamClass(it), Scope::PacketContext) => &it.packet_context_field_class,
            (Self::DataStreamClass(it), Scope::EventRecordHeader) => {
                &it.event_record_header_field_class
            }
            (Self::DataStreamClass(it), Scope::EventRecordCommonContext) => {
                &it.event_record_common_context_field_class
            }
            (Self::EventRecordClass(it), Scope::EventRecordSpecificContext) => {
                &it.specific_context_field_class
            }
            (Self::EventRecordClass(it), Scope::EventRecordPayload) => &it.payload_field_class,
            _ => return None,
        };
        class.as_ref()
    }
}

/// The version of the format, which is always 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct Version;

impl TryFrom<u64> for Version {
    type Error = ReadError;

    fn try_from(number: u64) -> Result<Self, Self::Error> {
        (number == u64::from(Self))
            .then_some(Self)
            .ok_or_else(|| ReadError::new("the version is 2"))
    }
}

impl From<Version> for u64 {
    fn from(_: Version) -> Self {
        2
    }
}

annotated_object! {
    /// The first fragment of a metadata stream (§5.4). Its extensions declare those in use.
    pub struct Preamble {
        required {
            /// The major version of the format: 2.
            version: Version,
        }
        optional {
            /// The UUID of the metadata stream, which packets may repeat.
            uuid: Uuid,
        }
    }
}

impl Default for Preamble {
    fn default() -> Self {
        Self::new(Version)
    }
}

annotated_object! {
    /// Names a field class for later fragments (§5.5).
    pub struct FieldClassAlias {
        required {
            /// The name, unique among the aliases.
            name: String,
            /// What the name stands for.
            field_class: FieldClass,
        }
    }
}

/// Facts about the place where a trace was made.
pub type Environment = Map<EnvironmentValue>;

/// The value of an environment entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a string or an integer from -2^63 to 2^64-1")]
pub enum EnvironmentValue {
    /// An integer.
    Integer(Integer),
    /// A string.
    String(String),
}

variants_from!(EnvironmentValue: &str => String, String => String);

impl<T: Into<Integer>> From<T> for EnvironmentValue {
    fn from(integer: T) -> Self {
        Self::Integer(integer.into())
    }
}

annotated_object! {
    /// What all data streams of a trace have in common (§5.6).
    #[derive(Default)]
    pub struct TraceClass {
        optional {
            /// The namespace of `name` and `uid`.
            namespace: String,
            /// The name of the class.
            name: String,
            /// Tells this class from others of the same namespace and name.
            uid: String,
            /// The structure with which every packet starts.
            packet_header_field_class: FieldClass,
        }
        defaulted {
            /// Facts about the place where the trace was made, with no defined meaning.
            environment: Environment,
        }
    }
}

macro_rules! id {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize
        )]
        #[serde(transparent)]
        pub struct $name(pub u64);

        impl From<u64> for $name {
            fn from(id: u64) -> Self {
                Self(id)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id! {
    /// The numeric ID of a data stream class.
    DataStreamClassId
}

id! {
    /// The numeric ID of an event record class, within its data stream class.
    EventRecordClassId
}

annotated_object! {
    /// Describes data streams (§5.8).
    pub struct DataStreamClass {
        required {
            /// The ID that packets give, unique among the data stream classes.
            #[serde(default)]
            id: DataStreamClassId,
        }
        optional {
            /// The namespace of `name` and `uid`.
            namespace: String,
            /// The name of the class.
            name: String,
            /// Tells this class from others of the same namespace and name.
            uid: String,
            /// The `id` of an earlier clock class, which timestamp roles refer to.
            default_clock_class_id: String,
            /// The structure that follows the header of a packet.
            packet_context_field_class: FieldClass,
            /// The structure with which every event record starts.
            event_record_header_field_class: FieldClass,
            /// The structure that follows the header of every event record.
            event_record_common_context_field_class: FieldClass,
        }
    }
}

annotated_object! {
    /// Describes event records (§5.9).
    pub struct EventRecordClass {
        required {
            /// The ID that event records give, unique within the data stream class.
            #[serde(default)]
            id: EventRecordClassId,
        }
        optional {
            /// The namespace of `name` and `uid`.
            namespace: String,
            /// The name of the class.
            name: String,
            /// Tells this class from others of the same namespace and name.
            uid: String,
            /// The structure that follows the common context.
            specific_context_field_class: FieldClass,
            /// The structure with which the event record ends.
            payload_field_class: FieldClass,
        }
        defaulted {
            /// The `id` of an earlier data stream class, to which this class belongs.
            data_stream_class_id: DataStreamClassId,
        }
    }
}

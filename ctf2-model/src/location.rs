//! Field locations (§5.3.1).

use serde::{Deserialize, Serialize};

use crate::deserialize::deserialize_objects;
use crate::keyword::keywords;
use crate::object::{object, variants_from};

keywords! {
    /// One of the six root structures of a packet or an event record, in decoding order.
    pub enum Scope {
        /// The header of a packet.
        PacketHeader = "packet-header",
        /// The context of a packet.
        PacketContext = "packet-context",
        /// The header of an event record.
        EventRecordHeader = "event-record-header",
        /// The context that all event records of a data stream have.
        EventRecordCommonContext = "event-record-common-context",
        /// The context that the event records of one class have.
        EventRecordSpecificContext = "event-record-specific-context",
        /// The payload of an event record.
        EventRecordPayload = "event-record-payload",
    }
}

impl Scope {
    /// The fragment property that holds the field class of this scope.
    pub const fn property(self) -> &'static str {
        match self {
            Self::PacketHeader => "packet-header-field-class",
            Self::PacketContext => "packet-context-field-class",
            Self::EventRecordHeader => "event-record-header-field-class",
            Self::EventRecordCommonContext => "event-record-common-context-field-class",
            Self::EventRecordSpecificContext => "specific-context-field-class",
            Self::EventRecordPayload => "payload-field-class",
        }
    }
}

type Path = Vec<PathElement>;

object! {
    /// The way from a field to the earlier one that gives its length or selects its content.
    #[derive(Hash)]
    pub struct FieldLocation {
        required {
            /// Member names to enter, and `null` to step out. It ends with a name.
            path: Path,
        }
        optional {
            /// The scope in which the path starts. By default it starts in the nearest structure
            /// around the dependent field.
            origin: Scope,
        }
    }
}

deserialize_objects!(FieldLocation);

impl FieldLocation {
    /// A location that starts in the nearest structure around the dependent field.
    pub fn relative(path: impl IntoIterator<Item = impl Into<PathElement>>) -> Self {
        Self::new(path.into_iter().map(Into::into).collect::<Path>())
    }

    /// A location that starts in the root structure of `origin`.
    pub fn absolute(origin: Scope, path: impl IntoIterator<Item = impl Into<PathElement>>) -> Self {
        Self::relative(path).origin(origin)
    }
}

/// One step of a field location.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a member name or null")]
pub enum PathElement {
    /// Into the member of this name.
    Member(String),
    /// Out to the enclosing structure: `null` in JSON.
    Parent,
}

variants_from!(PathElement: &str => Member, String => Member);

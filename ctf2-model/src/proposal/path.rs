//! Scopes and field paths (table 4).

use serde::Serialize;

use super::UnknownProperties;
use super::object::open_object;
use super::read::{Read, Shaped};
use crate::keyword::keywords;
use crate::object::variants_from;
use crate::outline::Node;

keywords! {
    /// One of the six root fields of a packet or an event record, in decoding order.
    pub enum Scope {
        /// The header of a packet.
        TracePacketHeader = "trace-packet-header",
        /// The context of a packet.
        DataStreamPacketContext = "data-stream-packet-context",
        /// The header of an event record.
        DataStreamEventRecordHeader = "data-stream-event-record-header",
        /// The context that all event records of a data stream have.
        DataStreamEventRecordContext = "data-stream-event-record-context",
        /// The context that the event records of one class have.
        EventRecordContext = "event-record-context",
        /// The payload of an event record.
        EventRecordPayload = "event-record-payload",
    }
}

impl Scope {
    /// The fragment property that holds the field type of this scope.
    pub const fn property(self) -> &'static str {
        match self {
            Self::TracePacketHeader => "packet-header-field-type",
            Self::DataStreamPacketContext => "packet-context-field-type",
            Self::DataStreamEventRecordHeader => "event-record-header-field-type",
            Self::DataStreamEventRecordContext => "event-record-context-field-type",
            Self::EventRecordContext => "context-field-type",
            Self::EventRecordPayload => "payload-field-type",
        }
    }
}

impl From<crate::Scope> for Scope {
    fn from(scope: crate::Scope) -> Self {
        Self::ALL[scope as usize]
    }
}

impl From<Scope> for crate::Scope {
    fn from(scope: Scope) -> Self {
        Self::ALL[scope as usize]
    }
}

type Names = Vec<String>;

open_object! {
    /// The way to a field from the root of a scope.
    pub struct AbsolutePath {
        required {
            /// The scope in which the path starts.
            scope: Scope,
            /// The names of the structure and union fields to enter. With none, the scope's field.
            path: Names,
        }
    }
}

impl AbsolutePath {
    /// The path that follows `names` from the root of `scope`.
    pub fn from_names(scope: Scope, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(scope, names.into_iter().map(Into::into).collect::<Names>())
    }
}

/// The way from a sequence or a variant to the earlier field that gives its length or its tag.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum FieldPath {
    /// Field names. The first is sought among the earlier fields of the enclosing structure or
    /// union, and then outward.
    Relative(Vec<String>),
    /// Field names from the root of a scope.
    Absolute(AbsolutePath),
}

impl FieldPath {
    /// The relative path that follows `names`.
    pub fn relative(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Relative(names.into_iter().map(Into::into).collect())
    }
}

variants_from!(FieldPath: AbsolutePath => Absolute);

impl Read for FieldPath {
    fn read(node: &Node<'_>) -> Shaped<Self> {
        if node.text.starts_with('{') {
            AbsolutePath::read(node).map(Self::Absolute)
        } else {
            Names::read(node).map(Self::Relative)
        }
    }
}

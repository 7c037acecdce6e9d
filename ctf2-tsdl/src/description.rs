//! What a TSDL text says once its type names are resolved and its attributes read.

use std::borrow::Cow;
use std::ops::Range;

use ctf2_diagnostics::Span;
use ctf2_model::{ByteOrder, ClockClass, EnvironmentValue, Uuid};

use crate::preserved_details::Callsite;
use crate::table::Table;
use crate::types::{TypeId, Types};

#[derive(Debug, Default)]
pub(crate) struct Description<'a> {
    pub(crate) types: Types<'a>,
    pub(crate) trace: Option<Trace>,
    /// The entries of `env`. A value is `None` if it had an error.
    pub(crate) environment: Table<'a, Option<EnvironmentValue>>,
    pub(crate) clocks: Table<'a, Clock>,
    pub(crate) streams: Vec<Stream>,
    pub(crate) events: Vec<Event<'a>>,
    pub(crate) callsites: Vec<Callsite<'a>>,
    /// Ranges of type IDs that lowering skips: repeated definitions and useless declarations.
    pub(crate) ignored: Vec<Range<usize>>,
    /// Whether an error may have hidden a block. If so, missing blocks are not reported.
    pub(crate) has_gaps: bool,
}

/// The value of an attribute.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Setting<T> {
    Absent,
    /// The value had an error, or may have been in text that was skipped after an error.
    Broken,
    Given(T, Span),
}

impl<T> Setting<T> {
    pub(crate) fn value(self) -> Option<T> {
        match self {
            Self::Given(value, _) => Some(value),
            _ => None,
        }
    }

    /// The value or its default, unless it is in error.
    pub(crate) fn or(self, default: T) -> Option<T> {
        match self {
            Self::Absent => Some(default),
            other => other.value(),
        }
    }
}

/// The type of a scope, and where the scope is named.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Root {
    pub(crate) ty: TypeId,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Trace {
    pub(crate) keyword: Span,
    pub(crate) span: Span,
    pub(crate) byte_order: Setting<ByteOrder>,
    pub(crate) uuid: Setting<Uuid>,
    pub(crate) packet_header: Option<Root>,
}

/// The name of a CTF 2 property, and the span of the TSDL value that set it, if any.
pub(crate) type Property = (&'static str, Option<Span>);

#[derive(Debug)]
pub(crate) struct Clock {
    pub(crate) class: ClockClass,
    pub(crate) properties: [Property; 6],
}

#[derive(Debug)]
pub(crate) struct Stream {
    pub(crate) keyword: Span,
    pub(crate) id: Setting<u64>,
    pub(crate) packet_context: Option<Root>,
    pub(crate) event_header: Option<Root>,
    pub(crate) event_context: Option<Root>,
}

#[derive(Debug)]
pub(crate) struct Event<'a> {
    pub(crate) keyword: Span,
    pub(crate) name: Option<Cow<'a, str>>,
    pub(crate) id: Setting<u64>,
    pub(crate) stream_id: Setting<u64>,
    pub(crate) log_level: Option<i64>,
    pub(crate) emf_uri: Option<Cow<'a, str>>,
    pub(crate) context: Option<Root>,
    pub(crate) fields: Option<Root>,
    pub(crate) properties: [Property; 3],
}

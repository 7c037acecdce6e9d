//! Typed serde models of Common Trace Format 2 metadata (CTF2-SPEC-2.0).
//!
//! A tracer describes its data streams in Rust, and writes the `metadata` file:
//!
//! ```
//! use ctf2_model::*;
//!
//! let unsigned = |length| {
//!     FixedLengthUnsignedInteger::new(Bits::little_endian(length).alignment(Alignment::BYTE))
//! };
//! let header = Structure::new()
//!     .member("id", unsigned(8).roles([Role::EventRecordClassId]))
//!     .member("time", unsigned(32).roles([Role::DefaultClockTimestamp]));
//! // Babeltrace 2.1 needs the time at which each packet begins.
//! let context = Structure::new().member("begin", unsigned(64).roles([Role::DefaultClockTimestamp]));
//! let stream = DataStreamClass::new(0)
//!     .default_clock_class_id("tick")
//!     .packet_context_field_class(context)
//!     .event_record_header_field_class(header);
//! let payload = Structure::new()
//!     .member("rpm", "u16")
//!     .member("celsius", FixedLengthFloatingPointNumber::new(Bits::little_endian(32)))
//!     .member("primed", FixedLengthBoolean::new(Bits::little_endian(8)))
//!     .member("count", unsigned(8))
//!     .member("samples", DynamicLengthArray::new(FieldLocation::relative(["count"]), "u16"));
//!
//! let metadata = Metadata::new()
//!     .with(Preamble::default())
//!     .with(FieldClassAlias::new("u16", unsigned(16)))
//!     .with(ClockClass::new("tick", 32_768))
//!     .with(stream)
//!     .with(EventRecordClass::new(1).name("pump_on").payload_field_class(payload));
//!
//! let text = metadata.to_text(Spacing::Pretty)?;
//! assert_eq!(Metadata::from_bytes(text.as_bytes())?, metadata);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The types hold the *shape* of metadata. Whether it makes sense (aliases exist, locations lead
//! somewhere, roles fit) is for `ctf2-validate` to say.
//!
//! A class that holds others is dropped without recursion, so no depth overflows the stack there.
//! The price is that its fields cannot be moved out: use [`std::mem::take`]. Cloning, comparing and
//! serde do recurse, which is safe for any model that can be read or written.
//!
//! An item whose description starts with "Unstable" is public only for the toolkit's own crates, and
//! may change in any release.

mod clock;
mod deserialize;
mod error;
mod field_class;
mod field_layout;
mod fragment;
mod integer;
mod keyword;
#[doc(hidden)]
pub mod limits;
mod location;
mod map;
mod metadata;
pub mod namespaces;
mod nesting;
mod object;
mod outline;
mod packets;
pub mod proposal;
mod role;
#[cfg(feature = "schema")]
pub mod schema;
mod spacing;
mod uuid;
mod value;

pub use clock::{ClockClass, ClockOffset, ClockOrigin, CustomClockOrigin};
pub use error::ReadError;
pub use field_class::{
    DynamicLengthArray, DynamicLengthBlob, DynamicLengthString, FieldClass, FixedLengthBitArray,
    FixedLengthBitMap, FixedLengthBoolean, FixedLengthFloatingPointNumber,
    FixedLengthSignedInteger, FixedLengthUnsignedInteger, Member, NullTerminatedString, Optional,
    StaticLengthArray, StaticLengthBlob, StaticLengthString, Structure,
    VariableLengthSignedInteger, VariableLengthUnsignedInteger, Variant, VariantOption,
};
pub use field_layout::{Alignment, BitOrder, Bits, ByteOrder, DisplayBase, Encoding};
pub use fragment::{
    DataStreamClass, DataStreamClassId, Environment, EnvironmentValue, EventRecordClass,
    EventRecordClassId, FieldClassAlias, Fragment, Preamble, TraceClass, Version,
};
pub use integer::{Integer, IntegerRange, Mappings, RangeSet};
pub use location::{FieldLocation, PathElement, Scope};
pub use map::Map;
pub use metadata::{Metadata, RECORD_SEPARATOR};
pub use packets::{PacketError, Packetized};
pub use role::{Role, Roles};
pub use spacing::Spacing;
pub use uuid::Uuid;
pub use value::{Attributes, Extensions, Value};

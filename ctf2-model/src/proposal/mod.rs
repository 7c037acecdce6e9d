//! Typed serde models of the CTF 2 proposal (CTF2-PROP-1.0), the design that preceded CTF 2.
//!
//! ```
//! use ctf2_model::Spacing;
//! use ctf2_model::proposal::*;
//!
//! let payload = Struct::new()
//!     .field("celsius", Float::new(32).alignment(8))
//!     .field("primed", Bool::new(8))
//!     .field("count", "u8")
//!     .field("samples", Sequence::new(FieldPath::relative(["count"]), Int::new(12).signed(true)));
//!
//! let metadata = Metadata::new()
//!     .with(FieldTypeAlias::new("u8", Int::new(8).alignment(8)))
//!     .with(TraceClass::new().default_byte_order(DefaultByteOrder::Little))
//!     .with(DataStreamClass::new())
//!     .with(EventRecordClass::new().payload_field_type(payload));
//!
//! let text = metadata.to_text(Spacing::Pretty)?;
//! assert_eq!(Metadata::from_bytes(text.as_bytes())?, metadata);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The proposal wants a reader to survive properties that it does not know, so every object keeps
//! them in its `unknown` field and writes them back. An [`Integer`] has any size and keeps its
//! spelling. Whether the values make sense is for `ctf2-validate` to say.

mod field_type;
mod fragment;
mod integer;
mod metadata;
mod object;
mod path;
mod read;
mod tag;

pub use field_type::{
    Array, BitArray, Bool, ByteOrder, Enum, EnumMember, EnumRange, Field, FieldType, Float, Int,
    Members, Plain, Sequence, Struct, TextArray, TextSequence, Union, UnknownFieldType, VarEnum,
    VarInt, Variant,
};
pub use fragment::{
    DataStreamClass, DataStreamClockClass, DefaultByteOrder, EventRecordClass, FieldTypeAlias,
    Fragment, TraceClass,
};
pub use integer::{ConstantInteger, Integer};
pub use metadata::Metadata;
pub use object::{UnknownProperties, UserAttrs};
pub use path::{AbsolutePath, FieldPath, Scope};
pub use tag::{ClockTag, DiscardReason, DiscardedCountTag, PlainTag, Tag};

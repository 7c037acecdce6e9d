//! The field types that hold no other.

use serde::Serialize;

use crate::Map;
use crate::keyword::keywords;
use crate::outline::Node;
use crate::proposal::object::{annotated_object, open_object};
use crate::proposal::read::{Object, Read, Shaped};
use crate::proposal::{FieldPath, Integer, UnknownProperties, UserAttrs};

keywords! {
    /// The order of the bytes of a fixed-size field.
    #[derive(Default)]
    pub enum ByteOrder {
        /// The `default-byte-order` of the trace class.
        #[default]
        Default = "default",
        /// Most significant byte first.
        Big = "be",
        /// Least significant byte first.
        Little = "le",
    }
}

annotated_object! {
    /// The properties of `null`, `string`, `varbitarray` and `varbool` (tables 7 and 13 to 15).
    #[derive(Default)]
    pub struct Plain {
        optional {
            /// The alignment: a power of two. The least and the default is 1 for `null`, else 8.
            alignment: Integer,
        }
    }
}

/// Declares types that have the properties of a bit array.
macro_rules! bit_arrays {
    ($($(#[doc = $doc:literal])+ $name:ident $(into $held_as:ident)?,)+) => {$(
        annotated_object! {
            $(#[doc = $doc])+
            pub struct $name {
                required {
                    /// The number of bits, at least 1.
                    size: Integer,
                }
                optional {
                    /// The alignment of the first bit: a power of two, by default 1.
                    alignment: Integer,
                }
                defaulted {
                    /// The order of the field's bytes.
                    byte_order: ByteOrder,
                }
            }
        }

        $(impl From<$name> for $held_as {
            fn from($name { size, alignment, byte_order, user_attrs, unknown }: $name) -> Self {
                Self { size, alignment, byte_order, user_attrs, unknown }
            }
        })?
    )+};
}

bit_arrays! {
    /// A bit array (table 8). Booleans and floating point numbers have the same properties.
    BitArray,
    /// Builds the field type of bits that are true when any is set (table 9).
    Bool into BitArray,
    /// Builds the field type of an IEEE 754 binary floating point number (table 11).
    Float into BitArray,
}

annotated_object! {
    /// An integer (table 10).
    pub struct Int {
        required {
            /// The number of bits, at least 1.
            size: Integer,
        }
        optional {
            /// The alignment of the first bit: a power of two, by default 1.
            alignment: Integer,
        }
        defaulted {
            /// The order of the field's bytes.
            byte_order: ByteOrder,
            /// Whether the value is in two's complement.
            signed: bool,
        }
    }
}

annotated_object! {
    /// An integer with labels (table 12).
    pub struct Enum {
        required {
            /// The number of bits, at least 1.
            size: Integer,
            /// The values of each label.
            members: Members,
        }
        optional {
            /// The alignment of the first bit: a power of two, by default 1.
            alignment: Integer,
        }
        defaulted {
            /// The order of the field's bytes.
            byte_order: ByteOrder,
            /// Whether the value is in two's complement.
            signed: bool,
        }
    }
}

annotated_object! {
    /// A LEB128 integer (table 16).
    #[derive(Default)]
    pub struct VarInt {
        optional {
            /// The alignment of the first bit: a power of two from 8 up, by default 8.
            alignment: Integer,
        }
        defaulted {
            /// Whether the value is in two's complement.
            signed: bool,
        }
    }
}

annotated_object! {
    /// A LEB128 integer with labels (table 17).
    pub struct VarEnum {
        required {
            /// The values of each label.
            members: Members,
        }
        optional {
            /// The alignment of the first bit: a power of two from 8 up, by default 8.
            alignment: Integer,
        }
        defaulted {
            /// Whether the value is in two's complement.
            signed: bool,
        }
    }
}

annotated_object! {
    /// Text in a fixed number of bytes; a null byte ends it early (table 21).
    pub struct TextArray {
        required {
            /// The number of bytes.
            length: Integer,
        }
        optional {
            /// The alignment of the first bit: a power of two, by default 1.
            alignment: Integer,
        }
    }
}

annotated_object! {
    /// Text in as many bytes as an earlier field says (table 23).
    pub struct TextSequence {
        required {
            /// The integer field that holds the number of bytes.
            length: FieldPath,
        }
        optional {
            /// The alignment of the first bit: a power of two, by default 1.
            alignment: Integer,
        }
    }
}

/// The values of each label of an enumeration.
pub type Members = Map<Vec<EnumMember>>;

/// Values that a label of an enumeration stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum EnumMember {
    /// One value.
    Value(Integer),
    /// The values from one to another.
    Range(EnumRange),
}

open_object! {
    /// The integers from `lower` to `upper`, both included.
    pub struct EnumRange {
        required {
            /// The least value.
            lower: Integer,
            /// The greatest value.
            upper: Integer,
        }
    }
}

impl From<crate::IntegerRange> for EnumMember {
    fn from(range: crate::IntegerRange) -> Self {
        if range.lower == range.upper {
            Self::Value(range.lower.into())
        } else {
            Self::Range(EnumRange::new(range.lower, range.upper))
        }
    }
}

impl Read for EnumMember {
    fn read(node: &Node<'_>) -> Shaped<Self> {
        let has_bound = |object: Object<'_>| object.has("lower") || object.has("upper");
        if node.text.starts_with('{') && has_bound(Object::new(node)?) {
            EnumRange::read(node).map(Self::Range)
        } else {
            Integer::read(node).map(Self::Value)
        }
    }
}

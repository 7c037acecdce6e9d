//! The field classes that hold no other.

use crate::object::annotated_object;
use crate::{Attributes, Bits, DisplayBase, Encoding, Extensions, FieldLocation, Mappings, Roles};

annotated_object! {
    /// A fixed-length bit array (§5.3.4). Booleans and floating point numbers have the same
    /// properties.
    pub struct FixedLengthBitArray {
        inherits {
            /// The layout.
            bits: Bits,
        }
    }
}

/// Declares builders for the classes that [`FieldClass`](crate::FieldClass) holds as a bit array.
macro_rules! held_as_bit_array {
    ($($(#[doc = $doc:literal])+ $name:ident,)+) => {$(
        annotated_object! {
            $(#[doc = $doc])+
            pub struct $name {
                inherits {
                    /// The layout.
                    bits: Bits,
                }
            }
        }

        impl From<$name> for FixedLengthBitArray {
            fn from($name { bits, attributes, extensions }: $name) -> Self {
                Self { bits, attributes, extensions }
            }
        }
    )+};
}

held_as_bit_array! {
    /// Builds the field class of bits that are true when any is set (§5.3.6).
    FixedLengthBoolean,
    /// Builds the field class of an IEEE 754 binary floating point number (§5.3.9).
    FixedLengthFloatingPointNumber,
}

annotated_object! {
    /// Bits that stand for named flags (§5.3.5).
    pub struct FixedLengthBitMap {
        inherits {
            /// The layout.
            bits: Bits,
        }
        required {
            /// The bit indexes of each flag, which is active when any of them is set.
            flags: Mappings,
        }
    }
}

annotated_object! {
    /// An unsigned integer (§5.3.8).
    pub struct FixedLengthUnsignedInteger {
        inherits {
            /// The layout.
            bits: Bits,
        }
        defaulted {
            /// The base in which to print the value.
            preferred_display_base: DisplayBase,
            /// Names for ranges of values, which make the integer an enumeration.
            mappings: Mappings,
            /// What the field means to a reader.
            roles: Roles,
        }
    }
}

annotated_object! {
    /// An integer in two's complement (§5.3.8).
    pub struct FixedLengthSignedInteger {
        inherits {
            /// The layout.
            bits: Bits,
        }
        defaulted {
            /// The base in which to print the value.
            preferred_display_base: DisplayBase,
            /// Names for ranges of values, which make the integer an enumeration.
            mappings: Mappings,
        }
    }
}

annotated_object! {
    /// An unsigned LEB128 integer (§5.3.10).
    #[derive(Default)]
    pub struct VariableLengthUnsignedInteger {
        defaulted {
            /// The base in which to print the value.
            preferred_display_base: DisplayBase,
            /// Names for ranges of values, which make the integer an enumeration.
            mappings: Mappings,
            /// What the field means to a reader.
            roles: Roles,
        }
    }
}

annotated_object! {
    /// A signed LEB128 integer (§5.3.10).
    #[derive(Default)]
    pub struct VariableLengthSignedInteger {
        defaulted {
            /// The base in which to print the value.
            preferred_display_base: DisplayBase,
            /// Names for ranges of values, which make the integer an enumeration.
            mappings: Mappings,
        }
    }
}

annotated_object! {
    /// Text up to a null code unit (§5.3.12).
    #[derive(Default)]
    pub struct NullTerminatedString {
        defaulted {
            /// The encoding of the text.
            encoding: Encoding,
        }
    }
}

annotated_object! {
    /// Text in a fixed number of bytes; a null code unit ends it early (§5.3.13).
    pub struct StaticLengthString {
        required {
            /// The number of bytes.
            length: u64,
        }
        defaulted {
            /// The encoding of the text.
            encoding: Encoding,
        }
    }
}

annotated_object! {
    /// Text in as many bytes as an earlier field says (§5.3.14).
    pub struct DynamicLengthString {
        required {
            /// The unsigned integer field that holds the number of bytes.
            length_field_location: FieldLocation,
        }
        defaulted {
            /// The encoding of the text.
            encoding: Encoding,
        }
    }
}

annotated_object! {
    /// A fixed number of bytes (§5.3.16).
    pub struct StaticLengthBlob {
        required {
            /// The number of bytes.
            length: u64,
        }
        optional {
            /// The IANA media type of the bytes. By default `application/octet-stream`.
            media_type: String,
        }
        defaulted {
            /// What the field means to a reader.
            roles: Roles,
        }
    }
}

annotated_object! {
    /// As many bytes as an earlier field says (§5.3.17).
    pub struct DynamicLengthBlob {
        required {
            /// The unsigned integer field that holds the number of bytes.
            length_field_location: FieldLocation,
        }
        optional {
            /// The IANA media type of the bytes. By default `application/octet-stream`.
            media_type: String,
        }
    }
}

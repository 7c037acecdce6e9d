//! The 18 field classes (§5.3).

mod compound;
mod scalar;

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

pub use self::compound::{
    DynamicLengthArray, Member, Optional, StaticLengthArray, Structure, Variant, VariantOption,
};
pub use self::scalar::{
    DynamicLengthBlob, DynamicLengthString, FixedLengthBitArray, FixedLengthBitMap,
    FixedLengthBoolean, FixedLengthFloatingPointNumber, FixedLengthSignedInteger,
    FixedLengthUnsignedInteger, NullTerminatedString, StaticLengthBlob, StaticLengthString,
    VariableLengthSignedInteger, VariableLengthUnsignedInteger,
};
use crate::deserialize::{FromProperties, ObjectVisitor, Properties, ReadValue, read_value};
use crate::object::{joined, variants_from};
use crate::{Attributes, Extensions};

/// Declares [`FieldClass`] and everything that is the same for each of its kinds.
macro_rules! field_classes {
    ($($(#[doc = $doc:literal])+ $variant:ident($class:ident) = $name:literal,)+) => {
        /// Describes fields: one of the 18 classes, or the name of an alias for one.
        ///
        /// A class converts into this with `into`, and so does the name of an alias.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(tag = "type")]
        #[non_exhaustive]
        pub enum FieldClass {
            $($(#[doc = $doc])+ #[serde(rename = $name)] $variant($class),)+
            /// The name of an earlier field class alias.
            #[serde(untagged)]
            Alias(String),
        }

        impl FieldClass {
            #[cfg(feature = "schema")]
            pub(crate) const SCHEMAS: &[crate::schema::Kind] =
                &[$(crate::schema::Kind::of::<$class>($name, concat!($($doc),+))),+];

            /// The values that the `type` property can have.
            pub const TYPE_NAMES: &[&str] = &[$($name),+];

            /// Unstable: for each value of `type`, the keys that such an object can have, `type`
            /// included.
            pub const KEYS_BY_TYPE: &[(&str, &[&str])] =
                &[$(($name, joined!(&["type"], $class::KEYS))),+];

            /// The `type` property. The name of an alias has none.
            pub fn type_name(&self) -> Option<&'static str> {
                match self {
                    $(Self::$variant(_) => Some($name),)+
                    Self::Alias(_) => None,
                }
            }

            /// The attributes and extensions. The name of an alias has none.
            pub fn annotations(&self) -> Option<(&Attributes, &Extensions)> {
                match self {
                    $(Self::$variant(class) => Some((&class.attributes, &class.extensions)),)+
                    Self::Alias(_) => None,
                }
            }

            /// The attributes and extensions, to change them.
            pub fn annotations_mut(&mut self) -> Option<(&mut Attributes, &mut Extensions)> {
                match self {
                    $(Self::$variant(it) => Some((&mut it.attributes, &mut it.extensions)),)+
                    Self::Alias(_) => None,
                }
            }
        }

        variants_from!(boxed too FieldClass: &str => Alias, $($variant => $variant),+);

        impl FromProperties for FieldClass {
            fn reader<'de, A: MapAccess<'de>>(key: &str) -> Option<ReadValue<A, A::Error>> {
                match key {
                    "type" => Some(read_value::<String, A>),
                    _ => None$(.or_else(|| $class::reader::<A>(key)))+,
                }
            }

            fn take<E: Error>(found: &mut Properties) -> Result<Self, E> {
                match found.type_name()?.as_str() {
                    $($name => $class::take(found).map(Self::$variant),)+
                    other => Err(E::unknown_variant(other, Self::TYPE_NAMES)),
                }
            }
        }
    };
}

field_classes! {
    /// Bits with no meaning (§5.3.4).
    FixedLengthBitArray(FixedLengthBitArray) = "fixed-length-bit-array",
    /// Bits that stand for named flags (§5.3.5).
    FixedLengthBitMap(FixedLengthBitMap) = "fixed-length-bit-map",
    /// Bits that are true when any is set (§5.3.6).
    FixedLengthBoolean(FixedLengthBitArray) = "fixed-length-boolean",
    /// An unsigned integer (§5.3.8).
    FixedLengthUnsignedInteger(FixedLengthUnsignedInteger) = "fixed-length-unsigned-integer",
    /// An integer in two's complement (§5.3.8).
    FixedLengthSignedInteger(FixedLengthSignedInteger) = "fixed-length-signed-integer",
    /// An IEEE 754 binary floating point number (§5.3.9).
    FixedLengthFloatingPointNumber(FixedLengthBitArray) = "fixed-length-floating-point-number",
    /// An unsigned LEB128 integer (§5.3.10).
    VariableLengthUnsignedInteger(VariableLengthUnsignedInteger) = "variable-length-unsigned-integer",
    /// A signed LEB128 integer (§5.3.10).
    VariableLengthSignedInteger(VariableLengthSignedInteger) = "variable-length-signed-integer",
    /// Text up to a null code unit (§5.3.12).
    NullTerminatedString(NullTerminatedString) = "null-terminated-string",
    /// Text in a fixed number of bytes (§5.3.13).
    StaticLengthString(StaticLengthString) = "static-length-string",
    /// Text in as many bytes as an earlier field says (§5.3.14).
    DynamicLengthString(DynamicLengthString) = "dynamic-length-string",
    /// A fixed number of bytes (§5.3.16).
    StaticLengthBlob(StaticLengthBlob) = "static-length-blob",
    /// As many bytes as an earlier field says (§5.3.17).
    DynamicLengthBlob(DynamicLengthBlob) = "dynamic-length-blob",
    /// Named members, one after another (§5.3.18).
    Structure(Structure) = "structure",
    /// A fixed number of elements (§5.3.20).
    StaticLengthArray(StaticLengthArray) = "static-length-array",
    /// As many elements as an earlier field says (§5.3.21).
    DynamicLengthArray(DynamicLengthArray) = "dynamic-length-array",
    /// A field that is there or not, as an earlier field says (§5.3.22).
    Optional(Optional) = "optional",
    /// One of several fields, as an earlier field says (§5.3.23).
    Variant(Variant) = "variant",
}

impl<'de> Deserialize<'de> for FieldClass {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FieldClassVisitor)
    }
}

struct FieldClassVisitor;

impl<'de> Visitor<'de> for FieldClassVisitor {
    type Value = FieldClass;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field class or the name of an alias")
    }

    fn visit_str<E>(self, alias: &str) -> Result<FieldClass, E> {
        Ok(alias.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<FieldClass, A::Error> {
        ObjectVisitor(PhantomData).visit_map(map)
    }
}

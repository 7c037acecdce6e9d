//! The 18 field types (tables 7 to 25).

mod compound;
mod scalar;

use serde::Serialize;

pub use self::compound::{Array, Field, Sequence, Struct, Union, Variant};
pub use self::scalar::{
    BitArray, Bool, ByteOrder, Enum, EnumMember, EnumRange, Float, Int, Members, Plain, TextArray,
    TextSequence, VarEnum, VarInt,
};
use super::object::open_object;
use super::read::{FromObject, Object, Read, Shaped};
use super::{UnknownProperties, UserAttrs};
use crate::Alignment;
use crate::object::variants_from;
use crate::outline::Node;

/// Declares [`FieldType`] and everything that is the same for each of its kinds.
macro_rules! field_types {
    ($($(#[doc = $doc:literal])+ $variant:ident($properties:ident) = $name:literal,)+) => {
        /// Describes fields: one of the 18 types, or the name of an alias for one.
        ///
        /// A type converts into this with `into`, and so does the name of an alias.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(tag = "field-type")]
        #[non_exhaustive]
        pub enum FieldType {
            $($(#[doc = $doc])+ #[serde(rename = $name)] $variant($properties),)+
            /// The name of an earlier field type alias.
            #[serde(untagged)]
            Alias(String),
            /// A kind from a later revision. It is valid only as a field of a union that has a
            /// field of a known kind.
            #[serde(untagged)]
            Unknown(UnknownFieldType),
        }

        impl FieldType {
            #[cfg(feature = "schema")]
            pub(crate) const SCHEMAS: &[crate::schema::Kind] =
                &[$(crate::schema::Kind::of::<$properties>($name, concat!($($doc),+))),+];

            /// The values that the proposal gives the `field-type` property.
            pub const KINDS: &[&str] = &[$($name),+];

            /// The `field-type` property. The name of an alias has none.
            pub fn kind(&self) -> Option<&str> {
                match self {
                    $(Self::$variant(_) => Some($name),)+
                    Self::Unknown(it) => Some(&it.field_type),
                    Self::Alias(_) => None,
                }
            }

            /// The user attributes. The name of an alias has none, nor has an unknown kind.
            pub fn user_attrs(&self) -> Option<&UserAttrs> {
                match self {
                    $(Self::$variant(it) => Some(&it.user_attrs),)+
                    Self::Alias(_) | Self::Unknown(_) => None,
                }
            }

            /// Unstable: sets the `alignment` property, or leaves it out if that is the default of
            /// the kind. The name of an alias and an unknown kind stay as they are.
            pub fn set_alignment(&mut self, alignment: Alignment) {
                let stated = (alignment != self.default_alignment()).then(|| alignment.get().into());
                match self {
                    $(Self::$variant(it) => it.alignment = stated,)+
                    Self::Alias(_) | Self::Unknown(_) => {}
                }
            }

            /// The user attributes, to change them.
            pub fn user_attrs_mut(&mut self) -> Option<&mut UserAttrs> {
                match self {
                    $(Self::$variant(it) => Some(&mut it.user_attrs),)+
                    Self::Alias(_) | Self::Unknown(_) => None,
                }
            }
        }

        /// The reader of one kind. Each has a stack frame of its own, which keeps nesting cheap.
        fn reader_of(kind: &str) -> Option<fn(&mut Object<'_>) -> Shaped<FieldType>> {
            match kind {
                $($name => Some(|object| $properties::take(object).map(FieldType::$variant)),)+
                _ => None,
            }
        }
    };
}

field_types! {
    /// No bits, other than padding (table 7).
    Null(Plain) = "null",
    /// Bits with no meaning (table 8).
    BitArray(BitArray) = "bitarray",
    /// Bits that are true when any is set (table 9).
    Bool(BitArray) = "bool",
    /// An integer (table 10).
    Int(Int) = "int",
    /// An integer with labels (table 12).
    Enum(Enum) = "enum",
    /// An IEEE 754 binary floating point number (table 11).
    Float(BitArray) = "float",
    /// UTF-8 text up to a null byte (table 13).
    String(Plain) = "string",
    /// LEB128 bits with no meaning (table 14).
    VarBitArray(Plain) = "varbitarray",
    /// LEB128 bits that are true when any is set (table 15).
    VarBool(Plain) = "varbool",
    /// A LEB128 integer (table 16).
    VarInt(VarInt) = "varint",
    /// A LEB128 integer with labels (table 17).
    VarEnum(VarEnum) = "varenum",
    /// A fixed number of elements (table 20).
    Array(Array) = "array",
    /// UTF-8 text in a fixed number of bytes (table 21).
    TextArray(TextArray) = "textarray",
    /// As many elements as an earlier field says (table 22).
    Sequence(Sequence) = "sequence",
    /// UTF-8 text in as many bytes as an earlier field says (table 23).
    TextSequence(TextSequence) = "textsequence",
    /// Named fields, one after another (table 19).
    Struct(Struct) = "struct",
    /// Several readings of the same bits (table 25).
    Union(Union) = "union",
    /// One of several fields, as an earlier enumeration says (table 24).
    Variant(Variant) = "variant",
}

impl FieldType {
    /// Unstable: the alignment of a field type of this kind that states none, which is also the
    /// least.
    pub fn default_alignment(&self) -> Alignment {
        match self.kind() {
            Some("string" | "varbitarray" | "varbool" | "varint" | "varenum") => Alignment::BYTE,
            _ => Alignment::BIT,
        }
    }
}

open_object! {
    /// A field type of a kind that the proposal does not define.
    pub struct UnknownFieldType {
        required {
            /// The name of the kind.
            field_type: String,
        }
    }
}

impl Read for FieldType {
    fn read(node: &Node<'_>) -> Shaped<Self> {
        if node.text.starts_with('"') {
            return String::read(node).map(Self::Alias);
        }
        let mut object = Object::new(node)?;
        let kind: String = object.required("field-type")?;
        match reader_of(&kind) {
            Some(read) => read(&mut object),
            None => object.rest().map(|rest| UnknownFieldType::new(kind).unknown(rest).into()),
        }
    }
}

impl Read for Box<FieldType> {
    fn read(node: &Node<'_>) -> Shaped<Self> {
        FieldType::read(node).map(Box::new)
    }
}

variants_from! {
    boxed too FieldType:
    BitArray => BitArray, Bool => Bool, Float => Float, Int => Int, Enum => Enum,
    VarInt => VarInt, VarEnum => VarEnum,
    Array => Array, TextArray => TextArray, Sequence => Sequence, TextSequence => TextSequence,
    Struct => Struct, Union => Union, Variant => Variant, UnknownFieldType => Unknown, &str => Alias,
}

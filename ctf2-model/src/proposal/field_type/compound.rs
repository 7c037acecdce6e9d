//! The field types that hold others.

use crate::nesting::{Nested, drop_level_by_level};
use crate::proposal::object::annotated_object;
use crate::proposal::{FieldPath, FieldType, Integer, UnknownProperties, UserAttrs};

type Fields = Vec<Field>;
type Element = Box<FieldType>;

annotated_object! {
    /// A field of a structure or a union, or a choice of a variant (table 18).
    pub struct Field {
        required {
            /// The name, unique among its siblings.
            name: String,
            /// The type of the field.
            field_type: FieldType,
        }
    }
}

annotated_object! {
    /// Named fields, one after another (table 19).
    #[derive(Default)]
    pub struct Struct {
        optional {
            /// The least alignment: a power of two, by default 1. What it holds may raise it.
            alignment: Integer,
        }
        defaulted {
            /// The fields, in decoding order.
            fields: Fields,
        }
    }
}

impl Struct {
    /// Appends a field.
    #[must_use]
    pub fn field(mut self, name: impl Into<String>, field_type: impl Into<FieldType>) -> Self {
        self.fields.push(Field::new(name, field_type));
        self
    }
}

annotated_object! {
    /// A fixed number of elements (table 20).
    pub struct Array {
        required {
            /// The number of elements.
            length: Integer,
            /// The type of each element.
            element_field_type: Element,
        }
        optional {
            /// The least alignment: a power of two, by default 1. What it holds may raise it.
            alignment: Integer,
        }
    }
}

annotated_object! {
    /// As many elements as an earlier field says (table 22).
    pub struct Sequence {
        required {
            /// The integer field that holds the number of elements.
            length: FieldPath,
            /// The type of each element.
            element_field_type: Element,
        }
        optional {
            /// The least alignment: a power of two, by default 1. What it holds may raise it.
            alignment: Integer,
        }
    }
}

annotated_object! {
    /// One of several fields, as an earlier enumeration says (table 24).
    pub struct Variant {
        required {
            /// The enumeration field whose label names the choice.
            tag: FieldPath,
            /// The choices, at least one, each named after a label of the tag.
            choices: Fields,
        }
        optional {
            /// The alignment of the first bit: a power of two, by default 1.
            alignment: Integer,
        }
    }
}

annotated_object! {
    /// Several readings of the same bits (table 25).
    pub struct Union {
        required {
            /// The readings, at least one. All end at the same bit.
            fields: Fields,
        }
        optional {
            /// The alignment of the first bit: a power of two, by default 1.
            alignment: Integer,
        }
    }
}

impl Nested for FieldType {
    const LEAF: Self = Self::Alias(String::new());

    fn inner(&self) -> impl Iterator<Item = &Self> {
        let (fields, element): (&[_], _) = match self {
            Self::Struct(Struct { fields, .. })
            | Self::Union(Union { fields, .. })
            | Self::Variant(Variant { choices: fields, .. }) => (fields, None),
            Self::Array(it) => (&[], Some(&*it.element_field_type)),
            Self::Sequence(it) => (&[], Some(&*it.element_field_type)),
            _ => (&[], None),
        };
        fields.iter().map(|field| &field.field_type).chain(element)
    }

    fn inner_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let (fields, element): (&mut [_], _) = match self {
            Self::Struct(Struct { fields, .. })
            | Self::Union(Union { fields, .. })
            | Self::Variant(Variant { choices: fields, .. }) => (fields, None),
            Self::Array(it) => (&mut [], Some(&mut *it.element_field_type)),
            Self::Sequence(it) => (&mut [], Some(&mut *it.element_field_type)),
            _ => (&mut [], None),
        };
        fields.iter_mut().map(|field| &mut field.field_type).chain(element)
    }
}

drop_level_by_level! {
    Struct: |it| it.fields.iter_mut().map(|field| &mut field.field_type),
    Union: |it| it.fields.iter_mut().map(|field| &mut field.field_type),
    Variant: |it| it.choices.iter_mut().map(|choice| &mut choice.field_type),
    Array: |it| [&mut *it.element_field_type],
    Sequence: |it| [&mut *it.element_field_type],
}

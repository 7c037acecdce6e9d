//! Field types from their parts, with no property that only repeats its default.

use ctf2_model::Alignment;
use ctf2_model::proposal::{
    Array, BitArray, Enum, Field, FieldPath, FieldType, Int, Integer, Members, Plain, Sequence,
    Union, VarEnum, VarInt,
};
use ctf2_validate::conversion::{Substitute, UnionNote};

/// The length of an array or of text.
pub(super) enum Count {
    Static(u64),
    Dynamic(FieldPath),
}

/// The `alignment` property, which is left out when it is the `default` of the kind.
pub(super) fn stated(alignment: Alignment, default: Alignment) -> Option<Integer> {
    (alignment != default).then(|| alignment.get().into())
}

/// Builds a field type with an `alignment` property that may be absent.
macro_rules! aligned {
    ($properties:expr, $alignment:expr) => {{
        let mut properties = $properties;
        properties.alignment = $alignment;
        properties
    }};
}

pub(super) fn plain(alignment: Option<Integer>) -> Plain {
    aligned!(Plain::new(), alignment)
}

pub(super) fn repeated(length: Count, element: Box<FieldType>, alignment: Alignment) -> FieldType {
    let alignment = stated(alignment, Alignment::BIT);
    match length {
        Count::Static(count) => aligned!(Array::new(count, element), alignment).into(),
        Count::Dynamic(path) => aligned!(Sequence::new(path, element), alignment).into(),
    }
}

pub(super) fn fixed(bits: BitArray, signed: bool, members: Members) -> FieldType {
    let BitArray { size, alignment, byte_order, .. } = bits;
    if members.is_empty() {
        aligned!(Int::new(size).byte_order(byte_order).signed(signed), alignment).into()
    } else {
        aligned!(Enum::new(size, members).byte_order(byte_order).signed(signed), alignment).into()
    }
}

pub(super) fn variable(
    alignment: Alignment,
    signed: bool,
    members: Members,
    substitute: Option<Substitute>,
) -> FieldType {
    let alignment = stated(alignment, Alignment::BYTE);
    match substitute {
        _ if !members.is_empty() => {
            aligned!(VarEnum::new(members).signed(signed), alignment).into()
        }
        Some(Substitute::VarBool) if !signed => FieldType::VarBool(plain(alignment)),
        Some(Substitute::VarBitArray) if !signed => FieldType::VarBitArray(plain(alignment)),
        _ => aligned!(VarInt::new().signed(signed), alignment).into(),
    }
}

pub(super) fn union(kept: FieldType, note: UnionNote, alignment: Alignment) -> FieldType {
    let UnionNote { name, index, other_fields: mut fields, user_attrs, field_user_attrs } = note;
    fields.insert(index.min(fields.len()), Field::new(name, kept).user_attrs(field_user_attrs));
    aligned!(Union::new(fields).user_attrs(user_attrs), stated(alignment, Alignment::BIT)).into()
}

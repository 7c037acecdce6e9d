//! Types after name resolution: a graph without cycles, in which a named type is shared.

use std::ops::{Index, IndexMut};

use ctf2_diagnostics::Span;
use ctf2_model::{Alignment, ByteOrder, DisplayBase, IntegerRange, RangeSet};
use ctf2_validate::conversion::integer_values;

use crate::syntax::tree::Name;
use crate::table::Table;

/// Declares an index into one of the lists of [`Types`].
macro_rules! ids {
    ($($id:ident => $list:ident: $item:ty, $add:ident;)+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $id(u32);

        impl<'a> Index<$id> for Types<'a> {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl<'a> IndexMut<$id> for Types<'a> {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }

        impl<'a> Types<'a> {
            pub(crate) fn $add(&mut self, item: $item) -> $id {
                self.$list.push(item);
                $id(self.$list.len() as u32 - 1)
            }
        }
    )+};
}

ids! {
    TypeId => types: Type, add_type;
    FieldsId => fields: Fields<'a>, add_fields;
    LabelsId => labels: Labels<'a>, add_labels;
    ReferenceId => references: Reference<'a>, add_reference;
    NameId => names: Name<'a>, add_name;
    ClockMapId => clock_maps: Name<'a>, add_clock_map;
}

impl TypeId {
    /// Stands for any type about which an error was reported.
    pub(crate) const BROKEN: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl FieldsId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Every type of the text. A type comes after those that it holds.
#[derive(Debug, Default)]
pub(crate) struct Types<'a> {
    types: Vec<Type>,
    fields: Vec<Fields<'a>>,
    labels: Vec<Labels<'a>>,
    references: Vec<Reference<'a>>,
    /// The clock named in each `map` attribute.
    clock_maps: Vec<Name<'a>>,
    names: Vec<Name<'a>>,
}

impl<'a> Types<'a> {
    /// An empty graph, with room for the types of `events` events.
    pub(crate) fn with_capacity(events: usize) -> Self {
        let mut types = Vec::with_capacity(2 * events);
        let (kind, span) = (TypeKind::Broken, Span::default());
        types.push(Type { kind, span, extent: Extent::UNKNOWN, name: None });
        Self { types, fields: Vec::with_capacity(events), ..Self::default() }
    }

    pub(crate) fn name(&self, ty: TypeId) -> Option<&Name<'a>> {
        Some(&self[self[ty].name?])
    }

    /// Gives `name` to a type that has none yet.
    pub(crate) fn offer_name(&mut self, ty: TypeId, name: &Name<'a>) {
        if ty != TypeId::BROKEN && self[ty].name.is_none() {
            self[ty].name = Some(self.add_name(name.clone()));
        }
    }

    pub(crate) fn ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = TypeId> + ExactSizeIterator + use<> {
        (0..self.types.len() as u32).map(TypeId)
    }

    pub(crate) fn field_lists(&self) -> &[Fields<'a>] {
        &self.fields
    }

    pub(crate) fn label_lists(&self) -> &[Labels<'a>] {
        &self.labels
    }

    pub(crate) fn references(&self) -> &[Reference<'a>] {
        &self.references
    }

    pub(crate) fn clock_maps(&self) -> &[Name<'a>] {
        &self.clock_maps
    }

    /// The type in a few words, with its article.
    pub(crate) fn describe(&self, ty: TypeId) -> &'static str {
        match self[ty].kind {
            TypeKind::Integer(Integer { labels: Some(_), is_signed: true, .. }) => {
                "a signed enumeration"
            }
            TypeKind::Integer(Integer { labels: Some(_), .. }) => "an enumeration",
            TypeKind::Integer(Integer { is_signed: true, .. }) => "a signed integer",
            TypeKind::Integer(_) => "an unsigned integer",
            TypeKind::FloatingPoint(_) => "a floating point number",
            TypeKind::String => "a string",
            TypeKind::Struct { .. } => "a structure",
            TypeKind::Variant { .. } => "a variant",
            TypeKind::Array { .. } => "an array",
            TypeKind::Broken => "in error",
        }
    }

    /// Whether an array of this type is text.
    pub(crate) fn is_character(&self, ty: TypeId) -> bool {
        matches!(self[ty].kind, TypeKind::Integer(it) if it.has_encoding && it.is_byte())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Type {
    pub(crate) kind: TypeKind,
    /// The span of the type's keyword, or of the length for an array.
    pub(crate) span: Span,
    pub(crate) extent: Extent,
    /// The first name that a declaration gave to the type.
    pub(crate) name: Option<NameId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeKind {
    Integer(Integer),
    FloatingPoint(FloatingPoint),
    String,
    Struct { members: FieldsId, alignment: Alignment },
    Variant { options: FieldsId, tag: Option<ReferenceId> },
    Array { element: TypeId, length: Length },
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FloatingPoint {
    pub(crate) size: u64,
    pub(crate) alignment: Alignment,
    /// `None` means the trace's byte order.
    pub(crate) byte_order: Option<ByteOrder>,
}

/// An integer, or with labels an enumeration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Integer {
    pub(crate) size: u64,
    pub(crate) alignment: Alignment,
    /// `None` means the trace's byte order.
    pub(crate) byte_order: Option<ByteOrder>,
    pub(crate) is_signed: bool,
    pub(crate) base: DisplayBase,
    pub(crate) has_encoding: bool,
    pub(crate) clock: Option<ClockMapId>,
    pub(crate) labels: Option<LabelsId>,
}

impl Integer {
    pub(crate) fn is_byte(&self) -> bool {
        self.size == 8 && self.alignment == Alignment::BYTE
    }

    /// The least and the greatest value.
    pub(crate) fn bounds(&self) -> (i128, i128) {
        integer_values(self.size, self.is_signed).into_inner()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Length {
    Fixed(u64),
    /// A field, or an entry of `env`.
    Reference(ReferenceId),
}

/// The nesting depth, the alignment and the size of a type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// The nesting depth, which is 1 for a scalar.
    pub(crate) depth: u16,
    pub(crate) alignment: Alignment,
    /// The number of bits, if it is the same in every record.
    pub(crate) size: Option<u32>,
}

impl Extent {
    pub(crate) const UNKNOWN: Self = Self { depth: 1, alignment: Alignment::BIT, size: None };
}

/// The members of a structure, or the options of a variant.
#[derive(Debug)]
pub(crate) struct Fields<'a> {
    /// The fields by their TSDL names, with any leading underscore.
    pub(crate) table: Table<'a, Field>,
    /// The keyword and the name before the braces.
    pub(crate) head: Span,
    /// Whether no field was lost to an error.
    pub(crate) is_complete: bool,
    /// The greatest depth and alignment of the fields, and their size one after another.
    pub(crate) extent: Extent,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) ty: TypeId,
    /// Whether removing a leading underscore would give it another field's name.
    pub(crate) keeps_underscore: bool,
}

impl Field {
    /// What CTF 2 calls the field that TSDL spells `name`.
    pub(crate) fn unescaped<'n>(&self, name: &'n Name) -> &'n str {
        name.text.strip_prefix('_').filter(|_| !self.keeps_underscore).unwrap_or(&name.text)
    }
}

#[derive(Debug)]
pub(crate) struct Labels<'a> {
    pub(crate) table: Table<'a, Ranges>,
    /// Whether no label was lost to an error.
    pub(crate) is_complete: bool,
}

/// The values of a label. Few labels are repeated, so the first range needs no allocation.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Ranges {
    pub(crate) first: IntegerRange,
    pub(crate) others: Vec<IntegerRange>,
}

impl Ranges {
    pub(crate) fn to_set(&self) -> RangeSet {
        let mut ranges = vec![self.first];
        ranges.extend_from_slice(&self.others);
        RangeSet(ranges)
    }
}

/// The length of a sequence or the tag of a variant, as it is written.
#[derive(Debug)]
pub(crate) struct Reference<'a> {
    pub(crate) path: Name<'a>,
    /// The structure and position of the earlier member that the first name means, if in scope.
    pub(crate) binding: Option<(FieldsId, usize)>,
}

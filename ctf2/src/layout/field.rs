//! One field of a layout.

use std::sync::Arc;

use ctf2_model::{Alignment, RangeSet, Scope};
use ctf2_validate::resolved::{Class, Name};

use super::Bounds;

/// Where a field lies, and how large it is. All numbers are in bits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// What it is to the field around it.
    pub part: Part,
    /// The field around it.
    pub parent: Option<FieldId>,
    /// How many fields lie around it.
    pub depth: usize,
    /// Its class, which has its byte order and roles.
    pub class: Arc<Class>,
    /// Its alignment. A field of the proposal can ask for more than its resolved class does.
    pub alignment: Alignment,
    /// Where it starts, whenever it is there.
    pub offset: Offset,
    /// Its size, with the padding inside it.
    pub size: Bounds,
    /// The padding before it. For an element, that between two.
    pub padding: Bounds,
    /// The field that gives its length or selects its content. Where several options of a variant
    /// hold that field, the last.
    pub depends_on: Option<FieldId>,
}

/// What a field is to the one around it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Part {
    /// The root structure of a scope.
    Root,
    /// The member of this name.
    Member(Name),
    /// Each element of an array.
    Element,
    /// An option of a variant.
    #[non_exhaustive]
    Option {
        /// Its position among the options.
        index: usize,
        /// Its name.
        name: Option<Name>,
        /// The values of the selector that choose it.
        ranges: Arc<RangeSet>,
        /// False if it lies in the header of a record whose ID it cannot give. It is then listed,
        /// but does not count towards the size.
        is_possible: bool,
    },
    /// The content of an optional.
    #[non_exhaustive]
    Content {
        /// The values of an integer selector for which it is there.
        ranges: Option<Arc<RangeSet>>,
    },
}

/// Tells a field from the others of a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FieldId {
    /// The scope of the field.
    pub scope: Scope,
    /// Its position among the fields of the scope.
    pub index: usize,
}

/// A fixed distance from an anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Offset {
    /// The field from whose start the distance is taken: one whose position depends on data, or
    /// the current element of an array. Such a field is its own anchor.
    ///
    /// `None` is the start of the packet for its header and context, and otherwise of the record.
    pub anchor: Option<FieldId>,
    /// The distance.
    pub bits: u64,
}

impl Offset {
    /// The distance from the start of the packet or the record, unless it depends on data.
    pub fn from_start(self) -> Option<u64> {
        self.anchor.is_none().then_some(self.bits)
    }

    /// The offset `distance` further on, if that is fixed.
    pub(super) fn after(self, distance: Bounds) -> Option<Self> {
        Some(Self { bits: self.bits.checked_add(distance.exact()?)?, ..self })
    }
}

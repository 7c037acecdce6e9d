//! One column, and the type that a field class gives it.

mod arrow;
mod fill;

use ctf2::data::Labels;
use ctf2::resolved::{Class, Kind, Substitute};

pub(super) use self::fill::{Filling, MAX_BATCH_BYTES};
use super::member::Member;

#[derive(Clone)]
pub(super) struct Column {
    values: Values,
    length: usize,
    /// The indexes of the rows that are null.
    nulls: Vec<usize>,
}

/// A null row has a zero, or nothing between its offsets.
#[derive(Clone)]
enum Values {
    Booleans(Vec<bool>),
    Integers { bits: u64, is_signed: bool, words: Vec<u64> },
    Floats { bits: u64, numbers: Vec<f64> },
    Bytes { is_text: bool, ends: Vec<i32>, bytes: Vec<u8> },
    Lists { ends: Vec<i32>, elements: Box<Column> },
    Structs(Vec<Member>),
}

impl Column {
    fn new(values: Values) -> Self {
        Self { values, length: 0, nulls: Vec::new() }
    }

    pub(super) fn integers(bits: u64, is_signed: bool) -> Self {
        let bits = bits.next_power_of_two().max(8);
        Self::new(Values::Integers { bits, is_signed, words: Vec::new() })
    }

    pub(super) fn bytes(is_text: bool) -> Self {
        Self::new(Values::Bytes { is_text, ends: Vec::new(), bytes: Vec::new() })
    }

    fn lists(elements: Self) -> Self {
        Self::new(Values::Lists { ends: Vec::new(), elements: elements.into() })
    }

    fn structs(members: impl Iterator<Item = Member>) -> Self {
        Self::new(Values::Structs(Member::all(members)))
    }

    pub(super) fn for_values(class: &Class) -> Self {
        let (bits, booleans) = (class.bits().map_or(64, |it| it.length), Values::Booleans(vec![]));
        match &class.kind {
            _ if class.substitute() == Some(Substitute::VarBool) => Self::new(booleans),
            _ if let Some(content) = content(class) => Self::for_values(content),
            Kind::Boolean(_) => Self::new(booleans),
            _ if bits > 64 => Self::bytes(false),
            Kind::Integer(integer) => Self::integers(bits, integer.is_signed),
            Kind::BitArray(_) | Kind::BitMap(..) => Self::integers(bits, false),
            Kind::Float(_) => Self::new(Values::Floats { bits: bits.max(32), numbers: Vec::new() }),
            Kind::String(_) => Self::bytes(true),
            Kind::Blob(_) => Self::bytes(false),
            Kind::Array(array) => Self::lists(Self::for_values(&array.element)),
            Kind::Variant(variant) => {
                Self::structs(variant.options.iter().zip(0..).map(|(it, index)| {
                    Member::new(it.name.as_deref().unwrap_or(&format!("option_{index}")), &it.class)
                }))
            }
            // Parquet and DuckDB have no struct without members.
            _ if declared(class.members()).next().is_none() => Self::new(booleans),
            _ => {
                Self::structs(declared(class.members()).map(|it| Member::new(&it.name, &it.class)))
            }
        }
    }

    /// A column in the shape of that of the values, if they are integers with labels or lists of such.
    pub(super) fn for_labels(class: &Class) -> Option<Self> {
        match &class.kind {
            _ if let Some(content) = content(class) => Self::for_labels(content),
            Kind::Array(array) => Self::for_labels(&array.element).map(Self::lists),
            _ if Labels::of(class)?.can_be_several() => Some(Self::lists(Self::bytes(true))),
            _ => Some(Self::bytes(true)),
        }
    }

    /// Whether a row of this column of labels is a list.
    pub(super) fn has_several_labels(&self) -> bool {
        matches!(self.values, Values::Lists { .. })
    }

    /// An empty column that takes the fields of both, if there can be one.
    pub(super) fn widened(&self, other: &Self) -> Option<Self> {
        use Values::*;
        Some(match (&self.values, &other.values) {
            (&Integers { bits, is_signed, .. }, &Integers { bits: other, is_signed: sign, .. })
                if is_signed == sign =>
            {
                Self::integers(bits.max(other), is_signed)
            }
            (&Floats { bits, .. }, &Floats { bits: other, .. }) => {
                Self::new(Floats { bits: bits.max(other), numbers: Vec::new() })
            }
            (Lists { elements, .. }, Lists { elements: other, .. }) => {
                Self::lists(elements.widened(other)?)
            }
            (Structs(own), Structs(other)) if own.len() == other.len() => {
                let members = own.iter().zip(other).map(|(own, other)| own.widened(other));
                Self::structs(members.collect::<Option<Vec<_>>>()?.into_iter())
            }
            _ if self.data_type() == other.data_type() => self.clone(),
            _ => return None,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.length
    }
}

/// The class that an optional or a wrapper stands for.
pub(super) fn content(class: &Class) -> Option<&Class> {
    let is_wrapper = class.substitute() == Some(Substitute::Wrapper);
    class
        .children()
        .next()
        .filter(|_| is_wrapper || matches!(class.kind, Kind::Optional(_)))
        .map(|it| &**it)
}

/// The members that are no padding.
pub(super) fn declared(
    members: &[ctf2::resolved::Member],
) -> impl Iterator<Item = &ctf2::resolved::Member> {
    members.iter().filter(|member| !member.class.is_padding())
}

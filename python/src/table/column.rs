//! One column, which is filled straight from the decoder's fields.

use std::mem::take;
use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::{
    ArrayRef, BinaryArray, BooleanArray, ListArray, PrimitiveArray, StringArray, StructArray,
};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType};
use ctf2::data::{Field, Fields, Labels};
use ctf2::resolved::{Class, Kind, Substitute};
use foldhash::HashMap;

use super::member::Member;

/// No batch grows past this size, so all its offsets fit the 32 bits that Arrow gives them.
pub(super) const MAX_BATCH_BYTES: usize = 1 << 30;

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

/// What the columns of a table share while they are filled.
#[derive(Clone, Default)]
pub(super) struct Filling {
    /// About the size of the batch so far.
    pub(super) bytes: usize,
    /// By the address of their class.
    labels: HashMap<usize, Option<Arc<Labels>>>,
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

    /// Adds the next of `fields`, which is of `class`: its labels, if this is a column of those.
    pub(super) fn push(&mut self, fields: &mut Fields, class: &Class, filling: &mut Filling) {
        match (fields.read(class), &mut self.values) {
            (Field::Unsigned(number), Values::Integers { words, .. }) => words.push(number),
            (Field::Signed(number), Values::Integers { words, .. }) => words.push(number as u64),
            (Field::Unsigned(number), _) => return self.push_labels(number.into(), class, filling),
            (Field::Signed(number), _) => return self.push_labels(number.into(), class, filling),
            (Field::String(text), _) => return self.push_bytes(text.as_bytes(), filling),
            (Field::Bytes(bytes), _) => return self.push_bytes(&bytes, filling),
            (Field::IllFormed(bytes), _) => {
                return self.push_bytes(escaped(bytes).as_bytes(), filling);
            }
            (Field::Content(content), _) => return self.push(fields, content, filling),
            (Field::Float(number), Values::Floats { numbers, .. }) => numbers.push(number),
            (Field::Boolean(truth), Values::Booleans(truths)) => truths.push(truth),
            (Field::Structure(_), Values::Booleans(truths)) => truths.push(true),
            (Field::Structure(classes), Values::Structs(members)) => {
                for (member, declared) in members.iter_mut().zip(declared(classes)) {
                    member.push(fields, &declared.class, filling);
                }
            }
            (Field::Variant(chosen, option), Values::Structs(members)) => {
                for (index, member) in members.iter_mut().enumerate() {
                    match index == chosen {
                        true => member.push(fields, &option.class, filling),
                        false => member.push_null(filling),
                    }
                }
            }
            (Field::Array(length, element), Values::Lists { ends, elements }) => {
                for index in 0..length {
                    if filling.bytes > MAX_BATCH_BYTES {
                        (index..length).for_each(|_| fields.skip(element));
                        break;
                    }
                    elements.push(fields, element, filling);
                }
                ends.push(elements.length as i32);
            }
            _ => return self.push_null(filling),
        }
        self.count(filling);
    }

    /// Adds to a column of integers.
    pub(super) fn push_word(&mut self, word: u64, filling: &mut Filling) {
        if let Values::Integers { words, .. } = &mut self.values {
            words.push(word);
            self.count(filling);
        }
    }

    /// Adds to a column of text or bytes.
    pub(super) fn push_bytes(&mut self, value: &[u8], filling: &mut Filling) {
        if let Values::Bytes { ends, bytes, .. } = &mut self.values {
            bytes.extend_from_slice(value);
            ends.push(bytes.len() as i32);
            filling.bytes += value.len();
            self.count(filling);
        }
    }

    fn push_labels(&mut self, number: i128, class: &Class, filling: &mut Filling) {
        let key = std::ptr::from_ref(class).addr();
        let labels = filling.labels.entry(key).or_insert_with(|| Labels::of(class).map(Arc::new));
        let Some(labels) = labels.clone() else { return self.push_null(filling) };
        let mut found = labels.of_value(number).map(str::as_bytes);
        if let Values::Lists { ends, elements } = &mut self.values {
            found.for_each(|label| elements.push_bytes(label, filling));
            ends.push(elements.length as i32);
            return self.count(filling);
        }
        match found.next() {
            Some(label) => self.push_bytes(label, filling),
            None => self.push_null(filling),
        }
    }

    pub(super) fn push_null(&mut self, filling: &mut Filling) {
        match &mut self.values {
            Values::Booleans(truths) => truths.push(false),
            Values::Integers { words, .. } => words.push(0),
            Values::Floats { numbers, .. } => numbers.push(0.0),
            Values::Bytes { ends, .. } | Values::Lists { ends, .. } => {
                ends.push(ends.last().copied().unwrap_or(0));
            }
            Values::Structs(members) => members.iter_mut().for_each(|it| it.push_null(filling)),
        }
        self.nulls.push(self.length);
        self.count(filling);
    }

    fn count(&mut self, filling: &mut Filling) {
        self.length += 1;
        filling.bytes += size_of::<u64>();
    }

    pub(super) fn schema(&self, name: &str) -> arrow_schema::Field {
        arrow_schema::Field::new(name, self.data_type(), true)
    }

    fn data_type(&self) -> DataType {
        use DataType::*;
        match &self.values {
            Values::Booleans(_) => Boolean,
            Values::Integers { bits, is_signed, .. } => {
                let types = if *is_signed {
                    [Int8, Int16, Int32, Int64]
                } else {
                    [UInt8, UInt16, UInt32, UInt64]
                };
                types[(bits / 8).ilog2() as usize].clone()
            }
            Values::Floats { bits: 32, .. } => Float32,
            Values::Floats { .. } => Float64,
            Values::Bytes { is_text: true, .. } => Utf8,
            Values::Bytes { .. } => Binary,
            Values::Lists { elements, .. } => List(elements.schema("item").into()),
            Values::Structs(members) => Struct(members.iter().flat_map(Member::schema).collect()),
        }
    }

    /// Hands out its rows, and is empty again.
    pub(super) fn take(&mut self) -> Result<ArrayRef, ArrowError> {
        let nulls = (!self.nulls.is_empty()).then(|| {
            let mut is_valid = BooleanBufferBuilder::new(self.length);
            is_valid.append_n(self.length, true);
            self.nulls.drain(..).for_each(|row| is_valid.set_bit(row, false));
            NullBuffer::new(is_valid.finish())
        });
        let offsets = |ends: &mut Vec<i32>| {
            OffsetBuffer::new([0].into_iter().chain(ends.drain(..)).collect())
        };
        self.length = 0;
        Ok(match (self.data_type(), &mut self.values) {
            (_, Values::Booleans(truths)) => {
                Arc::new(BooleanArray::new(take(truths).into(), nulls))
            }
            (data_type, Values::Integers { words, .. }) => match data_type {
                DataType::Int8 => primitives::<Int8Type, _>(words, |it| it as _, nulls),
                DataType::Int16 => primitives::<Int16Type, _>(words, |it| it as _, nulls),
                DataType::Int32 => primitives::<Int32Type, _>(words, |it| it as _, nulls),
                DataType::Int64 => primitives::<Int64Type, _>(words, |it| it as _, nulls),
                DataType::UInt8 => primitives::<UInt8Type, _>(words, |it| it as _, nulls),
                DataType::UInt16 => primitives::<UInt16Type, _>(words, |it| it as _, nulls),
                DataType::UInt32 => primitives::<UInt32Type, _>(words, |it| it as _, nulls),
                _ => primitives::<UInt64Type, _>(words, |it| it, nulls),
            },
            (DataType::Float32, Values::Floats { numbers, .. }) => {
                primitives::<Float32Type, _>(numbers, |it| it as _, nulls)
            }
            (_, Values::Floats { numbers, .. }) => {
                primitives::<Float64Type, _>(numbers, |it| it, nulls)
            }
            (_, Values::Bytes { is_text: true, ends, bytes }) => {
                Arc::new(StringArray::try_new(offsets(ends), take(bytes).into(), nulls)?)
            }
            (_, Values::Bytes { ends, bytes, .. }) => {
                Arc::new(BinaryArray::try_new(offsets(ends), take(bytes).into(), nulls)?)
            }
            (_, Values::Lists { ends, elements }) => {
                let item = elements.schema("item").into();
                Arc::new(ListArray::try_new(item, offsets(ends), elements.take()?, nulls)?)
            }
            (_, Values::Structs(members)) => {
                let schema = members.iter().flat_map(Member::schema).collect();
                let arrays = members.iter_mut().flat_map(Member::take).collect::<Result<_, _>>()?;
                Arc::new(StructArray::try_new(schema, arrays, nulls)?)
            }
        })
    }
}

/// `bytes` as text, with `\xNN` for each that is no part of a UTF-8 character.
fn escaped(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii())).collect()
}

fn primitives<Type: ArrowPrimitiveType, Wide>(
    values: &mut Vec<Wide>,
    narrow: impl Fn(Wide) -> Type::Native,
    nulls: Option<NullBuffer>,
) -> ArrayRef {
    Arc::new(PrimitiveArray::<Type>::new(
        Vec::from_iter(values.drain(..).map(narrow)).into(),
        nulls,
    ))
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

//! A column as an Arrow array.

use std::mem::take;
use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::{
    ArrayRef, BinaryArray, BooleanArray, ListArray, PrimitiveArray, StringArray, StructArray,
};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType};

use super::{Column, Member, Values};

impl Column {
    pub(in crate::table) fn schema(&self, name: &str) -> arrow_schema::Field {
        arrow_schema::Field::new(name, self.data_type(), true)
    }

    pub(super) fn data_type(&self) -> DataType {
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

    /// Returns the rows so far, and leaves the column empty.
    pub(in crate::table) fn take(&mut self) -> Result<ArrayRef, ArrowError> {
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

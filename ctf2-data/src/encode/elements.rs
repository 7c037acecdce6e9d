//! The elements of an array that is to be encoded.
//!
//! An input value takes 32 bytes, and a record can hold millions of bits or bytes. So an array that
//! has only booleans and small integers is kept in two bytes for each.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

use super::InputValue;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Elements<'a> {
    Small(&'a [SmallValue]),
    Any(&'a [InputValue<'a>]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SmallValue {
    Boolean(bool),
    Unsigned(u8),
    Negative(i8),
}

impl<'a> Elements<'a> {
    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = InputValue<'a>> {
        (0..self.len()).map(move |index| match self {
            Self::Small(values) => values[index].widened(),
            Self::Any(values) => values[index],
        })
    }

    pub(crate) fn len(self) -> usize {
        match self {
            Self::Small(values) => values.len(),
            Self::Any(values) => values.len(),
        }
    }
}

impl SmallValue {
    fn new(value: InputValue) -> Option<Self> {
        match value {
            InputValue::Boolean(truth) => Some(Self::Boolean(truth)),
            InputValue::Integer(number @ 0..) => number.try_into().ok().map(Self::Unsigned),
            InputValue::Integer(number) => number.try_into().ok().map(Self::Negative),
            _ => None,
        }
    }

    fn widened<'a>(self) -> InputValue<'a> {
        match self {
            Self::Boolean(truth) => InputValue::Boolean(truth),
            Self::Unsigned(number) => InputValue::Integer(number.into()),
            Self::Negative(number) => InputValue::Integer(number.into()),
        }
    }
}

/// Gathers elements. At most one of its lists has any.
pub(crate) struct ArrayBuilder<'a> {
    small: ArenaVec<'a, SmallValue>,
    any: ArenaVec<'a, InputValue<'a>>,
}

impl<'a> ArrayBuilder<'a> {
    pub(crate) fn new(arena: &'a Bump) -> Self {
        Self { small: ArenaVec::new_in(arena), any: ArenaVec::new_in(arena) }
    }

    pub(crate) fn push(&mut self, value: InputValue<'a>) {
        if self.any.is_empty() {
            match SmallValue::new(value) {
                Some(small) => return self.small.push(small),
                None => self.any.extend(self.small.drain(..).map(SmallValue::widened)),
            }
        }
        self.any.push(value);
    }

    pub(crate) fn finish(self) -> InputValue<'a> {
        InputValue::Array(match self.any.is_empty() {
            true => Elements::Small(self.small.into_bump_slice()),
            false => Elements::Any(self.any.into_bump_slice()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Builds an array of `values`, checks that it has them, and gives the bytes that it took.
    fn room(values: &[InputValue]) -> usize {
        let arena = Bump::new();
        let mut builder = ArrayBuilder::new(&arena);
        values.iter().for_each(|&value| builder.push(value));
        let InputValue::Array(elements) = builder.finish() else { panic!("not an array") };
        assert!(elements.iter().eq(values.iter().copied()));
        arena.allocated_bytes()
    }

    #[test]
    fn small_elements_take_little_room_and_all_keep_their_values() {
        let small =
            [InputValue::Boolean(true), InputValue::Integer(255), InputValue::Integer(-128)];
        let many = small.repeat(10_000);
        assert!(room(&many) < 10 * many.len());
        for other in [InputValue::Integer(256), InputValue::Integer(-129), InputValue::Null] {
            room(&[&small[..], &[other], &small[..]].concat());
        }
    }
}

//! Integers of either sign, and range sets (§5.3.2).

use std::fmt;
use std::ops::RangeInclusive;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Map;

/// An exact integer from −2^63 to 2^64−1: any value of an `i64` or a `u64`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(i128);

impl Integer {
    /// −2^63.
    pub const MIN: Self = Self(i64::MIN as i128);
    /// 2^64−1.
    pub const MAX: Self = Self(u64::MAX as i128);

    /// `value`, if it is in range.
    pub fn new(value: i128) -> Option<Self> {
        (Self::MIN.0..=Self::MAX.0).contains(&value).then_some(Self(value))
    }

    /// The value.
    pub const fn get(self) -> i128 {
        self.0
    }
}

macro_rules! from_primitives {
    ($($primitive:ty),+) => {$(
        impl From<$primitive> for Integer {
            fn from(value: $primitive) -> Self {
                Self(value.into())
            }
        }
    )+};
}

from_primitives!(i8, i16, i32, i64, u8, u16, u32, u64);

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Integer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(self.0) {
            Ok(unsigned) => serializer.serialize_u64(unsigned),
            Err(_) => serializer.serialize_i64(self.0 as i64),
        }
    }
}

impl<'de> Deserialize<'de> for Integer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(IntegerVisitor)
    }
}

struct IntegerVisitor;

impl Visitor<'_> for IntegerVisitor {
    type Value = Integer;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an integer from -2^63 to 2^64-1")
    }

    fn visit_i64<E>(self, value: i64) -> Result<Integer, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Integer, E> {
        Ok(value.into())
    }
}

/// The integers from `lower` to `upper`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[Integer; 2]", into = "[Integer; 2]")]
pub struct IntegerRange {
    /// The least value.
    pub lower: Integer,
    /// The greatest value.
    pub upper: Integer,
}

impl IntegerRange {
    /// The range from `lower` to `upper`.
    pub fn new(lower: impl Into<Integer>, upper: impl Into<Integer>) -> Self {
        Self { lower: lower.into(), upper: upper.into() }
    }

    /// Whether `value` lies in the range.
    pub fn contains(&self, value: impl Into<Integer>) -> bool {
        (self.lower..=self.upper).contains(&value.into())
    }
}

impl From<[Integer; 2]> for IntegerRange {
    fn from([lower, upper]: [Integer; 2]) -> Self {
        Self { lower, upper }
    }
}

impl From<IntegerRange> for [Integer; 2] {
    fn from(range: IntegerRange) -> Self {
        [range.lower, range.upper]
    }
}

/// Names for sets of integers: the labels of an enumeration, or the flags of a bit map.
pub type Mappings = Map<RangeSet>;

/// A set of integers, as ranges in their source order. They may overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RangeSet(pub Vec<IntegerRange>);

impl RangeSet {
    /// Whether some range holds `value`.
    pub fn contains(&self, value: impl Into<Integer>) -> bool {
        let value = value.into();
        self.0.iter().any(|range| range.contains(value))
    }

    /// The same set as the fewest ranges, in ascending order.
    #[must_use]
    pub fn merged(&self) -> Self {
        let mut ranges = self.0.clone();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.lower.get() <= kept.upper.get() + 1;
            if touches {
                kept.upper = kept.upper.max(next.upper);
            }
            touches
        });
        Self(ranges)
    }
}

impl<T: Into<Integer>> From<RangeInclusive<T>> for RangeSet {
    fn from(range: RangeInclusive<T>) -> Self {
        let (lower, upper) = range.into_inner();
        Self(vec![IntegerRange::new(lower, upper)])
    }
}

impl FromIterator<IntegerRange> for RangeSet {
    fn from_iter<I: IntoIterator<Item = IntegerRange>>(ranges: I) -> Self {
        Self(ranges.into_iter().collect())
    }
}

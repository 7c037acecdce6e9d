//! Numbers of bits that may depend on data.

use std::ops::{Add, AddAssign};

/// A number of bits, as far as the metadata tells it. No data falls outside the bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct Bounds {
    /// The lower bound.
    pub min: u64,
    /// The upper bound, unless a length comes from the data or the bound exceeds 2^64−1.
    pub max: Option<u64>,
}

impl Bounds {
    /// The number, if it is the same whatever the data.
    pub fn exact(self) -> Option<u64> {
        self.max.filter(|&max| max == self.min)
    }

    pub(crate) const fn exactly(bits: u64) -> Self {
        Self { min: bits, max: Some(bits) }
    }

    pub(crate) const fn at_least(min: u64) -> Self {
        Self { min, max: None }
    }

    /// The bounds of a number that is either this or `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.zip(other.max).map(|(a, b)| a.max(b)) }
    }

    pub(crate) fn times(self, count: Self) -> Self {
        let max = match (self.max, count.max) {
            (Some(0), _) | (_, Some(0)) => Some(0),
            (a, b) => a.zip(b).and_then(|(a, b)| a.checked_mul(b)),
        };
        Self { min: self.min.saturating_mul(count.min), max }
    }

    /// One less, but not below zero.
    pub(crate) fn less_one(self) -> Self {
        Self { min: self.min.saturating_sub(1), max: self.max.map(|max| max.saturating_sub(1)) }
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self::exactly(0)
    }
}

impl Add for Bounds {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let max = self.max.zip(other.max).and_then(|(a, b)| a.checked_add(b));
        Self { min: self.min.saturating_add(other.min), max }
    }
}

impl AddAssign for Bounds {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

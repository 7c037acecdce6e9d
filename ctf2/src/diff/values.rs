//! Sets of integers, kept as sorted and merged ranges so that equal sets compare equal.

use std::fmt;
use std::ops::RangeInclusive;

use ctf2_model::{Integer, RangeSet};
use ctf2_validate::conversion::integer_values;
use ctf2_validate::resolved::{Class, Kind};

/// The values that a field can hold.
pub(super) type Domain = RangeInclusive<i128>;

pub(super) const ANY_VALUE: Domain = Integer::MIN.get()..=Integer::MAX.get();

/// The values of an integer, or the bit indexes of a bit map.
pub(super) fn domain(class: &Class) -> Domain {
    match (&class.kind, class.bits().map(|bits| bits.length)) {
        (Kind::BitMap(..), Some(length)) => 0..=i128::from(length) - 1,
        (Kind::Integer(it), length) => integer_values(length.unwrap_or(u64::MAX), it.is_signed),
        _ => ANY_VALUE,
    }
}

/// Ranges that are in order and do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Values(Vec<(i128, i128)>);

impl Values {
    /// Those of `ranges` that lie in `domain`.
    pub(super) fn new(ranges: &RangeSet, domain: &Domain) -> Self {
        let clamped = ranges.merged().0.into_iter().map(|range| {
            (range.lower.get().max(*domain.start()), range.upper.get().min(*domain.end()))
        });
        Self(clamped.filter(|(lower, upper)| lower <= upper).collect())
    }

    /// The values of all of `sets`.
    pub(super) fn union<'a>(sets: impl Iterator<Item = &'a RangeSet>, domain: &Domain) -> Self {
        Self::new(&sets.flat_map(|set| set.0.iter().copied()).collect(), domain)
    }

    pub(super) fn ranges(&self) -> &[(i128, i128)] {
        &self.0
    }

    pub(super) fn first(&self) -> Option<i128> {
        Some(self.0.first()?.0)
    }

    /// The least value of this set that `other` lacks.
    pub(super) fn first_outside(&self, other: &Self) -> Option<i128> {
        self.0.iter().find_map(|&(lower, upper)| match other.range_reaching(lower) {
            Some((start, end)) if start <= lower => (end < upper).then_some(end + 1),
            _ => Some(lower),
        })
    }

    /// The least value of this set that `other` has too.
    pub(super) fn first_inside(&self, other: &Self) -> Option<i128> {
        self.0.iter().find_map(|&(lower, upper)| {
            let (start, _) = other.range_reaching(lower)?;
            (start <= upper).then_some(start.max(lower))
        })
    }

    /// The values of this set that `other` lacks.
    pub(super) fn without(&self, other: &Self) -> Self {
        let mut rest = Vec::new();
        for &(mut lower, upper) in &self.0 {
            while let Some((start, end)) =
                other.range_reaching(lower).filter(|it| lower <= upper && it.0 <= upper)
            {
                rest.extend((lower < start).then_some((lower, start - 1)));
                lower = end + 1;
            }
            rest.extend((lower <= upper).then_some((lower, upper)));
        }
        Self(rest)
    }

    /// The first range that ends at `value` or later.
    fn range_reaching(&self, value: i128) -> Option<(i128, i128)> {
        self.0.get(self.0.partition_point(|&(_, upper)| upper < value)).copied()
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LISTED: usize = 6;
        for (index, (lower, upper)) in self.0.iter().enumerate().take(MOST_LISTED) {
            write!(f, "{}{lower}", if index == 0 { "" } else { ", " })?;
            if lower != upper {
                write!(f, "..{upper}")?;
            }
        }
        f.write_str(match self.0.len() {
            0 => "no value",
            1..=MOST_LISTED => "",
            _ => ", …",
        })
    }
}

#[cfg(test)]
mod tests {
    use ctf2_model::IntegerRange;

    use super::*;

    #[test]
    fn set_operations_agree_with_bit_masks() {
        let set = |mask: u8| {
            let members = (0..6).filter(|bit| mask >> bit & 1 == 1);
            Values::new(&members.map(|it| IntegerRange::new(it, it)).collect(), &ANY_VALUE)
        };
        for (a, b) in (0..64).flat_map(|a| (0..64).map(move |b| (a, b))) {
            assert_eq!(set(a).without(&set(b)), set(a & !b));
            assert_eq!(set(a).first_outside(&set(b)), set(a & !b).first());
            assert_eq!(set(a).first_inside(&set(b)), set(a & b).first());
        }
    }
}

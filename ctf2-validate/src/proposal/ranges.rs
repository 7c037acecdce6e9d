//! Sets of integers, as both conversions need them.

use std::ops::RangeInclusive;

use ctf2_model::{Integer, IntegerRange, RangeSet};

/// `ranges`, merged only if they overlap, since Babeltrace aborts on overlap within one option.
pub fn without_overlap(ranges: &RangeSet) -> RangeSet {
    if overlap(std::slice::from_ref(ranges)) { ranges.merged() } else { ranges.clone() }
}

/// Whether some value lies in two of the ranges of `sets`.
pub(crate) fn overlap(sets: &[RangeSet]) -> bool {
    let mut sorted: Vec<_> = sets.iter().flat_map(|set| &set.0).collect();
    sorted.sort_unstable();
    sorted.windows(2).any(|pair| pair[1].lower <= pair[0].upper)
}

/// The values of an integer of `size` bits. Sizes are capped at 65, which covers any range.
pub fn integer_values(size: u64, is_signed: bool) -> RangeInclusive<i128> {
    let count = 1_i128 << size.min(65);
    if is_signed { -count / 2..=count / 2 - 1 } else { 0..=count - 1 }
}

/// The values that an integer of `size` bits, or of any size, can take within 64 bits.
pub fn capacity(size: Option<u64>, is_signed: bool) -> IntegerRange {
    let unused = 64 - size.unwrap_or(64).clamp(1, 64);
    if is_signed {
        IntegerRange::new(i64::MIN >> unused, i64::MAX >> unused)
    } else {
        IntegerRange::new(0, u64::MAX >> unused)
    }
}

/// The part from `lower` to `upper` that lies in `bounds`.
pub(crate) fn clipped(lower: i128, upper: i128, bounds: IntegerRange) -> Option<IntegerRange> {
    let lower = Integer::new(lower.max(bounds.lower.get()))?;
    let upper = Integer::new(upper.min(bounds.upper.get()))?;
    (lower <= upper).then_some(IntegerRange { lower, upper })
}

/// The part of `ranges` that lies in `bounds`.
pub fn within(ranges: &RangeSet, bounds: IntegerRange) -> RangeSet {
    ranges.0.iter().filter_map(|it| clipped(it.lower.get(), it.upper.get(), bounds)).collect()
}

/// The values of `bounds` that `ranges` does not hold.
pub fn complement(ranges: &RangeSet, bounds: IntegerRange) -> RangeSet {
    let held = ranges.merged().0;
    let starts = std::iter::once(i128::MIN).chain(held.iter().map(|range| range.upper.get() + 1));
    let ends = held.iter().map(|range| range.lower.get() - 1).chain([i128::MAX]);
    starts.zip(ends).filter_map(|(lower, upper)| clipped(lower, upper, bounds)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_complement_stays_within_the_bounds() {
        let held = RangeSet(vec![IntegerRange::new(5, 300), IntegerRange::new(-2, 1)]);
        assert_eq!(complement(&held, capacity(Some(8), false)), RangeSet::from(2..=4));
        let signed = [IntegerRange::new(-8, -3), IntegerRange::new(2, 4)];
        assert_eq!(complement(&held, capacity(Some(4), true)).0, signed);
        assert_eq!(complement(&RangeSet::from(0..=u64::MAX), capacity(None, false)).0, []);
    }
}

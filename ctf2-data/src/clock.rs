//! Clock values (§6.3), and the times that they stand for.

use ctf2_model::ClockClass;

use crate::bits::mask;

pub(crate) const NS_PER_SECOND: i128 = 1_000_000_000;

/// The clock after a timestamp field of up to 64 bits: a smaller value means that it wrapped.
#[inline]
pub(crate) fn update(clock: u64, value: u64, length: u64) -> u64 {
    update_masked(clock, value, mask(length))
}

/// The same, for a field that has the bits of `mask`.
#[inline]
pub(crate) fn update_masked(clock: u64, value: u64, mask: u64) -> u64 {
    clock.wrapping_add(value.wrapping_sub(clock) & mask)
}

/// The nanoseconds from the clock's origin, rounded down.
#[inline]
pub(crate) fn nanoseconds(class: &ClockClass, cycles: u64) -> i128 {
    let offset = class.offset_from_origin;
    let cycles = i128::from(offset.cycles) + i128::from(cycles);
    let rest = match i128::from(class.frequency) {
        NS_PER_SECOND => cycles,
        frequency => cycles * NS_PER_SECOND / frequency.max(1),
    };
    offset.seconds.get() * NS_PER_SECOND + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_smaller_value_wraps() {
        assert_eq!(update(496, 245, 8), 501);
        assert_eq!(update(501, 245, 8), 501);
        assert_eq!(update(501, 3, 8), 515);
        assert_eq!(update(515, 1, 14), 16385);
        assert_eq!(update(515, 1, 64), 1);
    }
}

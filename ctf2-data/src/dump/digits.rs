//! Integers in decimal, eight digits at a time. Most of the time of a dump goes here.

use std::hint::select_unpredictable;

const EIGHT_DIGITS: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The digits of each number below 10,000, one in each byte, the first in the lowest.
static FOUR_DIGITS: [u32; 10_000] = {
    let (mut table, mut number) = ([0; 10_000], 1);
    while number < 10_000 {
        table[number] = table[number / 10] >> 8 | (number as u32 % 10) << 24;
        number += 1;
    }
    table
};

/// The eight digits of `number`, laid out likewise.
#[inline(always)]
fn spread(number: u64) -> u64 {
    let four = |part: u32| u64::from(FOUR_DIGITS[part as usize]);
    four(number as u32 / 10_000) | four(number as u32 % 10_000) << 32
}

/// Writes `word`, in two's complement if `is_signed`.
///
/// Digits are stored eight at a time into room for any number, and what is spare is then cut off.
/// The room starts as minus signs, so that the sign takes no branch.
#[inline(always)]
pub(super) fn integer(out: &mut Vec<u8>, word: u64, is_signed: bool) {
    let is_negative = is_signed & ((word as i64) < 0);
    let number = select_unpredictable(is_negative, word.wrapping_neg(), word);
    let (start, mut length) = (out.len(), usize::from(is_negative));
    out.extend_from_slice(&[b'-'; 32]);
    let room = &mut out[start..][..32];
    let mut put = |group: u64, is_first: bool| {
        let digits = spread(group);
        let zeros = if is_first { (digits | 1 << 56).trailing_zeros() as usize / 8 } else { 0 };
        room[length..][..8].copy_from_slice(&((digits | ZEROS) >> (8 * zeros)).to_le_bytes());
        length += 8 - zeros;
    };
    if number < EIGHT_DIGITS {
        put(number, true);
    } else {
        let high = number / EIGHT_DIGITS;
        if high < EIGHT_DIGITS {
            put(high, true);
        } else {
            put(high / EIGHT_DIGITS, true);
            put(high % EIGHT_DIGITS, false);
        }
        put(number % EIGHT_DIGITS, false);
    }
    out.truncate(start + length);
}

#[inline]
pub(super) fn unsigned(out: &mut Vec<u8>, number: u64) {
    integer(out, number, false);
}

#[inline]
pub(super) fn signed(out: &mut Vec<u8>, number: i64) {
    integer(out, number as u64, true);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        let edges = (0..20).flat_map(|power| [10_u64.pow(power) - 1, 10_u64.pow(power)]);
        let every_lane = (0..10_000).map(|four| four * 10_001);
        for number in edges.chain(every_lane).chain([1 << 63, u64::MAX]) {
            let mut text = Vec::new();
            unsigned(&mut text, number);
            signed(&mut text, number as i64);
            assert_eq!(text, format!("{number}{}", number as i64).as_bytes());
        }
    }
}

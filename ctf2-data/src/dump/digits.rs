//! Integers in decimal, eight digits at a time. Most of the time of a dump goes here.

use std::hint::select_unpredictable;

const EIGHT_DIGITS: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The eight digits of `number`, one in each byte, the first in the lowest. Each step divides all
/// the lanes of one word at once, by a multiplication: 4 + 4 digits, then 2 + 2, then 1 + 1.
#[inline(always)]
fn spread(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

/// Writes `word`, in two's complement if `is_signed`. Nothing branches on its sign or size, which
/// no processor could foresee.
#[inline]
pub(super) fn integer(out: &mut Vec<u8>, word: u64, is_signed: bool) {
    let is_negative = is_signed & ((word as i64) < 0);
    let number = select_unpredictable(is_negative, word.wrapping_neg(), word);
    let (high, start) = (number / EIGHT_DIGITS, out.len());
    let groups = [high / EIGHT_DIGITS, high % EIGHT_DIGITS, number % EIGHT_DIGITS].map(spread);
    out.extend_from_slice(&[b'-'; 32]);
    let text = &mut out[start..];
    // A set bit below the digits of a group stops the count of its leading zeros there.
    let (mut length, mut begun) = (usize::from(is_negative), 0);
    for (digits, last) in groups.into_iter().zip([0, 0, 1 << 56]) {
        let zeros = (digits | begun | last).trailing_zeros() / 8;
        text[length..length + 8].copy_from_slice(&(digits | ZEROS).wrapping_shr(8 * zeros).to_le_bytes());
        length += 8 - zeros as usize;
        begun |= u64::from(digits != 0);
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

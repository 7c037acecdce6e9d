//! Integers in decimal, eight digits at a time. Most of the time of a dump goes here.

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

#[inline(always)]
fn all_eight(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(&(spread(number) | ZEROS).to_le_bytes());
}

#[inline(always)]
fn up_to_eight(out: &mut Vec<u8>, number: u64) {
    let digits = spread(number);
    let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
    let end = out.len() + 8 - leading_zeros as usize;
    out.extend_from_slice(&((digits | ZEROS) >> (8 * leading_zeros)).to_le_bytes());
    out.truncate(end);
}

#[inline]
pub(super) fn unsigned(out: &mut Vec<u8>, number: u64) {
    if number < EIGHT_DIGITS {
        return up_to_eight(out, number);
    }
    let high = number / EIGHT_DIGITS;
    if high < EIGHT_DIGITS {
        up_to_eight(out, high);
    } else {
        up_to_eight(out, high / EIGHT_DIGITS);
        all_eight(out, high % EIGHT_DIGITS);
    }
    all_eight(out, number % EIGHT_DIGITS);
}

#[inline]
pub(super) fn signed(out: &mut Vec<u8>, number: i64) {
    let end = out.len() + usize::from(number < 0);
    out.push(b'-');
    out.truncate(end);
    unsigned(out, number.unsigned_abs());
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

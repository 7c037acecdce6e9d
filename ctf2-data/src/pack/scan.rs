//! The usual strings and integers of JSON, eight bytes at a time.
//!
//! Each function gives up on anything else, and near the end of `bytes`.

/// A 1 in each byte, and the top bit of each.
const ONES: u64 = u64::MAX / 0xff;
const TOPS: u64 = ONES << 7;

/// The length of the text before the first quote, if that has no escape and no control character.
#[inline(always)]
pub(super) fn plain_string(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|it| matches!(it, b'"' | b'\\' | ..b' ')).filter(|&at| bytes[at] == b'"')
}

/// The number that `bytes` start with, and the count of its digits, which may be 0.
#[inline(always)]
pub(super) fn digits(bytes: &[u8]) -> Option<(u64, usize)> {
    const POWERS: [u64; 9] =
        [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let (mut number, mut length) = (0_u64, 0);
    loop {
        let word = u64::from_le_bytes(*bytes.get(length..)?.first_chunk()?) ^ (ONES * 0x30);
        let count = ((word.wrapping_add(ONES * (0x7f - 9)) | word) & TOPS).trailing_zeros() / 8;
        // Neighbouring digits are joined, then neighbouring pairs, and then the two halves.
        let word = word.unbounded_shl(64 - 8 * count);
        let word = (word * 10 + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
        let word = (word * 100 + (word >> 16)) & 0x0000_ffff_0000_ffff;
        let value = (word * 10_000 + (word >> 32)) & 0xffff_ffff;
        number = number.checked_mul(POWERS[count as usize])?.checked_add(value)?;
        length += count as usize;
        if count < 8 {
            return Some((number, length));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_at_every_place() {
        for (place, byte) in (0..20).flat_map(|place| (0..=255).map(move |byte| (place, byte))) {
            let mut bytes = *b"9876543210987654321\"\"       ";
            bytes[place] = byte;
            let count = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let number = format!("0{}", bytes[..count].escape_ascii()).parse().ok();
            assert_eq!(digits(&bytes), number.map(|number| (number, count)));
            let stop = bytes.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '));
            assert_eq!(plain_string(&bytes), stop.filter(|&stop| bytes[stop] == b'"'));
        }
    }
}

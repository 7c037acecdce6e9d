//! Fixed-length fields at any bit of a byte string (§6.4.3).

use ctf2_model::{Bits, ByteOrder};

/// The `N` bytes from `index` on, with zeros for those past the end.
#[inline]
fn load<const N: usize>(bytes: &[u8], index: usize) -> [u8; N] {
    match bytes.get(index..).and_then(<[u8]>::first_chunk) {
        Some(chunk) => *chunk,
        None => load_last(bytes, index),
    }
}

#[cold]
fn load_last<const N: usize>(bytes: &[u8], index: usize) -> [u8; N] {
    std::array::from_fn(|offset| bytes.get(index + offset).copied().unwrap_or(0))
}

/// The low `length` bits, for a length from 1 to 64.
#[inline]
pub(crate) fn mask(length: u64) -> u64 {
    u64::MAX >> (64 - length)
}

/// Extends the top one of `length` bits over the rest.
#[inline]
pub(crate) fn extend_sign(value: u64, length: u64) -> u64 {
    ((value << (64 - length)) as i64 >> (64 - length)) as u64
}

/// By how much a counter of `length` bits rose, unless it more likely fell than wrapped.
pub(crate) fn rise(before: u64, now: u64, length: u64) -> Option<u64> {
    let rise = now.wrapping_sub(before) & mask(length);
    (now >= before || rise <= mask(length) / 2).then_some(rise)
}

/// Rounds `position` up. A result that would overflow is still past any file.
#[inline]
pub(crate) fn align(position: u64, alignment: u64) -> u64 {
    position.saturating_add(alignment - 1) & !(alignment - 1)
}

/// Reads up to 64 bits that start at a byte, in their byte order's own bit order.
#[inline]
pub(crate) fn read_at_byte(bytes: &[u8], index: usize, length: u64, order: ByteOrder) -> u64 {
    match order {
        ByteOrder::LittleEndian => u64::from_le_bytes(load(bytes, index)) & mask(length),
        ByteOrder::BigEndian => u64::from_be_bytes(load(bytes, index)) >> (64 - length),
    }
}

/// Reads up to 64 bits that start at bit `offset`.
#[inline]
pub(crate) fn read(bytes: &[u8], offset: u64, bits: Bits) -> u64 {
    let (word, shift) = (load(bytes, (offset / 8) as usize), offset % 8);
    let value = match bits.byte_order {
        ByteOrder::LittleEndian => (u128::from_le_bytes(word) >> shift) as u64 & mask(bits.length),
        ByteOrder::BigEndian => (u128::from_be_bytes(word) << shift >> (128 - bits.length)) as u64,
    };
    if bits.is_reversed() { value.reverse_bits() >> (64 - bits.length) } else { value }
}

/// Where the bit of weight 2^`index` lies, for a field at `offset`: its byte, and its mask there.
fn place(offset: u64, bits: Bits, index: u64) -> (usize, u8) {
    let is_little = bits.byte_order == ByteOrder::LittleEndian;
    let at = offset + if is_little != bits.is_reversed() { index } else { bits.length - 1 - index };
    ((at / 8) as usize, if is_little { 1 << (at % 8) } else { 0x80 >> (at % 8) })
}

/// Reads a field of any length, as bytes with the most significant first.
pub(crate) fn read_wide(bytes: &[u8], offset: u64, bits: Bits) -> Vec<u8> {
    let mut value = vec![0; bits.length.div_ceil(8) as usize];
    for index in 0..bits.length {
        let (byte, mask) = place(offset, bits, index);
        value[(index / 8) as usize] |= u8::from(bytes[byte] & mask != 0) << (index % 8);
    }
    value.reverse();
    value
}

/// What [`read_wide`] gave for `length` bits, if 64 bits can say it.
pub(crate) fn narrow(wide: &[u8], length: u64, is_signed: bool) -> Option<u64> {
    let (high, low) = wide.split_last_chunk()?;
    let low = u64::from_be_bytes(*low);
    let ones: u64 = high.iter().map(|byte| u64::from(byte.count_ones())).sum();
    let is_negative = is_signed && (low as i64) < 0;
    (ones == if is_negative { length - 64 } else { 0 }).then_some(low)
}

/// Overwrites the field at `offset` with the low bits of `value`, most significant byte first.
pub(crate) fn write(bytes: &mut [u8], offset: u64, bits: Bits, value: &[u8]) {
    let from_least = value.iter().rev().copied().chain(std::iter::repeat(0));
    if offset.is_multiple_of(8) && bits.length.is_multiple_of(8) && !bits.is_reversed() {
        let field = &mut bytes[(offset / 8) as usize..][..(bits.length / 8) as usize];
        field.iter_mut().zip(from_least).for_each(|(byte, new)| *byte = new);
        if bits.byte_order == ByteOrder::BigEndian {
            field.reverse();
        }
        return;
    }
    let each_bit = from_least.flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1));
    for (index, is_set) in (0..bits.length).zip(each_bit) {
        let (byte, mask) = place(offset, bits, index);
        bytes[byte] = if is_set { bytes[byte] | mask } else { bytes[byte] & !mask };
    }
}

#[cfg(test)]
mod tests {
    use ctf2_model::BitOrder;

    use super::*;

    #[test]
    fn reads_every_order() {
        let (little, big) = (Bits::little_endian, Bits::big_endian);
        for (offset, bits, expected) in [
            (0, little(3), 5),
            (3, little(13), 6343),
            (0, big(3), 1),
            (3, big(13), 7622),
            (0, little(16).bit_order(BitOrder::LastToFirst), 48227),
            (0, big(16).bit_order(BitOrder::FirstToLast), 25532),
        ] {
            assert_eq!(read(&[0x3d, 0xc6], offset, bits), expected, "{bits:?}");
            let wide = read_wide(&[0x3d, 0xc6], offset, bits);
            assert_eq!(wide.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)), expected);
        }
    }
}

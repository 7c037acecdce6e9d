/// No position that is measured may pass this, so that no sum overflows.
const MOST_BITS: usize = 0x4000_0000;

const fn align_to(at: usize, alignment: usize) -> usize {
    (at + alignment - 1) & !(alignment - 1)
}

/// The bounds may be those of a signed number, in two's complement.
const fn is_within(value: u64, lower: u64, upper: u64) -> bool {
    value.wrapping_sub(lower) <= upper.wrapping_sub(lower)
}

#[inline]
fn put(out: &mut [u8], at: usize, bytes: &[u8]) {
    let room = out.get_mut(at..).unwrap_or_default();
    room.iter_mut().zip(bytes).for_each(|(old, new)| *old = *new);
}

#[inline(always)]
fn put_array<const N: usize>(out: &mut [u8], at: usize, bytes: [u8; N]) {
    if let Some(room) = out.get_mut(at..).and_then(<[u8]>::first_chunk_mut) {
        *room = bytes;
    }
}

#[inline(always)]
fn put_8(out: &mut [u8], at: usize, value: u64) {
    put_array(out, at, (value as u8).to_le_bytes());
}

#[inline(always)]
fn put_le16(out: &mut [u8], at: usize, value: u64) {
    put_array(out, at, (value as u16).to_le_bytes());
}

#[inline(always)]
fn put_le32(out: &mut [u8], at: usize, value: u64) {
    put_array(out, at, (value as u32).to_le_bytes());
}

#[inline(always)]
fn put_le64(out: &mut [u8], at: usize, value: u64) {
    put_array(out, at, value.to_le_bytes());
}

#[inline(always)]
fn put_be16(out: &mut [u8], at: usize, value: u64) {
    put_array(out, at, (value as u16).to_be_bytes());
}

#[inline(always)]
fn put_be32(out: &mut [u8], at: usize, value: u64) {
    put_array(out, at, (value as u32).to_be_bytes());
}

#[inline(always)]
fn put_be64(out: &mut [u8], at: usize, value: u64) {
    put_array(out, at, value.to_be_bytes());
}

#[inline]
fn put_masked(out: &mut [u8], at: usize, mask: u64, bits: u64) {
    if let Some(byte) = out.get_mut(at) {
        *byte = ((u64::from(*byte) & !mask) | (bits & mask)) as u8;
    }
}

#[inline]
fn put_le_bits(out: &mut [u8], mut at: usize, mut length: usize, mut value: u64) {
    while length > 0 {
        let count = length.min(8 - at % 8);
        put_masked(out, at / 8, ((1 << count) - 1) << (at % 8), value << (at % 8));
        (value, at, length) = (value >> count, at + count, length - count);
    }
}

#[inline]
fn put_be_bits(out: &mut [u8], mut at: usize, mut length: usize, value: u64) {
    while length > 0 {
        let count = length.min(8 - at % 8);
        let shift = 8 - at % 8 - count;
        put_masked(out, at / 8, ((1 << count) - 1) << shift, (value >> (length - count)) << shift);
        (at, length) = (at + count, length - count);
    }
}

const fn mirrored(value: u64, length: u32) -> u64 {
    value.reverse_bits() >> (64 - length)
}

const fn leb128_bits(value: u64, is_signed: bool) -> usize {
    let magnitude = if is_signed && value >> 63 != 0 { !value } else { value };
    // A signed number needs one bit more than its magnitude.
    let bits = 64 - magnitude.leading_zeros() as usize + is_signed as usize;
    if bits == 0 { 8 } else { bits.div_ceil(7) * 8 }
}

fn put_leb128(out: &mut [u8], at: usize, mut value: u64, is_signed: bool) {
    let sign = if is_signed && value >> 63 != 0 { !(u64::MAX >> 7) } else { 0 };
    let end = at + leb128_bits(value, is_signed) / 8;
    for index in at..end {
        put_masked(out, index, 0xff, (value & 0x7f) | if index + 1 < end { 0x80 } else { 0 });
        value = (value >> 7) | sign;
    }
}

/// A longer text is cut before the first character that does not fit.
fn put_bounded_text(out: &mut [u8], at: usize, text: &str, room: usize) {
    let fitting = (0..=room.min(text.len())).rev().find_map(|count| text.get(..count));
    put(out, at, fitting.unwrap_or_default().as_bytes());
}

//! Strings in the five encodings.

use std::borrow::Cow;

use ctf2_model::Encoding;

/// The index of the first code unit that is all zeros.
#[inline]
pub(crate) fn terminator(bytes: &[u8], encoding: Encoding) -> Option<usize> {
    match encoding.code_unit_bytes() {
        1 => memchr::memchr(0, bytes),
        size => {
            let is_zero = |unit: &[u8]| unit.iter().all(|&byte| byte == 0);
            bytes.chunks_exact(size).position(is_zero).map(|units| units * size)
        }
    }
}

/// The length of ASCII text that a zero ends within the first 16 of `bytes`, as most strings are.
#[inline]
pub(crate) fn short_ascii(bytes: &[u8], encoding: Encoding) -> Option<usize> {
    let chunk = bytes.first_chunk().filter(|_| matches!(encoding, Encoding::Utf8))?;
    let (length, stop) = ascii_prefix(chunk);
    (stop == 0).then_some(length)
}

/// The index of the first byte that is 0 or not ASCII, and a byte that is 0 only if that one is.
#[inline]
pub(crate) fn ascii_prefix(chunk: &[u8; 16]) -> (usize, u8) {
    const ONES: u128 = u128::MAX / 0xff;
    let word = u128::from_le_bytes(*chunk);
    // The top bit of that byte is the lowest one set here.
    let length = ((word.wrapping_sub(ONES) | word) & (ONES << 7)).trailing_zeros() as usize / 8;
    (length, (word >> (8 * (length % 16))) as u8)
}

/// Whether [`decode`] would succeed.
#[inline]
pub(crate) fn is_well_formed(bytes: &[u8], encoding: Encoding) -> bool {
    (encoding == Encoding::Utf8 && bytes.is_ascii()) || decode(bytes, encoding).is_some()
}

/// The text that whole code units stand for, unless it is ill-formed.
pub(crate) fn decode(bytes: &[u8], encoding: Encoding) -> Option<Cow<'_, str>> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        char::decode_utf16(units).map(Result::ok).collect()
    };
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        bytes.as_chunks().0.iter().copied().map(unit).map(char::from_u32).collect()
    };
    match encoding {
        Encoding::Utf8 => str::from_utf8(bytes).ok().map(Cow::Borrowed),
        Encoding::Utf16Be => utf16(u16::from_be_bytes),
        Encoding::Utf16Le => utf16(u16::from_le_bytes),
        Encoding::Utf32Be => utf32(u32::from_be_bytes),
        Encoding::Utf32Le => utf32(u32::from_le_bytes),
    }
}

/// The code units of `text`, with no terminator.
pub(crate) fn encode(text: &str, encoding: Encoding) -> Cow<'_, [u8]> {
    match encoding {
        Encoding::Utf8 => text.as_bytes().into(),
        Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf32Be => text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
        Encoding::Utf32Le => text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
    }
}

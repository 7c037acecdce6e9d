//! JSON as tools write it, recognised in a few steps. For all else the parser takes its long way.

use ctf2_diagnostics::Span;

/// What follows a value, or an opening bracket.
pub(super) enum Next {
    /// A closing bracket, and the offset after it.
    End(usize),
    /// The offset of an element.
    Element(usize),
    /// A key with no escape, and the offset of its value.
    Property(Span, usize),
}

/// What comes at `at` in an object or an array, if it is faultless and spaced in a usual way.
#[inline(always)]
pub(super) fn next(bytes: &[u8], at: usize, is_object: bool, is_first: bool) -> Option<Next> {
    let has_comma = *bytes.get(at)? == b',';
    let start = after_space(bytes, at + usize::from(has_comma))?;
    match (*bytes.get(start)?, is_object) {
        (b'}', true) | (b']', false) if !has_comma => Some(Next::End(start + 1)),
        _ if has_comma == is_first => None,
        (b'"', true) => {
            let end = start + 1 + plain_length(&bytes[start + 1..]);
            let [b'"', b':', after] = *bytes[end..].first_chunk()? else { return None };
            Some(Next::Property(Span::new(start, end + 1), end + 2 + usize::from(after == b' ')))
        }
        (b'"' | b'{' | b'[' | b'0'..=b'9', false) => Some(Next::Element(start)),
        _ => None,
    }
}

#[inline(always)]
fn after_space(bytes: &[u8], at: usize) -> Option<usize> {
    Some(match bytes.get(at..)? {
        [b'\n', line @ ..] => at + 1 + indentation(line),
        [b' ', ..] => at + 1,
        _ => at,
    })
}

const EACH_BYTE: u64 = u64::MAX / 0xff;

/// How many bytes come before the first that `flag` marks, looking at eight at a time. The last
/// few bytes of the text are left to the caller.
#[inline]
fn run_length(bytes: &[u8], flag: impl Fn(u64) -> u64) -> usize {
    let (words, _) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let flags = flag(u64::from_le_bytes(*word));
        if flags != 0 {
            return index * 8 + flags.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8
}

#[inline]
pub(super) fn indentation(bytes: &[u8]) -> usize {
    run_length(bytes, |word| word ^ (EACH_BYTE * u64::from(b' ')))
}

/// The length of the text before a quote, a backslash or a control character. It may stop
/// short in the last seven bytes.
#[inline]
pub fn plain_length(bytes: &[u8]) -> usize {
    let below = |word: u64, limit: u8| word.wrapping_sub(EACH_BYTE * u64::from(limit)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (EACH_BYTE * u64::from(byte)), 1);
    run_length(bytes, |word| {
        (equal(word, b'"') | equal(word, b'\\') | below(word, b' ')) & (EACH_BYTE * 0x80)
    })
}

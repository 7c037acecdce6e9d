//! Finds the bytes that cannot be metadata, by what all dialects share: brackets, strings and comments.

use memchr::memmem;

/// Fewer zeros in a row than this are a slip, such as the terminator of a C string.
pub(super) const SHORTEST_FILL: usize = 4;
/// Random bytes are unlikely to hold this many bytes of text in a row.
pub(super) const SHORTEST_TEXT: usize = 32;
/// A comment may hold anything, so it takes a whole sector of zeros to call one damaged.
const SECTOR: usize = 512;

/// The first byte that is out of place in any dialect.
pub(super) struct Stray {
    pub(super) start: usize,
    /// Where the whole statements, fragments and comments before it end, with their white space.
    pub(super) end_of_whole: usize,
}

/// In a string or a comment only a run of zeros or 0xFF counts, since other bytes there may be
/// text in another encoding.
pub(super) fn first_stray(text: &[u8]) -> Option<Stray> {
    // Nearly every file is plain ASCII, which takes one pass to tell.
    let is_plain = !has_any(text, |byte| is_control(byte) | !byte.is_ascii());
    if is_plain || (!has_control(text) && str::from_utf8(text).is_ok()) {
        return None;
    }
    let is_json = matches!(text.trim_ascii_start(), [0x1e | b'[' | b'{', ..]);
    let (mut at, mut depth, mut end_of_whole) = (0, 0_usize, 0);
    // Stray bytes may hold a quote, so one that is still open at the end of the file opens no string.
    let mut has_open_quote = false;
    while let rest @ [first, ..] = &text[at..] {
        let up_to = |end: &[u8]| memmem::find(&rest[2..], end).map(|it| it + 2 + end.len());
        let (length, shortest_fill) = match rest {
            [b'/', b'*', ..] => up_to(b"*/").map_or((rest.len(), SHORTEST_FILL), |it| (it, SECTOR)),
            [b'/', b'/', ..] => (up_to(b"\n").unwrap_or(rest.len()), SECTOR),
            [b'"', ..] if depth > 0 && !has_open_quote => match string_length(rest) {
                // A tracer that prints a whole buffer leaves its padding in a TSDL string.
                Some(length) if !is_json && !rest[..length].contains(&b'\n') => (length, SECTOR),
                Some(length) => (length, SHORTEST_FILL),
                None => {
                    has_open_quote = true;
                    continue;
                }
            },
            _ => match character_length(rest) {
                Some(length) => (length, SHORTEST_FILL),
                None => return Some(Stray { start: at, end_of_whole }),
            },
        };
        if let Some(offset) = first_fill(&rest[..length], shortest_fill) {
            return Some(Stray { start: at + offset, end_of_whole });
        }
        match first {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_blank = first.is_ascii_whitespace() || (*first == b'/' && length > 1);
        if (depth == 0 && b";}]".contains(first)) || (is_blank && end_of_whole == at) {
            end_of_whole = at + length;
        }
        at += length;
    }
    None
}

/// The end of the binary bytes from `start`: the last that comes before a good stretch of text.
pub(super) fn end_of_binary(text: &[u8], start: usize) -> usize {
    let (mut at, mut end) = (start, start);
    while at < text.len() && at - end < SHORTEST_TEXT {
        match character_length(&text[at..]) {
            Some(length) => at += length,
            None => (at, end) = (at + 1, at + 1),
        }
    }
    end
}

/// The length of the run of zeros, or of 0xFF, with which `bytes` start.
pub(super) fn fill_length(bytes: &[u8]) -> usize {
    match bytes.first() {
        Some(fill @ (0 | 0xff)) => bytes.iter().take_while(|it| *it == fill).count(),
        _ => 0,
    }
}

/// The number of bytes that are control characters or not UTF-8.
pub(super) fn count_binary(bytes: &[u8]) -> usize {
    let controls = bytes.iter().filter(|it| is_control(**it)).count();
    controls + bytes.utf8_chunks().map(|it| it.invalid().len()).sum::<usize>()
}

pub(super) fn has_control(bytes: &[u8]) -> bool {
    has_any(bytes, is_control)
}

/// With no early exit within a chunk, this is vectorised.
fn has_any(bytes: &[u8], fits: impl Fn(u8) -> bool) -> bool {
    bytes.chunks(4096).any(|chunk| chunk.iter().fold(false, |found, it| found | fits(*it)))
}

/// White space and the record separator are text.
fn is_control(byte: u8) -> bool {
    (byte < 0x20) & (byte.wrapping_sub(b'\t') > 4) & (byte != 0x1e)
}

/// The length of the character with which `bytes` start, if it is text.
fn character_length(bytes: &[u8]) -> Option<usize> {
    let opening = bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid();
    Some(opening.chars().next()?.len_utf8()).filter(|_| !is_control(bytes[0]))
}

/// A string that is never closed ends with its line.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' | b'\n' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    None
}

fn first_fill(bytes: &[u8], shortest: usize) -> Option<usize> {
    let mut at = 0;
    while at + shortest <= bytes.len() {
        match fill_length(&bytes[at..]) {
            length if length >= shortest => return Some(at),
            length => at += length.max(1),
        }
    }
    None
}

//! Recognises the text of a console among the bytes of a capture.

use ctf2_diagnostics::wording::quoted;

/// Fewer characters in a row are likely an accident.
pub(super) const SHORTEST_TEXT: usize = 4;

/// Whether `bytes` could come from a console.
pub(super) fn is_text(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii_graphic() || b" \t\r\n\x1b".contains(byte))
}

pub(super) fn as_text(bytes: &[u8]) -> String {
    quoted(String::from_utf8_lossy(bytes).trim()).to_string()
}

/// The length of the whole lines of text that `bytes` start with, if there are any.
pub(super) fn lines(bytes: &[u8]) -> Option<i64> {
    let text = bytes.split(|byte| !is_text(&[*byte])).next()?;
    // The record after the text may start with a line feed by chance.
    let is_line =
        |line: &&[u8]| *line == b"\r\n" || (line.len() >= SHORTEST_TEXT && line.ends_with(b"\n"));
    let lines = text.split_inclusive(|&byte| byte == b'\n').take_while(is_line);
    let length: usize = lines.map(<[u8]>::len).sum();
    (length >= SHORTEST_TEXT).then_some(length as i64)
}

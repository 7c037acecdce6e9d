//! Recognises the text of a console among the bytes of a capture.

use ctf2_diagnostics::wording::quoted;

/// Fewer characters in a row are likely an accident.
const SHORTEST_TEXT: usize = 4;

/// Whether `bytes` could come from a console.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii_graphic() || b" \t\r\n\x1b".contains(byte))
}

pub(crate) fn as_text(bytes: &[u8]) -> String {
    quoted(String::from_utf8_lossy(bytes).trim()).to_string()
}

/// The whole lines of text that `bytes` start with, if there are any.
pub(super) fn lines(bytes: &[u8]) -> Option<&[u8]> {
    let text = bytes.split(|byte| !is_text(&[*byte])).next()?;
    // The record after the text may start with a line feed by chance.
    let is_line =
        |line: &&[u8]| *line == b"\r\n" || (line.len() >= SHORTEST_TEXT && line.ends_with(b"\n"));
    let length =
        text.split_inclusive(|&byte| byte == b'\n').take_while(is_line).map(<[u8]>::len).sum();
    (length >= SHORTEST_TEXT).then(|| &text[..length])
}

/// The text that `noise` is, or a line that it holds and that makes up much of it.
pub(super) fn text_in(noise: &[u8]) -> Option<String> {
    let is_line = |run: &&[u8]| run.len() >= noise.len() / 3 && run.contains(&b'\n');
    let mut runs = noise.split(|byte| !is_text(&[*byte])).filter(|it| it.len() >= SHORTEST_TEXT);
    runs.find(|run| run.len() == noise.len() || is_line(run)).map(as_text)
}

/// Whether a terminal has put CR before each LF of `bytes`, also where that ends no line of text.
pub(crate) fn has_added_returns(bytes: &[u8]) -> bool {
    const BEYOND_CHANCE: usize = 2;
    let feeds = || memchr::memchr_iter(b'\n', bytes).filter(|&index| index > 0);
    let ends_no_line =
        |&index: &usize| !is_text(&bytes[index.saturating_sub(SHORTEST_TEXT)..index]);
    feeds().all(|index| bytes[index - 1] == b'\r')
        && feeds().filter(ends_no_line).count() >= BEYOND_CHANCE
}

pub(crate) const ADDED_RETURNS: &str = "a terminal turned each LF into CR LF: capture the bytes raw, \
    as `ctf2 dump --metadata FILE DEVICE` does, or after `stty raw`";

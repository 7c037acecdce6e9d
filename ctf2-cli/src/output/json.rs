//! One JSON object a line.

use std::io::{self, Write};

use serde::Serialize;

pub(crate) fn write(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    write_line(out, &serde_json::to_string(value)?)
}

/// Writes JSON text, and escapes the characters that JSON allows but a terminal would obey.
pub(crate) fn write_line(out: &mut impl Write, json: &str) -> io::Result<()> {
    let acts = |c: char| c >= '\x7f' && ctf2::diagnostics::wording::visible_char(c) != c;
    for piece in json.split_inclusive(acts) {
        match piece.char_indices().next_back().filter(|&(_, last)| acts(last)) {
            Some((at, last)) => write!(out, "{}\\u{:04x}", &piece[..at], u32::from(last))?,
            None => out.write_all(piece.as_bytes())?,
        }
    }
    out.write_all(b"\n")
}

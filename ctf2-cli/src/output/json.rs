//! One JSON object a line. The keys are promised to stay.

use std::io::{self, Write};

use ctf2::{Diagnostic, Place};
use serde::Serialize;

use super::terminal::Stdout;

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    place: Where<'a>,
    severity: String,
    code: &'a str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<Related<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    #[serde(flatten)]
    place: Where<'a>,
    message: &'a str,
}

/// The keys that give a place.
#[derive(Serialize)]
pub(crate) struct Where<'a> {
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    byte_offset: Option<u64>,
}

impl<'a> From<&'a Place> for Where<'a> {
    fn from(place: &'a Place) -> Self {
        let (line, column, byte_offset) = (place.line(), place.column(), place.byte_offset());
        Self { file: place.file(), line, column, pointer: place.pointer(), byte_offset }
    }
}

pub(super) fn write(out: &mut Stdout, diagnostic: &Diagnostic) -> io::Result<()> {
    let related =
        diagnostic.related().map(|(place, message)| Related { place: place.into(), message });
    let line = Line {
        place: diagnostic.place().into(),
        severity: diagnostic.severity().to_string(),
        code: diagnostic.code(),
        message: diagnostic.message(),
        help: diagnostic.help(),
        related: related.collect(),
    };
    write_line(out, &serde_json::to_string(&line)?)
}

/// Writes JSON text, and escapes what JSON lets through although it acts on a terminal.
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

//! A whole metadata stream, as a JSON text sequence (§5, RFC 7464).

use std::io::{self, Write};
use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use crate::error::{ReadError, TooDeep, without_position};
use crate::limits::MAX_JSON_DEPTH;
use crate::nesting::Nested;
use crate::outline::{Node, parse_unbounded};
use crate::packets::text_of;
use crate::spacing::json_line;
use crate::{Fragment, Spacing};

/// The byte before each fragment of a metadata stream (RFC 7464).
pub const RECORD_SEPARATOR: u8 = 0x1e;

/// A metadata stream: fragments in order. To serde it is a plain sequence.
///
/// For a `metadata` file, use [`from_bytes`](Self::from_bytes) and [`write`](Self::write), which
/// know its framing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Metadata {
    /// The fragments, the preamble first.
    pub fragments: Vec<Fragment>,
}

impl Metadata {
    /// A stream with no fragment yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends a fragment.
    #[must_use]
    pub fn with(mut self, fragment: impl Into<Fragment>) -> Self {
        self.fragments.push(fragment.into());
        self
    }

    /// Reads a `metadata` file of ratified CTF 2, plain or in packets.
    ///
    /// It stops at the first fault of syntax or shape. `ctf2-validate` reports them all, and the
    /// faults of meaning too.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ReadError> {
        let text = text_of(file)?;
        let mut records = text.split(char::from(RECORD_SEPARATOR));
        if text.is_empty() || records.next() != Some("") {
            return Err(ReadError::new("the text does not start with a record separator (0x1e)"));
        }
        let mut fragments = Vec::new();
        let mut line = 1;
        for record in records.filter(|record| !record.is_empty()) {
            fragments.push(read_record(record).map_err(|error| {
                ReadError::at_line(line + error.line().saturating_sub(1), without_position(&error))
            })?);
            line += memchr::memchr_iter(b'\n', record.as_bytes()).count();
        }
        Ok(Self { fragments })
    }

    /// Writes the JSON text sequence. The same model always gives the same bytes.
    ///
    /// Fails before writing if field classes nest beyond the limit `MAX_FIELD_CLASS_DEPTH`.
    pub fn write(&self, mut out: impl Write, spacing: Spacing) -> io::Result<()> {
        if self.fragments.iter().any(is_too_deep) {
            return Err(TooDeep::Fields.into());
        }
        self.fragments.iter().try_for_each(|it| out.write_all(it.to_record(spacing).as_bytes()))
    }

    /// What [`write`](Self::write) writes, as a string.
    pub fn to_text(&self, spacing: Spacing) -> io::Result<String> {
        let mut text = Vec::new();
        self.write(&mut text, spacing)?;
        String::from_utf8(text).map_err(io::Error::other)
    }
}

impl FromIterator<Fragment> for Metadata {
    fn from_iter<I: IntoIterator<Item = Fragment>>(fragments: I) -> Self {
        Self { fragments: fragments.into_iter().collect() }
    }
}

impl Fragment {
    /// The fragment as one record of a metadata stream: the separator, its JSON and a line feed.
    ///
    /// Unlike [`Metadata::write`], this does not first check how deeply its field classes nest.
    pub fn to_record(&self, spacing: Spacing) -> String {
        json_line(&[RECORD_SEPARATOR], self, spacing)
    }
}

fn is_too_deep(fragment: &Fragment) -> bool {
    match fragment {
        Fragment::FieldClassAlias(alias) => alias.field_class.is_too_deep(),
        other => other.scopes().any(|(_, class)| class.is_too_deep()),
    }
}

fn read_record(record: &str) -> serde_json::Result<Fragment> {
    check_json_depth(record)?;
    let fragment = parse_unbounded(record, PhantomData)?;
    if is_too_deep(&fragment) {
        return Err(serde::de::Error::custom(TooDeep::Fields));
    }
    Ok(fragment)
}

fn check_json_depth(json: &str) -> serde_json::Result<()> {
    // Most records have too few brackets to be too deep, and need no extra pass.
    let has_enough = memchr::memchr2_iter(b'[', b'{', json.as_bytes()).count() > MAX_JSON_DEPTH;
    if has_enough { Node::parse(json).map(drop) } else { Ok(()) }
}

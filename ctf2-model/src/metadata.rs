//! A whole metadata stream, as a JSON text sequence (§5, RFC 7464).

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::error::{ReadError, TooDeep, without_position};
use crate::limits::MAX_JSON_DEPTH;
use crate::nested::Nested;
use crate::packets::text_of;
use crate::value::split_at_string;
use crate::writer::{ToJson, Writer};
use crate::{Fragment, Spacing};

/// The byte before each fragment.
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
        let mut record = String::new();
        for fragment in &self.fragments {
            record.clear();
            write_record(&mut record, fragment, spacing);
            out.write_all(record.as_bytes())?;
        }
        Ok(())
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

/// Appends one record of the sequence. The fragment must be within the limit on depth.
pub fn write_record(text: &mut String, fragment: &Fragment, spacing: Spacing) {
    text.push(RECORD_SEPARATOR.into());
    fragment.write_json(&mut Writer::new(text, spacing));
    text.push('\n');
}

fn is_too_deep(fragment: &Fragment) -> bool {
    match fragment {
        Fragment::FieldClassAlias(alias) => alias.field_class.is_too_deep(),
        other => other.scopes().any(|(_, class)| class.is_too_deep()),
    }
}

fn read_record(record: &str) -> serde_json::Result<Fragment> {
    // serde_json's own limit would stop at 41 nested structures.
    if json_depth(record) > MAX_JSON_DEPTH {
        return Err(serde::de::Error::custom(TooDeep::Json));
    }
    let mut deserializer = serde_json::Deserializer::from_str(record);
    deserializer.disable_recursion_limit();
    let fragment = Fragment::deserialize(&mut deserializer)?;
    deserializer.end()?;
    if is_too_deep(&fragment) {
        return Err(serde::de::Error::custom(TooDeep::Fields));
    }
    Ok(fragment)
}

/// The deepest nesting of arrays and objects in `json`.
pub fn json_depth(mut json: &str) -> usize {
    let (mut depth, mut deepest) = (0_usize, 0);
    while !json.is_empty() {
        let (between, _, after) = split_at_string(json);
        for byte in between.bytes() {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            deepest = deepest.max(depth);
        }
        json = after;
    }
    deepest
}

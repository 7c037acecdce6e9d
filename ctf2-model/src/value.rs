//! Attributes and extensions (§5.1, §5.2): the only untyped JSON in the model.

use std::borrow::Cow;
use std::fmt;

use ctf2_diagnostics::wording::inert_json;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::Map;

/// Custom data, by namespace (§5.2).
pub type Attributes = Map<Value>;

/// Extensions of the format, by namespace and then by name (§5.1).
pub type Extensions = Map<Map<Value>>;

/// Any JSON value, kept exactly: keys stay in order and numbers keep every digit. Only
/// `serde_json` can serialize and deserialize it.
///
/// ```
/// use ctf2_model::Value;
///
/// let value = Value::from_json(r#"{ "serial": 123456789012345678901234567890 }"#)?;
/// assert_eq!(value.as_json(), r#"{"serial":123456789012345678901234567890}"#);
/// assert_eq!(Value::new(&[1, 2])?.parse::<Vec<u8>>()?, [1, 2]);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone)]
pub struct Value(Box<RawValue>);

impl Value {
    /// The JSON form of `value`.
    pub fn new(value: &(impl Serialize + ?Sized)) -> serde_json::Result<Self> {
        Self::normalized(&serde_json::to_string(value)?)
    }

    /// Reads one JSON text.
    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        Self::normalized(serde_json::from_str::<&RawValue>(text)?.get())
    }

    /// The value as compact JSON text.
    pub fn as_json(&self) -> &str {
        self.0.get()
    }

    /// Unstable: how many arrays and objects lie one inside another here.
    pub fn depth(&self) -> usize {
        let (mut rest, mut depth, mut deepest) = (self.as_json(), 0, 0);
        while !rest.is_empty() {
            let (between, _, after) = split_at_string(rest);
            for byte in between.bytes() {
                depth += usize::from(matches!(byte, b'[' | b'{'));
                deepest = deepest.max(depth);
                depth -= usize::from(matches!(byte, b']' | b'}'));
            }
            rest = after;
        }
        deepest
    }

    /// Reads the value as a `T`.
    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(self.as_json())
    }

    /// Drops the white space of well-formed JSON and spells each string in one way, so that equal
    /// values have equal text. Some readers refuse an escaped surrogate pair.
    ///
    /// serde_json cannot do this for us, since it rounds the numbers that it parses.
    fn normalized(mut rest: &str) -> serde_json::Result<Self> {
        let mut text = String::with_capacity(rest.len());
        while !rest.is_empty() {
            let (between, string, after) = split_at_string(rest);
            text.extend(between.chars().filter(|c| !c.is_ascii_whitespace()));
            if string.contains('\\') {
                text += &serde_json::to_string(&serde_json::from_str::<String>(string)?)?;
            } else {
                text.push_str(string);
            }
            rest = after;
        }
        RawValue::from_string(escape_controls(text)).map(Self)
    }
}

/// Escapes what would act on a terminal or a log. That includes DEL, which some readers refuse.
pub(crate) fn escape_controls(json: String) -> String {
    match inert_json(&json) {
        Cow::Owned(escaped) => escaped,
        Cow::Borrowed(_) => json,
    }
}

/// Splits JSON text into what precedes its first string, that string with its quotes, and the rest.
pub(crate) fn split_at_string(text: &str) -> (&str, &str, &str) {
    let bytes = text.as_bytes();
    let start = memchr::memchr(b'"', bytes).unwrap_or(bytes.len());
    let mut end = start + 1;
    while end < bytes.len() && bytes[end] != b'"' {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    let end = bytes.len().min(end + 1);
    (&text[..start], &text[start..end], &text[end..])
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.as_json() == other.as_json()
    }
}

impl Eq for Value {}

impl std::hash::Hash for Value {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.as_json().hash(state);
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_json())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        Self::normalized(raw.get()).map_err(D::Error::custom)
    }
}

//! What the encoder takes: values in the forms of JSON, which borrow all that they hold.

use ctf2_diagnostics::wording::{list, quoted};

use super::Elements;

/// A value for a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum InputValue<'a> {
    Null,
    Boolean(bool),
    Integer(i128),
    Float(f64),
    String(&'a str),
    /// The bytes of a string or a BLOB, or the bits of a number with the most significant first.
    /// Only `extract` has these.
    Bytes(&'a [u8]),
    Array(Elements<'a>),
    Object(&'a [(&'a str, InputValue<'a>)]),
}

impl InputValue<'_> {
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(members) = self else { return None };
        members.iter().find(|member| member.0 == key).map(|member| &member.1)
    }

    /// The value in a few words, for a message.
    pub(crate) fn brief(&self) -> String {
        match self {
            Self::Null => "`null`".into(),
            Self::Boolean(truth) => format!("`{truth}`"),
            Self::Integer(number) => number.to_string(),
            Self::Float(number) => format!("{number:?}"),
            Self::String(text) => format!("the string {}", quoted(text)),
            Self::Bytes(bytes) => format!("{} bytes", bytes.len()),
            Self::Array(elements) => format!("an array of {}", elements.len()),
            Self::Object([]) => "an empty object".into(),
            Self::Object(members) => {
                format!("an object with {}", list(members.iter().map(|it| it.0), "and"))
            }
        }
    }
}

/// The values of an event record.
#[derive(Clone, Copy, Default)]
pub(crate) struct InputRecord<'a> {
    /// The name that its class must have. It stands in for an ID that the header lacks.
    pub(crate) name: Option<&'a str>,
    /// The time that it must have. It stands in for a timestamp that the header lacks.
    pub(crate) cycles: Option<u64>,
    pub(crate) header: Option<InputValue<'a>>,
    pub(crate) common_context: Option<InputValue<'a>>,
    pub(crate) specific_context: Option<InputValue<'a>>,
    pub(crate) payload: Option<InputValue<'a>>,
}

//! Why the models refuse a text or a value.

use std::{fmt, io};

use crate::limits::{MAX_FIELD_CLASS_DEPTH, MAX_JSON_DEPTH};

/// Why metadata, or one value of it, could not be read.
#[derive(Clone, Debug)]
pub struct ReadError(Box<str>);

impl ReadError {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string().into())
    }

    pub(crate) fn at_line(line: usize, message: impl fmt::Display) -> Self {
        Self::new(format_args!("{message} at line {line}"))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ReadError {}

/// The message of `error` less its position, which is within a part of the file.
pub(crate) fn without_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    message.strip_suffix(&position).unwrap_or(&message).to_owned()
}

/// What nests beyond its limit.
pub(crate) enum TooDeep {
    Fields,
    Json,
}

impl fmt::Display for TooDeep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, name, value) = match self {
            Self::Fields => ("fields nest", "MAX_FIELD_CLASS_DEPTH", MAX_FIELD_CLASS_DEPTH),
            Self::Json => ("JSON nests", "MAX_JSON_DEPTH", MAX_JSON_DEPTH),
        };
        write!(f, "{what} too deeply (the limit {name} is {value})")
    }
}

impl From<TooDeep> for io::Error {
    fn from(fault: TooDeep) -> Self {
        Self::new(io::ErrorKind::InvalidInput, fault.to_string())
    }
}

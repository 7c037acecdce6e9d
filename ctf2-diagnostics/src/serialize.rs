//! The serde form of places, diagnostics and reports. Its keys are promised to stay.

use serde::{Serialize, Serializer};

use crate::{Cause, Diagnostic, Edit, Fix, Place, Report, Severity};

/// `file`, and those of `line`, `column`, `pointer` and `byte_offset` that are known.
impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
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
        let (line, column, byte_offset) = (self.line(), self.column(), self.byte_offset());
        Keys { file: self.file(), line, column, pointer: self.pointer(), byte_offset }
            .serialize(serializer)
    }
}

/// A line of `ctf2 check --format json`: the keys of its [`Place`], `severity`, `code` and
/// `message`, and `help`, `cause`, `fix` and `related` if it has any.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            #[serde(flatten)]
            place: &'a Place,
            severity: Severity,
            code: &'a str,
            message: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            help: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            cause: Option<Cause>,
            #[serde(skip_serializing_if = "Option::is_none")]
            fix: Option<&'a Fix>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            related: Vec<Related<'a>>,
        }
        #[derive(Serialize)]
        struct Related<'a> {
            #[serde(flatten)]
            place: &'a Place,
            message: &'a str,
        }
        let related = self.related().map(|(place, message)| Related { place, message }).collect();
        let (place, severity, code) = (self.place(), self.severity(), self.code());
        let (message, help, cause) = (self.message(), self.help(), self.cause());
        Keys { place, severity, code, message, help, cause, fix: self.fix(), related }
            .serialize(serializer)
    }
}

/// `file`; `line` and `column`, and `end_line` and `end_column` just after the text that goes; the
/// same as `byte_offset` and `byte_length`; and the `text` that comes.
impl Serialize for Edit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            #[serde(flatten)]
            place: &'a Place,
            end_line: usize,
            end_column: usize,
            byte_offset: usize,
            byte_length: usize,
            text: &'a str,
        }
        let (place, bytes, text) = (self.place(), self.bytes(), self.text());
        let (end_line, end_column) = place.end().unwrap_or_default();
        Keys {
            place,
            end_line,
            end_column,
            byte_offset: bytes.start,
            byte_length: bytes.len(),
            text,
        }
        .serialize(serializer)
    }
}

/// `file`, `dialect` if it is known, the counts `errors`, `warnings` and `omitted`, and
/// `diagnostics`.
impl<Dialect: Copy + Serialize> Serialize for Report<Dialect> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a, Dialect> {
            file: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            dialect: Option<Dialect>,
            errors: usize,
            warnings: usize,
            omitted: usize,
            diagnostics: &'a [Diagnostic],
        }
        let (file, dialect, diagnostics) = (self.file(), self.dialect(), self.diagnostics());
        let (errors, warnings, omitted) = (self.errors(), self.warnings(), self.omitted());
        Keys { file, dialect, errors, warnings, omitted, diagnostics }.serialize(serializer)
    }
}

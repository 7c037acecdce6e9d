//! Valid metadata that a given reader refuses, crashes on or misreads.
//!
//! [`table`] lists each reader's faults as data. The scanning modules find the triggers of those
//! faults, and know nothing about particular readers.

mod classes;
mod example_templates;
mod fragments;
#[cfg(test)]
mod generated;
mod json;
mod judge;
mod locations;
mod occurrences;
mod padding;
mod quirk;
mod streams;
mod table;
mod targets;
#[cfg(test)]
mod tests;

use std::fmt;

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{Finding, rules};

pub use self::judge::judge;
pub(crate) use self::judge::judge_result;
use self::occurrences::{Occurrence, Occurrences};
use self::quirk::{Effect, Quirk};

rules! {
    /// The reader refuses this metadata, though it is valid.
    ///
    /// Readers take less than the specifications allow. The message says what this one objects to,
    /// and the help gives a workaround.
    READER_REFUSES = error("reader-refuses", "CTF2-SPEC-2.0 §5, CTF 1.8.3 §7")
        .reported_by("check --reader babeltrace-2.1")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "key", "field-class":
    {"type": "fixed-length-unsigned-integer", "length": «128|64», "byte-order": "little-endian"}}"#,
        );

    /// The reader crashes on this metadata, though it is valid.
    ///
    /// It aborts or faults, on loading the metadata or on meeting data, and gives its user no hint
    /// of the cause.
    READER_CRASHES = error("reader-crashes", "CTF2-SPEC-2.0 §5, CTF 1.8.3 §7")
        .reported_by("check --reader babeltrace-2.1")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "load", "field-class":
    {"type": "fixed-length-floating-point-number", "length": «16|32», "byte-order": "little-endian"}}"#,
        );

    /// The reader takes this metadata, and then shows other values than the data holds.
    ///
    /// It may do so with no complaint, and for some records only.
    READER_MISREADS = error("reader-misreads", "CTF2-SPEC-2.0 §6, CTF 1.8.3 §7.3.2")
        .reported_by("check --reader babeltrace-2.1")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "count", "field-class": "u8"},
  {"name": "outer", "field-class": {"type": "structure", "member-classes": [
    {"name": "inner", "field-class": {"type": "structure", "member-classes": [
      {"name": "text", "field-class": {"type": "dynamic-length-string", "length-field-location":
        {«"path": [null, null, "count"]|"origin": "event-record-payload", "path": ["count"]»}}}]}}]}}"#,
        );
}

/// A program that reads traces, and whose faults are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reader {
    /// Babeltrace 2.0, as in Debian 12. It reads only TSDL.
    Babeltrace2_0,
    /// Babeltrace 2.1, as in Debian 13.
    Babeltrace2_1,
    /// Babeltrace 1.5, as in Debian 12. It reads only TSDL.
    Babeltrace1_5,
    /// Trace Compass, as its CTF core was in August 2026. Only some of its faults are known.
    TraceCompass,
}

impl Reader {
    /// Every reader, in the order of the table's columns.
    pub const ALL: &[Self] =
        &[Self::Babeltrace2_0, Self::Babeltrace2_1, Self::Babeltrace1_5, Self::TraceCompass];

    /// The name in flags, such as `babeltrace-2.1`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Babeltrace2_0 => "babeltrace-2.0",
            Self::Babeltrace2_1 => "babeltrace-2.1",
            Self::Babeltrace1_5 => "babeltrace-1.5",
            Self::TraceCompass => "trace-compass",
        }
    }

    /// The reader that flags call `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|reader| reader.name() == name)
    }

    fn findings(self, occurrences: &Occurrences) -> impl Iterator<Item = Finding> {
        table::quirks().filter_map(move |quirk| {
            Some(self.finding(quirk, quirk.effect(self)?, occurrences.get(quirk.trigger)?))
        })
    }

    fn finding(self, quirk: &Quirk, effect: Effect, occurrence: &Occurrence) -> Finding {
        let (rule, verb) = match effect {
            Effect::Refuses => (&READER_REFUSES, "refuses"),
            Effect::Crashes => (&READER_CRASHES, "crashes on"),
            Effect::Misreads => (&READER_MISREADS, "misreads"),
        };
        let mut message = format!("{self} {verb} {}", quirk.what);
        if occurrence.count > 1 {
            message += &format!(" (here and in {})", counted(occurrence.count - 1, "other place"));
        }
        Finding::new(rule, message).at(occurrence.first.clone()).help(quirk.help())
    }
}

impl fmt::Display for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Babeltrace2_0 => "Babeltrace 2.0",
            Self::Babeltrace2_1 => "Babeltrace 2.1",
            Self::Babeltrace1_5 => "Babeltrace 1.5",
            Self::TraceCompass => "Trace Compass",
        })
    }
}

//! Diagnostics: findings with their places in the user's files.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::source::{Source, Span};
use crate::wording::visible;
use crate::{Rule, Severity};

/// A place in a file. It displays as `file:line:column`, or as much of that as is known.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub(crate) file: String,
    pub(crate) text: Option<(Arc<Source>, Span)>,
    pub(crate) pointer: Option<String>,
    pub(crate) byte_offset: Option<u64>,
}

impl Place {
    /// The name of the file. Empty for a model built in code.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1. In packetized metadata it is that of the joined text.
    pub fn line(&self) -> Option<usize> {
        Some(self.start()?.0)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<usize> {
        Some(self.start()?.1)
    }

    /// The line and the column just after the text in question.
    pub fn end(&self) -> Option<(usize, usize)> {
        let (source, span) = self.text.as_ref()?;
        let file_end = source.file(span.start as usize).1.end;
        let is_last_file = file_end == source.text.len();
        let last = if is_last_file { file_end } else { file_end - 1 };
        Some(source.position(last.min(span.end as usize)))
    }

    /// The JSON pointer. Ratified CTF 2 counts as an array of fragments.
    pub fn pointer(&self) -> Option<&str> {
        self.pointer.as_deref()
    }

    /// The offset in a binary file.
    pub fn byte_offset(&self) -> Option<u64> {
        self.byte_offset
    }

    /// The text of the file, and the range of it that is in question.
    #[doc(hidden)]
    pub fn source(&self) -> Option<(&str, Range<usize>)> {
        let (source, span) = self.text.as_ref()?;
        let file = source.file(span.start as usize).1;
        let text = &source.text[file.clone()];
        let within = |at: u32| (at as usize).saturating_sub(file.start);
        let start = text.floor_char_boundary(within(span.start));
        Some((text, start..text.ceil_char_boundary(within(span.end).min(text.len())).max(start)))
    }

    fn start(&self) -> Option<(usize, usize)> {
        let (source, span) = self.text.as_ref()?;
        Some(source.position(span.start as usize))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", visible(&self.file))?;
        match (self.start(), self.byte_offset, &self.pointer) {
            (Some((line, column)), ..) => write!(f, ":{line}:{column}"),
            (_, Some(offset), _) => write!(f, ": byte {offset}"),
            (_, _, Some(pointer)) => write!(f, "{}", visible(pointer)),
            _ => Ok(()),
        }
    }
}

/// One fault of the input. It displays on one line, as `file:line:column: severity[code]: message`.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) rule: &'static Rule,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) place: Place,
    pub(crate) label: Option<String>,
    pub(crate) help: Option<String>,
    pub(crate) related: Vec<(Place, String)>,
}

impl Diagnostic {
    /// The rule that is broken.
    pub fn rule(&self) -> &'static Rule {
        self.rule
    }

    /// The stable code of the rule.
    pub fn code(&self) -> &'static str {
        self.rule.code()
    }

    /// The rule's level, but a warning for a repaired error and an error for a denied warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong. The wording may change in any release.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where it is wrong.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// A few words to put under the text in question.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// How to mend it, when that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Other places that bear on it, each with a note.
    pub fn related(&self) -> impl ExactSizeIterator<Item = (&Place, &str)> {
        self.related.iter().map(|(place, note)| (place, note.as_str()))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.place.to_string();
        if !place.is_empty() {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}[{}]: {}", self.severity, self.code(), visible(&self.message))?;
        self.help.iter().try_for_each(|help| write!(f, " (help: {})", visible(help)))
    }
}

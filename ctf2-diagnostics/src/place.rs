//! Places in the user's files.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::wording::visible;
use crate::{At, Pointer, Source, Span};

/// A place in a file. It displays as `file:line:column`, or as much of that as is known.
#[derive(Clone, Debug, Default)]
pub struct Place {
    file: String,
    text: Option<(Arc<Source>, Span)>,
    pointer: Option<String>,
    byte_offset: Option<u64>,
}

/// Knows where in the user's files the things are that findings are about.
pub trait Locate {
    /// The place of `at`. It is asked only for what is shown, so it may be slow.
    fn place(&self, at: At) -> Place;

    /// The text to which fixes apply, unless it is not the text of the user's files as they are.
    fn editable_source(&self) -> Option<&Arc<Source>>;
}

/// A source alone can place spans and bytes.
impl Locate for Arc<Source> {
    fn place(&self, at: At) -> Place {
        match at {
            At::Span(span) => Place::in_text(self.clone(), span),
            At::Byte { file, offset } => Place::at_byte(file, offset),
            _ => Place::whole_file(self.file(0).0),
        }
    }

    fn editable_source(&self) -> Option<&Arc<Source>> {
        Some(self)
    }
}

impl Place {
    /// Unstable: a file as a whole.
    pub fn whole_file(file: impl Into<String>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// Unstable: some text of `source`.
    pub fn in_text(source: Arc<Source>, span: Span) -> Self {
        let file = source.file(span.start as usize).0.to_owned();
        Self { text: Some((source, span)), ..Self::whole_file(file) }
    }

    /// Unstable: a byte of a binary file.
    pub fn at_byte(file: impl Into<String>, offset: u64) -> Self {
        Self { byte_offset: Some(offset), ..Self::whole_file(file) }
    }

    /// Unstable: adds the JSON pointer.
    #[must_use]
    pub fn with_pointer(self, pointer: &Pointer) -> Self {
        Self { pointer: Some(pointer.to_string()), ..self }
    }

    /// Unstable: its span in the text of all the files.
    pub fn span(&self) -> Option<Span> {
        self.text.as_ref().map(|&(_, span)| span)
    }

    /// Sorts places in text first, then the input as a whole, then places in binary files.
    pub(crate) fn sort_key(&self) -> (u32, Option<(&str, u64)>) {
        let start = self.text.as_ref().map_or(u32::MAX, |(_, span)| span.start);
        (start, self.byte_offset.map(|offset| (self.file(), offset)))
    }

    /// The name of the file. Empty for a model built in code.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1. For metadata in packets, it is a line of the unwrapped text.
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
        let is_last_file = file_end == source.text().len();
        let last = if is_last_file { file_end } else { file_end - 1 };
        Some(source.position(last.min(span.end as usize)))
    }

    /// The JSON pointer. A sequence of JSON texts counts as an array.
    pub fn pointer(&self) -> Option<&str> {
        self.pointer.as_deref()
    }

    /// The offset in a binary file.
    pub fn byte_offset(&self) -> Option<u64> {
        self.byte_offset
    }

    /// The text of the file, and the range of it that is in question.
    pub fn source(&self) -> Option<(&str, Range<usize>)> {
        let (source, span) = self.text.as_ref()?;
        let file = source.file(span.start as usize).1;
        let text = &source.text()[file.clone()];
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

//! Tracers write the same few `integer { … }` many thousand times, so each text is parsed once.

use ctf2_validate::internal::Span;
use foldhash::HashMap;

use super::Parser;
use super::statement::Content;
use crate::syntax::tree::{SpecifierKind, Statement};

/// A longer body is parsed each time, which bounds the search for its end.
const LONGEST_BODY: usize = 256;

/// The bodies that may be skipped, each with the keyword of its first occurrence.
#[derive(Default)]
pub(super) struct Repeats<'a> {
    sound: HashMap<&'a [u8], Span>,
    /// Those of the latest top-level statement, which has yet to be resolved.
    pending: Vec<(&'a [u8], Span)>,
    /// How many findings there were before that statement.
    findings: usize,
}

impl Repeats<'_> {
    /// Trusts the bodies of the statement that has just been resolved, if it gave no finding. A
    /// faulty body is thus reported wherever it occurs.
    pub(super) fn start_statement(&mut self, findings: usize) {
        let is_sound = std::mem::replace(&mut self.findings, findings) == findings;
        self.sound.extend(self.pending.drain(..).filter(|_| is_sound));
    }
}

impl<'a> Parser<'a, '_> {
    /// The body of the `integer` at `keyword`. The current token is its `{`.
    pub(super) fn integer(&mut self, keyword: Span) -> SpecifierKind<'a> {
        let start = self.token.span.range().end;
        let rest = &self.text.as_bytes()[start..];
        let text =
            memchr::memchr(b'}', &rest[..rest.len().min(LONGEST_BODY)]).map(|end| &rest[..end]);
        if let Some((text, &first)) = text.and_then(|text| self.repeats.sound.get_key_value(text)) {
            self.lexer.jump_to(start + text.len());
            self.next = self.lexer.next_token();
            self.bump();
            self.bump();
            self.skip_doubled_brace();
            return SpecifierKind::SameAs(first);
        }
        self.bump();
        let body = self.body(Content::Attributes);
        // The clock of a `map` is checked later, at the place of each.
        let is_self_contained =
            |it: &Statement| matches!(it, Statement::Attribute(key, _) if key.text != "map");
        if let Some(text) =
            text.filter(|text| start + text.len() == self.previous.span.range().start)
            && body.iter().all(is_self_contained)
            && !self.is_quiet
        {
            self.repeats.pending.push((text, keyword));
        }
        SpecifierKind::Integer(body)
    }
}

//! Tracers write the same few `integer { … }` many thousand times, so each text is parsed once.

use ctf2_diagnostics::Span;
use foldhash::HashMap;

use super::Parser;
use super::statement::Content;
use crate::syntax::lexer::{Kind, Token};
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
    /// Whether the tokens are just those of the text, with no brace mended.
    is_verbatim: bool,
}

impl Repeats<'_> {
    pub(super) fn new(is_verbatim: bool) -> Self {
        Self { is_verbatim, ..Self::default() }
    }

    /// Trusts the bodies of the statement that has just been resolved, if it gave no finding. A
    /// faulty body is thus reported wherever it occurs.
    pub(super) fn start_statement(&mut self, findings: usize) {
        let is_sound =
            std::mem::replace(&mut self.findings, findings) == findings && self.is_verbatim;
        if !self.pending.is_empty() {
            self.sound.extend(self.pending.drain(..).filter(|_| is_sound));
        }
    }
}

impl<'a> Parser<'a, '_> {
    /// Skips an `integer { … }` that repeats a sound one, and gives the keyword of that one.
    pub(super) fn skip_repeat(&mut self) -> Option<Span> {
        if !self.at_word("integer") || self.next.kind != Kind::OpenBrace {
            return None;
        }
        let start = self.next.span.range().end;
        let text = self.up_to_close_brace(start)?;
        let first = *self.repeats.sound.get(text)?;
        let end = start + text.len();
        self.next = Token { kind: Kind::CloseBrace, span: Span::new(end, end + 1) };
        self.tokens.lexer.jump_to(end + 1);
        self.bump();
        self.bump();
        Some(first)
    }

    fn up_to_close_brace(&self, start: usize) -> Option<&'a [u8]> {
        let rest = &self.text.as_bytes()[start..];
        memchr::memchr(b'}', &rest[..rest.len().min(LONGEST_BODY)]).map(|end| &rest[..end])
    }

    /// The body of the `integer` at `keyword`. The current token is its `{`.
    pub(super) fn integer(&mut self, keyword: Span) -> SpecifierKind<'a> {
        let start = self.bump().range().end;
        let text = self.up_to_close_brace(start);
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

//! A recursive-descent parser (§C.2) that reports each syntax error once and goes on.
//!
//! It needs no table of types: in a run of words, the last belongs to the declarator.

mod braces;
mod declaration;
pub(crate) mod recovery;
mod repeats;
mod specifier;
mod statement;
mod value;

use std::borrow::Cow;
use std::collections::BTreeSet;

use ctf2_validate::internal::Span;

use self::repeats::Repeats;
use super::lexer::{Kind, Lexer, Token, is_word_byte};
use super::tree::Name;
use crate::reporter::Reporter;

/// A syntax error was reported; the caller skips to a place from which it can go on.
struct Failed;

type Parsed<T> = Result<T, Failed>;

pub(crate) struct Parser<'a, 'r> {
    text: &'a str,
    reporter: Reporter<'r>,
    lexer: Lexer<'a>,
    previous: Token,
    token: Token,
    /// The text of `token`.
    word: &'a str,
    next: Token,
    /// Where the current top-level statement starts.
    statement_start: u32,
    /// How many type specifiers are open.
    depth: usize,
    /// Syntax errors go unreported until the next top-level keyword: they would be consequences.
    is_quiet: bool,
    /// The declared type names of several words, which only recovery from an error needs.
    phrases: BTreeSet<String>,
    repeats: Repeats<'a>,
    /// How many more `{` than `}` the text has, less those accounted for. Counted on demand.
    open_braces: Option<isize>,
    /// Where a missing mark was last reported.
    latest_gap: Option<Span>,
}

impl<'a, 'r> Parser<'a, 'r> {
    pub(crate) fn new(text: &'a str, reporter: Reporter<'r>) -> Self {
        let mut lexer = Lexer::new(text);
        let (token, next) = (lexer.next_token(), lexer.next_token());
        Self {
            text,
            reporter,
            lexer,
            token,
            word: &text[token.span.range()],
            next,
            previous: Token { kind: Kind::Semicolon, span: Span::default() },
            statement_start: 0,
            depth: 0,
            is_quiet: false,
            phrases: BTreeSet::new(),
            repeats: Repeats::default(),
            open_braces: None,
            latest_gap: None,
        }
    }

    fn bump(&mut self) -> Span {
        (self.previous, self.token, self.next) = (self.token, self.next, self.lexer.next_token());
        self.word = self.text_at(self.token.span);
        self.previous.span
    }

    fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.bump();
        }
        is_there
    }

    fn expect(&mut self, kind: Kind, expected: &str) -> Parsed<Span> {
        if self.at(kind) { Ok(self.bump()) } else { Err(self.unexpected(expected)) }
    }

    fn text_at(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// The kind of the token after `next`.
    fn after_next(&self) -> Kind {
        { self.lexer }.next_token().kind
    }

    /// Whether a line ends between the previous token and the current one.
    fn starts_line(&self) -> bool {
        let gap = Span { start: self.previous.span.end, end: self.token.span.start };
        self.text.as_bytes()[gap.range()].contains(&b'\n')
    }

    /// From `start` to the end of the previous token.
    fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.previous.span.end.max(start.start) }
    }

    /// The tokens in `span`, with one space between each two.
    fn phrase(&self, span: Span) -> Name<'a> {
        let text = self.text_at(span);
        if text.bytes().all(|byte| is_word_byte(byte) || byte == b' ') && !text.contains("  ") {
            return Name { text: Cow::Borrowed(text), span };
        }
        let words: Vec<_> = Lexer::within(self.text, span).tokens().map(|(_, word)| word).collect();
        Name { text: Cow::Owned(words.join(" ")), span }
    }
}

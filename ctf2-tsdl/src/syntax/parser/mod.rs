//! A recursive-descent parser (§C.2) that reports each syntax error once and goes on.
//!
//! It needs no table of types: in a run of words, the last belongs to the declarator.

pub(crate) mod braces;
mod declaration;
pub(crate) mod recovery;
mod repeats;
mod slips;
mod specifier;
mod statement;
mod tokens;
mod value;

use std::borrow::Cow;
use std::collections::BTreeSet;

use ctf2_diagnostics::Span;

use self::braces::Repairs;
use self::repeats::Repeats;
use self::tokens::Tokens;
use super::lexer::{Kind, Lexer, Token, is_word_byte};
use super::tree::Name;
use crate::reporter::Reporter;

/// Marks a syntax error that was already reported. The caller skips ahead and resumes.
struct Failed;

type Parsed<T> = Result<T, Failed>;

pub(crate) struct Parser<'a, 'r> {
    text: &'a str,
    reporter: Reporter<'r>,
    tokens: Tokens<'a, 'r>,
    previous: Token,
    token: Token,
    next: Token,
    /// How many type specifiers are open.
    depth: usize,
    /// Whether syntax errors are muted until the next top-level keyword, as likely consequences.
    is_quiet: bool,
    /// The declared type names of several words, which only recovery from an error needs.
    multiword_type_names: BTreeSet<String>,
    repeats: Repeats<'a>,
    /// Whether braces may be unpaired. If so, any syntax error sets `is_quiet`.
    is_unpaired: bool,
    /// The offsets of the syntax errors so far.
    error_offsets: Vec<u32>,
    /// How many declarations were legal but useless. Brace repair prefers trials with fewer.
    useless_declarations: usize,
}

impl<'a, 'r> Parser<'a, 'r> {
    pub(crate) fn new(text: &'a str, repairs: &'r Repairs, reporter: Reporter<'r>) -> Self {
        let tokens = Tokens { lexer: Lexer::new(text), edits: &repairs.edits };
        Self { is_unpaired: repairs.is_partial, ..Self::over(text, tokens, reporter) }
    }

    fn over(text: &'a str, mut tokens: Tokens<'a, 'r>, reporter: Reporter<'r>) -> Self {
        let repeats = Repeats::new(tokens.edits.is_empty());
        let (token, next) = (tokens.next_token(), tokens.next_token());
        Self {
            text,
            reporter,
            tokens,
            token,
            next,
            previous: Token { kind: Kind::Semicolon, span: Span::default() },
            depth: 0,
            is_quiet: false,
            multiword_type_names: BTreeSet::new(),
            repeats,
            is_unpaired: false,
            error_offsets: Vec::new(),
            useless_declarations: 0,
        }
    }

    /// Takes the current token.
    fn bump(&mut self) -> Span {
        self.advance();
        self.previous.span
    }

    #[inline(never)]
    fn advance(&mut self) {
        self.previous = self.token;
        self.token = self.next;
        match self.tokens.common_token() {
            Some(token) => self.next = token,
            None => self.read_other_token(),
        }
    }

    /// The slow path of [`advance`](Self::advance), kept apart so that it needs no stack frame.
    #[inline(never)]
    fn read_other_token(&mut self) {
        self.next = self.tokens.next_token();
    }

    /// The text of the current token.
    fn word(&self) -> &'a str {
        self.text_at(self.token.span)
    }

    /// Whether the current token is `word`.
    fn at_word(&self, word: &str) -> bool {
        self.token.span.range().len() == word.len() && self.word() == word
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
        { self.tokens }.next_token().kind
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

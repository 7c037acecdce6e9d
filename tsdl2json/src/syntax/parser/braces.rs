//! Finds where a brace is missing, going by their number and by indentation as a reader does.

use ctf2_validate::internal::Span;

use super::Parser;
use super::recovery::syntax_error;
use super::statement::Content;
use crate::syntax::lexer::{Kind, Lexer};

impl Parser<'_, '_> {
    /// How many more `{` than `}` the text has.
    pub(super) fn open_braces(&mut self) -> &mut isize {
        self.open_braces.get_or_insert_with(|| {
            let kinds = Lexer::new(self.text).tokens().map(|(token, _)| token.kind);
            kinds
                .map(|kind| {
                    isize::from(kind == Kind::OpenBrace) - isize::from(kind == Kind::CloseBrace)
                })
                .sum()
        })
    }

    /// Takes a `{`. Or reports it missing, if the text lacks one and a body seems to start here.
    pub(super) fn eat_open_brace(&mut self) -> bool {
        self.eat(Kind::OpenBrace) || self.supply_open_brace()
    }

    pub(super) fn supply_open_brace(&mut self) -> bool {
        let is_unknown_struct = || {
            self.text_at(self.previous.span) == "struct"
                && self.after_next() != Kind::Word
                && !self.text_at(self.token.span.to(self.next.span)).contains('\n')
                && !self.phrases.contains(&format!("struct {}", self.word))
        };
        let is_likely = self.at(Kind::Word)
            && match self.next.kind {
                Kind::Equals => true,
                Kind::Word => self.starts_line() || is_unknown_struct(),
                _ => self.starts_line(),
            };
        let is_missing = is_likely && *self.open_braces() < 0;
        if is_missing {
            *self.open_braces() += 1;
            self.missing("{");
        }
        is_missing
    }

    /// Reports a missing `}`, if the text lacks one and what follows the body of a type starts here.
    pub(super) fn supply_close_brace(&mut self, content: Content) -> bool {
        let is_likely = match (self.token.kind, self.next.kind) {
            (Kind::ColonEquals, _) => true,
            (Kind::Word, Kind::Semicolon | Kind::OpenBracket) => content != Content::Block,
            (Kind::Word, Kind::OpenParen) => self.word == "align",
            (Kind::Word, Kind::Dot | Kind::ColonEquals | Kind::Equals) => {
                content == Content::Fields
            }
            _ => false,
        };
        let is_missing = is_likely && *self.open_braces() > 0;
        if is_missing {
            *self.open_braces() -= 1;
            self.missing(if self.at_attribute() { "};" } else { "}" });
        }
        is_missing
    }

    /// Reports a missing `}`, if the text lacks one and what follows an enumeration starts here.
    pub(super) fn supply_end_of_labels(&mut self) -> bool {
        let is_missing = self.lacks_end_of_labels();
        if is_missing {
            *self.open_braces() -= 1;
            self.missing("}");
        }
        is_missing
    }

    pub(super) fn lacks_end_of_labels(&mut self) -> bool {
        let is_likely = match (self.token.kind, self.next.kind) {
            (Kind::Semicolon | Kind::ColonEquals, _) | (Kind::Word, Kind::OpenBracket) => true,
            (Kind::Word, Kind::Semicolon) => self.token.span.end == self.next.span.start,
            _ => false,
        };
        is_likely && *self.open_braces() > 0
    }

    /// Reports and skips a second brace straight after the one just taken, if it is one too many.
    #[inline]
    pub(super) fn skip_doubled_brace(&mut self) {
        let excess = match (self.previous.kind, self.token.kind) {
            (Kind::OpenBrace, Kind::OpenBrace) => 1,
            (Kind::CloseBrace, Kind::CloseBrace) => -1,
            _ => return,
        };
        if self.open_braces().signum() == excess {
            *self.open_braces() -= excess;
            let message = format!("this `{}` is one too many", self.word);
            let span = self.bump();
            self.report(syntax_error(message, span).label("remove it"));
        }
    }

    /// Whether the next top-level statement starts here, after an indented one at `previous`.
    pub(super) fn has_left_body(&mut self, previous: Option<Span>) -> bool {
        self.at(Kind::End)
            || self.at_block()
            || self.is_in_first_column(self.token.span)
                && previous.is_some_and(|previous| !self.is_in_first_column(previous))
                && self.at_fresh_start()
                && *self.open_braces() > 0
    }

    /// Reports that the body opened at `open` is not closed where the current token starts.
    #[cold]
    pub(super) fn unclosed(&mut self, open: Span) {
        let statement = Span { start: self.statement_start, end: self.previous.span.end };
        let finding = match outdented_pair(self.text, statement) {
            Some((open, close)) => syntax_error("this `{` is never closed", open)
                .related(close, "by its indentation, this closes an outer brace")
                .help("add `};` before {line}"),
            None if self.at(Kind::End) => syntax_error("this `{` is never closed", open)
                .related(self.after_previous(), "the text ends here")
                .help("add `};`, unless the file was cut short"),
            None => syntax_error("this `{` is never closed", open)
                .related(self.token.span, "the next top-level statement starts here")
                .help("add `};` before {line}"),
        };
        self.report(finding);
        self.is_quiet = true;
        *self.open_braces() -= 1;
    }
}

/// The first `{` in `span` whose `}` starts a line that is indented less than its own.
fn outdented_pair(text: &str, span: Span) -> Option<(Span, Span)> {
    let mut open = Vec::new();
    let (mut indentation, mut previous_end) = (0, span.start);
    for (token, _) in Lexer::within(text, span).tokens() {
        let gap = &text[previous_end as usize..token.span.start as usize];
        let margin = gap.rsplit_once('\n').map(|(_, margin)| width(margin));
        indentation = margin.unwrap_or(indentation);
        match token.kind {
            Kind::OpenBrace => open.push((token.span, indentation)),
            Kind::CloseBrace => {
                let (opening, own) = open.pop()?;
                if margin.is_some_and(|margin| margin < own) {
                    return Some((opening, token.span));
                }
            }
            _ => {}
        }
        previous_end = token.span.end;
    }
    None
}

fn width(margin: &str) -> usize {
    const TAB: usize = 8;
    margin.bytes().map(|byte| if byte == b'\t' { TAB } else { 1 }).sum()
}

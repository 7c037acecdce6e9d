//! Reports syntax errors, and finds the place from which parsing can go on.

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span, rules};

use super::slips::{CURLY_QUOTES, other_quote};
use super::{Failed, Parsed, Parser};
use crate::example_templates;
use crate::syntax::edits::{Mend, closing, insertion};
use crate::syntax::lexer::Kind;
use crate::syntax::tree::{BlockKind, opens_type};

rules! {
    /// The text does not follow TSDL's grammar.
    ///
    /// The grammar is that of C declarations, with blocks of attributes. `=` gives an attribute a
    /// value and `:=` gives it a type; every statement ends with `;`, even after a `}`.
    pub(crate) TSDL_SYNTAX = error("tsdl-syntax", "CTF 1.8.3 §C")
        .example(example_templates::FIELDS, "u8 speed«|;»\n        u8 load;");

    /// A `;` ends no statement.
    ///
    /// TSDL has no empty statement, and Babeltrace refuses the file.
    pub(super) STRAY_SEMICOLON = warning("stray-semicolon", "CTF 1.8.3 §C.2")
        .example(example_templates::FIELDS, "u8 speed;«;|»");
}

/// A syntax error at `span`.
pub(super) fn syntax_error(message: impl Into<String>, span: Span) -> Finding {
    Finding::new(&TSDL_SYNTAX, message).at(span)
}

impl Parser<'_, '_> {
    pub(super) fn report(&mut self, finding: Finding) {
        if !self.is_quiet {
            self.error_offsets.push(self.previous.span.end);
            self.reporter.report(finding);
        }
    }

    /// Reports that the current token is not what the grammar wants.
    pub(super) fn unexpected(&mut self, expected: &str) -> Failed {
        let finding = self.mismatch(expected);
        self.fail(finding)
    }

    /// As [`unexpected`](Self::unexpected), with advice unless the token is a fault in itself.
    pub(super) fn unexpected_with_help(&mut self, expected: &str, help: &str) -> Failed {
        let finding = self.mismatch(expected);
        let is_faulty = matches!(self.token.kind, Kind::UnclosedQuote | Kind::UnclosedComment);
        let has_own_help = is_faulty || self.at(Kind::End) || stray_help(self.word()).is_some();
        self.fail(if has_own_help { finding } else { finding.help(help) })
    }

    pub(super) fn fail(&mut self, finding: Finding) -> Failed {
        self.report(finding);
        self.is_quiet |=
            self.is_unpaired || matches!(self.token.kind, Kind::End | Kind::UnclosedComment);
        Failed
    }

    fn mismatch(&self, expected: &str) -> Finding {
        let (span, text) = (self.token.span, self.word());
        match self.token.kind {
            Kind::End => syntax_error(
                format!("expected {expected}, but the text ends"),
                self.after_previous(),
            )
            .help("the file may have been cut short"),
            Kind::UnclosedQuote => syntax_error("this string has no closing quote", span)
                .help("close it on the same line; write a line break as `\\n`")
                .fix_with(Unsafe, other_quote),
            Kind::UnclosedComment => {
                let line = text.lines().next().unwrap_or_default().trim_end();
                syntax_error("this comment never ends", Span { end: span.start + 2, ..span })
                    .help("close it with `*/`")
                    .fix(Unsafe, insertion(span.range().start + line.len(), " */"))
            }
            _ => {
                let finding =
                    syntax_error(format!("expected {expected}, found {}", quoted(text)), span)
                        .label(format!("expected {expected}"));
                self.mend_slip(stray_help(text).into_iter().fold(finding, Finding::help), expected)
            }
        }
    }

    /// The empty span just after the previous token.
    pub(super) fn after_previous(&self) -> Span {
        Span { start: self.previous.span.end, ..self.previous.span }
    }

    /// Reports that `mark` should follow the previous token. The caller goes on as if it did.
    pub(super) fn missing(&mut self, mark: &str) {
        if self.error_offsets.last() == Some(&self.previous.span.end) {
            return;
        }
        let previous = quoted(self.text_at(self.previous.span));
        let finding =
            syntax_error(format!("missing `{mark}` after {previous}"), self.after_previous());
        let typed = if mark == ":=" { " :=" } else { mark };
        // After a type among fields, what is missing may be the name of a field.
        let may_lack_name = mark == ";" && self.depth > 0 && self.previous.kind == Kind::CloseBrace;
        let applicability = if may_lack_name { Unsafe } else { Safe };
        self.report(finding.label(format!("add `{mark}` here")).replace(applicability, typed));
    }

    /// Reports that the body opened at `open` is not closed where the current token starts.
    pub(super) fn unclosed(&mut self, open: Span) {
        let last = self.previous.span;
        let finding = syntax_error("this `{` is never closed", open)
            .fix_with(Unsafe, move |text, _| Some(closing(text, open, last, "};")));
        self.report(if self.at(Kind::End) {
            finding
                .related(self.after_previous(), "the text ends here")
                .help("add `};`, unless the file was cut short")
        } else {
            finding
                .related(self.token.span, "the next block starts here")
                .help("add `};` before {line}")
        });
        self.is_quiet = true;
    }

    /// Takes the `;` that ends a statement. If it is missing, reports that and tries to go on.
    pub(super) fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(Kind::Semicolon) { Ok(()) } else { self.absent_semicolon() }
    }

    fn absent_semicolon(&mut self) -> Parsed<()> {
        if self.at_comma_for_semicolon() {
            self.report(self.mismatch("`;`"));
            self.bump();
            return Ok(());
        }
        let is_next_statement = match self.token.kind {
            Kind::CloseBrace => true,
            Kind::End => self.depth == 0,
            Kind::Word => self.starts_line() || self.at_attribute() || self.at_keyword_statement(),
            _ => false,
        };
        if is_next_statement {
            self.missing(";");
            return Ok(());
        }
        let touches = self.previous.span.end == self.token.span.start;
        let help = match (self.previous.kind, self.token.kind) {
            (Kind::Quoted, Kind::Quoted) => "TSDL does not join strings: write them as one",
            (Kind::Quoted, _) if touches => UNESCAPED_QUOTE,
            (Kind::Word, Kind::Minus | Kind::Colon | Kind::Stray) if touches => {
                "a name has only letters, digits and `_`; a value in double quotes may have more"
            }
            (_, Kind::Plus | Kind::Minus | Kind::Star | Kind::Less) => {
                "TSDL has no arithmetic: write the result"
            }
            _ => return Err(self.unexpected("`;`")),
        };
        Err(self.unexpected_with_help("`;`", help))
    }

    /// Whether this is a `,` after which a statement starts or a body ends.
    pub(super) fn at_comma_for_semicolon(&self) -> bool {
        if !self.at(Kind::Comma) {
            return false;
        }
        match (self.next.kind, self.after_next()) {
            (Kind::CloseBrace | Kind::End, _) => true,
            (Kind::Word, Kind::OpenBrace | Kind::Equals | Kind::ColonEquals | Kind::Dot) => true,
            (Kind::Word, Kind::Word) => self.ends_line(),
            _ => false,
        }
    }

    /// Whether the current word is followed by `=`, `:=` or `.`, and so names an attribute.
    pub(super) fn at_attribute(&self) -> bool {
        self.at(Kind::Word)
            && matches!(self.next.kind, Kind::Equals | Kind::ColonEquals | Kind::Dot)
    }

    /// Whether a top-level block starts here.
    pub(super) fn at_block(&self) -> bool {
        self.next.kind == Kind::OpenBrace && BlockKind::from_keyword(self.word()).is_some()
    }

    fn at_keyword_statement(&self) -> bool {
        let word = self.word();
        let opens_declaration = opens_type(word) || matches!(word, "typedef" | "typealias");
        self.at_block() || opens_declaration && self.next.kind != Kind::Semicolon
    }

    /// Whether the current token can only be the start of a top-level statement.
    pub(super) fn at_fresh_start(&self) -> bool {
        let is_in_first_column = self.text[..self.token.span.range().start].ends_with('\n');
        let looks_like_block = self.at(Kind::Word)
            && (self.next.kind == Kind::OpenBrace
                || BlockKind::from_keyword(self.word()).is_some() && !self.at_attribute());
        self.at_block() || is_in_first_column && (looks_like_block || self.at_keyword_statement())
    }

    /// Skips the rest of the statement that started at `start`: past its `;` or `separator`, or up
    /// to the `}` of the enclosing body.
    pub(super) fn skip_statement(&mut self, start: Span, separator: Kind) {
        let mut braces = 0_usize;
        loop {
            let has_moved = self.token.span != start;
            match self.token.kind {
                Kind::End => break,
                Kind::Word if has_moved && self.at_block() && (braces == 0 || self.depth > 0) => {
                    break;
                }
                Kind::Word if has_moved && braces + self.depth == 0 && self.at_fresh_start() => {
                    break;
                }
                Kind::CloseBrace if braces == 0 && self.depth > 0 => break,
                Kind::CloseBrace => braces = braces.saturating_sub(1),
                Kind::OpenBrace => braces += 1,
                _ => {}
            }
            let Self { token, .. } = *self;
            self.bump();
            // An unclosed string or a `#` takes its whole line, which is likely the statement.
            let takes_line =
                token.kind == Kind::UnclosedQuote || self.text_at(token.span).starts_with('#');
            if braces == 0 && (token.kind == separator || takes_line) {
                // The skipped line may have held braces, so mute the errors that could follow.
                self.is_quiet |= takes_line && self.text_at(token.span).contains(['{', '}']);
                return;
            }
        }
        self.is_quiet |= self.at(Kind::End);
    }
}

pub(super) const UNESCAPED_QUOTE: &str = r#"the string ends at the quote before this; inside a string, write `"` as `\"` and `\` as `\\`"#;

fn stray_help(text: &str) -> Option<&'static str> {
    Some(match text.chars().next()? {
        '#' => "TSDL has no preprocessor, and its comments are `/* … */` and `// …`",
        quote if CURLY_QUOTES.contains(&quote) => "write a straight quote: `\"`",
        '\0' => "remove the NUL byte",
        char::REPLACEMENT_CHARACTER => "these bytes are not UTF-8: save the file as UTF-8",
        '\u{feff}' => "remove this invisible byte order mark",
        other if other.is_whitespace() => "this only looks like a space: replace it with one",
        _ => return None,
    })
}

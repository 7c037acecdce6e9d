//! Edits of TSDL text that look as if a person had typed them.
//!
//! The span of a statement leaves out its `;`.

use ctf2_diagnostics::{Applicability, Finding, Replacements, Span};

use super::envelope::SIGNATURE;
use super::lexer::{Kind, Lexer, Token};

const BLANKS: [char; 2] = [' ', '\t'];

/// The fixes that concern just the text that a finding is about.
pub(crate) trait Mend: Sized {
    /// Offers to replace that text with what `rewrite` makes of it.
    fn rewrite(
        self,
        applicability: Applicability,
        rewrite: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> Self;

    fn replace(self, applicability: Applicability, new: impl Into<String>) -> Self {
        let new = new.into();
        self.rewrite(applicability, move |_| Some(new.clone()))
    }

    fn quote(self, applicability: Applicability) -> Self {
        self.rewrite(applicability, |old| Some(format!("\"{old}\"")))
    }

    fn remove(self, applicability: Applicability) -> Self;
}

impl Mend for Finding {
    fn rewrite(
        self,
        applicability: Applicability,
        rewrite: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.fix_with(applicability, move |text, spans| {
            let span = *spans.first()?;
            Some(vec![(span, rewrite(text.get(span.range())?)?)])
        })
    }

    fn remove(self, applicability: Applicability) -> Self {
        self.fix_with(applicability, |text, spans| removal(text, *spans.first()?))
    }
}

pub(crate) fn insertion(offset: usize, new: impl Into<String>) -> Replacements {
    vec![(Span::new(offset, offset), new.into())]
}

pub(crate) fn tokens_after(text: &str, span: Span) -> impl Iterator<Item = (Token, &str)> {
    Lexer::within(text, Span::new(span.range().end, text.len())).tokens()
}

/// Removes `span`, unless a comment would go with it.
pub(crate) fn removal(text: &str, span: Span) -> Option<Replacements> {
    let mut end = span.range().start;
    let has_comment = Lexer::within(text, span).tokens().any(|(token, _)| {
        let gap = std::mem::replace(&mut end, token.span.range().end)..token.span.range().start;
        !text[gap].trim().is_empty()
    });
    (!has_comment).then(|| vec![(with_spacing(text, span), String::new())])
}

pub(crate) fn statement_removal(text: &str, statement: Span) -> Option<Replacements> {
    removal(text, with_semicolon(text, statement)?)
}

/// Puts a new top-level `statement` above the one at `below`.
pub(crate) fn statement_insertion(text: &str, below: Span, statement: &str) -> Replacements {
    let Some(start) = start_with_comments(text, below) else {
        return insertion(below.range().start, format!("{statement} "));
    };
    let lines = format!("{}{statement}\n", indentation(text, below));
    let above = &text[..start];
    let Some(paragraph) = without_blank_line(above) else { return insertion(start, lines) };
    let is_alias = |line: &str| line.trim_start().starts_with("typealias") && line.ends_with(';');
    match is_alias(statement) && paragraph.lines().next_back().is_some_and(is_alias) {
        true => insertion(paragraph.len(), lines),
        false => insertion(start, lines + "\n"),
    }
}

/// Moves `statement` and its comments above the statement at `below`.
pub(crate) fn move_up(text: &str, statement: Span, below: Span) -> Option<Replacements> {
    let mut span = with_semicolon(text, statement)?;
    if let (Some(start), Some(end), Some(_)) =
        (start_with_comments(text, span), line_end(text, span), start_with_comments(text, below))
    {
        span = Span::new(text.len() - text[start..].trim_start_matches(BLANKS).len(), end);
    }
    let [old, new] = [statement, below].map(|it| format!("\n{}", indentation(text, it)));
    let mut edits = statement_insertion(text, below, &text[span.range()].replace(&old, &new));
    edits.push((with_spacing(text, span), String::new()));
    Some(edits)
}

/// Puts `attribute` after the first `{` or `;` that follows `anchor`.
pub(crate) fn attribute_insertion(
    text: &str,
    anchor: Span,
    attribute: &str,
) -> Option<Replacements> {
    let mut tokens = tokens_after(text, anchor).map(|(token, _)| token);
    let mark = tokens.find(|it| matches!(it.kind, Kind::OpenBrace | Kind::Semicolon))?;
    let Some(end) = line_end(text, mark.span) else {
        return Some(insertion(mark.span.range().end, format!(" {attribute}")));
    };
    let (neighbour, deeper) = match (mark.kind, tokens.next()?) {
        (Kind::Semicolon, _) => (mark, ""),
        (_, next) => (next, if next.kind == Kind::CloseBrace { "\t" } else { "" }),
    };
    Some(insertion(end, format!("\n{}{deeper}{attribute}", indentation(text, neighbour.span))))
}

/// Puts `mark`, which is `}` or `};`, after `last` to close the brace at `open`.
pub(crate) fn closing(text: &str, open: Span, last: Span, mark: &str) -> Replacements {
    let next = tokens_after(text, last).next().filter(|_| mark == "}");
    match (line_end(text, open).and(line_end(text, last)), next) {
        (_, Some((next, ";"))) if next.span.start > last.end => {
            insertion(next.span.range().start, mark)
        }
        (Some(_), Some((next, _))) => insertion(next.span.range().start, "} "),
        (Some(end), None) => insertion(end, format!("\n{}{mark}", indentation(text, open))),
        (None, _) => insertion(last.range().end, format!(" {mark}")),
    }
}

/// The statements in the first pair of braces after `keyword`.
pub(crate) fn statements_in(text: &str, keyword: Span) -> Vec<Span> {
    let (mut statements, mut current, mut depth) = (Vec::new(), None::<Span>, 0);
    let tokens = tokens_after(text, keyword).skip_while(|(it, _)| it.kind != Kind::OpenBrace);
    for (token, _) in tokens.skip(1) {
        depth += isize::from(token.kind == Kind::OpenBrace);
        depth -= isize::from(token.kind == Kind::CloseBrace);
        match (depth, token.kind) {
            (..0, _) => break,
            (0, Kind::Semicolon) => statements.extend(current.take()),
            _ => current = Some(current.unwrap_or(token.span).to(token.span)),
        }
    }
    statements
}

fn with_semicolon(text: &str, statement: Span) -> Option<Span> {
    let (next, word) = tokens_after(text, statement).next()?;
    (word == ";").then(|| statement.to(next.span))
}

/// `span` with the blanks and the lines that would be left over without it.
fn with_spacing(text: &str, span: Span) -> Span {
    let before = text[..span.range().start].trim_end_matches(BLANKS);
    let after = text[span.range().end..].trim_start_matches(BLANKS);
    let starts_line = before.is_empty() || before.ends_with('\n');
    let (before, after) = match next_line(after) {
        Some(below) if starts_line => {
            let paragraph = without_blank_line(before).filter(|_| next_line(below).is_some());
            (paragraph.unwrap_or(before), below)
        }
        None if starts_line || text[span.range().end..].starts_with(char::is_alphanumeric) => {
            (&text[..span.range().start], after)
        }
        _ => (before, &text[span.range().end..]),
    };
    Span::new(before.len(), text.len() - after.len())
}

/// What follows the line end that opens `text`. The end of the text counts as one.
fn next_line(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n").or(text.strip_prefix('\n')).or(text.is_empty().then_some(text))
}

/// `lines` less the last one, if that is empty.
fn without_blank_line(lines: &str) -> Option<&str> {
    lines.strip_suffix("\r\n").or(lines.strip_suffix('\n')).filter(|it| it.ends_with('\n'))
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// The end of the line, if only comments follow `span` there.
fn line_end(text: &str, span: Span) -> Option<usize> {
    let start = span.range().end;
    let end = start + text[start..].lines().next().map_or(0, str::len);
    Lexer::within(text, Span::new(start, end)).tokens().next().is_none().then_some(end)
}

fn indentation(text: &str, span: Span) -> &str {
    let line = &text[line_start(text, span.range().start)..];
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// The start of the line that `span` opens, or of the comments right above that.
fn start_with_comments(text: &str, span: Span) -> Option<usize> {
    let opened_line = |offset| {
        let before = text[..offset].trim_end_matches(BLANKS);
        (before.is_empty() || before.ends_with('\n')).then_some(before.len())
    };
    let comment_above = |&start: &usize| {
        let line = line_start(text, start.checked_sub(1)?);
        let comment = match text[line..start].trim() {
            it if it.ends_with("*/") => opened_line(text[..start].rfind("/*")?)?,
            it => it.starts_with("//").then_some(line)?,
        };
        (!text[comment..].starts_with(SIGNATURE)).then_some(comment)
    };
    std::iter::successors(opened_line(span.range().start), comment_above).last()
}

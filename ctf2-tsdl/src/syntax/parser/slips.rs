//! Fixes for a token that the grammar does not expect, where a common slip explains it.

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::{Finding, Replacements, Span};

use super::Parser;
use crate::syntax::edits::{
    Mend, attribute_insertion, insertion, removal, statements_in, tokens_after,
};
use crate::syntax::lexer::Kind;
use crate::syntax::tree::opens_type;

pub(super) const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];

impl Parser<'_, '_> {
    /// Adds a fix to `finding`, which says that the current token is not what was `expected`.
    pub(super) fn mend_slip(&self, finding: Finding, expected: &str) -> Finding {
        use Kind::*;
        let Self { previous, token, next, .. } = *self;
        let wants_operator = expected.starts_with("`=`");
        let wants_comma = expected.starts_with("`,`");
        let (applicability, span, new) = match (expected, previous.kind, token.kind, next.kind) {
            (_, _, Stray, _) => return mend_stray(finding, self.word()),
            ("`;`", _, Comma, _) if self.at_comma_for_semicolon() => (Safe, token.span, ";"),
            ("a field name", _, Comma, _) if self.ends_line() => (Unsafe, token.span, ";"),
            ("`;`", _, Colon | Dot, _) if self.ends_line() => (Unsafe, token.span, ";"),
            ("`;`", Quoted, Quoted, _) if self.is_after_blanks() => {
                let seam = Span { start: previous.span.end - 1, end: token.span.start + 1 };
                (Unsafe, seam, "")
            }
            (_, Word, Word | Number | Minus | Colon, _) if let Some(quote) = self.lone_quote() => {
                return finding.fix_with(Unsafe, move |text, _| other_quote(text, &[quote]));
            }
            ("`;`", Word, Word | Number | Minus | Colon, _) => {
                return finding.fix_with(Unsafe, move |text, _| quote_value(text, previous.span));
            }
            ("`]`", _, Semicolon | OpenBracket, _) => (Safe, self.after_previous(), "]"),
            ("`)`", _, Semicolon, _) => (Safe, self.after_previous(), ")"),
            ("`>`", _, OpenBrace, _) => (Safe, self.after_previous(), ">"),
            ("`:=`", _, Colon, Equals) => (Safe, token.span.to(next.span), ":="),
            ("`:=`", _, Equals | Colon, Word) => (Safe, token.span, ":="),
            ("`:=`", CloseBrace, Word, _) | ("`:=`", _, Word, Semicolon) => {
                (Safe, self.after_previous(), " :=")
            }
            ("a type", ColonEquals, OpenBrace, _) => (Unsafe, self.after_previous(), " struct"),
            ("a value", Equals, Equals, _) => (Safe, token.span, ""),
            ("a value", Equals, OpenBrace, Word) => (Unsafe, previous.span, ":= struct"),
            (_, _, Colon, Equals) if wants_operator => (Safe, token.span.to(next.span), ":="),
            (_, _, Colon, _) if wants_operator => {
                let is_type = opens_type(self.text_at(next.span));
                let start =
                    if self.is_after_blanks() { previous.span.end } else { token.span.start };
                (Safe, Span { start, ..token.span }, if is_type { " :=" } else { " =" })
            }
            (_, _, OpenBrace, _) if wants_operator => (Unsafe, self.after_previous(), " := struct"),
            (_, _, Word | Number | Quoted, Semicolon) if wants_operator => {
                (Unsafe, self.after_previous(), " =")
            }
            (_, _, Semicolon, _) if wants_comma => return finding.fix_with(Safe, commas),
            (_, Number, Dot, Dot) if wants_comma => (Safe, token.span.to(next.span), "..."),
            (_, Number, Minus, Number) if wants_comma => (Unsafe, token.span, "..."),
            (_, Number, Word | Quoted, _) if wants_comma => (Unsafe, self.after_previous(), ","),
            (_, _, ColonEquals, Word) if expected.starts_with("a name for the type") => {
                return finding.remove(Safe);
            }
            (_, _, OpenBracket, _) if expected.starts_with("a field name") => {
                return finding.fix_with(Safe, length_after_name);
            }
            _ => return finding,
        };
        finding.fix(applicability, [(span, new)])
    }

    /// Whether a line ends between the current token and the next.
    pub(super) fn ends_line(&self) -> bool {
        self.text_at(self.token.span.to(self.next.span)).contains('\n')
    }

    /// The unpaired quote that ends the next few words, if there is one.
    fn lone_quote(&self) -> Option<Span> {
        use Kind::*;
        const MOST_WORDS: usize = 32;
        let mut tokens = tokens_after(self.text, self.token.span).take(MOST_WORDS).map(|it| it.0);
        let last = tokens.find(|it| !matches!(it.kind, Word | Number | Minus | Colon | Dot))?;
        let touches = self.text[..last.span.range().start].ends_with(char::is_alphanumeric);
        (last.kind == UnclosedQuote && touches).then_some(last.span)
    }

    /// Whether no comment stands between the previous token and the current one.
    fn is_after_blanks(&self) -> bool {
        self.text_at(Span { start: self.previous.span.end, end: self.token.span.start })
            .trim()
            .is_empty()
    }
}

/// Replaces what word processors and shells leave in a text with what TSDL has for it.
fn mend_stray(finding: Finding, stray: &str) -> Finding {
    match stray {
        "–" | "−" => finding.replace(Unsafe, "-"),
        "…" => finding.replace(Safe, "..."),
        "\u{feff}" | "\u{200b}" => finding.replace(Safe, ""),
        "\0" => finding.fix_with(Unsafe, |text, spans| replace_run(text, spans, "")),
        _ if stray.trim().is_empty() => {
            finding.fix_with(Safe, |text, spans| replace_run(text, spans, " "))
        }
        _ if stray.starts_with("# ") => finding.replace(Unsafe, stray.replacen('#', "//", 1)),
        _ if stray.starts_with(CURLY_QUOTES) => finding.fix_with(Safe, straight_quotes),
        _ => finding,
    }
}

/// Writes `new` for the stray character and for each repeat right after it.
fn replace_run(text: &str, spans: &[Span], new: &str) -> Option<Replacements> {
    let stray = spans.first()?.range();
    let end = text.len() - text[stray.end..].trim_start_matches(&text[stray.clone()]).len();
    Some(vec![(Span::new(stray.start, end), new.repeat((end - stray.start) / stray.len()))])
}

fn straight_quotes(text: &str, spans: &[Span]) -> Option<Replacements> {
    let open = *spans.first()?;
    // Between double quotes, `’` is an apostrophe.
    let is_double = text[open.range()].starts_with(['“', '”']);
    let ends = if is_double { ['“', '”', '"', '\n'] } else { ['‘', '’', '"', '\n'] };
    let (distance, close) = text[open.range().end..].match_indices(ends).next()?;
    let start = open.range().end + distance;
    let quotes = [open, Span::new(start, start + close.len())];
    (close != "\n").then(|| quotes.map(|span| (span, "\"".to_owned())).into())
}

/// Adds the quote that a string lacks: the first one, if the other comes right after a word.
pub(super) fn other_quote(text: &str, spans: &[Span]) -> Option<Replacements> {
    let span = spans.first()?.range();
    let (before, rest) = (&text[..span.start], text[span.clone()].strip_prefix('"')?);
    if before.ends_with(char::is_alphanumeric) {
        let inner = before[before.rfind(['=', '{', ',', '\n'])? + 1..].trim_start();
        let start = span.start - inner.len();
        let first = inner.len() - inner.trim_start_matches(CURLY_QUOTES).len();
        return Some(vec![(Span::new(start, start + first), "\"".to_owned())]);
    }
    let inner =
        rest[..rest.find([';', ',', '=']).filter(|_| !rest.starts_with([' ', '\t']))?].trim_end();
    let kept = inner.trim_end_matches(CURLY_QUOTES).trim_end_matches('\'');
    let start = span.start + 1;
    Some(vec![(Span::new(start + kept.len(), start + inner.len()), "\"".to_owned())])
}

/// Puts quotes around the value that starts with `word` and runs to a `;` on the same line.
fn quote_value(text: &str, word: Span) -> Option<Replacements> {
    let (before, rest) = text.split_at(word.range().start);
    let is_plain = |c: char| c.is_alphanumeric() || "_-:. ".contains(c);
    let (value, after) = rest.split_at(rest.find(|c| !is_plain(c))?);
    let before = before.trim_end().strip_suffix('=').filter(|it| !it.ends_with(':'));
    let (start, value) = (word.range().start, value.trim_end());
    (before.is_some() && after.starts_with(';'))
        .then(|| vec![(Span::new(start, start + value.len()), format!("\"{value}\""))])
}

/// Replaces each `;` between labels, since only the first is reported.
fn commas(text: &str, spans: &[Span]) -> Option<Replacements> {
    let first = *spans.first()?;
    let mut marks = vec![first];
    for (token, word) in tokens_after(text, first) {
        match word {
            ";" => marks.push(token.span),
            "}" => return Some(marks.into_iter().map(|span| (span, ",".to_owned())).collect()),
            "{" => break,
            _ => {}
        }
    }
    None
}

/// Removes the `title` of a block, and adds `attribute` unless the block has a name.
pub(super) fn title_as_name(text: &str, title: Span, attribute: &str) -> Option<Replacements> {
    let mut edits = removal(text, title)?;
    if !statements_in(text, title).iter().any(|it| text[it.range()].starts_with("name")) {
        edits.extend(attribute_insertion(text, title, attribute)?);
    }
    Some(edits)
}

/// Turns `u8[4] name` into `u8 name[4]`.
fn length_after_name(text: &str, spans: &[Span]) -> Option<Replacements> {
    let open = *spans.first()?;
    let tokens: Vec<_> = tokens_after(text, open).take(4).collect();
    let [_, (close, "]"), (name, _), (_, ";")] = tokens[..] else { return None };
    let length = open.to(close.span);
    let mut edits = insertion(name.span.range().end, &text[length.range()]);
    edits.push((length, if close.span.end == name.span.start { " " } else { "" }.to_owned()));
    Some(edits)
}

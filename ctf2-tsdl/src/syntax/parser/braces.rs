//! Finds missing and extra braces before the text is parsed.
//!
//! A parser notices such a mistake far from where it is. So each likely repair is parsed on trial,
//! and the one with the fewest syntax errors wins. Ties go to the best match with the indentation.

use std::cmp::Reverse;

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Findings, Span};
use memchr::{memchr_iter, memrchr};

use super::Parser;
use super::recovery::syntax_error;
use super::tokens::Tokens;
use crate::reporter::Reporter;
use crate::syntax::edits::{Mend, closing};
use crate::syntax::lexer::{Kind, Lexer, Token};
use crate::syntax::tree::BlockKind;

/// The most that all trials together may parse: as a multiple of the text's length, and in bytes.
/// Past either limit, the parser's own error recovery takes over.
const TRIAL_TEXTS: usize = 512;
const TRIAL_BYTES: usize = 8 << 20;
/// The budget charged for each finding in a trial: wording one costs about this many parsed bytes.
const FINDING_BYTES: usize = 128;

/// Inside a line, a repair is tried only this many tokens from a syntax error.
const NEAR: usize = 32;

/// The token edits that make the braces of a text pair up.
#[derive(Default)]
pub(crate) struct Repairs {
    /// See [`Tokens::edits`].
    pub(super) edits: Vec<Token>,
    /// Whether some braces remain unpaired after the edits.
    pub(super) is_partial: bool,
}

/// Reports the missing and extra braces of `text`, and returns the edits that repair them.
pub(crate) fn repair(text: &str, reporter: Reporter) -> Repairs {
    let mut repairs = Repairs::default();
    let count = |brace| memchr_iter(brace, text.as_bytes()).count();
    if count(b'{') == count(b'}') {
        return repairs;
    }
    // The counts above include braces in strings and comments, so count again by tokens.
    let regions = unpaired_regions(text);
    if regions.iter().map(|&(_, excess)| excess).sum::<isize>() == 0 {
        return repairs;
    }
    let mut budget = text.len().saturating_mul(TRIAL_TEXTS).min(TRIAL_BYTES);
    for (span, excess) in regions {
        let mut region = Region { text, span, edits: Vec::new() };
        for _ in 0..excess.unsigned_abs() {
            let Some(repair) = region.best_repair(excess > 0, &mut budget) else {
                repairs.is_partial = true;
                break;
            };
            reporter.report(region.finding(&repair));
            region = region.with(&repair);
        }
        repairs.edits.append(&mut region.edits);
    }
    repairs
}

/// Cuts `text` before each block. Gives the parts with more `{` than `}` or fewer, and by how many.
fn unpaired_regions(text: &str) -> Vec<(Span, isize)> {
    let (mut regions, mut start, mut excess) = (Vec::new(), 0, 0);
    let mut before = [(0, ""); 2];
    for (token, word) in Lexer::new(text).tokens() {
        let [(_, first), (second_start, second)] = before;
        if token.kind == Kind::OpenBrace
            && BlockKind::from_keyword(second).is_some()
            && !matches!(first, "struct" | "variant" | "enum" | ":")
        {
            regions.extend((excess != 0).then_some((Span::new(start, second_start), excess)));
            (start, excess) = (second_start, 0);
        }
        excess += isize::from(token.kind == Kind::OpenBrace);
        excess -= isize::from(token.kind == Kind::CloseBrace);
        before = [before[1], (token.span.range().start, word)];
    }
    regions.extend((excess != 0).then_some((Span::new(start, text.len()), excess)));
    regions
}

/// The edits that mend one mistake: of a brace, and maybe of the `;` after it.
type Repair = Vec<Token>;

/// A block and the declarations after it, with the repairs so far.
struct Region<'a> {
    text: &'a str,
    span: Span,
    edits: Vec<Token>,
}

impl<'a> Region<'a> {
    fn with(&self, repair: &[Token]) -> Self {
        let mut edits = [&self.edits, repair].concat();
        edits.sort_by_key(|edit| edit.span);
        Self { edits, ..*self }
    }

    fn start(&self) -> Tokens<'a, '_> {
        Tokens { lexer: Lexer::within(self.text, self.span), edits: &self.edits }
    }

    fn tokens(&self) -> impl Iterator<Item = Token> {
        let mut tokens = self.start();
        std::iter::from_fn(move || Some(tokens.next_token()).filter(|it| it.kind != Kind::End))
    }

    /// Parses the region, giving the offsets of syntax errors and the parser's `useless_declarations`.
    fn trial(&self, budget: &mut usize) -> Option<(Vec<u32>, usize)> {
        *budget = budget.checked_sub(self.span.range().len())?;
        let mut findings = Findings::default();
        let outcome = Reporter::lend(&mut findings, |reporter| {
            let mut parser = Parser::over(self.text, self.start(), reporter);
            parser.is_unpaired = true;
            parser.by_ref().for_each(drop);
            (parser.error_offsets, parser.useless_declarations)
        });
        *budget = budget.saturating_sub(findings.count() * FINDING_BYTES);
        outcome
    }

    /// The best of the repairs that leave fewer syntax errors, or later ones.
    fn best_repair(&self, lacks_close: bool, budget: &mut usize) -> Option<Repair> {
        let (error_offsets, _) = self.trial(budget)?;
        let trials = self.candidates(lacks_close, &error_offsets).into_iter().map_while(|repair| {
            let repaired = self.with(&repair);
            Some((repaired.trial(budget)?, repaired, repair))
        });
        let progress = |error_offsets: Vec<u32>| (error_offsets.len(), Reverse(error_offsets));
        let before = progress(error_offsets);
        let better = trials.filter_map(|((offsets, useless_declarations), repaired, repair)| {
            let after = Some(progress(offsets)).filter(|after| *after < before)?;
            let latest = Reverse(repair[0].span.start);
            Some(((after, repaired.misindented_lines(), useless_declarations, latest), repair))
        });
        better.min_by(|(a, _), (b, _)| a.cmp(b)).map(|(_, repair)| repair)
    }

    /// The repairs that are worth a trial, those nearest to a syntax error first.
    fn candidates(&self, lacks_close: bool, error_offsets: &[u32]) -> Vec<Repair> {
        let tokens: Vec<_> = self.tokens().collect();
        let token_at = |&offset: &u32| tokens.partition_point(|it| it.span.end < offset);
        let errors: Vec<_> = error_offsets.iter().map(token_at).collect();
        let mut candidates = Vec::new();
        for (index, &token) in tokens.iter().enumerate() {
            let later = errors.partition_point(|&error| error < index);
            let around = errors[later.saturating_sub(1)..].iter().take(2);
            let distance = around.map(|error| error.abs_diff(index)).min().unwrap_or(usize::MAX);
            let mut offer = |repair: &[Token]| candidates.push((distance, repair.to_vec()));
            let next = tokens.get(index + 1);
            let gap = Span { start: token.span.end, ..token.span };
            let [open, close, semicolon] = [Kind::OpenBrace, Kind::CloseBrace, Kind::Semicolon]
                .map(|kind| Token { kind, span: gap });
            if distance <= NEAR || next.is_none_or(|&next| self.margin(gap, next).is_some()) {
                if lacks_close {
                    offer(&[close, semicolon]);
                }
                offer(&[if lacks_close { close } else { open }]);
            }
            match token.kind {
                // Never offer to remove a brace that an earlier repair inserted.
                _ if token.span == gap => {}
                Kind::OpenBrace if lacks_close && distance <= 1 => offer(&[token]),
                Kind::CloseBrace if !lacks_close => {
                    offer(&[token]);
                    if let Some(&next) = next.filter(|it| it.kind == Kind::Semicolon) {
                        offer(&[token, next]);
                    }
                }
                _ => {}
            }
        }
        candidates.sort_by_key(|&(distance, _)| distance);
        candidates.into_iter().map(|(_, repair)| repair).collect()
    }

    /// The indentation of `token`, if a line ends between `previous` and it.
    fn margin(&self, previous: Span, token: Token) -> Option<usize> {
        const TAB: usize = 8;
        let gap = &self.text.as_bytes()[previous.range().end..token.span.range().start];
        let margin = gap[memrchr(b'\n', gap)? + 1..].iter();
        Some(margin.map(|&byte| if byte == b'\t' { TAB } else { 1 }).sum())
    }

    /// How many lines are not indented as their braces suggest.
    fn misindented_lines(&self) -> usize {
        let before = self.text[..self.span.range().start].trim_end_matches([' ', '\t']);
        let mut previous = Span::new(0, before.len().saturating_sub(1));
        let (mut open, mut indentation, mut misindented_lines) = (Vec::new(), 0, 0);
        for token in self.tokens() {
            if let Some(margin) = self.margin(previous, token) {
                indentation = margin;
                misindented_lines += usize::from(match (token.kind, open.last()) {
                    (Kind::CloseBrace, Some(&outer)) => margin != outer,
                    (_, Some(&outer)) => margin <= outer,
                    (_, None) => margin > 0,
                });
            }
            match token.kind {
                Kind::OpenBrace => open.push(indentation),
                Kind::CloseBrace => _ = open.pop(),
                _ => {}
            }
            previous = token.span;
        }
        misindented_lines
    }

    fn finding(&self, repair: &[Token]) -> Finding {
        let (brace, span) = (repair[0], repair[0].span.to(repair[repair.len() - 1].span));
        let mark = match (brace.kind, repair.len()) {
            (Kind::OpenBrace, _) => "{",
            (_, 1) => "}",
            _ => "};",
        };
        if !span.range().is_empty() {
            return syntax_error(format!("this `{mark}` is one too many"), span)
                .label("remove it")
                .remove(Unsafe);
        }
        let (mut open, mut previous) = (Vec::new(), span);
        for token in self.tokens().take_while(|it| it.span.end <= span.start) {
            match token.kind {
                Kind::OpenBrace => open.push(token.span),
                Kind::CloseBrace => _ = open.pop(),
                _ => {}
            }
            previous = token.span;
        }
        let finding = match open.pop().filter(|_| brace.kind == Kind::CloseBrace) {
            Some(open) => syntax_error(format!("missing `{mark}`"), span)
                .related(open, "this `{` is never closed")
                .help("add it, to close the `{` at {line}")
                .fix_with(Unsafe, move |text, _| Some(closing(text, open, span, mark))),
            None => {
                let previous = quoted(&self.text[previous.range()]);
                syntax_error(format!("missing `{mark}` after {previous}"), span)
                    .replace(Unsafe, format!(" {mark}"))
            }
        };
        finding.label(format!("add `{mark}` here"))
    }
}

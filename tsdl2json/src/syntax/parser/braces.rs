//! Finds which brace was left open, going by indentation as a reader does.

use ctf2_validate::internal::Span;

use super::Parser;
use super::recovery::syntax_error;
use crate::syntax::lexer::{Kind, Lexer};

impl Parser<'_, '_> {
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
                .related(self.token.span, "the next block starts here")
                .help("add `};` before {line}"),
        };
        self.report(finding);
        self.is_quiet = true;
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

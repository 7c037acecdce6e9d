//! The tokens as the parser sees them, with the repairs of [`braces`](super::braces) applied.

use crate::syntax::lexer::{Lexer, Token};

/// A position among the tokens. To look ahead, copy it.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a, 'e> {
    pub(super) lexer: Lexer<'a>,
    /// The repairs still ahead, in order. A token with an empty span is inserted, others removed.
    pub(super) edits: &'e [Token],
}

impl Tokens<'_, '_> {
    /// See [`Lexer::common_token`].
    pub(super) fn common_token(&mut self) -> Option<Token> {
        if self.edits.is_empty() { self.lexer.common_token() } else { None }
    }

    #[inline]
    pub(super) fn next_token(&mut self) -> Token {
        let mut token = self.lexer.next_token();
        while let Some(&edit) = self.edits.first().filter(|it| it.span.start <= token.span.start) {
            self.edits = &self.edits[1..];
            self.lexer.jump_to(edit.span.range().end);
            if edit.span.range().is_empty() {
                return edit;
            }
            token = self.lexer.next_token();
        }
        token
    }
}

//! The tokens as the parser sees them: with the braces that [`braces`](super::braces) mends.

use crate::syntax::lexer::{Lexer, Token};

/// A position among the tokens. To look ahead, copy it.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a, 'e> {
    pub(super) lexer: Lexer<'a>,
    /// Those that lie ahead, in order. One with an empty span is put in, and any other left out.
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

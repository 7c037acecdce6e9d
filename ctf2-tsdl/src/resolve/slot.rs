//! What the body of a block or a type says about one key.

use ctf2_diagnostics::Span;

use crate::syntax::tree::Value;

/// What a body says about one key.
#[derive(Clone, Copy)]
pub(super) struct Slot<'t, 'a> {
    pub(super) key: &'static str,
    pub(super) value: Option<&'t Value<'a>>,
    /// Whether skipped text may have given the value.
    pub(super) is_in_doubt: bool,
}

impl Slot<'_, '_> {
    pub(super) fn span(self) -> Option<Span> {
        self.value.map(|value| value.span)
    }
}

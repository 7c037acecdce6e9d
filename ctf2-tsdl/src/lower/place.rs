//! Where a type is used, which decides its roles and what its paths mean.

use ctf2_diagnostics::Span;
use ctf2_validate::front_end::SpanNode;

/// Where a type is used.
#[derive(Clone, Copy)]
pub(super) struct Place<'d> {
    /// The spans of what holds the class, and the property that holds it there.
    pub(super) parent: SpanNode,
    pub(super) property: &'static str,
    pub(super) holder: Holder,
    /// The CTF 2 name of the member or option, or of the one that holds this array.
    pub(super) name: &'d str,
    pub(super) span: Span,
    pub(super) is_in_array: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Fragment,
    Structure,
    Variant,
    Array,
}

impl Place<'_> {
    pub(super) fn root(fragment: SpanNode, property: &'static str, span: Span) -> Self {
        Self {
            parent: fragment,
            property,
            holder: Holder::Fragment,
            name: "",
            span,
            is_in_array: false,
        }
    }
}

//! The fields whose names give them a meaning, such as `id` and `timestamp`.

use ctf2_diagnostics::Span;
use ctf2_model::Scope;

/// What the scopes of a trace or a stream have shown.
#[derive(Clone, Copy, Default)]
pub(super) struct Found<'d> {
    /// The size and the place of the widest field that selects a stream or an event.
    pub(super) id_field: Option<(u64, Span)>,
    /// The clock of the first time stamp, and the place of that field.
    pub(super) clock: Option<(&'d str, Span)>,
    /// Whether a field was in error, which may have been any of these.
    pub(super) is_damaged: bool,
}

/// Whether names mean something in `scope`.
pub(super) fn has_special_fields(scope: Scope) -> bool {
    scope <= Scope::EventRecordHeader
}

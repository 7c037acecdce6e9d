//! The fields whose names give them a meaning, such as `id` and `timestamp`.

use ctf2_diagnostics::Span;
use ctf2_model::Scope;

/// The special fields found so far in the scopes of a trace or a stream.
#[derive(Clone, Copy, Default)]
pub(super) struct SpecialFields<'d> {
    /// The size and the place of the widest field that selects a stream or an event.
    pub(super) id_field: Option<(u64, Span)>,
    /// The clock of the first time stamp, and the place of that field.
    pub(super) clock: Option<(&'d str, Span)>,
    /// Whether a field had an error. It may have been the id field, so id sizes are not checked.
    pub(super) is_damaged: bool,
}

/// Whether field names can imply roles in `scope`.
pub(super) fn has_special_fields(scope: Scope) -> bool {
    scope <= Scope::EventRecordHeader
}

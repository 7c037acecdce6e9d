//! Tells which changes of alignment can move a bit.

use ctf2_model::Alignment;
use ctf2_validate::resolved::{Class, DataStreamClass, Kind};

use super::Sides;
use super::note::Note;
use super::scalars::LATER_BITS_MOVE;
use crate::layout::Phase;

/// The greater of two alignments, if they can lead from `phase` to different positions.
pub(super) fn moving(alignments: Sides<Alignment>, phase: Phase) -> Option<Alignment> {
    let (lesser, greater) =
        (alignments.old.min(alignments.new), alignments.old.max(alignments.new));
    (!phase.aligned(lesser).is_aligned(greater)).then_some(greater)
}

/// The alignment that a class declares itself, ignoring that of its members or elements.
pub(super) fn own_alignment(class: &Class) -> Alignment {
    match &class.kind {
        Kind::Structure(structure) => structure.minimum_alignment,
        Kind::Array(array) => array.minimum_alignment,
        _ => class.alignment,
    }
}

/// The alignment of an empty event record header that only one side has, if on the other side
/// every record starts with a scope that is as aligned. Such a header moves no bit.
pub(super) fn needless_header(streams: Sides<&DataStreamClass>) -> Option<Alignment> {
    let (header, other) = match (&streams.old.event_record_header, &streams.new.event_record_header)
    {
        (Some(header), None) => (header, streams.new),
        (None, Some(header)) => (header, streams.old),
        _ => return None,
    };
    let mut first_scopes = other.event_record_classes.iter().filter_map(|event| {
        let scopes = [&other.event_record_common_context, &event.specific_context, &event.payload];
        scopes.into_iter().flatten().next()
    });
    (header.members().is_empty() && first_scopes.all(|it| it.alignment >= header.alignment))
        .then_some(header.alignment)
}

pub(super) fn realigned(alignments: Sides<Alignment>) -> Note {
    let message = format!("the alignment in bits changes {alignments}");
    let consequence = format!("the padding differs, so {LATER_BITS_MOVE}");
    Note::breaking("alignment-changed", message, consequence)
}

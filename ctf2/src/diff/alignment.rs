//! Tells which changes of alignment can move a bit.

use ctf2_model::Alignment;
use ctf2_validate::resolved::{Class, Kind};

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

/// The alignment that a class asks for, whatever lies in it.
pub(super) fn own_alignment(class: &Class) -> Alignment {
    match &class.kind {
        Kind::Structure(structure) => structure.minimum_alignment,
        Kind::Array(array) => array.minimum_alignment,
        _ => class.alignment,
    }
}

pub(super) fn realigned(alignments: Sides<Alignment>) -> Note {
    let message = format!("the alignment in bits changes {alignments}");
    Note::breaking(
        "alignment-changed",
        message,
        format!("the padding differs, so {LATER_BITS_MOVE}"),
    )
}

//! Finds arrays that may be empty and yet need padding before them, which some readers misread.

use ctf2_validate::resolved::{Array, Class, Kind, Length, Text};

use super::occurrences::Occurrences;
use super::quirk::Construct;

/// What is known of a position in bits: its remainder by a power of two.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Position {
    modulus: u64,
    remainder: u64,
}

impl Position {
    const UNKNOWN: Self = Self { modulus: 1, remainder: 0 };

    fn aligned(self, alignment: u64) -> Self {
        match alignment > self.modulus {
            true => Self { modulus: alignment, remainder: 0 },
            false => self.after(self.remainder.wrapping_neg() % alignment),
        }
    }

    fn after(self, bits: u64) -> Self {
        Self { remainder: self.remainder.wrapping_add(bits) % self.modulus, ..self }
    }

    /// What is known of a position that is this one or `other`.
    fn or(self, other: Self) -> Self {
        let differing = self.modulus | other.modulus | (self.remainder ^ other.remainder);
        let modulus = 1 << differing.trailing_zeros();
        Self { modulus, remainder: self.remainder % modulus }
    }
}

pub(super) fn scan(root: &Class, occurrences: &mut Occurrences) {
    end_of(root, Position::UNKNOWN, 1, occurrences);
}

/// Whether `class` is an array, or in TSDL an array of characters, that may hold no element.
fn may_be_empty(class: &Class) -> bool {
    match &class.kind {
        Kind::Array(Array { length: Length::Static(1..), element, .. }) => may_be_empty(element),
        Kind::String(Text { length: Some(length), .. }) => !matches!(length, Length::Static(1..)),
        kind => matches!(kind, Kind::Array(_)),
    }
}

/// Where a field of `class` ends. The field after it is aligned to at least `next_alignment`.
fn end_of(
    class: &Class,
    at: Position,
    next_alignment: u64,
    occurrences: &mut Occurrences,
) -> Position {
    let alignment = class.alignment.get();
    let start = at.aligned(alignment);
    let has_padding = start != at && next_alignment < alignment;
    let is_misread = has_padding && may_be_empty(class);
    occurrences.note_if(is_misread, Construct::PaddedEmptyArray, class.site);
    let some_bytes = Position::UNKNOWN.aligned(8);
    match &class.kind {
        Kind::Structure(structure) => {
            let sure_alignment = |it: &Class| if may_be_empty(it) { 1 } else { it.alignment.get() };
            let later = structure.members.iter().skip(1).map(|it| sure_alignment(&it.class));
            let pairs = class.children().zip(later.chain([next_alignment]));
            pairs.fold(start, |at, (member, next)| end_of(member, at, next, occurrences))
        }
        Kind::Array(Array { length: Length::Static(0), .. }) => start,
        Kind::Array(Array { length, element, .. }) => {
            let any_start = Position::UNKNOWN.aligned(alignment);
            let end = end_of(element, any_start, next_alignment.min(alignment), occurrences);
            match (length, element.bits()) {
                (Length::Static(count), Some(bits)) if bits.length % alignment == 0 => {
                    start.after(count.wrapping_mul(bits.length))
                }
                (Length::Static(_), _) => end,
                _ => end.or(start),
            }
        }
        Kind::Variant(_) => {
            let ends = class.children().map(|it| end_of(it, start, next_alignment, occurrences));
            ends.reduce(Position::or).unwrap_or(start)
        }
        Kind::Optional(it) => end_of(&it.content, start, next_alignment, occurrences).or(start),
        Kind::String(Text { length: Some(Length::Static(bytes)), .. }) => {
            start.after(bytes.wrapping_mul(8))
        }
        _ => class.bits().map_or(some_bytes, |bits| start.after(bits.length)),
    }
}

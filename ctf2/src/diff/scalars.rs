//! Compares the encoding of two field classes (size, order, sign), but not their children.

use ctf2_diagnostics::wording::counted;
use ctf2_model::{Alignment, Bits, ByteOrder};
use ctf2_validate::resolved::{Blob, Class, Integer, Kind, Length, Text};

use super::note::Note;
use super::{Impact, Sides, annotations};
use crate::layout::Phase;

pub(super) const LATER_BITS_MOVE: &str = "old data is read from the wrong bits from here on";

/// The kind of a class, in words that differ whenever the way to decode it does.
pub(super) fn kind(class: &Class) -> &'static str {
    match &class.kind {
        Kind::BitArray(_) => "a bit array",
        Kind::BitMap(..) => "a bit map",
        Kind::Boolean(_) => "a boolean",
        Kind::Float(_) => "a floating point number",
        Kind::Integer(Integer { bits: None, .. }) => "a variable-length integer",
        Kind::Integer(_) => "an integer",
        Kind::String(Text { length: None, .. }) => "a null-terminated string",
        Kind::String(Text { length: Some(Length::Static(_)), .. }) => "a static-length string",
        Kind::String(_) => "a dynamic-length string",
        Kind::Blob(Blob { length: Length::Static(_), .. }) => "a static-length BLOB",
        Kind::Blob(_) => "a dynamic-length BLOB",
        Kind::Structure(_) => "a structure",
        Kind::Array(_) if class.location().is_none() => "a static-length array",
        Kind::Array(_) => "a dynamic-length array",
        Kind::Optional(_) => "an optional",
        Kind::Variant(_) => "a variant",
    }
}

/// Compares two classes of one [`kind`], of which the old starts at `start`.
pub(super) fn compare(classes: Sides<&Class>, start: Phase) -> Vec<Note> {
    let mut notes = Vec::new();
    if let Some(bits) = classes.map(Class::bits).both() {
        notes.extend(size(bits.map(|it| it.length), "bit"));
        notes.extend(order(bits, start, &classes.old.kind));
    }
    match (&classes.old.kind, &classes.new.kind) {
        (Kind::Integer(old), Kind::Integer(new)) => {
            notes.extend(sign(Sides { old, new }));
            notes.extend(display_base(Sides { old, new }));
        }
        (Kind::String(old), Kind::String(new)) => {
            let lengths = Sides { old, new }.map(|it| it.length.as_ref()).both();
            notes.extend(lengths.and_then(|lengths| length(lengths, "byte")));
            notes.extend(encoding(Sides { old, new }));
        }
        (Kind::Blob(old), Kind::Blob(new)) => {
            notes.extend(length(Sides { old: &old.length, new: &new.length }, "byte"));
            notes.extend(media_type(Sides { old, new }));
        }
        (Kind::Array(old), Kind::Array(new)) => {
            notes.extend(length(Sides { old: &old.length, new: &new.length }, "element"));
        }
        _ => {}
    }
    notes
}

fn length(lengths: Sides<&Length>, unit: &str) -> Option<Note> {
    let (&Length::Static(old), &Length::Static(new)) = (lengths.old, lengths.new) else {
        return None;
    };
    size(Sides { old, new }, unit)
}

fn size(sizes: Sides<u64>, unit: &str) -> Option<Note> {
    let Sides { old, new } = sizes.differ().then_some(sizes)?;
    let difference = counted(old.abs_diff(new), unit);
    let consequence = if new > old {
        format!("in an old trace it takes in {difference} of what follows")
    } else {
        format!("in an old trace it leaves {difference} to be read as what follows")
    };
    let message = format!("the size changes from {old} to {}", counted(new, unit));
    Some(Note::breaking("size-changed", message, consequence).property("length"))
}

fn order(bits: Sides<Bits>, start: Phase, kind: &Kind) -> Option<Note> {
    let (length, is_boolean) = (bits.old.length, matches!(kind, Kind::Boolean(_)));
    let whole_bytes = length.is_multiple_of(8) && start.is_aligned(Alignment::BYTE);
    let (orders, reversals) = (bits.map(|it| it.byte_order), bits.map(|it| it.is_reversed()));
    // One whole byte has no order, and a boolean asks only whether any of its bits is set.
    if orders.differ() && !(whole_bytes && (length == 8 || is_boolean)) {
        let consequence = match (kind, length) {
            (Kind::Integer(_), 16..=64) if whole_bytes && !reversals.old && !reversals.new => {
                format!("an old 0x1 reads as {:#x}", 1u64 << (length - 8))
            }
            _ => "an old value is put together from other bits".to_owned(),
        };
        let message = format!("the byte order changes {}", orders.map(ByteOrder::name));
        let note = Note::breaking("byte-order-changed", message, consequence);
        return Some(note.property("byte-order"));
    }
    (reversals.differ() && length > 1 && !is_boolean).then(|| {
        let consequence = "an old value reads with its bits mirrored";
        Note::breaking("bit-order-changed", "the bit order is reversed", consequence)
            .property("bit-order")
    })
}

fn sign(integers: Sides<&Integer>) -> Option<Note> {
    let words = integers.map(|it| if it.is_signed { "signed" } else { "unsigned" });
    let words = words.differ().then_some(words)?;
    // For a variable-length integer, take the example from one byte, which holds seven bits.
    let all_ones = match integers.old.bits.map_or(7, |bits| bits.length) {
        length @ ..=64 => ((1u128 << length) - 1).to_string(),
        length => format!("2^{length}-1"),
    };
    let values = integers.map(|it| if it.is_signed { "-1" } else { &all_ones });
    let consequence = format!("an old {} reads as {}", values.old, values.new);
    let note = Note::breaking("sign-changed", format!("the type changes {words}"), consequence);
    Some(note.property("type"))
}

fn display_base(integers: Sides<&Integer>) -> Option<Note> {
    let bases = integers.map(|it| u64::from(it.preferred_display_base));
    let message = bases.differ().then(|| format!("the display base changes {bases}"))?;
    let note = Note::new(Impact::Cosmetic, "display-base-changed", message);
    Some(note.property("preferred-display-base"))
}

fn encoding(texts: Sides<&Text>) -> Option<Note> {
    let encodings = texts.map(|it| it.encoding);
    let message = encodings.differ().then(|| format!("the encoding changes {encodings}"))?;
    let consequence = "old text reads as other characters";
    Some(Note::breaking("encoding-changed", message, consequence).property("encoding"))
}

fn media_type(blobs: Sides<&Blob>) -> Option<Note> {
    let types = blobs.map(|it| it.media_type.as_deref().or(Some("application/octet-stream")));
    let note = annotations::cosmetic("media-type-changed", "the media type", types)?;
    Some(note.property("media-type"))
}

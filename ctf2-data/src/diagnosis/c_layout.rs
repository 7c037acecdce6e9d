//! The padding that a C compiler adds to a structure that is not packed.

use std::sync::Arc;

use ctf2_validate::resolved::{Blob, Class, Kind, Length, Text};

use crate::decode::Stream;

/// How a tracer may have made C structures of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unpacked {
    Header,
    /// Each scope after the header is a structure.
    Body,
    HeaderAndBody,
    /// One structure has the fields of all scopes.
    Record,
}

/// The bytes of a field when it is packed, and its size and alignment in C.
#[derive(Clone, Copy)]
struct Footprint {
    packed: u64,
    size: u64,
    alignment: u64,
}

impl Unpacked {
    pub(super) const ALL: [Self; 4] = [Self::Header, Self::Body, Self::HeaderAndBody, Self::Record];

    /// The bytes of padding in a record of `class`. A scope of no fixed size is taken to have none.
    pub(super) fn padding(self, stream: Stream, class: usize) -> i64 {
        let event = stream.event(class);
        let header = [&stream.class.event_record_header];
        let body =
            [&stream.class.event_record_common_context, &event.specific_context, &event.payload];
        let padding = |scopes: &[&Option<Arc<Class>>]| {
            let members = scopes.iter().copied().flatten().flat_map(|root| root.members());
            structure(members.map(|it| &*it.class)).map_or(0, |it| it.size - it.packed)
        };
        let of_body = || body.iter().map(|scope| padding(&[scope])).fold(0, u64::saturating_add);
        let bytes = match self {
            Self::Header => padding(&header),
            Self::Body => of_body(),
            Self::HeaderAndBody => padding(&header).saturating_add(of_body()),
            Self::Record => padding(&[&header[..], &body].concat()),
        };
        bytes.min(u32::MAX.into()) as i64
    }
}

fn structure<'c>(members: impl Iterator<Item = &'c Class>) -> Option<Footprint> {
    let mut whole = Footprint { packed: 0, size: 0, alignment: 1 };
    for member in members {
        let Footprint { packed, size, alignment } = footprint(member)?;
        whole.size = whole.size.checked_next_multiple_of(alignment)?.checked_add(size)?;
        whole.packed += packed;
        whole.alignment = whole.alignment.max(alignment);
    }
    Some(Footprint { size: whole.size.checked_next_multiple_of(whole.alignment)?, ..whole })
}

fn footprint(class: &Class) -> Option<Footprint> {
    let plain = |size, alignment| Footprint { packed: size, size, alignment };
    match &class.kind {
        // The metadata already has padding here.
        _ if class.alignment.get() > 8 => None,
        Kind::Structure(it) => structure(it.members.iter().map(|it| &*it.class)),
        Kind::Array(array) => {
            let (Length::Static(length), element) = (&array.length, footprint(&array.element)?)
            else {
                return None;
            };
            let size = element.size.checked_mul(*length)?;
            Some(Footprint { packed: element.packed * length, size, ..element })
        }
        Kind::String(Text { length: Some(Length::Static(length)), .. })
        | Kind::Blob(Blob { length: Length::Static(length), .. }) => Some(plain(*length, 1)),
        _ => class
            .bits()
            .filter(|it| [8, 16, 32, 64].contains(&it.length))
            .map(|it| plain(it.length / 8, it.length / 8)),
    }
}

/// The number of floating point numbers of `length` bits that every field of `class` holds.
pub(super) fn floats(class: &Class, length: u64) -> u64 {
    let inner = || class.children().map(|it| floats(it, length)).fold(0, u64::saturating_add);
    match &class.kind {
        Kind::Float(bits) => (bits.length == length).into(),
        Kind::Structure(_) => inner(),
        Kind::Array(array) => match array.length {
            Length::Static(count) => inner().saturating_mul(count),
            Length::Dynamic(_) => 0,
        },
        _ => 0,
    }
}

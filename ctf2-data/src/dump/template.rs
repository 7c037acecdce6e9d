//! The text of an event record class with holes for its values, so that names are escaped once.

use ctf2_validate::resolved::{Class, Kind};

use crate::decode::{Tape, declared};

/// How a format writes fields.
pub(super) trait Notation {
    /// How a field that is no structure and no array is to be written.
    type Hole;
    const BETWEEN_ELEMENTS: &[u8];

    /// Writes what comes before the value of a member, which for the first opens the structure.
    fn before_member(out: &mut Vec<u8>, name: &str, is_first: bool);
    fn after_members(out: &mut Vec<u8>, are_none: bool);
    fn hole(class: &Class) -> Self::Hole;
    fn fill(&mut self, out: &mut Vec<u8>, tape: &mut Tape, hole: &Self::Hole, class: &Class);
}

pub(super) struct Template<'t, N: Notation> {
    /// Each part that varies, with the text before it.
    pieces: Vec<(Literal, Part<'t, N>)>,
    /// The text after the last of those.
    rest: Literal,
}

enum Part<'t, N: Notation> {
    Hole(N::Hole, &'t Class),
    Elements(Box<Template<'t, N>>),
}

impl<'t, N: Notation> Template<'t, N> {
    /// The template for the fields of `classes`, each after its own text, and then `end`.
    pub(super) fn new(classes: impl IntoIterator<Item = (Vec<u8>, &'t Class)>, end: &[u8]) -> Self {
        let (mut template, mut text) =
            (Self { pieces: Vec::new(), rest: Literal::default() }, Vec::new());
        for (before, class) in classes {
            text.extend(before);
            template.add(&mut text, class);
        }
        Self { rest: Literal::new(&[&text, end].concat()), ..template }
    }

    #[inline]
    pub(super) fn write(&self, out: &mut Vec<u8>, tape: &mut Tape, notation: &mut N) {
        for (text, part) in &self.pieces {
            text.write(out);
            match part {
                Part::Hole(hole, class) => notation.fill(out, tape, hole, class),
                Part::Elements(element) => element.write_elements(out, tape, notation),
            }
        }
        self.rest.write(out);
    }

    fn write_elements(&self, out: &mut Vec<u8>, tape: &mut Tape, notation: &mut N) {
        for index in 0..tape.word().unwrap_or(0) {
            if index > 0 {
                out.extend_from_slice(N::BETWEEN_ELEMENTS);
            }
            self.write(out, tape, notation);
        }
    }

    /// `text` is what has gathered since the last piece.
    fn add(&mut self, text: &mut Vec<u8>, class: &'t Class) {
        match &class.kind {
            Kind::Structure(structure) if class.substitute().is_none() => {
                let members = declared(&structure.members);
                for (index, member) in members.clone().enumerate() {
                    N::before_member(text, &member.name, index == 0);
                    self.add(text, &member.class);
                }
                N::after_members(text, members.count() == 0);
            }
            Kind::Array(array) => {
                text.push(b'[');
                self.add_piece(
                    text,
                    Part::Elements(Self::new([(Vec::new(), &*array.element)], b"").into()),
                );
                text.push(b']');
            }
            _ => self.add_piece(text, Part::Hole(N::hole(class), class)),
        }
    }

    fn add_piece(&mut self, text: &mut Vec<u8>, part: Part<'t, N>) {
        self.pieces.push((Literal::new(&std::mem::take(text)), part));
    }
}

/// Text that is written often. A copy of a fixed size is much faster than one of any size, so a
/// short text is padded.
pub(super) enum Literal {
    Short([u8; 32], u8),
    Long(Box<[u8]>),
}

impl Default for Literal {
    fn default() -> Self {
        Self::new(b"")
    }
}

impl Literal {
    pub(super) fn new(text: &[u8]) -> Self {
        let mut padded = [0; 32];
        let Some(start) = padded.get_mut(..text.len()) else { return Self::Long(text.into()) };
        start.copy_from_slice(text);
        Self::Short(padded, text.len() as u8)
    }

    #[inline]
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Short(padded, length) => write_start(out, padded, usize::from(*length)),
            Self::Long(text) => out.extend_from_slice(text),
        }
    }
}

/// Writes the first `length` bytes of `padded`.
#[inline]
pub(super) fn write_start(out: &mut Vec<u8>, padded: &[u8], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(padded);
    out.truncate(end);
}

#[cfg(test)]
mod tests {
    use ctf2_model::*;

    use super::Template;
    use crate::Trace;
    use crate::dump::json::{self, Integers};
    use crate::dump::text_fields::TextFields;
    use crate::merge::Merge;

    #[test]
    fn a_template_writes_the_same_as_a_walk_of_the_classes() {
        let signed = |length| FixedLengthSignedInteger::new(Bits::little_endian(length));
        let unsigned = |length| FixedLengthUnsignedInteger::new(Bits::big_endian(length));
        let row = Structure::new().member("\"", signed(3)).member("wide", signed(69));
        let hexadecimal = DisplayBase::Hexadecimal;
        let payload = Structure::new()
            .member("n", unsigned(56))
            .member(
                "a name that is too long for a short literal",
                unsigned(8).mappings([("low", 0..=99)]),
            )
            .member("rows", StaticLengthArray::new(2, Box::new(FieldClass::from(row))))
            .member("none", StaticLengthArray::new(0, Box::new(FieldClass::from(signed(8)))))
            .member("empty", Structure::new())
            .member("nibble", unsigned(4).preferred_display_base(hexadecimal))
            .member("address", unsigned(12).preferred_display_base(hexadecimal))
            .member("text", StaticLengthString::new(2));
        let metadata = Metadata::new()
            .with(Preamble::default())
            .with(DataStreamClass::new(0))
            .with(EventRecordClass::new(0).payload_field_class(payload));
        let mut rng = fastrand::Rng::with_seed(1);
        let bytes = (0..30 * 100).map(|_| rng.u8(..)).collect();
        let class = ctf2_validate::validate(&metadata).unwrap().trace_class;
        let trace = Trace::in_memory(class, [("stream", bytes)]);
        let mut merge = Merge::of(std::slice::from_ref(&trace), &Default::default()).unwrap();
        let (mut filled, mut walked, mut text) = (vec![], vec![], TextFields::default());
        for _ in 0..100 {
            merge.advance().unwrap();
            let record = merge.record().unwrap();
            let (payload, tape) = (record.class.payload.as_deref().unwrap(), || record.tape);
            let whole = || [(Vec::new(), payload)];
            Template::new(whole(), b"").write(&mut filled, &mut tape(), &mut Integers::Quoted);
            json::value(&mut walked, &mut tape(), payload, Integers::Quoted);
            Template::new(whole(), b"").write(&mut filled, &mut tape(), &mut text);
            text.value(&mut walked, &mut tape(), payload);
        }
        assert_eq!(String::from_utf8(filled), String::from_utf8(walked));
    }
}

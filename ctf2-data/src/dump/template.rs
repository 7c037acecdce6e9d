//! The JSON of an event record class with holes for its values, so that keys are escaped once.

use ctf2_validate::resolved::{Class, Kind};

use super::json::{self, Integers};
use crate::decode::{Record, Tape, class_key, declared};
use crate::path::scope_key;

/// A template for each event record class that has been met.
#[derive(Default)]
pub(super) struct Templates<'t>(foldhash::HashMap<usize, Template<'t>>);

impl<'t> Templates<'t> {
    /// Writes an event as `json` has it.
    pub(super) fn event(&mut self, out: &mut Vec<u8>, record: Record<'_, 't>, integers: Integers) {
        json::open_event(out, &record, integers);
        json::scopes(out, record.tape, record.header(), integers);
        self.body(out, record, integers);
    }

    /// Writes the scopes after the header, and closes the object.
    pub(super) fn body(&mut self, out: &mut Vec<u8>, record: Record<'_, 't>, integers: Integers) {
        let template = self.0.entry(class_key(record.class)).or_insert_with(|| {
            let mut template = Template::default();
            for (scope, root) in record.body() {
                json::key(&mut template.rest, scope_key(scope));
                template.add(root);
            }
            template
        });
        template.write(out, &mut record.body_tape(), integers);
        out.push(b'}');
    }
}

#[derive(Default)]
struct Template<'t> {
    /// Each hole, with the text before it.
    pieces: Vec<(Literal, Hole<'t>)>,
    /// The text after the last hole.
    rest: Vec<u8>,
}

enum Hole<'t> {
    Unsigned,
    Signed,
    Array(Template<'t>),
    Other(&'t Class),
}

impl<'t> Template<'t> {
    fn write(&self, out: &mut Vec<u8>, tape: &mut Tape, integers: Integers) {
        for (text, hole) in &self.pieces {
            text.write(out);
            match hole {
                Hole::Unsigned => integers.write(out, tape.word().unwrap_or(0)),
                Hole::Signed => integers.write(out, tape.word().unwrap_or(0) as i64),
                Hole::Array(element) => {
                    for index in 0..tape.word().unwrap_or(0) {
                        if index > 0 {
                            out.push(b',');
                        }
                        element.write(out, tape, integers);
                    }
                }
                Hole::Other(class) => json::value(out, tape, class, integers),
            }
        }
        if !self.rest.is_empty() {
            out.extend_from_slice(&self.rest);
        }
    }

    fn add(&mut self, class: &'t Class) {
        match &class.kind {
            _ if class.substitute().is_some() => self.add_hole(Hole::Other(class)),
            Kind::Structure(structure) => {
                self.rest.push(b'{');
                for member in declared(&structure.members) {
                    json::key(&mut self.rest, &member.name);
                    self.add(&member.class);
                }
                self.rest.push(b'}');
            }
            Kind::Array(array) => {
                let mut element = Self::default();
                element.add(&array.element);
                self.rest.push(b'[');
                self.add_hole(Hole::Array(element));
                self.rest.push(b']');
            }
            Kind::Integer(integer) if integer.bits.is_none_or(|bits| bits.length <= 64) => {
                self.add_hole(if integer.is_signed { Hole::Signed } else { Hole::Unsigned });
            }
            _ => self.add_hole(Hole::Other(class)),
        }
    }

    fn add_hole(&mut self, hole: Hole<'t>) {
        self.pieces.push((Literal::new(std::mem::take(&mut self.rest)), hole));
    }
}

/// Text with zeros after it, since a copy of a fixed size is much faster than one of any size.
struct Literal {
    padded: Vec<u8>,
    length: usize,
}

impl Literal {
    const SHORT: usize = 32;

    fn new(mut padded: Vec<u8>) -> Self {
        let length = padded.len();
        padded.resize(length.max(Self::SHORT), 0);
        Self { padded, length }
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        match self.padded.as_array::<{ Self::SHORT }>() {
            Some(short) => out.extend(*short),
            None => out.extend_from_slice(&self.padded),
        }
        out.truncate(end);
    }
}

#[cfg(test)]
mod tests {
    use ctf2_model::*;

    use super::{Integers, Templates, json};
    use crate::Trace;
    use crate::merge::Merge;

    #[test]
    fn a_template_writes_the_same_as_a_walk_of_the_classes() {
        let signed = |length| FixedLengthSignedInteger::new(Bits::little_endian(length));
        let row = Structure::new().member("\"", signed(3)).member("wide", signed(69));
        let payload = Structure::new()
            .member("n", FixedLengthUnsignedInteger::new(Bits::big_endian(64)))
            .member("rows", StaticLengthArray::new(2, Box::new(FieldClass::from(row))))
            .member("none", StaticLengthArray::new(0, Box::new(FieldClass::from(signed(8)))))
            .member("empty", Structure::new())
            .member("text", StaticLengthString::new(2));
        let metadata = Metadata::new()
            .with(Preamble::default())
            .with(DataStreamClass::new(0))
            .with(EventRecordClass::new(0).payload_field_class(payload));
        let mut rng = fastrand::Rng::with_seed(1);
        let bytes = (0..28 * 100).map(|_| rng.u8(..)).collect();
        let class = ctf2_validate::validate(&metadata).unwrap().trace_class;
        let trace = Trace::in_memory(class, [("stream", bytes)]);
        let mut merge = Merge::of(std::slice::from_ref(&trace), &Default::default()).unwrap();
        let (mut writer, mut filled, mut walked) = (Templates::default(), vec![], vec![]);
        for _ in 0..100 {
            merge.advance().unwrap();
            writer.event(&mut filled, merge.record().unwrap(), Integers::Quoted);
            json::event(&mut walked, merge.record().unwrap(), Integers::Quoted);
        }
        assert_eq!(String::from_utf8(filled), String::from_utf8(walked));
    }
}

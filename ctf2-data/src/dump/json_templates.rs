//! Events as JSON, through a template for each class.

use ctf2_model::Encoding;
use ctf2_validate::resolved::{Class, Kind};

use super::json::{self, Integers};
use super::template::{Notation, Template};
use crate::decode::{Record, Tape, class_key};
use crate::path::scope_key;

/// A template for each event record class that has been met.
#[derive(Default)]
pub(super) struct Templates<'t>(foldhash::HashMap<usize, Template<'t, Integers>>);

impl<'t> Templates<'t> {
    /// Writes an event as `json` has it.
    pub(super) fn event(&mut self, out: &mut Vec<u8>, record: Record<'_, 't>, integers: Integers) {
        json::open_event(out, &record, integers);
        json::scopes(out, record.tape, record.header(), integers);
        self.body(out, record, integers);
    }

    /// Writes the scopes after the header, and closes the object.
    #[inline]
    pub(super) fn body(
        &mut self,
        out: &mut Vec<u8>,
        record: Record<'_, 't>,
        mut integers: Integers,
    ) {
        let template = self.0.entry(class_key(record.class)).or_insert_with(|| {
            let key = |scope| format!(",\"{}\":", scope_key(scope)).into_bytes();
            Template::new(record.body().map(|(scope, root)| (key(scope), root)), b"}")
        });
        template.write(out, &mut record.body_tape(), &mut integers);
    }
}

pub(super) enum Hole {
    Unsigned,
    Signed,
    String(Encoding),
    Other,
}

impl Notation for Integers {
    type Hole = Hole;
    const BETWEEN_ELEMENTS: &[u8] = b",";

    fn before_member(out: &mut Vec<u8>, name: &str, is_first: bool) {
        out.extend(is_first.then_some(b'{'));
        json::key(out, name);
    }

    fn after_members(out: &mut Vec<u8>, are_none: bool) {
        out.extend_from_slice(if are_none { b"{}" } else { b"}" });
    }

    fn hole(class: &Class) -> Hole {
        match &class.kind {
            _ if class.substitute().is_some() => Hole::Other,
            Kind::Integer(integer) if integer.bits.is_none_or(|bits| bits.length <= 64) => {
                if integer.is_signed {
                    Hole::Signed
                } else {
                    Hole::Unsigned
                }
            }
            Kind::String(text) => Hole::String(text.encoding),
            _ => Hole::Other,
        }
    }

    #[inline]
    fn fill(&mut self, out: &mut Vec<u8>, tape: &mut Tape, hole: &Hole, class: &Class) {
        match hole {
            Hole::Unsigned => self.write(out, tape.word().unwrap_or(0)),
            Hole::Signed => self.write(out, tape.word().unwrap_or(0) as i64),
            Hole::String(encoding) => json::text(out, tape.slice().unwrap_or_default(), *encoding),
            Hole::Other => json::value(out, tape, class, *self),
        }
    }
}

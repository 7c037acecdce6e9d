//! The JSON of an event record class with holes for its values, so that keys are written once.

use ctf2_model::Scope;
use ctf2_validate::resolved::{Class, EventRecordClass, Kind};

use super::{digits, json};
use crate::decode::Tape;
use crate::path::scope_key;

#[derive(Debug)]
pub(crate) struct EventTemplate {
    /// The start of the object, with the name.
    pub(super) opening: Literal,
    /// The rest of it, from the first scope after the header.
    pub(super) body: Template,
}

impl EventTemplate {
    pub(super) fn new<'c>(
        class: &EventRecordClass,
        scopes: impl Iterator<Item = (Scope, &'c Class)>,
    ) -> Self {
        let mut opening = b"{\"name\":".to_vec();
        json::optional_string(&mut opening, class.identity.name.as_deref());
        let mut body = Builder::default();
        for (scope, root) in scopes {
            json::key(&mut body.text, scope_key(scope));
            body.field(root);
        }
        body.text.push(b'}');
        Self { opening: Literal::new(opening), body: body.finish() }
    }
}

#[derive(Debug)]
pub(super) struct Template {
    pieces: Vec<(Literal, Hole)>,
    closing: Literal,
}

#[derive(Debug)]
enum Hole {
    Integer { is_signed: bool },
    Array(Box<Template>),
    Other(Box<Class>),
}

impl Template {
    pub(super) fn write(&self, out: &mut Vec<u8>, tape: &mut Tape) {
        for (literal, hole) in &self.pieces {
            literal.write(out);
            match hole {
                Hole::Integer { is_signed } => {
                    digits::integer(out, tape.word().unwrap_or(0), *is_signed)
                }
                Hole::Array(element) => {
                    for index in 0..tape.word().unwrap_or(0) {
                        if index > 0 {
                            out.push(b',');
                        }
                        element.write(out, tape);
                    }
                }
                Hole::Other(class) => json::value(out, tape, class),
            }
        }
        self.closing.write(out);
    }
}

#[derive(Default)]
struct Builder {
    pieces: Vec<(Literal, Hole)>,
    text: Vec<u8>,
}

impl Builder {
    fn field(&mut self, class: &Class) {
        match &class.kind {
            Kind::Structure(structure) => {
                self.text.push(b'{');
                for member in &structure.members {
                    json::key(&mut self.text, &member.name);
                    self.field(&member.class);
                }
                self.text.push(b'}');
            }
            Kind::Array(array) => {
                let mut element = Self::default();
                element.field(&array.element);
                self.text.push(b'[');
                self.hole(Hole::Array(element.finish().into()));
                self.text.push(b']');
            }
            Kind::Integer(integer) if integer.bits.is_none_or(|bits| bits.length <= 64) => {
                self.hole(Hole::Integer { is_signed: integer.is_signed });
            }
            _ => self.hole(Hole::Other(class.clone().into())),
        }
    }

    fn hole(&mut self, hole: Hole) {
        self.pieces.push((Literal::new(std::mem::take(&mut self.text)), hole));
    }

    fn finish(self) -> Template {
        Template { pieces: self.pieces, closing: Literal::new(self.text) }
    }
}

/// Text that is padded when short: a copy of a fixed size takes no branch on the length.
#[derive(Debug)]
pub(super) enum Literal {
    Short([u8; Self::SHORT], u8),
    Long(Box<[u8]>),
}

impl Literal {
    const SHORT: usize = 32;

    pub(super) fn new(text: Vec<u8>) -> Self {
        let mut padded = [0; Self::SHORT];
        match padded.get_mut(..text.len()) {
            Some(start) => start.copy_from_slice(&text),
            None => return Self::Long(text.into()),
        }
        Self::Short(padded, text.len() as u8)
    }

    #[inline(always)]
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Short(padded, length) => {
                let end = out.len() + usize::from(*length);
                out.extend_from_slice(padded);
                out.truncate(end);
            }
            Self::Long(text) => out.extend_from_slice(text),
        }
    }
}

//! Fields as text for people. Nothing in it acts on a terminal, or on a CI service that reads a log.

use std::fmt::Display;
use std::io::Write;

use ctf2_diagnostics::wording::{ends_in_log_command, log_line, visible_char};
use ctf2_model::{DisplayBase, Encoding};
use ctf2_validate::resolved::{Class, Kind};
use foldhash::HashMap;

use super::json;
use super::template::{Notation, write_start};
use crate::decode::{Field, Tape, declared};
use crate::{Labels, float, string};

#[derive(Default)]
pub(super) struct TextFields {
    /// By the address of each class that has been met.
    labels: HashMap<usize, Option<Labels>>,
}

pub(super) enum Hole {
    Unsigned,
    Signed,
    Hexadecimal,
    String(Encoding),
    Other,
}

impl Notation for TextFields {
    type Hole = Hole;
    const BETWEEN_ELEMENTS: &[u8] = b", ";

    fn before_member(out: &mut Vec<u8>, member: &str, is_first: bool) {
        out.extend_from_slice(if is_first { b"{ " } else { b", " });
        name(out, member);
        out.extend_from_slice(b" = ");
    }

    fn after_members(out: &mut Vec<u8>, are_none: bool) {
        out.extend_from_slice(if are_none { b"{}" } else { b" }" });
    }

    fn hole(class: &Class) -> Hole {
        let is_word = class.substitute().is_none() && class.bits().is_none_or(|it| it.length <= 64);
        match &class.kind {
            Kind::Integer(integer) if is_word && integer.mappings.is_empty() => {
                match (integer.preferred_display_base, integer.is_signed) {
                    (DisplayBase::Decimal, false) => Hole::Unsigned,
                    (DisplayBase::Decimal, true) => Hole::Signed,
                    (DisplayBase::Hexadecimal, false) => Hole::Hexadecimal,
                    _ => Hole::Other,
                }
            }
            Kind::String(text) => Hole::String(text.encoding),
            _ => Hole::Other,
        }
    }

    #[inline]
    fn fill(&mut self, out: &mut Vec<u8>, tape: &mut Tape, hole: &Hole, class: &Class) {
        match hole {
            Hole::Unsigned => json::integer(out, tape.word().unwrap_or(0)),
            Hole::Signed => json::integer(out, tape.word().unwrap_or(0) as i64),
            Hole::Hexadecimal => hexadecimal(out, tape.word().unwrap_or(0)),
            Hole::String(encoding) => quote(out, tape.slice().unwrap_or_default(), *encoding),
            Hole::Other => self.value(out, tape, class),
        }
    }
}

impl TextFields {
    /// Writes the next field of `tape`, with no template.
    pub(super) fn value(&mut self, out: &mut Vec<u8>, tape: &mut Tape, class: &Class) {
        match tape.field(class) {
            Some(Field::Unsigned(number)) => self.integer(out, number.into(), class),
            Some(Field::Signed(number)) => self.integer(out, number.into(), class),
            Some(Field::Structure(members)) => {
                for (index, member) in declared(members).enumerate() {
                    Self::before_member(out, &member.name, index == 0);
                    self.value(out, tape, &member.class);
                }
                Self::after_members(out, declared(members).next().is_none());
            }
            Some(Field::Array(length, element)) => {
                out.push(b'[');
                for index in 0..length {
                    out.extend_from_slice(if index == 0 { b"" } else { Self::BETWEEN_ELEMENTS });
                    self.value(out, tape, element);
                }
                out.push(b']');
            }
            Some(Field::String(bytes, encoding)) => quote(out, bytes, encoding),
            Some(Field::Blob(bytes)) => json::hex(out, "<", bytes, ">"),
            Some(Field::Wide(bytes)) => json::hex(out, "0x", &bytes, ""),
            Some(Field::Float(bits, length)) => match float::from_bits(bits, length) {
                number if number.is_finite() => json::finite(out, number, length),
                number => put(out, number),
            },
            Some(Field::Boolean(truth)) => put(out, truth),
            Some(Field::Variant(option)) => self.value(out, tape, &option.class),
            Some(Field::Optional(Some(content)) | Field::Wrapper(content)) => {
                self.value(out, tape, content)
            }
            Some(Field::Null) => put(out, "null"),
            Some(Field::Optional(None)) | None => put(out, "none"),
        }
    }

    /// A number in its preferred base, with its labels or its flags.
    fn integer(&mut self, out: &mut Vec<u8>, number: i128, class: &Class) {
        let base = match &class.kind {
            Kind::Integer(integer) => integer.preferred_display_base,
            _ => DisplayBase::Hexadecimal,
        };
        let magnitude = number.unsigned_abs() as u64;
        out.extend((number < 0).then_some(b'-'));
        match base {
            DisplayBase::Decimal => json::integer(out, magnitude),
            DisplayBase::Hexadecimal => put(out, format_args!("{magnitude:#x}")),
            DisplayBase::Octal => put(out, format_args!("{magnitude:#o}")),
            DisplayBase::Binary => put(out, format_args!("{magnitude:#b}")),
        }
        let key = std::ptr::from_ref(class).addr();
        let Some(labels) = self.labels.entry(key).or_insert_with(|| Labels::of(class)) else {
            return;
        };
        let start = out.len();
        for label in labels.of_value(number) {
            out.extend_from_slice(if out.len() == start { b" (" } else { b" | " });
            name(out, label);
        }
        out.extend((out.len() > start).then_some(b')'));
    }
}

pub(super) fn put(out: &mut Vec<u8>, text: impl Display) {
    write!(out, "{text}").expect("a vector takes any text");
}

pub(super) fn name(out: &mut Vec<u8>, text: &str) {
    match json::is_plain(text.as_bytes()) {
        true => out.extend_from_slice(text.as_bytes()),
        false => put(out, log_line(text)),
    }
}

#[inline]
fn quote(out: &mut Vec<u8>, bytes: &[u8], encoding: Encoding) {
    if encoding != Encoding::Utf8 || !json::plain_string(out, bytes) {
        escape(out, bytes, encoding);
    }
}

#[inline(never)]
fn escape(out: &mut Vec<u8>, bytes: &[u8], encoding: Encoding) {
    let quoted = match string::decode(bytes, encoding) {
        Some(text) if text.chars().all(|c| visible_char(c) == c) => {
            return json::string(out, &text);
        }
        Some(text) => format!("{text:?}"),
        None => format!("b\"{}\"", bytes.escape_ascii()),
    };
    for (index, c) in quoted.char_indices() {
        match c {
            '[' if ends_in_log_command(&quoted[..index]) => put(out, r"\x5b"),
            _ => put(out, c),
        }
    }
}

/// As `{:#x}`, which takes several times as long.
#[inline]
fn hexadecimal(out: &mut Vec<u8>, number: u64) {
    static PAIRS: [[u8; 2]; 256] = {
        let (mut all, mut n, digits) = ([[0; 2]; 256], 0, b"0123456789abcdef");
        while n < 256 {
            all[n] = [digits[n / 16], digits[n % 16]];
            n += 1;
        }
        all
    };
    let zeros = (number | 1).leading_zeros() as usize / 4;
    let mut pairs = [*b"0x"; 9];
    for (pair, byte) in pairs[1..].iter_mut().zip((number << (4 * zeros)).to_be_bytes()) {
        *pair = PAIRS[usize::from(byte)];
    }
    write_start(out, pairs.as_flattened(), 18 - zeros);
}

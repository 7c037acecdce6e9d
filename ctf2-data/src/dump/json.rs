//! Fields as JSON, in forms that lose nothing.

use std::borrow::Cow;

use ctf2_diagnostics::wording::inert_json;
use ctf2_model::{Encoding, Scope};
use ctf2_validate::resolved::Class;

use crate::decode::{Field, Record, Tape, declared};
use crate::float;
use crate::path::scope_key;

/// How integers are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Integers {
    #[default]
    Bare,
    /// Those that a double would round are strings.
    Quoted,
}

impl Integers {
    #[inline(always)]
    pub(super) fn write(self, out: &mut Vec<u8>, number: impl itoa::Integer + Into<i128>) {
        const LARGEST_EXACT: u128 = (1 << f64::MANTISSA_DIGITS) - 1;
        if self == Self::Quoted && number.into().unsigned_abs() > LARGEST_EXACT {
            return string(out, itoa::Buffer::new().format(number));
        }
        integer(out, number);
    }

    /// Writes a time in nanoseconds. 64 bits are formatted much faster than 128.
    #[inline]
    pub(super) fn write_ns(self, out: &mut Vec<u8>, ns: i128) {
        match i64::try_from(ns) {
            Ok(ns) => self.write(out, ns),
            Err(_) => self.write(out, ns),
        }
    }
}

/// An event as `json` has it, written without a template.
pub(crate) fn event(out: &mut Vec<u8>, record: Record, integers: Integers) {
    open_event(out, &record, integers);
    scopes(out, record.tape, record.scopes(), integers);
    out.push(b'}');
}

/// Starts the object of an event with its name and cycles.
pub(super) fn open_event(out: &mut Vec<u8>, record: &Record, integers: Integers) {
    out.extend_from_slice(b"{\"name\":");
    match &record.class.identity.name {
        Some(name) => string(out, name),
        None => out.extend_from_slice(b"null"),
    }
    if let Some(cycles) = record.cycles {
        out.extend_from_slice(b",\"cycles\":");
        integers.write(out, cycles);
    }
}

#[inline(always)]
pub(crate) fn integer(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Writes `number` with a point before its last `places` digits.
pub(crate) fn decimal(out: &mut Vec<u8>, number: u128, places: usize) {
    let mut buffer = itoa::Buffer::new();
    let digits = match u64::try_from(number) {
        Ok(small) => buffer.format(small).as_bytes(),
        Err(_) => buffer.format(number).as_bytes(),
    };
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    out.push(b'.');
    out.resize(out.len() + places - fraction.len(), b'0');
    out.extend_from_slice(fraction);
}

/// Adds a member for each scope to the open object.
pub(crate) fn scopes<'c>(
    out: &mut Vec<u8>,
    mut tape: Tape,
    scopes: impl IntoIterator<Item = (Scope, &'c Class)>,
    integers: Integers,
) {
    for (scope, root) in scopes {
        key(out, scope_key(scope));
        value(out, &mut tape, root, integers);
    }
}

/// Starts a member of the open object.
#[inline]
pub(crate) fn key(out: &mut Vec<u8>, name: &str) {
    if out.last() != Some(&b'{') {
        out.push(b',');
    }
    string(out, name);
    out.push(b':');
}

pub(crate) fn value(out: &mut Vec<u8>, tape: &mut Tape, class: &Class, integers: Integers) {
    match tape.field(class) {
        Some(Field::Unsigned(number)) => integers.write(out, number),
        Some(Field::Signed(number)) => integers.write(out, number),
        Some(Field::Structure(members)) => {
            out.push(b'{');
            for member in declared(members) {
                key(out, &member.name);
                value(out, tape, &member.class, integers);
            }
            out.push(b'}');
        }
        Some(Field::Array(length, element)) => {
            out.push(b'[');
            for index in 0..length {
                out.extend((index > 0).then_some(b','));
                value(out, tape, element, integers);
            }
            out.push(b']');
        }
        Some(Field::String(bytes, encoding)) => text(out, bytes, encoding),
        Some(Field::Blob(bytes)) => hex(out, "\"", bytes, "\""),
        Some(Field::Wide(bytes)) => hex(out, "\"0x", &bytes, "\""),
        Some(Field::Float(bits, length)) => floating_point(out, bits, length),
        Some(Field::Boolean(true)) => out.extend_from_slice(b"true"),
        Some(Field::Boolean(false)) => out.extend_from_slice(b"false"),
        Some(Field::Variant(option)) => value(out, tape, &option.class, integers),
        Some(Field::Optional(Some(content)) | Field::Wrapper(content)) => {
            value(out, tape, content, integers)
        }
        Some(Field::Optional(None) | Field::Null) | None => out.extend_from_slice(b"null"),
    }
}

fn floating_point(out: &mut Vec<u8>, bits: u64, length: u64) {
    match float::from_bits(bits, length) {
        f64::INFINITY => string(out, "Infinity"),
        f64::NEG_INFINITY => string(out, "-Infinity"),
        _ if bits == float::plain_nan(length) => string(out, "NaN"),
        nan if nan.is_nan() => {
            hex(out, "\"0x", &bits.to_be_bytes()[8 - length as usize / 8..], "\"")
        }
        number => finite(out, number, length),
    }
}

/// The fewest digits that give a number of `length` bits back, when read as one of 64.
pub(super) fn finite(out: &mut Vec<u8>, number: f64, length: u64) {
    let start = out.len();
    if length < 64 {
        serialize(out, &(number as f32));
        let again = str::from_utf8(&out[start..]).ok().and_then(|text| text.parse::<f64>().ok());
        if again.is_some_and(|again| again as f32 == number as f32) {
            return;
        }
    }
    out.truncate(start);
    serialize(out, &number);
}

/// A string, or its bytes if it is ill-formed.
#[inline]
pub(super) fn text(out: &mut Vec<u8>, bytes: &[u8], encoding: Encoding) {
    if encoding == Encoding::Utf8 && plain_string(out, bytes) {
        return;
    }
    match crate::string::decode(bytes, encoding) {
        Some(text) => escaped_string(out, &text),
        None => hex(out, "{\"bytes\":\"", bytes, "\"}"),
    }
}

pub(crate) fn string(out: &mut Vec<u8>, text: &str) {
    if !plain_string(out, text.as_bytes()) {
        escaped_string(out, text);
    }
}

fn escaped_string(out: &mut Vec<u8>, text: &str) {
    let start = out.len();
    serialize(out, text);
    if let Ok(Cow::Owned(inert)) = str::from_utf8(&out[start..]).map(inert_json) {
        out.truncate(start);
        out.extend_from_slice(inert.as_bytes());
    }
}

/// Whether `text` is ASCII that needs no escape. `#` is left out, since it may start a command in a log.
#[inline]
pub(super) fn is_plain(text: &[u8]) -> bool {
    static IS_PLAIN: [bool; 256] = {
        let (mut all, mut byte) = ([false; 256], b' ');
        while byte <= b'~' {
            all[byte as usize] = !matches!(byte, b'"' | b'#' | b'\\');
            byte += 1;
        }
        all
    };
    text.iter().fold(true, |so_far, &byte| so_far & IS_PLAIN[usize::from(byte)])
}

/// Writes a string if it [is plain](is_plain), and says whether it was.
#[inline]
pub(super) fn plain_string(out: &mut Vec<u8>, bytes: &[u8]) -> bool {
    let is_plain = is_plain(bytes);
    if is_plain {
        out.push(b'"');
        out.extend_from_slice(bytes);
        out.push(b'"');
    }
    is_plain
}

pub(super) fn hex(out: &mut Vec<u8>, before: &str, bytes: &[u8], after: &str) {
    let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
    out.extend_from_slice(before.as_bytes());
    out.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
    out.extend_from_slice(after.as_bytes());
}

fn serialize(out: &mut Vec<u8>, scalar: &(impl serde::Serialize + ?Sized)) {
    serde_json::to_writer(out, scalar).expect("a vector takes any string or number");
}

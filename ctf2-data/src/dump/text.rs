//! Events as lines for people.

use std::fmt::Display;
use std::io::Write;
use std::time::{Duration, UNIX_EPOCH};

use ctf2_diagnostics::wording::{visible, visible_char};
use ctf2_model::{ClockOrigin, DisplayBase, Integer, RangeSet};
use ctf2_validate::resolved::{Class, Kind};

use super::json;
use crate::clock::NS_PER_SECOND;
use crate::decode::{Field, Record, Tape, declared};
use crate::{float, string};

/// The times that have a date with a year of four digits.
const DATES: std::ops::Range<i128> = 0..253_402_300_800 * NS_PER_SECOND;

fn put(out: &mut Vec<u8>, text: impl Display) {
    write!(out, "{text}").expect("a vector takes any text");
}

/// `[time] file name: { stream context } { event context } { payload }`
pub(super) fn line(out: &mut Vec<u8>, record: Record) {
    if let Some((clock, ns)) = record.stream.class.default_clock_class.as_ref().zip(record.ns()) {
        time(out, ns, clock.origin == Some(ClockOrigin::UnixEpoch));
    }
    name(out, &record.file.name);
    out.push(b' ');
    match &record.class.identity.name {
        Some(text) => name(out, text),
        None => put(out, format_args!("#{}", record.class.id)),
    }
    out.push(b':');
    let mut tape = record.body_tape();
    for (_, root) in record.body() {
        out.push(b' ');
        value(out, &mut tape, root);
    }
}

/// Either form can be given to `--begin` and `--end`.
fn time(out: &mut Vec<u8>, ns: i128, is_unix: bool) {
    let (seconds, rest) = (ns.abs() / NS_PER_SECOND, ns.abs() % NS_PER_SECOND);
    if is_unix && DATES.contains(&ns) {
        let date = UNIX_EPOCH + Duration::new(seconds as u64, rest as u32);
        put(out, format_args!("[{}] ", humantime::format_rfc3339_nanos(date)));
    } else {
        put(out, format_args!("[{}{seconds}.{rest:09}s] ", if ns < 0 { "-" } else { "" }));
    }
}

fn name(out: &mut Vec<u8>, text: &str) {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        out.extend_from_slice(text.as_bytes());
    } else {
        put(out, visible(text));
    }
}

fn value(out: &mut Vec<u8>, tape: &mut Tape, class: &Class) {
    match tape.field(class) {
        Some(Field::Unsigned(number)) => integer(out, number.into(), class),
        Some(Field::Signed(number)) => integer(out, number.into(), class),
        Some(Field::Structure([])) => put(out, "{}"),
        Some(Field::Structure(members)) => {
            for (index, member) in declared(members).enumerate() {
                out.extend_from_slice(if index == 0 { b"{ " } else { b", " });
                name(out, &member.name);
                out.extend_from_slice(b" = ");
                value(out, tape, &member.class);
            }
            out.extend_from_slice(b" }");
        }
        Some(Field::Array(length, element)) => {
            out.push(b'[');
            for index in 0..length {
                out.extend_from_slice(if index == 0 { b"" } else { b", " });
                value(out, tape, element);
            }
            out.push(b']');
        }
        Some(Field::String(bytes, encoding)) => match string::decode(bytes, encoding) {
            Some(text) => quote(out, &text),
            None => put(out, format_args!("b\"{}\"", bytes.escape_ascii())),
        },
        Some(Field::Blob(bytes)) => json::hex(out, "<", bytes, ">"),
        Some(Field::Wide(bytes)) => json::hex(out, "0x", &bytes, ""),
        Some(Field::Float(bits, length)) => match float::from_bits(bits, length) {
            number if number.is_finite() => json::finite(out, number, length),
            number => put(out, number),
        },
        Some(Field::Boolean(truth)) => put(out, truth),
        Some(Field::Variant(option)) => value(out, tape, &option.class),
        Some(Field::Optional(Some(content)) | Field::Wrapper(content)) => value(out, tape, content),
        Some(Field::Null) => put(out, "null"),
        Some(Field::Optional(None)) | None => put(out, "none"),
    }
}

/// A string with nothing in it that would act on a terminal.
fn quote(out: &mut Vec<u8>, text: &str) {
    if text.chars().all(|c| visible_char(c) == c) {
        json::string(out, text);
    } else {
        put(out, format_args!("{text:?}"));
    }
}

/// A number in its preferred base, with its labels or its flags.
fn integer(out: &mut Vec<u8>, number: Integer, class: &Class) {
    let base = match &class.kind {
        Kind::Integer(integer) => integer.preferred_display_base,
        _ => DisplayBase::Hexadecimal,
    };
    let (sign, magnitude) =
        (if number.get() < 0 { "-" } else { "" }, number.get().unsigned_abs() as u64);
    out.extend_from_slice(sign.as_bytes());
    match base {
        DisplayBase::Decimal => json::integer(out, magnitude),
        DisplayBase::Hexadecimal => put(out, format_args!("{magnitude:#x}")),
        DisplayBase::Octal => put(out, format_args!("{magnitude:#o}")),
        DisplayBase::Binary => put(out, format_args!("{magnitude:#b}")),
    }
    let has_flag =
        |indexes: &RangeSet| (0..64).any(|bit| magnitude >> bit & 1 == 1 && indexes.contains(bit));
    match &class.kind {
        Kind::Integer(integer) => {
            labels(out, integer.mappings.iter().filter(|it| it.1.contains(number)))
        }
        Kind::BitMap(_, flags) => labels(out, flags.iter().filter(|it| has_flag(it.1))),
        _ => {}
    }
}

fn labels<'a>(out: &mut Vec<u8>, labels: impl Iterator<Item = (&'a str, &'a RangeSet)>) {
    let start = out.len();
    for (label, _) in labels {
        put(out, if out.len() == start { " (" } else { " | " });
        name(out, label);
    }
    out.extend((out.len() > start).then_some(b')'));
}

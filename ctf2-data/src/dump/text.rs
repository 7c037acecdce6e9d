//! Events as lines for people.

use std::fmt::Display;
use std::io::Write;
use std::time::{Duration, UNIX_EPOCH};

use ctf2_diagnostics::wording::{counted, visible, visible_char};
use ctf2_model::{ClockOrigin, DisplayBase, Integer, RangeSet};
use ctf2_validate::resolved::{Class, Kind};

use super::{Writer, json, place_name};
use crate::clock::NS_PER_SECOND;
use crate::decode::{Field, Record, Tape, declared};
use crate::merge::{ByPacket, Cursor};
use crate::{Loss, float, string};

/// The times that have a date with a year of four digits.
const DATES: std::ops::Range<i128> = 0..253_402_300_800 * NS_PER_SECOND;

fn put(out: &mut Vec<u8>, text: impl Display) {
    write!(out, "{text}").expect("a vector takes any text");
}

#[derive(Default)]
pub(super) struct Text {
    /// For the events of a packet, their place and the packet's context.
    places: ByPacket<(Vec<u8>, Vec<u8>)>,
    /// The timeline and the time of the last event.
    last: Option<(Option<usize>, i128)>,
    names_traces: bool,
}

impl Text {
    pub(super) fn new(names_traces: bool) -> Self {
        Self { names_traces, ..Self::default() }
    }
}

impl<'t> Writer<'t> for Text {
    /// `[time] (+since the last) file name: { packet context } { contexts } { payload }`
    fn record(&mut self, out: &mut Vec<u8>, cursor: &Cursor<'t>, record: Record<'_, 't>) {
        if let Some(ns) = record.ns() {
            let last =
                self.last.replace((cursor.timeline, ns)).filter(|it| it.0 == cursor.timeline);
            let since = ns - last.map_or(ns, |it| it.1);
            out.push(b'[');
            time(out, ns, cursor);
            out.extend_from_slice(if since < 0 { b"] (" } else { b"] (+" });
            seconds(out, since);
            out.extend_from_slice(b") ");
        }
        let (place, context) = self.places.get(cursor, || {
            let (mut place, mut context) = (Vec::new(), Vec::new());
            name(&mut place, &place_name(cursor, self.names_traces));
            for (member, mut tape) in cursor.packet_context() {
                context.extend_from_slice(if context.is_empty() { b" { " } else { b", " });
                name(&mut context, &member.name);
                context.extend_from_slice(b" = ");
                value(&mut context, &mut tape, &member.class);
            }
            context.extend_from_slice(if context.is_empty() { b"" } else { b" }" });
            (place, context)
        });
        out.extend_from_slice(place);
        out.push(b' ');
        name(out, &record.class.title());
        out.push(b':');
        out.extend_from_slice(context);
        let mut tape = record.body_tape();
        for (_, root) in record.body() {
            out.push(b' ');
            value(out, &mut tape, root);
        }
        out.push(b'\n');
    }

    /// `-- file: 3 events discarded, between [time] and [time]`
    fn loss(&mut self, out: &mut Vec<u8>, cursor: &Cursor<'t>, loss: &Loss) {
        out.extend_from_slice(b"-- ");
        name(out, &place_name(cursor, self.names_traces));
        put(out, format_args!(": {}", loss_words(loss)));
        let words = match (loss.begin_ns, loss.end_ns) {
            (Some(_), Some(_)) => [", between ", " and "],
            _ => [", after ", ", before "],
        };
        for (words, ns) in words.into_iter().zip([loss.begin_ns, loss.end_ns]) {
            if let Some(ns) = ns {
                put(out, words);
                time(out, ns, cursor);
            }
        }
        out.push(b'\n');
    }
}

pub(super) fn loss_words(loss: &Loss) -> String {
    let offset = loss.byte_offset.unwrap_or(0);
    let parts = [
        (loss.events, "event", "discarded".into()),
        (loss.packets, "packet", "lost".into()),
        (loss.bytes, "byte", format!("skipped at byte {offset}")),
    ];
    let parts = parts
        .iter()
        .filter(|it| it.0 > 0)
        .map(|(count, noun, fate)| format!("{} {fate}", counted(*count, noun)));
    Vec::from_iter(parts).join(", ")
}

/// Either form can be given to `--begin` and `--end`.
fn time(out: &mut Vec<u8>, ns: i128, cursor: &Cursor) {
    let clock = cursor.reader.stream.and_then(|it| it.class.default_clock_class.as_ref());
    if clock.is_some_and(|it| it.origin == Some(ClockOrigin::UnixEpoch)) && DATES.contains(&ns) {
        let since_epoch = Duration::new((ns / NS_PER_SECOND) as u64, (ns % NS_PER_SECOND) as u32);
        put(out, humantime::format_rfc3339_nanos(UNIX_EPOCH + since_epoch));
    } else {
        seconds(out, ns);
    }
}

fn seconds(out: &mut Vec<u8>, ns: i128) {
    out.extend((ns < 0).then_some(b'-'));
    json::decimal(out, ns.unsigned_abs(), 9);
    out.push(b's');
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

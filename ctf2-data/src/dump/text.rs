//! Events as lines for people.

use std::ops::Range;
use std::time::{Duration, UNIX_EPOCH};

use ctf2_diagnostics::wording::counted;
use ctf2_model::ClockOrigin;
use foldhash::HashMap;

use super::template::{Literal, Notation, Template};
use super::text_fields::{TextFields, name, put};
use super::{Writer, json, place_name};
use crate::Loss;
use crate::clock::NS_PER_SECOND;
use crate::decode::{Record, class_key};
use crate::merge::{ByPacket, Cursor};

/// The times that have a date with a year of four digits.
const DATES: Range<i128> = 0..253_402_300_800 * NS_PER_SECOND;

#[derive(Default)]
pub(super) struct Text<'t> {
    fields: TextFields,
    /// For each event record class that has been met, its name and the template of its fields.
    classes: HashMap<usize, (Literal, Template<'t, TextFields>)>,
    /// For the events of a packet, their place and the packet's context.
    places: ByPacket<(Literal, Literal)>,
    /// The timeline and the time of the last event.
    last: Option<(Option<usize>, i128)>,
    second: Second,
    names_traces: bool,
}

/// The second of the last time that was written, since most times share that with the one before.
#[derive(Default)]
struct Second {
    times: Range<i128>,
    is_date: bool,
    /// The text of a time in it, up to the point.
    whole: Literal,
}

impl Text<'_> {
    pub(super) fn new(names_traces: bool) -> Self {
        Self { names_traces, ..Self::default() }
    }

    /// Either form can be given to `--begin` and `--end`.
    #[inline]
    fn time(&mut self, out: &mut Vec<u8>, ns: i128, cursor: &Cursor) {
        let clock = cursor.reader.stream.and_then(|it| it.class.default_clock_class.as_ref());
        let is_date = clock.is_some_and(|it| matches!(it.origin, Some(ClockOrigin::UnixEpoch)));
        if !DATES.contains(&ns) {
            return seconds(out, ns);
        }
        if !self.second.times.contains(&ns) || self.second.is_date != is_date {
            self.second = Second::new(ns, is_date);
        }
        self.second.whole.write(out);
        out.extend_from_slice(&nine_digits((ns - self.second.times.start) as u32));
        out.push(if is_date { b'Z' } else { b's' });
    }
}

impl Second {
    #[cold]
    fn new(ns: i128, is_date: bool) -> Self {
        let count = ns / NS_PER_SECOND;
        let date =
            humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(count as u64));
        let whole = if is_date { date.to_string().replace('Z', ".") } else { format!("{count}.") };
        let times = count * NS_PER_SECOND..(count + 1) * NS_PER_SECOND;
        Self { times, is_date, whole: Literal::new(whole.as_bytes()) }
    }
}

impl<'t> Writer<'t> for Text<'t> {
    /// `[time] (+since the last) file name: { packet context } { contexts } { payload }`
    #[inline]
    fn record(&mut self, out: &mut Vec<u8>, cursor: &Cursor<'t>, record: Record<'_, 't>) {
        if let Some(ns) = record.ns() {
            let last =
                self.last.replace((cursor.timeline, ns)).filter(|it| it.0 == cursor.timeline);
            out.push(b'[');
            self.time(out, ns, cursor);
            match ns - last.map_or(ns, |it| it.1) {
                since @ 0..NS_PER_SECOND => {
                    out.extend_from_slice(b"] (+0.");
                    out.extend_from_slice(&nine_digits(since as u32));
                    out.extend_from_slice(b"s) ");
                }
                since => {
                    out.extend_from_slice(if since < 0 { b"] (" } else { b"] (+" });
                    seconds(out, since);
                    out.extend_from_slice(b") ");
                }
            }
        }
        let (place, context) =
            self.places.get(cursor, || of_packet(cursor, self.names_traces, &mut self.fields));
        let (title, template) = self.classes.entry(class_key(record.class)).or_insert_with(|| {
            let mut title = vec![b' '];
            name(&mut title, &record.class.title());
            title.push(b':');
            let scopes = record.body().map(|(_, root)| (vec![b' '], root));
            (Literal::new(&title), Template::new(scopes, b"\n"))
        });
        place.write(out);
        title.write(out);
        context.write(out);
        template.write(out, &mut record.body_tape(), &mut self.fields);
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
                self.time(out, ns, cursor);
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

/// The place of the current packet of `cursor`, and its context.
#[cold]
fn of_packet(cursor: &Cursor, names_traces: bool, fields: &mut TextFields) -> (Literal, Literal) {
    let (file, mut place, mut context) = (place_name(cursor, names_traces), Vec::new(), Vec::new());
    // With no time the place opens its line, and CI services obey a line that opens with `::`.
    if file.trim_start().is_empty() || file.trim_start().starts_with("::") {
        place.extend_from_slice(b"./");
    }
    name(&mut place, &file);
    for (index, (member, mut tape)) in cursor.packet_context().enumerate() {
        context.extend((index == 0).then_some(b' '));
        TextFields::before_member(&mut context, &member.name, index == 0);
        fields.value(&mut context, &mut tape, &member.class);
    }
    if !context.is_empty() {
        TextFields::after_members(&mut context, false);
    }
    (Literal::new(&place), Literal::new(&context))
}

/// A number below 10^9, with zeros before it.
#[inline]
fn nine_digits(number: u32) -> [u8; 9] {
    const TRIPLES: [[u8; 3]; 1000] = {
        let (mut all, mut n) = ([[0; 3]; 1000], 0);
        while n < 1000 {
            all[n] = [b'0' + (n / 100) as u8, b'0' + (n / 10 % 10) as u8, b'0' + (n % 10) as u8];
            n += 1;
        }
        all
    };
    let triples = [1_000_000, 1000, 1].map(|unit| TRIPLES[(number / unit % 1000) as usize]);
    std::array::from_fn(|index| triples[index / 3][index % 3])
}

fn seconds(out: &mut Vec<u8>, ns: i128) {
    out.extend((ns < 0).then_some(b'-'));
    json::decimal(out, ns.unsigned_abs(), 9);
    out.push(b's');
}

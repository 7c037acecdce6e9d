//! Events as lines for people.

use ctf2_diagnostics::wording::counted;
use ctf2_model::ClockOrigin;
use foldhash::HashMap;

use super::template::{Literal, Notation, Template};
use super::text_fields::{TextFields, name, put};
use super::text_times::{Stamps, time};
use super::{Writer, place_name};
use crate::Loss;
use crate::decode::{Record, Stream, class_key};
use crate::merge::{ByPacket, Cursor};

#[derive(Default)]
pub(super) struct Text<'t> {
    fields: TextFields,
    /// For each event record class that has been met, its name and the template of its fields.
    classes: HashMap<usize, (Literal, Template<'t, TextFields>)>,
    /// For the events of a packet, their place and the packet's context.
    places: ByPacket<(Literal, Literal)>,
    stamps: Stamps,
    names_traces: bool,
}

impl Text<'_> {
    pub(super) fn new(names_traces: bool) -> Self {
        Self { names_traces, ..Self::default() }
    }
}

impl<'t> Writer<'t> for Text<'t> {
    /// `[time] (+since the last) file name: { packet context } { contexts } { payload }`
    #[inline]
    fn record(&mut self, out: &mut Vec<u8>, cursor: &Cursor<'t>, record: Record<'_, 't>) {
        if let Some(ns) = record.ns() {
            self.stamps.write(out, ns, cursor.timeline, has_dates(record.stream));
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
                time(out, ns, cursor.reader.stream.is_some_and(has_dates));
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

fn has_dates(stream: Stream) -> bool {
    let clock = stream.class.default_clock_class.as_ref();
    clock.is_some_and(|it| matches!(it.origin, Some(ClockOrigin::UnixEpoch)))
}

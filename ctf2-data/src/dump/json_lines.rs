//! Events and losses as JSON, one object on a line.

use super::json::{self, Integers};
use super::json_templates::Templates;
use super::{DumpOptions, Writer};
use crate::Loss;
use crate::decode::Record;
use crate::merge::{ByPacket, Cursor};

pub(super) struct JsonLines<'t> {
    templates: Templates<'t>,
    /// The members that all events of a packet share.
    places: ByPacket<Vec<u8>>,
    integers: Integers,
    has_losses: bool,
    names_traces: bool,
}

impl JsonLines<'_> {
    pub(super) fn new(options: &DumpOptions, names_traces: bool) -> Self {
        let (templates, places) = Default::default();
        Self {
            templates,
            places,
            integers: options.integers,
            has_losses: options.has_losses,
            names_traces,
        }
    }
}

impl<'t> Writer<'t> for JsonLines<'t> {
    fn record(&mut self, out: &mut Vec<u8>, cursor: &Cursor<'t>, record: Record<'_, 't>) {
        let integers = self.integers;
        json::open_event(out, &record, integers);
        if let Some(ns) = record.ns() {
            out.extend_from_slice(b",\"ns\":");
            integers.write_ns(out, ns);
        }
        out.extend_from_slice(self.places.get(cursor, || {
            let mut text = Vec::new();
            place(&mut text, cursor, self.names_traces);
            if cursor.packet_context().next().is_some() {
                text.extend_from_slice(b",\"packetContext\":{");
                for (member, mut tape) in cursor.packet_context() {
                    json::key(&mut text, &member.name);
                    json::value(&mut text, &mut tape, &member.class, integers);
                }
                text.push(b'}');
            }
            text
        }));
        self.templates.body(out, record, integers);
        out.push(b'\n');
    }

    fn loss(&mut self, out: &mut Vec<u8>, cursor: &Cursor<'t>, loss: &Loss) {
        if self.has_losses {
            out.extend_from_slice(b"{\"lost\":");
            loss_object(out, loss, self.integers);
            place(out, cursor, self.names_traces);
            out.extend_from_slice(b"}\n");
        }
    }
}

fn place(out: &mut Vec<u8>, cursor: &Cursor, names_traces: bool) {
    if names_traces {
        json::key(out, "trace");
        json::string(out, cursor.reader.trace.name());
    }
    json::key(out, "file");
    json::string(out, &cursor.reader.file.name);
}

pub(super) fn loss_object(out: &mut Vec<u8>, loss: &Loss, integers: Integers) {
    let counts = [("events", loss.events), ("packets", loss.packets), ("bytes", loss.bytes)];
    let others = [
        ("byteOffset", loss.byte_offset.map(i128::from)),
        ("beginNs", loss.begin_ns),
        ("endNs", loss.end_ns),
    ];
    let known = others.into_iter().filter_map(|(key, value)| Some((key, value?)));
    out.push(b'{');
    for (key, value) in counts.map(|(key, count)| (key, count.into())).into_iter().chain(known) {
        json::key(out, key);
        integers.write(out, value);
    }
    out.push(b'}');
}

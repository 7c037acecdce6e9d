//! Random metadata that uses every field class.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::support::{sequence, structure, unsigned, with, with_role};

const ORDERS: [&str; 2] = ["little-endian", "big-endian"];

pub(crate) fn metadata(rng: &mut Rng) -> String {
    let (order, is_plain) = (rng.usize(..2), rng.bool());
    Maker { rng, order, is_plain }.metadata()
}

struct Maker<'a> {
    rng: &'a mut Rng,
    /// The byte order of all fields that may share a byte.
    order: usize,
    /// Whether records are mostly as tracers write them, for which the decoder has a shortcut.
    is_plain: bool,
}

impl Maker<'_> {
    fn metadata(&mut self) -> String {
        let header = structure([("magic", with_role(self.whole(32), "packet-magic-number"))]);
        let context = structure([
            ("total", with_role(self.unsigned(32..=64), "packet-total-length")),
            ("content", with_role(self.unsigned(32..=64), "packet-content-length")),
            ("begin", with_role(self.unsigned(32..=64), "default-clock-timestamp")),
            ("end", with_role(self.unsigned(32..=64), "packet-end-default-clock-timestamp")),
            ("shared", self.unsigned(3..=9)),
        ]);
        let event_header = self.event_header();
        let mut stream = json!({
            "type": "data-stream-class", "default-clock-class-id": "tick",
            "packet-context-field-class": context, "event-record-header-field-class": event_header,
        });
        if self.rng.bool() {
            stream["event-record-common-context-field-class"] = self.structure(1);
        }
        let events: Vec<_> = (0..3).map(|id| self.event(id)).collect();
        let trace = json!({"type": "trace-class", "packet-header-field-class": header});
        let clock = json!({"type": "clock-class", "id": "tick", "frequency": 32768});
        sequence([trace, clock, stream].into_iter().chain(events))
    }

    fn event_header(&mut self) -> Json {
        let id = |class| ("id", with_role(class, "event-record-class-id"));
        let time = |class| ("time", with_role(class, "default-clock-timestamp"));
        if !self.is_plain {
            return structure([id(self.unsigned(2..=16)), time(self.unsigned(12..=64))]);
        }
        let bits = |length| with(unsigned(length), "byte-order", ORDERS[self.order]);
        let options = json!([
            {"selector-field-ranges": [[0, 1]], "field-class": structure([time(bits(27))])},
            {"selector-field-ranges": [[2, 2]], "field-class": structure([id(bits(11)), time(bits(64))])},
        ]);
        let variant = json!({"type": "variant", "selector-field-location": {"path": ["id"]}, "options": options});
        let header = match self.rng.u8(..3) {
            0 => structure([id(bits(5)), ("v", variant)]),
            1 => structure([time(bits(48)), id(bits(16))]),
            _ => structure([id(self.whole(8)), ("cpu", self.whole(8)), time(self.whole(64))]),
        };
        with(header, "minimum-alignment", 8)
    }

    fn event(&mut self, id: u64) -> Json {
        let mut event = json!({"type": "event-record-class", "id": id, "name": format!("e{id}")});
        if self.rng.bool() {
            event["specific-context-field-class"] = self.structure(1);
        }
        with(event, "payload-field-class", self.structure(3))
    }

    fn structure(&mut self, depth: u32) -> Json {
        let mut members = Vec::new();
        for index in 0..self.rng.usize(..6) {
            let name = format!("k{index}");
            let (target, class) = self.member(&name, depth);
            members.extend(target.map(|class| (name, class)));
            members.push((format!("m \"{index}"), class));
        }
        with(structure(members), "minimum-alignment", self.alignment())
    }

    /// A class, and that of the member `name` before it if it depends on one.
    fn member(&mut self, name: &str, depth: u32) -> (Option<Json>, Json) {
        let here = json!({"path": [name]});
        let (length, location) = match self.rng.u8(..4) {
            0 => (None, json!({"origin": "packet-context", "path": ["shared"]})),
            _ if self.is_plain => (Some(self.bytes()), here.clone()),
            _ => (Some(self.unsigned(3..=70)), here.clone()),
        };
        let dynamic = |class| (length, with(class, "length-field-location", location));
        match self.rng.u8(..if depth == 0 { 9 } else { 14 }) {
            0 => dynamic(json!({"type": "dynamic-length-string"})),
            1 => dynamic(json!({"type": "dynamic-length-blob"})),
            9 => dynamic(
                json!({"type": "dynamic-length-array", "element-field-class": self.free(depth - 1)}),
            ),
            10 => {
                let optional = json!({"type": "optional", "selector-field-location": here, "field-class": self.free(depth - 1)});
                match self.rng.bool() {
                    true => (Some(self.fixed("boolean", 1..=70)), optional),
                    false => (
                        Some(self.signed(4..=70)),
                        with(optional, "selector-field-ranges", json!([[-3, 1]])),
                    ),
                }
            }
            11 => {
                let options = [json!([[-4, -2], [5, 5]]), json!([[0, 0]]), json!([[1, 3]])]
                    .map(|ranges| json!({"selector-field-ranges": ranges, "field-class": self.free(depth - 1)}));
                (
                    Some(self.signed(4..=70)),
                    json!({"type": "variant", "selector-field-location": here, "options": options}),
                )
            }
            _ => (None, self.free(depth)),
        }
    }

    /// A class that needs no sibling.
    fn free(&mut self, depth: u32) -> Json {
        let encodings = ["utf-8", "utf-8", "utf-16be", "utf-16le", "utf-32be", "utf-32le"];
        let encoding = encodings[self.rng.usize(..encodings.len())];
        match self.rng.u8(..if depth == 0 { 12 } else { 17 }) {
            0 | 1 if self.is_plain => json!({"type": "null-terminated-string"}),
            2..6 | 12.. if self.is_plain => self.bytes(),
            0 => self.fixed("bit-array", 1..=130),
            1 => with(self.fixed("bit-map", 2..=70), "flags", json!({"low": [[0, 1]]})),
            2 => self.fixed("boolean", 1..=70),
            3 => self.unsigned(1..=70),
            4 => self.signed(1..=70),
            5 => {
                let length = [16, 32, 64, 128][self.rng.usize(..4)];
                self.fixed("floating-point-number", length..=length)
            }
            6 => json!({"type": "null-terminated-string", "encoding": encoding}),
            7 => {
                json!({"type": "static-length-string", "length": 4 * self.rng.u8(..5), "encoding": encoding})
            }
            8 => json!({"type": "static-length-blob", "length": self.rng.u8(..5)}),
            9..12 => self.bytes(),
            12 | 13 => json!({
                "type": "static-length-array", "length": self.rng.u8(..4),
                "element-field-class": self.free(depth - 1), "minimum-alignment": self.alignment(),
            }),
            _ => self.structure(depth - 1),
        }
    }

    fn unsigned(&mut self, lengths: std::ops::RangeInclusive<u64>) -> Json {
        self.integer("unsigned-integer", lengths)
    }

    fn signed(&mut self, lengths: std::ops::RangeInclusive<u64>) -> Json {
        self.integer("signed-integer", lengths)
    }

    fn integer(&mut self, kind: &str, lengths: std::ops::RangeInclusive<u64>) -> Json {
        match self.rng.u8(..6) {
            0 => json!({"type": format!("variable-length-{kind}")}),
            _ => self.fixed(kind, lengths),
        }
    }

    fn bytes(&mut self) -> Json {
        let count = self.rng.u64(1..=8);
        self.whole(8 * count)
    }

    /// An unsigned integer of whole bytes, in either order.
    fn whole(&mut self, length: u64) -> Json {
        let order = ORDERS[self.rng.usize(..2)];
        json!({"type": "fixed-length-unsigned-integer", "length": length, "byte-order": order, "alignment": 8})
    }

    fn fixed(&mut self, kind: &str, lengths: std::ops::RangeInclusive<u64>) -> Json {
        let class = json!({
            "type": format!("fixed-length-{kind}"), "length": self.rng.u64(lengths),
            "byte-order": ORDERS[self.order], "alignment": self.alignment(),
        });
        match self.rng.u8(..6) {
            0 => with(class, "bit-order", "first-to-last"),
            1 => with(class, "bit-order", "last-to-first"),
            _ => class,
        }
    }

    fn alignment(&mut self) -> u64 {
        [1, 1, 1, 2, 8, 8, 32, 128][self.rng.usize(..if self.is_plain { 6 } else { 8 })]
    }
}

//! Holds every offset, size and padding of a layout against what the decoder reads.

use std::collections::HashMap;

use ctf2::data::{Event, Value};
use ctf2::layout::{Bounds, Field, FieldId, Layout, Part, TraceLayout};
use ctf2::model::{Bits, ByteOrder};
use ctf2::resolved::Kind;

use crate::classes::{load, with_data};
use crate::random::Generator;

#[test]
fn the_decoder_finds_each_field_where_the_layout_puts_it() {
    let mut static_offsets = 0;
    for seed in 0..400 {
        let mut generator = Generator::new(seed);
        let (classes, data) = (load(&generator.fragments()), generator.data());
        let stream = TraceLayout::new(&classes).stream(&classes.data_stream_classes[0]);
        with_data(&classes, &data, |trace| {
            let mut replay = Replay { seed, data: &data, ..Replay::default() };
            for event in trace.events().map_while(Result::ok) {
                let layout = stream.record(event.class);
                assert_eq!(layout.size(), stream.record_size(event.class));
                replay.record(&layout, &event);
            }
            static_offsets += replay.static_offsets;
        });
    }
    println!("{static_offsets} static offsets");
    assert!(static_offsets > 20_000, "{static_offsets}");
}

/// Follows decoded values through the data. Each number must be what the bits at the position
/// hold, so the position is the decoder's.
#[derive(Default)]
struct Replay<'a> {
    seed: u64,
    data: &'a [u8],
    position: u64,
    padding: u64,
    record_start: u64,
    starts: HashMap<FieldId, u64>,
    numbers: HashMap<FieldId, u64>,
    static_offsets: usize,
}

impl Replay<'_> {
    fn record(&mut self, layout: &Layout, event: &Event<'_>) {
        let values = [&event.header, &event.common_context, &event.payload].into_iter().flatten();
        let roots = Vec::from_iter(layout.fields().filter(|(_, it)| it.parent.is_none()));
        self.record_start = self.position.next_multiple_of(roots[0].1.class.alignment.get());
        let before = self.record_start - self.position;
        self.padding = 0;
        for ((id, root), value) in roots.into_iter().zip(values) {
            self.field(layout, id, root, value);
        }
        self.holds(layout.size().padding_before, before);
        self.holds(layout.size().total, self.position - self.record_start);
        self.holds(layout.size().padding, self.padding - before);
    }

    fn field(&mut self, layout: &Layout, id: FieldId, field: &Field, value: &Value) {
        let start = self.position.next_multiple_of(field.class.alignment.get());
        let is_first_element = matches!(field.part, Part::Element)
            && self.starts[&field.parent.unwrap()] == self.position;
        if !is_first_element {
            self.holds(field.padding, start - self.position);
        }
        self.padding += start - self.position;
        self.position = start;
        self.starts.insert(id, start);
        let anchor = field.offset.anchor.map_or(self.record_start, |it| self.starts[&it]);
        assert_eq!(anchor + field.offset.bits, start, "seed {}: {:?}", self.seed, layout.path(id));
        self.static_offsets += usize::from(field.offset.from_start().is_some());
        self.content(layout, id, field, value);
        self.holds(field.size, self.position - start);
    }

    fn content(&mut self, layout: &Layout, id: FieldId, field: &Field, value: &Value) {
        let inner = Vec::from_iter(layout.fields().filter(|(_, it)| it.parent == Some(id)));
        let key = field.depends_on.map(|id| self.numbers[&id]);
        let is_chosen = |it: &Field| match &it.part {
            Part::Option { ranges, .. } | Part::Content { ranges: Some(ranges), .. } => {
                ranges.contains(key.unwrap())
            }
            _ => false,
        };
        match (&field.class.kind, field.class.bits(), value) {
            (Kind::Variant(_) | Kind::Optional(_), ..) => {
                match inner.iter().find(|it| is_chosen(it.1)) {
                    Some(&(id, chosen)) => self.field(layout, id, chosen, value),
                    None => assert_eq!(*value, Value::Nil),
                }
            }
            (_, _, Value::Structure(members)) => {
                inner
                    .iter()
                    .zip(members)
                    .for_each(|(it, member)| self.field(layout, it.0, it.1, &member.1));
            }
            (_, _, Value::Array(elements)) => {
                assert!(key.is_none_or(|key| key == elements.len() as u64));
                elements
                    .iter()
                    .for_each(|element| self.field(layout, inner[0].0, inner[0].1, element));
            }
            (_, Some(bits), &Value::Unsigned(number)) => {
                assert_eq!(self.read(bits), number, "seed {}", self.seed);
                self.numbers.insert(id, number);
            }
            (_, Some(bits), &Value::Boolean(truth)) => assert_eq!(self.read(bits) != 0, truth),
            (_, _, Value::Blob(bytes)) => self.position += 8 * bytes.len() as u64,
            (Kind::String(_), ..) => while self.read(Bits::little_endian(8)) != 0 {},
            _ => while self.read(Bits::little_endian(8)) >= 0x80 {},
        }
    }

    fn read(&mut self, bits: Bits) -> u64 {
        let positions = self.position..self.position + bits.length;
        self.position = positions.end;
        let byte = |at: u64| u64::from(self.data[at as usize / 8]);
        match bits.byte_order {
            ByteOrder::LittleEndian => {
                positions.rev().fold(0, |n, at| n << 1 | byte(at) >> (at % 8) & 1)
            }
            ByteOrder::BigEndian => {
                positions.fold(0, |n, at| n << 1 | byte(at) >> (7 - at % 8) & 1)
            }
        }
    }

    #[track_caller]
    fn holds(&self, bounds: Bounds, bits: u64) {
        let range = bounds.min..=bounds.max.unwrap_or(u64::MAX);
        assert!(range.contains(&bits), "seed {}: {bits} is outside {bounds:?}", self.seed);
    }
}

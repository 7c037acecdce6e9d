//! The summary and the layouts as one JSON document. Its keys are promised for good.

use std::borrow::Cow;
use std::io::{self, Write};

use ctf2::layout::{self, Bounds, FieldId, Layout, Part, StreamLayout, TraceLayout, clipped};
use ctf2::model::{BitOrder, ByteOrder, ClockOrigin, Encoding, Environment, IntegerRange, Role};
use ctf2::resolved::{self, Class, DataStreamClass, EventRecordClass, Kind, Length, Substitute};
use serde::{Serialize, Serializer};

use super::selection::{Detail, Selection};
use super::words;

/// The most ranges to list for one option. An alias would repeat a long list at each of its uses.
const MOST_RANGES: usize = 64;

#[derive(Serialize)]
struct Document<'a> {
    file: &'a str,
    dialect: &'static str,
    producer: Option<String>,
    uuid: Option<String>,
    environment: &'a Environment,
    clocks: Vec<Clock<'a>>,
    streams: Vec<Stream<'a>>,
}

#[derive(Serialize)]
struct Clock<'a> {
    id: &'a str,
    name: Option<&'a str>,
    frequency: u64,
    offset_seconds: i128,
    offset_cycles: u64,
    origin: Option<&'a ClockOrigin>,
}

#[derive(Serialize)]
struct Stream<'a> {
    id: u64,
    name: Option<&'a str>,
    clock: Option<Cow<'a, str>>,
    packet: Extent,
    events: Vec<Event<'a>>,
}

#[derive(Serialize)]
struct Event<'a> {
    id: u64,
    name: Option<&'a str>,
    #[serde(flatten)]
    record: Extent,
}

#[derive(Serialize)]
struct Extent {
    size: Bounds,
    padding: Bounds,
    padding_before: Bounds,
    #[serde(flatten)]
    listing: Option<Listing>,
}

#[derive(Serialize)]
struct Listing {
    #[serde(serialize_with = "fields")]
    fields: Layout,
    omitted_fields: usize,
}

#[derive(Serialize)]
struct Field<'a> {
    path: Option<String>,
    name: Option<Cow<'a, str>>,
    scope: &'static str,
    depth: usize,
    r#type: String,
    offset: Option<u64>,
    anchor: Option<String>,
    offset_from_anchor: u64,
    size: Bounds,
    alignment: u64,
    padding_before: Bounds,
    byte_order: Option<ByteOrder>,
    bit_order: Option<BitOrder>,
    encoding: Option<Encoding>,
    roles: &'a [Role],
    length: Option<u64>,
    length_field: Option<String>,
    selector_field: Option<String>,
    selector_ranges: Option<&'a [IntegerRange]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted_ranges: Option<usize>,
}

pub(super) fn write(out: &mut impl Write, selection: &Selection<'_>) -> io::Result<()> {
    crate::output::json::write(out, &Document::new(selection))
}

impl<'a> Document<'a> {
    fn new(selection: &Selection<'a>) -> Self {
        let (trace, layout) = (selection.trace, TraceLayout::new(selection.trace));
        let streams = selection.streams.iter();
        Self {
            file: trace.origins.file(),
            dialect: trace.dialect.name(),
            producer: words::producer(trace),
            uuid: trace.uuid.map(|uuid| uuid.to_string()),
            environment: &trace.environment,
            clocks: trace.clock_classes.iter().map(|it| Clock::new(it)).collect(),
            streams: streams
                .map(|(it, events)| Stream::new(it, events, &layout.stream(it), selection.detail))
                .collect(),
        }
    }
}

impl<'a> Clock<'a> {
    fn new(clock: &'a resolved::ClockClass) -> Self {
        Self {
            id: &clock.id,
            name: clock.name.as_deref(),
            frequency: clock.frequency,
            offset_seconds: clock.offset_from_origin.seconds.get(),
            offset_cycles: clock.offset_from_origin.cycles,
            origin: clock.origin.as_ref(),
        }
    }
}

impl<'a> Stream<'a> {
    fn new(
        stream: &'a DataStreamClass,
        events: &[&'a EventRecordClass],
        layout: &StreamLayout,
        detail: Detail,
    ) -> Self {
        let events = events.iter().map(|event| {
            let fields = (detail == Detail::Records).then(|| layout.record(event));
            let record = Extent::new(layout.record_size(event), fields);
            Event { id: event.id.0, name: event.identity.name.as_deref(), record }
        });
        let packet = layout.packet();
        Self {
            id: stream.id.0,
            name: stream.identity.name.as_deref(),
            clock: stream.default_clock_class.as_ref().map(|clock| clipped(&clock.id)),
            packet: Extent::new(packet.size(), (detail != Detail::Summary).then_some(packet)),
            events: events.collect(),
        }
    }
}

impl Extent {
    fn new(size: layout::Size, fields: Option<Layout>) -> Self {
        let listing = fields.map(|fields| Listing {
            omitted_fields: fields.scopes().map(|scope| scope.omitted()).sum(),
            fields,
        });
        let layout::Size { total, padding, padding_before, .. } = size;
        Self { size: total, padding, padding_before, listing }
    }
}

fn fields<S: Serializer>(layout: &Layout, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(layout.fields().map(|(id, field)| Field::new(layout, id, field)))
}

impl<'a> Field<'a> {
    fn new(layout: &Layout, id: FieldId, field: &'a layout::Field) -> Self {
        let class = &*field.class;
        let (name, ranges) = match &field.part {
            Part::Member(name) => (Some(name), None),
            Part::Option { name, ranges, .. } => (name.as_ref(), Some(&ranges.0[..])),
            Part::Content { ranges, .. } => (None, ranges.as_ref().map(|it| &it.0[..])),
            _ => (None, None),
        };
        let source = field.depends_on.and_then(|id| layout.path(id));
        let (length_field, selector_field) = match class.kind {
            Kind::Variant(_) | Kind::Optional(_) => (None, source),
            _ => (source, None),
        };
        Self {
            path: layout.path(id),
            name: name.map(|name| clipped(name)),
            scope: id.scope.name(),
            depth: field.depth,
            r#type: type_name(class),
            offset: field.offset.from_start(),
            anchor: field.offset.anchor.and_then(|id| layout.path(id)),
            offset_from_anchor: field.offset.bits,
            size: field.size,
            alignment: field.alignment.get(),
            padding_before: field.padding,
            byte_order: class.bits().map(|bits| bits.byte_order),
            bit_order: class.bits().map(|bits| match (bits.byte_order, bits.is_reversed()) {
                (ByteOrder::LittleEndian, false) | (ByteOrder::BigEndian, true) => {
                    BitOrder::FirstToLast
                }
                _ => BitOrder::LastToFirst,
            }),
            encoding: if let Kind::String(text) = &class.kind { Some(text.encoding) } else { None },
            roles: class.roles(),
            length: match length(class) {
                Some(&Length::Static(count)) => Some(count),
                _ => None,
            },
            length_field,
            selector_field,
            selector_ranges: ranges.map(|all| &all[..all.len().min(MOST_RANGES)]),
            omitted_ranges: ranges
                .and_then(|all| all.len().checked_sub(MOST_RANGES))
                .filter(|&it| it > 0),
        }
    }
}

fn length(class: &Class) -> Option<&Length> {
    match &class.kind {
        Kind::String(text) => text.length.as_ref(),
        Kind::Blob(blob) => Some(&blob.length),
        Kind::Array(array) => Some(&array.length),
        _ => None,
    }
}

/// The `type` that the class has in ratified CTF 2, or a name like it for a type of the proposal.
fn type_name(class: &Class) -> String {
    let noun = match &class.kind {
        _ if class.substitute() == Some(Substitute::Null) => "null",
        _ if class.substitute() == Some(Substitute::VarBool) => "boolean",
        _ if class.substitute() == Some(Substitute::VarBitArray) => "bit-array",
        Kind::BitArray(_) => "bit-array",
        Kind::BitMap(..) => "bit-map",
        Kind::Boolean(_) => "boolean",
        Kind::Float(_) => "floating-point-number",
        Kind::Integer(integer) if integer.is_signed => "signed-integer",
        Kind::Integer(_) => "unsigned-integer",
        Kind::String(_) => "string",
        Kind::Blob(_) => "blob",
        Kind::Structure(_) => "structure",
        Kind::Array(_) => "array",
        Kind::Optional(_) => "optional",
        Kind::Variant(_) => "variant",
    };
    let adjective = match (length(class), &class.kind) {
        _ if class.bits().is_some() => "fixed-length-",
        (Some(Length::Static(_)), _) => "static-length-",
        (Some(Length::Dynamic(_)), _) => "dynamic-length-",
        (None, Kind::Integer(_)) => "variable-length-",
        (None, Kind::String(_)) => "null-terminated-",
        (None, _) => "",
    };
    format!("{adjective}{noun}")
}

//! The layouts as one self-contained page.
//!
//! The page holds them as JSON, and its script draws the one that is asked for, so it opens as fast
//! with thousands of events as with one. The script puts names into text nodes only.

use std::io::{self, Write};

use ctf2::diagnostics::wording::inert_json;
use ctf2::layout::{Field, FieldId, ScopeLayout, StreamLayout, TraceLayout};
use ctf2::resolved::{DataStreamClass, EventRecordClass, Kind};
use serde::Serialize;

use super::selection::{Detail, Selection};
use super::words::{self, shown};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(include_str!("diagram.js"), include_str!("page.js"));

/// IDs and numbers of bits are strings, since a script's numbers have only 53 bits.
#[derive(Serialize)]
struct Overview {
    file: String,
    facts: Vec<(&'static str, String)>,
    environment: Vec<(String, String)>,
    /// Whether the events were asked for by name, so that the page opens on the first.
    has_chosen_events: bool,
    header: Vec<Scope>,
}

#[derive(Serialize)]
struct Stream {
    id: String,
    name: Option<String>,
    clock: Option<String>,
    size: String,
    scopes: Vec<Scope>,
}

#[derive(Serialize)]
struct Event {
    id: String,
    name: String,
    bits: String,
    size: String,
    scopes: Vec<Scope>,
}

#[derive(Serialize)]
struct Scope {
    number: usize,
    rows: Vec<Row>,
    omitted: usize,
}

/// A field, as an array to keep the page small. `readRow` in `page.js` names its items.
#[derive(Serialize)]
struct Row(
    usize,
    String,
    Shape,
    String,
    Option<String>,
    [String; 4],
    &'static str,
    String,
    Option<(&'static str, Option<String>)>,
);

/// How a field is drawn.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    Structure,
    Array,
    Choice,
    Role,
    Text,
    Number,
}

pub(super) fn write(out: &mut dyn Write, selection: &Selection<'_>) -> io::Result<()> {
    let page = PAGE.replace("/* style */", STYLE).replace("/* script */", SCRIPT);
    let (head, tail) = page.split_once("/* data */").unwrap_or((&page, ""));
    let layout = TraceLayout::new(selection.trace);
    out.write_all(head.as_bytes())?;
    line(out, "trace", &overview(selection, &layout))?;
    let mut streams = Vec::from_iter(&selection.streams);
    streams.sort_by_key(|(stream, _)| stream.id);
    for (stream, events) in streams {
        let layout = layout.stream(stream);
        line(out, "stream", &Stream::new(stream, &layout))?;
        let mut events = events.clone();
        events.sort_by_key(|it| it.id);
        events.iter().try_for_each(|event| line(out, "event", &Event::new(event, &layout)))?;
    }
    out.write_all(tail.as_bytes())
}

/// With no `<` in it, no name can end the element that holds the data.
fn line(out: &mut dyn Write, kind: &str, item: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", inert_json(&serde_json::to_string(&(kind, item))?).replace('<', "\\u003c"))
}

fn overview(selection: &Selection<'_>, layout: &TraceLayout) -> Overview {
    let trace = selection.trace;
    let mut facts = vec![("Dialect", trace.dialect.to_string())];
    facts.extend(words::producer(trace).map(|it| ("Producer", shown(&it))));
    facts.extend(trace.uuid.map(|it| ("UUID", it.to_string())));
    facts.extend(trace.clock_classes.iter().map(|it| ("Clock", words::clock(it))));
    let entries = trace.environment.iter();
    let environment =
        entries.map(|(key, value)| (shown(key), shown(&words::value(value)))).collect();
    let header = layout.packet_header().map(Scope::new).into_iter().collect();
    let has_chosen_events = selection.detail == Detail::Records;
    Overview { file: shown(trace.origins.file()), facts, environment, has_chosen_events, header }
}

impl Stream {
    fn new(stream: &DataStreamClass, layout: &StreamLayout) -> Self {
        Self {
            id: stream.id.to_string(),
            name: stream.identity.name.as_deref().map(shown),
            clock: stream.default_clock_class.as_deref().map(words::clock_name),
            size: layout.packet().size().to_string(),
            scopes: layout.own_scopes().map(Scope::new).collect(),
        }
    }
}

impl Event {
    fn new(event: &EventRecordClass, layout: &StreamLayout) -> Self {
        let record = layout.record(event);
        let own = record
            .scopes()
            .filter(|it| it.scope() >= ctf2::model::Scope::EventRecordSpecificContext);
        Self {
            id: event.id.to_string(),
            name: words::name(&event.identity),
            bits: record.size().total.to_string(),
            size: record.size().to_string(),
            scopes: own.map(Scope::new).collect(),
        }
    }
}

impl Scope {
    fn new(layout: &ScopeLayout) -> Self {
        let rows = layout.fields().map(|(id, field)| Row::new(id, field)).collect();
        Self { number: layout.scope() as usize, rows, omitted: layout.omitted() }
    }
}

impl Row {
    fn new(id: FieldId, field: &Field) -> Self {
        let key = |id: FieldId| format!("{}.{}", id.scope as usize, id.index);
        let class = &*field.class;
        let shape = match class.kind {
            Kind::Structure(_) => Shape::Structure,
            Kind::Array(_) => Shape::Array,
            Kind::Variant(_) | Kind::Optional(_) => Shape::Choice,
            _ if !class.roles().is_empty() => Shape::Role,
            Kind::String(_) | Kind::Blob(_) => Shape::Text,
            _ => Shape::Number,
        };
        let (size, padding) = (field.size.to_string(), field.padding.to_string());
        Self(
            field.depth,
            words::label(id, field),
            shape,
            ctf2::layout::type_name(class),
            field.offset.anchor.map(key),
            [field.offset.bits.to_string(), size, field.alignment.to_string(), padding],
            words::order(class),
            words::notes(field).join("; "),
            words::dependence(class).map(|words| (words, field.depends_on.map(key))),
        )
    }
}

//! The summary and the layouts as tables for a terminal.

use std::io::{self, Write};

use ctf2::diagnostics::wording::counted;
use ctf2::layout::{Layout, StreamLayout, TraceLayout};
use ctf2::resolved::{DataStreamClass, EventRecordClass, TraceClass};

use super::selection::{Detail, Selection};
use super::words::{self, Anchors, shown};

/// How many of each kind of class a summary lists.
#[derive(Clone, Copy)]
struct Room {
    clocks: usize,
    streams: usize,
    events: usize,
}

const ONE_SCREEN: Room = Room { clocks: 4, streams: 4, events: 18 };
const UNLIMITED: Room = Room { clocks: usize::MAX, streams: usize::MAX, events: usize::MAX };

pub(super) fn write(
    out: &mut dyn Write,
    selection: &Selection<'_>,
    lists_all: bool,
) -> io::Result<()> {
    let layout = TraceLayout::new(selection.trace);
    if selection.detail == Detail::Records {
        return records(out, selection, &layout);
    }
    let room = if lists_all { UNLIMITED } else { ONE_SCREEN };
    overview(out, selection.trace, room)?;
    let listed = &selection.streams[..selection.streams.len().min(room.streams)];
    let fit = listed.iter().map(|(_, events)| events.len()).sum::<usize>() <= room.events;
    let rows = if fit { room.events } else { room.events / listed.len() };
    for (stream, events) in listed {
        let layout = layout.stream(stream);
        stream_heading(out, stream, &layout)?;
        if selection.detail == Detail::Packet {
            writeln!(out)?;
            fields(out, &layout.packet())?;
            writeln!(out)?;
        }
        event_table(out, events, &layout, rows)?;
    }
    more(out, "\n", selection.streams.len() - listed.len(), "more stream class")
}

fn overview(out: &mut dyn Write, trace: &TraceClass, room: Room) -> io::Result<()> {
    writeln!(out, "dialect   {}", trace.dialect)?;
    let producer = words::producer(trace);
    writeln!(out, "producer  {}", shown(producer.as_deref().unwrap_or("not stated")))?;
    trace.uuid.iter().try_for_each(|uuid| writeln!(out, "uuid      {uuid}"))?;
    if trace.clock_classes.is_empty() {
        writeln!(out, "clock     none")?;
    }
    for clock in trace.clock_classes.iter().take(room.clocks) {
        writeln!(out, "clock     {}", words::clock(clock))?;
    }
    more(out, "          ", trace.clock_classes.len().saturating_sub(room.clocks), "more clock")
}

fn stream_heading(
    out: &mut dyn Write,
    stream: &DataStreamClass,
    layout: &StreamLayout,
) -> io::Result<()> {
    let name = stream.identity.name.as_deref().map(|it| format!(" ({})", shown(it)));
    let events = counted(stream.event_record_classes.len(), "event class");
    let clock = stream.default_clock_class.as_deref().map(words::clock_name);
    let clock = clock.map(|name| format!(", clock {name}")).unwrap_or_default();
    writeln!(out, "\nstream {}{}: {events}{clock}", stream.id, name.unwrap_or_default())?;
    writeln!(out, "  packet header and context: {}", layout.packet().size())
}

fn event_table(
    out: &mut dyn Write,
    events: &[&EventRecordClass],
    layout: &StreamLayout,
    most: usize,
) -> io::Result<()> {
    let rows = Vec::from_iter(events.iter().take(most).map(|event| {
        let size = layout.record_size(event);
        let [bits, padding] = [size.total, size.padding].map(|it| it.to_string());
        [event.id.to_string(), bits, padding, words::name(&event.identity)]
    }));
    table(out, ["id", "bits", "padding", "event"], 3, &rows)?;
    more(out, "  ", events.len() - rows.len(), "more event class")
}

fn more(out: &mut dyn Write, indent: &str, count: usize, noun: &str) -> io::Result<()> {
    if count > 0 {
        writeln!(out, "{indent}… and {}, which --all lists", counted(count, noun))?;
    }
    Ok(())
}

fn records(out: &mut dyn Write, selection: &Selection<'_>, layout: &TraceLayout) -> io::Result<()> {
    let mut separator = "";
    for (stream, events) in &selection.streams {
        let layout = layout.stream(stream);
        for event in events {
            let (name, record) = (words::name(&event.identity), layout.record(event));
            writeln!(out, "{separator}event {name}, ID {} in stream {}", event.id, stream.id)?;
            writeln!(out, "{}\n", record.size())?;
            fields(out, &record)?;
            separator = "\n";
        }
    }
    Ok(())
}

fn fields(out: &mut dyn Write, layout: &Layout) -> io::Result<()> {
    let mut anchors = Anchors::default();
    let rows = Vec::from_iter(layout.fields().map(|(id, field)| {
        let mut notes = words::notes(field);
        notes.extend(words::dependence(&field.class).map(|words| {
            let path = field.depends_on.and_then(|id| layout.path(id));
            format!("{words} {}", shown(path.as_deref().unwrap_or(words::UNLISTED_FIELD)))
        }));
        [
            anchors.offset(field.offset),
            field.size.to_string(),
            field.alignment.to_string(),
            field.padding.to_string(),
            "  ".repeat(field.depth) + &words::label(id, field),
            ctf2::layout::type_name(&field.class),
            words::order(&field.class).to_owned(),
            notes.join("; "),
        ]
    }));
    table(out, ["offset", "size", "align", "pad", "field", "type", "order", "notes"], 4, &rows)?;
    for scope in layout.scopes().filter(|it| it.omitted() > 0) {
        let (fields, scope) = (counted(scope.omitted(), "more field"), scope.scope());
        writeln!(out, "  … and {fields} of the {scope}, past MAX_LAYOUT_FIELDS")?;
    }
    if !anchors.is_empty() {
        writeln!(out, "\nA letter stands for an offset that depends on the data.")?;
    }
    Ok(())
}

/// The first `numbers` columns are aligned to the right.
fn table<const N: usize>(
    out: &mut dyn Write,
    heads: [&str; N],
    numbers: usize,
    rows: &[[String; N]],
) -> io::Result<()> {
    /// A longer cell pushes the rest of its own row aside, rather than widen every row.
    const WIDEST: usize = 48;
    if rows.is_empty() {
        return Ok(());
    }
    let heads = heads.map(str::to_owned);
    let lines = || std::iter::once(&heads).chain(rows);
    let widths: [usize; N] = std::array::from_fn(|column| {
        lines().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST)
    });
    lines().try_for_each(|row| {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            if column < numbers { format!("  {cell:>width$}") } else { format!("  {cell:width$}") }
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())
    })
}

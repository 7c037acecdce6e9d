//! A whole trace as one JSON object, which `pack` takes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use ctf2_model::Encoding;

use super::json_templates::Templates;
use super::{DumpOptions, Sink, json};
use crate::check::check_part;
use crate::data_streams::Arrangement;
use crate::merge::plan;
use crate::reader::{Continuity, Item, Reader};
use crate::summary::Tally;
use crate::time_range::TimeRange;
use crate::{Error, Trace};

/// The `format` and the `version` of the document.
pub(crate) const FORMAT_NAME: &str = "ctf2-trace";
pub(crate) const FORMAT_VERSION: u64 = 1;

pub(super) fn write<'t>(
    traces: &'t [Trace],
    options: &DumpOptions,
    sink: &mut Sink,
) -> Result<Tally<'t>, Error> {
    let [trace] = traces else {
        return Err(Error::Unsuitable(format!(
            "the format `json` holds one trace, and there are {}",
            traces.len()
        )));
    };
    if !options.selection.has_every_class() || options.selection.limit.is_some() {
        let why = "the format `json` holds whole packets, so it takes no choice of events but by time: extract them first";
        return Err(Error::Unsuitable(why.into()));
    }
    trace.settle()?;
    let (chains, mut tally) = plan(traces, &options.selection, Arrangement::AsStored)?;
    let range = chains.first().map_or(TimeRange::default(), |chain| chain.range);
    sink.put(&format!(
        "{{\"format\":\"{FORMAT_NAME}\",\"version\":{FORMAT_VERSION},\n\"metadata\":"
    ));
    json::text(&mut sink.text, &trace.plain_metadata(), Encoding::Utf8);
    sink.put(",\n\"streams\":[");
    let mut separator = "";
    let mut write_file = |readers: &mut [Reader]| {
        sink.put(std::mem::replace(&mut separator, ","));
        write_packets(readers, range, options, sink)?;
        readers.iter_mut().for_each(|reader| tally.add(reader));
        Ok::<_, Error>(readers[0].continuity)
    };
    // A file with several data streams waits until the state of each at its start is known.
    let mut mixed_files = BTreeMap::<_, Vec<_>>::new();
    let mut continuity = Continuity::default();
    for chain in &chains {
        if !chain.is_midway {
            continuity = Continuity::default();
        }
        for part in &chain.parts {
            let reader = move || Reader::new(part, continuity).within(range);
            continuity = if part.is_whole() {
                write_file(&mut [reader()])?
            } else {
                mixed_files.entry(&part.file.path).or_default().push(reader);
                check_part(traces, reader().without_progress())?.1
            };
        }
    }
    for readers in mixed_files.into_values() {
        let window = Reader::shared_window(readers.len());
        write_file(&mut Vec::from_iter(readers.iter().map(|it| it().with_window(window))))?;
    }
    sink.put("\n]}\n");
    Ok(tally)
}

/// Writes one file with its packets in their order. There is a reader for each data stream in it.
fn write_packets(
    readers: &mut [Reader],
    range: TimeRange,
    options: &DumpOptions,
    sink: &mut Sink,
) -> Result<(), Error> {
    sink.put("\n{\"file\":");
    json::string(&mut sink.text, &readers[0].file.name);
    sink.put(",\"packets\":[");
    let (mut waiting, mut has_packet) = (BinaryHeap::new(), false);
    let mut templates = Templates::default();
    for (index, reader) in readers.iter_mut().enumerate() {
        waiting.extend(reader.next()?.map(|_| Reverse((reader.offset, index))));
    }
    while let Some(Reverse((_, index))) = waiting.pop() {
        let reader = &mut readers[index];
        let mut opening = Vec::from(if has_packet { "\n ]},\n {" } else { "\n {" });
        json::scopes(&mut opening, reader.tape(), reader.packet_scopes(), options.integers);
        json::key(&mut opening, "events");
        opening.push(b'[');
        // A packet whose times lie outside the range is written only if an event lies inside.
        if is_in_range(reader, range) {
            sink.text.append(&mut opening);
        } else if reader.is_ruled_out()? {
            reader.skip_packet();
        }
        let mut separator = "\n  ";
        while sink.write_if_over(Sink::BATCH).and_then(|()| reader.next())? == Some(Item::Record) {
            if let Some(record) = reader.record().filter(|it| range.holds(it)) {
                sink.text.append(&mut opening);
                sink.put(std::mem::replace(&mut separator, ",\n  "));
                templates.event(&mut sink.text, record, options.integers);
            }
        }
        has_packet |= opening.is_empty();
        waiting.extend(reader.packet.map(|_| Reverse((reader.offset, index))));
    }
    sink.put(if has_packet { "\n ]}\n]}" } else { "]}" });
    Ok(())
}

/// Whether the current packet may hold events of `range`, by its own times.
fn is_in_range(reader: &Reader, range: TimeRange) -> bool {
    reader.packet.is_some_and(|packet| match &packet.stream.class.default_clock_class {
        Some(clock) => {
            packet.stream.plans.clock_runs_on
                || range.meets(clock, packet.begin.unwrap_or(0), packet.latest)
        }
        None => range.is_all(),
    })
}

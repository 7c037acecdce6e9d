//! Groups the packets of the files of some traces into data streams.

mod packets;
mod part;
mod repeats;
mod ring;

use ctf2_model::Uuid;
use foldhash::HashMap;

use self::packets::{Order, PacketFacts, Packets};
pub(crate) use self::part::{Part, Run};
use crate::{Error, Trace};

/// The parts of files that hold one data stream, in time order.
pub(crate) struct DataStream<'t> {
    pub(crate) parts: Vec<Part<'t>>,
    /// Whether a part cannot be read without those before it.
    pub(crate) clock_runs_on: bool,
}

/// What to do about packets that repeat, or that are out of order in their file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrangement {
    /// Every file is read whole.
    AsStored,
    WithoutRepeats,
    /// Without repeats, and with each ring buffer that wrapped put in order.
    InOrder,
}

/// What the parts of one data stream share.
#[derive(PartialEq, Eq, Hash)]
struct StreamKey {
    /// The UUID of the traces, or else the index of the one trace.
    session: Result<Uuid, usize>,
    ids: (u64, u64),
}

/// Parts are one data stream when their first packets give the same class and stream ID. Those of
/// several traces need the same UUID too, as the chunks of a rotation and snapshots have.
pub(crate) fn data_streams(
    traces: &[Trace],
    arrangement: Arrangement,
) -> Result<Vec<DataStream<'_>>, Error> {
    let (mut groups, mut known) = (Vec::<Vec<_>>::new(), HashMap::default());
    for part in parts(traces, arrangement)? {
        let can_be_named = !part.file.is_live() && part.trace.classes.has_stream_ids;
        let first = if can_be_named { Packets::new(&part).next()? } else { None };
        let key = first.as_ref().and_then(|first| key(&part, first));
        let index = key.map_or(groups.len(), |key| *known.entry(key).or_insert(groups.len()));
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        let (order, runs_on) = first.map(|it| (it.order, it.clock_runs_on)).unwrap_or_default();
        groups[index].push((order, runs_on, part));
    }
    let mut streams = Vec::new();
    for mut group in groups {
        group.sort_by_key(|&(order, ..)| order);
        join(group, arrangement, &mut streams)?;
    }
    Ok(streams)
}

fn key(part: &Part, first: &PacketFacts) -> Option<StreamKey> {
    let uuid = part.trace.trace_class().uuid.filter(|_| first.order != (None, None));
    Some(StreamKey { session: uuid.ok_or(part.trace_index), ids: (first.ids.0, first.ids.1?) })
}

/// Adds the data streams of parts that have the same key, and are sorted by their first packets.
fn join<'t>(
    group: Vec<(Order, bool, Part<'t>)>,
    arrangement: Arrangement,
    streams: &mut Vec<DataStream<'t>>,
) -> Result<(), Error> {
    // The index in the last data stream of the part that reaches furthest, and its first packet.
    let mut furthest: Option<(usize, Order)> = None;
    for (order, clock_runs_on, mut part) in group {
        let Some(((index, earlier), stream)) = furthest.zip(streams.last_mut()) else {
            streams.push(DataStream { parts: vec![part], clock_runs_on });
            furthest = Some((0, order));
            continue;
        };
        let before = &mut stream.parts[index];
        let is_other_trace = before.trace_index != part.trace_index;
        let drops_repeats = arrangement != Arrangement::AsStored;
        let relation = repeats::relate(before, &mut part, order, drops_repeats)?;
        // Some tracers give all their streams one ID and number the packets of each from 0, and
        // firmware keeps its UUID from one recording to the next.
        let is_numbered_anew =
            order.1.is_some() && (order.1 == earlier.1 || (is_other_trace && order.1 < earlier.1));
        let is_own_stream = match relation {
            repeats::Relation::Follows => is_numbered_anew,
            repeats::Relation::Overlaps => is_numbered_anew || is_other_trace,
            repeats::Relation::Extends | repeats::Relation::Repeats => false,
        };
        if is_own_stream {
            streams.push(DataStream { parts: vec![part], clock_runs_on });
            furthest = Some((0, order));
            continue;
        }
        if relation != repeats::Relation::Repeats {
            furthest = Some((stream.parts.len(), order));
        }
        part.overlaps = relation == repeats::Relation::Overlaps && !clock_runs_on;
        stream.parts.push(part);
    }
    Ok(())
}

fn parts(traces: &[Trace], arrangement: Arrangement) -> Result<Vec<Part<'_>>, Error> {
    let mut parts = Vec::new();
    for (index, trace) in traces.iter().enumerate() {
        for file in trace.files.iter() {
            let whole = Part::whole(trace, index, file);
            if file.is_live() {
                parts.push(whole);
            } else if trace.classes.files_mix_streams {
                parts.extend(split_by_stream(&whole)?);
            } else if arrangement == Arrangement::InOrder {
                parts.push(ring::in_order(whole)?);
            } else {
                parts.push(whole);
            }
        }
    }
    Ok(parts)
}

/// One part for each data stream in a file. A faulty packet goes with the packet before it.
fn split_by_stream<'t>(whole: &Part<'t>) -> Result<Vec<Part<'t>>, Error> {
    let (mut packets, mut known) = (Packets::new(whole), HashMap::default());
    let (mut parts, mut current) = (vec![vec![Run::WHOLE_FILE]], 0);
    while let Some(packet) = packets.next()? {
        let count = known.len();
        let index = *known.entry(packet.ids).or_insert(count);
        if index != current {
            let start = packet.offset;
            parts[current].last_mut().expect("every part has a run").end = start;
            parts.resize_with(known.len(), Vec::new);
            parts[index].push(Run { start, first_packet: packet.number, ..Run::WHOLE_FILE });
            current = index;
        }
    }
    Ok(parts.into_iter().map(|runs| whole.with_runs(runs)).collect())
}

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
        groups[index].push((first.is_some_and(|it| it.clock_runs_on), part));
    }
    let mut streams = Vec::new();
    for group in groups {
        let clock_runs_on = group[0].0;
        let joined = join(group.into_iter().map(|(_, part)| part).collect(), arrangement)?;
        streams.extend(joined.into_iter().map(|parts| DataStream { parts, clock_runs_on }));
    }
    Ok(streams)
}

fn key(part: &Part, first: &PacketFacts) -> Option<StreamKey> {
    let uuid = part.trace.trace_class().uuid.filter(|_| first.order != (None, None));
    Some(StreamKey { session: uuid.ok_or(part.trace_index), ids: (first.ids.0, first.ids.1?) })
}

/// The parts of each data stream, among parts that have the same key.
fn join(parts: Vec<Part>, arrangement: Arrangement) -> Result<Vec<Vec<Part>>, Error> {
    if parts.len() == 1 {
        return Ok(vec![parts]);
    }
    let (mut streams, mut earlier) = (Vec::<Vec<Part>>::new(), None::<(Order, usize)>);
    for cluster in clusters(parts)? {
        let (order, parts): (Vec<_>, Vec<_>) = cluster.into_iter().unzip();
        let may_repeat = arrangement != Arrangement::AsStored
            && parts.iter().any(|it| it.trace_index != parts[0].trace_index)
            && !parts[0].trace.classes.files_mix_streams;
        let woven = if may_repeat { repeats::weave(&parts)? } else { None };
        let pieces =
            woven.map_or_else(|| parts.chunks(1).map(Vec::from).collect(), |parts| vec![parts]);
        for (index, (order, mut piece)) in order.into_iter().zip(pieces).enumerate() {
            // Some tracers give all their streams one ID and number the packets of each from 0, and
            // firmware keeps its UUID from one recording to the next.
            let (trace, overlaps) = (piece[0].trace_index, index > 0);
            let goes_on = earlier.replace((order, trace)).is_some_and(|((_, number), other)| {
                match trace == other {
                    true => order.1.is_none() || order.1 != number,
                    false => !overlaps && (order.1.is_none() || order.1 > number),
                }
            });
            piece[0].overlaps = overlaps && order.0.is_some();
            match streams.last_mut().filter(|_| goes_on) {
                Some(stream) => stream.append(&mut piece),
                None => streams.push(piece),
            }
        }
    }
    Ok(streams)
}

/// Sorts `parts` by their first packets, and puts those together whose times overlap.
fn clusters(parts: Vec<Part>) -> Result<Vec<Vec<(Order, Part)>>, Error> {
    let with_extent = |part| Ok((repeats::extent(&part)?, part));
    let mut parts: Vec<_> = parts.into_iter().map(with_extent).collect::<Result<_, Error>>()?;
    parts.sort_by_key(|((first, _), _)| *first);
    let (mut clusters, mut reached) = (Vec::<Vec<_>>::new(), Order::default());
    for ((first, last), part) in parts {
        match clusters.last_mut().filter(|_| first <= reached && first != (None, None)) {
            Some(cluster) => cluster.push((first, part)),
            None => clusters.push(vec![(first, part)]),
        }
        reached = reached.max(last);
    }
    Ok(clusters)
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

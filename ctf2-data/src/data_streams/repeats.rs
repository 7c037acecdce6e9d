//! Packets that several traces hold, as overlapping snapshots do.

use super::packets::{Order, PacketFacts, Packets};
use super::{Part, Run};
use crate::Error;
use crate::window::Window;

/// A packet, with any faulty bytes between it and the next of its file.
struct Stored<'p, 't> {
    part: &'p Part<'t>,
    facts: PacketFacts,
    run: Run,
}

/// The first and the last packet of `part` in time, which a ring does not have at its ends.
pub(super) fn extent(part: &Part) -> Result<(Order, Order), Error> {
    let (mut packets, mut extent) = (Packets::new(part), None::<(Order, Order)>);
    while let Some(PacketFacts { order, .. }) = packets.next()? {
        extent = Some(
            extent.map_or((order, order), |(first, last)| (first.min(order), last.max(order))),
        );
    }
    Ok(extent.unwrap_or_default())
}

/// The packets of `parts` in order, each once. Returns `None` if they are not of one recording: two
/// packets that differ have the same place in it, or the numbers and the times disagree.
pub(super) fn weave<'t>(parts: &[Part<'t>]) -> Result<Option<Vec<Part<'t>>>, Error> {
    let mut all = Vec::new();
    for part in parts {
        all.extend(stored(part)?);
    }
    // A snapshot can catch a packet before it is full. Then the fuller copy counts.
    all.sort_by_key(|it| (it.facts.order, std::cmp::Reverse(length(&it.facts))));
    let (mut runs, mut has_repeat) = (Vec::<(&Part, Run)>::new(), false);
    for copies in all.chunk_by(|a, b| a.facts.order == b.facts.order) {
        let (kept, repeats) = (&copies[0], &copies[1..]);
        for repeat in repeats {
            if repeat.part.trace_index == kept.part.trace_index || !start_alike(kept, repeat)? {
                return Ok(None);
            }
        }
        has_repeat |= !repeats.is_empty();
        // The faulty bytes around a repeat are still to be read, so that they are reported.
        let around = repeats.iter().flat_map(|it| {
            let (before, after) = (
                Run { end: it.facts.offset, ..it.run },
                Run { start: it.facts.end, first_packet: it.facts.number + 1, ..it.run },
            );
            [(it.part, before), (it.part, after)]
        });
        for (part, run) in
            std::iter::once((kept.part, kept.run)).chain(around.filter(|it| it.1.start < it.1.end))
        {
            match runs.last_mut() {
                Some((last, before)) if std::ptr::eq(*last, part) && before.end == run.start => {
                    before.end = run.end
                }
                _ => runs.push((part, run)),
            }
        }
    }
    let is_numbered = all.iter().all(|it| it.facts.order.1.is_some());
    let rises = |a: &Stored, b: &Stored| {
        a.facts.order == b.facts.order || a.facts.order.1 < b.facts.order.1
    };
    let is_one = if is_numbered { all.is_sorted_by(rises) } else { has_repeat };
    Ok(is_one.then(|| runs.into_iter().map(|(part, run)| part.with_runs([run])).collect()))
}

fn stored<'p, 't>(part: &'p Part<'t>) -> Result<Vec<Stored<'p, 't>>, Error> {
    let whole = part.with_runs([Run::WHOLE_FILE]);
    let (mut packets, mut all) = (Packets::new(&whole), Vec::<Stored>::new());
    while let Some(facts) = packets.next()? {
        let mut run = Run { end: part.file.size(), ..Run::WHOLE_FILE };
        if let Some(before) = all.last_mut() {
            (before.run.end, run.start, run.first_packet) =
                (facts.offset, facts.offset, facts.number);
        }
        all.push(Stored { part, facts, run });
    }
    Ok(all)
}

fn length(packet: &PacketFacts) -> u64 {
    packet.records.end.saturating_sub(packet.records.start)
}

/// Whether the event records of two packets have the same bytes, as far as both reach.
fn start_alike(one: &Stored, other: &Stored) -> Result<bool, Error> {
    const PIECE: u64 = 64 << 10;
    let shared = length(&one.facts).min(length(&other.facts));
    for done in (0..shared).step_by(PIECE as usize) {
        let read = |it: &Stored| {
            Window::new(it.part.file, it.facts.records.start + done, PIECE.min(shared - done))
        };
        if read(one)?.bytes() != read(other)?.bytes() {
            return Ok(false);
        }
    }
    Ok(true)
}

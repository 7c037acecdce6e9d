//! Packets that two parts of a data stream both hold, as overlapping snapshots do.

use super::packets::{Order, PacketFacts, Packets};
use super::{Part, Run};
use crate::Error;
use crate::window::Window;

/// How a part stands to the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    /// It starts after the last packet of the other.
    Follows,
    /// It repeats the last packets of the other, and has more.
    Extends,
    /// The other has all its packets.
    Repeats,
    /// It starts sooner, with packets that the other lacks.
    Overlaps,
}

/// Tells how `later`, whose first packet is at `first`, stands to `earlier`. With `drops_repeats`,
/// each packet that both have is left in only one of them.
pub(super) fn relate(
    earlier: &mut Part,
    later: &mut Part,
    first: Order,
    drops_repeats: bool,
) -> Result<Relation, Error> {
    if first == (None, None) {
        return Ok(Relation::Follows);
    }
    // An earlier step may have cut packets off `earlier` that `later` repeats too.
    let run = Run { start: 0, first_packet: 0, ..earlier.runs[0] };
    let uncut = if earlier.runs.len() == 1 { earlier.with_runs([run]) } else { earlier.clone() };
    let (mut olds, mut news) = (Packets::new(&uncut), Packets::new(later));
    let (mut old, mut new) = (olds.next()?, news.next()?);
    while old.as_ref().is_some_and(|it| it.order < first) {
        old = olds.next()?;
    }
    if old.is_none() {
        return Ok(Relation::Follows);
    }
    if !drops_repeats || !later.is_whole() || earlier.runs.len() > 1 {
        return Ok(Relation::Overlaps);
    }
    while let (Some(ours), Some(theirs)) = (old.clone(), new.clone()) {
        if ours.order != theirs.order || !start_alike((earlier, &ours), (later, &theirs))? {
            return Ok(Relation::Overlaps);
        }
        old = olds.next()?;
        // A snapshot can catch a packet before it is full. Then the fuller copy counts.
        if length(&theirs) > length(&ours) {
            if old.is_some() {
                return Ok(Relation::Overlaps);
            }
            *earlier = earlier.with_runs([Run { end: ours.offset, ..earlier.runs[0] }]);
            break;
        }
        new = news.next()?;
    }
    let (start, first_packet) =
        new.as_ref().map_or((later.file.size(), 0), |it| (it.offset, it.number));
    *later = later.with_runs([Run { start, first_packet, ..Run::WHOLE_FILE }]);
    Ok(if new.is_some() { Relation::Extends } else { Relation::Repeats })
}

fn length(packet: &PacketFacts) -> u64 {
    packet.records.end.saturating_sub(packet.records.start)
}

/// Whether the event records of two packets have the same bytes, as far as both reach.
fn start_alike(one: (&Part, &PacketFacts), other: (&Part, &PacketFacts)) -> Result<bool, Error> {
    const PIECE: u64 = 64 << 10;
    let shared = length(one.1).min(length(other.1));
    for done in (0..shared).step_by(PIECE as usize) {
        let read = |(part, packet): (&Part, &PacketFacts)| {
            Window::new(part.file, packet.records.start + done, PIECE.min(shared - done))
        };
        if read(one)?.bytes() != read(other)?.bytes() {
            return Ok(false);
        }
    }
    Ok(true)
}

//! A ring buffer that was saved as it lay in memory: the newest bytes first, and then the oldest.

use super::packets::{Order, Packets};
use super::{Part, Run};
use crate::Error;
use crate::bits::mask;
use crate::reader::{Continuity, Reader};

/// Returns a whole file with its runs in time order, if it is a ring that wrapped.
pub(super) fn in_order(whole: Part) -> Result<Part, Error> {
    let mut packets = Packets::new(&whole);
    let oldest = match packets.next()? {
        Some(only) if only.records == (0..whole.file.size()) => oldest_record(&whole)?,
        Some(first) => {
            let (mut last, mut steps_back, mut oldest) = (first.order, 0, None);
            while let Some(packet) = packets.next()? {
                if std::mem::replace(&mut last, packet.order) > packet.order {
                    (steps_back, oldest) = (steps_back + 1, Some((packet.offset, packet.number)));
                }
            }
            oldest.filter(|_| steps_back == 1 && is_after(first.order, last))
        }
        None => None,
    };
    let Some((start, first_packet)) = oldest else { return Ok(whole) };
    let (old, new) =
        (Run { start, first_packet, ..Run::WHOLE_FILE }, Run { end: start, ..Run::WHOLE_FILE });
    Ok(whole.with_runs([old, new]))
}

/// Whether the `first` packet of a file surely comes after its `last`. With no times, the numbers
/// must join up, since a narrow counter that wraps steps back too.
fn is_after(first: Order, last: Order) -> bool {
    match (first, last) {
        ((None, Some(first)), (_, Some(last))) => first.checked_sub(1) == Some(last),
        _ => last.0 < first.0 && (first.1.is_none() || last.1 < first.1),
    }
}

/// The offset of the oldest record in a ring that has no packets: the time leaps once, and the last leads on to the first.
fn oldest_record(whole: &Part) -> Result<Option<(u64, u64)>, Error> {
    const LEEWAY: u64 = 4;
    let mut reader = Reader::new(whole, Continuity::default()).without_progress();
    let (mut first, mut last, mut range) = (None, 0, 0);
    let (mut leaps, mut longest_step, mut oldest) = (0, 0, 0);
    while reader.next()?.is_some() {
        let Some(record) = reader.record() else { continue };
        let Some((time, bits)) = record.cycles.zip(record.stream.plans.timestamp_bits) else {
            return Ok(None);
        };
        range = mask(bits);
        let step = time.wrapping_sub(std::mem::replace(&mut last, time)) & range;
        match first {
            None => first = Some(time),
            Some(_) if step <= range / 2 => longest_step = longest_step.max(step),
            Some(_) => {
                (leaps, oldest) = (leaps + 1, 8 * reader.offset + reader.record_bits().start)
            }
        }
    }
    let closing_step = first.unwrap_or(0).wrapping_sub(last) & range;
    // Where usual steps fill much of the range, the last leads on to the first by chance.
    let is_ring = leaps == 1 && closing_step / LEEWAY <= longest_step && longest_step < range / 256;
    Ok((is_ring && oldest.is_multiple_of(8)).then_some((oldest / 8, 0)))
}

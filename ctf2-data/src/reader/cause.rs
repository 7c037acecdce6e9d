//! Looks for the reason why a record did not decode. Records carry no length, so the fault often
//! shows well after its cause.

use ctf2_diagnostics::Finding;
use ctf2_diagnostics::wording::counted;
use ctf2_model::Role;
use ctf2_validate::resolved::has_role;

use super::console::{self, SHORTEST_TEXT, as_text, is_text};
use super::field_faults::CUT_SHORT;
use super::guess::{Guess, PLAUSIBLE, Proof, Trials};
use super::window::Window;
use super::{Reader, event_title};
use crate::Error;
use crate::decode::{Mark, Packet, Stop, Stream, View};

/// The most bytes by which a class is guessed to be off, and the most to pass over as noise.
const LARGEST_DRIFT: i64 = 128;
const LARGEST_SKIP: i64 = 4096;
/// The bytes to look at on either side of the fault.
const SURROUNDINGS: u64 = 32 << 10;
/// An unknown ID that is this close to a known one is more likely a new class than an accident.
const NEAR_ID: u64 = 16;

enum Cause {
    CutShort,
    WrongLength,
    MissingOption,
    Zeros,
    /// So many bytes that are no records, and their text if they are that.
    Noise(i64, Option<String>),
    /// The records of one class, or of all, have so many bytes more than described.
    Drift(Option<usize>, i64),
    /// Those of several classes have.
    SharedDrift(Vec<usize>, i64),
    /// The ID is real. Its record may be known to take so many bytes, or to be a drift instead.
    MissingClass(Option<i64>, Option<(usize, i64)>),
    Unknown,
}

impl Reader<'_> {
    /// Adds help on the cause to the `finding` about the record at `fault`.
    pub(super) fn add_cause(
        &self,
        finding: Finding,
        packet: Packet,
        fault: Mark,
        stop: Stop,
    ) -> Result<Finding, Error> {
        if matches!(stop, Stop::NoBits | Stop::ByteOrderChange | Stop::PartialCodeUnit) {
            return Ok(finding);
        }
        let is_near =
            |(mark, _): &(Mark, usize)| fault.position - mark.position <= 8 * SURROUNDINGS;
        let recent: Vec<_> = self.recent.iter().filter(is_near).collect();
        let first = recent.first().map_or(fault, |&(mark, _)| mark);
        let window = Window::new(self.file, self.offset + first.position / 8, 2 * SURROUNDINGS)?;
        let view = window.view(self.offset, self.limit());
        let trials =
            Trials::new(&self.machine, packet.stream, view, [first, fault], stop, packet.latest);
        let cause = Inquiry { reader: self, packet, view, recent, fault, stop, trials }.cause();
        Ok(self.word(finding, packet.stream, cause))
    }

    fn word(&self, finding: Finding, stream: Stream, cause: Cause) -> Finding {
        let title = |class| event_title(stream.event(class));
        let bytes = |count: i64| counted(count.unsigned_abs(), "byte");
        let more =
            |count: i64| format!("{} {}", bytes(count), if count > 0 { "more" } else { "fewer" });
        let hint = |count| if count > 0 { "may lack a field" } else { "may have a field too many" };
        let back = "would bring the stream back in step";
        let last = self.recent.iter().next_back();
        let mut suspect = last.map(|(_, class)| class);
        let help = match cause {
            Cause::CutShort => return finding.help(CUT_SHORT),
            Cause::Zeros => {
                return finding.help("only zeros follow: they look like an unused buffer");
            }
            Cause::Noise(count, text) => {
                let text = text.map(|text| format!(", with the text {text}")).unwrap_or_default();
                let place =
                    if last.is_some() { "between events" } else { "before the first event" };
                format!("this looks like noise {place}{text}: skipping {} {back}", bytes(count))
            }
            Cause::Drift(Some(class), count) => {
                suspect = Some(class);
                format!("{} in {} {back}: its metadata {}", more(count), title(class), hint(count))
            }
            Cause::SharedDrift(classes, count) => {
                suspect = classes.first().copied();
                let titles: Vec<_> = classes.into_iter().map(title).collect();
                let titles = titles.join(" and in ");
                format!("{} in {titles} {back}: the metadata of each {}", more(count), hint(count))
            }
            Cause::Drift(None, count) => {
                format!("{} in every event {back}: look at their header and context", more(count))
            }
            Cause::MissingClass(length, drift) => {
                let length = length.map(|count| format!(", which takes {}", bytes(count)));
                let other = drift.map(|(class, count)| {
                    format!("; or else {} has {}", title(class), more(count))
                });
                let (length, other) = (length.unwrap_or_default(), other.unwrap_or_default());
                format!("the metadata seems to lack this event{length}{other}")
            }
            Cause::WrongLength => {
                "its length is far too large for a capture that was only cut short".into()
            }
            Cause::MissingOption => {
                "the variant may lack an option, unless decoding lost step earlier".into()
            }
            Cause::Unknown if last.is_some() => {
                "this event or an earlier one differs from its metadata".into()
            }
            Cause::Unknown => "the metadata of this event or of the packet may be wrong".into(),
        };
        let Some(((mark, class), suspect)) = last.zip(suspect) else { return finding.help(help) };
        let offset = self.offset + mark.position / 8;
        finding
            .help(format!("{help} (the last to decode was {}, at byte {offset})", title(class)))
            .related(stream.event(suspect).site, format!("{} is described here", title(suspect)))
    }
}

struct Inquiry<'a> {
    reader: &'a Reader<'a>,
    packet: Packet<'a>,
    view: View<'a>,
    recent: Vec<(Mark, usize)>,
    fault: Mark,
    stop: Stop,
    trials: Trials<'a>,
}

impl Inquiry<'_> {
    fn cause(mut self) -> Cause {
        let (stream, content) = (self.packet.stream, self.packet.content_length);
        let has_ids = has_role(&stream.class.event_record_header, Role::EventRecordClassId);
        let is_cut =
            matches!(self.stop, Stop::Short(needed) if content.is_none_or(|it| needed <= it));
        // With no IDs, almost any bytes decode, so that a trial would prove nothing.
        if is_cut && (content.is_some() || !has_ids) {
            return self.fallback(is_cut);
        }
        if !is_cut && self.is_unused() {
            return Cause::Zeros;
        }
        if !has_ids {
            return self.fallback(is_cut);
        }
        // A cut can always be explained away by a skip to the end of the file.
        let is_telling = |count: i64, proof: Proof| {
            !is_cut || proof.records >= PLAUSIBLE || (proof.uses > 1 && count.abs() <= 8)
        };
        let drift = self.drift().filter(|&(_, count, proof)| is_telling(count, proof));
        let skip = self.skip().filter(|&(count, proof)| is_telling(count, proof));
        let least = drift.map(|it| it.2.cost).into_iter().chain(skip.map(|it| it.1.cost)).min();
        let drift = drift.filter(|(_, _, proof)| Some(proof.cost / 2) < least);
        let skip = skip.filter(|(_, proof)| Some(proof.cost / 2) < least);
        if let Some((count, Proof { uses: 1, .. })) = skip
            && let Some(text) = self.noise_text(count)
        {
            return Cause::Noise(count, Some(text));
        }
        if drift.is_none()
            && let Some((classes, count, proof)) = self.shared_drift()
            && least.is_none_or(|least| proof.cost / 2 < least)
        {
            return Cause::SharedDrift(classes, count);
        }
        let drift = drift.map(|(class, count, _)| (class, count));
        match (self.missing_class(skip, drift), drift, skip) {
            (Some(cause), ..) => cause,
            (_, Some((class, count)), _) => Cause::Drift(class, count),
            (.., Some((count, Proof { uses: 1, records: 1.., .. }))) => Cause::Noise(count, None),
            _ => self.fallback(is_cut),
        }
    }

    /// What to say when no guess holds.
    fn fallback(&self, is_cut: bool) -> Cause {
        let is_vast = |needed| needed - self.reader.available() > 8 * SURROUNDINGS;
        let runs_to_end = is_cut && self.packet.content_length.is_none();
        match self.stop {
            Stop::Short(needed) if runs_to_end && is_vast(needed) => Cause::WrongLength,
            _ if is_cut => Cause::CutShort,
            Stop::UnsignedSelector(_) | Stop::SignedSelector(_) => Cause::MissingOption,
            _ => Cause::Unknown,
        }
    }

    /// Whether only zeros follow, and more of them than the faulty record took.
    fn is_unused(&self) -> bool {
        let rest = self.bytes_from(self.fault);
        let taken = self.reader.machine.stopped_at.saturating_sub(self.fault.position) / 8;
        rest.len() as u64 > taken && rest.iter().all(|&byte| byte == 0)
    }

    /// The guess that some bytes are no records. A line of text is taken whole.
    fn skip(&mut self) -> Option<(i64, Proof)> {
        const ENOUGH_RECORDS: u32 = 8;
        let amounts = console::lines(self.bytes_from(self.fault)).into_iter();
        let (count, proof) = self.trials.search(amounts.chain(1..=LARGEST_SKIP), Guess::Skip)?;
        // Any data is in step again once nearly all of it is passed over.
        let is_modest = count <= LARGEST_DRIFT || proof.records >= ENOUGH_RECORDS;
        (is_modest || self.noise_text(count).is_some()).then_some((count, proof))
    }

    /// The recent classes, the latest first.
    fn suspects(&self) -> Vec<usize> {
        let mut suspects = Vec::new();
        for &(_, class) in self.recent.iter().rev() {
            if !suspects.contains(&class) {
                suspects.push(class);
            }
        }
        suspects
    }

    /// A guess that several classes are off by the same bytes, as when they share a structure.
    fn shared_drift(&mut self) -> Option<(Vec<usize>, i64, Proof)> {
        let suspects = self.suspects();
        drifts().find_map(|count| {
            let (classes, proof) = suspects.iter().find_map(|&it| self.trials.gather(it, count))?;
            Some((classes, count, proof))
        })
    }

    /// The best guess that a recent class, or every class, is off by some bytes.
    fn drift(&mut self) -> Option<(Option<usize>, i64, Proof)> {
        let all = self.recent.first().map(|_| None);
        let held = self.suspects().into_iter().map(Some).chain(all).filter_map(|class| {
            let guess = |count| Guess::Drift(class.as_slice(), count);
            let (count, proof) = self.trials.search(drifts(), guess)?;
            Some((class, count, proof))
        });
        // Of equal guesses, the first has the latest class.
        held.min_by_key(|&(_, _, proof)| proof.cost)
    }

    /// The cause, if the record has an unknown ID in a header that looks real.
    fn missing_class(
        &self,
        skip: Option<(i64, Proof)>,
        drift: Option<(Option<usize>, i64)>,
    ) -> Option<Cause> {
        let Stop::UnknownEventId(id) = self.stop else { return None };
        let (class, machine) = (self.packet.stream.class, &self.reader.machine);
        let is_near = class.event_record_classes.is_empty()
            || class.event_record_classes.iter().any(|it| it.id.0.abs_diff(id) <= NEAR_ID);
        let next_time = skip.and_then(|(_, proof)| proof.next_time).unwrap_or(self.packet.latest);
        let is_timed = has_role(&class.event_record_header, Role::DefaultClockTimestamp);
        let is_in_time = (self.fault.clock..=next_time).contains(&machine.roles.clock);
        let is_certain = is_timed && is_in_time && next_time < u64::MAX;

        let length = skip.map(|(count, _)| count);
        let header = machine.position - self.fault.position;
        let holds_header = length.is_none_or(|count| 8 * count as u64 >= header);
        let other = drift.filter(|_| !is_certain);
        match other {
            _ if !(holds_header && is_in_time && (is_near || is_certain)) => None,
            None => Some(Cause::MissingClass(length, None)),
            Some((Some(class), count)) if Some(count) == length => {
                Some(Cause::MissingClass(length, Some((class, count))))
            }
            Some(_) => None,
        }
    }

    /// The text that `count` bytes of noise hold. It may have broken into the record before.
    fn noise_text(&self, count: i64) -> Option<String> {
        let after = self.bytes_from(self.fault);
        let skipped = after.get(..count as usize)?;
        if skipped.len() >= SHORTEST_TEXT && is_text(skipped) {
            return Some(as_text(skipped));
        }
        let around = self.bytes_from(self.recent.last().map_or(self.fault, |&(mark, _)| mark));
        let around = &around[..around.len() - after.len() + skipped.len()];
        let mut runs = around.split(|byte| !is_text(&[*byte]));
        runs.find(|run| run.len() >= SHORTEST_TEXT.max(skipped.len() / 2) && run.contains(&b'\n'))
            .map(as_text)
    }

    fn bytes_from(&self, mark: Mark) -> &[u8] {
        self.view.between(mark.position, self.view.limit)
    }
}

/// The bytes by which a class may be off, the likeliest first.
fn drifts() -> impl Iterator<Item = i64> {
    (1..=LARGEST_DRIFT).flat_map(|count| [count, -count])
}

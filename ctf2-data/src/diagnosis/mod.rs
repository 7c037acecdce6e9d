//! Looks for the reason why event records do not decode. They carry no length, so a fault often
//! shows well after its cause.
//!
//! A fault that recurs at the same event is the metadata's. One that happens once, or after any
//! event, is the capture's.

mod c_layout;
pub(crate) mod console;
mod explanation;
mod fill;
mod past;
mod sample;
mod survey;
mod trials;

use foldhash::HashMap;

use self::c_layout::Unpacked;
use self::explanation::Drift;
pub(crate) use self::explanation::Explanation;
use self::past::Past;
use self::sample::Stretch;
use self::survey::{Gap, Opening, Survey};
use self::trials::{Proof, Trials};
use crate::Error;
use crate::decode::{Mark, Packet, Recent, Stop};
use crate::reader::Reader;

/// The most bytes by which a class is guessed to be off.
const LARGEST_DRIFT: i64 = 128;
/// The most classes that are guessed to be off together, and the records that must bear that out.
const MOST_CLASSES: usize = 6;
const RECORDS_FOR_SEVERAL: u32 = 16;
/// How far back a record can be the cause of a fault, in bits.
const HINDSIGHT: u64 = 8 * (32 << 10);
/// An unknown ID that is this close to a known one may be a new class as well as an accident.
const NEAR_ID: u64 = 16;

/// The search for the cause of one fault.
pub(crate) struct Inquiry<'a> {
    recent: &'a Recent,
    packet: Packet<'a>,
    sample: Vec<Stretch<'a>>,
    past: Past,
    /// The start of the faulty record.
    fault: Mark,
    /// Whether the sample starts with the first byte of its file.
    is_at_start: bool,
    /// The byte of unused memory, if nothing else lies between the fault and the end of the data.
    fill: Option<u8>,
}

impl<'a> Inquiry<'a> {
    /// `recent` has the records that decoded before the one at `fault`.
    pub(crate) fn new(
        reader: &Reader<'a>,
        packet: Packet<'a>,
        recent: &'a Recent,
        fault: Mark,
    ) -> Result<Self, Error> {
        // Where IDs are dense, decoding goes on long after it has lost step.
        let mut marks = std::iter::once(recent.first).chain(recent.iter().map(|(mark, _)| mark));
        let start = marks.find(|it| fault.position - it.position <= HINDSIGHT).unwrap_or(fault);
        let sample = sample::sample(reader, packet, start, fault)?;
        let past = Past::new(&sample[0], recent, fault);
        Ok(Self {
            past,
            recent,
            packet,
            sample,
            fault,
            is_at_start: reader.offset == 0 && start.position == 0,
            fill: fill::to_the_end(reader, packet, fault)?,
        })
    }

    /// Why the record did not decode, or was not believed if there is no `stop`.
    pub(crate) fn explain(&self, stop: Option<Stop>) -> Explanation {
        let scout = self.sample[0].scout();
        let rest = scout.view.between(self.fault.position.min(scout.view.limit), scout.view.limit);
        let cut = match stop {
            Some(Stop::NoBits | Stop::ByteOrderChange | Stop::PartialCodeUnit) => {
                return Explanation::Plain;
            }
            Some(Stop::Short(needed)) => {
                Some(needed).filter(|&it| self.packet.content_length.is_none_or(|end| it <= end))
            }
            _ => None,
        };
        let missing = cut.map(|needed| needed.saturating_sub(scout.view.limit));
        if cut.is_some() && self.packet.content_length.is_some() {
            return Explanation::CutShort;
        }
        if let Some(fill) = self.fill {
            return Explanation::Unused(fill);
        }
        if console::has_added_returns(self.sample[0].bytes()) {
            return Explanation::AddedReturns;
        }
        // With no IDs and no times almost any bytes decode, so that a trial would prove nothing.
        let plans = self.packet.stream.plans;
        if plans.id_bits.is_none() && plans.timestamp_bits.is_none() {
            return fallback(stop, missing, false);
        }
        let drifts = self.drifts(stop);
        let survey = Survey::new(&self.sample);
        let first = survey.gaps.first();
        if let Some(explanation) = stop.and_then(|stop| self.missing_class(stop, &survey, true)) {
            return explanation;
        }
        if let Some(gap) = first
            .filter(|it| it.text.is_some() && (it.is_first || self.is_proved(it.after, &survey)))
        {
            return self.damage(gap);
        }
        if let Some(explanation) = self.text_at_fault(rest) {
            return explanation;
        }
        if let Some(drift) = self.recurring(&drifts) {
            return Explanation::Drift(drift);
        }
        let undecided = || {
            let guesses = drifts
                .iter()
                .filter(|(_, proof)| proof.is_undecided() && (cut.is_none() || proof.records > 2));
            guesses
                .min_by_key(|(_, proof)| proof.cost())
                .map(|(drift, _)| Explanation::Undecided(drift.clone()))
        };
        first.and_then(|gap| self.weigh(gap, &survey)).or_else(undecided).unwrap_or_else(|| {
            let is_in_step = survey.gaps.len() == 1 && survey.sound_bytes > 0;
            fallback(stop, missing, is_in_step)
        })
    }

    /// The fault of the metadata, if one explains a record that decoded with an impossible time.
    pub(crate) fn explain_time(&self) -> Option<Explanation> {
        self.recurring(&self.drifts(None)).map(Explanation::Drift)
    }

    /// The classes just before the fault, and then those before the first sign of it.
    fn suspects(&self) -> Vec<usize> {
        let mut suspects = Vec::new();
        let recent = self.recent.iter().rev().map(|(_, class)| class);
        for class in recent.chain(self.past.before_wild_time.iter().copied()) {
            if !suspects.contains(&class) {
                suspects.push(class);
            }
        }
        suspects
    }

    /// The guesses that hold: a missing class, C's padding, a drift of each suspect, and one of all.
    fn drifts(&self, stop: Option<Stop>) -> Vec<(Drift, Proof)> {
        let mut trials = Trials::new(&self.sample, &self.past, self.fault);
        let mut held = Vec::new();
        // With wide timestamps a survey finds a missing class, and is not fooled by chance.
        let is_poor = self.packet.stream.plans.timestamp_bits < Some(24);
        if let Some(Stop::UnknownEventId(id)) =
            stop.filter(|&stop| is_poor && self.is_near_id(stop))
        {
            held.extend((1..=LARGEST_DRIFT as u64).find_map(|bytes| {
                trials.missing = Some((id, bytes));
                Some((Drift::MissingClass(bytes), trials.run(|_| 0)?))
            }));
            trials.missing = None;
        }
        for unpacked in Unpacked::ALL {
            let mut known = HashMap::default();
            let padding = |class| {
                *known.entry(class).or_insert_with(|| unpacked.padding(self.packet.stream, class))
            };
            held.extend(trials.run(padding).map(|proof| (Drift::Padding(unpacked), proof)));
        }
        for class in self.suspects() {
            held.extend(amounts().find_map(|bytes| {
                let proof = trials.run(|it| if it == class { bytes } else { 0 })?;
                Some((Drift::Classes(vec![class], bytes), proof))
            }));
        }
        held.extend(amounts().find_map(|bytes| {
            Some((Drift::All(bytes), trials.run(|_| bytes).filter(|it| !it.may_be_chance)?))
        }));
        held
    }

    /// The best of the guesses that recur. Of equal ones, the first is the more specific.
    fn recurring(&self, drifts: &[(Drift, Proof)]) -> Option<Drift> {
        let recurring = drifts.iter().filter(|(_, proof)| proof.recurs());
        let best = recurring.min_by_key(|(_, proof)| proof.cost());
        best.map(|(drift, _)| drift.clone()).or_else(|| self.shared_drift())
    }

    /// The guess that several classes are off by the same bytes, as when they share a structure.
    /// Wherever decoding loses step again, the class before that place joins them.
    fn shared_drift(&self) -> Option<Drift> {
        let (mut trials, suspects) =
            (Trials::new(&self.sample, &self.past, self.fault), self.suspects());
        let mut gather = |first, bytes| {
            let mut classes = vec![first];
            while classes.len() <= MOST_CLASSES {
                if let Some(proof) = trials.run(|it| if classes.contains(&it) { bytes } else { 0 })
                {
                    let holds = proof.recurs() && proof.records >= RECORDS_FOR_SEVERAL;
                    return holds.then_some(Drift::Classes(classes, bytes));
                }
                classes.push(trials.last_class.filter(|class| !classes.contains(class))?);
            }
            None
        };
        amounts().find_map(|bytes| suspects.iter().find_map(|&first| gather(first, bytes)))
    }

    /// The class that the metadata lacks, if gaps start with a header that looks real and gives `stop`.
    fn missing_class(&self, stop: Stop, survey: &Survey, must_recur: bool) -> Option<Explanation> {
        let Stop::UnknownEventId(_) = stop else { return None };
        let alike: Vec<_> =
            survey.gaps.iter().filter(|it| it.opening.stop() == Some(stop)).collect();
        let is_alone = alike.len() == survey.gaps.len();
        // Without times any bytes look like a header, so the same extra field must be ruled out.
        let follows_one_class = alike.iter().all(|it| it.after == alike[0].after);
        let is_telling = self.packet.stream.plans.timestamp_bits.is_some() || !follows_one_class;
        let is_text = alike.iter().all(|it| it.text.is_some())
            && self.packet.stream.plans.timestamp_bits.is_none();
        let recurs = is_telling && !is_text && (alike.len() > 2 || (alike.len() == 2 && is_alone));
        let bytes = alike.iter().filter(|it| it.is_closed).map(|it| it.bytes).min();
        (recurs || (!must_recur && self.is_near_id(stop) && is_alone))
            .then_some(Explanation::MissingClass { bytes, recurs })
    }

    fn is_near_id(&self, stop: Stop) -> bool {
        let (Stop::UnknownEventId(id), classes) =
            (stop, &self.packet.stream.class.event_record_classes)
        else {
            return false;
        };
        // The zeros that pad a payload look like the ID 0.
        classes.is_empty() || (id > 0 && classes.iter().any(|it| it.id.0.abs_diff(id) <= NEAR_ID))
    }

    /// The lines of text at the fault, if records go on after them. A survey misses these in a
    /// capture that is too short, or too poor in evidence, to prove where records start.
    fn text_at_fault(&self, rest: &[u8]) -> Option<Explanation> {
        const ENOUGH_RECORDS: usize = 2;
        let (text, mut scout) = (console::lines(rest)?, self.sample[0].scout());
        let mut mark = Mark::at_byte(self.fault.position + 8 * text.len() as u64, self.fault.clock);
        for _ in 0..ENOUGH_RECORDS {
            if mark.position < scout.view.limit
                && console::lines(scout.view.between(mark.position, scout.view.limit)).is_none()
            {
                mark = scout.decode(mark).ok()?.end;
            }
        }
        let is_first = self.is_at_start && self.fault.position == 0;
        Some(Explanation::Text { text: console::as_text(text), bytes: text.len() as u64, is_first })
    }

    /// What the `survey` says of its first gap, for which no guess about the metadata recurs.
    fn weigh(&self, gap: &Gap, survey: &Survey) -> Option<Explanation> {
        if let Some(missing) =
            gap.opening.stop().and_then(|stop| self.missing_class(stop, survey, false))
        {
            return Some(missing);
        }
        if let Opening::Header(stop @ (Stop::UnsignedSelector(_) | Stop::SignedSelector(_))) =
            gap.opening
        {
            let count = survey.gaps.iter().filter(|it| it.opening == Opening::Header(stop)).count();
            return Some(Explanation::MissingOption { recurs: count > 1 });
        }
        let suspect = suspect(gap);
        if let Some(class) = suspect
            && breaks(class, survey) > 2
            && breaks(class, survey) > 4 * self.in_step(class, survey)
        {
            return Some(Explanation::Drift(Drift::Varying(class)));
        }
        let lost: u64 = survey.gaps.iter().map(|it| it.bytes).sum();
        let is_mostly_sound =
            survey.sound_bytes > lost || (survey.gaps.len() == 1 && gap.is_closed);
        let is_cut = matches!(gap.opening, Opening::Header(Stop::Short(_))) && !gap.is_closed;
        let is_capture =
            is_mostly_sound && gap.is_closed && !is_cut && self.is_proved(suspect, survey);
        is_capture.then(|| self.damage(gap))
    }

    /// Whether the records of `class` are mostly followed by sound ones.
    fn is_proved(&self, class: Option<usize>, survey: &Survey) -> bool {
        class.is_none_or(|class| self.in_step(class, survey) >= 2.max(breaks(class, survey)))
    }

    fn in_step(&self, class: usize, survey: &Survey) -> u32 {
        self.past.earlier(class) + survey.in_step.get(&class).copied().unwrap_or(0)
    }

    fn damage(&self, gap: &Gap) -> Explanation {
        let is_first = gap.is_first && self.is_at_start;
        match (gap.text.clone(), gap.opening) {
            (Some(text), _) => Explanation::Text { text, bytes: gap.bytes, is_first },
            _ if is_first => Explanation::LateStart(gap.bytes),
            (_, Opening::ShortRecord(class, bytes)) => Explanation::LostBytes(class, bytes),
            _ => Explanation::Noise(gap.bytes),
        }
    }
}

/// The class that would be wrong, if `gap` were the metadata's fault.
fn suspect(gap: &Gap) -> Option<usize> {
    if let Opening::ShortRecord(class, _) = gap.opening { Some(class) } else { gap.after }
}

fn breaks(class: usize, survey: &Survey) -> u32 {
    survey.gaps.iter().filter(|gap| suspect(gap) == Some(class)).count() as u32
}

/// What to say when no guess holds. `missing` is the bits that the file lacks, if it ends too soon.
fn fallback(stop: Option<Stop>, missing: Option<u64>, is_in_step: bool) -> Explanation {
    match (stop, missing) {
        (_, Some(HINDSIGHT..)) => Explanation::WrongLength,
        (_, Some(_)) if is_in_step => Explanation::CutShort,
        (_, Some(_)) => Explanation::CutShortOrDrift,
        (Some(Stop::UnsignedSelector(_) | Stop::SignedSelector(_)), _) => {
            Explanation::MissingOption { recurs: false }
        }
        _ => Explanation::Unknown,
    }
}

/// The bytes by which a class may be off, the likeliest first.
fn amounts() -> impl Iterator<Item = i64> {
    (1..=LARGEST_DRIFT).flat_map(|count| [count, -count])
}

//! Decodes the sample again, as if some event record classes had more or fewer bytes.

use super::past::Past;
use super::sample::Stretch;
use crate::decode::{Mark, Stop};
use crate::resync::{Decoded, Scout};

/// A guess holds once so many records decode after the fault, or all that the sample has.
const CONVINCING: u32 = 64;
/// A trial goes on until the guess has been needed so often.
const ENOUGH_USES: u32 = 4;
/// So many bytes are one more field, and seldom a whole record.
const SMALL_DRIFT: u64 = 8;
/// A class that decoded so often before the sample is not at fault.
const WELL_TRIED: u32 = 8;
/// The bits that all the trials about one fault may decode, and what each record costs at least.
const BUDGET: u64 = 64 << 20;
const LEAST_COST: u64 = 64;

/// What speaks for a guess.
#[derive(Clone, Copy, Default)]
pub(super) struct Proof {
    /// How many records decoded past the start of the faulty one.
    pub(super) records: u32,
    /// How often the guess was applied where decoding would have lost step without it, and how
    /// often where it would not.
    uses: u32,
    needless_uses: u32,
    /// How many bytes it leaves unexplained.
    bytes: u64,
    /// How many records decoded in all, and how many of them with a wild time.
    decoded: u32,
    wild: u32,
    /// Of the many large amounts that are tried, one will often lead from record to record a few
    /// times, by passing over whole ones.
    pub(super) may_be_chance: bool,
}

impl Proof {
    /// Whether the fault comes back with its class, as one of the metadata does.
    pub(super) fn recurs(&self) -> bool {
        self.uses >= 2 && self.uses >= 2 * self.needless_uses && !self.may_be_chance
    }

    /// Whether the guess was needed too seldom, so that the capture may be at fault just as well.
    pub(super) fn is_undecided(&self) -> bool {
        self.uses > 0 && self.needless_uses == 0 && !self.recurs()
    }

    /// The unexplained bytes for each thousand records. A guess that swallows records has many.
    pub(super) fn cost(&self) -> u64 {
        1000 * self.bytes / u64::from(self.records.max(1))
    }
}

pub(super) struct Trials<'a> {
    stretches: &'a [Stretch<'a>],
    scouts: Vec<Scout<'a>>,
    past: &'a Past,
    /// The faulty record, in the first stretch.
    fault: Mark,
    budget: u64,
    /// The unknown ID that is guessed to be real, and the bytes of its records.
    pub(super) missing: Option<(u64, u64)>,
    /// The class of the last record that decoded in the last trial.
    pub(super) last_class: Option<usize>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(stretches: &'a [Stretch<'a>], past: &'a Past, fault: Mark) -> Self {
        let scouts = stretches.iter().map(Stretch::scout).collect();
        Self { stretches, scouts, past, fault, budget: BUDGET, missing: None, last_class: None }
    }

    /// Tries the guess that the records of each class have `extra` bytes.
    pub(super) fn run(&mut self, mut extra: impl FnMut(usize) -> i64) -> Option<Proof> {
        self.last_class = None;
        let mut proof = Proof::default();
        // Up to the first record that the guess bears on, a trial would only repeat the reader.
        let changed = self.past.firsts.iter().filter(|&&(_, class)| extra(class) != 0);
        let changed = Vec::from_iter(changed);
        if changed.iter().any(|it| self.past.earlier(it.1) >= WELL_TRIED) {
            return None;
        }
        let start = changed.first().map_or(self.fault, |it| it.0);
        for index in 0..self.stretches.len() {
            let start = if index == 0 { start } else { self.stretches[index].start };
            if self.run_on(index, start, &mut extra, &mut proof).is_none() {
                // Other damage may lie further on.
                return (proof.records >= CONVINCING && proof.recurs()).then_some(proof);
            }
        }
        let is_large = self.missing.is_none()
            && proof.bytes > SMALL_DRIFT * u64::from(proof.uses + proof.needless_uses);
        proof.may_be_chance = is_large && proof.uses < ENOUGH_USES && proof.records < CONVINCING;
        (proof.records > 0).then_some(proof)
    }

    /// Returns `None` where decoding loses step.
    fn run_on(
        &mut self,
        index: usize,
        mut mark: Mark,
        extra: &mut impl FnMut(usize) -> i64,
        proof: &mut Proof,
    ) -> Option<()> {
        let (stretch, limit) = (&self.stretches[index], self.scouts[index].view.limit);

        while mark.position < limit && (proof.records < CONVINCING || proof.uses < ENOUGH_USES) {
            let record = match self.decode(index, mark)? {
                Ok(record) => record,
                Err(Stop::Short(_)) if !stretch.is_closed() => return Some(()),
                // The last record of the packet fits only if it is as much shorter as guessed.
                Err(Stop::Short(needed)) => {
                    let bytes = extra(self.scouts[index].machine.event?);
                    proof.uses += 1;
                    proof.records += 1;
                    return (needed.checked_add_signed(8 * bytes) == Some(limit)).then_some(());
                }
                Err(Stop::UnknownEventId(id))
                    if let Some((_, bytes)) = self.missing.filter(|it| it.0 == id) =>
                {
                    let header_end = self.scouts[index].machine.position;
                    mark.position += 8 * bytes;
                    (header_end..=limit).contains(&mark.position).then_some(())?;
                    (proof.uses, proof.records, proof.bytes) =
                        (proof.uses + 1, proof.records + 1, proof.bytes + bytes);
                    continue;
                }
                Err(_) => return None,
            };
            (mark.clock..=stretch.packet.latest).contains(&record.end.clock).then_some(())?;
            proof.wild += u32::from(proof.decoded > 0 && self.scouts[index].is_wild(record.step()));
            proof.decoded += 1;
            (proof.wild <= 1 + proof.decoded / 8).then_some(())?;
            self.last_class = Some(record.class);
            let bytes = extra(record.class);
            mark = record.end;
            mark.position = mark.position.checked_add_signed(8 * bytes)?;
            let fits = mark.position <= limit || !stretch.is_closed();
            (fits && mark.position > record.start.position).then_some(())?;
            proof.records += u32::from(index > 0 || mark.position > self.fault.position);
            // Bytes past the end of the sample are no evidence.
            if bytes != 0 && mark.position <= limit {
                proof.bytes += bytes.unsigned_abs();
                match self.is_needless(index, record, mark) {
                    true => proof.needless_uses += 1,
                    false => proof.uses += 1,
                }
            }
        }
        Some(())
    }

    /// Whether a record that fits in time follows `record` as it is, and not only at `guessed`.
    fn is_needless(&mut self, index: usize, record: Decoded, guessed: Mark) -> bool {
        let scout = &mut self.scouts[index];
        let mut time_after = |mark: Mark| {
            let next = (mark.position < scout.view.limit).then(|| scout.decode(mark).ok());
            next.flatten().map(|it| it.end.clock)
        };
        let latest = time_after(guessed).unwrap_or(self.stretches[index].packet.latest);
        time_after(record.end).is_some_and(|time| (record.end.clock..=latest).contains(&time))
    }

    /// Decodes the record at `mark`, unless the budget is spent.
    fn decode(&mut self, index: usize, mark: Mark) -> Option<Result<Decoded, Stop>> {
        self.budget = self.budget.checked_sub(LEAST_COST)?;
        let scout = &mut self.scouts[index];
        let outcome = scout.decode(mark);
        let reached = scout.machine.stopped_at.clamp(mark.position, scout.view.limit);
        self.budget = self.budget.saturating_sub(reached - mark.position);
        Some(outcome)
    }
}

//! Decodes the surroundings of a fault again, to see whether a guess about its cause holds.

use super::console;
use crate::decode::{Machine, Mark, Stop, Stream, View};

/// A guess holds once this many records in a row decode after the fault.
const CONVINCING: u32 = 64;
/// The records that are enough when the data ends in the next one.
pub(super) const PLAUSIBLE: u32 = 3;
/// The records that are needed for a guess about several classes, which fits more by chance.
const SEARCHING: u32 = 16;
/// The most classes that are guessed to be off together.
const MOST_CLASSES: usize = 6;
/// The bits that all the trials about one fault may decode, and what each costs at least.
const BUDGET: u64 = 32 << 20;
const LEAST_COST: u64 = 64;
/// The most bytes of text to pass over at once.
const LONGEST_TEXT: u64 = 1024;
/// This many bytes of text count as console output, even if they also decode as records.
const SURELY_TEXT: i64 = 8;

/// A way in which the data may differ from its metadata, by so many bytes.
#[derive(Clone, Copy)]
pub(super) enum Guess<'a> {
    /// The records of these classes, or of all if none is given, are longer or shorter.
    Drift(&'a [usize], i64),
    /// The faulty record is something else, as is any other with the same unknown ID. Later
    /// lines of text are passed over too.
    Skip(i64),
}

/// A guess that held.
#[derive(Clone, Copy)]
pub(super) struct Proof {
    /// How many bytes it leaves unexplained. A guess that swallows whole records leaves many.
    pub(super) cost: u64,
    /// How often it was applied.
    pub(super) uses: u32,
    /// How many records decoded past the start of the faulty one.
    pub(super) records: u32,
    /// The time of the first of those.
    pub(super) next_time: Option<u64>,
}

pub(super) struct Trials<'a> {
    machine: Machine,
    stream: Stream<'a>,
    view: View<'a>,
    /// The oldest record that is remembered, and the faulty one.
    first: Mark,
    fault: Mark,
    stop: Stop,
    /// The time after which no record of the packet comes.
    last_time: u64,
    budget: u64,
    /// The class of the last record that decoded in the last trial.
    last_class: Option<usize>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        machine: &Machine,
        stream: Stream<'a>,
        view: View<'a>,
        [first, fault]: [Mark; 2],
        stop: Stop,
        last_time: u64,
    ) -> Self {
        let machine = machine.without_tape();
        Self {
            machine,
            stream,
            view,
            first,
            fault,
            stop,
            last_time,
            budget: BUDGET,
            last_class: None,
        }
    }

    /// The first of `amounts` for which the guess holds.
    pub(super) fn search<'g>(
        &mut self,
        amounts: impl Iterator<Item = i64>,
        guess: impl Fn(i64) -> Guess<'g>,
    ) -> Option<(i64, Proof)> {
        amounts.into_iter().find_map(|amount| Some((amount, self.run(guess(amount))?)))
    }

    /// The classes that are off by `bytes` along with `first`. Wherever decoding loses step again,
    /// the class before that place joins them.
    pub(super) fn gather(&mut self, first: usize, bytes: i64) -> Option<(Vec<usize>, Proof)> {
        let mut classes = vec![first];
        while classes.len() <= MOST_CLASSES {
            if let Some(proof) = self.run(Guess::Drift(&classes, bytes)) {
                return (proof.records >= SEARCHING).then_some((classes, proof));
            }
            classes.push(self.last_class.filter(|class| !classes.contains(class))?);
        }
        None
    }

    fn run(&mut self, guess: Guess) -> Option<Proof> {
        self.last_class = None;
        let mut proof = Proof { cost: 0, uses: 0, records: 0, next_time: None };
        match guess {
            Guess::Drift(..) => self.machine.rewind(self.first),
            Guess::Skip(bytes) => self.shift(self.fault, self.fault.position, bytes, &mut proof)?,
        }
        while self.machine.position < self.view.limit && proof.records < CONVINCING {
            let mark = self.machine.mark();
            let may_be_text = matches!(guess, Guess::Skip(_)) && proof.records > 0;
            if may_be_text && self.pass_lines(mark, SURELY_TEXT) {
                continue;
            }
            match (self.record(mark)?, guess) {
                (Err(_), _) if may_be_text && self.pass_lines(mark, 0) => {}
                (Ok(class), _) => {
                    let time = self.machine.roles.clock;
                    (mark.clock..=self.last_time).contains(&time).then_some(())?;
                    self.last_class = Some(class);
                    if self.machine.position > self.fault.position {
                        proof.records += 1;
                        proof.next_time.get_or_insert(time);
                    }
                    if let Guess::Drift(which, bytes) = guess
                        && (which.is_empty() || which.contains(&class))
                    {
                        self.shift(self.machine.mark(), mark.position, bytes, &mut proof)?;
                    }
                }
                (Err(stop @ Stop::UnknownEventId(_)), Guess::Skip(bytes)) if stop == self.stop => {
                    self.shift(mark, mark.position, bytes, &mut proof)?;
                }
                (Err(Stop::Short(_)), _) if proof.records >= PLAUSIBLE => break,
                (Err(_), _) => return None,
            }
        }
        Some(proof)
    }

    /// Passes over the lines of text at `mark` if they have `least` bytes, and says whether it did.
    fn pass_lines(&mut self, mark: Mark, least: i64) -> bool {
        let end = self.view.limit.min(mark.position + 8 * LONGEST_TEXT);
        let length = console::lines(self.view.between(mark.position, end));
        let Some(length) = length.filter(|&length| length >= least) else { return false };
        self.budget = self.budget.saturating_sub(8 * length as u64);
        self.machine.rewind(mark);
        self.machine.position += 8 * length as u64;
        true
    }

    /// Decodes the record at `mark`, unless the budget is spent.
    fn record(&mut self, mark: Mark) -> Option<Result<usize, Stop>> {
        self.budget = self.budget.checked_sub(LEAST_COST)?;
        self.machine.start(0);
        let outcome = self.machine.record::<true>(self.stream, &self.view);
        let reached = self.machine.stopped_at.clamp(mark.position, self.view.limit);
        self.budget = self.budget.saturating_sub(reached - mark.position);
        Some(outcome)
    }

    /// Goes on `bytes` from `mark`, which must stay in view and come after `start`.
    fn shift(&mut self, mark: Mark, start: u64, bytes: i64, proof: &mut Proof) -> Option<()> {
        let position = mark.position.checked_add_signed(8 * bytes)?;
        self.machine.rewind(mark);
        self.machine.position = position;
        proof.uses += 1;
        proof.cost += bytes.unsigned_abs();
        (start < position && position <= self.view.limit).then_some(())
    }
}

//! Makes the fixes of diagnostics, round after round.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

use ctf2_diagnostics::{Applicability, Fix};
use ctf2_metadata::read;
use ctf2_validate::front_end::{Document, Goal};
use foldhash::HashMap;

use crate::{Checker, Input, Report, Severity};

/// Each round can uncover further faults, but real files need only a few. Within these bounds, there
/// are as many rounds as it takes to read `ROUND_BYTES`.
const ROUND_LIMITS: (usize, usize) = (100, 2000);
const ROUND_BYTES: usize = 8 << 20;
/// So many rounds may lengthen the text with no sign of progress.
const MOST_IDLE_ROUNDS: usize = 100;
/// If the fixes of a round together do harm, so many of them are tried one by one.
const MOST_SINGLE_TRIES: usize = 32;
/// A fix can bring out errors that it did not cause. So many rounds may follow to mend those.
const MOST_FOLLOW_UPS: usize = 4;
/// An error of these rules hides those of the next, and all others. So mending it can raise the
/// count of errors.
const HIDING_CODES: [&[&str]; 2] =
    [&["json-syntax", "record-separator", "tsdl-syntax"], &["unknown-type", "undeclared-type"]];

/// Metadata after its fixes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fixed {
    /// The files under their old names, changed or not.
    pub input: Input,
    /// How many fixes were made.
    pub count: usize,
    /// Whether nothing could be changed, since the metadata is in packets.
    pub is_packetized: bool,
}

/// The files between one round and the next.
#[derive(Clone)]
struct State {
    input: Input,
    report: Report,
    count: usize,
}

impl State {
    /// The errors that can hide others, and then all errors. Less is better.
    fn badness(&self) -> ([usize; 2], usize) {
        let errors = self.report.diagnostics().iter().filter(|it| it.severity() == Severity::Error);
        let count = |codes: &[&str]| errors.clone().filter(|it| codes.contains(&it.code())).count();
        (HIDING_CODES.map(count), self.report.errors())
    }

    /// A guess may rest on text that a safe fix is about to mend, so the safe ones come first.
    fn fixes(&self, most: Applicability) -> Vec<&Fix> {
        let fixes = self.report.diagnostics().iter().filter_map(|it| it.fix());
        let mut fixes: Vec<_> = fixes.filter(|it| it.applicability() <= most).collect();
        fixes.sort_by_key(|it| it.applicability());
        fixes
    }
}

/// Tells a fix that never mends its fault from a chain of faults in which each hides the next.
/// Neither lessens the errors, but the chain moves towards the end of the text.
#[derive(Default)]
struct Progress {
    /// The fewest bytes that have followed the last change of a round.
    shortest_tail: Option<usize>,
    idle_rounds: usize,
}

impl Progress {
    fn note_round(&mut self, before: &Input, after: &Input) {
        let [old, new] =
            [before, after].map(|it| Vec::from_iter(it.files().map(|(_, bytes)| bytes)).concat());
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        if self.shortest_tail.is_none_or(|shortest| tail < shortest) {
            *self = Self { shortest_tail: Some(tail), idle_rounds: 0 };
        } else if new.len() > old.len() {
            self.idle_rounds += 1;
        }
    }

    fn has_stalled(&self) -> bool {
        self.idle_rounds >= MOST_IDLE_ROUNDS
    }
}

impl Checker {
    /// Makes every fix up to this applicability, and those that then show, until none is left.
    ///
    /// Nothing else changes by a byte. The result has no more errors than `input`, but for those
    /// that an error of syntax or an unknown type had hidden. Allowed warnings are not fixed.
    ///
    /// ```
    /// use ctf2::diagnostics::Applicability;
    /// use ctf2::{Checker, Input};
    ///
    /// let typed = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le };";
    /// let fixed = Checker::new().fix(Input::new("metadata", typed), Applicability::Safe);
    /// assert!(fixed.input.bytes().ends_with(b"le; };"));
    /// ```
    pub fn fix(&self, input: Input, most: Applicability) -> Fixed {
        let is_packetized = Document::new(input.clone()).is_ok_and(|it| it.is_packetized());
        let mut state = self.examine(input, 0, most);
        let mut best = state.clone();
        // The count of fixes at each text that was kept, by its hash.
        let mut seen = HashMap::default();
        let (mut bytes_read, mut progress) = (0, Progress::default());
        for round in 0..ROUND_LIMITS.1 {
            // The size is taken anew, since a fix that fails may lengthen the text in each round.
            bytes_read += state.input.files().map(|(_, bytes)| bytes.len()).sum::<usize>();
            if progress.has_stalled() || (round >= ROUND_LIMITS.0 && bytes_read > ROUND_BYTES) {
                break;
            }
            seen.insert(fingerprint(&state.input, seen.hasher()), state.count);
            let fixes = state.fixes(most);
            let singly = fixes.chunks(1).take(if fixes.len() > 1 { MOST_SINGLE_TRIES } else { 0 });
            let batches = by_applicability(&fixes).chain(singly);
            let mut earliest =
                Fixed { input: state.input.clone(), count: state.count, is_packetized };
            let next =
                batches.filter_map(|batch| self.try_round(&state, batch, most)).find(|next| {
                    let Some(&count) = seen.get(&fingerprint(&next.input, seen.hasher())) else {
                        return true;
                    };
                    // Fixes that undo each other end where their circle began, and so does a second run.
                    if count < earliest.count {
                        (earliest.input, earliest.count) = (next.input.clone(), count);
                    }
                    false
                });
            let Some(next) = next else { return earliest };
            progress.note_round(&state.input, &next.input);
            state = next;
            if (state.badness(), state.report.warnings()) < (best.badness(), best.report.warnings())
            {
                (best, progress) = (state.clone(), Progress::default());
            }
        }
        // Some fix may never mend its fault, so drop the rounds since the last one that helped.
        Fixed { input: best.input, count: best.count, is_packetized }
    }

    /// The state after `batch` and its follow-ups, unless that is worse.
    fn try_round(&self, start: &State, batch: &[&Fix], most: Applicability) -> Option<State> {
        let step = |from: &State, fixes: &[&Fix]| {
            let (input, count) = apply(&from.input, fixes);
            self.examine(input, from.count + count, most)
        };
        let mut state = step(start, batch);
        for _ in 0..MOST_FOLLOW_UPS {
            if state.badness() > start.badness() {
                let fixes = state.fixes(most);
                let follow_up = by_applicability(&fixes).next()?;
                state = step(&state, follow_up);
            }
        }
        Some(state).filter(|it| it.badness() <= start.badness())
    }

    fn examine(&self, input: Input, count: usize, most: Applicability) -> State {
        let mut policy = self.policy.clone();
        (policy.keeps_fixes, policy.deny_warnings, policy.repairs) = (true, false, false);
        policy.keeps_suggestions = most >= Applicability::Unsafe;
        let report = Document::new(input.clone())
            .map_or_else(|it| it, |it| read(&it, Goal::Check, policy, ()).report);
        State { input, report, count }
    }
}

fn by_applicability<'a, 'f>(fixes: &'a [&'f Fix]) -> impl Iterator<Item = &'a [&'f Fix]> {
    fixes.chunk_by(|a, b| a.applicability() == b.applicability())
}

fn fingerprint(input: &Input, hasher: &impl BuildHasher) -> u64 {
    hasher.hash_one(Vec::from_iter(input.files()))
}

/// `input` with those of `fixes` that touch no earlier one, and their number.
fn apply(input: &Input, fixes: &[&Fix]) -> (Input, usize) {
    // For each file, the new text of each range, by the start of that.
    let mut chosen = HashMap::<&str, BTreeMap<usize, (usize, &str)>>::default();
    let mut count = 0;
    for fix in fixes {
        let is_free = |file: &str, Range { start, end }: Range<usize>| {
            let before = chosen.get(file).and_then(|it| it.range(..=end).next_back());
            before.is_none_or(|(_, &(other_end, _))| other_end < start)
        };
        if fix.edits().iter().all(|it| is_free(it.place().file(), it.bytes())) {
            for edit in fix.edits() {
                let range = edit.bytes();
                chosen
                    .entry(edit.place().file())
                    .or_default()
                    .insert(range.start, (range.end, edit.text()));
            }
            count += 1;
        }
    }
    let edited = input.files().map(|(name, old)| {
        let (mut new, mut from) = (Vec::new(), 0);
        // The text has a line feed after a file that lacks one.
        let within = |offset: usize| offset.min(old.len());
        for (&start, &(end, text)) in chosen.get(name).into_iter().flatten() {
            new.extend_from_slice(&old[from..within(start)]);
            new.extend_from_slice(text.as_bytes());
            from = within(end);
        }
        new.extend_from_slice(&old[from..]);
        Input::new(name, new)
    });
    (edited.reduce(Input::append).expect("an input has a first file"), count)
}

#[cfg(test)]
mod tests {
    use super::{Input, MOST_IDLE_ROUNDS, Progress};

    fn stalls(text_after: impl Fn(usize) -> String) -> bool {
        let input = |rounds| Input::new("metadata", text_after(rounds));
        let mut progress = Progress::default();
        (0..2 * MOST_IDLE_ROUNDS).any(|round| {
            progress.note_round(&input(round), &input(round + 1));
            progress.has_stalled()
        })
    }

    #[test]
    fn rounds_stall_if_they_add_to_one_place_and_not_if_they_move_on() {
        assert!(stalls(|rounds| format!("{}event {{}};", "typedef u8 a;".repeat(rounds))));
        assert!(stalls(|rounds| format!("event {}", "{".repeat(rounds))));
        assert!(!stalls(|rounds| "u8 a;\n".repeat(rounds) + &"u8 a\n".repeat(1000 - rounds)));
    }
}

//! The usual time from one event record to the next.

/// The latest steps of the clock, in cycles.
#[derive(Clone, Default)]
pub(crate) struct Pace {
    steps: [u64; Self::KEPT],
    count: usize,
    /// The longest step that raises no doubt.
    usual: Option<u64>,
    /// Whether a record has been taken for sound, so that the clock holds a true time.
    pub(crate) has_time: bool,
}

impl Pace {
    const KEPT: usize = 16;
    /// A step is usual up to so many times the median. Events come in bursts, so this is generous.
    const LEEWAY: u64 = 64;

    /// Takes the step to a sound record.
    pub(super) fn note(&mut self, step: u64) {
        if !std::mem::replace(&mut self.has_time, true) {
            return;
        }
        self.steps[self.count % Self::KEPT] = step;
        self.count += 1;
        if (4..Self::KEPT).contains(&self.count) || self.count.is_multiple_of(Self::KEPT) {
            self.usual = Some(Self::usual_among(self.steps.iter().copied().take(self.count)));
        }
    }

    /// What has been learnt of the steps, for a walk that starts again with no time.
    pub(crate) fn without_time(self) -> Self {
        Self { has_time: false, ..self }
    }

    /// The longest usual step, once enough steps are known.
    pub(super) fn usual(&self) -> Option<u64> {
        self.usual
    }

    pub(super) fn usual_among(steps: impl Iterator<Item = u64>) -> u64 {
        let mut steps: Vec<_> = steps.collect();
        steps.sort_unstable();
        let median = steps.get(steps.len().saturating_sub(1) / 2).copied().unwrap_or(0);
        median.max(1).saturating_mul(Self::LEEWAY)
    }
}

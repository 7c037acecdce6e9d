//! A single difference, as found and before the log merges it into a change.

use ctf2_diagnostics::{Site, Step};

use super::{Impact, Sides};
use crate::layout::clipped;

/// A difference, before it is known where it occurs.
#[derive(Clone, Debug)]
pub(super) struct Note {
    pub(super) impact: Impact,
    pub(super) code: &'static str,
    pub(super) message: String,
    pub(super) consequence: Option<String>,
    /// The path from each class to the property that differs, for a more precise place.
    pub(super) steps: Sides<Vec<Step>>,
    /// For a removed event record class, the new data stream class at which to report it.
    pub(super) removed_from: Option<Site>,
}

impl Note {
    pub(super) fn new(impact: Impact, code: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            impact,
            code,
            message,
            consequence: None,
            steps: Sides::default(),
            removed_from: None,
        }
    }

    pub(super) fn breaking(
        code: &'static str,
        message: impl Into<String>,
        consequence: impl Into<String>,
    ) -> Self {
        Self { consequence: Some(consequence.into()), ..Self::new(Impact::Breaking, code, message) }
    }

    /// Names the ratified property that differs.
    pub(super) fn property(self, key: &'static str) -> Self {
        Self { steps: Sides { old: vec![key.into()], new: vec![key.into()] }, ..self }
    }

    /// Names the entry of that property, on each side that has it.
    pub(super) fn entry(mut self, keys: Sides<Option<&str>>) -> Self {
        let step = |key: &str| Step::from(clipped(key).into_owned());
        self.steps.old.extend(keys.old.map(step));
        self.steps.new.extend(keys.new.map(step));
        self
    }

    pub(super) fn kind(&self) -> (Impact, &'static str) {
        (self.impact, self.code)
    }

    /// The same difference, in something that no old trace uses.
    pub(super) fn harmless(self) -> Self {
        Self { impact: Impact::Cosmetic, consequence: None, ..self }
    }

    /// Adds to the message.
    pub(super) fn remark(self, remark: &str) -> Self {
        Self { message: format!("{} ({remark})", self.message), ..self }
    }
}

//! The findings of one run, and what the user wants done with them.

use std::hash::BuildHasher;

use foldhash::HashSet;

use crate::report::MAX_DIAGNOSTICS;
use crate::{At, Diagnostic, Finding, Locate, Pointer, Report, Severity};

/// What the user wants done with warnings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Policy {
    /// The codes of the warnings to leave out.
    pub allowed: Vec<String>,
    /// If given, a warning is kept only when this returns true for its code.
    pub wanted: Option<fn(&str) -> bool>,
    /// Whether the other warnings are errors.
    pub deny_warnings: bool,
    /// Whether errors that have one repair are repaired, which makes them warnings.
    pub repairs: bool,
    /// The code of a repairable error to leave out, since a later step repairs it.
    pub waived: Option<&'static str>,
    /// Whether a finding with a fix is kept even past [`MAX_DIAGNOSTICS`].
    pub keeps_fixes: bool,
    /// Whether a misspelt name gets its suggestion even past [`MAX_DIAGNOSTICS`].
    pub keeps_suggestions: bool,
}

/// The findings about one input: all are counted, and no more are kept than can be shown.
#[derive(Debug, Default)]
pub struct Findings {
    policy: Policy,
    /// Set while reading what is too damaged for findings to mean anything.
    is_muted: bool,
    kept: Vec<Finding>,
    errors: usize,
    warnings: usize,
    allows_stand_ins: bool,
    /// The hashes of the pointers at which a placeholder stands.
    placeholders: HashSet<u64>,
}

impl Findings {
    /// An empty list, to which `policy` applies.
    pub fn new(policy: Policy) -> Self {
        Self { policy, ..Self::default() }
    }

    /// Reports a finding.
    pub fn push(&mut self, mut finding: Finding) {
        if finding.rule.is_repairable() && self.policy.waived == Some(finding.rule.code()) {
            return;
        }
        if self.policy.repairs && finding.rule.is_repairable() {
            finding.severity = Severity::Warning;
        }
        let is_allowed = || {
            let code = finding.rule.code();
            self.policy.allowed.iter().any(|it| it == code)
                || self.policy.wanted.is_some_and(|is_wanted| !is_wanted(code))
        };
        if self.is_muted || (finding.severity == Severity::Warning && is_allowed()) {
            return;
        }
        let count = match finding.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        *count += 1;
        if *count <= MAX_DIAGNOSTICS || (self.policy.keeps_fixes && finding.fix.is_some()) {
            self.kept.push(finding);
        }
    }

    /// Adds the findings of another part of the input, which were gathered under the same policy.
    pub fn append(&mut self, later: Self) {
        let (errors, warnings) = (self.errors + later.errors, self.warnings + later.warnings);
        later.kept.into_iter().for_each(|finding| self.push(finding));
        (self.errors, self.warnings) = (errors, warnings);
    }

    /// Drops every finding while `is_muted`: for input that is too damaged for them to mean anything.
    pub fn mute(&mut self, is_muted: bool) {
        self.is_muted = is_muted;
    }

    /// Whether findings are being dropped.
    pub fn is_muted(&self) -> bool {
        self.is_muted
    }

    /// The findings that will be shown, in the order in which they came.
    pub fn kept(&mut self) -> &mut [Finding] {
        &mut self.kept
    }

    /// The number of errors, denied warnings aside.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Looks up the place of each finding, and sorts them by it.
    pub fn into_report<Dialect>(self, locate: &impl Locate) -> Report<Dialect> {
        let diagnostics = self.kept.into_iter().map(|finding| Diagnostic::new(finding, locate));
        let file = locate.place(At::File).file().to_owned();
        let mut report = Report::new(file, diagnostics.collect(), self.errors, self.warnings);
        if !self.policy.keeps_fixes {
            report.trim();
        }
        if self.policy.deny_warnings { report.with_warnings_denied() } else { report }
    }

    /// The number of errors and warnings.
    pub fn count(&self) -> usize {
        self.errors + self.warnings
    }

    /// Whether there is an error, denied warnings aside.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Says that the model may hold made-up values without an error, because it cannot express
    /// some valid input.
    pub fn allow_stand_ins(&mut self) {
        self.allows_stand_ins = true;
    }

    /// Whether the model may hold values that were made up.
    pub fn has_stand_ins(&self) -> bool {
        self.has_errors() || self.allows_stand_ins
    }

    /// Whether further errors will only be counted, so that costly advice is wasted.
    pub fn is_full(&self) -> bool {
        self.errors >= MAX_DIAGNOSTICS && !self.policy.keeps_fixes
    }

    /// Whether a search among the user's names for a further error is of use. It can only give an
    /// unsafe fix.
    pub fn wants_suggestions(&self) -> bool {
        self.errors < MAX_DIAGNOSTICS || self.policy.keeps_suggestions
    }

    /// Silences the shared rules at and below `pointer`, to avoid follow-up errors: the front end
    /// has reported the faults there, and may have put a made-up value in the model.
    pub fn placeholder(&mut self, pointer: &Pointer) {
        let hash = self.prefix_hashes(pointer).last();
        self.placeholders.extend(hash);
    }

    /// Whether `pointer` is at or below a [placeholder](Self::placeholder).
    pub fn is_placeholder(&self, pointer: &Pointer) -> bool {
        !self.placeholders.is_empty()
            && self.prefix_hashes(pointer).any(|hash| self.placeholders.contains(&hash))
    }

    fn prefix_hashes<'a>(&'a self, pointer: &'a Pointer) -> impl Iterator<Item = u64> + 'a {
        pointer.0.iter().scan(0, |hash, step| {
            *hash = self.placeholders.hasher().hash_one((*hash, step));
            Some(*hash)
        })
    }
}

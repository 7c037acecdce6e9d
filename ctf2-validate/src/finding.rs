//! Faults as checks report them, before their lines are looked up.

use std::hash::BuildHasher;

use ctf2_model::limits::MAX_DIAGNOSTICS;
use foldhash::HashSet;

use crate::pointer::{Pointer, Site, Step};
use crate::source::Span;
use crate::wording::{counted, nearest, quoted};
use crate::{Rule, Severity};

/// What a finding is about.
#[derive(Clone, Debug)]
pub enum At {
    /// The metadata as a whole.
    File,
    /// Text of the metadata.
    Span(Span),
    /// A part of the ratified model.
    Pointer(Pointer),
    /// A part of the resolved classes, and steps from there: see [`Site::property`].
    Site(Site, Vec<Step>),
    /// A byte of a file: of a data stream, or of metadata packets.
    Byte {
        /// The file, as the user knows it.
        file: String,
        /// The offset from its start.
        offset: u64,
    },
}

impl From<Span> for At {
    fn from(span: Span) -> Self {
        Self::Span(span)
    }
}

impl From<Pointer> for At {
    fn from(pointer: Pointer) -> Self {
        Self::Pointer(pointer)
    }
}

impl From<Site> for At {
    fn from(site: Site) -> Self {
        Self::Site(site, Vec::new())
    }
}

impl Site {
    /// A property of what was written here, by its ratified name.
    #[doc(hidden)]
    pub fn property(self, key: &'static str) -> At {
        At::Site(self, vec![key.into()])
    }
}

/// One fault.
#[derive(Clone, Debug)]
#[must_use = "a finding counts once it is reported"]
pub struct Finding {
    pub(crate) rule: &'static Rule,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) at: At,
    pub(crate) label: Option<String>,
    pub(crate) help: Option<String>,
    pub(crate) related: Vec<(At, String)>,
}

impl Finding {
    /// A breach of `rule`. The message stands alone: one-line formats show nothing else but help.
    pub fn new(rule: &'static Rule, message: impl Into<String>) -> Self {
        let (severity, message) = (rule.severity(), message.into());
        Self { rule, severity, message, at: At::File, label: None, help: None, related: Vec::new() }
    }

    /// Whether the rule is an error's.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Says where the fault is.
    pub fn at(self, at: impl Into<At>) -> Self {
        Self { at: at.into(), ..self }
    }

    /// Sets the few words under the underlined span.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Says how to mend the fault. `{line}` stands for the line of the first related place.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Asks "did you mean" in place of any other help, if some candidate is close to `name`.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(meant) => self.help(format!("did you mean {}?", quoted(meant))),
            None => self,
        }
    }

    /// Says that the same fault is at so many further places, which are not shown.
    pub fn mention_other_places(&mut self, count: usize) {
        if count > 0 {
            self.message += &format!(" (and in {})", counted(count, "more place"));
        }
    }

    /// Adds another place that bears on the fault.
    pub fn related(mut self, at: impl Into<At>, message: impl Into<String>) -> Self {
        self.related.push((at.into(), message.into()));
        self
    }
}

/// What the user wants done with warnings.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// The codes of the warnings to leave out.
    pub allowed: Vec<String>,
    /// If given, the warnings that this refuses are left out too.
    pub wanted: Option<fn(&str) -> bool>,
    /// Whether the other warnings are errors.
    pub deny_warnings: bool,
    /// Whether errors with one repair are warnings for any goal, not only for a conversion.
    pub repairs: bool,
}

/// The findings about one trace: all are counted, and no more are kept than can be shown.
#[derive(Debug, Default)]
pub struct Findings {
    pub(crate) policy: Policy,
    /// Whether repairable errors are being repaired, which makes them warnings.
    pub(crate) repairs: bool,
    /// Set while reading what is too damaged for findings to mean anything.
    pub(crate) is_muted: bool,
    pub(crate) kept: Vec<Finding>,
    pub(crate) errors: usize,
    pub(crate) warnings: usize,
    allows_stand_ins: bool,
    /// The hashes of the pointers at which a placeholder stands.
    placeholders: HashSet<u64>,
}

impl Findings {
    /// None yet.
    pub fn new(policy: Policy) -> Self {
        Self { policy, ..Self::default() }
    }

    /// Reports a finding.
    pub fn push(&mut self, mut finding: Finding) {
        if self.repairs && finding.rule.is_repairable() {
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
        if *count <= MAX_DIAGNOSTICS {
            self.kept.push(finding);
        }
    }

    /// Adds the findings of another part of the trace, which were gathered under the same policy.
    pub fn append(&mut self, later: Self) {
        let (errors, warnings) = (self.errors + later.errors, self.warnings + later.warnings);
        later.kept.into_iter().for_each(|finding| self.push(finding));
        (self.errors, self.warnings) = (errors, warnings);
    }

    /// The number of errors and warnings.
    pub fn count(&self) -> usize {
        self.errors + self.warnings
    }

    /// Whether there is an error, denied warnings aside.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Says that stand-ins may follow with no error: for valid input that the model cannot say.
    pub fn allow_stand_ins(&mut self) {
        self.allows_stand_ins = true;
    }

    pub(crate) fn has_stand_ins(&self) -> bool {
        self.has_errors() || self.allows_stand_ins
    }

    /// Whether further errors will only be counted, so that a costly suggestion is wasted.
    pub fn is_full(&self) -> bool {
        self.errors >= MAX_DIAGNOSTICS
    }

    /// Says that the model holds a made-up value at `pointer`, in place of one that was reported,
    /// or that a front end has said all there is to say. Shared rules keep quiet at and below it.
    pub fn placeholder(&mut self, pointer: &Pointer) {
        let hash = self.prefix_hashes(pointer).last();
        self.placeholders.extend(hash);
    }

    pub(crate) fn is_placeholder(&self, pointer: &Pointer) -> bool {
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

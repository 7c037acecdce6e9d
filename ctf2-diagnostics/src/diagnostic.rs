//! Diagnostics: findings with their places in the user's files.

use std::fmt;

use crate::wording::log_line;
use crate::{Cause, Finding, Fix, Locate, Place, Rule, Severity};

/// One fault of the input. It displays on one line, as `file:line:column: severity[code]: message`.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    rule: &'static Rule,
    pub(crate) severity: Severity,
    message: String,
    place: Place,
    label: Option<String>,
    help: Option<String>,
    cause: Option<Cause>,
    fix: Option<Fix>,
    related: Vec<(Place, String)>,
    /// Made on first use, and kept here because miette borrows its source.
    #[cfg(feature = "miette")]
    pub(crate) excerpts: std::sync::OnceLock<Box<crate::Excerpts>>,
}

impl Diagnostic {
    pub(crate) fn new(finding: Finding, locate: &impl Locate) -> Self {
        let Finding { rule, severity, message, at, label, help, cause, fix, related } = finding;
        let related: Vec<_> =
            related.into_iter().map(|(at, note)| (locate.place(at), note)).collect();
        let place = locate.place(at);
        let help = match (help, related.first()) {
            (Some(help), Some((other, _))) => Some(match other.line() {
                Some(line) if other.file() == place.file() => {
                    help.replace("{line}", &format!("line {line}"))
                }
                _ => help.replace("{line}", &other.to_string()),
            }),
            (help, _) => help,
        };
        let places = std::iter::once(&place).chain(related.iter().map(|(place, _)| place));
        let fix = fix
            .zip(locate.editable_source())
            .and_then(|(plan, source)| plan.carry_out(source, places));
        Self {
            rule,
            severity,
            message,
            place,
            fix,
            label,
            help,
            cause,
            related,
            #[cfg(feature = "miette")]
            excerpts: std::sync::OnceLock::new(),
        }
    }

    /// The rule that is broken.
    pub fn rule(&self) -> &'static Rule {
        self.rule
    }

    /// The stable code of the rule.
    pub fn code(&self) -> &'static str {
        self.rule.code()
    }

    /// The rule's level, but a warning for a repaired error and an error for a denied warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong. The wording may change in any release.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where it is wrong.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// A few words to put under the text in question.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// How to mend it, when that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The edits that mend it, when they are known. Metadata in packets has none.
    pub fn fix(&self) -> Option<&Fix> {
        self.fix.as_ref()
    }

    /// Where a fault of a data stream comes from, when the evidence decides that.
    pub fn cause(&self) -> Option<Cause> {
        self.cause
    }

    /// Other places that bear on it, each with a note.
    pub fn related(&self) -> impl ExactSizeIterator<Item = (&Place, &str)> {
        self.related.iter().map(|(place, note)| (place, note.as_str()))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.place.to_string();
        let separator = if place.is_empty() { "" } else { ": " };
        let help = self.help.as_ref().map(|help| format!(" (help: {help})")).unwrap_or_default();
        let (severity, code, message) = (self.severity, self.code(), &self.message);
        f.write_str(&log_line(&format!("{place}{separator}{severity}[{code}]: {message}{help}")))
    }
}

impl std::error::Error for Diagnostic {}

//! All that one run found.

use std::fmt;

use crate::wording::{counted, log_line};
use crate::{Diagnostic, Severity};

/// How many diagnostics a report keeps, errors first. The rest are only counted.
pub const MAX_DIAGNOSTICS: usize = 250;

/// The diagnostics about one input, in the order of its files and lines. `Dialect` names the
/// syntaxes in which an input can be written.
///
/// As an error it prints one line for each, with `Debug` too, so that `unwrap` reads well.
#[derive(Clone)]
pub struct Report<Dialect>(Box<Contents<Dialect>>);

#[derive(Clone)]
struct Contents<Dialect> {
    file: String,
    dialect: Option<Dialect>,
    /// What the summary says before and after its counts.
    opening: Option<String>,
    closing: Option<String>,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl<Dialect> Default for Report<Dialect> {
    fn default() -> Self {
        Self::new(String::new(), Vec::new(), 0, 0)
    }
}

impl<Dialect> Report<Dialect> {
    pub(crate) fn new(
        file: String,
        mut diagnostics: Vec<Diagnostic>,
        errors: usize,
        warnings: usize,
    ) -> Self {
        diagnostics.sort_by(|a, b| a.place().sort_key().cmp(&b.place().sort_key()));
        let (dialect, opening, closing) = (None, None, None);
        Self(Box::new(Contents { file, dialect, opening, closing, diagnostics, errors, warnings }))
    }

    pub(crate) fn with_warnings_denied(mut self) -> Self {
        self.0.errors += std::mem::take(&mut self.0.warnings);
        self.0.diagnostics.iter_mut().for_each(|it| it.severity = Severity::Error);
        self
    }

    /// The name of the input's file.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The dialect that was read, unless the input is in none.
    pub fn dialect(&self) -> Option<Dialect>
    where
        Dialect: Copy,
    {
        self.0.dialect
    }

    /// The diagnostics, up to [`MAX_DIAGNOSTICS`] of them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// Whether there is an error.
    pub fn has_errors(&self) -> bool {
        self.0.errors > 0
    }

    /// The number of errors, with those past the limit.
    pub fn errors(&self) -> usize {
        self.0.errors
    }

    /// The number of warnings, with those past the limit.
    pub fn warnings(&self) -> usize {
        self.0.warnings
    }

    /// The number of diagnostics past the limit, which are only counted.
    pub fn omitted(&self) -> usize {
        self.0.errors + self.0.warnings - self.0.diagnostics.len()
    }

    /// One line for people: what was read, and the counts of errors and warnings.
    pub fn summary(&self) -> String {
        let Contents { opening, closing, errors, warnings, .. } = &*self.0;
        let mut counts =
            format!("{}, {}", counted(*errors, "error"), counted(*warnings, "warning"));
        if self.omitted() > 0 {
            let omitted = self.omitted();
            counts += &format!(" ({omitted} not shown: MAX_DIAGNOSTICS is {MAX_DIAGNOSTICS})");
        }
        let parts = [opening.as_deref(), Some(&counts), closing.as_deref()];
        Vec::from_iter(parts.into_iter().flatten()).join("; ")
    }

    /// Unstable: says in which dialect the input is.
    pub fn set_dialect(&mut self, dialect: Dialect) {
        self.0.dialect = Some(dialect);
    }

    /// Unstable: sets the first words of the summary, which say what was read.
    pub fn open_summary(&mut self, words: String) {
        self.0.opening = Some(words);
    }

    /// Sets the last words of the summary, which say what a later stage did.
    pub fn close_summary(&mut self, words: String) {
        self.0.closing = Some(words);
    }

    /// The words that [`close_summary`](Self::close_summary) set.
    pub fn closing(&self) -> Option<&str> {
        self.0.closing.as_deref()
    }

    /// Adds the diagnostics of a later stage, and takes its closing words.
    pub fn append(&mut self, later: Self) {
        self.0.errors += later.0.errors;
        self.0.warnings += later.0.warnings;
        self.0.closing = later.0.closing.or(self.0.closing.take());
        self.0.diagnostics.extend(later.0.diagnostics);
        self.trim();
    }

    /// Drops the diagnostics past [`MAX_DIAGNOSTICS`], warnings before errors.
    pub(crate) fn trim(&mut self) {
        let diagnostics = &mut self.0.diagnostics;
        let is_error = |it: &Diagnostic| it.severity() == Severity::Error;
        let mut errors = diagnostics.iter().filter(|it| is_error(it)).count().min(MAX_DIAGNOSTICS);
        let mut warnings = MAX_DIAGNOSTICS - errors;
        diagnostics.retain(|it| {
            let room = if is_error(it) { &mut errors } else { &mut warnings };
            room.checked_sub(1).map(|left| *room = left).is_some()
        });
    }
}

impl<Dialect> fmt::Display for Report<Dialect> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics().iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))?;
        f.write_str(&log_line(&self.summary()))
    }
}

impl<Dialect> fmt::Debug for Report<Dialect> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl<Dialect> std::error::Error for Report<Dialect> {}

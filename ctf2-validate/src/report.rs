//! All that one run found.

use std::fmt;

use ctf2_model::limits::MAX_DIAGNOSTICS;

use crate::wording::counted;
use crate::{Diagnostic, Dialect, Severity};

/// The diagnostics about one trace, in the order of its files and lines.
///
/// As an error it prints one line for each, with `Debug` too, so that `unwrap` reads well.
#[derive(Clone, Default)]
pub struct Report(pub(crate) Box<Contents>);

#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub(crate) file: String,
    pub(crate) dialect: Option<Dialect>,
    pub(crate) classes: ClassCounts,
    /// What was decoded of the data streams, in words.
    pub(crate) data: Option<String>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) errors: usize,
    pub(crate) warnings: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClassCounts {
    pub(crate) clocks: usize,
    pub(crate) data_streams: usize,
    pub(crate) event_records: usize,
}

impl Report {
    /// The name of the metadata file.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The dialect that was read, unless the input is no metadata at all.
    pub fn dialect(&self) -> Option<Dialect> {
        self.0.dialect
    }

    /// The diagnostics, up to `MAX_DIAGNOSTICS` of them.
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

    /// One line for people: the dialect, and counts of classes, errors and warnings.
    pub fn summary(&self) -> String {
        let Contents { dialect, classes, errors, warnings, .. } = &*self.0;
        let mut summary =
            format!("{}, {}", counted(*errors, "error"), counted(*warnings, "warning"));
        if self.omitted() > 0 {
            let omitted = self.omitted();
            summary += &format!(" ({omitted} not shown: MAX_DIAGNOSTICS is {MAX_DIAGNOSTICS})");
        }
        if let Some(data) = &self.0.data {
            summary += &format!("; {data}");
        }
        let is_about_data_alone = self.0.data.is_some() && classes.data_streams == 0;
        let Some(dialect) = dialect.filter(|_| !is_about_data_alone) else { return summary };
        let is_draft = self.diagnostics().iter().any(|it| crate::ratified::is_draft_rule(it.rule));
        let (stream, event) = match dialect {
            Dialect::Tsdl => ("stream class", "event class"),
            _ => ("data stream class", "event record class"),
        };
        format!(
            "read as {}{dialect}: {}, {}, {}; {summary}",
            if is_draft { "a draft of " } else { "" },
            counted(classes.clocks, "clock class"),
            counted(classes.data_streams, stream),
            counted(classes.event_records, event),
        )
    }

    /// Has the summary end with what was decoded of the data streams.
    #[doc(hidden)]
    pub fn set_data(&mut self, counts: String) {
        self.0.data = Some(counts);
    }

    /// Whether data streams were decoded.
    #[doc(hidden)]
    pub fn has_data(&self) -> bool {
        self.0.data.is_some()
    }

    /// Adds the diagnostics of a later stage.
    #[doc(hidden)]
    pub fn append(&mut self, later: Self) {
        self.0.errors += later.0.errors;
        self.0.warnings += later.0.warnings;
        self.0.data = later.0.data.or(self.0.data.take());
        self.0.diagnostics.extend(later.0.diagnostics);
        self.trim();
    }

    /// Keeps to the limit, at the cost of warnings first.
    pub(crate) fn trim(&mut self) {
        let diagnostics = &mut self.0.diagnostics;
        let is_error = |it: &Diagnostic| it.severity == Severity::Error;
        let mut errors = diagnostics.iter().filter(|it| is_error(it)).count().min(MAX_DIAGNOSTICS);
        let mut warnings = MAX_DIAGNOSTICS - errors;
        diagnostics.retain(|it| {
            let room = if is_error(it) { &mut errors } else { &mut warnings };
            room.checked_sub(1).map(|left| *room = left).is_some()
        });
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics().iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))?;
        f.write_str(&self.summary())
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Report {}

//! Diagnostics and reports as miette sees them.

use std::fmt::Display;

use miette::{LabeledSpan, SourceCode};

use crate::wording::log_line;
use crate::{Diagnostic, Excerpts, Place, Report, Severity};

impl Diagnostic {
    /// Its own place and then the related ones, each with the words to put under it.
    pub fn labelled_places(&self) -> impl Iterator<Item = (&Place, Option<&str>)> {
        let is_one_of_several = self.related().len() > 0 && self.place().line().is_some();
        let label = self.label().or(is_one_of_several.then_some("here"));
        let related = self.related().map(|(place, note)| (place, Some(note)));
        std::iter::once((self.place(), label)).chain(related)
    }

    fn excerpts(&self) -> &Excerpts {
        self.excerpts.get_or_init(|| Box::new(Excerpts::new(self.labelled_places())))
    }
}

/// The source is [`Excerpts`], so the offsets of the labels are not those of the user's file.
impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.code()))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity() {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        // miette can label only text, so the labels of other places go above the help.
        let outside_text = self.labelled_places().filter(|(place, _)| place.line().is_none());
        let notes = outside_text.filter_map(|(place, label)| Some(format!("{place}: {}", label?)));
        let lines = notes.chain(self.help().map(str::to_owned)).map(|line| log_line(&line));
        Some(Box::new(lines.reduce(|all, line| all + "\n" + &line)?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpts().source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.excerpts().labels()
    }
}

/// Its diagnostics are the related ones.
impl<Dialect> miette::Diagnostic for Report<Dialect> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.has_errors() { miette::Severity::Error } else { miette::Severity::Warning })
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.diagnostics().iter().map(|it| it as &dyn miette::Diagnostic)))
    }
}

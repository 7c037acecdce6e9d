//! Faults as checks report them, before their lines are looked up.

use std::sync::Arc;

use crate::fix::{Plan, respelling};
use crate::wording::{counted, likely_keywords, list, nearest, quoted};
use crate::{Applicability, Pointer, Replacements, Rule, Severity, Site, Span, Step};

/// What a finding is about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum At {
    /// The input as a whole.
    File,
    /// Text of the source.
    Span(Span),
    /// A part of the model.
    Pointer(Pointer),
    /// A part of the model, and steps from there: see [`Site::property`].
    Site(Site, Vec<Step>),
    /// A byte of a binary file.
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
    /// Unstable: a property of what was written here.
    pub fn property(self, key: &'static str) -> At {
        At::Site(self, vec![key.into()])
    }
}

/// Where a fault of recorded data comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cause {
    /// The metadata disagrees with what the tracer writes.
    Metadata,
    /// Bytes were lost, added or changed on the way, or saved beyond the end.
    Capture,
    /// The tracer broke its own format.
    Tracer,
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
    pub(crate) cause: Option<Cause>,
    pub(crate) fix: Option<Plan>,
    pub(crate) related: Vec<(At, String)>,
}

impl Finding {
    /// A breach of `rule`. The message stands alone: one-line formats show nothing else but help.
    pub fn new(rule: &'static Rule, message: impl Into<String>) -> Self {
        let (severity, message) = (rule.severity(), message.into());
        Self {
            rule,
            severity,
            message,
            at: At::File,
            label: None,
            help: None,
            cause: None,
            fix: None,
            related: Vec::new(),
        }
    }

    /// The rule that is broken.
    pub fn rule(&self) -> &'static Rule {
        self.rule
    }

    /// What the finding is about, and then what its related places are about.
    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut At> {
        std::iter::once(&mut self.at).chain(self.related.iter_mut().map(|(at, _)| at))
    }

    /// What the finding is about.
    pub fn place(&self) -> &At {
        &self.at
    }

    /// Whether it says how to mend the fault.
    pub fn has_help(&self) -> bool {
        self.help.is_some()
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

    /// Adds a further sentence to the help.
    pub fn add_help(self, more: &str) -> Self {
        let help = self.help.as_ref().map_or_else(|| more.into(), |it| format!("{it}; {more}"));
        self.help(help)
    }

    /// Says where the fault comes from, if the evidence decides that.
    pub fn cause(self, cause: impl Into<Option<Cause>>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    /// Asks "did you mean" in place of any other help, if some candidate is close to `name`, and
    /// offers that as an unsafe fix.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(meant) => self.did_you_mean(name, meant),
            None => self,
        }
    }

    /// As [`suggest`](Self::suggest), but `word` may also abbreviate keywords. If it abbreviates
    /// several, there is no fix.
    pub fn suggest_keyword<'a>(
        self,
        word: &str,
        keywords: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        match likely_keywords(word, keywords)[..] {
            [] => self,
            [meant] => self.did_you_mean(word, meant),
            ref several => {
                self.help(format!("did you mean {}?", list(several.iter().copied(), "or")))
            }
        }
    }

    /// Asks whether `word` is a slip for `meant`, and offers that as an unsafe fix.
    pub fn did_you_mean(self, word: &str, meant: &str) -> Self {
        self.help(format!("did you mean {}?", quoted(meant))).respell(
            Applicability::Unsafe,
            word,
            meant,
        )
    }

    /// Offers to replace each span with its text. A line feed in that becomes the file's line end.
    pub fn fix<Text: Into<String>>(
        self,
        applicability: Applicability,
        edits: impl IntoIterator<Item = (Span, Text)>,
    ) -> Self {
        let edits: Replacements =
            edits.into_iter().map(|(span, text)| (span, text.into())).collect();
        self.fix_with(applicability, move |_, _| Some(edits.clone()))
    }

    /// Offers a fix that is worked out only if the finding is shown. `mend` gets the text of the
    /// source, and the spans of the finding's place and of its related ones, as far as they have any.
    pub fn fix_with(
        self,
        applicability: Applicability,
        mend: impl Fn(&str, &[Span]) -> Option<Replacements> + Send + Sync + 'static,
    ) -> Self {
        Self { fix: Some(Plan::Replace(applicability, Arc::new(mend))), ..self }
    }

    /// Offers to write `meant` for the last whole `word` in the text that the finding is about.
    pub fn respell(self, applicability: Applicability, word: &str, meant: &str) -> Self {
        let (word, meant) = (word.to_owned(), meant.to_owned());
        self.fix_with(applicability, move |text, spans| {
            respelling(text, *spans.first()?, &word, &meant)
        })
    }

    /// Offers to remove the byte order mark of the file that the finding is in.
    pub fn fix_byte_order_mark(self) -> Self {
        Self { fix: Some(Plan::RemoveByteOrderMark), ..self }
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

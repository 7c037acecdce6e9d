//! Fixes: the edits that mend a fault.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::{Place, Source, Span};

/// How far a [`Fix`] can be trusted. `Safe` sorts before `Unsafe`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Applicability {
    /// There is one repair, and it keeps the meaning.
    Safe,
    /// It is a good guess.
    Unsafe,
}

/// Edits that together mend the fault of a diagnostic.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Fix {
    applicability: Applicability,
    edits: Vec<Edit>,
}

/// New text for a part of a file.
#[derive(Clone, Debug)]
pub struct Edit {
    place: Place,
    bytes: Range<usize>,
    text: String,
}

impl Fix {
    /// How far it can be trusted.
    pub fn applicability(&self) -> Applicability {
        self.applicability
    }

    /// At least one edit. They are in order, and do not overlap.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }
}

impl Edit {
    /// The text to replace, which is empty for an insertion.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The bytes to replace in the file as it is saved, in which a byte order mark counts too.
    pub fn bytes(&self) -> Range<usize> {
        self.bytes.clone()
    }

    /// The new text. Its lines end as those of the file do.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Replacements of spans of a source.
pub type Replacements = Vec<(Span, String)>;

/// Works out replacements from the text of the source, and the spans of a finding's places.
type Mend = dyn Fn(&str, &[Span]) -> Option<Replacements> + Send + Sync;

/// A fix as a finding has it, before its places are known.
#[derive(Clone)]
pub(crate) enum Plan {
    Replace(Applicability, Arc<Mend>),
    RemoveByteOrderMark,
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan").finish_non_exhaustive()
    }
}

impl Plan {
    /// `places` are that of the finding, and then its related ones.
    pub(crate) fn carry_out<'p>(
        &self,
        source: &Arc<Source>,
        places: impl Iterator<Item = &'p Place>,
    ) -> Option<Fix> {
        let spans: Vec<_> = places.map_while(Place::span).collect();
        let edit = |span: Span, bytes, text| Edit {
            place: Place::in_text(source.clone(), span),
            bytes,
            text,
        };
        let Self::Replace(applicability, mend) = self else {
            let edits = vec![edit(*spans.first()?, 0..'\u{feff}'.len_utf8(), String::new())];
            return Some(Fix { applicability: Applicability::Safe, edits });
        };
        let mut replacements = mend(source.text(), &spans)?;
        replacements.retain(|(span, text)| source.text().get(span.range()) != Some(text));
        replacements.sort_by_key(|&(span, _)| span);
        let are_apart =
            replacements.is_sorted_by(|a, b| a.0.end <= b.0.start && a.0.start < b.0.start);
        let edits = replacements.into_iter().map(|(span, text)| {
            Some(edit(
                span,
                source.bytes_in_file(span)?,
                source.with_line_ends_at(span.start, text),
            ))
        });
        let edits = edits.collect::<Option<Vec<_>>>().filter(|it| are_apart && !it.is_empty())?;
        // One file may be shared with other traces, so a move between files is only a guess.
        let is_in_one_file = edits.iter().all(|it| it.place.file() == edits[0].place.file());
        let applicability = if is_in_one_file { *applicability } else { Applicability::Unsafe };
        Some(Fix { applicability, edits })
    }
}

/// The replacement of the last whole `word` in `span` of `text` with `meant`.
pub(crate) fn respelling(text: &str, span: Span, word: &str, meant: &str) -> Option<Replacements> {
    let is_joined = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let within = text.get(span.range()).filter(|_| !word.is_empty())?;
    let (index, _) = within.rmatch_indices(word).find(|&(index, _)| {
        !within[..index].ends_with(is_joined)
            && !within[index + word.len()..].starts_with(is_joined)
    })?;
    let start = span.start as usize + index;
    // A name that needs an escape is spelt differently in each syntax.
    let is_plain = !meant.contains(|c: char| c.is_control() || c == '"' || c == '\\');
    is_plain.then(|| vec![(Span::new(start, start + word.len()), meant.to_owned())])
}

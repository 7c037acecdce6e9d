//! Where each trigger first occurs in a metadata stream, and how often.

use ctf2_diagnostics::{At, Finding, Span};
use ctf2_tsdl::{Spelling, spellings};
use ctf2_validate::{Diagnostic, Dialect};
use foldhash::HashMap;

use super::quirk::{Construct, Trigger};

pub(super) struct Occurrence {
    pub(super) first: At,
    pub(super) count: usize,
}

pub(super) struct Occurrences {
    pub(super) dialect: Dialect,
    /// The limit that kept the search from being made.
    pub(super) refusal: Option<Finding>,
    all: HashMap<Trigger, Occurrence>,
}

impl Occurrences {
    pub(super) fn of_dialect(dialect: Dialect) -> Self {
        let mut this = Self { dialect, refusal: None, all: HashMap::default() };
        this.add(Trigger::Written(dialect), At::File);
        this
    }

    pub(super) fn get(&self, trigger: Trigger) -> Option<&Occurrence> {
        self.all.get(&trigger)
    }

    pub(super) fn note(&mut self, it: Construct, at: impl Into<At>) {
        let trigger = if self.dialect == Dialect::Tsdl { Trigger::Tsdl } else { Trigger::Ctf2 };
        self.add(trigger(it), at.into());
    }

    pub(super) fn note_if(&mut self, holds: bool, it: Construct, at: impl Into<At>) {
        if holds {
            self.note(it, at);
        }
    }

    fn add(&mut self, trigger: Trigger, first: At) {
        self.all.entry(trigger).or_insert(Occurrence { first, count: 0 }).count += 1;
    }

    pub(super) fn scan_tsdl(&mut self, text: &str, has_stream_id_field: bool) {
        for (spelling, span) in spellings(text) {
            match spelling {
                Spelling::StreamId if has_stream_id_field => {}
                Spelling::StreamId => self.note(Construct::StreamIdWithoutField, span),
                _ => self.add(Trigger::Spelt(spelling), span.into()),
            }
        }
    }

    pub(super) fn add_warning(&mut self, warning: &Diagnostic) {
        let source = warning.place().source();
        let at = source.map_or(At::File, |(_, range)| Span::new(range.start, range.end).into());
        self.add(Trigger::Warning(warning.code()), at);
    }
}

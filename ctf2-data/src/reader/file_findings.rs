//! The findings about one file, kept few: a mistake in the metadata recurs in every packet.

use std::fmt::Display;

use ctf2_diagnostics::wording::{counted, quoted};
use ctf2_diagnostics::{At, Finding};
use ctf2_model::limits::MAX_REPEATS_IN_FILE;
use ctf2_validate::resolved::EventRecordClass;
use ctf2_validate::{Rule, Severity};

use super::Reader;
use super::faulty_field::FaultyField;
use crate::file::DataFile;

#[derive(Default)]
pub(crate) struct FileFindings {
    findings: Vec<Finding>,
    breaches: Vec<Breaches>,
    /// The number of errors so far, shown or not.
    pub(crate) errors: usize,
}

/// The breaches of one rule.
struct Breaches {
    rule: &'static Rule,
    count: usize,
    /// The offset of the first that is not shown.
    rest: u64,
}

impl FileFindings {
    /// Counts a breach of `rule` at `offset`, and says whether it is one of those to show.
    fn admit(&mut self, rule: &'static Rule, offset: u64) -> bool {
        self.errors += usize::from(rule.severity() == Severity::Error);
        let known = self.breaches.iter().position(|it| std::ptr::eq(it.rule, rule));
        let index = known.unwrap_or_else(|| {
            self.breaches.push(Breaches { rule, count: 0, rest: 0 });
            self.breaches.len() - 1
        });
        let breaches = &mut self.breaches[index];
        breaches.count += 1;
        if breaches.count == MAX_REPEATS_IN_FILE + 1 {
            breaches.rest = offset;
        }
        breaches.count <= MAX_REPEATS_IN_FILE
    }

    fn count(&self, rule: &'static Rule) -> usize {
        self.breaches.iter().find(|it| std::ptr::eq(it.rule, rule)).map_or(0, |it| it.count)
    }

    pub(super) fn has(&self, rule: &'static Rule) -> bool {
        self.count(rule) > 0
    }

    pub(super) fn would_show(&self, rule: &'static Rule) -> bool {
        self.count(rule) < MAX_REPEATS_IN_FILE
    }

    pub(super) fn len(&self) -> usize {
        self.findings.len()
    }

    /// Takes the last finding back, if there are more than `count`.
    pub(super) fn take_last_after(&mut self, count: usize) -> Option<Finding> {
        (self.findings.len() > count).then(|| self.findings.pop())?
    }

    /// Sums up the breaches that were not shown.
    pub(crate) fn close(&mut self, file: &DataFile) {
        for Breaches { rule, count, rest } in self.breaches.drain(..) {
            if count > MAX_REPEATS_IN_FILE {
                let more = counted(count - MAX_REPEATS_IN_FILE, "more time");
                let message = format!("the same happens {more} in this file, from here on");
                self.findings.push(Finding::new(rule, message).at(byte(file, rest)));
            }
        }
    }

    pub(crate) fn keep_only_errors(&mut self) {
        self.findings.retain(Finding::is_error);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Finding> {
        self.findings.drain(..)
    }
}

pub(crate) fn byte(file: &DataFile, offset: u64) -> At {
    At::Byte { file: file.path.display().to_string(), offset }
}

/// How messages name an event record class.
pub(crate) fn event_title(class: &EventRecordClass) -> String {
    match &class.identity.name {
        Some(name) => format!("event {}", quoted(name)),
        None => format!("event of class {}", class.id),
    }
}

/// A finding with its rule and place, which still needs a message.
pub(super) struct Draft {
    rule: &'static Rule,
    at: At,
    packet: u64,
}

impl Draft {
    /// Says `what` is wrong with the packet.
    pub(super) fn says(self, what: impl Display) -> Finding {
        self.about(None, None, what)
    }

    /// Says `what` is wrong with a record of the class `event`, or with one field.
    pub(super) fn about(
        self,
        event: Option<&EventRecordClass>,
        culprit: Option<FaultyField>,
        what: impl Display,
    ) -> Finding {
        let mut places = vec![format!("packet {}", self.packet)];
        places.extend(event.map(event_title));
        places.extend(culprit.iter().map(|it| format!("field {}", quoted(&it.path.to_string()))));
        let finding = Finding::new(self.rule, format!("{}: {what}", places.join(", "))).at(self.at);
        match (culprit, event) {
            (Some(culprit), _) => culprit.explain(finding),
            (None, Some(event)) => finding.related(event.site, "the event is described here"),
            (None, None) => finding,
        }
    }
}

impl Reader<'_> {
    /// Counts a breach of `rule` at a position of the current packet. Returns a draft for the first few.
    pub(super) fn breach(&mut self, rule: &'static Rule, position: u64) -> Option<Draft> {
        let offset = (self.offset + position / 8).min(self.file.size());
        let draft = || Draft { rule, at: byte(self.file, offset), packet: self.number };
        self.findings.admit(rule, offset).then(draft)
    }

    pub(super) fn note(&mut self, finding: Finding) {
        self.findings.findings.push(finding);
    }
}

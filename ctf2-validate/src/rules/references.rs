//! References to what is not defined yet. Each is reported once, and the report is completed at
//! the end, when it is known whether the definition merely came too late.

use ctf2_diagnostics::{Finding, Pointer};
use ctf2_model::DataStreamClassId;
use foldhash::HashMap;

use super::reporter::Reporter;
use crate::json::fixes::defined_later;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Wanted {
    Preamble,
    Alias(String),
    ClockClass(String),
    DataStreamClass(DataStreamClassId),
}

#[derive(Debug, Default)]
pub(super) struct References(HashMap<Wanted, Dangling>);

#[derive(Debug)]
struct Dangling {
    finding: Option<usize>,
    other_uses: usize,
    definition: Option<Pointer>,
}

impl References {
    pub(super) fn dangling(
        &mut self,
        wanted: Wanted,
        reporter: &mut Reporter,
        finding: impl FnOnce(&Reporter) -> Finding,
    ) {
        if let Some(dangling) = self.0.get_mut(&wanted) {
            dangling.other_uses += 1;
            return;
        }
        let errors = reporter.findings.errors();
        let finding = reporter.report(finding(reporter));
        if reporter.findings.errors() > errors {
            self.0.insert(wanted, Dangling { finding, other_uses: 0, definition: None });
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn defined(&mut self, wanted: Wanted, definition: Pointer) {
        if let Some(dangling) = self.0.get_mut(&wanted) {
            dangling.definition.get_or_insert(definition);
        }
    }

    pub(super) fn complete(self, reporter: &mut Reporter) {
        for Dangling { finding, other_uses, definition } in self.0.into_values() {
            let Some(finding) = finding.map(|index| &mut reporter.findings.kept()[index]) else {
                continue;
            };
            finding.mention_other_places(other_uses);
            if let Some(definition) = definition {
                *finding = defined_later(finding.clone(), definition);
            }
        }
    }
}

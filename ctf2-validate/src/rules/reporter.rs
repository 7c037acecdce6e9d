//! Reports the findings of the shared rules, dropping duplicates and follow-up errors.

use ctf2_diagnostics::{At, Finding, Findings, Pointer, Site};
use ctf2_model::limits::MAX_ALIAS_EXPANSION;
use foldhash::HashSet;

use super::words::Words;
use super::{BROKEN_NAME, Lost};
use crate::Dialect;
use crate::limit::limit_exceeded;
use crate::sites::Sites;

#[derive(Debug)]
pub(super) struct Reporter {
    pub(super) findings: Findings,
    pub(super) sites: Sites,
    pub(super) words: &'static Words,
    pub(super) dialect: Dialect,
    lost: Vec<Lost>,
    /// The findings so far, by code and place, so that a fault in an alias is reported only once.
    said: HashSet<(&'static str, Pointer)>,
    expansion: usize,
}

impl Reporter {
    pub(super) fn new(dialect: Dialect, findings: Findings) -> Self {
        let (sites, lost, said) = Default::default();
        Self { findings, sites, words: Words::of(dialect), dialect, lost, said, expansion: 0 }
    }

    /// Reports a finding, and gives its index among those kept.
    pub(super) fn report(&mut self, mut finding: Finding) -> Option<usize> {
        // Turn sites into pointers now, since the sites of an event record class may be freed.
        for at in finding.places_mut() {
            if let Some(pointer) = self.sites.resolve(at) {
                *at = pointer.into();
            }
        }
        if let At::Pointer(pointer) = finding.place() {
            let said = (finding.rule().code(), pointer.clone());
            if self.findings.is_placeholder(pointer) || self.said.contains(&said) {
                return None;
            }
            if self.said.len() < REMEMBERED && !self.findings.is_muted() {
                self.said.insert(said);
            }
        }
        let index = self.findings.kept().len();
        self.findings.push(finding);
        (self.findings.kept().len() > index).then_some(index)
    }

    /// Points a finding about a class inside an alias at the use of that alias too. Sites are
    /// numbered in source order, so `class < used` means that the class was defined in an alias.
    pub(super) fn with_use(&self, finding: Finding, class: Site, used: Site) -> Finding {
        match class < used {
            true => finding.related(used, format!("in the {} that is used here", self.words.alias)),
            false => finding,
        }
    }

    /// Whether this property is a placeholder for a value that the front end reported as an error.
    pub(super) fn is_placeholder(&self, site: Site, key: &'static str) -> bool {
        self.findings.has_stand_ins()
            && self.findings.is_placeholder(&self.sites.pointer(site).then(key))
    }

    pub(super) fn is_broken(&self, name: &str) -> bool {
        self.findings.has_stand_ins() && name == BROKEN_NAME
    }

    pub(super) fn lose(&mut self, lost: Lost) {
        if !self.lost.contains(&lost) {
            self.lost.push(lost);
        }
    }

    pub(super) fn has_lost(&self, kind: Lost) -> bool {
        self.findings.has_stand_ins()
            && self.lost.iter().any(|&it| it == kind || it == Lost::Fragment)
    }

    /// Charges alias expansion to `MAX_ALIAS_EXPANSION`. Gives `false` once that limit is passed.
    pub(super) fn spend(&mut self, classes: usize, site: Site) -> bool {
        let was_within = self.expansion <= MAX_ALIAS_EXPANSION;
        self.expansion = self.expansion.saturating_add(classes);
        let is_within = self.expansion <= MAX_ALIAS_EXPANSION;
        if was_within && !is_within {
            let what = format!("named {}s expand to too many fields", self.words.field_class);
            let finding = limit_exceeded(&what, "MAX_ALIAS_EXPANSION", MAX_ALIAS_EXPANSION);
            self.findings
                .push(finding.at(self.sites.pointer(site)).label("the limit is passed here"));
        }
        is_within
    }
}

/// The most findings kept in `said`, to bound memory. Far fewer are shown; later ones may repeat.
const REMEMBERED: usize = 10_000;

//! How the shared rules report: never twice, and never about a consequence.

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
    /// A fault in an alias is met again at each use.
    said: HashSet<(&'static str, Pointer)>,
    expansion: usize,
}

impl Reporter {
    pub(super) fn new(dialect: Dialect, findings: Findings) -> Self {
        let (words, sites) = (Words::of(dialect), Sites::default());
        Self {
            findings,
            sites,
            words,
            dialect,
            lost: Vec::new(),
            said: HashSet::default(),
            expansion: 0,
        }
    }

    /// Reports a finding, and gives its index among those kept.
    pub(super) fn report(&mut self, mut finding: Finding) -> Option<usize> {
        // Sites are forgotten with their event record class, but pointers stay true.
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

    /// Adds the use of an alias to a finding about a class that lies in it. Sites are numbered in
    /// source order, so `used` is the greatest on the way to the class.
    pub(super) fn with_use(&self, finding: Finding, class: Site, used: Site) -> Finding {
        match class < used {
            true => finding.related(used, format!("in the {} that is used here", self.words.alias)),
            false => finding,
        }
    }

    /// Whether the front end made up this property, after reporting it.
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

    /// Counts work that the size of the text does not bound. Gives `false` once there is too much.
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

/// Far more findings than are shown. Past them a repeat may be counted again, but takes no memory.
const REMEMBERED: usize = 10_000;

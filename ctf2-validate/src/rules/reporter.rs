//! Reports the findings of the shared rules, dropping duplicates and follow-up errors.

use ctf2_diagnostics::{At, Finding, Findings, Pointer, Site};
use ctf2_model::limits::MAX_ALIAS_EXPANSION;
use foldhash::HashSet;

use super::words::Words;
use super::{BROKEN_NAME, Lost};
use crate::Dialect;
use crate::limit::limit_exceeded;
use crate::session::Goal;
use crate::sites::Sites;

#[derive(Debug)]
pub(super) struct Reporter {
    pub(super) findings: Findings,
    pub(super) sites: Sites,
    pub(super) words: &'static Words,
    pub(super) dialect: Dialect,
    pub(super) goal: Goal,
    lost: Vec<Lost>,
    /// The findings so far, by code and place, so that a fault in an alias is reported only once.
    said: HashSet<(&'static str, Pointer)>,
    /// What has been charged to `MAX_ALIAS_EXPANSION`, by [`Expense`].
    expenses: [usize; 3],
}

/// Work that the size of the text does not bound.
#[derive(Clone, Copy)]
pub(super) enum Expense {
    Aliases,
    /// Following field locations through variants, and holding ranges against their selectors.
    Locations,
    LongTexts,
}

impl Reporter {
    pub(super) fn new(dialect: Dialect, goal: Goal, findings: Findings) -> Self {
        let (sites, lost, said) = Default::default();
        Self {
            findings,
            sites,
            words: Words::of(dialect),
            dialect,
            goal,
            lost,
            said,
            expenses: [0; 3],
        }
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

    /// Charges work to `MAX_ALIAS_EXPANSION`. Gives `false` once that limit is passed.
    pub(super) fn spend(&mut self, expense: Expense, amount: usize, site: Site) -> bool {
        let fits =
            |all: [usize; 3]| all.into_iter().fold(0, usize::saturating_add) <= MAX_ALIAS_EXPANSION;
        let was_within = fits(self.expenses);
        self.expenses[expense as usize] = self.expenses[expense as usize].saturating_add(amount);
        let is_within = fits(self.expenses);
        if was_within && !is_within {
            let what = match self.expenses {
                [aliases, locations, texts] if texts > aliases.max(locations) => {
                    "long names or media types are repeated too often"
                }
                [aliases, locations, _] if aliases < locations => {
                    "lengths and selectors lead through too many fields and ranges"
                }
                _ if self.dialect == Dialect::Tsdl => "the uses of types add too many fields",
                _ => "aliases expand to too many fields",
            };
            let finding = limit_exceeded(what, "MAX_ALIAS_EXPANSION", MAX_ALIAS_EXPANSION);
            self.findings
                .push(finding.at(self.sites.pointer(site)).label("the limit is passed here"));
        }
        is_within
    }
}

/// The most findings kept in `said`, to bound memory. Far fewer are shown; later ones may repeat.
const REMEMBERED: usize = 10_000;

//! What the name of a case promises. Regenerating snapshots cannot change that.

use std::collections::BTreeSet;

use ctf2::{Checker, Dialect, Input, Report, Spacing, Valid};
use ctf2_conformance::generated::ADVICE;
use ctf2_conformance::{Case, Verdict, has_case};

fn input(case: &Case) -> Input {
    Input::new("metadata", std::fs::read(case.metadata()).unwrap())
}

/// What `check` says, with `--data` if the case has any.
pub(crate) fn check(case: &Case) -> Report {
    let checker = Checker::new();
    if !case.has_data {
        return checker.check(input(case));
    }
    let with_data = |Valid { trace_class, mut report, .. }| {
        report.append(checker.open(trace_class, case.path()).unwrap().check().unwrap().report);
        report
    };
    checker.load(input(case)).map_or_else(|report| report, with_data)
}

/// Runs every case before it fails.
fn hold_every_case(test: impl Fn(&Case) -> Result<(), String>) {
    let failure = |case: &Case| test(case).err().map(|why| format!("{}: {why}", case.name));
    let failures: Vec<_> = Case::all().unwrap().iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
fn each_case_has_the_verdict_and_the_codes_in_its_name() {
    hold_every_case(|case| {
        let report = check(case);
        let verdict = match (report.errors(), report.warnings()) {
            (0, 0) => Verdict::Valid,
            (0, _) => Verdict::Warning,
            _ => Verdict::Invalid,
        };
        let found: BTreeSet<_> = report.diagnostics().iter().map(|it| it.code()).collect();
        let named: BTreeSet<_> = case.rules.iter().map(|rule| rule.code()).collect();
        let dialect = report.dialect().unwrap_or(case.dialect);
        if (dialect, verdict, &found) == (case.dialect, case.verdict, &named) {
            return Ok(());
        }
        Err(format!("{verdict:?}, with {found:?}{report:?}"))
    });
}

#[test]
fn what_passes_upgrades_once_and_for_all() {
    let upgrade = |input| Checker::new().convert(input, Dialect::Ctf2, Spacing::Pretty);
    hold_every_case(|case| {
        if Checker::new().check(input(case)).has_errors() {
            return Ok(());
        }
        let upgraded = match upgrade(input(case)) {
            Ok(upgraded) => upgraded.text,
            Err(report) if is_beyond_ratified(case, &report) => return Ok(()),
            Err(report) => return Err(format!("the upgrade is refused:{report:?}")),
        };
        let result = || Input::new("upgraded", upgraded.as_str());
        let report = Checker::new().check(result());
        if report.has_errors() {
            return Err(format!("the upgrade does not pass:{report:?}"));
        }
        let is_stable = upgrade(result()).is_ok_and(|again| again.text == upgraded);
        is_stable.then_some(()).ok_or("a second upgrade changes it".into())
    });
}

/// The proposal can say a few things that ratified CTF 2 cannot.
fn is_beyond_ratified(case: &Case, report: &Report) -> bool {
    let mut errors =
        report.diagnostics().iter().filter(|it| it.severity() == ctf2::Severity::Error);
    case.dialect == Dialect::Proposal && errors.all(|it| it.code() == "no-ratified-equivalent")
}

#[test]
fn every_rule_has_a_case() {
    let cases = Case::all().unwrap();
    let covered: BTreeSet<_> = cases.iter().flat_map(|it| &it.rules).map(|it| it.code()).collect();
    let codes = ctf2::rules().filter(|rule| has_case(rule)).map(|rule| rule.code());
    let missing: Vec<_> = codes.filter(|code| !covered.contains(code)).collect();
    assert!(missing.is_empty(), "no case for {missing:?}; {ADVICE}");
}

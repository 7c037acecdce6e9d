//! The parts of the suite that `cargo regenerate` writes.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use ctf2::diagnostics::Twin;
use ctf2::{Checker, Dialect, Input, Rule, Severity};
use ctf2_conformance::generated::{ADVICE, Generated};
use ctf2_conformance::{Case, Verdict, broken_by_example, has_case, manifest, suite};

use crate::verdicts::check;

/// In the name of a case, says that it comes from its rule's example.
const EXAMPLE: &str = "example";

/// One test, since each step reads what the one before it writes.
#[test]
fn cases_manifest_and_snapshots_are_fresh() {
    let mut generated = Generated::default();
    example_cases(&mut generated);
    let cases = Case::all().unwrap();
    generated.file("conformance/manifest.json", manifest(&cases).unwrap());
    let failing: Vec<_> = cases.iter().filter(|case| case.verdict != Verdict::Valid).collect();
    let snapshots: BTreeSet<_> = failing.iter().map(|case| snapshot_path(case)).collect();
    for path in files("snapshots").filter(|it| it.extension().is_some_and(|it| it == "snap")) {
        if !snapshots.contains(&path) {
            generated.obsolete(&path);
        }
    }
    generated.finish();

    let differs = |case: &&Case| catch_unwind(AssertUnwindSafe(|| assert_snapshot(case))).is_err();
    let changed: Vec<_> = failing.into_iter().filter(differs).map(|case| &case.name).collect();
    assert!(changed.is_empty(), "the diagnostics of {changed:#?} have changed; {ADVICE}");
}

/// What lies at `<folder>/<dialect>/<verdict>/*`.
fn files(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(suite().join(folder)).min_depth(3).max_depth(3);
    entries.into_iter().flatten().map(walkdir::DirEntry::into_path)
}

fn example_cases(generated: &mut Generated) {
    let rules = ctf2::rules().filter(|rule| has_case(rule));
    let current: BTreeSet<_> = rules.map(|rule| example_case(rule, generated)).collect();
    for path in files("cases") {
        let name = path.file_name().unwrap().to_string_lossy();
        if name.split('.').nth(1) == Some(EXAMPLE) && !current.contains(&path) {
            generated.obsolete(&path);
        }
    }
}

fn example_case(rule: &'static Rule, generated: &mut Generated) -> PathBuf {
    let example = rule.example();
    let dialect_of =
        |twin| Checker::new().check(Input::new("metadata", example.metadata(twin))).dialect();
    let dialect = dialect_of(Twin::Bad).or(dialect_of(Twin::Mended)).unwrap_or(Dialect::Ctf2);
    let broken = broken_by_example(rule);
    let is_invalid = broken.iter().any(|it| it.severity() == Severity::Error);
    let verdict = if is_invalid { "invalid" } else { "warning" };
    let folder = suite().join("cases").join(dialect.name()).join(verdict);
    let codes: Vec<_> = broken.iter().map(|it| it.code()).collect();
    let stem = format!("{}.{EXAMPLE}", codes.join("+"));
    let Some(data) = example.data(Twin::Bad) else {
        let file = folder.join(stem + Case::extension(dialect));
        generated.file(&file, example.metadata(Twin::Bad));
        return file;
    };
    let trace = folder.join(stem);
    generated.file(trace.join("metadata"), example.metadata(Twin::Bad));
    generated.file(trace.join("stream"), data);
    trace
}

fn snapshot_path(case: &Case) -> PathBuf {
    suite().join("snapshots").join(format!("{}.snap", case.name))
}

fn assert_snapshot(case: &Case) {
    let mut text = String::new();
    for diagnostic in check(case).diagnostics() {
        text += &format!("{diagnostic}\n");
        text.extend(diagnostic.related().map(|(place, note)| format!("    {place}: {note}\n")));
    }
    let text = text.replace(&format!("{}{}", case.path().display(), std::path::MAIN_SEPARATOR), "");
    let (folder, name) = case.name.rsplit_once('/').unwrap();
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(Path::new("../../snapshots").join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

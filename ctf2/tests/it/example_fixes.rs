//! The fixes of the rules' bad examples and of the conformance cases.

use std::path::Path;

use ctf2::diagnostics::Applicability::Safe;
use ctf2::diagnostics::{Fix, Twin};
use ctf2::{Checker, Dialect, Input, Report, Rule, Severity, Spacing};

/// The rules whose fix turns the bad example into the mended one.
const GIVE_THE_MENDED_EXAMPLE: &[&str] = &[
    "bad-label-value",
    "byte-order-mark",
    "choice-without-label",
    "draft-spelling",
    "duplicate-preamble",
    "ignored-property",
    "invalid-value",
    "json-syntax",
    "keyword-as-name",
    "late-trace-class",
    "malformed-number",
    "missing-data-stream-class",
    "missing-line-feed",
    "missing-preamble",
    "missing-role",
    "missing-signature",
    "missing-trace",
    "missing-trace-class",
    "negative-zero",
    "nonstandard-literal",
    "nonstandard-value",
    "not-interchange-format",
    "odd-trace-version",
    "offset-cycles-too-large",
    "option-without-label",
    "packet-end-ignored",
    "path-to-later-field",
    "range-to-minus-one",
    "record-separator",
    "repeated-definition",
    "reversed-range",
    "stray-semicolon",
    "target-not-decoded",
    "trailing-comma",
    "trailing-nul",
    "tsdl-syntax",
    "undeclared-clock",
    "undeclared-stream",
    "unknown-alias",
    "unknown-attribute",
    "unknown-clock",
    "unknown-field",
    "unknown-member",
    "unknown-property",
    "unknown-role",
    "unknown-type",
    "unresolved-path",
    "unused-selector-ranges",
    "unused-unknown-field",
    "version-string",
    "wrong-json-type",
];

/// The rules whose fix mends the bad example in another way.
const GIVE_ANOTHER_REPAIR: &[&str] = &[
    "draft-clock-origin",
    "missing-default-clock",
    "missing-property",
    "no-selectable-option",
    "understated-alignment",
];

fn check(text: &[u8]) -> Report {
    Checker::new().check(Input::new("metadata", text))
}

fn upgrade(text: &[u8]) -> Option<String> {
    let converted =
        Checker::new().convert(Input::new("metadata", text), Dialect::Ctf2, Spacing::Compact);
    Some(converted.ok()?.text)
}

fn apply(text: &[u8], fix: &Fix) -> Vec<u8> {
    let mut text = text.to_vec();
    for edit in fix.edits().iter().rev() {
        text.splice(edit.bytes(), edit.text().bytes());
    }
    text
}

/// The bad example after the fix of its rule, if that has one.
fn fixed_example(rule: &Rule) -> Option<Vec<u8>> {
    let (code, bad) = (rule.code(), rule.example().metadata(Twin::Bad));
    let report = check(&bad);
    let fixed = apply(&bad, report.diagnostics().iter().find(|it| it.code() == code)?.fix()?);
    for left in check(&fixed).diagnostics() {
        let is_harmless =
            left.severity() == Severity::Warning || Some(left.code()) == rule.example().alongside;
        assert!(left.code() != code && is_harmless, "the fix of {code} leaves {left}");
    }
    Some(fixed)
}

#[test]
fn the_listed_rules_fix_their_examples() {
    let mut found = [Vec::new(), Vec::new()];
    for rule in ctf2::rules() {
        if let Some(fixed) = fixed_example(rule) {
            found[usize::from(fixed != rule.example().metadata(Twin::Mended))].push(rule.code());
        }
    }
    found.iter_mut().for_each(|codes| codes.sort_unstable());
    assert_eq!(found, [GIVE_THE_MENDED_EXAMPLE, GIVE_ANOTHER_REPAIR]);
}

/// Holds that what `upgrade` repairs has a safe fix, and that safe fixes leave its output as it is,
/// singly and together.
fn assert_fixes_agree_with_upgrade(name: &str, text: &[u8]) {
    let fixed = Checker::new().fix(Input::new(name, text), Safe);
    let Some(upgraded) = upgrade(text).filter(|_| !fixed.is_packetized) else { return };
    let is_repairable = |code| ctf2::rule(code).is_some_and(Rule::is_repairable);
    for diagnostic in check(text).diagnostics() {
        match diagnostic.fix().filter(|it| it.applicability() == Safe) {
            Some(fix) => assert_eq!(
                upgrade(&apply(text, fix)).as_ref(),
                Some(&upgraded),
                "{name}: {diagnostic}"
            ),
            None => assert!(!is_repairable(diagnostic.code()), "{name}: {diagnostic}"),
        }
    }
    let left = check(fixed.input.bytes());
    assert!(!left.diagnostics().iter().any(|it| is_repairable(it.code())), "{name}: {left}");
    assert_eq!(upgrade(fixed.input.bytes()), Some(upgraded), "{name}");
}

#[test]
fn safe_fixes_of_examples_agree_with_upgrade() {
    for rule in ctf2::rules() {
        let bad = rule.example().metadata(Twin::Bad);
        assert!(!rule.is_repairable() || upgrade(&bad).is_some(), "{}", rule.code());
        assert_fixes_agree_with_upgrade(rule.code(), &bad);
    }
}

#[test]
fn fixes_of_conformance_cases_agree_with_upgrade_and_spoil_no_syntax() {
    let has_bad_syntax =
        |text: &[u8]| check(text).diagnostics().iter().any(|it| it.code().ends_with("-syntax"));
    let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance/cases")];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|it| it.unwrap().path()));
            continue;
        }
        let (name, text) = (path.display().to_string(), std::fs::read(&path).unwrap());
        assert_fixes_agree_with_upgrade(&name, &text);
        for fix in check(&text).diagnostics().iter().filter_map(|it| it.fix()) {
            assert!(
                !has_bad_syntax(&apply(&text, fix)) || has_bad_syntax(&text),
                "{name}: {fix:?}"
            );
        }
    }
}

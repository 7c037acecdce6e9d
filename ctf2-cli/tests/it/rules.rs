//! The table of rules, and `ctf2 explain`.

use std::collections::{BTreeSet, HashSet};

use ctf2::diagnostics::Twin;
use ctf2::diff::ChangeKind;
use ctf2::{Rule, Severity};
use ctf2_conformance::broken_by_example;
use rayon::prelude::*;

use crate::support::{Run, Scratch};

fn run_example(rule: &Rule, twin: Twin) -> Run {
    let scratch = Scratch::new();
    scratch.write("trace/metadata", rule.example().metadata(twin));
    if let Some(data) = rule.example().data(twin) {
        scratch.write("trace/stream", data);
    }
    if let Some(((name, _), (_, [bad, mended]))) =
        rule.example().other_file().zip(rule.example().shown_files().last())
    {
        scratch.write(name, if twin == Twin::Bad { bad } else { mended });
    }
    scratch.run(&format!("{} trace", rule.command()))
}

/// The headings of the diagnostics, such as `error[unknown-alias]`.
fn headings(run: &Run) -> BTreeSet<String> {
    let starts = run.stderr.lines().filter_map(|line| line.split_once(": ")).map(|it| it.0);
    let is_heading = |it: &&str| it.starts_with("error[") || it.starts_with("warning[");
    starts.filter(is_heading).map(str::to_owned).collect()
}

fn example_fault(rule: &'static Rule, twin: Twin) -> Option<String> {
    let run = run_example(rule, twin);
    let broken = if twin == Twin::Bad { broken_by_example(rule) } else { Vec::new() };
    let expected = broken.iter().map(|it| format!("{}[{}]", it.severity(), it.code()));
    let status = i32::from(broken.iter().any(|it| it.severity() == Severity::Error));
    (headings(&run) != BTreeSet::from_iter(expected) || run.status != Some(status))
        .then(|| format!("{}, {twin:?}, exits with {:?}:\n{}", rule.code(), run.status, run.stderr))
}

#[test]
fn a_bad_example_breaks_its_rule_alone_and_a_mended_one_none() {
    let twins: Vec<_> =
        ctf2::rules().flat_map(|it| [(it, Twin::Bad), (it, Twin::Mended)]).collect();
    let faults: Vec<_> =
        twins.par_iter().filter_map(|&(it, twin)| example_fault(it, twin)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_rule_is_documented_under_a_code_of_its_own() {
    let mut codes: HashSet<_> = ChangeKind::ALL.iter().map(|kind| kind.code).collect();
    for rule in ctf2::rules() {
        let code = rule.code();
        assert!(codes.insert(code), "the code {code} is taken");
        assert!(code.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-')), "{code}");
        assert!(rule.summary().ends_with('.'), "{code}: the first line is to be a whole sentence");
        assert!(rule.explanation().contains("\n\n"), "{code} gives no reason");
        assert!(!rule.reference().is_empty(), "{code} has no place in a specification");
        assert!(rule.example().shown_files().any(|(_, [bad, mended])| bad != mended), "{code}");
    }
}

#[test]
fn explain_gives_the_reason_the_place_and_both_examples() {
    let text = Scratch::new().run("explain invalid-alignment").exits(0).stdout;
    let line =
        |bits| format!("\n  >   {{\"type\": \"structure\", \"minimum-alignment\": {bits}}}}}\n");
    let (bad, mended) = text.split_once("Mended metadata:").unwrap();
    assert!(bad.starts_with("error[invalid-alignment]: An alignment is not a power of two.\n\n"));
    assert!(bad.contains("\nSpecification: CTF2-SPEC-2.0 §5.3.4\n"), "{text}");
    assert!(bad.contains(&line(24)) && mended.contains(&line(32)), "{text}");
    assert!(mended.ends_with("␞ is the record separator, byte 0x1E.\n"), "{text}");
}

#[test]
fn explain_lists_every_code_and_suggests_one_for_a_slip() {
    let scratch = Scratch::new();
    let list = scratch.run("explain").exits(0).stdout;
    let listed: BTreeSet<_> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    let changes = ChangeKind::ALL.iter().map(|kind| kind.code);
    assert_eq!(listed, ctf2::rules().map(Rule::code).chain(changes).collect());
    scratch.run("explain unknown-alais").exits(2).says("did you mean `unknown-alias`?");
}

#[test]
fn explain_knows_the_codes_of_diff_and_allow_does_not() {
    let scratch = Scratch::new();
    let text = scratch.run("explain field-renamed").exits(0).stdout;
    assert!(text.starts_with("rename[field-renamed]: A member has another name"), "{text}");
    scratch.run("explain feild-renamed").exits(2).says("did you mean `field-renamed`?");
    scratch.run("check --allow field-renamed").exits(2).says("no rule has this code");
}

#[test]
fn completions_know_commands_flags_and_codes() {
    for shell in ["bash", "fish", "zsh"] {
        let script = Scratch::new().run(&format!("completions {shell}")).exits(0).stdout;
        for word in ["upgrade", "deny-warnings", "missing-line-feed"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
    Scratch::new().run("completions cmd").exits(2).says("powershell");
}

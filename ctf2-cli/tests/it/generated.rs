//! The references, the man page and the schemas, which `cargo regenerate` writes.

use ctf2::diagnostics::wording::visible;
use ctf2::diagnostics::{Applicability, Twin, differing_lines};
use ctf2::diff::ChangeKind;
use ctf2::{Checker, Input, Rule};
use ctf2_conformance::generated::Generated;

use crate::support::{Scratch, repository};

const NOTICE: &str = "<!-- Written by `cargo regenerate`. Do not edit. -->";

const RULES_INTRODUCTION: &str = "\
Every diagnostic has the code of one of these rules. `ctf2 explain CODE` prints the same text, with whole examples.

An **error** means that the input has no single meaning, or that readers refuse it. A **warning** means that it breaks
the letter of its specification or is surely a slip, yet has one meaning; `--allow CODE` leaves it out.

Each example goes from the bad input (`-`) to the mended one (`+`). In it, `␞` is the record separator, `‹1f›` is raw
bytes in hexadecimal, and `⟦text×3⟧` is the text so many times.";

const LIMITS_INTRODUCTION: &str = "\
The formats bound neither size nor nesting, so a small file could take any time or memory. These limits are far above what
tracers write. Past one, the refusal is quick and names it. They hold for every command unless a row says otherwise, and let
the libraries run on an ordinary thread with 2 MB of stack. A later release may raise them.";

fn output(arguments: &str) -> String {
    Scratch::new().run(arguments).exits(0).stdout
}

#[test]
fn references_and_schemas_are_fresh() {
    let mut generated = Generated::default();
    generated.file("docs/reference/rules.md", rules_page());
    generated.file("docs/reference/cli.md", command_line_page());
    generated.file("docs/reference/limits.md", limits_page());
    generated.file("docs/diff.md", diff_page());
    generated.file("docs/reference/ctf2.1", output("man"));
    generated.file("schema/ctf2.schema.json", output("schema"));
    generated.file("schema/proposal.schema.json", output("schema --dialect proposal"));
    generated.file("schema/project.schema.json", output("schema --project"));
    generated.finish();
}

fn command_line_page() -> String {
    let help = |arguments: &str| {
        let text = output(&format!("{arguments} --help"));
        let lines: Vec<_> = text.lines().map(str::trim_end).collect();
        format!("```text\n{}\n```\n", lines.join("\n"))
    };
    let overview = help("");
    let listed = overview.lines().skip_while(|it| *it != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    let sections =
        commands.filter(|it| *it != "help").map(|it| format!("\n## ctf2 {it}\n\n{}", help(it)));
    format!("{NOTICE}\n\n# Command line\n\n{overview}{}", sections.collect::<String>())
}

fn limits_page() -> String {
    let files = ["ctf2-model/src/limits.rs", "ctf2-diagnostics/src/report.rs"];
    let source = files.map(|it| std::fs::read_to_string(repository().join(it)).unwrap()).join("\n");
    let mut page = format!("{NOTICE}\n\n# Limits\n\n{LIMITS_INTRODUCTION}\n\n");
    page += "| Name | Value | Bounds |\n| --- | --: | --- |\n";
    for item in source.split("\n\n") {
        let Some((comment, constant)) = item.split_once("\npub const MAX_") else { continue };
        let (name, value) =
            constant.trim_end().trim_end_matches(';').split_once(": usize = ").unwrap();
        let value = value.replace('_', ",").replace("1 << ", "2^");
        let meaning = comment.replace("\n/// ", " ").replace("/// ", "");
        page += &format!("| `MAX_{name}` | {value} | {meaning} |\n");
    }
    page
}

/// The guide as it stands, with a fresh table of codes.
fn diff_page() -> String {
    const HEAD: &str = "| Code | Impact | What changed |\n| --- | --- | --- |\n";
    let page = std::fs::read_to_string(repository().join("docs/diff.md")).unwrap();
    let (before, rest) = page.split_once(HEAD).unwrap();
    let (_, after) = rest.split_once("\n\n").unwrap();
    let rows = ChangeKind::ALL.iter().map(|ChangeKind { code, impact, summary, .. }| {
        format!("| `{code}` | {impact} | {summary} |\n")
    });
    format!("{before}{HEAD}{}\n{after}", rows.collect::<String>())
}

fn rules_page() -> String {
    let mut rules: Vec<_> = ctf2::rules().collect();
    rules.sort_by_key(|rule| rule.code());
    let mut page = format!("{NOTICE}\n\n# Rules\n\n{RULES_INTRODUCTION}\n\n");
    page += "| Code | Level | Fault |\n| --- | --- | --- |\n";
    page.extend(rules.iter().map(|rule| {
        format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.code(), rule.severity(), rule.summary())
    }));
    page.extend(rules.into_iter().map(rule_section));
    page
}

fn rule_section(rule: &Rule) -> String {
    let repair = if rule.is_repairable() { " `ctf2 upgrade` repairs it." } else { "" };
    let report = Checker::new().check(Input::new("metadata", rule.example().metadata(Twin::Bad)));
    let own = report.diagnostics().iter().find(|it| it.code() == rule.code());
    let fix = own.and_then(|it| it.fix()).map_or("", |it| match it.applicability() {
        Applicability::Safe => " `--fix` mends the example.",
        _ => " `--fix --unsafe-fixes` mends the example.",
    });
    let mut section = format!(
        "\n## {}\n\n{}\n\nSee {}. `ctf2 {}` gives this {}.{repair}{fix}\n",
        rule.code(),
        rule.explanation(),
        rule.reference(),
        rule.command(),
        rule.severity(),
    );
    for (file, [bad, mended]) in rule.example().shown_files() {
        if file != "metadata" {
            section += &format!("\nThe {file}:\n");
        }
        section += &format!("\n```diff\n{}```\n", difference(&bad, &mended));
    }
    section
}

/// The changed lines with a few around them, or the whole text if nothing changes.
fn difference(bad: &str, mended: &str) -> String {
    const CONTEXT: usize = 3;
    let (removed, added) = (differing_lines(bad, mended), differing_lines(mended, bad));
    let [bad, mended] = [bad, mended].map(|text| text.lines().collect::<Vec<_>>());
    let first = if bad == mended { 0 } else { removed.start.saturating_sub(CONTEXT) };
    let parts = [
        (' ', &bad[first..removed.start]),
        ('-', &bad[removed.clone()]),
        ('+', &mended[added]),
        (' ', &bad[removed.end..bad.len().min(removed.end + CONTEXT)]),
    ];
    let lines = parts.into_iter().flat_map(|(mark, lines)| lines.iter().map(move |it| (mark, it)));
    lines
        .map(|(mark, line)| format!("{mark} {}", visible(line)).trim_end().to_owned() + "\n")
        .collect()
}

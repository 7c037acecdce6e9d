//! One mistake gives one diagnostic, at its own line.

use ctf2_diagnostics::{Policy, Twin};
use ctf2_validate::Input;
use ctf2_validate::front_end::{Document, Goal};
use tsdl2json::Report;

use crate::{HEAD, cases, with_fields};

/// The mistakes in `text`, without what an upgrade of it would lose.
fn report(text: impl Into<Vec<u8>>) -> Report {
    let check =
        |document| ctf2_metadata::read(&document, Goal::Check, Policy::default(), ()).report;
    Document::new(Input::new("metadata", text)).map_or_else(|refusal| refusal, check)
}

#[test]
fn the_example_of_each_rule_breaks_it_alone() {
    let rules = ctf2_tsdl::rules().into_iter();
    for rule in rules.filter(|rule| rule.command() == "check") {
        let [bad, mended] =
            [Twin::Bad, Twin::Mended].map(|twin| report(rule.example().metadata(twin)));
        let codes: Vec<_> = bad.diagnostics().iter().map(|it| it.code()).collect();
        assert_eq!(codes, [rule.code()], "{bad}");
        assert!(mended.diagnostics().is_empty(), "{}: {mended}", rule.code());
    }
}

#[test]
fn any_one_semicolon_that_ends_a_line_is_missed_there() {
    for (name, case) in cases("valid") {
        for (at, _) in case.match_indices(";\n") {
            let report = report([&case[..at], &case[at + 1..]].concat());
            let places: Vec<_> = report.diagnostics().iter().map(|it| it.place().line()).collect();
            let next = case[at + 1..].trim_start();
            // Types may follow one another in one declaration.
            let may_chain = case[..at].ends_with('}')
                && (next.starts_with("struct") || next.starts_with("enum"));
            let line = case[..at].lines().count();
            assert!(
                places == [Some(line)] || may_chain && places.is_empty(),
                "{name}:{line}: {report}"
            );
        }
    }
}

#[test]
fn help_leads_to_the_fix() {
    let cases = [
        ("u9 a;", "did you mean `u8`?"),
        ("u8 a u8 b;", "is a `;` missing after `a`?"),
        ("t a;\ntypedef u8 t;", "it is declared later, at line 6"),
        ("uint16_t a;", "`typealias integer { size = 16; signed = false; } := uint16_t;`"),
        ("u8 _n; u8 a[n];", "did you mean `_n`?"),
        ("u8 a[n];\nu8 n;", "it is declared later, at line 6"),
        ("struct { u8 count; } s; u8 a[s.cuont];", "did you mean `count`?"),
        ("enum : u8 {\n\"a\"b\\c\" = 1,\nd } e;", "write `\"` as `\\\"`"),
        ("integer { size = 8; alignment = 32; } a;", "did you mean `align`?"),
        ("struct point a;", "with its body"),
        ("integer { size = 08; } a;", "octal"),
    ];
    for (fields, help) in cases {
        let report = report(with_fields(fields));
        let [only] = report.diagnostics() else { panic!("{report}") };
        assert!(only.help().is_some_and(|it| it.contains(help)), "{report}");
    }
}

#[test]
fn shared_rules_speak_of_the_tsdl_line() {
    let overlap = "enum : u8 { a = 0 ... 5, b = 5 } t;\nvariant <t> {\nu8 a;\nu8 b;\n} v;";
    let shared = format!("typedef struct {{ {overlap} }} s; s x, y;");
    let unused = format!("{HEAD}\nstruct s {{ {overlap} }};");
    for text in [with_fields(overlap), with_fields(&shared), unused] {
        let report = report(text);
        let [only] = report.diagnostics() else { panic!("{report}") };
        assert_eq!(only.place().line(), Some(8), "{report}");
    }
}

#[test]
fn only_strings_mind_bytes_that_are_not_utf8() {
    let text = [HEAD.as_bytes(), b"// caf\xe9\nenv { place = \"caf\xe9\"; };"].concat();
    let report = report(text);
    let [only] = report.diagnostics() else { panic!("{report}") };
    assert_eq!((only.code(), only.place().line()), ("nonstandard-literal", Some(5)));
}

/// Asserts that `text` has one diagnostic, a syntax error within a line of the byte `at`.
fn assert_one_slip_near(text: &str, at: usize) {
    let (report, line) = (report(text), text[..at].matches('\n').count() + 1);
    let [only] = report.diagnostics() else { panic!("line {line} of\n{text}\n{report}") };
    let is_near = only.place().line().is_some_and(|it| it.abs_diff(line) <= 1);
    assert!(only.code() == "tsdl-syntax" && is_near, "line {line} of\n{text}\n{report}");
}

#[test]
fn any_one_brace_that_is_missing_or_doubled_is_the_only_error() {
    for (_, case) in cases("valid") {
        for (at, mark) in ["{", "}", "};"].into_iter().flat_map(|mark| case.match_indices(mark)) {
            assert_one_slip_near(&[&case[..at], &case[at + mark.len()..]].concat(), at);
            assert_one_slip_near(&[&case[..at], mark, &case[at..]].concat(), at);
        }
    }
}

#[test]
fn a_line_that_closes_too_much_is_the_only_error() {
    for (_, case) in cases("valid") {
        for (at, _) in case.match_indices(";\n") {
            let (before, after) = case.split_at(at + 2);
            assert_one_slip_near(&[before, "};\n", after].concat(), at + 2);
        }
    }
}

#[test]
fn a_field_that_lost_its_last_line_is_the_only_error() {
    for opening in ["integer {\n    size = 8;", "struct {\n    u8 a;"] {
        let text = with_fields(&format!("  {opening}\n  u8 b[n];"));
        assert_one_slip_near(&text, text.find("  u8 b").unwrap());
    }
}

#[test]
fn several_braces_are_each_missed_in_their_place() {
    let alias = |name| format!("typealias integer {{ size = 8; := {name};\n");
    let event = "event {\n  fields := struct {\n    a x\n    b y;\n};\n";
    let report = report([HEAD, &alias("a"), &alias("b"), event].concat());
    let lines: Vec<_> = report.diagnostics().iter().filter_map(|it| it.place().line()).collect();
    assert_eq!(lines, [4, 5, 8, 9], "{report}");
}

#[test]
fn braces_in_strings_and_comments_need_no_partner() {
    let report = report(format!("{HEAD}// {{\nenv {{ a = \"{{\"; }};"));
    assert!(report.diagnostics().is_empty(), "{report}");
}

#[test]
fn a_slip_neither_spreads_nor_hides_the_next_mistake() {
    let slips = [
        "typealias u8 := byte,\ntypealias u8 := octet; octet a;",
        "u8 a,\nu8 b;",
        "enum : u8 { a, b,\nkind;",
        "enum kind : u8 { a, b\n;",
        "struct u8 a;\n} align(8) b;",
        "integer { size = 8; uuid = 2a6422d0-6cee-11e0-8c08-cb07d7b3a564;\n} a;",
    ];
    for slip in slips {
        let report = report(with_fields(&format!("{slip}\nu9 last;")));
        let found = report.diagnostics().iter().map(|it| (it.code(), it.place().line()));
        let expected = [("tsdl-syntax", Some(5)), ("undeclared-type", Some(7))];
        assert_eq!(found.collect::<Vec<_>>(), expected, "{report}");
    }
}

#[test]
fn a_misspelt_block_is_still_checked() {
    let report = report(with_fields("u9 a;").replace("event {", "evnet {"));
    let codes: Vec<_> = report.diagnostics().iter().map(|it| it.code()).collect();
    assert_eq!(codes, ["tsdl-syntax", "undeclared-type"], "{report}");
}

#[test]
fn a_faulty_integer_is_reported_wherever_it_is_repeated() {
    let types = "typedef struct { integer { size = 8; sined = 1; } a; }";
    let report = report(format!("{HEAD}{types} a;\n{types} b;\n{types} c;"));
    let lines: Vec<_> = report.diagnostics().iter().filter_map(|it| it.place().line()).collect();
    assert_eq!(lines, [4, 5, 6]);
}

/// The parser skips an `integer { … }` that repeats an earlier one to the letter.
#[test]
fn skipping_repeated_integers_changes_nothing() {
    let outcome = |text: &str| match tsdl2json::upgrade(text) {
        Ok(upgraded) => (Some(upgraded.metadata), lines(&upgraded.report)),
        Err(report) => (None, lines(&report)),
    };
    fn lines(report: &Report) -> Vec<(&'static str, Option<usize>)> {
        report.diagnostics().iter().map(|it| (it.code(), it.place().line())).collect()
    }
    let field = |n| format!("integer {{ size = {}; }} f{n};\n", 8 << (n % 2));
    let event = format!("struct again {{ {} }};\n", (0..4).map(field).collect::<String>());
    let texts = ["valid", "warning", "invalid"].into_iter().flat_map(cases).map(|it| it.1);
    for text in texts.chain([format!(
        "{HEAD}{event}event {{ name = e; fields := struct {{ {} }}; }};",
        (0..4).map(field).collect::<String>()
    )]) {
        // With a different number of spaces in each body, none is a repeat.
        let pieces = text.split_inclusive("integer {").zip(0..);
        let unique: String = pieces.map(|(piece, spaces)| " ".repeat(spaces) + piece).collect();
        assert_eq!(outcome(&text), outcome(&unique), "{text}");
    }
}

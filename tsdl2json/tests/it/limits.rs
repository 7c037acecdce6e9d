//! No input causes a panic, a hang or a stack overflow. A test thread has a stack of 2 MB.

use ctf2_model::limits::{MAX_ALIAS_EXPANSION, MAX_FIELD_CLASS_DEPTH};
use ctf2_validate::Input;
use serde_json::{Value, json};
use tsdl2json::{Dialect, Spacing};

use crate::{cases, with_fields};

fn codes(text: String) -> Vec<&'static str> {
    let report = tsdl2json::upgrade(text).map_or_else(|report| report, |upgraded| upgraded.report);
    report.diagnostics().iter().map(|it| it.code()).collect()
}

#[test]
fn nesting_is_refused_just_past_the_limit() {
    let shapes: [fn(usize) -> String; 4] = [
        |n| format!("{} integer {{ size = 8; }} a; {}", "struct {".repeat(n), "} a;".repeat(n)),
        |n| {
            format!("enum : u8 {{ a }} t; {} u8 a; {}", "variant <t> {".repeat(n), "} a;".repeat(n))
        },
        |n| format!("u8 a{};", "[1]".repeat(n)),
        |n| {
            let chain: String =
                (0..n).map(|n| format!("typedef struct {{ t{n} a; }} t{};", n + 1)).collect();
            format!("typedef u8 t0; {chain} t{n} a, b;")
        },
    ];
    for shape in shapes {
        // The payload and the innermost integer are levels too.
        assert_eq!(codes(with_fields(&shape(MAX_FIELD_CLASS_DEPTH - 2))), [""; 0]);
        assert_eq!(codes(with_fields(&shape(MAX_FIELD_CLASS_DEPTH - 1))), ["limit-exceeded"]);
        assert_eq!(codes(with_fields(&shape(5_000))), ["limit-exceeded"]);
    }
}

/// A type with a length outside it is no alias, so each use spells out its ranges again.
#[test]
fn expansion_is_refused_past_the_limit() {
    const RANGES: usize = 20_000;
    let with_uses = |uses: usize| {
        let labels = "a = 0, ".repeat(RANGES);
        let fields: String = (0..uses).map(|n| format!("t f{n};")).collect();
        let ty = format!("struct {{ enum : u8 {{ {labels} }} e; u8 a[n]; }}");
        tsdl2json::upgrade(with_fields(&format!("u8 n; typedef {ty} t; {fields}")))
    };
    with_uses(MAX_ALIAS_EXPANSION / RANGES - 1).unwrap();
    let report = with_uses(MAX_ALIAS_EXPANSION / RANGES + 1).map(drop).unwrap_err();
    let [only] = report.diagnostics() else { panic!("{report}") };
    assert!(only.to_string().contains("MAX_ALIAS_EXPANSION"), "{report}");
}

/// Each selector gains a label for its option, and so needs the other labels to itself.
#[test]
fn copies_of_labels_are_refused_past_the_limit() {
    const LABELS: usize = 2_000;
    let to_tsdl = |selectors: usize| {
        let mappings: Value = (0..LABELS).map(|n| (format!("m{n}"), json!([[n, n]]))).collect();
        let tag = json!({"type": "fixed-length-unsigned-integer", "length": 16,
            "byte-order": "little-endian", "mappings": mappings});
        let variant = json!({"type": "variant", "selector-field-location": {"path": ["t"]},
            "options": [{"selector-field-ranges": [[0, 1]], "field-class": "tag"}]});
        let pair = json!({"type": "structure", "member-classes": [
            {"name": "t", "field-class": "tag"}, {"name": "v", "field-class": variant}]});
        let members: Value =
            (0..selectors).map(|n| json!({"name": format!("f{n}"), "field-class": pair})).collect();
        let fragments = [
            json!({"type": "preamble", "version": 2}),
            json!({"type": "field-class-alias", "name": "tag", "field-class": tag}),
            json!({"type": "data-stream-class"}),
            json!({"type": "event-record-class", "name": "e",
                "payload-field-class": {"type": "structure", "member-classes": members}}),
        ];
        let input = Input::new("metadata", fragments.map(|it| format!("\x1e{it}\n")).concat());
        ctf2_metadata::convert(
            &ctf2_validate::front_end::Document::new(input).unwrap(),
            Dialect::Tsdl,
            Spacing::Pretty,
            Default::default(),
            &[],
        )
    };
    to_tsdl(MAX_ALIAS_EXPANSION / LABELS).unwrap();
    let report = to_tsdl(MAX_ALIAS_EXPANSION / LABELS + 1).unwrap_err().to_string();
    assert!(report.contains("copies") && report.contains("MAX_ALIAS_EXPANSION"), "{report}");
}

#[test]
fn other_recursive_forms_end_in_an_error() {
    for opening in
        ["enum : ", "integer { x := ", "{", "(", "u8 (", "u8 *", "u8 a[(", "struct { typedef "]
    {
        assert!(tsdl2json::upgrade(with_fields(&opening.repeat(20_000))).is_err(), "{opening}");
    }
}

#[test]
fn the_search_for_missing_braces_is_bounded() {
    let fields = "  u8 a;\n".repeat(30_000);
    assert!(codes(with_fields(&format!("struct {{\n{fields}"))).contains(&"tsdl-syntax"));
    assert!(codes(with_fields(&"};\n".repeat(30_000))).contains(&"tsdl-syntax"));
}

/// Whatever is made of a damaged case either has a diagnostic or is CTF 2 that stays as it is.
#[test]
fn mutations_of_valid_cases_get_an_answer() {
    const PIECES: [&str; 20] = [
        ";",
        "{",
        "}",
        "[",
        "]",
        "<",
        ">",
        ":",
        ":=",
        "=",
        "\"",
        "/*",
        " struct ",
        " variant ",
        " enum ",
        "_",
        "-",
        "0",
        "é",
        "\n",
    ];
    let mut random = fastrand::Rng::with_seed(18);
    for (_, case) in cases("valid") {
        for _ in 0..150 {
            let mut text = case.clone();
            for _ in 0..random.usize(1..3) {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.floor_char_boundary(start + random.usize(..6));
                text.replace_range(
                    start..end,
                    if random.bool() { "" } else { PIECES[random.usize(..PIECES.len())] },
                );
            }
            match tsdl2json::upgrade(text.as_str()) {
                Ok(first) => {
                    let again =
                        tsdl2json::upgrade(first.metadata.to_text(Spacing::Compact).unwrap());
                    assert_eq!(again.expect(&text).metadata, first.metadata, "{text}");
                }
                Err(report) => assert!(report.errors() > 0, "{text}"),
            }
        }
    }
}

//! The limits on metadata, from either side, in each dialect. Test threads have 2 MB of stack.

use ctf2::data::{DumpFormat, DumpOptions, Trace};
use ctf2::diagnostics::{Applicability, MAX_DIAGNOSTICS};
use ctf2::diff::Diff;
use ctf2::layout::TraceLayout;
use ctf2::model::limits::*;
use ctf2::{Checker, Dialect, Input, Report, Spacing};

const DIALECTS: [Dialect; 3] = [Dialect::Ctf2, Dialect::Proposal, Dialect::Tsdl];

/// Metadata with the alias `t0` for a byte, then `aliases`, and one event with `payload`.
fn metadata(dialect: Dialect, aliases: &[(String, String)], payload: &str) -> String {
    let each = |alias: &dyn Fn(&str, &str) -> String| {
        aliases.iter().map(|(name, class)| alias(name, class)).collect::<String>()
    };
    match dialect {
        Dialect::Ctf2 => {
            let alias = |name: &str, class: &str| {
                format!(
                    "\x1e{{\"type\":\"field-class-alias\",\"name\":\"{name}\",\"field-class\":{class}}}\n"
                )
            };
            let byte = alias(
                "t0",
                r#"{"type":"fixed-length-unsigned-integer","length":8,"byte-order":"big-endian"}"#,
            );
            let classes = format!(
                "\x1e{{\"type\":\"data-stream-class\"}}\n\x1e{{\"type\":\"event-record-class\",\"payload-field-class\":{payload}}}\n"
            );
            format!("\x1e{{\"type\":\"preamble\",\"version\":2}}\n{byte}{}{classes}", each(&alias))
        }
        Dialect::Proposal => {
            let alias = |name: &str, class: &str| {
                format!(
                    r#"{{"fragment":"field-type-alias","name":"{name}","field-type":{class}}},"#
                )
            };
            let byte = alias("t0", r#"{"field-type":"int","size":8,"byte-order":"be"}"#);
            let classes = r#"{"fragment":"trace-class"},{"fragment":"data-stream-class"}"#;
            format!(
                r#"["CTF 2",{byte}{}{classes},{{"fragment":"event-record-class","payload-field-type":{payload}}}]"#,
                each(&alias)
            )
        }
        _ => {
            let start = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = be; }; typealias integer { size = 8; } := t0;";
            let aliases = each(&|name, class| format!("typedef {class} {name};\n"));
            format!("{start}\n{aliases}event {{ name = e; fields := {payload}; }};\n")
        }
    }
}

fn named(dialect: Dialect, alias: &str) -> String {
    if dialect == Dialect::Tsdl { alias.to_owned() } else { format!("\"{alias}\"") }
}

fn structure(dialect: Dialect, classes: impl IntoIterator<Item = String>) -> String {
    let members = classes.into_iter().enumerate().map(|(index, class)| match dialect {
        Dialect::Ctf2 => format!(r#"{{"name":"m{index}","field-class":{class}}}"#),
        Dialect::Proposal => format!(r#"{{"name":"m{index}","field-type":{class}}}"#),
        _ => format!("{class} m{index};"),
    });
    let members: Vec<_> = members.collect();
    match dialect {
        Dialect::Ctf2 => {
            format!(r#"{{"type":"structure","member-classes":[{}]}}"#, members.join(","))
        }
        Dialect::Proposal => {
            format!(r#"{{"field-type":"struct","fields":[{}]}}"#, members.join(","))
        }
        _ => format!("struct {{ {} }}", members.join(" ")),
    }
}

fn nested(dialect: Dialect, depth: usize) -> String {
    let shell = structure(dialect, ["@".to_owned()]);
    let (opening, closing) = shell.split_once('@').unwrap();
    metadata(
        dialect,
        &[],
        &[opening.repeat(depth - 1), named(dialect, "t0"), closing.repeat(depth - 1)].concat(),
    )
}

fn chained(dialect: Dialect, depth: usize) -> String {
    let link = |level: usize| structure(dialect, [named(dialect, &format!("t{}", level - 1))]);
    let aliases: Vec<_> = (1..depth - 1).map(|level| (format!("t{level}"), link(level))).collect();
    metadata(dialect, &aliases, &link(depth - 1))
}

fn check(text: &str) -> Report {
    Checker::new().check(Input::new("metadata", text))
}

#[track_caller]
fn assert_refused(report: &Report, limit: &str) {
    assert!(report.errors() == 1 && report.to_string().contains(limit), "{report}");
}

/// Everything that the library can do with valid metadata whose record is one byte.
fn use_fully(text: &str) {
    let trace = Checker::new().load(Input::new("metadata", text)).unwrap().trace_class;
    for dialect in DIALECTS {
        let converted = Checker::new()
            .convert(Input::new("metadata", text), dialect, Spacing::Compact)
            .unwrap();
        let new = Checker::new().load(Input::new("converted", converted.text)).unwrap().trace_class;
        assert!(!Diff::new(&trace, &new).is_breaking());
    }
    let stream = &trace.data_stream_classes[0];
    let layout = TraceLayout::new(&trace).stream(stream).record(&stream.event_record_classes[0]);
    assert!(layout.fields().count() > 0);

    let trace = Trace::in_memory(trace, [("stream", vec![7])]);
    assert_eq!(trace.events().flatten().count(), 1);
    let mut dumped = Vec::new();
    trace.dump(DumpOptions::new(DumpFormat::Json), &mut dumped).unwrap();
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(Checker::new().pack(&dumped[..], folder.path().join("packed")).unwrap().events, 1);
}

#[test]
fn field_class_depth() {
    for dialect in DIALECTS {
        for build in [nested, chained] {
            use_fully(&build(dialect, MAX_FIELD_CLASS_DEPTH));
            assert_refused(
                &check(&build(dialect, MAX_FIELD_CLASS_DEPTH + 1)),
                "MAX_FIELD_CLASS_DEPTH",
            );
            assert_refused(&check(&build(dialect, 5_000)), "_DEPTH");
        }
    }
}

#[test]
fn json_depth() {
    // The fragment and its attributes are two levels.
    let with_depth = |depth: usize| {
        let attribute = format!(
            r#":2,"attributes":{{"a":{}{}}}}}"#,
            "[".repeat(depth - 2),
            "]".repeat(depth - 2)
        );
        nested(Dialect::Ctf2, 2).replace(":2}", &attribute)
    };
    let upgraded = Checker::new().convert(
        Input::new("metadata", with_depth(MAX_JSON_DEPTH)),
        Dialect::Ctf2,
        Spacing::Pretty,
    );
    assert!(!check(&upgraded.unwrap().text).has_errors());
    assert_refused(&check(&with_depth(MAX_JSON_DEPTH + 1)), "MAX_JSON_DEPTH");
}

#[test]
fn alias_expansion() {
    const WIDTH: usize = 2_000;
    for dialect in DIALECTS {
        let repeated = |alias: &str, count| structure(dialect, vec![named(dialect, alias); count]);
        let with_uses = |uses| {
            metadata(dialect, &[("row".into(), repeated("t0", WIDTH))], &repeated("row", uses))
        };
        let report = check(&with_uses(MAX_ALIAS_EXPANSION / WIDTH - 1));
        assert!(!report.has_errors(), "{report}");
        assert_refused(&check(&with_uses(MAX_ALIAS_EXPANSION / WIDTH + 1)), "MAX_ALIAS_EXPANSION");
    }
}

#[test]
fn locations_through_variants_are_not_blamed_on_aliases() {
    const OPTIONS: usize = 2_000;
    let byte = r#"{"type":"fixed-length-unsigned-integer","length":8,"byte-order":"big-endian"}"#;
    let option = |n| format!(r#"{{"selector-field-ranges":[[{n},{n}]],"field-class":{byte}}}"#);
    let options = Vec::from_iter((0..OPTIONS).map(option)).join(",");
    let variant = format!(
        r#"{{"type":"variant","selector-field-location":{{"path":["m0"]}},"options":[{options}]}}"#
    );
    let blob = r#"{"type":"dynamic-length-blob","length-field-location":{"path":["m1"]}}"#;
    let blobs = vec![blob.to_owned(); MAX_ALIAS_EXPANSION / OPTIONS + 1];
    let payload =
        structure(Dialect::Ctf2, [byte.replace('8', "16"), variant].into_iter().chain(blobs));
    assert_refused(&check(&metadata(Dialect::Ctf2, &[], &payload)), "lengths and selectors lead");
}

#[test]
fn diagnostics() {
    for dialect in DIALECTS {
        for (mistakes, omitted) in [(MAX_DIAGNOSTICS, 0), (MAX_DIAGNOSTICS + 1, 1)] {
            let members = (0..mistakes).map(|index| named(dialect, &format!("missing{index}")));
            let report = check(&metadata(dialect, &[], &structure(dialect, members)));
            assert_eq!(
                (report.errors(), report.diagnostics().len(), report.omitted()),
                (mistakes, MAX_DIAGNOSTICS, omitted)
            );
            assert_eq!(report.summary().contains("MAX_DIAGNOSTICS"), omitted > 0);
        }
    }
}

#[test]
fn misspelt_names_past_the_shown_ones_are_fixed() {
    for dialect in DIALECTS {
        let with_uses = |stem: &str| {
            let indexes = 0..=MAX_DIAGNOSTICS;
            let alias =
                |index| (format!("counter{index}"), structure(dialect, [named(dialect, "t0")]));
            let uses = indexes.clone().map(|index| named(dialect, &format!("{stem}{index}")));
            metadata(dialect, &Vec::from_iter(indexes.map(alias)), &structure(dialect, uses))
        };
        let fixed =
            Checker::new().fix(Input::new("metadata", with_uses("cuonter")), Applicability::Unsafe);
        assert_eq!(str::from_utf8(fixed.input.bytes()).unwrap(), with_uses("counter"));
    }
}

#[test]
fn metadata_bytes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_METADATA_BYTES as u64 + 1).unwrap();
    assert_refused(&Checker::new().check(Input::read(file.path()).unwrap()), "MAX_METADATA_BYTES");

    // Zeros that are never touched take no memory.
    let mut bytes = vec![0; MAX_METADATA_BYTES];
    bytes[..4].copy_from_slice(b"\xc1\x1f\xfc\xc1");
    assert_eq!(
        Checker::new().check(Input::new("metadata", bytes)).diagnostics()[0].code(),
        "not-metadata"
    );
}

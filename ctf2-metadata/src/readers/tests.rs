//! Tests the quirk table against our own findings, and against the real readers.

use std::process::{Command, Output};

use ctf2_diagnostics::{Example, Policy, Twin};
use ctf2_validate::front_end::{Document, Goal};
use ctf2_validate::{Diagnostic, Input};

use super::example_templates::{FIELDS, STATEMENTS};
use super::quirk::{Effect, Quirk, Trigger};
use super::table::quirks;
use super::{Reader, judge};
use crate::read::read;

fn input(quirk: &Quirk, twin: Twin) -> Document {
    Document::new(Input::new("metadata", quirk.example.metadata(twin))).unwrap()
}

/// The readers that take the dialect of the quirk's example, or that fail on the quirk itself.
fn readers(quirk: &Quirk) -> impl Iterator<Item = Reader> {
    let dialect = read(&input(quirk, Twin::Bad), Goal::Check, Policy::default(), ())
        .report
        .dialect()
        .unwrap();
    let of_dialect = quirks().find(|it| it.trigger == Trigger::Written(dialect));
    Reader::ALL.iter().copied().filter(move |&reader| {
        quirk.effect(reader).is_some() || of_dialect.is_none_or(|it| it.effect(reader).is_none())
    })
}

#[test]
fn each_example_is_valid_and_gives_just_its_finding() {
    let mut faults = Vec::new();
    for quirk in quirks() {
        assert!(!quirk.what.is_empty() && !quirk.help().is_empty(), "{:?}", quirk.trigger);
        for reader in readers(quirk) {
            for twin in [Twin::Bad, Twin::Mended] {
                let mut report =
                    read(&input(quirk, twin), Goal::Check, Policy::default(), ()).report;
                report.append(judge(&[reader], &input(quirk, twin)));
                let is_due = twin == Twin::Bad && quirk.effect(reader).is_some();
                let is_found =
                    report.diagnostics().iter().any(|it| it.message().contains(quirk.what));
                if (is_found, report.errors()) != (is_due, is_due.into()) {
                    faults.push(format!("{reader}, {twin:?}: {}\n{report}", quirk.what));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The messages and the helps of the findings about `text` in `frame`.
fn findings(reader: Reader, frame: &'static str, text: &'static str) -> Vec<String> {
    let input = Input::new("metadata", Example::new(frame, text, "").metadata(Twin::Bad));
    let input = Document::new(input).unwrap();
    let report = read(&input, Goal::Check, Policy::default(), ()).report;
    assert!(!report.has_errors(), "{report}");
    let report = judge(&[reader], &input);
    let line = |it: &Diagnostic| format!("{}: {}", it.message(), it.help().unwrap());
    report.diagnostics().iter().map(line).collect()
}

#[test]
fn advice_that_moves_no_bit_comes_before_a_new_wire_format() {
    let text = "clock { name = tick; freq = 10; };
        stream { event.header := struct { integer { size = 8; map = clock.tick.value; } timestamp; }; };";
    let [found] = &findings(Reader::Babeltrace2_1, STATEMENTS, text)[..] else { panic!() };
    let places =
        ["ctf2 upgrade", "timestamp_begin", "wire format"].map(|it| found.find(it).unwrap());
    assert!(places.is_sorted(), "{found}");
    assert!(!findings(Reader::Babeltrace2_1, FIELDS, "u8 x;;")[0].contains("wire format"));
}

#[test]
fn only_the_member_right_after_a_signed_tag_matters() {
    const FRAME: &str = "/* CTF 1.8 */
        typealias integer { size = 8; } := u8;
        trace { major = 1; minor = 8; byte_order = le; };
        event { name = sample; fields := struct {
        u8 n; enum : integer { size = 8; signed = true; } { A, B } tag; □ }; };";
    for (text, count) in [
        ("string s; u8 m; variant <tag> { u8 A; u8 B; } v;", 0),
        ("u8 some[n]; variant <tag> { u8 A; u8 B; } v;", 0),
        ("struct { u8 m; } s; variant <tag> { u8 A; u8 B; } v;", 0),
        ("variant <tag> { u8 A; u8 B; } v; u8 m; variant <tag> { u8 A; u8 B; } w[2];", 0),
        ("u8 m;", 0),
        ("u8 m; string s; struct { variant <tag> { u8 A; u8 B; } v; } inner;", 1),
        ("floating_point { exp_dig = 8; mant_dig = 24; } f; variant <tag> { u8 A; u8 B; } v;", 1),
    ] {
        assert_eq!(findings(Reader::Babeltrace2_1, FRAME, text).len(), count, "{text}");
    }
}

#[test]
fn an_empty_array_matters_only_if_it_alone_causes_padding() {
    const FRAME: &str = "/* CTF 1.8 */
        typealias integer { size = 8; } := u8;
        typealias integer { size = 16; align = 16; } := u16;
        trace { major = 1; minor = 8; byte_order = le; };
        event { name = sample; fields := struct { u8 n; □ }; };";
    for (text, count) in [
        ("u8 m; u16 x[n]; u8 y;", 0),
        ("u8 m[3]; u16 x[n]; u16 y[n];", 0),
        ("u16 x[n]; u16 y;", 0),
        ("u16 x[1]; u8 y;", 0),
        ("u8 m; string s; u16 x[n]; u8 y;", 1),
        ("u16 x[n]; u16 y[n]; u8 z;", 1),
        ("u16 x[2][0]; u8 y;", 1),
    ] {
        assert_eq!(findings(Reader::Babeltrace1_5, FRAME, text).len(), count, "{text}");
    }
}

#[test]
fn a_length_is_the_one_of_its_own_option() {
    let text = "enum : u8 { A, B } tag; variant <tag> {
        struct { enum : u8 { C } n; } A; struct { u8 n; u8 x[n]; } B; } v;";
    assert_eq!(findings(Reader::Babeltrace1_5, FIELDS, text), [""; 0]);
}

#[test]
fn only_an_offset_that_would_be_lost_needs_both_keys() {
    const FRAME: &str = r#"␞{"type": "preamble", "version": 2}
        ␞{"type": "clock-class", "offset-from-origin": {□}, "id": "tick", "frequency": 10}
        ␞{"type": "data-stream-class", "default-clock-class-id": "tick"}
"#;
    for (text, count) in [
        ("", 0),
        (r#""seconds": 0"#, 0),
        (r#""cycles": 3, "seconds": 0"#, 0),
        (r#""cycles": 3"#, 1),
        (r#""seconds": -3"#, 1),
    ] {
        assert_eq!(findings(Reader::TraceCompass, FRAME, text).len(), count, "{text}");
    }
}

/// For each reader that tests can run, the environment variable with the path of its program.
const PROGRAMS: [(Reader, &str); 3] = [
    (Reader::Babeltrace1_5, "BABELTRACE_1_5"),
    (Reader::Babeltrace2_0, "BABELTRACE_2_0"),
    (Reader::Babeltrace2_1, "BABELTRACE"),
];

/// What a reader made of a trace.
#[derive(Debug)]
struct Reading {
    /// `Refuses` or `Crashes`, unless it read to the end.
    failure: Option<Effect>,
    events: Vec<String>,
}

fn run(variable: &str, quirk: &Quirk, twin: Twin) -> Reading {
    let program = std::env::var_os(variable).unwrap_or_else(|| panic!("set {variable}"));
    let trace = tempfile::tempdir().unwrap();
    std::fs::write(trace.path().join("metadata"), quirk.example.metadata(twin)).unwrap();
    if let Some(data) = quirk.example.data(twin).filter(|data| !data.is_empty()) {
        // A form feed parts the files of a data stream that has several.
        let is_split = quirk.what.contains("several files");
        for (number, file) in data.split(|&byte| is_split && byte == 0x0c).enumerate() {
            std::fs::write(trace.path().join(format!("stream{number}")), file).unwrap();
        }
    }
    // Limit memory: Babeltrace 1.5 misreads a length in one example, and would ask for 16 GB.
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -v 1000000; exec "$0" "$1" --clock-seconds --no-delta"#]);
    let Output { status, stdout, stderr } =
        command.arg(program).arg(trace.path()).output().unwrap();
    // Babeltrace 1.5 prints some errors among the events, and exits with 0 after others.
    let is_error = |line: &str| line.starts_with("[error]");
    let [stdout, stderr] = [&stdout, &stderr].map(|it| String::from_utf8_lossy(it));
    let failure = match status.code() {
        None => Some(Effect::Crashes),
        Some(0) if !stderr.lines().any(is_error) => None,
        Some(_) => Some(Effect::Refuses),
    };
    Reading { failure, events: stdout.lines().filter(|it| !is_error(it)).map(Into::into).collect() }
}

#[test]
#[ignore = "needs Babeltrace 1.5, 2.0 and 2.1"]
fn each_reader_does_what_the_table_says() {
    let mut faults = Vec::new();
    for quirk in quirks() {
        let takers = Vec::from_iter(readers(quirk));
        for (reader, variable) in PROGRAMS.iter().filter(|it| takers.contains(&it.0)) {
            let [bad, mended] = [Twin::Bad, Twin::Mended].map(|twin| run(variable, quirk, twin));
            let holds = match quirk.effect(*reader) {
                Some(Effect::Misreads) => !bad.events.is_empty() && bad.events != mended.events,
                Some(Effect::Refuses) if !bad.events.is_empty() => false,
                effect => bad.failure == effect,
            };
            if !holds || mended.failure.is_some() {
                faults.push(format!("{reader}: {}: {bad:?}, mended {mended:?}", quirk.what));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

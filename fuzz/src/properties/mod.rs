//! What must hold for any input, one function to a fuzz target.
//!
//! The conformance tests include this module, and run it on their cases and on `findings`.

mod data_streams;
mod editing;
mod project;

use ctf2::diagnostics::Applicability;
use ctf2::diff::Diff;
use ctf2::layout::TraceLayout;
use ctf2::model::Metadata;
use ctf2::resolved::TraceClass;
use ctf2::{Checker, Converted, Dialect, Input, Report, Spacing};

pub use self::data_streams::{data, extract, pack, resync};
pub use self::editing::edits;
pub use self::project::project;

/// TSDL.
pub fn tsdl(input: &[u8]) {
    metadata_in(Dialect::Tsdl, input);
}

/// Ratified CTF 2 and its drafts.
pub fn ratified(input: &[u8]) {
    metadata_in(Dialect::Ctf2, input);
    // serde and the front end are two readers of one syntax.
    match (Metadata::from_bytes(input), convert(input, Dialect::Ctf2)) {
        (Ok(model), Ok(upgraded)) if !has_workaround(input, &upgraded.text) => {
            assert_eq!(model.to_text(Spacing::Pretty).unwrap(), upgraded.text)
        }
        (Err(error), Ok(Converted { report, .. })) if report.dialect() == Some(Dialect::Ctf2) => {
            assert!(report.warnings() > 0, "only serde refuses this: {error}");
        }
        _ => {}
    }
}

/// Whether the upgrade of `input` added something for readers, or left a header out.
fn has_workaround(input: &[u8], upgraded: &str) -> bool {
    let headers = |text| {
        let streams = load(text).map(|trace| trace.data_stream_classes).unwrap_or_default();
        streams.iter().filter(|stream| stream.event_record_header.is_some()).count()
    };
    upgraded.contains("ctf2-toolkit,2026/readers") || headers(input) > headers(upgraded.as_bytes())
}

/// The CTF 2 proposal.
pub fn proposal(input: &[u8]) {
    metadata_in(Dialect::Proposal, input);
}

/// Metadata packets.
pub fn packets(input: &[u8]) {
    if input.starts_with(b"\x57\x1d\xd1\x75") || input.starts_with(b"\x75\xd1\x1d\x57") {
        _ = Metadata::from_bytes(input);
        conversions(input, &check(input));
    }
}

/// Metadata in any dialect: fixes come to an end, and the safe ones keep the meaning.
pub fn fixes(input: &[u8]) {
    let fix = |input: &[u8], most| {
        Checker::new().fix(Input::new("metadata", input), most).input.bytes().to_vec()
    };
    let [safe, _] = [Applicability::Safe, Applicability::Unsafe].map(|most| {
        let fixed = fix(input, most);
        let [once, twice] = [&fixed, &fix(&fixed, most)].map(|it| it.escape_ascii().to_string());
        assert_eq!(once, twice, "a second run finds more to fix");
        fixed
    });
    if safe != input
        && let Ok(before) = convert(input, Dialect::Ctf2)
    {
        let after = convert(&safe, Dialect::Ctf2).expect("a safe fix stops the upgrade");
        assert_eq!(before.text, after.text, "a safe fix changes the meaning");
    }
}

fn metadata_in(dialect: Dialect, input: &[u8]) {
    let report = check(input);
    if report.dialect() != Some(dialect) {
        return;
    }
    // A check keeps less than a load does, but must say the same. A proposal may not load.
    if dialect != Dialect::Proposal {
        let loaded = Checker::new().load(Input::new("metadata", input));
        assert_eq!(loaded.map_or_else(|it| it, |it| it.report).to_string(), report.to_string());
    }
    conversions(input, &report);
}

/// Whatever is written passes `check`, and an upgrade is final and means the same.
fn conversions(input: &[u8], report: &Report) {
    let upgraded = match convert(input, Dialect::Ctf2) {
        Ok(upgraded) => upgraded.text,
        Err(refusal) => {
            assert!(refusal.has_errors(), "refused for no reason");
            assert!(report.has_errors() || report.dialect() != Some(Dialect::Ctf2), "{refusal}");
            return;
        }
    };
    let new = load(upgraded.as_bytes()).expect("the upgrade does not pass `check`");
    assert_eq!(convert(upgraded.as_bytes(), Dialect::Ctf2).unwrap().text, upgraded);
    assert_eq!(
        Metadata::from_bytes(upgraded.as_bytes()).unwrap().to_text(Spacing::Pretty).unwrap(),
        upgraded
    );
    if let (Ok(old), Some(Dialect::Ctf2 | Dialect::Tsdl)) = (load(input), report.dialect()) {
        assert!(!is_breaking(&old, &new), "the upgrade means something else");
    }
    lay_out(&new);
    for dialect in [Dialect::Proposal, Dialect::Tsdl] {
        if let Ok(converted) = convert(input, dialect) {
            let report = check(converted.text.as_bytes());
            assert!(!report.has_errors(), "{}\n{report}", converted.text);
            if converted.report.diagnostics().is_empty() {
                let back = load(converted.text.as_bytes()).unwrap();
                // A proposal keeps tags that its upgrade loses, so compare it with itself.
                let is_kept = dialect == Dialect::Proposal && report.dialect() == Some(dialect);
                let before = if is_kept { &load(input).unwrap() } else { &new };
                assert!(!is_breaking(before, &back), "{dialect} means something else");
            }
        }
    }
}

/// A clock that restarts is left aside: the upgrade warns of that, and cannot prevent it.
fn is_breaking(old: &TraceClass, new: &TraceClass) -> bool {
    Diff::allowing(old, new, &["clock-restart-changed"]).is_breaking()
}

fn convert(input: &[u8], to: Dialect) -> Result<Converted, Report> {
    Checker::new().convert(Input::new("metadata", input), to, Spacing::Pretty)
}

fn check(input: &[u8]) -> Report {
    let report = Checker::new().check(Input::new("metadata", input));
    for diagnostic in report.diagnostics() {
        assert!(!diagnostic.to_string().contains(char::is_control));
        let place = diagnostic.place();
        assert_eq!(place.source().is_some(), place.end().is_some());
    }
    report
}

fn load(metadata: &[u8]) -> Result<TraceClass, Report> {
    Ok(Checker::new().load(Input::new("metadata", metadata))?.trace_class)
}

fn lay_out(trace: &TraceClass) {
    for stream in &trace.data_stream_classes {
        let layout = TraceLayout::new(trace).stream(stream);
        for event in &stream.event_record_classes {
            assert_eq!(layout.record(event).size(), layout.record_size(event));
        }
    }
}

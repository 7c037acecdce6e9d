//! Holds the table against our own findings, and against the real readers.

use std::process::{Command, Output};

use ctf2_validate::Input;
use ctf2_validate::internal::{Goal, Policy, Twin};

use super::Reader;
use super::judge;
use super::quirk::{Effect, Quirk, Trigger};
use super::table::quirks;
use crate::read::run as read;

fn input(quirk: &Quirk, twin: Twin) -> Input {
    Input::new("metadata", quirk.example.metadata(twin))
}

/// The readers that take the dialect of the quirk's example, or of which the quirk speaks.
pub(super) fn readers(quirk: &Quirk) -> impl Iterator<Item = Reader> {
    let dialect =
        read(input(quirk, Twin::Bad), Goal::Check, Policy::default()).report.dialect().unwrap();
    let of_dialect = quirks().find(|it| it.trigger == Trigger::Written(dialect));
    Reader::ALL.iter().copied().filter(move |&reader| {
        quirk.effect(reader).is_some() || of_dialect.is_none_or(|it| it.effect(reader).is_none())
    })
}

#[test]
fn each_example_is_valid_and_gives_just_its_finding() {
    let mut faults = Vec::new();
    for quirk in quirks() {
        for reader in readers(quirk) {
            for twin in [Twin::Bad, Twin::Mended] {
                let mut report = read(input(quirk, twin), Goal::Check, Policy::default()).report;
                report.append(judge(&[reader], input(quirk, twin)));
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

fn run(reader: Reader, quirk: &Quirk, twin: Twin) -> Output {
    let variable = match reader {
        Reader::Babeltrace2_0 => "BABELTRACE_2_0",
        Reader::Babeltrace2_1 => "BABELTRACE",
    };
    let program = std::env::var_os(variable).unwrap_or_else(|| panic!("set {variable}"));
    let trace = tempfile::tempdir().unwrap();
    std::fs::write(trace.path().join("metadata"), quirk.example.metadata(twin)).unwrap();
    if let Some(data) = quirk.example.data(twin).filter(|data| !data.is_empty()) {
        std::fs::write(trace.path().join("stream"), data).unwrap();
    }
    Command::new(program).arg(trace.path()).args(["--clock-cycles", "--no-delta"]).output().unwrap()
}

#[test]
#[ignore = "needs Babeltrace 2.0 and 2.1"]
fn each_reader_does_what_the_table_says() {
    let mut faults = Vec::new();
    for quirk in quirks() {
        for reader in readers(quirk) {
            let [bad, mended] = [Twin::Bad, Twin::Mended].map(|twin| run(reader, quirk, twin));
            let holds = match quirk.effect(reader) {
                None => bad.status.success(),
                Some(Effect::Refuses) => bad.status.code() == Some(1) && bad.stdout.is_empty(),
                Some(Effect::Crashes) => bad.status.code().is_none(),
                Some(Effect::Misreads) => !bad.stdout.is_empty() && bad.stdout != mended.stdout,
            };
            if !holds || !mended.status.success() {
                faults.push(format!(
                    "{reader}: {}: {}, mended {}",
                    quirk.what, bad.status, mended.status
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

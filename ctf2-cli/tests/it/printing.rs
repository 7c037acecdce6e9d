//! Every product, against a standard output that is full or closed.

use std::process::Stdio;

use crate::support::{Run, Scratch};

/// Each with the exit status that it has when all goes well.
const PRINTERS: &[(&str, i32)] = &[
    ("check --format short mistakes.tsdl", 1),
    ("check --format json mistakes.tsdl", 1),
    ("check --format github mistakes.tsdl", 1),
    ("check --format sarif blinky", 0),
    ("upgrade blinky", 0),
    ("convert --to proposal --allow clock-restarts blinky", 0),
    ("convert --to tsdl blinky", 0),
    ("show blinky", 0),
    ("show --format json blinky", 0),
    ("show --format html blinky", 0),
    ("diff blinky blinky", 0),
    ("diff --format json motor.tsdl motor-next.tsdl", 1),
    ("dump blinky", 0),
    ("dump --format jsonl blinky", 0),
    ("dump --format json blinky", 0),
    ("schema", 0),
    ("explain", 0),
    ("explain unknown-alias", 0),
    ("completions bash", 0),
    ("man", 0),
    ("--help", 0),
    ("--version", 0),
];

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_an_error() {
    let scratch = Scratch::with_samples();
    for (arguments, _) in PRINTERS {
        let full = std::fs::File::create("/dev/full").unwrap();
        let run = Run::from(scratch.command(arguments).stdout(full).output().unwrap());
        assert_eq!(run.status, Some(2), "{arguments}");
        run.says("cannot write to standard output");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly_and_keeps_the_verdict() {
    let scratch = Scratch::with_samples();
    for &(arguments, status) in PRINTERS {
        let run = Run::from(scratch.command(arguments).stdout(closed_pipe()).output().unwrap());
        assert_eq!((run.status, &*run.stderr), (Some(status), ""), "{arguments}");
    }
}

#[test]
fn a_closed_standard_error_stops_no_work() {
    let scratch = Scratch::with_samples();
    let status = |arguments| scratch.command(arguments).stderr(closed_pipe()).status().unwrap();
    assert_eq!(status("check mistakes.tsdl").code(), Some(1));
    assert!(status("upgrade --in-place blinky drifted").success());
    assert!(scratch.read("drifted/metadata").starts_with('\x1e'));
    assert!(status("pack beacon.json -o beacon").success());
}

//! Data that is apart from its metadata: files, pipes, and files that grow.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Run, Scratch};

const METADATA: &str = "--metadata firmware/rtos.tsdl --append firmware/events.tsdl";

#[cfg(unix)]
#[test]
fn a_pipe_reads_as_its_file_does() {
    let scratch = Scratch::with_samples();
    for command in [
        "dump --resync",
        "dump",
        "stats --resync",
        "check --data --format json",
        "dump --format json --resync",
    ] {
        let from_file = scratch
            .run_in_shell("cp firmware/noisy.bin stdin", &format!("{command} {METADATA} stdin"))
            .exits(1);
        let from_pipe =
            scratch.run_in_shell("true", &format!("{command} {METADATA} - < stdin")).exits(1);
        assert_eq!(from_pipe.stdout.replace("<stdin>", "stdin"), from_file.stdout, "{command}");
        assert_eq!(from_pipe.stderr.replace("<stdin>", "stdin"), from_file.stderr, "{command}");
    }
}

/// A held-back event would block this test for ever, so each read shows that none is.
#[test]
fn each_event_is_printed_as_soon_as_it_is_whole() {
    let scratch = Scratch::with_samples();
    let capture = fs::read(scratch.path("firmware/capture.bin")).unwrap();
    for source in ["-", "--resync -", "--follow growing"] {
        scratch.write("growing", "");
        let command = format!("dump --limit 3 {METADATA} {source}");
        let mut child = scratch.command(&command).stdin(Stdio::piped()).spawn().unwrap();
        let mut board: Box<dyn Write> = match source.ends_with('-') {
            true => Box::new(child.stdin.take().unwrap()),
            false => {
                Box::new(fs::File::options().append(true).open(scratch.path("growing")).unwrap())
            }
        };
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        for (range, name) in [(0..5, "isr_enter"), (5..11, "door"), (11..16, "isr_exit")] {
            capture[range].chunks(3).for_each(|piece| board.write_all(piece).unwrap());
            assert!(lines.next().unwrap().unwrap().contains(name), "{source}");
        }
        assert!(child.wait().unwrap().success(), "{source}");
    }
}

#[cfg(unix)]
#[test]
fn a_fifo_is_read_when_it_is_named_and_told_of_when_it_is_not() {
    let scratch = Scratch::with_samples();
    let before = "mkfifo blinky/port; (cat blinky/stream > blinky/port &)";
    let run = scratch.run_in_shell(before, "dump --metadata blinky/metadata blinky/port").exits(0);
    assert_eq!(run.stdout.lines().count(), 5);
    for command in ["dump", "check --data --format json"] {
        scratch.run(&format!("{command} blinky")).exits(0).says("passed over blinky/port");
    }
}

#[test]
fn an_upgrade_is_verified_on_a_capture_that_it_never_replaces() {
    let scratch = Scratch::with_samples();
    let upgrade = format!("upgrade --verify {METADATA} firmware/capture.bin");
    scratch.run(&upgrade).exits(0).says("3 events decode the same");
    scratch.run(&format!("{upgrade} -o firmware/capture.bin")).exits(2).says("would be lost");
}

#[test]
fn a_capture_without_its_metadata_is_told_the_way() {
    let scratch = Scratch::with_samples();
    scratch.run("dump firmware/capture.bin").exits(2).says("--metadata FILE");
    scratch.run("dump --metadata - -").exits(2).says("only one path can be standard input");
    scratch.run("dump --metadata motor.tsdl firmware").exits(2).says("is a folder");
}

#[test]
fn a_damaged_capture_becomes_a_clean_trace_once() {
    let scratch = Scratch::with_samples();
    let extract = format!("extract --resync {METADATA} firmware/noisy.bin -o clean");
    scratch.run(&extract).exits(1).says("clean: 1 stream, 1 packet, 36 events");
    scratch.run("check --data clean").exits(0);
    scratch.run(&extract).exits(2).says("exists already");
    assert_eq!(scratch.list("clean"), ["metadata", "noisy.bin"]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_the_data_and_not_the_report() {
    let scratch = Scratch::with_samples();
    let mut child = scratch
        .command(&format!("dump --resync --follow {METADATA} firmware/noisy.bin"))
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    assert!(
        scratch
            .program("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(lines.count(), 37);
    Run::from(child.wait_with_output().unwrap()).exits(1).says("battery low");
}

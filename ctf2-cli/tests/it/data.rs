//! `check --data`, `upgrade --verify` and `dump`.

use std::fs;
use std::io::Read;

use crate::support::{Run, Scratch};

/// Adds the trace `long`, whose dump is far more than a pipe holds.
pub(crate) fn with_long_trace() -> Scratch {
    let scratch = Scratch::with_samples();
    let stream = fs::read(scratch.path("blinky/stream")).unwrap();
    scratch.write("long/metadata", scratch.read("blinky/metadata"));
    scratch.write("long/stream", stream[64..].repeat(3000));
    scratch
}

#[test]
fn check_ends_with_counts_and_shows_no_bar_in_a_pipe() {
    let run = Scratch::with_samples().run("check --data blinky").exits(0);
    assert!(run.stderr.ends_with("0 warnings; 1 stream, 2 packets, 5 events\n"), "{}", run.stderr);
    assert_eq!(run.stderr.lines().count(), 1);
}

#[test]
fn a_fault_of_the_data_has_its_file_its_offset_and_a_line_of_the_metadata() {
    let scratch = Scratch::with_samples();
    scratch.run("check drifted").exits(0);
    let found = scratch.run("check --data --format json drifted").exits(1).json_lines();
    assert_eq!(found[0]["code"], "unknown-event-id");
    assert_eq!(found[0]["file"], "drifted/stream");
    assert!(found[0]["byte_offset"].is_u64() && found[0]["related"][0]["line"].is_u64());
}

#[test]
fn warnings_about_data_can_be_allowed_or_denied() {
    let scratch = with_long_trace();
    scratch.run("check --data long").exits(0).says("clock-goes-back");
    scratch.run("check --data --deny-warnings long").exits(1);
    scratch.run("check --data --deny-warnings --allow clock-goes-back long").exits(0);
}

#[test]
fn hidden_files_and_folders_are_no_data_streams() {
    let scratch = Scratch::with_samples();
    scratch.write("blinky/.notes", "hello").write("blinky/index/stream.idx", "hello");
    scratch.run("check --data blinky/metadata").exits(0).says("1 stream,");
}

#[cfg(unix)]
#[test]
fn a_link_is_a_data_stream_and_must_lead_to_a_file() {
    let scratch = Scratch::with_samples();
    std::os::unix::fs::symlink("stream", scratch.path("blinky/twin")).unwrap();
    scratch.run("check --data blinky").exits(0).says("2 streams,");
    for target in ["nowhere", "link"] {
        std::os::unix::fs::symlink(target, scratch.path("blinky/link")).unwrap();
        for command in ["check --data", "upgrade --verify", "dump"] {
            scratch.run(&format!("{command} blinky")).exits(2).says("blinky/link");
        }
        std::fs::remove_file(scratch.path("blinky/link")).unwrap();
    }
}

#[test]
fn data_needs_a_trace_folder() {
    let scratch = Scratch::with_samples();
    scratch.write("copy.tsdl", scratch.read("blinky/metadata"));
    for command in ["check --data", "upgrade --verify", "dump"] {
        scratch.run(&format!("{command} copy.tsdl")).exits(2).says("give a trace folder");
    }
}

#[test]
fn verify_says_how_much_it_compared() {
    let scratch = Scratch::with_samples();
    let before = scratch.run("dump blinky").stdout;
    scratch.run("upgrade --verify --in-place blinky").exits(0).says("5 events decode the same");
    assert!(scratch.read("blinky/metadata").starts_with('\x1e'));
    assert_eq!(scratch.run("dump blinky").stdout, before);
}

#[test]
fn verify_writes_nothing_on_a_difference_or_a_fault() {
    let (scratch, example) =
        (Scratch::with_samples(), ctf2::rule("meaning-changes").unwrap().example());
    scratch.write("clock/metadata", example.metadata(ctf2::diagnostics::Twin::Bad));
    scratch.write("clock/stream", example.data(ctf2::diagnostics::Twin::Bad).unwrap());
    for (trace, code) in [("clock", "meaning-changes"), ("drifted", "unknown-event-id")] {
        scratch.run(&format!("upgrade --verify {trace} -o new")).exits(1).says(code);
        scratch.run(&format!("upgrade --verify --in-place {trace}")).exits(1).says(code);
        assert_eq!(scratch.list(trace), ["metadata", "stream"]);
        assert!(!scratch.path("new").exists());
    }
}

#[test]
fn dump_prints_the_events_before_a_fault() {
    let run = Scratch::with_samples()
        .run("dump --format jsonl drifted")
        .exits(1)
        .says("unknown-event-id");
    assert_eq!(run.json_lines()[0]["name"], "boot");
}

#[test]
fn dump_takes_cycles_and_times() {
    let scratch = Scratch::with_samples();
    let events =
        scratch.run("dump --format jsonl --begin 750 --end 1s blinky").exits(0).json_lines();
    assert_eq!(events.iter().map(|it| &it["cycles"]).collect::<Vec<_>>(), [750, 1000]);
    assert_eq!(scratch.run("dump --begin -1s blinky").exits(0).stdout.lines().count(), 5);
    scratch.run("dump --begin noon blinky").exits(2).says("expected cycles");
    scratch.run("dump --begin 2s --end 1s blinky").exits(2).says("later than");
}

#[test]
fn a_closed_pipe_ends_a_dump_quietly() {
    let scratch = with_long_trace();
    for format in ["text", "jsonl", "json"] {
        let mut child = scratch.command(&format!("dump --format {format} long")).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_dump_to_a_full_disk_is_an_error() {
    let output = Scratch::with_samples()
        .command("dump blinky")
        .stdout(fs::File::create("/dev/full").unwrap())
        .output();
    Run::from(output.unwrap()).exits(2).says("cannot write to standard output");
}

#[cfg(unix)]
#[test]
fn thousands_of_files_take_few_descriptors() {
    let scratch = Scratch::with_samples();
    let stream = fs::read(scratch.path("blinky/stream")).unwrap();
    (1..2000).for_each(|index| _ = scratch.write(format!("blinky/cpu{index}"), &stream));
    let run = |arguments| scratch.run_in_shell("ulimit -n 32", arguments).exits(0);
    run("check --data blinky").says("2000 streams, 4000 packets, 10000 events");
    let events = run("dump --format jsonl blinky").json_lines();
    assert!(events.len() == 10_000 && events.is_sorted_by_key(|it| it["cycles"].as_u64()));
}

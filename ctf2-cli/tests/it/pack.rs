//! `pack`, against every way in which a file system can fail it.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::Stdio;
use std::time::Duration;

use crate::data::with_long_trace;
use crate::support::{Run, Scratch};

const PACK: &str = "pack trace.json -o out/trace";

fn with_document() -> Scratch {
    let scratch = with_long_trace();
    scratch.write("trace.json", scratch.run("dump --format json long").exits(0).stdout);
    fs::create_dir(scratch.path("out")).unwrap();
    scratch
}

#[track_caller]
fn assert_whole(scratch: &Scratch) {
    assert_eq!(scratch.list("out/trace"), ["metadata", "stream"]);
    for name in ["metadata", "stream"] {
        let read = |folder| fs::read(scratch.path(folder).join(name)).unwrap();
        assert!(read("out/trace") == read("long"), "{name} differs");
    }
}

#[test]
fn writes_the_same_files_from_a_file_or_a_pipe() {
    let scratch = with_document();
    scratch.run(PACK).exits(0).says("out/trace: 1 stream, 3000 packets, 6000 events");
    assert_whole(&scratch);
    fs::remove_dir_all(scratch.path("out/trace")).unwrap();
    scratch.run_with_input("pack - -o out/trace/", &scratch.read("trace.json")).exits(0);
    assert_whole(&scratch);
}

#[test]
fn a_bad_value_late_in_the_input_leaves_nothing() {
    let scratch = with_document();
    let text = scratch.read("trace.json");
    let (before, after) = text.rsplit_once("\"pin\":13").unwrap();
    scratch.write("trace.json", format!("{before}\"pin\":300{after}"));
    scratch.run(PACK).exits(1).says("`.streams[0].packets[2999].events[1].payload.pin`");
    assert!(scratch.list("out").is_empty());
}

#[test]
fn nothing_that_exists_is_replaced_or_written_through() {
    let scratch = with_document();
    scratch.write("out/file", "kept").write("out/full/metadata", "kept");
    fs::create_dir(scratch.path("out/empty")).unwrap();
    symlink("empty", scratch.path("out/link")).unwrap();
    symlink("nowhere", scratch.path("out/dangling")).unwrap();
    let before = scratch.list("out");
    for name in ["file", "full", "empty", "link", "link/", "dangling", "dangling/", ".", "empty/.."]
    {
        scratch.run(&format!("pack trace.json -o out/{name}")).exits(2).says("exists already");
    }
    assert_eq!(scratch.list("out"), before);
    assert!(scratch.list("out/empty").is_empty());
    assert_eq!([scratch.read("out/file"), scratch.read("out/full/metadata")], ["kept"; 2]);
}

#[test]
fn a_missing_input_or_parent_is_named() {
    let scratch = with_document();
    scratch.run("pack absent.json -o new").exits(2).says("cannot read absent.json");
    scratch.run("pack trace.json -o absent/new").exits(2).says("cannot create absent/new");
}

#[test]
fn a_read_only_folder_is_an_error_that_names_the_trace() {
    let scratch = with_document();
    scratch.run_with_read_only("out", PACK).exits(2).says("cannot create out/trace");
    assert!(scratch.list("out").is_empty());
}

#[test]
fn a_full_disk_leaves_nothing() {
    let scratch = with_document();
    scratch
        .run_in_shell("trap '' XFSZ; ulimit -f 4", PACK)
        .exits(2)
        .says("cannot create out/trace/stream");
    assert!(scratch.list("out").is_empty());
}

/// Starts a run that has written part of its data, and waits for the rest of its input.
fn start(scratch: &Scratch, text: &[u8]) -> std::process::Child {
    let drafts = scratch.list("out").len();
    let mut child = scratch.command("pack - -o out/trace").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(text).unwrap();
    while scratch.list("out").len() == drafts {
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn a_kill_leaves_no_trace_and_no_obstacle() {
    let scratch = with_document();
    let text = scratch.read("trace.json");
    for length in [10, text.len() / 2, text.len()] {
        let mut child = start(&scratch, &text.as_bytes()[..length]);
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    for name in scratch.list("out") {
        assert!(name.starts_with('.') && !scratch.path("out").join(name).join("metadata").exists());
    }
    scratch.run(PACK).exits(0);
    assert_whole(&scratch);
}

#[test]
fn of_two_runs_at_once_one_wins_whole() {
    let scratch = with_document();
    let text = scratch.read("trace.json");
    let mut children = [(); 2].map(|()| start(&scratch, text.as_bytes()));
    children.iter_mut().for_each(|child| drop(child.stdin.take()));
    let mut runs = children.map(|child| Run::from(child.wait_with_output().unwrap()));
    runs.sort_by_key(|run| run.status);
    let [winner, loser] = runs;
    winner.exits(0);
    loser.exits(2).says("exists already");
    assert_eq!(scratch.list("out"), ["trace"]);
    assert_whole(&scratch);
}

#[test]
fn a_fault_in_a_file_has_its_line() {
    let scratch = Scratch::new();
    scratch.write("trace.json", "{\n\"format\": \"ctf2-trace\",\n\"version\": 1,,\n}");
    scratch.run("pack trace.json -o out").exits(1).says("trace.json:3, before byte 39");
}

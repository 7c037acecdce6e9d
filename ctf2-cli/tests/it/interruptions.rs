//! `check --fix`, `init`, `generate` and `extract`, against a full disk, a kill and runs at once.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::time::Instant;

use crate::data::with_long_trace;
use crate::support::{Run, Scratch};

const FIX: &str = "check --fix";
const INIT: &str = "init new";
const GENERATE: &str = "generate --lang c new.tsdl -o out";
const EXTRACT: &str = "extract long -o part";
const WRITERS: [&str; 4] = [FIX, INIT, GENERATE, EXTRACT];

/// No file can grow past 8 blocks. Of each set of files, the first fits and a later one does not.
const SMALL_DISK: &str = "ulimit -c 0; ulimit -f 8";

const TRACE: &str = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };";

fn prepared(arguments: &str) -> Scratch {
    let scratch = if arguments == EXTRACT { with_long_trace() } else { Scratch::new() };
    let event = |name| format!("event {{ name = {name}; fields := struct {{ string s; }}; }};");
    if arguments == FIX {
        let slip = |text: &str| text.replacen("; }", " }", 1);
        scratch.write("ctf2.toml", "[[metadata]]\nfiles = ['a.tsdl', 'b.tsdl']");
        scratch.write("a.tsdl", slip(TRACE));
        scratch.write("b.tsdl", slip(&event("e")) + &"\n".repeat(100_000));
    } else if arguments == GENERATE {
        scratch.write("old.tsdl", TRACE.to_owned() + &event("old"));
        scratch.write("new.tsdl", TRACE.to_owned() + &event("new"));
        scratch.run(&GENERATE.replace("new", "old")).exits(0);
    }
    scratch
}

fn small_disk(arguments: &str) -> &str {
    if arguments == INIT { "ulimit -c 0; ulimit -f 1" } else { SMALL_DISK }
}

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn all_files(scratch: &Scratch) -> Files {
    let root = scratch.path("");
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|it| it.unwrap().into_path());
    let read = |it: PathBuf| (it.strip_prefix(&root).unwrap().into(), fs::read(&it).unwrap());
    paths.filter(|it| it.is_file()).map(read).collect()
}

fn visible_files(scratch: &Scratch) -> Files {
    let mut files = all_files(scratch);
    files.retain(|path, _| !path.iter().any(|it| it.as_encoded_bytes().starts_with(b".")));
    files
}

fn finished(arguments: &str) -> Files {
    let scratch = prepared(arguments);
    scratch.run(arguments).exits(0);
    all_files(&scratch)
}

#[test]
fn a_full_disk_changes_no_file_of_a_set() {
    for (arguments, file) in
        WRITERS.into_iter().zip(["b.tsdl", "new/metadata.tsdl", "out/ctf.c", "part/stream"])
    {
        let scratch = prepared(arguments);
        let before = all_files(&scratch);
        let limit = format!("trap '' XFSZ; {}", small_disk(arguments));
        scratch.run_in_shell(&limit, arguments).exits(2).says(&format!("{file}: File too large"));
        assert!(all_files(&scratch) == before, "{arguments}");
    }
}

#[test]
fn a_kill_in_mid_write_changes_no_file_and_leaves_no_obstacle() {
    for arguments in WRITERS {
        let scratch = prepared(arguments);
        let before = all_files(&scratch);
        assert_eq!(scratch.run_in_shell(small_disk(arguments), arguments).status, None);
        assert!(visible_files(&scratch) == before, "{arguments}");
        scratch.run(arguments).exits(0);
        assert!(visible_files(&scratch) == finished(arguments), "{arguments}");
    }
}

#[test]
fn a_kill_at_any_moment_leaves_whole_files_and_a_rerun_finishes() {
    for arguments in WRITERS {
        let scratch = prepared(arguments);
        let (before, start) = (all_files(&scratch), Instant::now());
        scratch.run(arguments).exits(0);
        let (duration, after) = (start.elapsed(), all_files(&scratch));
        for step in 0..10 {
            let scratch = prepared(arguments);
            let mut child = scratch.command(arguments).spawn().unwrap();
            std::thread::sleep(duration * (4 + step) / 12);
            child.kill().and_then(|()| child.wait()).unwrap();
            let found = visible_files(&scratch);
            for (path, content) in &found {
                assert!([before.get(path), after.get(path)].contains(&Some(content)), "{path:?}");
            }
            if found != after {
                scratch.run(arguments).exits(0);
            }
            assert!(visible_files(&scratch) == after, "{arguments}");
        }
    }
}

#[test]
fn a_rerun_finishes_a_set_of_which_only_the_first_file_was_written() {
    for (arguments, first) in
        [(FIX, "a.tsdl"), (INIT, "new/metadata.tsdl"), (GENERATE, "out/ctf.h")]
    {
        let (scratch, after) = (prepared(arguments), finished(arguments));
        scratch.write(first, &after[&PathBuf::from(first)]).run(arguments).exits(0);
        assert!(all_files(&scratch) == after, "{arguments}");
    }
}

/// Babeltrace searches hidden folders too.
#[test]
fn a_killed_extract_leaves_no_file_named_metadata() {
    let scratch = Scratch::with_samples();
    scratch.write("blinky/metadata", scratch.read("blinky/metadata") + &"\n".repeat(100_000));
    let count = || all_files(&scratch).keys().filter(|it| it.ends_with("metadata")).count();
    let before = count();
    assert_eq!(scratch.run_in_shell(SMALL_DISK, "extract blinky -o part").status, None);
    assert_eq!(count(), before);
}

fn at_once(scratch: &Scratch, all: [&str; 4]) -> [Run; 4] {
    let children = all.map(|arguments| scratch.command(arguments).spawn().unwrap());
    children.map(|child| child.wait_with_output().unwrap().into())
}

#[test]
fn runs_at_once_leave_what_one_would() {
    for arguments in WRITERS {
        let scratch = prepared(arguments);
        let mut runs = at_once(&scratch, [arguments; 4]);
        runs.sort_by_key(|it| it.status);
        for (index, run) in runs.into_iter().enumerate() {
            match arguments {
                INIT | EXTRACT if index > 0 => run.exits(2).says("exists already"),
                _ => run.exits(0),
            };
        }
        assert!(all_files(&scratch) == finished(arguments), "{arguments}");
    }
}

#[test]
fn tracers_that_are_generated_at_once_are_not_mixed() {
    let (scratch, old) = (prepared(GENERATE), GENERATE.replace("new", "old"));
    for _ in 0..10 {
        fs::remove_dir_all(scratch.path("out")).unwrap();
        for run in at_once(&scratch, [GENERATE, &old, GENERATE, &old]) {
            run.exits(0);
        }
        let is_new = |name| scratch.read(name).contains("ctf_trace_new");
        assert_eq!(is_new("out/ctf.h"), is_new("out/ctf.c"));
    }
}

#[test]
fn what_is_no_regular_file_is_not_replaced_and_stops_its_set() {
    let scratch = prepared(GENERATE);
    fs::remove_file(scratch.path("out/ctf.c")).unwrap();
    fs::create_dir(scratch.path("out/folder")).unwrap();
    symlink("folder", scratch.path("out/ctf.c")).unwrap();
    let before = all_files(&scratch);
    scratch.run(GENERATE).exits(2).says("out/ctf.c: it is no regular file");
    assert!(all_files(&scratch) == before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_fix_through_a_descriptor_replaces_the_text() {
    let scratch = prepared(FIX);
    fs::remove_file(scratch.path("ctf2.toml")).unwrap();
    scratch.run_in_shell("true", "check --fix /dev/fd/3 3<a.tsdl").exits(0);
    assert_eq!(scratch.read("a.tsdl"), TRACE);
}

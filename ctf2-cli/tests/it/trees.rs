//! Folders of traces.

use std::fs;

use crate::support::Scratch;

#[test]
fn a_tree_and_its_traces_read_the_same() {
    let scratch = Scratch::with_samples();
    let whole = scratch.run("dump session").exits(0).stdout;
    assert_eq!(
        scratch.run("dump session/chunk-1 session/chunk-0/metadata session").exits(0).stdout,
        whole
    );
    scratch.run("dump --format json session").exits(2).says("holds one trace");
}

#[test]
fn a_trace_folder_tells_of_the_traces_within_it() {
    let scratch = Scratch::with_samples();
    scratch.run("extract blinky -o blinky/copy").exits(0);
    let run = scratch.run("dump blinky").exits(0).says("passed over the traces in blinky/copy");
    assert_eq!(run.stdout.lines().count(), 5);
}

#[test]
fn a_fault_in_one_trace_leaves_the_others_checked() {
    let scratch = Scratch::with_samples();
    scratch.write("session/bad/metadata", scratch.read("mistakes.tsdl"));
    scratch.run("check --data session").exits(1).says("checked 3 traces: 1 error, 1 warning");
    scratch.run("dump session").exits(1).says("session/bad/metadata");
}

#[cfg(unix)]
#[test]
fn many_files_need_few_descriptors() {
    let scratch = Scratch::with_samples();
    let stream = fs::read(scratch.path("blinky/stream")).unwrap();
    for number in 0..200 {
        scratch.write(format!("many/{number}/metadata"), scratch.read("blinky/metadata"));
        scratch.write(format!("many/{number}/stream"), &stream);
    }
    let run = |command| scratch.run_in_shell("ulimit -n 40", command).exits(0);
    assert_eq!(run("dump many").stdout.lines().count(), 1000);
    run("extract many -o copy").says("1000 events");
    run("check --data copy").says("checked 200 traces: 0 errors");
}

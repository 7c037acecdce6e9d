//! `ctf2 upgrade`: where the result goes.

use crate::support::{Scratch, VALID};

/// [`VALID`], with four of the errors that have one repair.
pub(crate) const REPAIRABLE: &str = "\u{feff}[{\"type\": \"preamble\", \"version\": 2,},\r\n{\"type\": \"data-stream-class\", \"user-attributes\": {}}]";

#[test]
fn repairs_with_a_warning_each() {
    let scratch = Scratch::new();
    scratch.write("metadata", REPAIRABLE).run("check").exits(1).says("4 errors");
    let run = scratch.run("upgrade --compact .").exits(0);
    assert_eq!(run.stdout, VALID);
    assert_eq!(run.stderr.matches("warning[").count(), 4);
    assert_eq!(scratch.run("upgrade --deny-warnings .").exits(1).stdout, "");
}

#[test]
fn an_error_leaves_the_output_as_it_was() {
    let scratch = Scratch::new();
    scratch.write("bad", VALID.replace('2', "3")).write("out", "earlier");
    scratch.run("upgrade bad -o out").exits(1).says("nothing was written");
    assert_eq!(
        (scratch.read("out"), scratch.list(".")),
        ("earlier".into(), vec!["bad".into(), "out".into()])
    );
}

#[test]
fn check_says_whether_the_output_is_up_to_date() {
    let scratch = Scratch::new();
    scratch.write("in", VALID);
    scratch.run("upgrade in --check -o out").exits(1).says("out does not exist");
    scratch.run("upgrade in -o out").exits(0);
    scratch.run("upgrade in --check -o out").exits(0);
    scratch.run("upgrade in --check --compact -o out").exits(1).says("out is out of date");
    scratch.run("upgrade in --check").exits(2);
}

#[test]
fn never_overwrites_its_input_without_a_backup() {
    let scratch = Scratch::new();
    scratch
        .write("trace/metadata", REPAIRABLE)
        .run("upgrade trace -o ./trace/metadata")
        .exits(2)
        .says("--in-place");
    assert_eq!(scratch.read("trace/metadata"), REPAIRABLE);
}

#[test]
fn says_when_the_output_would_pass_for_a_data_stream() {
    Scratch::new()
        .write("trace/metadata", VALID)
        .run("upgrade trace -o trace/new")
        .exits(0)
        .says("data stream");
}

#[test]
fn takes_one_trace_unless_in_place() {
    let scratch = Scratch::new();
    scratch.write("a/deep/metadata", VALID).run("upgrade .").exits(0);
    scratch.write("b/metadata", VALID).run("upgrade .").exits(2).says("holds 2 traces");
    scratch.run("upgrade a b").exits(2).says("--in-place");
    scratch.run("upgrade --in-place -").exits(2).says("standard input");
}

#[test]
fn in_place_keeps_every_original_and_is_harmless_twice() {
    let scratch = Scratch::new();
    scratch
        .write("metadata", REPAIRABLE)
        .run("upgrade --in-place --compact .")
        .exits(0)
        .says(".metadata.orig");
    scratch.run("upgrade --in-place --compact .").exits(0).says("up to date");
    assert_eq!(scratch.list("."), [".metadata.orig", "metadata"]);

    scratch.run("upgrade --in-place .").exits(0).says(".metadata.orig.2");
    assert_eq!(
        [scratch.read(".metadata.orig"), scratch.read(".metadata.orig.2")],
        [REPAIRABLE, VALID]
    );
}

#[test]
fn in_place_goes_on_past_a_bad_trace() {
    let scratch = Scratch::new();
    scratch.write("a/metadata", "").write("b/metadata", REPAIRABLE).write("c/metadata", VALID);
    let run = scratch.run("upgrade --in-place --compact .").exits(1);
    run.says("a/metadata: left as it is").says("1 upgraded, 1 up to date, 1 failed");
    assert_eq!(
        (scratch.list("a"), scratch.read("b/metadata")),
        (vec!["metadata".into()], VALID.into())
    );
}

#[test]
fn a_reader_judges_the_result_at_the_lines_of_the_input() {
    let scratch = Scratch::new();
    let tsdl = "/* CTF 1.8 */\ntrace { major = 1; minor = 8; byte_order = le; };
event { name = key; fields := struct {\n  integer { size = 128; } key;\n}; };\n";
    scratch.write("metadata", tsdl);
    let run = scratch.run("upgrade --in-place --reader babeltrace-2.1 --reader babeltrace-2.0 .");
    run.exits(1).says("Babeltrace 2.0 refuses CTF 2").says("more than 64 bits").says("metadata:4:");
    assert_eq!(scratch.list("."), ["metadata"]);

    scratch.write("metadata", tsdl.replace("128", "64"));
    scratch.run("convert --to tsdl --reader babeltrace-2.0 .").exits(0);
    let run = scratch.run("upgrade --in-place --reader babeltrace-2.1 .").exits(0);
    assert!(!run.stderr.contains("note:"), "{}", run.stderr);
}

#[test]
fn in_place_ends_with_one_note_on_readers() {
    let scratch = Scratch::new();
    let wide = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };
        event { name = key; fields := struct { integer { size = 128; } key; }; };";
    scratch.write("a/metadata", wide).write("b/metadata", wide.replace("128", "64"));
    let run = scratch.run("upgrade --in-place --deny-warnings --allow unreadable-size .").exits(0);
    let last = run.stderr.lines().last().unwrap();
    assert!(last.starts_with("note: ") && last.ends_with("move each original back"), "{last}");
    assert!(last.contains("Babeltrace 2.0, Babeltrace 2.1 (1 of 2 files)"), "{last}");
    assert!(!scratch.run("upgrade --in-place .").exits(0).stderr.contains("note:"));
}

#[test]
fn every_command_that_reads_one_metadata_joins_files() {
    let scratch = Scratch::new();
    scratch
        .write("trace/metadata", "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };");
    scratch.write("trace/stream", [7]).write("types", "typealias integer { size = 8; } := u8;");
    scratch.write("events", "\nevent { name = knock; fields := struct { u8 times; }; };");
    for command in ["upgrade --verify", "convert --to tsdl", "show", "dump"] {
        let run = scratch.run(&format!("{command} trace --append types --append events")).exits(0);
        assert!(run.stdout.contains("knock"), "{command}");
    }
    scratch.run("check --data trace --append types --append events").exits(0).says("1 event");
    scratch.run("check trace --append events").exits(1).says("events:2:");
    scratch.run("check trace --append absent").exits(2).says("cannot read absent");
}

#[test]
fn a_joined_file_may_be_padded_but_not_in_another_dialect() {
    let scratch = Scratch::new();
    scratch
        .write("padded", "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };\0\0\0");
    scratch
        .write("events", "event { name = e; fields := struct { string s; }; };")
        .write("json", VALID);
    scratch.run("upgrade padded --append events").exits(0);
    scratch.run("check --format short json --append events").exits(1);
    let found = scratch.run("check --format json json --append events").json_lines();
    assert_eq!([&found[0]["code"], &found[0]["file"]], ["mixed-dialects", "events"]);
}

#[test]
fn an_archive_is_named_by_the_commands_that_need_a_trace() {
    let scratch = Scratch::new();
    scratch.write("trace.tgz", b"\x1f\x8b\x08\0\0\0");
    for command in ["dump", "check --data", "upgrade --verify"] {
        scratch.run(&format!("{command} trace.tgz")).exits(2).says("compressed with gzip");
    }
}

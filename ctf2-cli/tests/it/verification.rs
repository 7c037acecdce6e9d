//! Conversions that could move a time, and what `--verify` did not compare.

use crate::support::Scratch;

/// Packets of a size and two or more timestamps of 8 bits.
const RUNS_ON: &str = "/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
clock { name = slow; freq = 100; };
stream {
    packet.context := struct { integer { size = 8; } packet_size; };
    event.header := struct { integer { size = 8; map = clock.slow.value; } timestamp; };
};
event { name = step; };
";
const NEVER_WRAPS: [u8; 6] = [24, 1, 2, 24, 3, 4];
const WRAPS: [u8; 6] = [24, 200, 2, 24, 3, 4];

#[test]
fn a_clock_that_runs_on_is_warned_of_in_both_directions() {
    let scratch = Scratch::new();
    scratch.write("tsdl", RUNS_ON).write("whole", RUNS_ON.replace("8; map", "64; map"));
    scratch.run("upgrade tsdl -o ctf2").exits(0).says("clock-restarts");
    for to in ["tsdl", "proposal"] {
        scratch.run(&format!("convert --to {to} ctf2")).exits(0).says("clock-restarts");
        scratch.run(&format!("convert --deny-warnings --to {to} tsdl")).exits(0);
    }
    scratch.run("upgrade --deny-warnings ctf2").exits(0);
    scratch.run("upgrade --deny-warnings whole").exits(0);
}

#[test]
fn times_are_verified_unasked_even_if_the_warning_is_allowed() {
    let scratch = Scratch::new();
    scratch.write("metadata", RUNS_ON).write("stream", WRAPS);
    for flags in ["--in-place", "--allow clock-restarts"] {
        scratch
            .run(&format!("upgrade {flags} ."))
            .exits(1)
            .says("is 259 under the old metadata, and 3");
    }
    assert_eq!(scratch.read("metadata"), RUNS_ON);
    scratch
        .write("stream", NEVER_WRAPS)
        .run("upgrade .")
        .exits(0)
        .says("4 events keep their times");
}

#[test]
fn data_that_does_not_decode_stops_only_a_verification_that_was_asked_for() {
    let scratch = Scratch::new();
    scratch.write("metadata", RUNS_ON).write("stream", [24, 1, 2, 3, 3, 4]);
    scratch.run("upgrade --verify .").exits(1);
    scratch.run("upgrade .").exits(0).says("2 events keep their times");
    scratch.run("upgrade --allow clock-restarts .").exits(0).says("not all times were compared");
}

#[test]
fn times_are_compared_where_the_output_replaces_a_copy_of_the_input() {
    let scratch = Scratch::new();
    scratch.write("board.tsdl", RUNS_ON).write("trace/stream", WRAPS);
    scratch.run("upgrade --verify board.tsdl -o trace/metadata").exits(1).says("meaning-changes");
    scratch.write("trace/metadata", RUNS_ON);
    scratch.run("upgrade board.tsdl -o trace/metadata").exits(1).says("meaning-changes");
}

#[test]
fn ctf2_that_an_upgrade_may_have_moved_is_warned_of_once() {
    let scratch = Scratch::new();
    let upgraded = scratch.write("tsdl", RUNS_ON).run("upgrade tsdl").exits(0).stdout;
    // With no role the added member counts for nothing, as if the upgrade had not written it.
    scratch.write("old", upgraded.replacen("\"default-clock-timestamp\"", "", 1));
    scratch.run("upgrade old -o new").exits(0).says("if this was upgraded from TSDL");
    scratch.run("upgrade --deny-warnings new").exits(0);
}

#[test]
fn it_says_what_it_did_not_compare() {
    let scratch = Scratch::new();
    scratch.write("metadata", RUNS_ON).write(".metadata.orig", "").write("index/stream.idx", "");
    let run = scratch.run("upgrade --verify .").exits(0).says("no event to compare");
    assert!(!run.stderr.contains("passed over"), "{}", run.stderr);
    scratch.write(".stream", WRAPS).write("cpu0/stream", WRAPS);
    scratch.run("upgrade --verify .").exits(0).says("passed over `./.stream` and `./cpu0`");
}

#[cfg(unix)]
#[test]
fn a_shared_metadata_file_is_verified_for_all_its_traces() {
    let scratch = Scratch::new();
    scratch.write("a/stream", NEVER_WRAPS).write("b/stream", WRAPS).write("b/metadata", RUNS_ON);
    std::os::unix::fs::symlink("../b/metadata", scratch.path("a/metadata")).unwrap();
    scratch.run("upgrade --verify --in-place .").exits(1).says("b/stream");
    assert_eq!(scratch.read("b/metadata"), RUNS_ON);
    scratch.write("b/stream", NEVER_WRAPS);
    scratch.run("upgrade --verify --in-place .").exits(0).says("8 events decode the same");
}

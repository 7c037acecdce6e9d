//! How `check` and `diff` follow a project file.

use crate::support::{Run, Scratch, VALID};

const BASE: &str = "/* CTF 1.8 */
typealias integer { size = 8; } := u8;
typealias integer { size = 16; } := celsius;
trace { major = 1; minor = 8; byte_order = le; };
stream { event.header := struct { u8 id; }; };
event { name = boot; id = 0; fields := struct { u8 cause; }; };
";
const APP: &str = "event { name = heat; id = 1; fields := struct { celsius level; }; };\n";
const ENTRY: &str = "[[metadata]]\nfiles = ['os/metadata', 'app/events.tsdl']\n";

/// A project of two joined files, whose entry also has these lines.
fn project(settings: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("os/metadata", BASE).write("app/events.tsdl", APP);
    scratch.write("ctf2.toml", format!("{ENTRY}{settings}\n"));
    scratch
}

fn run_in(scratch: &Scratch, folder: &str, arguments: &str) -> Run {
    scratch.command(arguments).current_dir(scratch.path(folder)).output().unwrap().into()
}

fn summaries(run: &Run) -> usize {
    run.stderr.matches(": read as ").count()
}

#[test]
fn every_way_to_name_an_entry_checks_it_whole_and_once() {
    let scratch = project("");
    let absolute = scratch.path("app/events.tsdl").display().to_string();
    let all = "app/events.tsdl os/metadata ctf2.toml ./ctf2.toml .";
    for paths in ["", ".", "app", "os", "ctf2.toml", "os/../app/./events.tsdl", &absolute, all] {
        let run = scratch.run(&format!("check {paths}")).exits(0).says("2 event classes");
        assert_eq!(summaries(&run), 1, "{paths}");
    }
    for paths in ["", "events.tsdl", ".."] {
        run_in(&scratch, "app", &format!("check {paths}")).exits(0).says("2 event classes");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_listed_file_stands_for_its_entry() {
    let scratch = project("");
    std::os::unix::fs::symlink("app", scratch.path("linked")).unwrap();
    scratch.run("check linked/events.tsdl").exits(0).says("2 event classes");
}

#[test]
fn a_file_is_looked_up_from_its_own_folder_and_then_from_the_current_one() {
    let scratch = Scratch::new();
    scratch.write("os/metadata", BASE).write("app/events.tsdl", APP);
    scratch.write("app/ctf2.toml", "[[metadata]]\nfiles = ['../os/metadata', 'events.tsdl']");
    scratch.run("check app/events.tsdl").exits(0).says("2 event classes");
    run_in(&scratch, "app", "check ../os/metadata").exits(0).says("2 event classes");
    scratch.run("check os/metadata").exits(0).says("1 event class;");
}

#[test]
fn a_file_in_two_entries_checks_both_and_an_unlisted_one_is_alone() {
    let scratch = project("[[metadata]]\nfiles = ['os/metadata', 'other.tsdl']");
    scratch.write("other.tsdl", APP).write("stray/metadata", "nonsense");
    assert_eq!(summaries(&scratch.run("check os/metadata").exits(0)), 2);
    assert_eq!(summaries(&scratch.run("check other.tsdl").exits(0)), 1);
    assert_eq!(summaries(&scratch.run("check").exits(0)), 2);
    scratch.run("check stray/metadata").exits(1);
    scratch.run("check .").exits(1);
}

#[test]
fn fixes_go_to_their_own_files_and_a_shared_patch_shows_once() {
    let scratch = project("[[metadata]]\nfiles = ['os/metadata']");
    let with_array = |text: &str, length| {
        text.replace("; }; };\n", &format!("; u8 size; u8 bytes[{length}]; }}; }};\n"))
    };
    let boot = |length| {
        format!("{BASE}{}", with_array(&APP.replace("heat; id = 1", "cold; id = 2"), length))
    };
    scratch.write("os/metadata", boot("szie")).write("app/events.tsdl", with_array(APP, "szie"));
    let patch = scratch.run("check --diff --unsafe-fixes").exits(1).stdout;
    assert_eq!(patch.matches("+++ ").count(), 2, "{patch}");
    scratch.run("check --fix --unsafe-fixes app/events.tsdl").exits(0).says("events.tsdl: fixed 2");
    assert_eq!(scratch.read("os/metadata"), boot("size"));
    assert_eq!(scratch.read("app/events.tsdl"), with_array(APP, "size"));
}

#[test]
fn settings_apply_unless_a_flag_replaces_them() {
    let scratch = project("allow = ['duplicate-event-name']");
    scratch.write("app/events.tsdl", APP.replace("heat", "boot"));
    scratch.run("check --deny-warnings").exits(0);
    scratch.run("check --deny-warnings --allow missing-line-feed").exits(1);

    let scratch = project("schema = 'none.json'");
    scratch.write("none.json", "false").write("any.json", "true");
    run_in(&scratch, "app", "check").exits(1).says("schema-violation");
    scratch.run("check --schema any.json").exits(0);
    scratch.run("check --schema any.json os --append app/events.tsdl").exits(0).says("2 event");

    scratch.write("ctf2.toml", "[[metadata]]\nfiles = ['new']\nreaders = ['babeltrace-2.0']");
    scratch.write("new", VALID).run("check").exits(1).says("reader-refuses");
    scratch.run("check --reader babeltrace-2.1").exits(0);
}

#[test]
fn data_is_read_with_the_whole_entry() {
    let scratch = project("");
    scratch.write("os/stream", [0, 7, 1, 20, 0]);
    scratch.run("check --data").exits(0).says("2 events");
    scratch.run("check --data --metadata app/events.tsdl os/stream").exits(0).says("2 events");
}

#[test]
fn upgraded_ctf_2_needs_no_separators_and_is_still_held_to_readers_and_schemas() {
    let (scratch, typed) = (Scratch::new(), VALID.replace('\x1e', ""));
    let entry = |settings: &str| {
        scratch.write("ctf2.toml", format!("[[metadata]]\nfiles = ['typed']\n{settings}"))
    };
    scratch.write("typed", &typed).write("old", &typed).write("none.json", "false");
    entry("").run("check").exits(1).says("record-separator");
    entry("upgraded = true").run("check --deny-warnings --fix").exits(0);
    assert_eq!(scratch.read("typed"), typed);
    scratch.run("diff old typed").exits(0);
    scratch.run("check --reader babeltrace-2.0").exits(1).says("reader-refuses");
    entry("upgraded = true\nschema = 'none.json'").run("check").exits(1).says("schema-violation");
    scratch.write("typed", typed.replace(":0}", ":0,}"));
    entry("upgraded = true").run("check").exits(1).says("trailing-comma");
}

#[test]
fn readers_are_held_to_the_upgrade_of_tsdl() {
    let scratch = Scratch::with_samples();
    let entry = "[[metadata]]\nfiles = ['firmware/rtos.tsdl']\nreaders = ['babeltrace-2.1']\n";
    scratch.write("ctf2.toml", entry).run("check").exits(1).says("reader-crashes");
    scratch.write("ctf2.toml", format!("{entry}upgraded = true")).run("check").exits(0);
}

#[test]
fn a_faulty_project_is_reported_once_and_its_parts_not_at_all() {
    let scratch = project("colour = 1");
    for command in ["check", "check --fix . app/events.tsdl", "diff os app/events.tsdl"] {
        let found = scratch.run(&format!("{command} --format json")).exits(1).json_lines();
        assert_eq!(Vec::from_iter(found.iter().map(|it| &it["code"])), ["invalid-project"]);
    }
}

#[test]
fn with_no_project_a_bare_check_notes_what_it_passed_over() {
    let scratch = Scratch::new();
    scratch.write("app/events.tsdl", APP).write(".hidden/more.tsdl", APP);
    let note = "passed over 1 TSDL file: `app/events.tsdl`";
    scratch.run("check").exits(2).says(note).says("no trace in .");
    scratch.write("os/metadata", BASE).run("check").exits(0).says(note);
    for arguments in ["check .", "check --append app/events.tsdl"] {
        assert!(!scratch.run(arguments).exits(0).stderr.contains("passed over"));
    }
}

#[test]
fn diff_accepts_the_changes_of_the_entry() {
    let scratch = project("allow-changes = ['size-changed']");
    scratch.write("old", APP.replace("celsius", "u8"));
    let run = scratch.run("diff old app/events.tsdl").exits(0).says("in place of app/events.tsdl");
    assert!(run.stdout.contains("accepted[size-changed]"), "{}", run.stdout);
    scratch.run("diff old app/events.tsdl --allow uuid-changed").exits(1);
}

#[test]
fn diff_takes_a_part_or_a_whole_or_another_checkout_for_old() {
    let (scratch, narrow) = (project(""), BASE.replace("16", "8"));
    scratch.write("old-base", &narrow).write("trace/metadata", format!("{narrow}{APP}"));
    scratch.write("before/os/metadata", &narrow).write("before/app/events.tsdl", APP);
    scratch.write("before/ctf2.toml", ENTRY);
    for sides in [
        "old-base os/metadata",
        "trace os/metadata",
        "trace/metadata os/metadata",
        "trace/metadata app/events.tsdl",
        "before/app/events.tsdl app/events.tsdl",
    ] {
        let changes = scratch.run(&format!("diff --format json {sides}")).exits(1).json_lines();
        assert_eq!(
            Vec::from_iter(changes.iter().map(|it| &it["code"])),
            ["size-changed"],
            "{sides}"
        );
    }
}

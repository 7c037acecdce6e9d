//! `ctf2 init`.

use serde_json::json;

use crate::support::{Run, Scratch};

const DIALECTS: [&str; 2] = ["tsdl", "ctf2"];

#[test]
fn a_new_project_has_no_finding() {
    for dialect in DIALECTS {
        let scratch = Scratch::new();
        scratch.run(&format!("init --dialect {dialect}")).exits(0).says("run `ctf2 check`");
        assert_eq!(scratch.list("."), ["ctf2.toml".to_owned(), format!("metadata.{dialect}")]);
        scratch.run("check --deny-warnings").exits(0).says("2 event");
    }
}

#[test]
fn nothing_is_written_if_either_name_is_taken() {
    for name in ["ctf2.toml", "metadata.tsdl"] {
        let scratch = Scratch::new();
        scratch.write(name, "mine").run("init").exits(2).says("overwrites nothing");
        assert_eq!((scratch.list("."), scratch.read(name)), (vec![name.into()], "mine".into()));
    }
}

#[test]
fn of_runs_at_once_exactly_one_writes() {
    for _ in 0..10 {
        let scratch = Scratch::new();
        let start = |dialect| scratch.command(&format!("init a/b --dialect {dialect}")).spawn();
        let runs: Vec<_> = DIALECTS.repeat(2).into_iter().map(start).collect();
        let ended = runs.into_iter().map(|it| Run::from(it.unwrap().wait_with_output().unwrap()));
        assert_eq!(ended.filter(|it| it.status == Some(0)).count(), 1);
        assert_eq!(scratch.list("a/b").len(), 2);
        scratch.run("check a/b").exits(0);
    }
}

#[test]
#[ignore = "needs Babeltrace 1.5, 2.0 and 2.1"]
fn real_readers_take_the_templates() {
    let readers = ["BABELTRACE", "BABELTRACE_2_0", "BABELTRACE_1_5"];
    for (dialect, readers) in [("tsdl", &readers[..]), ("ctf2", &readers[..1])] {
        let scratch = Scratch::new();
        scratch.run(&format!("init --dialect {dialect}")).exits(0);
        let metadata = match dialect {
            "tsdl" => scratch.read("metadata.tsdl"),
            _ => scratch.run("upgrade metadata.ctf2").exits(0).stdout,
        };
        let events = json!([
            {"name": "boot", "cycles": 5, "payload": {"cause": 1, "version": "1.2"}},
            {"name": "measurement", "cycles": 9, "payload": {"celsius": 21.5, "count": 2, "samples": [-3, 4]}},
        ]);
        let streams = json!([{"file": "stream", "packets": [{"events": events}]}]);
        let dump =
            json!({"format": "ctf2-trace", "version": 1, "metadata": metadata, "streams": streams});
        scratch.write("dump.json", dump.to_string()).run("pack dump.json -o trace").exits(0);
        for reader in readers {
            let mut reader = scratch.program(&std::env::var(reader).expect(reader));
            let run = Run::from(reader.arg("trace").output().unwrap()).exits(0);
            let is_shown = ["watchdog", "\"1.2\"", "21.5", "-3"].map(|it| run.stdout.contains(it));
            assert_eq!((is_shown, &*run.stderr), ([true; 4], ""), "{}", run.stdout);
        }
    }
}

//! Every way to write metadata, against every way in which a file system can fail it.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::time::Instant;

use crate::support::{Run, Scratch, VALID};
use crate::upgrade::REPAIRABLE;

const WRITERS: [&str; 4] = [
    "upgrade --in-place trace",
    "convert --to proposal --in-place trace",
    "upgrade source -o trace/metadata",
    "convert --to proposal source -o trace/metadata",
];

/// A trace whose metadata takes a while to convert.
fn large_trace() -> (Scratch, String) {
    let alias = |n| {
        format!(
            "\x1e{{\"type\":\"field-class-alias\",\"name\":\"a{n}\",\"field-class\":{{\"type\":\"structure\"}}}}\n"
        )
    };
    let metadata = VALID.to_owned() + &(0..2000).map(alias).collect::<String>();
    let metadata = metadata
        .replace(":2}", &format!(":2,\"attributes\":{{\"a\":\"{}\"}}}}", "x".repeat(200_000)));
    let scratch = Scratch::new();
    scratch.write("source", &metadata).write("trace/metadata", &metadata);
    (scratch, metadata)
}

fn is_in_place(arguments: &str) -> bool {
    arguments.contains("--in-place")
}

fn visible_files(scratch: &Scratch) -> Vec<String> {
    scratch.list("trace").into_iter().filter(|name| !name.starts_with('.')).collect()
}

/// Runs `ctf2` where no file can grow past a few blocks, after the shell command `trap`.
fn with_size_limit(scratch: &Scratch, trap: &str, arguments: &str) -> Run {
    scratch.run_in_shell(&format!("{trap}; ulimit -c 0; ulimit -f 4"), arguments)
}

#[test]
fn a_full_disk_changes_nothing() {
    for arguments in WRITERS {
        let (scratch, original) = large_trace();
        with_size_limit(&scratch, "trap '' XFSZ", arguments)
            .exits(2)
            .says("cannot write trace/metadata");
        assert_eq!(
            (scratch.list("trace"), scratch.read("trace/metadata")),
            (vec!["metadata".into()], original)
        );
    }
}

#[test]
fn a_kill_in_mid_write_leaves_the_old_file() {
    for arguments in WRITERS {
        let (scratch, original) = large_trace();
        assert_eq!(with_size_limit(&scratch, "true", arguments).status, None);
        assert_eq!(
            (visible_files(&scratch), scratch.read("trace/metadata")),
            (vec!["metadata".into()], original)
        );
        scratch.run(arguments).exits(0);
    }
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_file_or_the_new_with_its_backup() {
    for arguments in WRITERS {
        let (scratch, original) = large_trace();
        let start = Instant::now();
        scratch.run(arguments).exits(0);
        let (duration, written) = (start.elapsed(), scratch.read("trace/metadata"));
        for step in 0..20 {
            let (scratch, _) = large_trace();
            let mut child = scratch.command(arguments).spawn().unwrap();
            std::thread::sleep(duration * (10 + step) / 25);
            child.kill().and_then(|()| child.wait()).unwrap();
            let found = scratch.read("trace/metadata");
            if found != original {
                assert!(found == written, "{arguments}");
                assert!(
                    !is_in_place(arguments) || scratch.read("trace/.metadata.orig") == original
                );
            }
            assert_eq!(visible_files(&scratch), ["metadata"]);
        }
    }
}

#[test]
fn a_read_only_folder_is_an_error_that_names_the_file() {
    let (scratch, original) = large_trace();
    fs::set_permissions(scratch.path("trace/metadata"), Permissions::from_mode(0o666)).unwrap();
    for arguments in WRITERS {
        scratch.run_with_read_only("trace", arguments).exits(2).says("cannot write trace/metadata");
    }
    assert_eq!(scratch.read("trace/metadata"), original);
}

#[test]
fn permissions_are_kept() {
    for arguments in WRITERS {
        let (scratch, _) = large_trace();
        fs::set_permissions(scratch.path("trace/metadata"), Permissions::from_mode(0o440)).unwrap();
        scratch.run(arguments).exits(0);
        for name in scratch.list("trace") {
            assert_eq!(
                fs::metadata(scratch.path("trace").join(name)).unwrap().mode() & 0o777,
                0o440
            );
        }
    }
}

#[test]
fn a_symbolic_link_stays_and_its_target_is_written() {
    for arguments in WRITERS {
        let (scratch, original) = large_trace();
        fs::rename(scratch.path("trace/metadata"), scratch.path("board")).unwrap();
        symlink("../board", scratch.path("trace/metadata")).unwrap();
        scratch.run(arguments).exits(0);
        assert!(scratch.path("trace/metadata").is_symlink() && scratch.read("board") != original);
        assert_eq!(scratch.list("trace"), ["metadata"]);
    }
}

#[test]
fn a_link_may_have_the_name_of_the_backup_or_dangle_or_loop() {
    let scratch = Scratch::new();
    scratch.write("common/board", REPAIRABLE).write("trace/stream", "");
    symlink("../common/board", scratch.path("trace/metadata")).unwrap();
    symlink("board", scratch.path("common/.board.orig")).unwrap();
    scratch.run("upgrade --in-place --compact trace").exits(0);
    assert!(scratch.path("trace/metadata").is_symlink());
    assert_eq!(
        [scratch.read("common/board"), scratch.read("common/.board.orig.2")],
        [VALID, REPAIRABLE]
    );

    symlink("common/new", scratch.path("dangling")).unwrap();
    scratch.run("upgrade --compact trace -o dangling").exits(0);
    assert_eq!(scratch.read("common/new"), VALID);
    symlink("loop", scratch.path("loop")).unwrap();
    scratch.run("upgrade trace -o loop").exits(2).says("cannot write loop");
    scratch.run("upgrade --in-place loop").exits(2).says("cannot read loop");
}

#[test]
fn runs_at_once_leave_one_result_and_one_backup() {
    for arguments in WRITERS {
        let [(alone, original), (scratch, _)] = [large_trace(), large_trace()];
        alone.run(arguments).exits(0);
        for child in [(); 4].map(|()| scratch.command(arguments).spawn().unwrap()) {
            Run::from(child.wait_with_output().unwrap()).exits(0);
        }
        assert_eq!(scratch.list("trace"), alone.list("trace"));
        assert!(scratch.read("trace/metadata") == alone.read("trace/metadata"), "{arguments}");
        assert!(!is_in_place(arguments) || scratch.read("trace/.metadata.orig") == original);
    }
}

#[test]
fn an_output_replaces_an_earlier_one_but_never_a_data_stream() {
    let scratch = Scratch::with_samples();
    let stream = std::fs::read(scratch.path("blinky/stream")).unwrap();
    symlink("blinky/stream", scratch.path("link")).unwrap();
    for output in ["blinky/stream", "link"] {
        scratch.run(&format!("upgrade motor.tsdl -o {output}")).exits(2).says("is a data stream");
    }
    assert_eq!(std::fs::read(scratch.path("blinky/stream")).unwrap(), stream);
    for to in ["ctf2", "proposal", "proposal --compact", "tsdl", "ctf2 --compact", "ctf2"] {
        scratch.run(&format!("convert --to {to} blinky -o blinky/converted")).exits(0);
    }
}

#[test]
fn an_output_that_names_an_open_stream_keeps_what_it_holds() {
    let scratch = Scratch::new();
    scratch.write("in", VALID);
    for (output, redirection) in
        [("/dev/stdout", ">>"), ("/dev/stderr", "2>>"), ("/dev/fd/3", "3>>"), ("log", ">>")]
    {
        let arguments = format!("upgrade --compact in -o {output} {redirection}log");
        scratch.write("log", "before\n").run_in_shell("true", &arguments).exits(0);
        assert_eq!(scratch.read("log"), format!("before\n{VALID}"), "{output}");
    }
}

#[test]
fn an_output_never_costs_the_only_original() {
    let scratch = Scratch::new();
    scratch.write("metadata", REPAIRABLE).write("more", "\n");
    scratch.run_in_shell("true", "upgrade - -o metadata <metadata").exits(2).says("is the input");
    scratch.run("upgrade metadata --append more -o more").exits(2).says("is the input");
    scratch
        .run_with_input("upgrade --compact - -o metadata", REPAIRABLE)
        .exits(0)
        .says(".metadata.orig");
    symlink(".metadata.orig", scratch.path(".link")).unwrap();
    for output in [".metadata.orig", ".link"] {
        scratch.run(&format!("upgrade metadata -o {output}")).exits(2).says("is the backup");
    }
    assert_eq!([scratch.read("metadata"), scratch.read(".metadata.orig")], [VALID, REPAIRABLE]);
}

#[test]
fn what_a_live_tracer_appends_is_in_the_backup() {
    let scratch = Scratch::new();
    // An earlier backup of the same content is another file, and will not do.
    scratch.write("metadata", REPAIRABLE).write(".metadata.orig", REPAIRABLE);
    let mut tracer = fs::File::options().append(true).open(scratch.path("metadata")).unwrap();
    scratch.run("upgrade --in-place --compact .").exits(0);
    std::io::Write::write_all(&mut tracer, b"late").unwrap();
    assert_eq!(scratch.read(".metadata.orig.2"), format!("{REPAIRABLE}late"));
    assert_eq!(scratch.read("metadata"), VALID);
}

#[test]
fn a_pipe_may_come_from_the_output() {
    let tsdl = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };";
    for command in [
        "sed s/le/be/ t/metadata | $0 upgrade -",
        "cat t/metadata | $0 upgrade /dev/stdin",
        "cat t/metadata | $0 upgrade empty --append -",
    ] {
        let scratch = Scratch::new();
        scratch.write("t/metadata", tsdl).write("empty", "");
        scratch.run_in_shell(&format!("{command} -o t/metadata"), "check t").exits(0);
        assert_eq!(scratch.read("t/.metadata.orig"), tsdl, "{command}");
        scratch.run("upgrade empty --append t -o t/metadata").exits(2).says("is the input");
    }
}

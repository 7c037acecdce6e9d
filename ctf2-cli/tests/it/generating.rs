//! `ctf2 generate`: its files and its flags. What tracers write is tested with the library.

use crate::support::{Run, Scratch};

const GENERATE: &str = "generate --lang c metadata.tsdl -o out";

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.run("init").exits(0);
    scratch
}

#[test]
fn check_tells_whether_the_files_are_current() {
    let (scratch, check) = (project(), format!("{GENERATE} --check"));
    scratch.run(&check).exits(1);
    assert!(!scratch.path("out").exists());
    scratch.run(GENERATE).exits(0);
    scratch.write("out/ctf.h", scratch.read("out/ctf.h").replace('\n', "\r\n"));
    scratch.run(&check).exits(0).says("2 files up to date");
    scratch.write("metadata.tsdl", scratch.read("metadata.tsdl").replace("id = 1", "id = 2"));
    scratch.run(&check).exits(1).says("out of date: `ctf.h` and `ctf.c`");
}

#[test]
fn a_file_of_the_users_is_kept() {
    let scratch = project();
    scratch.write("out/ctf.c", "int mine;\n").run(GENERATE).exits(2).says("was not generated");
    assert_eq!((scratch.list("out").len(), &*scratch.read("out/ctf.c")), (1, "int mine;\n"));
}

#[test]
fn an_old_output_is_noticed_and_removed() {
    let (scratch, check) = (project(), format!("{GENERATE} --check"));
    for flags in ["--embed tsdl", "--assertions", "--prefix ctf_b"] {
        scratch.run(&format!("{GENERATE} {flags}")).exits(0);
    }
    for prefix in ["ctf_metadata", "ctf_stream_1"] {
        scratch.run(&format!("{GENERATE} --prefix {prefix}")).exits(2).says("a shorter prefix");
    }
    scratch.write("out/ctf_stream_7.h", scratch.read("out/ctf.h"));
    scratch.write("out/ctf_stream_7.c", "int mine;\n");
    scratch.run(&check).exits(1).says("`ctf_metadata.c`, `ctf_metadata.h` and `ctf_stream_7.h`");
    scratch.run(GENERATE).exits(0).says("removed `ctf_stream_7.h`");
    let kept = ["ctf.c", "ctf.h", "ctf_assertions.h", "ctf_b.c", "ctf_b.h", "ctf_stream_7.c"];
    assert_eq!(scratch.list("out"), kept);
    scratch.run(&check).exits(0);
}

#[test]
fn the_entry_of_a_project_leaves_out_warnings() {
    let scratch = Scratch::new();
    let warnings = |settings: &str, arguments: &str| {
        scratch.write("ctf2.toml", format!("[[metadata]]\nfiles = ['metadata.tsdl']\n{settings}"));
        scratch.run(&format!("{GENERATE} {arguments}")).exits(0).stderr.contains("warning")
    };
    for arguments in ["", "--embed ctf2"] {
        scratch.write("metadata.tsdl", "trace { major = 1; minor = 8; byte_order = le; };");
        assert!(warnings("", arguments));
        assert!(!warnings("allow = ['missing-signature']", arguments));
        let typed = "{\"type\": \"preamble\", \"version\": 2}\n{\"type\": \"data-stream-class\"}\n";
        scratch.write("metadata.tsdl", typed);
        assert!(warnings("", arguments));
        assert!(!warnings("upgraded = true", arguments));
    }
}

#[test]
fn a_refusal_names_its_line_and_writes_nothing() {
    let scratch = project();
    scratch.write(
        "more.tsdl",
        "\nevent { id = 9; fields := struct { integer { size = 65; } wide; }; };",
    );
    scratch
        .run(&format!("{GENERATE} --append more.tsdl"))
        .exits(1)
        .says("more.tsdl:2:")
        .says("65 bits");
    assert!(!scratch.path("out").exists());
}

#[test]
fn the_prefix_names_every_file_and_symbol() {
    let scratch = project();
    scratch.run(&format!("{GENERATE} --prefix pump --embed ctf2")).exits(0);
    assert_eq!(scratch.list("out"), ["pump.c", "pump.h", "pump_metadata.c", "pump_metadata.h"]);
    for name in scratch.list("out") {
        assert!(!scratch.read(&format!("out/{name}")).to_lowercase().contains("ctf_"), "{name}");
    }
    scratch.run(&format!("{GENERATE} --prefix 1/x")).exits(2);
}

#[test]
#[ignore = "needs GCC"]
fn assertions_hold_a_structure_to_its_event() {
    let scratch = project();
    scratch.write(
        "more.tsdl",
        "event { name = door; id = 9; fields := struct { uint8_t side; uint32_t angle; }; };",
    );
    scratch.run(&format!("{GENERATE} --append more.tsdl --assertions")).exits(0);
    let compiles = |definition: &str| {
        let text = format!(
            "#include \"out/ctf_assertions.h\"\nstruct {definition};\nCTF_ASSERT_DOOR(struct door);\n"
        );
        let mut gcc = scratch.write("mine.c", text).program("gcc");
        gcc.args(["-std=c99", "-fsyntax-only", "mine.c"]).output().unwrap().status.success()
    };
    assert!(compiles("__attribute__((packed)) door { char side; unsigned angle; }"));
    assert!(!compiles("door { char side; unsigned angle; }"));
    assert!(!compiles("__attribute__((packed)) door { char side; unsigned angle; char more; }"));
}

#[test]
#[ignore = "needs GCC, with its sanitizers"]
fn a_text_that_grows_during_a_call_stays_within_the_buffer() {
    let metadata = "/* CTF 1.8 */ typealias integer { size = 8; } := u8;
        trace { major = 1; minor = 8; byte_order = le; };
        stream { packet.context := struct { integer { size = 16; } packet_size; string host; u8 cpu; }; };
        event { name = e; fields := struct {
            struct { u8 before; string text; integer { size = 3; } bits; } items[2];
            string plain;
            integer { size = 8; encoding = UTF8; } fixed[4];
            integer { size = 32; align = 32; } after;
        }; };";
    let scratch = Scratch::new();
    scratch.write("metadata.tsdl", metadata).run(GENERATE).exits(0);
    let mut gcc = scratch.write("main.c", include_str!("growing_text.c")).program("gcc");
    gcc.args("-std=c99 -fsanitize=address -Dstrlen=growing_length main.c out/ctf.c".split(' '));
    Run::from(gcc.output().unwrap()).exits(0);
    let mut program = scratch.program(scratch.path("a.out").to_str().unwrap());
    Run::from(program.env("ASAN_OPTIONS", "detect_leaks=0").output().unwrap()).exits(0);
}

#[test]
fn the_form_of_a_header_is_the_tracers_alone() {
    let metadata = |extended: &str, fields: &str| {
        format!(
            "/* CTF 1.8 */ typealias integer {{ size = 8; }} := u8;
            trace {{ major = 1; minor = 8; byte_order = le; }};
            stream {{ event.header := struct {{
                enum : u8 {{ compact = 0 ... 254, extended = 255 }} id;
                variant <id> {{ struct {{ }} compact; struct {{ u8 id; {extended} }} extended; }} v;
            }}; }};
            event {{ id = 2; fields := struct {{ {fields} }}; }};"
        )
    };
    let run = |text: String| Scratch::new().write("metadata.tsdl", text).run(GENERATE);
    run(metadata("", "")).exits(0);
    run(metadata("u8 cpu;", "")).exits(1).says("no option can hold a field of yours");
    run(metadata("", "u8 a[stream.event.header.id];")).exits(1).says("the tracer fills in");
}

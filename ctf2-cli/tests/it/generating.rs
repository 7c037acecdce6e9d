//! `ctf2 generate`: its files and its flags. What tracers write is tested with the library.

use crate::support::Scratch;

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

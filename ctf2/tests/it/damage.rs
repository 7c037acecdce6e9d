//! Damage to a file is one error that names it, in every dialect.

use ctf2::{Checker, Dialect, Input, Report, Spacing};

fn check(bytes: &[u8]) -> Report {
    Checker::new().check(Input::new("metadata", bytes))
}

fn tsdl() -> String {
    let event = |id| {
        format!("event {{\n  name = \"e{id}\"; id = {id};\n  fields := struct {{ u8 x; }};\n}};\n")
    };
    "/* CTF 1.8 */\ntypealias integer { size = 8; } := u8;\n\
     trace { major = 1; minor = 8; byte_order = le; };\n\
     stream { event.header := struct { u8 id; }; };\n"
        .to_owned()
        + &String::from_iter((0..30).map(event))
}

fn plain_files() -> [Vec<u8>; 3] {
    [Dialect::Tsdl, Dialect::Ctf2, Dialect::Proposal].map(|dialect| {
        let input = Input::new("metadata", tsdl());
        Checker::new().convert(input, dialect, Spacing::Compact).unwrap().text.into()
    })
}

/// Packets of 512 bytes.
fn packets(text: &[u8]) -> Vec<u8> {
    let packet = |content: &[u8]| {
        let sizes = [(37 + content.len() as u32) * 8, 512 * 8].map(u32::to_le_bytes).concat();
        let magic = 0x75d1_1d57_u32.to_le_bytes();
        let mut packet =
            [&magic[..], &[7; 16], &[0; 4], &sizes, &[0, 0, 0, 1, 8], content].concat();
        packet.resize(512, 0);
        packet
    };
    text.chunks(512 - 37).flat_map(packet).collect()
}

fn all_files() -> Vec<Vec<u8>> {
    plain_files().into_iter().chain([packets(tsdl().as_bytes())]).collect()
}

#[track_caller]
fn assert_says(bytes: &[u8], code: &str, words: &str) {
    let report = check(bytes);
    let [only] = report.diagnostics() else { panic!("{report}") };
    assert!(only.code() == code && only.message().contains(words), "{words}: {report}");
}

#[test]
fn a_lost_start_is_measured() {
    for file in all_files() {
        for (fill, length) in [(0, 40), (0, 300), (0, 700), (0, 1024), (0xff, 600)] {
            let mut damaged = file.clone();
            damaged[..length].fill(fill);
            assert_says(&damaged, "damaged-metadata", &format!("the first {length} bytes are"));
        }
    }
}

#[test]
fn a_hole_is_one_error_wherever_it_lies() {
    for file in all_files() {
        for start in (50..file.len() - 1200).step_by(7) {
            let mut damaged = file.clone();
            damaged[start..start + 600].fill(0);
            assert_says(&damaged, "damaged-metadata", "are zeros: any text that was there is lost");
        }
    }
}

#[test]
fn an_end_of_zeros_is_lost_text() {
    for mut file in plain_files() {
        let cut = file.iter().rposition(|it| *it == b'x').unwrap();
        file[cut..].fill(0);
        assert_says(
            &file,
            "damaged-metadata",
            &format!("last {} bytes are zeros", file.len() - cut),
        );
    }
}

#[test]
fn stray_bytes_are_counted() {
    let tails: [&[u8]; 4] =
        [b"\x1a", &[0xff; 3], b"a{\"\x93\x01\xfe\x02z", b"\xc1\x1f\xfc\xc1\0\0\0\0idle\0"];
    let packetized = [packets(tsdl().as_bytes()), vec![0; 512]].concat();
    assert_says(&packetized, "damaged-metadata", "512 bytes from byte");
    for file in all_files() {
        for tail in tails {
            assert_says(
                &[&file, tail].concat(),
                "damaged-metadata",
                &format!("has {} stray", tail.len()),
            );
        }
    }
    for file in plain_files() {
        assert_says(&[&[0; 9], &file[..]].concat(), "damaged-metadata", "9 zero bytes before");
    }
}

#[test]
fn padding_and_slips_are_no_damage() {
    let cases: [(&[u8], &[&str]); 5] = [
        (&[0; 600], &["trailing-nul"]),
        (b"/* \0\0\0\0\0 caf\xe9 */", &[]),
        (b"env { host = \"a\0\0\0\0\"; };", &["nonstandard-literal"]),
        (b"env { caf\xe9 = 1; };", &["tsdl-syntax"]),
        (b"env { a = 1;\n\0\0\0\0\0\0", &["trailing-nul", "tsdl-syntax"]),
    ];
    for (tail, expected) in cases {
        let report = check(&[tsdl().as_bytes(), tail].concat());
        let codes =
            std::collections::BTreeSet::from_iter(report.diagnostics().iter().map(|it| it.code()));
        assert_eq!(Vec::from_iter(codes), expected, "{report}");
    }
    let stream = [&[0; 600][..], &b"\x01\x02\0\0\x90\0\0\0".repeat(50)].concat();
    assert_says(&stream, "not-metadata", "binary data");
}

#[test]
fn an_archive_is_named() {
    let tar =
        [&b"trace/metadata"[..], &[0; 243], b"ustar\0", &[0; 249], tsdl().as_bytes()].concat();
    let cases: [(&[u8], &str); 6] = [
        (&tar, "tar archive"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (b"PK\x03\x04\x14\0", "zip archive"),
        (b"\xfd7zXZ\0\0", "xz"),
        (b"\x28\xb5\x2f\xfd\x04", "zstd"),
        (b"BZh91AY&SY", "bzip2"),
    ];
    for (file, name) in cases {
        assert_says(file, "not-metadata", name);
    }
}

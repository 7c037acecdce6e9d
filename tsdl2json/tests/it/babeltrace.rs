//! Babeltrace reads the same from a data stream before and after the upgrade.

use std::fs;
use std::process::Command;

use ctf2_model::Spacing;

use crate::{HEAD, with_fields};

/// What Babeltrace shows of `data`, up to the record that its end cuts short.
fn reading(metadata: &str, data: &[u8]) -> String {
    let trace = tempfile::tempdir().unwrap();
    fs::write(trace.path().join("metadata"), metadata).unwrap();
    fs::write(trace.path().join("stream"), data).unwrap();
    let program = std::env::var_os("BABELTRACE").expect("$BABELTRACE names Babeltrace 2.1");
    let details = ["-c", "sink.text.details", "--params", "with-stream-name=no"];
    String::from_utf8(
        Command::new(program).arg(trace.path()).args(details).output().unwrap().stdout,
    )
    .unwrap()
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn corners_of_the_mapping_read_the_same() {
    let tag = "enum : u8 { x = 0 ... 255 } g;";
    let payloads = [
        "u8 n; struct { struct { u8 a[n]; } t[2]; } s;".to_owned(),
        format!("u8 n; struct {{ {tag} variant <g> {{ struct {{ u8 a[n]; }} x; }} v; }} s;"),
        format!("{tag} variant <g> {{ struct {{ u8 n; u8 a[v.x.n]; }} x; }} v; u8 b[v.x.n];"),
        "typedef struct { u8 a[n]; } list; u8 n; list a; struct { u8 n; list b; } s;".to_owned(),
        "struct { u8 n; } s; struct { struct { u8 n; u8 a[s.n]; } s; } t;".to_owned(),
        "enum : u8 { a = 1, a = 0, b = 2 ... 255 } t; variant <t> { u8 a; string b; } v;".to_owned(),
        "typealias u8 := void *; void *p; enum : integer { size = 8; encoding = UTF8; } { a } t[3];".to_owned(),
    ];
    let scopes = [
        "packet.context := struct { stamp timestamp_begin; stamp packet_seq_num; };",
        "packet.context := struct { u8 timestamp_begin; struct { u8 timestamp_end; } s; };",
        "packet.context := struct { stamp timestamp_begin; }; event.header := struct { stamp t[2]; };",
    ];
    let with_stream = |scopes| {
        format!(
            "{HEAD}clock {{ name = c; freq = 3; offset = 10; }};
            typealias integer {{ size = 8; map = clock.c.value; }} := stamp;
            stream {{ {scopes} }}; event {{ name = e; fields := struct {{ u8 a; }}; }};"
        )
    };
    let mut random = fastrand::Rng::with_seed(2);
    let data: Vec<_> = (0..400).map(|_| random.u8(..3)).collect();
    for tsdl in payloads.iter().map(|it| with_fields(it)).chain(scopes.map(with_stream)) {
        let upgraded =
            tsdl2json::upgrade(tsdl.as_str()).unwrap().metadata.to_text(Spacing::Pretty).unwrap();
        let original = reading(&tsdl, &data);
        assert!(original.contains("Event `e`"), "{tsdl}");
        assert_eq!(reading(&upgraded, &data), original, "{tsdl}");
    }
}

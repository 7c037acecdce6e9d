//! `pack`, on documents in the form of the JSON CTF guide.

use ctf2_data::{DumpFormat, Trace, pack_beside};
use serde_json::json;

use crate::support::*;

fn metadata() -> String {
    tsdl(
        r#"uuid = "01010101-0101-0101-0101-010101010101"; packet.header := struct { u8 uuid[16]; };"#,
        "stream { packet.context := struct { u16 packet_size; u8 cpu_id; }; };
         event { name = e; fields := struct { string _comm; floating_point { exp_dig = 8; mant_dig = 24; } _load; }; };",
    )
}

fn packet(cpu: u8, mantissa: i64, exponent: i64) -> serde_json::Value {
    let payload = json!({"_comm": "sh", "_load": {"mantissa": mantissa, "exponent": exponent}});
    json!({"header": {"uuid": vec![1; 16]}, "context": {"cpu_id": cpu}, "events": [{"header": {}, "payload": payload}]})
}

#[test]
fn packets_go_to_a_file_for_each_cpu() {
    let packets = [packet(0, 1 << 22, 127), packet(1, 1 << 23, 128), packet(0, 0, 0)];
    let files = pack(&json!({"metadata": metadata(), "packets": packets}).to_string()).unwrap();
    let text = dump(&Trace::in_memory(try_load(&metadata()).unwrap(), files), DumpFormat::Text);
    let mut lines = Vec::from_iter(text.lines());
    lines.sort_unstable();
    let line = |cpu, load| {
        format!("stream0_{cpu} e: {{ cpu_id = {cpu} }} {{ comm = \"sh\", load = {load} }}")
    };
    assert_eq!(lines, [line(0, "0.0"), line(0, "1.5"), line(1, "-2.0")]);
}

#[test]
fn an_exponent_without_its_bias_is_refused() {
    let error = pack(&json!({"metadata": metadata(), "packets": [packet(0, 3, -1)]}).to_string())
        .unwrap_err();
    assert_holds(&error.to_string(), ".packets[0].events[0].payload.load.exponent");
}

#[test]
fn external_metadata_is_a_plain_name_beside_the_document() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("m.tsdl"), metadata()).unwrap();
    let pack = |name: &str, beside| {
        let document =
            json!({"metadata": format!("external:{name}"), "packets": [packet(0, 0, 0)]})
                .to_string();
        pack_beside(document.as_bytes(), beside, home.path().join("out"), try_load)
            .map_err(|it| it.to_string())
    };
    assert_holds(&pack("./m.tsdl", Some(home.path())).unwrap_err(), "not the plain name");
    assert_holds(&pack("m.tsdl", None).unwrap_err(), "in no folder");
    assert_eq!(pack("m.tsdl", Some(home.path())).unwrap().events, 1);
}

//! `dump --format trace-event`.

use ctf2_data::DumpFormat;
use serde_json::Value as Json;

use crate::support::*;

/// Each entry as its track, its name, its start and its duration, in milliseconds.
fn entries(events: &str, bytes: &[u8]) -> Vec<String> {
    let metadata = tsdl(
        "",
        &format!("stream {{ event.header := struct {{ t8 timestamp; u8 id; }}; }}; {events}"),
    );
    let document: Json =
        serde_json::from_str(&dump(&trace(&metadata, bytes), DumpFormat::TraceEvent)).unwrap();
    let all = document["traceEvents"].as_array().unwrap();
    let describe = |entry: &Json| {
        let track =
            all.iter().find(|it| it["name"] == "thread_name" && it["tid"] == entry["tid"]).unwrap();
        let ms = |key| entry[key].as_f64().map_or("-".into(), |it| (it / 1000.0).to_string());
        let [track, name] = [&track["args"]["name"], &entry["name"]].map(|it| it.as_str().unwrap());
        format!("{track} | {name} | {} {}", ms("ts"), ms("dur"))
    };
    all.iter().filter(|it| it["ph"] != "M").map(describe).collect()
}

#[test]
fn switches_and_pairs_become_slices_on_their_own_tracks() {
    let events = "event { name = sched_switch; id = 1; fields := struct { string next_comm; u8 next_tid; }; };
        event { name = syscall_entry_read; id = 2; }; event { name = syscall_exit_read; id = 3; };
        event { name = irq_entry; id = 4; }; event { name = irq_exit; id = 5; }; event { name = tick; id = 6; };";
    let bytes =
        b"\x0a\x01sh\0\x07\x0b\x02\x0c\x01cc\0\x08\x0d\x04\x0e\x05\x0f\x06\x10\x01sh\0\x07\x14\x03";
    let wanted = [
        "stream: threads | sh (7) | 0 2",
        "stream: events | irq | 3 1",
        "cc (8) | tick | 5 -",
        "stream: threads | cc (8) | 2 4",
        "sh (7) | syscall_read | 1 9",
        "stream: threads | sh (7) | 6 4",
    ];
    assert_eq!(entries(events, bytes), wanted);
}

#[test]
fn half_of_a_pair_is_an_instant_and_a_gap_is_marked() {
    let events = "event { name = job_begin; id = 1; }; event { name = job_end; id = 2; };";
    let wanted = [
        "stream: events | job_end | 0 -",
        "stream: losses | 2 bytes skipped at byte 4 | 1 -",
        "stream: events | job (no end) | 1 -",
    ];
    assert_eq!(entries(events, &[5, 2, 6, 1, 7, 99]), wanted);
}

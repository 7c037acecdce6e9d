//! Several traces as one, and the choice of events.

use ctf2_data::{DumpFormat, DumpOptions, Entry, Moment, Recording, Selection, Summary, Trace};
use serde_json::{Value as Json, json};

use crate::pump::{Packet, chunk, file, metadata};
use crate::support::*;

fn lines(recording: &Recording, selection: Selection) -> (Vec<Json>, Summary) {
    let (options, mut text) = (DumpOptions::new(DumpFormat::JsonLines).losses(true), Vec::new());
    let summary = recording.dump(options.select(selection), &mut text).unwrap();
    (serde_json::Deserializer::from_slice(&text).into_iter().map(Result::unwrap).collect(), summary)
}

fn times(recording: &Recording, selection: Selection) -> Vec<u64> {
    lines(recording, selection).0.iter().filter_map(|it| it["cycles"].as_u64()).collect()
}

fn chunks<const N: usize>(numbers: [&[u8]; N]) -> Recording {
    let named = |(index, it): (usize, &[u8])| {
        chunk(&format!("t{index}"), it.iter().copied().map(Packet::new))
    };
    numbers.into_iter().enumerate().map(named).collect()
}

#[test]
fn a_line_names_its_trace_and_has_the_packet_context() {
    let other = Packet { cpu: 1, times: vec![12], ..Packet::new(0) };
    let recording = Recording::from_iter([chunk("a", [Packet::new(0)]), chunk("b", [other])]);
    let second = json!({"name": "valve", "cycles": 12, "ns": 12_000_000, "trace": "b", "file": "ch", "packetContext": {"cpu_id": 1}});
    assert_eq!(lines(&recording, Selection::new()).0[1], second);
}

#[test]
fn a_packet_that_repeats_counts_once() {
    let whole = times(&chunks([&[0, 1, 2, 3, 4]]), Selection::new());
    for recording in [
        chunks([&[0, 1, 2], &[1, 2, 3], &[2, 3, 4]]),
        chunks([&[2], &[0, 1, 2, 3, 4], &[0, 1]]),
        chunks([&[0, 1, 3, 4], &[1, 2, 3]]),
        chunks([&[3, 4, 1, 2], &[0, 1]]),
    ] {
        assert_eq!(times(&recording, Selection::new()), whole);
        let summaries = recording.check().unwrap();
        assert_eq!(summaries.iter().map(|it| it.counts.events).sum::<u64>(), 15);
        assert!(summaries.iter().all(|it| it.report.diagnostics().is_empty()));
    }
}

#[test]
fn damage_after_a_repeat_is_still_reported() {
    let damaged = Trace::in_memory(
        try_load(&metadata()).unwrap(),
        [("ch", [file([Packet::new(1)]), vec![7; 64]].concat())],
    );
    let summaries =
        Recording::from_iter([chunk("a", (0..3).map(Packet::new)), damaged]).check().unwrap();
    assert_eq!((summaries[0].counts.events, summaries[1].report.errors()), (9, 1));
}

#[test]
fn files_of_one_trace_never_repeat_each_other() {
    let twins = Trace::in_memory(
        try_load(&metadata()).unwrap(),
        ["a", "b"].map(|it| (it, file([Packet::new(0)]))),
    );
    assert_eq!(cycles(&twins), [11, 11, 20, 20, 31, 31]);
}

#[test]
fn of_two_copies_of_a_packet_the_fuller_counts() {
    let early = chunk("a", [Packet::new(0), Packet { times: vec![1011], ..Packet::new(1) }]);
    let recording = Recording::from_iter([early, chunk("b", [Packet::new(1)])]);
    assert_eq!(times(&recording, Selection::new()), [11, 20, 31, 1011, 1020, 1031]);
}

#[test]
fn another_recording_with_the_same_uuid_and_numbers_is_no_repeat() {
    let again = chunk("b", [Packet { times: vec![13], ..Packet::new(0) }]);
    let recording = Recording::from_iter([chunk("a", [Packet::new(0)]), again]);
    assert_eq!(times(&recording, Selection::new()), [11, 13, 20, 31]);
}

#[test]
fn a_missing_chunk_is_a_loss_in_its_place_and_only_in_its_window() {
    let recording = chunks([&[4], &[0, 1]]);
    let (all, summary) = lines(&recording, Selection::new());
    let lost = json!({"events": 0, "packets": 2, "bytes": 0, "beginNs": 1_900_000_000, "endNs": 4_000_000_000_u64});
    assert_eq!(
        (&all[6]["lost"], summary.counts.lost_packets, summary.counts.streams),
        (&lost, 2, 1)
    );
    for (begin, losses) in [(3000, 1), (4001, 0)] {
        let (lines, summary) = lines(&recording, Selection::new().begin(Moment::Cycles(begin)));
        assert_eq!((lines.len(), summary.report.warnings()), (3 + losses, losses));
    }
    let entries = Vec::from_iter(recording.entries(Selection::new()).map(Result::unwrap));
    assert!(matches!(&entries[6], Entry::Loss(loss) if loss.packets == 2 && loss.trace == "t0"));
}

#[test]
fn clocks_with_no_common_origin_are_named_and_not_mixed() {
    let other = try_load(&metadata().replace("0001\"", "0002\"")).unwrap();
    let other = Trace::in_memory(other, [("ch", file([Packet::new(0)]))]).with_name("b");
    let recording = Recording::from_iter([chunk("a", [Packet::new(1)]), other]);
    assert_eq!(times(&recording, Selection::new()), [1011, 1020, 1031, 11, 20, 31]);
    assert_holds(&lines(&recording, Selection::new()).1.notes[0], "the clocks of `a` and `b`");
    assert_eq!(
        times(&recording, Selection::new().end("+9ms".parse().unwrap())),
        [1011, 1020, 11, 20]
    );
}

#[test]
fn events_are_chosen_by_name_time_and_number() {
    let recording = chunks([&[1, 2]]);
    assert_eq!(times(&recording, Selection::new().event("v*")), [1020, 2020]);
    assert_eq!(
        times(&recording, Selection::new().event("p?mp").begin("+20".parse().unwrap()).limit(2)),
        [1031, 2011]
    );
    assert_holds(
        &lines(&recording, Selection::new().event("pmup")).1.notes[0],
        "did you mean `pump`?",
    );
}

#[test]
fn nanoseconds_that_are_given_as_cycles_get_a_hint() {
    let notes =
        |cycles| lines(&chunks([&[1, 2]]), Selection::new().begin(Moment::Cycles(cycles))).1.notes;
    assert_holds(&notes(1_500_000_000)[0], "write `1500000000ns`");
    assert_eq!([notes(1500), notes(9000)].concat(), [""; 0]);
}

#[test]
fn stats_count_by_event_stream_and_trace() {
    let (stats, _) = chunks([&[0], &[2]]).stats(&Selection::new()).unwrap();
    let events = Vec::from_iter(
        stats.events.iter().map(|it| (it.name.as_deref().unwrap(), it.count, it.bytes)),
    );
    assert_eq!(events, [("pump", 4, 36), ("valve", 2, 6)]);
    assert_eq!((stats.streams[0].lost_packets, stats.traces[1].count), (1, 3));
    assert_eq!((stats.total.seconds, stats.traces[0].rate), (Some(2.02), Some(150.0)));
}

#[test]
fn only_the_integers_that_a_double_would_round_are_quoted() {
    let trace = trace(
        &payload([("a", unsigned(64)), ("b", unsigned(64))]),
        [(1_u64 << 53) - 1, 1 << 53].map(u64::to_le_bytes).concat(),
    );
    let text = dump_with(&trace, DumpOptions::new(DumpFormat::Json).quote_integers(true));
    assert_holds(&text, r#"{"a":9007199254740991,"b":"9007199254740992"}"#);
    assert_eq!(pack(&text).unwrap(), pack(&dump(&trace, DumpFormat::Json)).unwrap());
}

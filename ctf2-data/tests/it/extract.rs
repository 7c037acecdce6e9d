//! Writing chosen events as a clean trace.

use ctf2::{Checker, Dialect, Input, Spacing};
use ctf2_data::{DumpFormat, Error, ExtractOptions, Moment, Recording, Selection, Trace};

use crate::firmware;
use crate::pump::{Packet, chunk, file, metadata};
use crate::support::*;

fn chosen(trace: Trace, selection: Selection) -> Trace {
    extracted(trace, &ExtractOptions::new(selection)).0
}

#[test]
fn a_choice_has_no_padding_and_no_false_loss() {
    let only_valve = Packet { times: vec![1020], ..Packet::new(1) };
    let trace = chunk("t", [Packet::new(0), only_valve, Packet::new(2)]);
    let out = chosen(trace, Selection::new().event("pump").begin(Moment::Cycles(12)).limit(2));
    assert_eq!((cycles(&out), faults(&out), out.size()), (vec![31, 2011], vec![], 2 * 37));
}

#[test]
fn true_losses_stay() {
    let packets = [Packet::new(0), Packet { discarded: 5, times: vec![], ..Packet::new(3) }];
    let counts = chosen(chunk("t", packets), Selection::new()).check().unwrap().counts;
    assert_eq!((counts.discarded_events, counts.lost_packets), (5, 2));
}

#[test]
fn wrong_times_of_packets_are_mended() {
    let late = Packet { times: vec![951], ..Packet::new(0) };
    let trace = chunk("t", [late, Packet { end: 2005, ..Packet::new(1) }, Packet::new(2)]);
    let before = cycles(&trace);
    let out = chosen(trace, Selection::new());
    assert_eq!((cycles(&out), faults(&out)), (before, vec![]));
}

#[test]
fn a_time_out_of_reach_starts_a_packet_or_is_told() {
    let slow = Packet { end: 200_000, times: vec![1, 50_000, 100_000, 150_001], ..Packet::new(0) };
    assert_eq!(cycles(&chosen(chunk("t", [slow]), Selection::new().event("pump"))), [1, 150_001]);

    let bare =
        tsdl("", "stream { event.header := struct { t8 timestamp; }; }; event { name = e; };");
    let late = ExtractOptions::new(Selection::new().begin(Moment::Cycles(256)));
    let (out, notes) = extracted(trace(&bare, [200, 4, 9]), &late);
    assert_eq!(cycles(&out), [4, 9]);
    assert_holds(&notes[0], "the event at cycle 260, which is now at 4");
}

#[test]
fn a_ring_is_put_in_order() {
    let (out, notes) =
        extracted(chunk("t", [4, 5, 2, 3].map(Packet::new)), &ExtractOptions::default());
    assert_eq!(
        (cycles(&out), faults(&out)),
        (cycles(&chunk("t", (2..6).map(Packet::new))), vec![])
    );
    assert_holds(&notes[0], "wrapped at byte 128");

    let records = firmware::records(5, 90);
    let bytes = |range: std::ops::Range<usize>| {
        Vec::from_iter(records[range].iter().flat_map(|it| it.1.clone()))
    };
    let ring = trace(&firmware::metadata(), [bytes(60..90), bytes(0..60)[3..].to_vec()].concat());
    let out = chosen(ring.resync(true), Selection::new());
    assert_eq!(
        (cycles(&out), faults(&out)),
        (records[1..].iter().map(|it| it.0).collect(), vec![])
    );
}

#[test]
fn private_fields_are_blanked_and_lengths_stay() {
    let options = ExtractOptions::default().blank("who").blank("rpm").blank("n").blank("cpu*");
    let (out, notes) = extracted(chunk("t", [Packet { cpu: 3, ..Packet::new(0) }]), &options);
    assert_holds(
        &dump(&out, DumpFormat::Text),
        r#"pump: { cpu_id = 0 } { n = 1, rpm = [0], who = "" }"#,
    );
    assert_holds(&notes[0], "were not blanked in `n`");
}

#[test]
fn a_slip_in_a_private_name_writes_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    let recording = Recording::from(chunk("t", [Packet::new(0)]));
    let error = recording
        .extract(&ExtractOptions::default().blank("woh"), scratch.path().join("out"))
        .unwrap_err();
    assert!(
        matches!(&error, Error::Unsuitable(why) if why.ends_with("did you mean `who`?")),
        "{error}"
    );
    assert_eq!(std::fs::read_dir(&scratch).unwrap().count(), 0);
}

#[test]
fn the_environment_is_dropped_in_every_dialect() {
    for dialect in [Dialect::Tsdl, Dialect::Ctf2, Dialect::Proposal] {
        let text = Checker::new()
            .convert(Input::new("metadata", metadata()), dialect, Spacing::Pretty)
            .unwrap()
            .text;
        assert_holds(&text, "secret");
        let options = ExtractOptions::default().rewrite_metadata(ctf2::without_environment);
        let out = extracted(trace(&text, file([Packet::new(0)])), &options).0;
        assert!(!out.trace_class().origins.text().unwrap().contains("secret"), "{dialect}");
        assert_eq!((out.trace_class().dialect, cycles(&out)), (dialect, vec![11, 20, 31]));
    }
}

#[test]
fn several_traces_keep_their_places_and_no_name_leads_out() {
    let scratch = tempfile::tempdir().unwrap();
    let recording =
        Recording::from_iter([chunk("ust/a", [Packet::new(0)]), chunk("../b", [Packet::new(1)])]);
    recording.extract(&ExtractOptions::default(), scratch.path().join("out")).unwrap();
    let again = Checker::new().open_recording([scratch.path().join("out")], &[]).unwrap();
    assert_eq!(Vec::from_iter(again.traces().iter().map(Trace::name)), ["b", "ust/a"]);
    assert_eq!(again.stats(&Selection::new()).unwrap().0.streams[0].count, 6);
}

#[test]
fn an_option_is_blanked_by_its_name() {
    let metadata = tsdl(
        "",
        "event { name = e; fields := struct { enum : u8 { user } k; variant <k> { string user; } who; }; };",
    );
    let out = extracted(trace(&metadata, *b"\0bob\0"), &ExtractOptions::default().blank("user")).0;
    assert_holds(&dump(&out, DumpFormat::Text), "who = \"\"");
}

#[test]
fn the_clock_of_lttng_keeps_its_origin_without_the_environment() {
    for attribute in ["", "absolute = false;"] {
        let text = tsdl(
            "",
            &format!(
                "env {{ tracer_name = \"lttng-ust\"; }}; clock {{ name = monotonic; {attribute} }};"
            ),
        );
        let class = try_load(&ctf2::without_environment(text.as_bytes()).unwrap()).unwrap();
        assert_eq!(
            (class.environment.len(), &class.clock_classes[1].origin),
            (0, &Some(ctf2_model::ClockOrigin::UnixEpoch))
        );
    }
}

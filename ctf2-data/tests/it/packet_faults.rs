//! Packets whose times, counts or places are wrong.

use ctf2_data::{DumpFormat, DumpOptions, Moment, Trace};
use ctf2_diagnostics::Cause;

use crate::pump::{Packet, chunk, file, metadata};
use crate::support::*;

fn causes(trace: &Trace) -> Vec<(&'static str, Option<Cause>)> {
    trace.check().unwrap().report.diagnostics().iter().map(|it| (it.code(), it.cause())).collect()
}

#[test]
fn a_window_has_the_events_that_lie_outside_their_packets() {
    let late = Packet { times: vec![1011, 1951], ..Packet::new(1) };
    let trace = chunk("t", [Packet::new(0), late, Packet::new(2), Packet::new(3)]);
    assert_eq!(causes(&trace), [("event-outside-packet", Some(Cause::Tracer))]);
    for format in [DumpFormat::JsonLines, DumpFormat::Json] {
        let options =
            DumpOptions::new(format).begin(Moment::Cycles(1950)).end(Moment::Cycles(1960));
        assert_eq!(dump_with(&trace, options).matches("\"cycles\":1951").count(), 1);
    }
}

#[test]
fn an_event_before_its_packet_is_reported_and_found() {
    let metadata = tsdl(
        "",
        "stream { packet.context := struct { u8 packet_size; t64 timestamp_begin; }; event.header := struct { t64 timestamp; }; };
         event { name = e; };",
    );
    let packet = |times: [u64; 2]| [vec![136], times.map(u64::to_le_bytes).concat()].concat();
    let trace = trace(&metadata, [packet([10, 11]), packet([20, 19]), packet([30, 31])].concat());
    assert_eq!(faults(&trace), [("event-outside-packet", 26)]);
    let text = dump_with(&trace, DumpOptions::new(DumpFormat::Text).end(Moment::Cycles(19)));
    assert_eq!(text.lines().count(), 2);
}

#[test]
fn packets_that_overlap_are_reported() {
    let trace = chunk("t", [Packet { end: 1005, ..Packet::new(0) }, Packet::new(1)]);
    assert_eq!(causes(&trace), [("packets-overlap", Some(Cause::Tracer))]);
}

#[test]
fn a_discard_count_that_steps_back_counts_its_loss_once() {
    let packets =
        (0..).zip([0, 9, 0, 9, 10]).map(|(it, discarded)| Packet { discarded, ..Packet::new(it) });
    let trace = chunk("t", packets);
    assert_eq!(trace.check().unwrap().counts.discarded_events, 10);
    assert_eq!(causes(&trace)[1], ("discard-count-goes-back", Some(Cause::Tracer)));
}

#[test]
fn the_named_fields_of_ctf_1_8_count_after_an_upgrade_too() {
    let metadata = tsdl(
        "",
        "stream { packet.context := struct { u8 packet_size; u8 stream_packet_count; u8 encryption_scheme; }; };
         event { name = e; fields := struct { u8 a; }; };",
    );
    for metadata in [upgraded(&metadata), metadata] {
        let trace = trace(&metadata, [32, 0, 0, 7, 32, 3, 0, 8, 32, 4, 1, 9]);
        assert_eq!(faults(&trace), [("lost-packets", 4), ("packet-not-plain", 8)]);
        assert_eq!(trace.events().flatten().count(), 2);
    }
}

#[test]
fn a_packet_that_comes_early_or_late_is_found() {
    for (place, noise) in [(60..63, &b""[..]), (64..64, b"\x01\x02\x03")] {
        let mut bytes = file((0..3).map(Packet::new));
        bytes.splice(place, noise.iter().copied());
        let trace = trace(&metadata(), bytes);
        assert_eq!(causes(&trace), [("wrong-magic-number", Some(Cause::Capture))]);
        assert_eq!(trace.events().flatten().count(), 9);
    }
}

#[test]
fn a_length_that_is_wrong_in_every_packet_is_not_blamed_on_the_capture() {
    let bytes = Vec::from_iter((0..3).flat_map(|it| Packet::new(it).bytes()[..60].to_vec()));
    assert!(causes(&trace(&metadata(), bytes))[0] == ("wrong-magic-number", None));
}

#[test]
fn an_overrun_is_the_tracers_fault() {
    let mut bytes = file((0..2).map(Packet::new));
    bytes[21..23].copy_from_slice(&520_u16.to_le_bytes());
    assert_eq!(
        causes(&trace(&metadata(), bytes)),
        [("content-exceeds-packet", Some(Cause::Tracer))]
    );
}

#[test]
fn a_false_total_length_hides_no_packet() {
    let mut bytes = file((0..3).map(Packet::new));
    bytes[24] = 0x70;
    let trace = trace(&metadata(), bytes);
    assert_eq!((causes(&trace), trace.events().count()), (vec![("packet-cut-short", None)], 9));
}

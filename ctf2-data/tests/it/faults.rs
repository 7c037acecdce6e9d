//! Where a fault is reported, and how decoding goes on after it.

use ctf2::model::limits::MAX_REPEATS_IN_FILE;
use ctf2_data::{DumpFormat, Error};

use crate::support::*;

const MAGIC: [u8; 4] = [0xc1, 0x1f, 0xfc, 0xc1];

fn metadata() -> String {
    tsdl(
        "packet.header := struct { u32 magic; };",
        "stream { packet.context := struct { u8 packet_size; }; event.header := struct { u8 id; }; };
         event { name = level; id = 1; fields := struct { u8 x; }; };
         event { name = rows; id = 2; fields := struct { u8 n;
             struct { u8 key;
                 string text; } rows[n]; }; };",
    )
}

fn packet(records: &[u8]) -> Vec<u8> {
    [&MAGIC[..], &[8 * (5 + records.len() as u8)], records].concat()
}

#[test]
fn a_fault_has_its_packet_event_path_offset_and_line() {
    let trace = trace(&metadata(), [packet(&[1, 7]), packet(b"\x02\x02\x01a\0\x02bc")].concat());
    let report = trace.check().unwrap().report;
    let [fault] = report.diagnostics() else { panic!("{report}") };
    assert_holds(
        fault.message(),
        "packet 1, event `rows`, field `.payload.rows[1].text`: the string",
    );
    assert_eq!((fault.place().file(), fault.place().byte_offset()), ("stream", Some(18)));
    assert_eq!(fault.related().next().unwrap().0.line(), Some(8));
}

#[test]
fn decoding_goes_on_at_the_next_packet() {
    let trace = trace(&metadata(), [packet(&[1, 7, 99, 99, 1, 8]), packet(&[1, 9])].concat());
    assert_eq!(
        dump(&trace, DumpFormat::Text),
        "stream level: { x = 7 }\n-- stream: 4 bytes skipped at byte 7\nstream level: { x = 9 }\n"
    );
    let items: Vec<_> = trace.events().collect();
    assert!(matches!(items[..], [Ok(_), Err(Error::Invalid(_)), Ok(_)]), "{items:?}");
    assert_eq!(
        pack(&dump(&trace, DumpFormat::Json)).unwrap()[0].1,
        [packet(&[1, 7]), packet(&[1, 9])].concat()
    );
}

#[test]
fn noise_between_packets_is_passed_over() {
    let trace =
        trace(&metadata(), [&packet(&[1, 7])[..], b"panic: oops\n", &packet(&[1, 9])].concat());
    assert_holds(
        &only_fault(&trace).1,
        "12 bytes later: what comes first is noise, the text `panic: oops`",
    );
    assert_eq!(trace.check().unwrap().counts.events, 2);
}

#[test]
fn a_packet_of_no_length_is_one_error_and_no_loop() {
    let trace = trace(&metadata(), [&MAGIC[..], &[0], &packet(&[1, 9])].concat());
    assert_eq!(faults(&trace), [("packet-too-short", 4)]);
    assert_eq!(trace.check().unwrap().counts.events, 1);
}

#[test]
fn a_fault_in_every_packet_is_summed_up() {
    let report =
        |packets| trace(&metadata(), packet(&[99]).repeat(packets)).check().unwrap().report;
    assert_eq!(report(MAX_REPEATS_IN_FILE).errors(), MAX_REPEATS_IN_FILE);
    for (more, words) in [(1, "1 more time "), (47, "47 more times")] {
        let report = report(MAX_REPEATS_IN_FILE + more);
        assert_eq!(report.errors(), MAX_REPEATS_IN_FILE + 1);
        assert_holds(report.diagnostics().last().unwrap().message(), words);
    }
}

#[test]
fn a_doubtful_content_length_gives_no_second_error() {
    let metadata = tsdl(
        "",
        "stream { packet.context := struct { u8 content_size; }; };
         event { name = e; fields := struct { u32 x; }; };",
    );
    assert_eq!(faults(&trace(&metadata, [24, 1, 2, 3, 4])), [("field-beyond-content", 1)]);
}

#[test]
fn a_counter_that_wrapped_in_a_wider_field_is_recognised() {
    let metadata =
        tsdl("", "stream { event.header := struct { t64 timestamp; }; }; event { name = e; };");
    let help =
        |times: [u64; 2]| only_fault(&trace(&metadata, times.map(u64::to_le_bytes).concat())).1;
    assert_holds(&help([0xffff_fff0, 40]), "a counter of 32 bits");
    assert_holds(&help([5000, 40]), "restarted");
}

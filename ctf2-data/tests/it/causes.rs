//! The help on why a stream does not decode.

use ctf2_diagnostics::Cause;

use crate::firmware::{capture, metadata};
use crate::support::*;

/// Asserts that the one error of each of many captures has this cause, and help that holds `wanted`.
#[track_caller]
fn assert_help(cause: Option<Cause>, wanted: &str, change: impl Fn(usize, u8, &mut Vec<u8>)) {
    for seed in 0..20 {
        let report = trace(&metadata(), capture(seed, &change)).check().unwrap().report;
        assert_eq!(report.errors(), 1, "seed {seed}: {report}");
        let fault = report.diagnostics().last().unwrap();
        assert!(fault.help().unwrap().contains(wanted), "seed {seed}: {report}");
        assert_eq!(fault.cause(), cause, "seed {seed}: {report}");
    }
}

const METADATA: Option<Cause> = Some(Cause::Metadata);
const CAPTURE: Option<Cause> = Some(Cause::Capture);

#[test]
fn a_field_that_the_metadata_lacks() {
    assert_help(METADATA, "4 bytes more in event `sem_take`", |_, id, record| {
        record.extend(if id == 18 { &[7, 0, 0, 0][..] } else { &[] });
    });
}

#[test]
fn a_field_that_the_data_lacks() {
    assert_help(METADATA, "4 bytes fewer in event `sem_take`", |_, id, record| {
        record.truncate(if id == 18 { 9 } else { 99 });
    });
}

#[test]
fn a_context_that_the_metadata_lacks() {
    assert_help(METADATA, "2 bytes more in every event", |_, _, record| record.extend([1, 0]));
}

#[test]
fn an_event_that_the_metadata_lacks() {
    assert_help(
        METADATA,
        "the metadata seems to lack this event, which takes 13 bytes",
        |number, id, record| {
            record[4] = if id == 18 && number > 3 { 77 } else { id };
        },
    );
}

#[test]
fn console_text_before_the_capture() {
    assert_help(
        CAPTURE,
        "noise before the first event, with the text `*** Booting ***`",
        |number, _, record| {
            record.splice(..0, b"*** Booting ***\r\n".iter().copied().filter(|_| number == 0));
        },
    );
}

#[test]
fn console_text_between_events() {
    assert_help(
        CAPTURE,
        "noise between events, with the text `low battery`",
        |number, _, record| {
            record.extend(if number == 30 { &b"low battery\n"[..] } else { b"" });
        },
    );
}

#[test]
fn a_capture_cut_short() {
    assert_help(CAPTURE, "the capture was cut short", |number, _, record| {
        record.truncate(record.len() - usize::from(number == 59));
    });
}

#[test]
fn an_unused_buffer() {
    assert_help(CAPTURE, "only zeros follow", |number, _, record| {
        record.resize(if number == 59 { 500 } else { record.len() }, 0);
    });
}

#[test]
fn the_last_good_event_is_named_with_its_line() {
    let mut bytes = capture(0, |_, _, _| {});
    bytes.truncate(16);
    bytes.extend([0xee; 9]);
    let report = trace(&metadata(), bytes).check().unwrap().report;
    let fault = report.diagnostics().last().unwrap();
    assert_holds(fault.help().unwrap(), "the last to decode was event `switch_in`, at byte 0");
    let lines: Vec<_> = fault.related().map(|(place, _)| place.line().unwrap()).collect();
    assert_eq!(lines, [4, 5]);
}

#[test]
fn a_field_that_two_events_lack() {
    let grow =
        |_, id, record: &mut Vec<u8>| record.extend(if id >= 18 { &[7, 0][..] } else { &[] });
    assert_help(METADATA, "2 bytes more in event `sem_take` and in event `idle`", grow);
}

#[test]
fn console_text_again_and_again() {
    assert_help(CAPTURE, "with the text `tick`", |number, _, record| {
        record.extend(if number % 7 == 5 { &b"tick\r\n"[..] } else { b"" });
    });
}

#[test]
fn bytes_lost_in_one_event() {
    assert_help(CAPTURE, "the capture lost", |number, _, record| {
        record.drain(..if number == 30 { 2 } else { 0 });
    });
}

#[test]
fn a_start_inside_an_event() {
    assert_help(CAPTURE, "the capture began inside an event", |number, _, record| {
        record.drain(..if number == 0 { 6 } else { 0 });
    });
}

#[test]
fn a_terminal_that_adds_returns() {
    assert_help(CAPTURE, "turned each LF into CR LF", |number, _, record| {
        record[0] = if number % 9 == 8 { b'\n' } else { record[0] };
        *record = record
            .iter()
            .flat_map(|&it| if it == b'\n' { vec![b'\r', it] } else { vec![it] })
            .collect();
    });
}

#[test]
fn a_header_that_c_has_padded() {
    assert_help(METADATA, "the padding of C structures in the event header", |_, id, record| {
        // A string after the padding would be misread, so these captures have none.
        *record =
            if id == 16 { Vec::new() } else { [&record[..5], &[0; 3], &record[5..]].concat() };
    });
}

#[test]
fn a_string_that_the_metadata_lacks() {
    assert_help(METADATA, "at each event `idle`, by varying amounts", |number, id, record| {
        record.extend(b"abcdefgh"[number % 7..].iter().chain(b"\0").filter(|_| id == 19));
    });
}

#[test]
fn an_id_that_comes_once_decides_nothing() {
    assert_help(None, "but it does not recur", |number, _, record| {
        record[4] = if number == 30 { 20 } else { record[4] };
    });
}

#[test]
fn unread_bytes_are_counted_and_the_way_on_is_named() {
    let bytes = [b"boot\n".to_vec(), capture(0, |_, _, _| {})].concat();
    let (trace, size) = (trace(&metadata(), bytes.clone()), bytes.len());
    assert_holds(&only_fault(&trace).1, &format!("{size} bytes went unread: `--resync`"));
    assert_eq!(trace.check().unwrap().counts.unread_bytes, size as u64);
}

#[test]
fn a_float_where_a_double_is_declared() {
    let metadata = tsdl(
        "",
        "stream { event.header := struct { t32 timestamp; u8 id; }; };
         event { name = heat; id = 9; fields := struct { floating_point { exp_dig = 11; mant_dig = 53; } c; }; };",
    );
    let record =
        |time: u32| [&(100 * time).to_le_bytes()[..], &[9], &21.5_f32.to_le_bytes()].concat();
    let help = only_fault(&trace(&metadata, Vec::from_iter((1..30).flat_map(record)))).1;
    assert_holds(&help, "declares a double, where the tracer may write a float");
}

#[test]
fn zeros_after_the_last_event_are_no_events_of_the_id_0() {
    let metadata = tsdl(
        "",
        "stream { event.header := struct { t32 timestamp; u8 id; }; }; event { name = boot; id = 0; };",
    );
    let record = |time: u8| vec![time, 0, 0, 0, 0];
    let padded = trace(&metadata, [record(0), record(7), vec![0; 300_001]].concat());
    assert_eq!((faults(&padded), cycles(&padded)), (vec![("zeros-after-events", 10)], vec![0, 7]));
    assert_eq!(cycles(&trace(&metadata, [record(7), record(0)].concat())), [7, 1 << 32]);
}

#[test]
fn a_short_capture_with_one_damaged_id_does_not_blame_the_metadata() {
    let metadata = metadata().replace("t32 timestamp", "t16 timestamp");
    for seed in 0..200 {
        let bytes = capture(seed, |number, id, record| {
            record.splice(2..5, [if number == 1 { 0xee } else { id }]);
            record.truncate(if number < 6 + seed as usize % 24 { 99 } else { 0 });
        });
        let report = trace(&metadata, bytes).check().unwrap().report;
        assert_eq!(report.errors(), 1, "seed {seed}: {report}");
        assert!(
            report.diagnostics().iter().all(|it| it.cause() != METADATA),
            "seed {seed}: {report}"
        );
    }
}

#[test]
fn a_long_context_that_the_metadata_lacks() {
    assert_help(METADATA, "20 bytes more in every event", |_, _, record| record.extend([0xee; 20]));
}

#[test]
fn a_long_hole_is_not_taken_for_the_end() {
    for fill in [0, 0xff] {
        let bytes = capture(1, |number, _, record| {
            record.extend(std::iter::repeat_n(fill, if number == 30 { 300_000 } else { 0 }));
        });
        let report = trace(&metadata(), bytes).check().unwrap().report.to_string();
        assert!(!report.contains("only") && report.contains("`--resync` goes on"), "{report}");
    }
}

//! The help on why a stream does not decode.

use fastrand::Rng;

use crate::support::*;

/// Events as a small real-time kernel writes them: no packets, a timestamp and an ID.
fn metadata() -> String {
    tsdl(
        "",
        "stream { event.header := struct { t32 timestamp; u8 id; }; };
         event { name = switch_in; id = 16; fields := struct { u32 thread; string name; }; };
         event { name = isr_enter; id = 17; };
         event { name = sem_take; id = 18; fields := struct { u32 object; u32 timeout; }; };
         event { name = idle; id = 19; fields := struct { u16 depth; }; };",
    )
}

/// Sixty records, each of which `change` may alter, knowing its number and its ID.
fn capture(seed: u64, change: impl Fn(usize, u8, &mut Vec<u8>)) -> Vec<u8> {
    let (mut rng, mut time) = (Rng::with_seed(seed), 70_000_u32);
    let record = |number| {
        time += rng.u32(1..5000);
        let id = if number < 4 { 16 + number as u8 } else { rng.u8(16..20) };
        let pointer = (0x2000_0000 + 8 * rng.u32(..999)).to_le_bytes();
        let payload: &[&[u8]] = match id {
            16 => &[&pointer, b"worker\0"],
            17 => &[],
            18 => &[&pointer, &[0xff; 4]],
            _ => &[&[3, 0]],
        };
        let mut record = [&time.to_le_bytes()[..], &[id], &payload.concat()].concat();
        change(number, id, &mut record);
        record
    };
    (0..60).flat_map(record).collect()
}

/// Asserts that the one error of each of many captures has help that holds `wanted`.
#[track_caller]
fn assert_help(wanted: &str, change: impl Fn(usize, u8, &mut Vec<u8>)) {
    for seed in 0..20 {
        let report = trace(&metadata(), capture(seed, &change)).check().unwrap().report;
        assert_eq!(report.errors(), 1, "seed {seed}: {report}");
        let help = report.diagnostics().last().unwrap().help().unwrap();
        assert!(help.contains(wanted), "seed {seed}: {report}");
    }
}

#[test]
fn a_field_that_the_metadata_lacks() {
    assert_help("4 bytes more in event `sem_take`", |_, id, record| {
        record.extend(if id == 18 { &[7, 0, 0, 0][..] } else { &[] });
    });
}

#[test]
fn a_field_that_the_data_lacks() {
    assert_help("4 bytes fewer in event `sem_take`", |_, id, record| {
        record.truncate(if id == 18 { 9 } else { 99 });
    });
}

#[test]
fn a_context_that_the_metadata_lacks() {
    assert_help("2 bytes more in every event", |_, _, record| record.extend([1, 0]));
}

#[test]
fn an_event_that_the_metadata_lacks() {
    assert_help(
        "the metadata seems to lack this event, which takes 13 bytes",
        |number, id, record| {
            record[4] = if id == 18 && number > 3 { 77 } else { id };
        },
    );
}

#[test]
fn console_text_before_the_capture() {
    assert_help(
        "noise before the first event, with the text `*** Booting ***`",
        |number, _, record| {
            record.splice(..0, b"*** Booting ***\r\n".iter().copied().filter(|_| number == 0));
        },
    );
}

#[test]
fn console_text_between_events() {
    assert_help("noise between events, with the text `low battery`", |number, _, record| {
        record.extend(if number == 30 { &b"low battery\n"[..] } else { b"" });
    });
}

#[test]
fn a_capture_cut_short() {
    assert_help("the capture was cut short", |number, _, record| {
        record.truncate(record.len() - usize::from(number == 59));
    });
}

#[test]
fn an_unused_buffer() {
    assert_help("only zeros follow", |number, _, record| {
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
    assert_help("2 bytes more in event `sem_take` and in event `idle`", grow);
}

#[test]
fn console_text_again_and_again() {
    assert_help("with the text `tick`: skipping 6 bytes", |number, _, record| {
        record.extend(if number % 7 == 5 { &b"tick\r\n"[..] } else { b"" });
    });
}

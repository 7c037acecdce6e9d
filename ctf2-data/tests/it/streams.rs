//! Several files to a data stream, several data streams to a trace, and stretches of time.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ctf2_data::{DumpFormat, DumpOptions, Moment, Trace};

use crate::support::*;

fn trace_of<const N: usize>(files: [(&str, Vec<u8>); N]) -> Trace {
    let metadata = tsdl(
        "packet.header := struct { u8 stream_instance_id; };",
        "stream {
             packet.context := struct {
                 u8 packet_size; u8 packet_seq_num; u8 events_discarded; t8 timestamp_begin; t64 timestamp_end;
             };
             event.header := struct { u8 id; t8 timestamp; };
         };
         event { name = e; id = 1; };",
    );
    Trace::in_memory(try_load(&metadata).unwrap(), files)
}

fn packet(stream: u8, number: u8, discarded: u8, times: &[u8]) -> Vec<u8> {
    let head = [stream, 104 + 16 * times.len() as u8, number, discarded, times[0]];
    let end = u64::from(times[times.len() - 1]).to_le_bytes();
    head.into_iter().chain(end).chain(times.iter().flat_map(|&time| [1, time])).collect()
}

#[test]
fn events_come_in_time_order_and_ties_in_file_order() {
    let trace = trace_of([("a", packet(0, 0, 0, &[1, 5, 9])), ("b", packet(1, 0, 0, &[2, 5, 6]))]);
    let events = trace.events().map(|it| it.map(|it| (it.file, it.cycles.unwrap())).unwrap());
    assert_eq!(
        events.collect::<Vec<_>>(),
        [("a", 1), ("b", 2), ("a", 5), ("b", 5), ("b", 6), ("a", 9)]
    );
}

#[test]
fn the_files_of_a_stream_are_joined_by_time_and_losses_are_counted_across_them() {
    let trace = trace_of([
        ("a", packet(7, 4, 9, &[30])),
        ("b", [packet(7, 0, 0, &[10]), packet(7, 1, 2, &[20])].concat()),
        ("empty", Vec::new()),
    ]);
    let counts = "2 streams, 3 packets, 3 events, 9 discarded events, 2 lost packets";
    assert_eq!(trace.check().unwrap().counts.to_string(), counts);
    assert_eq!(
        faults(&trace),
        [("lost-packets", 2), ("discarded-events", 3), ("discarded-events", 18)]
    );
    assert_eq!(cycles(&trace), [10, 20, 30]);
    let names: Vec<_> =
        pack(&dump(&trace, DumpFormat::Json)).unwrap().into_iter().map(|it| it.0).collect();
    assert_eq!(names, ["b", "a", "empty"]);
}

#[test]
fn a_later_chunk_does_not_count_the_losses_of_earlier_ones() {
    let trace = trace_of([("a", [packet(0, 255, 250, &[1]), packet(0, 0, 3, &[2])].concat())]);
    let counts = trace.check().unwrap().counts;
    assert_eq!((counts.discarded_events, counts.lost_packets), (9, 0));
}

#[test]
fn files_that_share_an_id_yet_each_start_from_0_are_streams_of_their_own() {
    let trace = trace_of([("a", packet(0, 0, 0, &[1, 9])), ("b", packet(0, 0, 0, &[5]))]);
    assert_eq!((faults(&trace), trace.check().unwrap().counts.streams), (vec![], 2));
}

#[test]
fn packets_that_their_neighbours_rule_out_are_not_decoded() {
    let times: [&[u8]; 5] = [&[1, 2], &[5], &[10, 20, 30, 40], &[80], &[90]];
    let mut packets = Vec::from_iter((0..).zip(times).map(|(number, it)| packet(0, number, 0, it)));
    [0, 4].into_iter().for_each(|index| packets[index][13] = 99);
    let trace = trace_of([("a", packets.concat())]);
    assert_eq!(trace.check().unwrap().report.errors(), 2);
    for format in [DumpFormat::JsonLines, DumpFormat::Json] {
        let options =
            DumpOptions::new(format).begin(Moment::Cycles(20)).end("0.03s".parse().unwrap());
        assert_eq!(trace.dump(options.clone(), Vec::new()).unwrap().report.errors(), 0);
        let text = dump_with(&trace, options);
        let times: Vec<_> = text.split("\"cycles\":").skip(1).map(|rest| &rest[..2]).collect();
        assert_eq!(times, ["20", "30"]);
    }
}

#[test]
fn an_end_time_that_wrapped_hides_no_event() {
    let metadata = tsdl(
        "",
        "stream { packet.context := struct { t8 timestamp_begin; t8 timestamp_end; };
                  event.header := struct { t8 timestamp; }; };
         event { name = e; };",
    );
    let options = DumpOptions::new(DumpFormat::Text).begin(Moment::Cycles(250));
    let text = dump_with(&trace(&metadata, [10, 44, 200, 44]), options);
    assert_eq!(text, "[0.300000000s] (+0.000000000s) stream e:\n");
}

/// A check takes the files of a stream side by side, and the dump of a whole trace one by one.
#[test]
fn files_checked_side_by_side_give_what_they_give_in_turn() {
    let mut sound = 0;
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut number, mut discarded, mut time) = (0, 0, 20);
        let mut next = || {
            let mut rarely = |amount| if rng.u8(..30) == 0 { amount } else { 0 };
            (number, discarded) = (number + 1 + rarely(2), discarded + rarely(1));
            time += 10;
            let mut bytes = packet(0, number, discarded, &[time, time + 1 + rarely(15)]);
            bytes[13] += rarely(9);
            bytes[1] -= rarely(32);
            bytes[..usize::from(bytes[1] / 8)].to_vec()
        };
        let trace = trace_of(["a", "b", "c", "d"].map(|name| (name, [next(), next()].concat())));
        let checked = trace.check().unwrap();
        let dumped = trace.dump(DumpOptions::new(DumpFormat::Json), Vec::new()).unwrap();
        assert_eq!(checked.report.to_string(), dumped.report.to_string(), "seed {seed}");
        assert_eq!((checked.counts, checked.counts.streams), (dumped.counts, 1), "seed {seed}");
        sound += usize::from(checked.report.diagnostics().is_empty());
    }
    assert!((50..250).contains(&sound), "{sound}");
}

#[test]
fn events_go_through_warnings_even_if_a_check_denies_them() {
    let trace = trace_of([("a", packet(0, 0, 3, &[1]))]).deny_warnings(true);
    assert!(trace.check().unwrap().report.has_errors());
    assert_eq!(cycles(&trace), [1]);
}

#[test]
fn progress_adds_up_to_the_size() {
    let read = Arc::new(AtomicU64::new(0));
    let counter = read.clone();
    let long = packet(0, 0, 0, &[1]).repeat(40_000);
    let trace = trace_of([("a", long), ("b", packet(0, 5, 0, &[2])), ("c", packet(1, 0, 0, &[1]))])
        .on_progress(move |bytes| _ = counter.fetch_add(bytes, Ordering::Relaxed));
    trace.check().unwrap();
    assert_eq!(read.load(Ordering::Relaxed), trace.size());
}

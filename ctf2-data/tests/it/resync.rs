//! Going on past damage.

use ctf2_data::{Entry, Recording, Selection, Trace};
use fastrand::Rng;

use crate::firmware::{metadata, records};
use crate::support::*;

/// The times of the events, and the offset and the size of each gap.
fn read(trace: Trace) -> (Vec<u64>, Vec<(u64, u64)>) {
    let (recording, mut times, mut gaps) = (Recording::from(trace.resync(true)), vec![], vec![]);
    for entry in recording.entries(Selection::new()).flatten() {
        match entry {
            Entry::Event(event) => times.extend(event.cycles),
            Entry::Loss(loss) => gaps.push((loss.byte_offset.unwrap(), loss.bytes)),
            other => panic!("{other:?}"),
        }
    }
    (times, gaps)
}

/// Asserts that after `damage` to the record `hurt`, all others come, and that one if it `is_whole`.
#[track_caller]
fn assert_recovers(hurt: usize, is_whole: bool, damage: impl Fn(&mut Vec<u8>)) {
    for seed in 0..30 {
        let mut records = records(seed, 80);
        damage(&mut records[hurt].1);
        let bytes = Vec::from_iter(records.iter().flat_map(|it| it.1.clone()));
        let (times, gaps) = read(trace(&metadata(), bytes));
        if !is_whole {
            records.remove(hurt);
        }
        let missed =
            Vec::from_iter(records.iter().enumerate().filter(|it| !times.contains(&it.1.0)));
        assert_eq!((missed, times.len()), (vec![], records.len()), "seed {seed}: {gaps:?}");
        assert_eq!(gaps.len(), 1, "seed {seed}");
    }
}

#[test]
fn noise_costs_no_event() {
    assert_recovers(0, true, |record| drop(record.splice(..0, *b"*** Booting ***\r\n")));
    assert_recovers(40, true, |record| record.extend(b"battery low\r\n"));
    assert_recovers(40, true, |record| record.extend([0; 100_000]));
}

#[test]
fn an_event_that_lost_bytes_is_withheld_and_the_next_is_found_inside_it() {
    assert_recovers(40, false, |record| drop(record.drain(1..3)));
    assert_recovers(18, false, |record| record.truncate(3));
    assert_recovers(0, false, |record| _ = record.remove(0));
}

#[test]
fn a_false_timestamp_does_not_wrap_the_clock() {
    assert_recovers(40, false, |record| record[3] = 0x70);
    assert_recovers(40, false, |record| record[..4].fill(0));
    assert_recovers(0, false, |record| record[3] = 0xf0);
}

#[test]
fn a_sound_stream_reads_the_same_with_long_pauses_and_wraps() {
    for (width, longest_pause) in [(2, 60_000), (4, 4_000_000_000)] {
        let header =
            format!("stream {{ event.header := struct {{ t{} timestamp; u8 id; }}; }};", 8 * width);
        let metadata = tsdl("", &format!("{header} event {{ name = e; id = 1; }};"));
        let (mut rng, mut time) = (Rng::with_seed(1), 0_u64);
        let times = Vec::from_iter((0..40_000).map(|_| {
            time += if rng.u8(..50) == 0 { rng.u64(..longest_pause / 2) } else { rng.u64(1..9) };
            time
        }));
        let bytes = times.iter().flat_map(|time| [&time.to_le_bytes()[..width], &[1]].concat());
        assert_eq!(read(trace(&metadata, Vec::from_iter(bytes))), (times, vec![]));
    }
}

#[test]
fn after_a_restart_the_time_goes_back() {
    let run = Vec::from_iter(records(1, 30).into_iter().flat_map(|it| it.1));
    let (times, gaps) = read(trace(&metadata(), [&run[..], b"*** Booting ***\r\n", &run].concat()));
    assert_eq!((times.len(), &times[..30], gaps), (60, &times[30..], vec![(run.len() as u64, 17)]));
}

#[test]
fn aligned_fields_are_found_after_noise_of_any_length() {
    let metadata = tsdl(
        "",
        "typealias integer { size = 32; align = 32; } := word;
         stream { event.header := struct { t32 timestamp; u8 id; }; };
         event { name = e; id = 77; fields := struct { word w; }; };",
    );
    let records =
        (1..=20_u32).flat_map(|it| [1000 * it, 77, 0x1234_5678]).flat_map(u32::to_le_bytes);
    for length in 1..=8 {
        let bytes = Vec::from_iter(std::iter::repeat_n(b'#', length).chain(records.clone()));
        let (times, gaps) = read(trace(&metadata, bytes));
        assert_eq!((times.len(), gaps), (20, vec![(0, length as u64)]), "{length}");
    }
}

#[test]
fn pure_noise_is_one_gap() {
    let mut rng = Rng::with_seed(3);
    let noise = Vec::from_iter((0..400_000).map(|_| rng.u8(..)));
    assert_eq!(read(trace(&metadata(), noise)), (vec![], vec![(0, 400_000)]));
}

#[test]
fn a_false_length_hides_no_event() {
    let metadata = tsdl(
        "",
        "stream { event.header := struct { t32 timestamp; u8 id; }; }; event { name = e; id = 9; fields := struct { u32 n; u8 a[n]; }; };",
    );
    for length in [150_000, u32::MAX] {
        let record = |it: u32| {
            [
                &(50 * it).to_le_bytes()[..],
                &[9],
                &(if it == 100 { length } else { 1 }).to_le_bytes(),
                &[0x55],
            ]
            .concat()
        };
        let (times, gaps) = read(trace(&metadata, Vec::from_iter((1..=30_000).flat_map(record))));
        assert_eq!((times.len(), gaps), (29_999, vec![(990, 10)]));
    }
}

#[test]
fn zeros_at_the_end_cost_no_event_of_the_id_0() {
    let metadata = tsdl(
        "",
        "stream { event.header := struct { t32 timestamp; u8 id; }; }; event { name = boot; id = 0; };",
    );
    let bytes = [&[16, 0, 0, 0, 0, 32][..], &[0; 4004]].concat();
    assert_eq!(read(trace(&metadata, bytes)), (vec![16, 32], vec![(10, 4000)]));
}

#[test]
fn noise_that_decodes_under_dense_ids_does_not_wrap_the_clock() {
    let dense = metadata()
        .replace("id = 16", "id = 0")
        .replace("id = 17", "id = 1")
        .replace("id = 18", "id = 2")
        .replace("id = 19", "id = 3");
    for seed in 0..40 {
        let mut records = records(seed, 120);
        records.iter_mut().for_each(|record| record.1[4] -= 16);
        records[60].1.remove(seed as usize % 5);
        let times =
            read(trace(&dense, Vec::from_iter(records.iter().flat_map(|it| it.1.clone())))).0;
        assert!(
            times.len() >= 117 && times.last() == Some(&records[119].0),
            "seed {seed}: {times:?}"
        );
    }
}

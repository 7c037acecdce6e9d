//! Captures of a small real-time kernel: no packets, a timestamp and an ID.

use fastrand::Rng;

use crate::support::tsdl;

pub(crate) fn metadata() -> String {
    tsdl(
        "",
        "stream { event.header := struct { t32 timestamp; u8 id; }; };
         event { name = switch_in; id = 16; fields := struct { u32 thread; string name; }; };
         event { name = isr_enter; id = 17; };
         event { name = sem_take; id = 18; fields := struct { u32 object; u32 timeout; }; };
         event { name = idle; id = 19; fields := struct { u16 depth; }; };",
    )
}

/// The time and the bytes of each of `count` records.
pub(crate) fn records(seed: u64, count: usize) -> Vec<(u64, Vec<u8>)> {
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
        (time.into(), [&time.to_le_bytes()[..], &[id], &payload.concat()].concat())
    };
    (0..count).map(record).collect()
}

/// Sixty records, each of which `change` may alter, knowing its number and its ID.
pub(crate) fn capture(seed: u64, change: impl Fn(usize, u8, &mut Vec<u8>)) -> Vec<u8> {
    let changed = |(number, (_, mut record)): (usize, (u64, Vec<u8>))| {
        change(number, record[4], &mut record);
        record
    };
    records(seed, 60).into_iter().enumerate().flat_map(changed).collect()
}

//! Seeded properties, over random classes and values.

use std::collections::BTreeSet;

use ctf2::resolved::TraceClass;
use ctf2_data::{DumpFormat, DumpOptions, ExtractOptions, Trace};
use fastrand::Rng;
use serde_json::json;

use crate::classes;
use crate::sample::{Record, sample};
use crate::support::{document_of, dump, extracted, pack, try_load};

struct Case {
    class: TraceClass,
    records: Vec<Record>,
    bytes: Vec<u8>,
}

impl Case {
    fn new(seed: u64, records: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let metadata = classes::metadata(&mut rng);
        let class = try_load(&metadata).unwrap();
        let [first, second] = [(); 2].map(|()| sample(&class, records, &mut rng));
        let packed = pack(&document_of(&metadata, json!([first.0, second.0])).to_string());
        let bytes = packed.unwrap_or_else(|why| panic!("seed {seed}: {why}")).remove(0).1;
        Self { class, records: [first.1, second.1].concat(), bytes }
    }

    fn trace(&self, bytes: &[u8]) -> Trace {
        Trace::in_memory(self.class.clone(), [("stream", bytes.to_vec())])
    }

    fn assert_decodes(&self, seed: u64) {
        let trace = self.trace(&self.bytes);
        let records = &self.records;
        let events: Vec<_> = trace.events().map(Result::unwrap).collect();
        assert_eq!(events.len(), records.len(), "seed {seed}");
        for (event, record) in events.iter().zip(records) {
            assert_eq!(
                [&event.header, &event.common_context, &event.specific_context, &event.payload],
                record.each_ref(),
                "seed {seed}"
            );
        }
        let summary = trace.check().unwrap();
        assert!(!summary.report.has_errors(), "seed {seed}: {}", summary.report);
        assert_eq!(summary.counts.events, records.len() as u64, "seed {seed}");
    }
}

#[test]
fn what_is_encoded_decodes_to_the_same_values() {
    (0..400).for_each(|seed| Case::new(seed, 10).assert_decodes(seed));
}

#[test]
fn packets_larger_than_the_window_decode_the_same() {
    let cases = (0..).map(|seed| (seed, Case::new(seed, 3000)));
    for (seed, case) in cases.filter(|(_, case)| case.bytes.len() > 300_000).take(2) {
        case.assert_decodes(seed);
    }
}

#[test]
fn a_dump_packs_to_the_same_events() {
    for seed in 1000..1200 {
        let case = Case::new(seed, 6);
        let trace = case.trace(&case.bytes);
        let files = pack(&dump(&trace, DumpFormat::Json))
            .unwrap_or_else(|why| panic!("seed {seed}: {why}"));
        let again = case.trace(&files[0].1);
        assert_eq!(
            dump(&again, DumpFormat::JsonLines),
            dump(&trace, DumpFormat::JsonLines),
            "seed {seed}"
        );
        // Only the spare bytes of a variable-length integer are not kept.
        if !case.class.origins.text().unwrap().contains("variable-length-unsigned") {
            assert_eq!(files[0].1, case.bytes, "seed {seed}");
        }
    }
}

#[test]
fn an_extract_has_the_same_events() {
    for seed in 4000..4100 {
        let case = Case::new(seed, 6);
        let out = extracted(case.trace(&case.bytes), &ExtractOptions::default()).0;
        // The packets have random times, so they may be taken for a ring and change places.
        let lines = |trace| {
            BTreeSet::from_iter(dump(trace, DumpFormat::JsonLines).lines().map(str::to_owned))
        };
        let trace = case.trace(&case.bytes);
        let (before, after) = (lines(&trace), lines(&out));
        assert_eq!(after, before, "seed {seed}");
    }
}

#[test]
fn a_resynchronised_extract_of_damaged_data_is_sound() {
    for seed in 5000..5150 {
        let (case, mut rng) = (Case::new(seed, 30), Rng::with_seed(seed));
        let (mut bytes, at) = (case.bytes.clone(), rng.usize(..case.bytes.len()));
        bytes.splice(at..at + rng.usize(..2), (0..rng.usize(..4)).map(|it| it as u8 + 0x7e));
        let out = extracted(case.trace(&bytes).resync(true), &ExtractOptions::default()).0;
        let report = out.check().unwrap().report;
        assert!(!report.has_errors(), "seed {seed}: {report}");
    }
}

/// A check skims, and a dump keeps every field: they must find the same.
#[test]
fn damage_gives_the_same_diagnostics_in_a_check_and_in_a_dump() {
    let mut reported = 0;
    for seed in 2000..2120 {
        let (case, mut rng) = (Case::new(seed, 12), Rng::with_seed(seed));
        for round in 0..12 {
            let mut bytes = case.bytes.clone();
            let at = rng.usize(..bytes.len());
            match round % 3 {
                0 => bytes.truncate(at),
                1 => bytes[at] ^= 1 << rng.u8(..8),
                _ => bytes[at] = !bytes[at],
            }
            let trace = case.trace(&bytes);
            let checked = trace.check().unwrap();
            let format = [DumpFormat::Text, DumpFormat::JsonLines, DumpFormat::Json][round / 4];
            let dumped = trace.dump(DumpOptions::new(format), Vec::new()).unwrap();
            assert_eq!(checked.report.to_string(), dumped.report.to_string(), "seed {seed}");
            assert_eq!(checked.counts, dumped.counts, "seed {seed}");
            reported += usize::from(checked.report.has_errors());
        }
    }
    assert!(reported > 200, "{reported}");
}

#[test]
fn a_damaged_dump_is_refused_or_packs_to_a_sound_trace() {
    let mut packed = 0;
    for seed in 3000..3030 {
        let (case, mut rng) = (Case::new(seed, 4), Rng::with_seed(seed));
        let text = dump(&case.trace(&case.bytes), DumpFormat::Json);
        let start = text.find("\"streams\"").unwrap();
        for _ in 0..10 {
            let mut bytes = text.clone().into_bytes();
            bytes[rng.usize(start..text.len())] = rng.choice(*b"0179-\",]}e").unwrap();
            if let Ok(files) = pack(&String::from_utf8_lossy(&bytes)) {
                let report = case.trace(&files[0].1).check().unwrap().report;
                assert!(!report.has_errors(), "seed {seed}: {report}");
                packed += 1;
            }
        }
    }
    assert!(packed > 5, "{packed}");
}

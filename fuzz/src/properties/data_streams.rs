//! What must hold for metadata with a data stream, and for the input of `pack`.

use std::io::sink;

use ctf2::data::{
    DumpFormat, DumpOptions, Error, Event, ExtractOptions, Moment, Recording, Selection, Trace,
    pack_in_memory,
};
use ctf2::{Checker, Dialect};

use super::{convert, load};

/// What stands between the metadata and the data stream in an input.
const DATA_FOLLOWS: &[u8] = b"\n--data--\n";

/// Metadata and one data stream: sound data dumps the same after a trip through `pack`, and
/// means the same after an upgrade.
pub fn data(input: &[u8]) {
    let Some((metadata, trace)) = trace_in(input) else { return };
    let checked = trace.check().unwrap();
    for format in [DumpFormat::Text, DumpFormat::JsonLines, DumpFormat::TraceEvent] {
        let dumped = trace.dump(DumpOptions::new(format), sink()).unwrap();
        // A check skims what a dump decodes in full.
        assert_eq!(dumped.counts, checked.counts);
        assert_eq!(dumped.report.to_string(), checked.report.to_string());
    }
    assert!(trace.events().flatten().count() as u64 <= checked.counts.events);
    let dumped = dump(&trace);
    if checked.report.diagnostics().is_empty() {
        let packed = packed(&dumped).expect("`pack` refuses the dump of a sound trace");
        assert_eq!(String::from_utf8_lossy(&dump(&packed)), String::from_utf8_lossy(&dumped));
        if let Ok(upgraded) = convert(metadata, Dialect::Ctf2)
            && upgraded.report.diagnostics().is_empty()
        {
            let report = trace.verify(load(upgraded.text.as_bytes()).unwrap()).unwrap().report;
            assert!(!report.has_errors(), "the upgrade changes what the data means:\n{report}");
        }
    }
}

/// The input of `pack`: what it writes decodes.
pub fn pack(input: &[u8]) {
    if let Ok(trace) = packed(input) {
        let report = trace.check().unwrap().report;
        assert!(!report.has_errors(), "`pack` wrote a trace that does not decode:\n{report}");
    }
}

/// Going on past damage: a check and a dump agree, and what they count is what is given.
pub fn resync(input: &[u8]) {
    let Some((_, trace)) = trace_in(input) else { return };
    let trace = trace.resync(true);
    let checked = trace.check().unwrap();
    let dumped = trace.dump(DumpOptions::new(DumpFormat::Text), sink()).unwrap();
    assert_eq!(dumped.counts, checked.counts);
    assert_eq!(dumped.report.to_string(), checked.report.to_string());
    assert_eq!(trace.events().flatten().count() as u64, checked.counts.events);
}

/// What `extract` writes has no error, and has the chosen events with their values.
pub fn extract(input: &[u8]) {
    let Some((_, trace)) = trace_in(input) else { return };
    let mut rng = fastrand::Rng::with_seed(input.len() as u64);
    let recording = Recording::from(trace.resync(rng.u8(..4) == 0));
    let (selection, is_all) = match rng.u8(..4) {
        0 => (Selection::new().limit(rng.u64(..4)), false),
        1 => (Selection::new().begin(Moment::CyclesAfterFirstEvent(rng.u64(..300))), false),
        _ => (Selection::new(), true),
    };
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("extracted");
    let summary = match recording.extract(&ExtractOptions::new(selection.clone()), &folder) {
        Ok((Some(_), summary)) => summary,
        Ok((None, _)) | Err(Error::Unsuitable(_)) => return assert!(!folder.exists()),
        Err(error) => panic!("{error}"),
    };
    let extracted = Checker::new().open_recording([&folder], &[]).unwrap();
    let report = &extracted.check().unwrap()[0].report;
    assert!(!report.has_errors(), "`extract` wrote a trace that does not decode:\n{report}");
    // Where no packet states its length, last events that are all zeros read as an unused buffer.
    let ends_in_zeros = report.diagnostics().iter().any(|it| it.code() == "zeros-after-events");
    // A ring is read from its oldest event, so damage or a choice leaves out other events than it
    // does in the file's order.
    let is_ring = summary.notes.iter().any(|it| it.contains("ring buffer"));
    let is_part_of_ring = is_ring && (summary.report.has_errors() || !is_all);
    if !ends_in_zeros && !is_part_of_ring {
        assert_eq!(values(&extracted, Selection::new()), values(&recording, selection));
    }
}

/// The name and the values of each event, as text, in which a NaN equals itself.
fn values(recording: &Recording, selection: Selection) -> Vec<String> {
    let text = |it: Event| {
        format!("{:?}", (it.name(), it.common_context, it.specific_context, it.payload))
    };
    let events = recording.entries(selection).filter_map(|entry| match entry {
        Ok(ctf2::data::Entry::Event(event)) => Some(text(event)),
        _ => None,
    });
    // The files of a proposal's data streams may merge in another order.
    let mut events: Vec<_> = events.collect();
    events.sort();
    events
}

/// The metadata of an input, and its trace.
fn trace_in(input: &[u8]) -> Option<(&[u8], Trace)> {
    let split = input.windows(DATA_FOLLOWS.len()).position(|it| it == DATA_FOLLOWS)?;
    let (metadata, stream) = (&input[..split], input[split + DATA_FOLLOWS.len()..].to_vec());
    Some((metadata, Trace::in_memory(load(metadata).ok()?, [("stream", stream)])))
}

fn dump(trace: &Trace) -> Vec<u8> {
    let mut json = Vec::new();
    trace.dump(DumpOptions::new(DumpFormat::Json), &mut json).unwrap();
    json
}

fn packed(json: &[u8]) -> Result<Trace, Error> {
    let mut files = pack_in_memory(json, 1 << 20, load)?;
    let (_, metadata) = files.pop().unwrap();
    Ok(Trace::in_memory(load(&metadata).unwrap(), files))
}

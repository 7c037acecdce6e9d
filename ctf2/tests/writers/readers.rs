//! Holds what a reader makes of a run to the calls that returned true.

use std::{env, fs};

use ctf2::data::{Trace, Value};
use ctf2::resolved::TraceClass;
use serde_json::{Value as Json, json};

use crate::bench::{AMPLE, Bench, Run};
use crate::case::{Call, Case, filled};
use crate::class::{Bits, structure};

const CONTEXT: &str = "packet-context-field-class";

fn written<'a>(case: &'a Case, run: &Run) -> Vec<&'a Call> {
    case.calls.iter().zip(&run.results).filter(|(_, result)| **result).map(|it| it.0).collect()
}

pub(crate) fn decode(case: &Case, classes: &TraceClass, run: &Run) {
    let place = format!("in {} bytes, with refusals {}", run.size, run.refuses);
    let (calls, is_easy) = (written(case, run), run.size == AMPLE && !run.refuses);
    assert!(!calls.iter().any(|it| it.is_spoiled), "a wrong selector was taken {place}");
    if is_easy {
        assert_eq!(calls.len(), case.calls.iter().filter(|it| !it.is_spoiled).count(), "{place}");
    }
    assert_eq!(run.discarded as usize, case.calls.len() - calls.len(), "{place}");
    assert!(run.is_flushed || run.bytes.is_empty(), "the last flush failed {place}");
    if run.bytes.is_empty() {
        return assert!(calls.is_empty(), "nothing was sent {place}");
    }

    let trace = Trace::in_memory(classes.clone(), [("stream", run.bytes.clone())]);
    let events = Vec::from_iter(
        trace.events().map(|it| it.unwrap_or_else(|error| panic!("{place}: {error}"))),
    );
    assert_eq!(events.len(), calls.len(), "{place}");
    for (event, call) in events.into_iter().zip(calls) {
        assert_eq!((event.name(), event.cycles), (Some(&*call.name), Some(call.time)), "{place}");
        for (name, value) in &case.packet {
            assert_eq!(event.packet_context.as_ref().unwrap().get(name), Some(value), "{place}");
        }
        let scopes = [event.common_context, event.specific_context, event.payload];
        assert_eq!(scopes, call.scopes, "{} {place}", call.name);
    }
    let counts = trace.check().unwrap_or_else(|error| panic!("{place}: {error}")).counts;
    let discarded = if case.has_packets { run.discarded } else { 0 };
    assert_eq!((counts.discarded_events, counts.lost_packets), (discarded, 0), "{place}");
}

/// Compares names, times, and the members that are plain integers.
pub(crate) fn babeltrace(case: &Case, bench: &Bench, run: &Run) {
    let trace = bench.folder.join("trace");
    fs::create_dir_all(&trace).unwrap();
    fs::write(trace.join("metadata"), with_beginning_time(&case.metadata)).unwrap();
    fs::write(trace.join("stream"), &run.bytes).unwrap();
    let program = env::var("BABELTRACE").expect("$BABELTRACE names Babeltrace 2.1");
    let (shown, calls) =
        (bench.output(&program, "--clock-cycles --no-delta trace"), written(case, run));
    assert_eq!(shown.lines().count(), calls.len(), "{shown}");
    for (line, call) in shown.lines().zip(calls) {
        assert!(line.starts_with(&format!("[{:020}] {}:", call.time, call.name)), "{line}");
        call.scopes.iter().flatten().for_each(|it| find_integers(line, it));
    }
}

/// Babeltrace 2.1 aborts on a stream with a clock and no beginning time. This one takes no room.
fn with_beginning_time(metadata: &str) -> String {
    let bits = Bits { length: 64, alignment: 1, is_big: false, is_mirrored: false };
    let time = filled(bits, "default-clock-timestamp");
    let none = json!({"type": "static-length-array", "length": 0, "element-field-class": time});
    let fragments = metadata.split('\x1e').skip(1).map(|text| {
        let mut fragment: Json = serde_json::from_str(text).unwrap();
        if fragment["type"] == "data-stream-class" && fragment[CONTEXT].is_null() {
            fragment[CONTEXT] = structure([("no_beginning_time", none.clone())]);
        }
        format!("\x1e{fragment}\n")
    });
    Vec::from_iter(fragments).concat()
}

fn find_integers(line: &str, value: &Value) {
    match value {
        Value::Array(items) => items.iter().for_each(|it| find_integers(line, it)),
        Value::Structure(members) => {
            for (name, value) in members {
                if let Some(number) = value.as_integer().filter(|_| !name.starts_with('m')) {
                    let is_there = |end| line.contains(&format!(" {name} = {number}{end}"));
                    assert!(is_there(',') || is_there(' '), "{name} is not {number} in {line}");
                }
                find_integers(line, value);
            }
        }
        _ => {}
    }
}

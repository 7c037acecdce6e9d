//! Small inputs that claim much, and the limits on either side.

use ctf2::model::limits::{
    MAX_EMPTY_FIELDS, MAX_FIELD_CLASS_DEPTH, MAX_JSON_DEPTH, MAX_RECORD_BYTES, MAX_RECORD_FIELDS,
    MAX_RESYNCHRONISATIONS,
};
use ctf2_data::{DumpFormat, Error, Trace};
use serde_json::{Value as Json, json};

use crate::support::*;

fn array_of(element: Json) -> String {
    let array = json!({"type": "dynamic-length-array", "length-field-location": {"path": ["n"]}, "element-field-class": element});
    payload([("n", unsigned(64)), ("x", array)])
}

fn count(length: usize) -> [u8; 8] {
    (length as u64).to_le_bytes()
}

#[test]
fn a_length_beyond_the_file_is_refused_before_it_is_read() {
    let blob = json!({"type": "dynamic-length-blob", "length-field-location": {"path": ["n"]}});
    let string = json!({"type": "null-terminated-string"});
    for metadata in
        [array_of(unsigned(1)), array_of(string), payload([("n", unsigned(64)), ("x", blob)])]
    {
        assert_eq!(faults(&trace(&metadata, [0xff; 20])), [("data-ends-in-field", 8)]);
    }
}

#[test]
fn a_vast_alignment_is_a_fault_and_no_overflow() {
    let far = || with(unsigned(8), "alignment", 1_u64 << 63);
    let trace = trace(&payload([("a", far()), ("b", far()), ("c", far())]), [1, 2, 3]);
    assert_eq!(faults(&trace), [("data-ends-in-field", 3)]);
}

#[test]
fn empty_elements() {
    let metadata = array_of(json!({"type": "structure"}));
    assert_eq!(faults(&trace(&metadata, count(MAX_EMPTY_FIELDS).repeat(10_000))), []);
    for length in [MAX_EMPTY_FIELDS + 1, usize::MAX] {
        assert_holds(&only_fault(&trace(&metadata, count(length))).0, "MAX_EMPTY_FIELDS");
    }
}

#[test]
fn pack_writes_no_more_empty_elements_than_decode() {
    let packed = |length: usize| {
        let event = json!({"payload": {"n": length, "x": vec![json!({}); length]}});
        let metadata = array_of(json!({"type": "structure"}));
        pack(&document_of(&metadata, json!([{"events": [event, event]}])).to_string())
    };
    assert_eq!(packed(MAX_EMPTY_FIELDS).unwrap()[0].1, count(MAX_EMPTY_FIELDS).repeat(2));
    assert_holds(&packed(MAX_EMPTY_FIELDS + 1).unwrap_err().to_string(), "MAX_EMPTY_FIELDS");
}

#[test]
fn empty_elements_multiply_when_nested() {
    let inner = json!({"type": "static-length-array", "length": 1000, "element-field-class": {"type": "structure"}});
    assert_holds(&only_fault(&trace(&array_of(inner), count(1000))).0, "MAX_EMPTY_FIELDS");
}

#[test]
#[ignore = "needs a few seconds and 130 MB"]
fn the_fields_of_a_record() {
    // A string counts as two.
    let string = |length| json!({"type": "static-length-string", "length": length});
    let strings = (0..512).map(|index| (index, string(u8::from(index == 0))));
    let metadata = array_of(structure(strings));
    let record = |length| trace(&metadata, [&count(length)[..], &vec![b'a'; length]].concat());
    let most = MAX_RECORD_FIELDS / 1024 - 1;
    assert_eq!(faults(&record(most)), []);
    assert_holds(&only_fault(&record(most + 1)).0, "MAX_RECORD_FIELDS");
}

#[test]
#[ignore = "needs half a minute and 500 MB"]
fn pack_writes_no_more_fields_than_decode() {
    // A string counts as two, and the length and the array as one each.
    let metadata = array_of(json!({"type": "null-terminated-string"}));
    let packed = |length: usize| {
        let event = json!({"payload": {"n": length, "x": "@"}});
        let document = json!({"metadata": metadata, "packets": [{"events": [event]}]});
        let strings = format!("[{}[]]", "[],".repeat(length - 1));
        pack(&document.to_string().replace(r#""@""#, &strings))
    };
    let most = MAX_RECORD_FIELDS / 2 - 1;
    let (_, bytes) = packed(most).unwrap().remove(0);
    assert_eq!(faults(&trace(&metadata, bytes)), []);
    assert_holds(&packed(most + 1).unwrap_err().to_string(), "MAX_RECORD_FIELDS");
    let past = trace(&metadata, [&count(most + 1)[..], &vec![0; most + 1]].concat());
    assert_holds(&only_fault(&past).0, "MAX_RECORD_FIELDS");
}

#[test]
#[ignore = "needs a few seconds and 300 MB"]
fn pack_writes_no_more_bytes_than_decode() {
    let packed = |bits| {
        let text = json!({"type": "static-length-string", "length": MAX_RECORD_BYTES - 1});
        let metadata = payload([("a", text), ("b", unsigned(bits))]);
        let events = json!([{"events": [{"payload": {"a": "", "b": 0}}]}]);
        pack(&document_of(&metadata, events).to_string()).unwrap_err()
    };
    // It is let through to a destination that is too small for it.
    assert!(matches!(packed(8), Error::File { .. }));
    assert_holds(&packed(9).to_string(), "MAX_RECORD_BYTES");
}

#[test]
#[ignore = "needs a few seconds and 300 MB"]
fn the_bytes_of_a_record() {
    let blob = json!({"type": "dynamic-length-blob", "length-field-location": {"path": ["n"]}});
    let class = try_load(&payload([("n", unsigned(64)), ("x", blob)])).unwrap();
    let record = |size: usize| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("stream");
        std::fs::write(&path, count(size - 8)).unwrap();
        std::fs::File::options().write(true).open(path).unwrap().set_len(size as u64).unwrap();
        Trace::open(class.clone(), &folder).unwrap().check().unwrap().report
    };
    assert_eq!(record(MAX_RECORD_BYTES).errors(), 0);
    assert_holds(&record(MAX_RECORD_BYTES + 1).to_string(), "MAX_RECORD_BYTES");
}

#[test]
fn the_deepest_classes_fit_an_ordinary_stack() {
    let alias = |level: usize, class| json!({"type": "field-class-alias", "name": level.to_string(), "field-class": class});
    let levels = (1..MAX_FIELD_CLASS_DEPTH - 1).map(|level| {
        let inner = (level - 1).to_string();
        alias(
            level,
            json!({"type": "static-length-array", "length": 1, "element-field-class": inner}),
        )
    });
    let root = structure([("x", json!((MAX_FIELD_CLASS_DEPTH - 2).to_string()))]);
    let classes = [
        json!({"type": "data-stream-class"}),
        json!({"type": "event-record-class", "payload-field-class": root}),
    ];
    let string = json!({"type": "null-terminated-string"});
    let metadata = sequence([alias(0, string)].into_iter().chain(levels).chain(classes));
    let work = move || {
        let trace = trace(&metadata, *b"a\0b\0c");
        assert_eq!(faults(&trace), [("data-ends-in-field", 4)]);
        assert_eq!(trace.events().flatten().count(), 2);
        assert_eq!(dump(&trace, DumpFormat::Text).matches("stream #0").count(), 2);
        let document = dump(&trace, DumpFormat::Json);
        assert_eq!(pack(&document).unwrap()[0].1, b"a\0b\0");
        let nested = |depth| {
            let text = format!("{{\"format\":{}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
            pack(&text).unwrap_err().to_string()
        };
        assert_holds(&nested(MAX_JSON_DEPTH), "found an array of 1");
        assert_holds(&nested(MAX_JSON_DEPTH + 1), "MAX_JSON_DEPTH");
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn the_padding_of_a_packet() {
    let context = "stream { packet.context := struct { u32 packet_size; u32 content_size; }; };";
    let padded = |padding: usize| {
        let packet = json!({"context": {"packet_size": 8 * (8 + padding)}, "events": []});
        pack(&document_of(&tsdl("", context), json!([packet])).to_string()).unwrap_err()
    };
    // It is let through to a destination that is too small for it.
    assert!(matches!(padded(MAX_RECORD_BYTES), Error::File { .. }));
    assert_holds(&padded(MAX_RECORD_BYTES + 1).to_string(), "MAX_RECORD_BYTES");
}

#[test]
fn giving_up_on_a_file_is_reported() {
    let metadata = tsdl(
        "packet.header := struct { u32 magic; };",
        "stream { packet.context := struct { u8 packet_size; }; }; event { name = e; };",
    );
    let gives_up = |packets| {
        let trace = trace(&metadata, b"?\xc1\x1f\xfc\xc1\x28".repeat(packets));
        trace.check().unwrap().report.to_string().contains("MAX_RESYNCHRONISATIONS")
    };
    assert!(!gives_up(MAX_RESYNCHRONISATIONS));
    assert!(gives_up(MAX_RESYNCHRONISATIONS + 1));
}

#[test]
fn an_array_longer_than_any_file() {
    let (message, _) = only_fault(&trace(&array_of(unsigned(8)), [0xff; 9]));
    assert_holds(&message, "runs far past the end of the file");
}

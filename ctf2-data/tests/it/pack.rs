//! Packing edited and hand-made documents.

use ctf2_data::{DumpFormat, Error, Trace, pack_in_memory};
use serde_json::{Value as Json, json};

use crate::support::*;

fn metadata() -> String {
    tsdl(
        "packet.header := struct { u32 magic; };",
        "stream {
             packet.context := struct { u32 packet_size; u32 content_size; t64 timestamp_begin; t64 timestamp_end; };
             event.header := struct {
                 enum : u8 { compact = 0 ... 254, extended = 255 } id;
                 variant <id> {
                     struct { t8 timestamp; } compact;
                     struct { u16 id; t64 timestamp; } extended;
                 } v;
             };
         };
         event { name = list; id = 1; fields := struct { u8 n; u8 items[n]; }; };
         event { name = rare; id = 300; };",
    )
}

fn document(events: Json) -> Json {
    document_of(&metadata(), json!([{"context": {"timestamp_begin": 0}, "events": events}]))
}

fn list(cycles: u64) -> Json {
    json!({"name": "list", "cycles": cycles, "payload": {"n": 2, "items": [7, 8]}})
}

/// What `document` dumps as once it is packed, which must give a sound trace.
fn repacked(document: &Json) -> Json {
    let trace = trace(&metadata(), pack(&document.to_string()).unwrap().remove(0).1);
    assert_eq!(faults(&trace), []);
    serde_json::from_str(&dump(&trace, DumpFormat::Json)).unwrap()
}

fn packet(document: &mut Json) -> &mut Json {
    &mut document["streams"][0]["packets"][0]
}

#[track_caller]
fn refusal(document: &str) -> (String, String) {
    match pack(document) {
        Err(Error::Pack(error)) => {
            (error.path(), format!("{}; {}", error.message(), error.help().unwrap_or("")))
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn names_and_times_stand_in_for_headers() {
    let mut whole =
        repacked(&document(json!([list(5), {"name": "rare", "cycles": 6}, list(9000)])));
    let packet = packet(&mut whole);
    let context = json!({"packet_size": 464, "content_size": 464, "timestamp_begin": 0, "timestamp_end": 9000});
    assert_eq!(packet["context"], context);
    let headers: Vec<_> =
        packet["events"].as_array().unwrap().iter().map(|it| it["header"].to_string()).collect();
    let expected = [
        r#"{"id":1,"v":{"timestamp":5}}"#,
        r#"{"id":255,"v":{"id":300,"timestamp":6}}"#,
        r#"{"id":255,"v":{"id":1,"timestamp":9000}}"#,
    ];
    assert_eq!(headers, expected);
}

#[test]
fn events_keep_their_times_when_those_between_are_removed() {
    let mut whole = repacked(&document(json!([list(200), list(400), list(600)])));
    packet(&mut whole)["events"].as_array_mut().unwrap().remove(1);
    let bytes = pack(&whole.to_string()).unwrap().remove(0).1;
    assert_eq!(cycles(&trace(&metadata(), bytes)), [200, 600]);
}

#[test]
fn a_padded_packet_keeps_its_size_until_it_is_full() {
    let mut whole = document(json!([list(1)]));
    packet(&mut whole)["context"]["packet_size"] = 512.into();
    let mut whole = repacked(&whole);
    for (count, total) in [(0, 512), (7, 512), (8, 544), (20_000, 800_224)] {
        packet(&mut whole)["events"] = (1..=count).map(list).collect();
        let context = packet(&mut repacked(&whole))["context"].clone();
        assert_eq!(
            (&context["packet_size"], &context["content_size"]),
            (&total.into(), &(224 + 40 * count).into())
        );
        assert_eq!(context["timestamp_end"], count.max(1));
    }
}

#[test]
fn a_value_that_does_not_fit_is_named_by_its_path() {
    let whole = repacked(&document(json!([list(1), list(2)])));
    for (pointer, value, path, words) in [
        (
            "/events/1/payload/items/1",
            json!(256),
            ".events[1].payload.items[1]",
            "from 0 to 255, found 256",
        ),
        (
            "/events/1/payload/items",
            json!([1]),
            ".events[1].payload.items",
            "set `.payload.n` to 1",
        ),
        (
            "/events/0/payload",
            json!({"n": 0, "itmes": []}),
            ".events[0].payload.itmes",
            "did you mean `items`?",
        ),
        ("/events/0/payload", json!({"n": 0}), ".events[0].payload.items", "missing"),
        ("/events/0/name", json!("rare"), ".events[0].name", "the header selects event `list`"),
        ("/events/0/cycles", json!(77), ".events[0].cycles", "the header gives the time 1, not 77"),
        ("/events/0", json!({"name": "lost"}), ".events[0].name", "no event is called `lost`"),
        ("/header/magic", json!(1), ".header.magic", "the magic number"),
        (
            "/context/timestamp_begin",
            json!(1.7e18),
            ".context.timestamp_begin",
            "round large integers",
        ),
    ] {
        let mut edited = whole.clone();
        *packet(&mut edited).pointer_mut(pointer).unwrap() = value;
        let (found, message) = refusal(&edited.to_string());
        assert_eq!(found, format!(".streams[0].packets[0]{path}"));
        assert_holds(&message, words);
    }
}

#[test]
fn a_file_name_cannot_leave_the_folder_or_hide() {
    let long = &"s".repeat(256);
    for name in
        ["../s", "/tmp/s", "a/b", "s/", "./s", "..", ".", "", ".hidden", "metadata", "a\0b", long]
    {
        let mut whole = document(json!([]));
        whole["streams"][0]["file"] = name.into();
        assert_eq!(refusal(&whole.to_string()).0, ".streams[0].file", "{name:?}");
    }
    let twice = with(
        document(json!([])),
        "streams",
        json!([{"file": "s", "packets": []}, {"packets": [], "file": "s"}]),
    );
    assert_eq!(refusal(&twice.to_string()).0, ".streams[1].file");
}

#[test]
fn what_is_no_such_document_is_refused() {
    let whole = document(json!([list(1)]));
    let text = whole.to_string();
    assert_holds(&refusal(&with(whole.clone(), "version", 2).to_string()).1, "a later release");
    assert_holds(&refusal(r#"{"name":"e","cycles":1}"#).1, "`format`");
    assert_eq!(refusal(r#"{"an odd key":1}"#).0, r#".["an odd key"]"#);
    assert_holds(&refusal(&format!("{text}{text}")).1, "expected the end of the input");
    assert_eq!(refusal(&text.replace(r#","version":1"#, "")).0, ".version");
    assert!(matches!(
        pack(&with(whole, "metadata", "trace {").to_string()),
        Err(Error::Invalid(_))
    ));
    let start = text.find("\"streams\"").unwrap();
    (start..text.len()).step_by(3).for_each(|end| _ = refusal(&text[..end]));
    assert!(pack(&format!("\u{feff}{}\r\n", text.replace(",\"", ",\r\n\t\""))).is_ok());
}

#[test]
fn a_packet_with_no_length_is_the_last_of_its_file() {
    let packets = json!([{"events": [{"payload": {"x": 1}}]}, {"events": []}]);
    let whole = document_of(&payload([("x", unsigned(8))]), packets);
    assert_eq!(refusal(&whole.to_string()).0, ".streams[0].packets[1]");
}

#[test]
fn a_packet_of_the_same_size_keeps_its_end_time_unless_that_is_left_out() {
    let mut whole = repacked(&document(json!([list(1), list(2)])));
    packet(&mut whole)["events"][1] = list(50);
    let kept = trace(&metadata(), pack(&whole.to_string()).unwrap().remove(0).1);
    assert_holds(&dump(&kept, DumpFormat::Json), "\"timestamp_end\":2");
    assert_eq!(faults(&kept), [("event-outside-packet", 33)]);
    packet(&mut whole)["context"].as_object_mut().unwrap().remove("timestamp_end");
    assert_eq!(packet(&mut repacked(&whole))["context"]["timestamp_end"], 50);
}

#[test]
fn a_packet_begins_at_its_first_event_or_where_the_last_ended() {
    let packets = json!([{"events": [list(7000), list(7005)]}, {"events": []}]);
    let whole = repacked(&document_of(&metadata(), packets));
    let packets = whole["streams"][0]["packets"].as_array().unwrap().iter();
    let times =
        packets.map(|it| ["timestamp_begin", "timestamp_end"].map(|key| &it["context"][key]));
    assert_eq!(json!(times.collect::<Vec<_>>()), json!([[7000, 7005], [7005, 7005]]));
}

#[test]
fn a_label_stands_for_its_only_integer() {
    let labels = json!({"off": [[-1, -1]], "many": [[2, 3]], "7": [[1, 1]]});
    let metadata = payload([("x", with(fixed("signed-integer", 8), "mappings", labels))]);
    let text = |x| document_of(&metadata, json!([{"events": [{"payload": {"x": x}}]}])).to_string();
    assert_eq!(["off", "7"].map(|x| pack(&text(x)).unwrap().remove(0).1), [[0xff], [7]]);
    assert_holds(&refusal(&text("many")).1, "no single integer");
    assert_holds(&refusal(&text("of")).1, "did you mean `off`?");
}

#[test]
fn a_token_may_lie_across_two_pieces_of_the_input() {
    let string = json!({"type": "null-terminated-string"});
    let metadata = payload([("n", fixed("signed-integer", 16)), ("s", string)]);
    let events = json!([{"payload": {"n": -300, "s": "🦀\"]"}}]);
    let text = document_of(&metadata, json!([{"events": events}])).to_string();
    for inside in text.len() - 60..text.len() {
        let files = pack(&(" ".repeat((64 << 10) - inside) + &text)).unwrap();
        assert_eq!(files[0].1, [&[0xd4, 0xfe], "🦀\"]\0".as_bytes()].concat());
    }
}

#[test]
fn bytes_that_are_not_utf8_are_refused_at_their_place() {
    for text in [&b"{\"format\":\"\xe9\"}"[..], b"{\"format\":\"\xe9"] {
        let Err(Error::Pack(error)) = pack_in_memory(text, 0, try_load) else { panic!() };
        assert_eq!((error.message(), error.byte_offset()), ("the input is not UTF-8", 11));
    }
}

#[test]
fn metadata_that_is_not_utf8_comes_back_unchanged() {
    let latin1 = [metadata().as_bytes(), b"/* caf\xe9 */\r\n"].concat();
    let trace = Trace::in_memory(try_load(&latin1).unwrap(), [("s", Vec::new())]);
    let files = pack_in_memory(dump(&trace, DumpFormat::Json).as_bytes(), 1 << 20, try_load);
    assert_eq!(files.unwrap(), [("s".into(), Vec::new()), ("metadata".into(), latin1)]);
}

#[test]
fn a_size_that_other_fields_depend_on_is_not_changed() {
    let metadata = tsdl(
        "",
        "stream { packet.context := struct { u8 packet_size; u8 tail[packet_size]; }; }; event { name = e; };",
    );
    let packets = json!([{"context": {"packet_size": 1, "tail": [0]}, "events": []}]);
    let whole = document_of(&metadata, packets);
    assert_holds(&refusal(&whole.to_string()).1, "other fields depend on it");
}

/// Every later release must take this file, and write these bytes for it.
#[test]
fn the_stored_document_of_version_1_packs_as_it_did() {
    let stored = include_str!("version-1/trace.json");
    let files = pack(stored).unwrap();
    assert_eq!(files, [("stream".into(), include_bytes!("version-1/stream").to_vec())]);
    let metadata: Json = serde_json::from_str::<Json>(stored).unwrap()["metadata"].take();
    assert_eq!(dump(&trace(metadata.as_str().unwrap(), &files[0].1[..]), DumpFormat::Json), stored);
}

#[test]
fn a_narrow_end_time_moves_up_to_an_added_event_unless_it_wrapped() {
    let metadata = tsdl(
        "",
        "stream { packet.context := struct { u8 packet_size; t8 timestamp_begin; t8 timestamp_end; };
                  event.header := struct { t8 timestamp; }; };
         event { name = e; };",
    );
    let packed = |events: Json| {
        let context = json!({"packet_size": 24, "timestamp_begin": 10, "timestamp_end": 20});
        document_of(&metadata, json!([{"context": context, "events": events}])).to_string()
    };
    assert_eq!(pack(&packed(json!([{"cycles": 90}]))).unwrap()[0].1, [32, 10, 90, 90]);
    assert_holds(&refusal(&packed(json!([{"cycles": 9}]))).1, "in time order");
    let wrapped = packed(json!([{"cycles": 250}]));
    assert_eq!(pack(&wrapped).unwrap()[0].1, [32, 10, 20, 250]);
}

#[test]
fn tsdl_from_packets_gains_the_signature_that_a_plain_file_needs() {
    let text = "trace { major = 1; minor = 8; byte_order = le; };\n";
    let bits = (8 * (37 + text.len() as u32)).to_le_bytes();
    let packet =
        [&b"\x57\x1d\xd1\x75"[..], &[0; 20], &bits, &bits, &[0, 0, 0, 1, 8], text.as_bytes()];
    let trace = Trace::in_memory(try_load(&packet.concat()).unwrap(), [("s", vec![])]);
    let document: Json = serde_json::from_str(&dump(&trace, DumpFormat::Json)).unwrap();
    assert_eq!(document["metadata"], format!("/* CTF 1.8 */ {text}"));
}

#[test]
fn numbers_are_read_exactly() {
    let packed = |class: Json, number: &str| {
        let events = json!([{"events": [{"payload": {"x": "@"}}]}]);
        let text = document_of(&payload([("x", class)]), events).to_string();
        pack(&text.replace("\"@\"", number)).map(|mut files| files.remove(0).1)
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let random = (0..300).map(|_| f64::from_bits(rng.u64(..))).filter(|it| it.is_finite());
    for number in random.chain([f64::MAX, f64::MIN, f64::MIN_POSITIVE, 5e-324, -0.0]) {
        let bytes = packed(fixed("floating-point-number", 64), &format!("{number:e}"));
        assert_eq!(bytes.unwrap(), number.to_le_bytes(), "{number:e}");
    }
    let refusal = packed(unsigned(64), "18446744073709551617").unwrap_err();
    assert_holds(&refusal.to_string(), "found 18446744073709551617");
}

#[test]
fn a_fault_has_its_offset_and_path_in_any_order_of_keys() {
    let start = format!(r#"{{"format":"ctf2-trace","version":1,"metadata":{},"#, json!(metadata()));
    for (events, path) in [
        (r#"[{"cycles":-1^}]"#, "[0].cycles"),
        (r#"[{"nmae"^:1}]"#, "[0].nmae"),
        (r#"[{"name":"list","cycles":1,"payload":{"n":256}}^]"#, "[0].payload.n"),
    ] {
        for packet in [r#"{"header":{},"context":{},"events":@}"#, r#"{"events":@}"#] {
            let packet = packet.replace('@', events);
            let text = format!(r#"{start}"streams":[{{"file":"s","packets":[{packet}]}}]}}"#);
            let Err(Error::Pack(error)) = pack(&text.replace('^', "")) else { panic!() };
            assert_eq!(error.path(), format!(".streams[0].packets[0].events{path}"));
            assert_eq!(error.byte_offset(), text.find('^').unwrap() as u64, "{packet}");
        }
    }
    let Err(Error::Pack(error)) = pack(r#"{"format":[1,{"a":?}]}"#) else { panic!() };
    assert_eq!((&*error.path(), error.byte_offset()), (".format[1].a", 18));
}

#[test]
fn finds_one_of_many_labels_options_and_ranges() {
    let mappings: Json = (0..40).map(|n| (format!("l{n}"), json!([[n, n]]))).collect();
    let location = json!({"path": ["t"]});
    let option = |n: u64| json!({"selector-field-ranges": [[n, n]], "field-class": unsigned(8 + 8 * (n % 3))});
    let variant = json!({"type": "variant", "selector-field-location": location, "options": Vec::from_iter((0..39).map(option))});
    let even = Vec::from_iter((0..20).map(|n| [2 * n, 2 * n]));
    let optional = json!({"type": "optional", "selector-field-location": location, "selector-field-ranges": even, "field-class": unsigned(8)});
    let metadata =
        payload([("t", with(unsigned(8), "mappings", mappings)), ("v", variant), ("o", optional)]);
    let packed = |payload: Json| {
        pack(&document_of(&metadata, json!([{"events": [{"payload": payload}]}])).to_string())
    };
    assert_eq!(packed(json!({"t": "l38", "v": 1, "o": 2})).unwrap()[0].1, [38, 1, 0, 0, 2]);
    assert_eq!(packed(json!({"t": "l37", "v": 1, "o": null})).unwrap()[0].1, [37, 1, 0]);
    assert_holds(
        &packed(json!({"t": "l39", "v": 1})).unwrap_err().to_string(),
        "selects no option",
    );
}

//! Traces whose bytes are laid out here, with the events that the CTF 2 metadata gives them.

use serde_json::json;

use super::build::*;

pub(super) struct Case {
    pub(super) name: &'static str,
    pub(super) metadata: String,
    pub(super) data: &'static [u8],
    /// As Babeltrace prints them.
    pub(super) events: &'static [&'static str],
    /// The codes of the warnings, in alphabetical order.
    pub(super) warnings: &'static [&'static str],
}

const LOST: &str = "lost-in-tsdl";
const RENAMED: &str = "renamed-in-tsdl";

pub(super) fn all() -> impl Iterator<Item = Case> {
    [scalars(), names(), references(), choices(), roles()].into_iter().flatten()
}

fn scalars() -> Vec<Case> {
    let big = |class| with(class, json!({"byte-order": "big-endian"}));
    let aligned = |class, bits: u64| with(class, json!({"minimum-alignment": bits}));
    vec![
        Case {
            name: "bytes that start inside a byte, and both byte orders",
            metadata: payload([
                ("a", fixed("unsigned-integer", 4)),
                ("b", fixed("unsigned-integer", 8)),
                ("c", fixed("signed-integer", 4)),
                ("d", big(fixed("unsigned-integer", 16))),
                ("f", big(fixed("floating-point-number", 32))),
            ]),
            data: &[0x21, 0xf3, 1, 2, 0x3f, 0xc0, 0, 0],
            events: &["e: { a = 1, b = 50, c = -1, d = 258, f = 1.5 }"],
            warnings: &[],
        },
        Case {
            name: "only strings become text",
            metadata: payload([
                ("text", json!({"type": "static-length-string", "length": 2})),
                ("bytes", array(2, byte())),
                ("blob", json!({"type": "static-length-blob", "length": 1})),
                (
                    "wide",
                    json!({"type": "static-length-string", "length": 2, "encoding": "utf-16le"}),
                ),
            ]),
            data: b"abcdef\0",
            events: &[
                r#"e: { text = "ab", bytes = [ [0] = 99, [1] = 100 ], blob = [ [0] = 0x65 ], wide = [ [0] = 0x66, [1] = 0x0 ] }"#,
            ],
            warnings: &[LOST, LOST],
        },
        Case {
            name: "booleans and bit maps",
            metadata: payload([
                ("on", fixed("boolean", 8)),
                ("map", with(fixed("bit-map", 8), json!({"flags": {"low": [[0, 0]]}}))),
            ]),
            data: &[0x80, 0x11],
            events: &[r#"e: { on = ( "true" : container = 128 ), map = 0x11 }"#],
            warnings: &[LOST, LOST],
        },
        Case {
            name: "an inner array keeps its own alignment",
            metadata: payload([("a", byte()), ("rows", array(2, aligned(array(1, byte()), 16)))]),
            data: &[1, 0xff, 2, 0xff, 3],
            events: &[
                "e: { a = 1, rows = [ [0] = { elements = [ [0] = 2 ] }, [1] = { elements = [ [0] = 3 ] } ] }",
            ],
            warnings: &[LOST],
        },
        Case {
            name: "an array's alignment does not come between its elements",
            metadata: payload([
                ("a", byte()),
                ("words", aligned(array(1, fixed("unsigned-integer", 16)), 16)),
                ("b", byte()),
                ("bytes", aligned(array(2, byte()), 32)),
            ]),
            data: &[1, 0xff, 2, 0, 3, 0xff, 0xff, 0xff, 4, 5],
            events: &[
                "e: { a = 1, words = [ [0] = 2 ], b = 3, bytes = { elements = [ [0] = 4, [1] = 5 ] } }",
            ],
            warnings: &[LOST],
        },
    ]
}

fn names() -> Vec<Case> {
    vec![
        Case {
            name: "names that an underscore saves",
            metadata: payload([
                ("event", byte()),
                ("_x", byte()),
                ("x", byte()),
                ("2nd", byte()),
                ("uint8_t", byte()),
            ]),
            data: &[1, 2, 3, 4, 5],
            events: &["e: { event = 1, _x = 2, x = 3, 2nd = 4, uint8_t = 5 }"],
            warnings: &[],
        },
        Case {
            name: "an event record class with no name",
            metadata: metadata([
                stream(json!({})),
                json!({"type": "event-record-class", "payload-field-class": structure([("x", byte())])}),
            ]),
            data: &[1],
            events: &["<unknown>: { x = 1 }"],
            warnings: &[RENAMED],
        },
        Case {
            name: "names that must change take no other's",
            metadata: payload([
                ("a b", byte()),
                ("a_b", byte()),
                ("_int", byte()),
                ("int", byte()),
            ]),
            data: &[1, 2, 3, 4],
            events: &["e: { a_b_2 = 1, a_b = 2, _int = 3, int_2 = 4 }"],
            warnings: &[RENAMED],
        },
    ]
}

fn references() -> Vec<Case> {
    vec![
        Case {
            name: "a nearer field of the same name is not the length",
            metadata: payload([
                ("n", byte()),
                ("s", structure([("n", byte()), ("x", sequence(&["n"]))])),
            ]),
            data: &[1, 9, 5],
            events: &["e: { n = 1, s = { n = 9, x = [ [0] = 5 ] } }"],
            warnings: &[],
        },
        Case {
            name: "neither an option nor the sequence itself is the length",
            metadata: payload([
                ("n", byte()),
                ("s", structure([("n", sequence(&["n"]))])),
                ("t", with(byte(), json!({"mappings": {"n": [[0, 0]], "list": [[1, 1]]}}))),
                ("v", variant(&["t"], [("n", [0, 0], byte()), ("list", [1, 1], sequence(&["n"]))])),
            ]),
            data: &[1, 5, 1, 6],
            events: &[
                r#"e: { n = 1, s = { n = [ [0] = 5 ] }, t = ( "list" : container = 1 ), v = { [ [0] = 6 ] } }"#,
            ],
            warnings: &[],
        },
        Case {
            name: "a nearer field of the same name is not the tag",
            metadata: payload([
                ("t", byte()),
                (
                    "s",
                    structure([
                        ("t", byte()),
                        ("v", variant(&["t"], [("a", [0, 0], byte()), ("b", [1, 1], string())])),
                    ]),
                ),
            ]),
            data: b"\x01\0x\0",
            events: &[r#"e: { t = ( "b" : container = 1 ), s = { t = 0, v = { "x" } } }"#],
            warnings: &[RENAMED],
        },
        Case {
            name: "a structure that repeats keeps its underscores",
            metadata: payload(
                ["a", "b"].map(|name| {
                    (name, structure([("_n", byte()), ("x", sequence(&[name, "_n"]))]))
                }),
            ),
            data: &[0, 1, 7],
            events: &["e: { a = { _n = 0, x = [ ] }, b = { _n = 1, x = [ [0] = 7 ] } }"],
            warnings: &[],
        },
        Case {
            name: "a length in the current element",
            metadata: payload([(
                "rows",
                array(
                    2,
                    structure([
                        ("head", structure([("n", byte())])),
                        ("x", sequence(&["rows", "head", "n"])),
                    ]),
                ),
            )]),
            data: &[0, 1, 7],
            events: &[
                "e: { rows = [ [0] = { head = { n = 0 }, x = [ ] }, [1] = { head = { n = 1 }, x = [ [0] = 7 ] } ] }",
            ],
            warnings: &[],
        },
    ]
}

fn choices() -> Vec<Case> {
    let signed = fixed("signed-integer", 8);
    vec![
        Case {
            name: "an optional on a boolean",
            metadata: payload([("on", fixed("boolean", 8)), ("x", optional(&["on"], byte()))]),
            data: &[0, 2, 7],
            events: &[
                r#"e: { on = ( "false" : container = 0 ), x = { { } } }"#,
                r#"e: { on = ( "true" : container = 2 ), x = { 7 } }"#,
            ],
            warnings: &[LOST, LOST],
        },
        Case {
            name: "an optional on ranges",
            metadata: payload([
                ("k", signed.clone()),
                ("x", with(optional(&["k"], byte()), json!({"selector-field-ranges": [[-1, 1]]}))),
            ]),
            data: &[0xfe, 0xff, 7, 2],
            events: &[
                r#"e: { k = ( "absent" : container = -2 ), x = { { } } }"#,
                r#"e: { k = ( "present" : container = -1 ), x = { 7 } }"#,
                r#"e: { k = ( "absent" : container = 2 ), x = { { } } }"#,
            ],
            warnings: &[LOST, RENAMED],
        },
        Case {
            name: "unnamed options on plain ranges, some beyond the selector",
            metadata: payload([
                ("t", byte()),
                (
                    "v",
                    variant(
                        &["t"],
                        [("", [-5, 3], byte()), ("", [4, 900], string()), ("", [901, 902], byte())],
                    ),
                ),
            ]),
            data: b"\x03\x07\xffx\0",
            events: &[
                r#"e: { t = ( "option" : container = 3 ), v = { 7 } }"#,
                r#"e: { t = ( "option_2" : container = 255 ), v = { "x" } }"#,
            ],
            warnings: &[LOST, RENAMED],
        },
        Case {
            name: "a label of the option's name but other values does not select it",
            metadata: payload([
                ("t", with(signed, json!({"mappings": {"a": [[5, 5]], "int": [[1, 1]]}}))),
                ("v", variant(&["t"], [("a", [0, 0], byte()), ("int", [1, 1], string())])),
            ]),
            data: b"\0\x07\x01x\0",
            events: &[
                r#"e: { t = ( "a_2" : container = 0 ), v = { 7 } }"#,
                r#"e: { t = ( "_int" : container = 1 ), v = { "x" } }"#,
            ],
            warnings: &[RENAMED, RENAMED],
        },
    ]
}

fn roles() -> Vec<Case> {
    let clock = json!({"type": "clock-class", "id": "32 kHz", "frequency": 32768});
    let x = || structure([("x", byte())]);
    let relative = json!({"selector-field-location": {"path": ["form"]}});
    let id = || role("event-record-class-id");
    vec![
        Case {
            name: "roles go by any name, and special names have no role",
            metadata: metadata([
                clock,
                stream(json!({
                    "default-clock-class-id": "32 kHz",
                    "packet-context-field-class": structure([
                        ("packet_size", byte()),
                        ("length", role("packet-total-length")),
                        ("start", role("default-clock-timestamp")),
                    ]),
                    "event-record-header-field-class": structure([
                        ("kind", id()),
                        ("when", role("default-clock-timestamp")),
                        ("id", byte()),
                        ("timestamp", byte()),
                    ]),
                })),
                event(0, "e", x()),
                event(1, "f", x()),
            ]),
            data: &[9, 64, 1, 1, 2, 0, 99, 7, 8, 64, 3, 0, 4, 1, 99, 6],
            events: &[
                "[00000000000000000002] f: { packet_size_2 = 9 }, { x = 7 }",
                "[00000000000000000004] e: { packet_size_2 = 8 }, { x = 6 }",
            ],
            warnings: &[RENAMED, RENAMED],
        },
        Case {
            name: "an event ID that is an option",
            metadata: metadata([
                stream(json!({"event-record-header-field-class": structure([
                    ("form", id()),
                    ("long", with(variant(&[], [("no", [0, 254], json!({"type": "structure"})), ("yes", [255, 255], id())]), relative)),
                ])})),
                event(1, "e", x()),
                event(2, "f", x()),
            ]),
            data: &[1, 7, 255, 2, 8],
            events: &["e: { x = 7 }", "f: { x = 8 }"],
            warnings: &[LOST, RENAMED],
        },
        Case {
            name: "packet lengths and the stream's ID in structures",
            metadata: metadata([
                json!({"type": "trace-class", "packet-header-field-class": structure([
                    ("ids", structure([("class", role("data-stream-class-id"))])),
                ])}),
                stream(json!({})),
                stream(json!({"id": 3, "packet-context-field-class": structure([
                    ("n", byte()),
                    ("sizes", structure([
                        ("n", byte()),
                        ("inner", with(structure([("total", role("packet-total-length"))]), json!({"minimum-alignment": 16}))),
                        ("content", role("packet-content-length")),
                    ])),
                ])})),
                with(
                    event(
                        0,
                        "e",
                        structure([(
                            "x",
                            with(
                                sequence(&[]),
                                json!({"length-field-location": {"origin": "packet-context", "path": ["sizes", "n"]}}),
                            ),
                        )]),
                    ),
                    json!({"data-stream-class-id": 3}),
                ),
            ]),
            data: &[3, 0xff, 9, 0xff, 1, 0xff, 88, 80, 7, 8, 0xff],
            events: &[
                "e: { n = 9, sizes = { }, n_2 = 1, inner = { } }, { x = [ [0] = 7 ] }",
                "e: { n = 9, sizes = { }, n_2 = 1, inner = { } }, { x = [ [0] = 8 ] }",
            ],
            warnings: &[LOST, RENAMED],
        },
        Case {
            name: "the stream's ID in packets",
            metadata: metadata([
                json!({"type": "trace-class", "packet-header-field-class": structure([
                    ("magic", byte()),
                    ("class", role("data-stream-class-id")),
                ])}),
                stream(json!({})),
                stream(json!({"id": 3})),
                event(0, "e", x()),
                with(event(0, "f", x()), json!({"data-stream-class-id": 3})),
            ]),
            data: &[0, 3, 7],
            events: &["f: { x = 7 }"],
            warnings: &[RENAMED],
        },
    ]
}

//! What an editor is told. In these texts, `‸` is the cursor.

use ctf2::analysis::{Analysis, OutlineItem};
use ctf2::{Checker, Dialect, Input, Spacing};

const FILE: &str = "metadata";
const START: &str = "/* CTF 1.8 */
typealias integer { size = 8; } := u8;
typealias integer { size = 32; align = 32; } := u32;
env { width = 4; };
clock { name = tick; };
trace { major = 1; minor = 8; byte_order = le; };
stream { event.header := struct { u8 id; integer { size = 8; map = clock.tick.value; } timestamp; u8 words; }; };
";
const EVENT: &str = "event { name = e; id = 1; fields := struct { u8 count; u32 all[count]; u32 more[stream.event.header.words]; }; };
event { name = f; id = 2; fields := struct { u8 count; }; };";

fn analyze(marked: &str) -> (Analysis, usize) {
    let input = Input::new(FILE, marked.replace('‸', ""));
    (Checker::new().analyze(input), marked.find('‸').unwrap_or(0))
}

fn event(fields: &str) -> String {
    format!("{START}event {{ name = e; id = 1; fields := struct {{ {fields} }}; }};")
}

fn in_dialect(dialect: Dialect) -> String {
    let input = Input::new(FILE, format!("{START}{EVENT}"));
    Checker::new().convert(input, dialect, Spacing::Pretty).unwrap().text
}

/// The text after renaming what is at the cursor to `name`.
fn renamed(marked: &str, name: &str) -> Result<String, String> {
    let (analysis, offset) = analyze(marked);
    let rename = analysis.rename(FILE, offset, name).map_err(|it| it.to_string())?;
    let mut text = marked.replace('‸', "");
    rename
        .places
        .iter()
        .rev()
        .for_each(|it| text.replace_range(it.source().unwrap().1, &rename.text));
    Ok(text)
}

fn offered(marked: &str) -> Vec<String> {
    let (analysis, offset) = analyze(marked);
    analysis.completions(FILE, offset).unwrap().items.into_iter().map(|it| it.text).collect()
}

fn hover(marked: &str) -> String {
    let (analysis, offset) = analyze(marked);
    analysis.hover(FILE, offset).map(|it| it.facts + &it.meaning).unwrap_or_default()
}

#[test]
fn a_rename_finds_each_use_and_no_namesake() {
    // `N` is what is renamed, and `n` is something else of the same old name.
    for fields in [
        "u8 ‸N; u8 a[N]; struct { u8 n; u8 b[n]; } s; struct { u8 c[N]; } t;",
        "u8 N; u8 a[event.fields.‸N];",
        "struct { u8 n; } ‸N; u8 a[N.n];",
        "enum : u8 { a, b } k; variant <k> { struct { u8 ‸N; } a; struct { u8 N; } b; } v; u8 z[v.N];",
        "enum : u8 { a } N; variant <‸N> { u8 a; } v;",
        "typedef u8 ‸N; const N a; struct { typedef u32 n; n b; } s; N c[2];",
        "struct N { u8 n; } a; struct ‸N b; typedef u8 n; n c;",
        "u8 N; u8 broken u8 [; u8 a[‸N];",
        "typedef struct { u8 ‸N; u8 a[N]; } unused;",
    ] {
        let text = event(fields);
        assert_eq!(renamed(&text.replace('N', "n"), "N"), Ok(text.replace('‸', "")), "{fields}");
    }
    let text = event("u8 a[env.width];");
    for name in ["tick", "width", "u8"] {
        let marked = text.replacen(name, &format!("‸{name}"), 1);
        assert_eq!(renamed(&marked, "new"), Ok(text.replace(name, "new")));
    }
}

#[test]
fn a_rename_works_in_both_json_dialects() {
    for text in [Dialect::Ctf2, Dialect::Proposal].map(in_dialect) {
        let mark = |name: &str| text.replacen(&format!("\"{name}\""), &format!("\"‸{name}\""), 1);
        for name in ["words", "u32"] {
            assert_eq!(
                renamed(&mark(name), "a\"b"),
                Ok(text.replace(&format!("\"{name}\""), r#""a\"b""#))
            );
        }
        assert_eq!(renamed(&mark("count"), "n"), Ok(text.replacen("\"count\"", "\"n\"", 2)));
        assert_eq!(renamed(&mark("timestamp"), "t"), Ok(text.replace("\"timestamp\"", "\"t\"")));
        let (analysis, offset) = analyze(&mark("tick"));
        assert_eq!(analysis.references(FILE, offset).len(), 1);
    }
}

#[test]
fn a_rename_that_changes_the_meaning_is_refused() {
    let refusal = |marked: &str, name| renamed(marked, name).unwrap_err();
    assert!(refusal(&event("u8 ‸a; u8 b;"), "b").starts_with("with that name"));
    let option = event("enum : u8 { a, b, k } t; variant <t> { u8 ‸a; u32 b; } v;");
    assert!(refusal(&option, "k").contains("layout"));
    assert!(refusal(&event("u8 ‸n; u8 b[n] u8 c[n];"), "m").contains("mend that first"));
    assert!(refusal(&event("typedef u8 ‸t; t a t b;"), "m").contains("mend that first"));
    assert!(refusal(&event("u8 ‸a;"), "a b").contains("identifier"));
    assert!(refusal(&event("u8 n; struct { u8 ‸a; u8 b[n]; } s;"), "n").contains("already means"));
    assert!(refusal(&event("").replace("u8 id", "u8 ‸id"), "kind").contains("role"));
    assert!(refusal(&event("").replace("name = e", "name = ‸e"), "f").starts_with("only"));
}

#[test]
fn tsdl_is_completed() {
    for (marked, first) in [
        (
            event("u8 a; struct { u8 hidden; } s; u8 b[‸]; u8 later;"),
            &["s", "a", "trace.packet.header"][..],
        ),
        (event("u8 a; u8 b[‸"), &["a", "trace.packet.header"]),
        (event("struct { u8 n; } s; u8 b[s.‸];"), &["n"]),
        (event("u8 b[stream.event.header.‸];"), &["id", "timestamp", "words"]),
        (event("u8 b[stream.‸];"), &["packet.context"]),
        (event("u8 b[env.‸];"), &["width"]),
        (event("u8 n\n u‸"), &["u32", "u8"]),
        (event("struct s { } a; struct /* struct */ ‸"), &["s"]),
        (event("u‸"), &["u32", "u8", "integer"]),
        (event("integer { size = 8; si‸ } a;"), &["size", "align"]),
        (event("integer { byte_order = ‸ } a;"), &["le", "be", "native"]),
        (event("integer { map = clock.‸ } a;"), &["clock.tick.value"]),
        (format!("{START}event {{ ‸ }};"), &["name", "id"]),
        (format!("{START}ev‸"), &["trace", "env"]),
        (
            format!("{START}stream {{ packet.context := struct {{ u8 ‸ }}; }};"),
            &["timestamp_begin"],
        ),
    ] {
        let offered = offered(&marked);
        assert!(offered.iter().take(first.len()).eq(first), "{marked}\n{offered:?}");
    }
    assert!(offered(&event("/* ‸ */")).is_empty());
    assert!(offered(&format!("{START}event {{ name = \"‸\"; }};")).is_empty());
}

#[test]
fn json_is_completed() {
    let header = |member: &str| {
        let start = r#"{"type": "data-stream-class", "event-record-header-field-class": {"type": "structure""#;
        let alias = r#"{"type": "field-class-alias", "name": "u8", "field-class": {"type": "variable-length-unsigned-integer"}}"#;
        let members = format!(
            r#"[{{"name": "n", "field-class": "u8"}}, {{"name": "a", "field-class": {member}}}]"#
        );
        format!(
            "\x1e{{\"type\": \"preamble\", \"version\": 2}}\n\x1e{alias}\n\x1e{start}, \"member-classes\": {members}}}}}\n"
        )
    };
    let blob = r#"{"type": "dynamic-length-blob", "length-field-location": {"path": ["‸"]}}"#;
    let roles = r#"{"roles": ["‸"], "type": "variable-length-unsigned-integer"}"#;
    assert_eq!(offered(&header("\"‸\"")), ["u8"]);
    assert_eq!(offered(&header("‸")), ["\"u8\""]);
    assert_eq!(offered(&header(blob)), ["n"]);
    assert_eq!(offered(&header(roles)), ["default-clock-timestamp", "event-record-class-id"]);
    assert_eq!(offered(&header(r#"{"‸"}"#)), ["type"]);
    assert!(offered(&header(r#"{"type": "stru‸"}"#)).contains(&"structure".to_owned()));
    let properties = offered(&header("{\"by‸\n\"type\": \"fixed-length-boolean\", \"length\": 1}"));
    assert!(
        properties.contains(&"\"byte-order\"".to_owned())
            && !properties.contains(&"\"length\"".to_owned())
    );
    assert!(
        offered(r#"["CTF 2", {"fragment": "trace-class", "‸"}]"#)
            .contains(&"default-byte-order".to_owned())
    );
}

#[test]
fn a_field_has_one_hover_in_every_dialect() {
    let expected = "payload.all: array[]
in event e, ID 1 in stream 0
offset     64 bits (8 bytes) from the start of the record
size       ≥0 bits
element    u32
alignment  32 bits
padding    24 bits (3 bytes) before it
byte order little-endian
depends on payload.count";

    let tsdl = format!("{START}{EVENT}").replace("words; }", "words; } align(32)");
    assert_eq!(hover(&tsdl.replace(" all", " ‸all")), expected);
    for dialect in [Dialect::Ctf2, Dialect::Proposal] {
        let text = Checker::new()
            .convert(Input::new(FILE, &*tsdl), dialect, Spacing::Compact)
            .unwrap()
            .text;
        assert!(hover(&text.replace("\"all", "\"‸all")).starts_with(expected), "{dialect}");
    }
}

#[test]
fn other_words_have_hovers() {
    let text = event("u8 a; u32 b;");
    let at = |word: &str| hover(&text.replacen(word, &format!("‸{word}"), 1));
    assert!(at("id;").contains("role       event-record-class-id"));
    assert!(at("event {").contains("of them padding") && at("event {").contains("A kind of event"));
    assert_eq!(at("u32 b"), "integer { size = 32; align = 32; } := u32");
    assert!(at("align").starts_with("The alignment in bits"));
    assert!(at("le;").starts_with("Little-endian"));
    let json = in_dialect(Dialect::Ctf2);
    assert_eq!(
        hover(&json.replacen("\"byte-order", "\"‸byte-order", 1)),
        "The order of the field's bytes."
    );
    assert_eq!(
        hover(&json.replacen("\"event-record-class-id", "\"‸event-record-class-id", 1)),
        "Selects the event record class."
    );
}

#[test]
fn the_outline_has_events_with_their_fields() {
    fn line(item: &OutlineItem) -> String {
        format!(
            "{} ({}) {:?}",
            item.name,
            item.detail,
            Vec::from_iter(item.children.iter().map(|it| &it.name))
        )
    }
    for text in [format!("{START}{EVENT}"), in_dialect(Dialect::Ctf2)] {
        let outline = analyze(&text).0.outline(FILE);
        assert_eq!(
            line(&outline[outline.len() - 2]),
            r#"e (ID 1 in stream 0) ["count", "all", "more"]"#
        );
    }
}

#[test]
fn every_attribute_that_is_offered_is_known() {
    let blocks =
        ["trace", "clock", "stream", "event", "callsite"].map(|it| format!("{it} {{ ‸ }};"));
    let types =
        ["integer", "floating_point", "string"].map(|it| format!("typedef {it} {{ ‸ }} t;"));
    for owner in blocks.iter().chain(&types) {
        let text = |body: &str| format!("/* CTF 1.8 */ {}", owner.replace('‸', body));
        let is_unknown = |key: &str| {
            let report = Checker::new().check(Input::new(FILE, text(&format!("{key} = 1;"))));
            report.diagnostics().iter().any(|it| it.code() == "unknown-attribute")
        };
        assert!(is_unknown("no_such_word"), "{owner}");
        for key in offered(&text("‸")).iter().filter(|it| !it.starts_with("type")) {
            assert!(!is_unknown(key), "{owner} {key}");
        }
    }
}

#[test]
fn any_position_of_any_broken_text_has_an_answer() {
    let mut random = fastrand::Rng::with_seed(1);
    let tsdl =
        event("enum : u8 { a } k; variant <k> { struct { u8 n; } a; } v; u8 z[v.n]; /* é */");
    for clean in [tsdl, in_dialect(Dialect::Ctf2), in_dialect(Dialect::Proposal)] {
        for _ in 0..300 {
            let mut text = clean.clone();
            let at = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(at + random.choice([0, 1, 3, 40, 9999]).unwrap());
            let typed = random
                .choice(["", "\"", "'", "{", "}", "[", "]", ".", "\\", "é", "/*", "\x1e", ","]);
            text.replace_range(at..end, typed.unwrap());
            let analysis = analyze(&text).0;
            analysis.outline(FILE);
            for offset in [at, at + 1, random.usize(..clean.len())] {
                analysis.hover(FILE, offset);
                analysis.completions(FILE, offset);
                let names = [analysis.definitions(FILE, offset), analysis.references(FILE, offset)]
                    .concat();
                let spelt =
                    |it: &ctf2::Place| it.source().map(|(text, bytes)| text[bytes].to_owned());
                assert!(names.iter().all(|it| spelt(it) == spelt(&names[0])), "{text}");
                _ = analysis.rename(FILE, offset, "other");
            }
        }
    }
}

#[test]
fn no_number_is_given_after_an_error() {
    let declared = "u32 c\ninteger { size = 32; align = 32; } := u32";
    assert_eq!(hover(&event("u8 a; nosuch b; u32 ‸c;")), declared);
    assert!(hover(&event("u8 ‸a; nosuch b;")).contains("offset     24 bits"));
}

//! `ctf2 lsp`: positions, joined files, edits, and messages that no editor should send.

use std::io::Write;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::support::Scratch;

const URI: &str = "untitled:one";
const START: &str = "/* CTF 1.8 */
typealias integer { size = 8; } := u8;
trace { major = 1; minor = 8; byte_order = le; };
stream { event.header := struct { u8 id; }; };
";

fn position(text: &str, word: &str) -> Value {
    let before = &text[..text.rfind(word).unwrap()];
    let line = before.rsplit('\n').next().unwrap();
    json!({"line": before.matches('\n').count(), "character": line.encode_utf16().count()})
}

fn at(uri: &str, text: &str, word: &str) -> Value {
    json!({"textDocument": {"uri": uri}, "position": position(text, word), "newName": "byte"})
}

/// `text` after `edits`, as an editor would make them.
fn edited(text: &str, edits: &Value) -> String {
    let mut units: Vec<_> = text.encode_utf16().collect();
    let offset = |at: &Value| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.flat_map(str::encode_utf16).count() + at["character"].as_u64().unwrap() as usize
    };
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

fn actions(editor: &mut Editor, at: Value, only: Value) -> Value {
    let context = json!({"diagnostics": [], "only": only});
    let params = json!({"textDocument": {"uri": URI}, "range": {"start": at, "end": at}, "context": context});
    editor.ask("textDocument/codeAction", params).unwrap()
}

#[test]
fn positions_hold_in_utf_16_with_any_line_end_and_a_byte_order_mark() {
    let plain = format!(
        "{START}event {{ id = 1; fields := struct {{ /* 😀é */ u8 count; u8 all[cuont]; }}; }};\n"
    );
    for text in [
        plain.clone(),
        plain.replace('\n', "\r\n"),
        format!("\u{feff}{}", plain.replace('\n', " ")),
    ] {
        let mut editor = Editor::start();
        editor.open(URI, "tsdl", &text);
        let found = editor.diagnostics(URI).pop().unwrap();
        assert_eq!(
            (&found["code"], &found["range"]["start"]),
            (&json!("unknown-field"), &position(&text, "cuont"))
        );

        let offered = actions(&mut editor, position(&text, "cuont"), Value::Null);
        let fix = offered
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["title"] == "Replace `cuont` with `count`");
        assert_eq!(
            edited(&text, &fix.unwrap()["edit"]["changes"][URI]),
            text.replace("cuont", "count")
        );
        let rename = editor.ask("textDocument/rename", at(URI, &text, "u8")).unwrap();
        assert_eq!(edited(&text, &rename["changes"][URI]), text.replace("u8", "byte"));
    }
}

#[test]
fn fix_all_makes_the_safe_fixes_and_no_guess() {
    let meant = format!(
        "{START}event {{\n  id = 1;\n  fields := struct {{\n    u8 count;\n    u8 all[cuont];\n  }};\n}};\n"
    );
    let typed = meant.replace("id = 1;", "id = 1").replace("];", "]");
    let mut editor = Editor::start();
    editor.open(URI, "tsdl", &typed);
    let all = actions(&mut editor, position(&typed, "trace"), json!(["source.fixAll"]));
    assert_eq!(edited(&typed, &all[0]["edit"]["changes"][URI]), meant);
}

#[test]
fn a_rename_reaches_the_entries_that_only_other_entries_share_a_file_with() {
    let scratch = Scratch::new();
    let event = "event { fields := struct { u8 level; }; };\n";
    scratch.write("old.tsdl", START).write("new.tsdl", START);
    scratch.write("own.tsdl", event).write("shared.tsdl", event);
    let entries = [["old", "own"], ["old", "shared"], ["new", "shared"]]
        .map(|[base, app]| format!("[[metadata]]\nfiles = ['{base}.tsdl', '{app}.tsdl']\n"));
    scratch.write("ctf2.toml", entries.concat());
    let uri = |name: &str| format!("file://{}", scratch.path(name).display());

    let mut editor = Editor::start();
    editor.open(&uri("own.tsdl"), "tsdl", event);
    let rename = editor.ask("textDocument/rename", at(&uri("own.tsdl"), event, "u8")).unwrap();
    assert_eq!(edited(START, &rename["changes"][uri("new.tsdl")]), START.replace("u8", "byte"));
}

#[test]
fn joined_files_are_one_metadata() {
    let scratch = Scratch::new();
    let base = format!("\u{feff}{START}event {{ id = 1; }};\n");
    let app = "event { id = 1; fields := struct { u8 level; }; };\n";
    scratch.write("é b/base.tsdl", &base).write("app.tsdl", "");
    let entry = |name| format!("[[metadata]]\nfiles = ['é b/base.tsdl', '{name}']\n");
    scratch.write("other.tsdl", app).write("ctf2.toml", entry("app.tsdl") + &entry("other.tsdl"));
    let uri = |name: &str| {
        format!("file://{}/{name}", scratch.path("").display().to_string().trim_end_matches('/'))
    };
    let (app_uri, base_uri) = (uri("app.tsdl"), uri("%C3%A9%20b/base.tsdl"));

    let mut editor = Editor::start();
    editor.open(&app_uri, "tsdl", app);
    let [clash] = &editor.diagnostics(&app_uri)[..] else { panic!() };
    assert_eq!(clash["relatedInformation"][0]["location"]["uri"], base_uri);
    let definition = editor.ask("textDocument/definition", at(&app_uri, app, "u8")).unwrap();
    assert_eq!(
        (&definition[0]["uri"], &definition[0]["range"]["start"]),
        (&json!(base_uri), &position(START, "u8;"))
    );
    let rename = editor.ask("textDocument/rename", at(&app_uri, app, "u8")).unwrap();
    assert_eq!(edited(&base[3..], &rename["changes"][&base_uri]), base[3..].replace("u8", "byte"));

    assert_eq!(edited(app, &rename["changes"][uri("other.tsdl")]), app.replace("u8", "byte"));

    // What is typed in one file bears on the other before it is saved.
    editor.open(&base_uri, "tsdl", &base.replace("id = 1", "id = 2"));
    assert_eq!(editor.diagnostics(&app_uri), [] as [Value; 0]);

    scratch.write("ctf2.toml", "[[metadata]]\nflies = ['app.tsdl']\n");
    editor.tell("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert!(
        editor
            .diagnostics(&uri("ctf2.toml"))
            .iter()
            .any(|it| it["message"].to_string().contains("files"))
    );
}

#[test]
fn the_users_text_stays_text_in_a_hover() {
    let text = format!("{START}event {{ id = 1; name = \"```[x](y)\\x1b\"; }};");
    let mut editor = Editor::start();
    editor.open(URI, "tsdl", &text);
    let hover = editor.ask("textDocument/hover", at(URI, &text, "event {")).unwrap();
    let shown = hover["contents"]["value"].as_str().unwrap();
    assert!(shown.starts_with("````text\nevent ```[x](y)") && !shown.contains('\x1b'), "{shown}");
}

#[test]
fn other_json_gets_no_answer() {
    let mut editor = Editor::start();
    editor.open(URI, "json", r#"{"name": "left-pad"}"#);
    assert_eq!(
        editor.ask("textDocument/documentSymbol", json!({"textDocument": {"uri": URI}})),
        Ok(Value::Null)
    );
}

#[test]
fn no_message_ends_the_server() {
    let mut editor = Editor::start();
    editor.open(URI, "tsdl", START);
    for body in
        [&b"{"[..], b"[]", b"\xff", br#"{"id": {}}"#, br#"{"method": "textDocument/didOpen"}"#]
    {
        write!(editor.input, "Content-Length: {}\r\n\r\n", body.len()).unwrap();
        editor.input.write_all(body).unwrap();
    }
    editor.input.write_all(b"no header\r\n").unwrap();
    assert!(editor.ask("no/such", json!({})).is_err());
    assert!(editor.ask("textDocument/hover", json!(7)).is_err());
    let (far, near) =
        (json!({"line": u32::MAX, "character": u32::MAX}), json!({"line": 3, "character": 999}));
    let change = json!([{"range": {"start": far, "end": near}, "text": " event {"}]);
    editor.tell(
        "textDocument/didChange",
        json!({"textDocument": {"uri": URI, "version": 1}, "contentChanges": change}),
    );
    for (uri, method) in [(URI, "hover"), (URI, "completion"), ("untitled:closed", "definition")] {
        let params = json!({"textDocument": {"uri": uri}, "position": far});
        editor.ask(&format!("textDocument/{method}"), params).unwrap();
    }
    editor.ask("shutdown", Value::Null).unwrap();
    editor.tell("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn diagnostics_follow_the_text_and_go_with_it() {
    let mut editor = Editor::start();
    editor.open(URI, "tsdl", START);
    assert_eq!(editor.diagnostics(URI).len(), 0);
    editor.change(URI, 1, &START.replace("u8 id", "u9 id"));
    assert_eq!(editor.diagnostics(URI)[0]["code"], "undeclared-type");
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": URI}}));
    assert_eq!(editor.diagnostics(URI).len(), 0);
}

//! What must hold for the language server, seen from an editor that keeps its own text.

use std::io::Cursor;

use ctf2::diagnostics::Applicability;
use ctf2::{Checker, Input};
use fastrand::Rng;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::check;

const URI: &str = "untitled:metadata";
const TYPED: [&str; 10] = ["", "", "", ";", ",", "\"", "\n", "\r\n", "é", "𝄞"];
const QUESTIONS: [&str; 5] = ["hover", "completion", "definition", "references", "documentSymbol"];

/// After any typing, the server answers, and its edits fit the editor's text: "fix all" gives what
/// `--fix` does, and a rename adds no error.
pub fn edits(input: &[u8]) {
    let Ok(opened) = str::from_utf8(input) else { return };
    let (mut text, mut rng) = (opened.to_owned(), Rng::with_seed(input.len() as u64));
    let document = json!({"uri": URI, "languageId": "tsdl", "version": 0, "text": text});
    let mut messages = vec![
        Request::new(0.into(), "initialize".into(), json!({})).into(),
        notification("didOpen", json!({"textDocument": document})),
    ];
    for version in 0..rng.u8(..3) {
        let places = places(&text);
        let start = rng.usize(..places.len());
        let end = (start + rng.usize(..3)).min(places.len() - 1);
        let range = json!({"start": places[start].1, "end": places[end].1});
        let change = json!({"range": range, "text": rng.choice(TYPED)});
        text = with_edits(&text, [(&change["range"], &change["text"])]);
        let document = json!({"uri": URI, "version": version + 1});
        let params = json!({"textDocument": document, "contentChanges": [change]});
        messages.push(notification("didChange", params));
    }

    let places = places(&text);
    let whole = json!({"start": places[0].1, "end": places[places.len() - 1].1});
    let mut ask = |id: &str, method: &str, mut params: Value| {
        params["textDocument"] = json!({"uri": URI});
        messages.push(
            Request::new(id.to_owned().into(), format!("textDocument/{method}"), params).into(),
        );
    };
    let context = json!({"diagnostics": [], "only": ["quickfix", "source.fixAll"]});
    ask("actions", "codeAction", json!({"range": whole, "context": context}));
    for _ in 0..8 {
        let position = &places[rng.usize(..places.len())].1;
        ask("question", rng.choice(QUESTIONS).unwrap(), json!({"position": position}));
        ask("rename", "rename", json!({"position": position, "newName": "renamed"}));
    }

    for answer in answers(messages) {
        assert_ne!(answer["error"]["code"], -32603, "the server panicked");
        if answer["id"] == "rename" && answer["result"].is_object() {
            let [before, after] =
                [&text, &edited(&text, &answer["result"])].map(|it| check(it.as_bytes()));
            assert!(before.has_errors() || !after.has_errors(), "a rename breaks it:\n{after}");
        }
        for action in
            answer["result"].as_array().filter(|_| answer["id"] == "actions").into_iter().flatten()
        {
            let mended = edited(&text, &action["edit"]);
            if action["kind"] != "quickfix" {
                let fixed = Checker::new().fix(Input::new(URI, &*text), Applicability::Safe);
                assert_eq!(mended, String::from_utf8_lossy(fixed.input.bytes()));
            }
        }
    }
}

fn notification(method: &str, params: Value) -> Message {
    Notification::new(format!("textDocument/{method}"), params).into()
}

fn answers(messages: Vec<Message>) -> Vec<Value> {
    let (mut input, mut output) = (Vec::new(), Vec::new());
    messages.iter().for_each(|it| it.write(&mut input).unwrap());
    ctf2_lsp::serve(Cursor::new(input), &mut output).unwrap();
    let mut output = &output[..];
    std::iter::from_fn(|| Message::read(&mut output).unwrap()).map(|it| json!(it)).collect()
}

/// A line, and a column in UTF-16.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
struct Position {
    line: usize,
    character: usize,
}

/// Each place that a cursor can be at, by its offset and as the protocol names it.
fn places(text: &str) -> Vec<(usize, Position)> {
    let mut at = Position { line: 0, character: 0 };
    let mut places = vec![(0, at)];
    for (offset, c) in text.char_indices() {
        at = match c {
            '\r' if text[offset..].starts_with("\r\n") => continue,
            '\r' | '\n' => Position { line: at.line + 1, character: 0 },
            _ => Position { character: at.character + c.len_utf16(), ..at },
        };
        places.push((offset + c.len_utf8(), at));
    }
    places
}

fn edited(text: &str, workspace_edit: &Value) -> String {
    let edits = workspace_edit["changes"][URI].as_array().into_iter().flatten();
    with_edits(text, edits.map(|it| (&it["range"], &it["newText"])))
}

/// `edits` are ranges with their new texts. They must not overlap.
fn with_edits<'a>(text: &str, edits: impl IntoIterator<Item = (&'a Value, &'a Value)>) -> String {
    let places = places(text);
    let offset = |position: &Value| {
        let position: Position = serde_json::from_value(position.clone()).unwrap();
        let index = places.binary_search_by_key(&position, |it| it.1);
        places[index.expect("an edit starts or ends where no cursor can be")].0
    };
    let edit =
        |(range, new): (&Value, &'a Value)| (offset(&range["start"]), offset(&range["end"]), new);
    let mut edits: Vec<_> = edits.into_iter().map(edit).collect();
    edits.sort_by_key(|it| it.0);
    let (mut result, mut done) = (String::new(), 0);
    for (start, end, new) in edits {
        result.extend([&text[done..start], new.as_str().unwrap()]);
        done = end;
    }
    result + &text[done..]
}

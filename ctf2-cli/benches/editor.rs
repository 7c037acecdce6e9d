//! Measures how soon `ctf2 lsp` answers after an edit.
//!
//! Run it as `cargo bench --bench editor -- FILE` on plain metadata in any dialect. With no file, it
//! takes generated TSDL.

#[path = "../tests/it/editor.rs"]
mod editor;
#[expect(dead_code, reason = "only the metadata is wanted")]
#[path = "speed/workload.rs"]
mod workload;

use std::time::{Duration, Instant};
use std::{env, fs, io};

use serde_json::json;

use crate::editor::Editor;

const URI: &str = "untitled:metadata";
const EDITS: usize = 100;

fn main() -> io::Result<()> {
    let text = match env::args().skip(1).find(|it| it != "--bench") {
        Some(path) => fs::read_to_string(path)?,
        None => {
            let file = tempfile::NamedTempFile::new()?;
            workload::write_metadata(file.reopen()?, 4_000, workload::Names::Recurring)?;
            fs::read_to_string(file.path())?
        }
    };
    let mut editor = Editor::start();
    editor.open(URI, "tsdl", &text);
    editor.diagnostics(URI);

    let (mut random, mut checks, mut hovers) =
        (fastrand::Rng::with_seed(0), Vec::new(), Vec::new());
    for version in 1..=EDITS {
        // Most keystrokes leave the text broken, so each edit drops a character.
        let at = text.floor_char_boundary(random.usize(..text.len()));
        let at = at + text[at..].find(|c: char| c.is_ascii_graphic()).unwrap_or(0);
        let edited = [&text[..at], &text[text.ceil_char_boundary(at + 1)..]].concat();
        let start = Instant::now();
        editor.change(URI, version, &edited);
        editor.diagnostics(URI);
        checks.push(start.elapsed());

        let position = json!({"line": text[..at].matches('\n').count(), "character": 4});
        let start = Instant::now();
        let hover = editor
            .ask("textDocument/hover", json!({"textDocument": {"uri": URI}, "position": position}));
        hover.map_err(io::Error::other)?;
        hovers.push(start.elapsed());
    }
    println!("{:.1} MB, {EDITS} edits", text.len() as f64 / 1e6);
    report("from an edit to its diagnostics", checks);
    report("the first hover after that", hovers);
    Ok(())
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, high, most] =
        [EDITS / 2, EDITS * 95 / 100, EDITS - 1].map(|it| times[it].as_millis());
    println!("{what}: median {median} ms, 95th percentile {high} ms, at most {most} ms");
}

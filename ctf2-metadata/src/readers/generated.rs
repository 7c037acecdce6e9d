//! The tables of the manual's page on readers, which `cargo regenerate` writes.

use std::path::Path;

use ctf2_validate::Dialect;

use super::Reader;
use super::quirk::{Cell, Quirk, Trigger};
use super::table::quirks;

/// The manual's table for the quirks that `is_listed` picks, with a column for each of `readers`.
fn markdown(readers: &[Reader], is_listed: impl Fn(Trigger) -> bool) -> String {
    let names: String = readers.iter().map(|reader| format!(" {reader} |")).collect();
    let mut table = format!(
        "| Metadata with |{names} Workaround that moves no bit | Workaround that changes the wire format |\n"
    );
    table += &format!("|{}\n", " --- |".repeat(readers.len() + 3));
    for quirk in quirks().filter(|quirk| is_listed(quirk.trigger)) {
        let cells: String = readers.iter().map(|&it| format!(" {} |", word(quirk, it))).collect();
        let advice = [quirk.same_bits, quirk.new_format]
            .map(|it| it.map_or(" |".into(), |it| format!(" {it} |")));
        table += &format!("| {} |{cells}{}\n", quirk.what, advice.concat());
    }
    table
}

fn word(quirk: &Quirk, reader: Reader) -> String {
    match quirk.effects[reader as usize] {
        Cell::Fine => "reads".into(),
        Cell::Untried => "not tried".into(),
        Cell::Fails(effect) => format!("{effect:?}").to_lowercase(),
    }
}

#[test]
fn the_manual_has_the_table() {
    let is_ctf2 = |it| matches!(it, Trigger::Ctf2(_));
    let is_dialect = |it| matches!(it, Trigger::Written(Dialect::Ctf2 | Dialect::Proposal));
    let babeltraces = [Reader::Babeltrace1_5, Reader::Babeltrace2_0, Reader::Babeltrace2_1];
    let tables = format!(
        "## Dialects\n\n{}\n## TSDL\n\n{}\n## CTF 2\n\n{}",
        markdown(&[&babeltraces[..], &[Reader::TraceCompass]].concat(), is_dialect),
        markdown(&babeltraces, |it| !is_dialect(it) && !is_ctf2(it)),
        markdown(&[Reader::Babeltrace2_1, Reader::TraceCompass], is_ctf2),
    );
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/readers.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (prose, written) = page.split_at(page.find("## Dialects").unwrap());
    if std::env::var_os("INSTA_UPDATE").is_some_and(|value| value == "always") {
        return std::fs::write(path, format!("{prose}{tables}")).unwrap();
    }
    assert!(written == tables, "docs/readers.md is stale: run `cargo regenerate`");
}

//! The tables of the manual's page on readers, which `cargo regenerate` writes.

use std::path::Path;

use super::Reader;
use super::quirk::Trigger;
use super::table::quirks;
use super::tests::readers;
use ctf2_validate::Dialect;

/// The manual's table for the quirks that `is_listed` picks.
fn markdown(is_listed: impl Fn(Trigger) -> bool) -> String {
    let names: String = Reader::ALL.iter().map(|reader| format!(" {reader} |")).collect();
    let mut table = format!("| Metadata with |{names} Way round |\n");
    table += &format!("|{}\n", " --- |".repeat(Reader::ALL.len() + 2));
    for quirk in quirks().filter(|quirk| is_listed(quirk.trigger)) {
        let cell = |&reader: &Reader| match quirk.effect(reader) {
            Some(effect) => format!(" {} |", format!("{effect:?}").to_lowercase()),
            None if readers(quirk).any(|it| it == reader) => " reads |".to_owned(),
            None => " |".to_owned(),
        };
        let cells: String = Reader::ALL.iter().map(cell).collect();
        table += &format!("| {} |{cells} {} |\n", quirk.what, quirk.way_round);
    }
    table
}

#[test]
fn the_manual_has_the_table() {
    let is_ctf2 = |it| matches!(it, Trigger::Ctf2(_));
    let is_dialect = |it| matches!(it, Trigger::Written(Dialect::Ctf2 | Dialect::Proposal));
    let tables = format!(
        "## Dialects\n\n{}\n## TSDL\n\n{}\n## CTF 2\n\n{}",
        markdown(is_dialect),
        markdown(|it| !is_dialect(it) && !is_ctf2(it)),
        markdown(is_ctf2),
    );
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/readers.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (prose, written) = page.split_at(page.find("## Dialects").unwrap());
    if std::env::var_os("INSTA_UPDATE").is_some_and(|value| value == "always") {
        return std::fs::write(path, format!("{prose}{tables}")).unwrap();
    }
    assert!(written == tables, "docs/readers.md is stale: run `cargo regenerate`");
}

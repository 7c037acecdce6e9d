//! The build script API, on files.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use tempfile::TempDir;
use tsdl2json::{Builder, Dialect};

use crate::{HEAD, with_fields};

/// A folder, a builder that reads `text` from a file in it, and the output's path.
fn project(text: &str) -> (TempDir, Builder, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("base.tsdl"), folder.path().join("out/metadata"));
    fs::write(&input, text).unwrap();
    (folder, Builder::new(input).output(&output), output)
}

#[test]
fn an_unchanged_output_is_not_touched() {
    let (_folder, builder, output) = project(HEAD);
    builder.clone().build().unwrap();
    fs::File::options()
        .write(true)
        .open(&output)
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    let modified = || fs::metadata(&output).unwrap().modified().unwrap();
    builder.clone().build().unwrap();
    assert_eq!(modified(), SystemTime::UNIX_EPOCH);
    builder.compact(true).build().unwrap();
    assert_ne!(modified(), SystemTime::UNIX_EPOCH);
    assert!(fs::read_to_string(&output).unwrap().starts_with("\x1e{\"type\":\"preamble\""));
}

#[test]
fn each_error_names_its_own_file() {
    let (folder, builder, output) = project(&format!("{HEAD}typedef u9 wide; // no line end"));
    let events = folder.path().join("events.tsdl");
    fs::write(&events, "event {\n  fields := struct { u8 a }; };").unwrap();
    let error = builder.append(events).build().unwrap_err();
    let shown = format!("{error:?}").replace(folder.path().to_str().unwrap(), "");
    assert!(shown.contains("\n/base.tsdl:4:9: error[undeclared-type]: "), "{shown}");
    assert!(shown.contains("\n/events.tsdl:2:26: error[tsdl-syntax]: missing `;`"), "{shown}");
    assert_eq!(error.report().unwrap().errors(), 2);
    assert!(!output.exists());
}

#[test]
fn warnings_can_be_denied_and_allowed() {
    let (_folder, builder, _) = project(&with_fields("u8 event;"));
    builder.clone().build().unwrap();
    let strict = builder.deny_warnings(true);
    assert!(strict.clone().build().unwrap_err().to_string().contains("error[keyword-as-name]"));
    strict.allow("keyword-as-name").build().unwrap();
}

#[test]
fn every_dialect_is_written_and_read_back() {
    for (dialect, opening) in
        [(Dialect::Ctf2, "\x1e"), (Dialect::Proposal, "["), (Dialect::Tsdl, "/* CTF 1.8")]
    {
        let (_folder, builder, _) = project(&with_fields("u8 speed;"));
        let text = fs::read_to_string(builder.dialect(dialect).build().unwrap()).unwrap();
        assert!(text.starts_with(opening), "{text}");
        assert_eq!(tsdl2json::upgrade(text).unwrap().report.dialect(), Some(dialect));
    }
}

#[test]
fn faults_of_files_are_named() {
    let (folder, builder, _) = project(HEAD);
    let missing = builder.clone().append("missing.tsdl").build().unwrap_err();
    assert!(missing.to_string().starts_with("cannot read missing.tsdl: "));
    let input = folder.path().join("base.tsdl");
    let clash = builder.output(&input).build().unwrap_err();
    assert!(clash.to_string().starts_with("the output would replace the input"));
    assert_eq!(fs::read_to_string(input).unwrap(), HEAD);
}

//! What must hold for a project file.

use std::fs;

use ctf2::project::{FILE_NAME, Project};

/// A project file gives entries that can be read, or errors that have their place in it.
pub fn project(input: &[u8]) {
    // A path that leaves the scratch folder could name any file of the machine.
    if input.iter().any(|byte| b"/\\".contains(byte)) {
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    let files: [(_, &[u8]); 4] = [
        (FILE_NAME, input),
        ("first.tsdl", b"/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };"),
        ("second.tsdl", b"event { name = boot; };"),
        ("house.json", b"{}"),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(scratch.path().join(name), bytes).unwrap());
    match Project::read(scratch.path().join(FILE_NAME)) {
        Ok(project) => {
            assert!(!project.entries().is_empty());
            for entry in project.entries() {
                assert!(entry.files().iter().all(|file| project.entry_of(file).is_some()));
                entry.checker().check(entry.read().unwrap());
            }
        }
        Err(report) => {
            assert!(report.has_errors());
            for diagnostic in report.diagnostics() {
                assert!(!diagnostic.to_string().contains(char::is_control));
                let place = diagnostic.place();
                assert!(place.file().ends_with(FILE_NAME));
                assert!(place.source().is_none_or(|(text, bytes)| text.get(bytes).is_some()));
            }
        }
    }
}

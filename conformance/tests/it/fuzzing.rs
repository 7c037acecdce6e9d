//! The properties of the fuzz targets, on each case and on each input that once broke one.

use std::fs;

use walkdir::WalkDir;

#[path = "../../../fuzz/src/graft.rs"]
mod graft;
#[path = "../../../fuzz/src/properties/mod.rs"]
#[expect(unreachable_pub, reason = "the fuzzing crate exports them")]
mod targets;

#[test]
fn hold_on_every_case_and_finding() {
    use targets::*;

    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["cases", "../fuzz/findings"].map(|folder| WalkDir::new(root.join(folder)));
    let files: Vec<_> = folders
        .into_iter()
        .flatten()
        .map(Result::unwrap)
        .filter(|it| it.path().is_file())
        .collect();
    assert!(!files.is_empty());
    for file in files {
        println!("{}", file.path().display());
        // Each target passes over what is not its kind of input.
        let mut input = fs::read(file.path()).unwrap();
        let metadata = file.path().with_file_name("metadata");
        if metadata.exists() && metadata != file.path() {
            input = [&fs::read(metadata).unwrap(), &b"\n--data--\n"[..], &input].concat();
        }
        [tsdl, ratified, proposal, packets, fixes, edits, project, data, resync, extract, pack]
            .iter()
            .for_each(|target| target(&input));
    }
}

#[test]
fn fixes_hold_on_mutated_cases() {
    const SLIPS: [&str; 14] =
        ["", "", "", ";", ",", "=", ":=", "{", "}", "\"", "“", "\n", "_", "/* a */"];
    let cases = WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/cases")).sort_by_file_name();
    let texts = cases.into_iter().filter_map(|it| fs::read(it.unwrap().path()).ok());
    let texts: Vec<_> = texts.filter(|it| (1..4096).contains(&it.len())).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let original = rng.choice(&texts).unwrap();
        let mut text = graft::graft(original, original, &mut rng).unwrap_or(original.clone());
        for _ in 0..rng.u8(..3) {
            let start = rng.usize(..=text.len());
            let end = text.len().min(start + rng.usize(..2));
            text.splice(start..end, rng.choice(SLIPS).unwrap().bytes());
        }
        let outcome = std::panic::catch_unwind(|| targets::fixes(&text));
        assert!(outcome.is_ok(), "{}", String::from_utf8_lossy(&text));
    }
}

//! The properties of the fuzz targets, on each case and on each input that once broke one.

use std::fs;

use walkdir::WalkDir;

#[path = "../../../fuzz/src/properties.rs"]
#[expect(unreachable_pub, reason = "the fuzzing crate exports them")]
mod targets;

#[test]
fn hold_on_every_case_and_finding() {
    use targets::{data, pack, packets, proposal, ratified, tsdl};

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
        let input = fs::read(file.path()).unwrap();
        [tsdl, ratified, proposal, packets, data, pack].iter().for_each(|target| target(&input));
    }
}

//! The inputs on which a fuzz target once failed.

use std::fs;

#[path = "../../../fuzz/src/lib.rs"]
#[expect(unreachable_pub, reason = "the file is the root of the fuzzing crate")]
mod targets;

#[test]
fn stay_mended() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/findings");
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        println!("{name}");
        let target = match name.split('.').next().unwrap() {
            "tsdl" => targets::tsdl,
            "ratified" => targets::ratified,
            "proposal" => targets::proposal,
            "packets" => targets::packets,
            "data" => targets::data,
            "pack" => targets::pack,
            _ => panic!("{name} does not start with the name of a target"),
        };
        target(&fs::read(entry.path()).unwrap());
    }
}

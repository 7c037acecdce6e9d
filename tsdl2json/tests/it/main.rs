//! Tests of the public API.

mod babeltrace;
mod builder;
mod diagnostics;
mod limits;
mod mapping;
mod slips;

const HEAD: &str = "/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
typealias integer { size = 8; } := u8;
";

/// Metadata whose one event has `fields`, which start on line 5.
fn with_fields(fields: &str) -> String {
    format!("{HEAD}event {{ name = e; fields := struct {{\n{fields}\n}}; }};")
}

/// The cases of the conformance suite in one folder, as text.
fn cases(folder: &str) -> Vec<(String, String)> {
    let folder = format!("{}/../conformance/cases/tsdl/{folder}", env!("CARGO_MANIFEST_DIR"));
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| {
        Some((path.display().to_string(), std::fs::read_to_string(path).ok()?))
    };
    let mut cases: Vec<_> = paths.filter_map(read).collect();
    cases.sort();
    cases
}

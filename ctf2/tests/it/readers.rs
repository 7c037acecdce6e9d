//! What a checker does with its readers.

use ctf2::{Checker, Input, Reader};

#[test]
fn a_warning_that_is_allowed_still_triggers() {
    let text = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };;;";
    let checker = Checker::new().allow("stray-semicolon").reader(Reader::Babeltrace2_1);
    let report = checker.check(Input::new("metadata", text));
    assert_eq!(Vec::from_iter(report.diagnostics().iter().map(|it| it.code())), ["reader-refuses"]);
}

#[test]
fn invalid_metadata_gets_only_its_own_errors() {
    let input = || Input::new("metadata", "\x1e{\"type\": \"preamble\", \"version\": 2}\n");
    let report = Checker::new().reader(Reader::Babeltrace2_0).check(input());
    assert_eq!(report.to_string(), Checker::new().check(input()).to_string());
    assert!(report.has_errors());
}

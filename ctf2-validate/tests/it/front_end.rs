//! The ratified front end keeps up with the model.

use ctf2_model::*;
use ctf2_validate::Input;
use ctf2_validate::front_end::{Document, Goal, Session, read_ratified};

/// Asserts that the front end reads each of `keys` in the object whose properties go at the `@`.
///
/// No property takes a fraction, so a front end that looks at the value must refuse it.
fn assert_reads(fragment: &str, keys: &[&str]) {
    for key in keys.iter().filter(|&&key| key != "type") {
        let text = format!("\x1e{}\n", fragment.replace('@', &format!(r#""{key}": 0.5"#)));
        let document = Document::new(Input::new("metadata", text)).unwrap();
        let mut session = Session::new(&document, Goal::Check, Default::default(), ());
        read_ratified(&mut session);
        let report = session.finish().report;
        let is_refused = report.diagnostics().iter().any(|it| {
            it.code() == "wrong-json-type" && it.message().starts_with(&format!("`{key}`"))
        });
        assert!(is_refused, "the front end does not read `{key}` in {fragment}");
    }
}

#[test]
fn reads_every_property_of_the_model() {
    let alias = |class: &str| format!(r#"{{"type": "field-class-alias", "field-class": {class}}}"#);
    for (name, keys) in Fragment::KEYS_BY_TYPE {
        assert_reads(&format!(r#"{{"type": "{name}", @}}"#), keys);
    }
    for (name, keys) in FieldClass::KEYS_BY_TYPE {
        assert_reads(&alias(&format!(r#"{{"type": "{name}", @}}"#)), keys);
    }
    for (fragment, keys) in [
        (alias(r#"{"type": "structure", "member-classes": [{@}]}"#), Member::KEYS),
        (alias(r#"{"type": "variant", "options": [{@}]}"#), VariantOption::KEYS),
        (alias(r#"{"type": "optional", "selector-field-location": {@}}"#), FieldLocation::KEYS),
        (r#"{"type": "clock-class", "offset-from-origin": {@}}"#.into(), ClockOffset::KEYS),
        (r#"{"type": "clock-class", "origin": {@}}"#.into(), CustomClockOrigin::KEYS),
    ] {
        assert_reads(&fragment, keys);
    }
}

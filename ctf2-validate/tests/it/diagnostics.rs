//! What is said about a faulty model.

use ctf2_model::*;
use ctf2_validate::validate;

use crate::{byte, with_payload};

fn findings(metadata: &Metadata) -> Vec<String> {
    let report = validate(metadata).unwrap_err();
    let described = report.diagnostics().iter().map(|it| format!("{} {}", it.code(), it.place()));
    described.collect()
}

#[test]
fn every_mistake_has_its_pointer() {
    let payload = Structure::new()
        .member("a", FixedLengthBitMap::new(Bits::big_endian(8), [("x/y", RangeSet::default())]))
        .member("a", DynamicLengthString::new(FieldLocation::relative(["b"])));
    let members = "/2/payload-field-class/member-classes";
    assert_eq!(
        findings(&with_payload([], payload)),
        [
            format!("empty-range-set {members}/0/field-class/flags/x~1y"),
            format!("duplicate-member {members}/1/name"),
            format!("unknown-member {members}/1/field-class/length-field-location/path/0"),
        ]
    );
}

#[test]
fn a_fault_in_an_alias_is_reported_once() {
    let text =
        FieldClassAlias::new("text", DynamicLengthString::new(FieldLocation::relative(["size"])));
    let payload = Structure::new().member("a", "text").member("b", "text");
    assert_eq!(
        findings(&with_payload([text], payload)),
        ["unknown-member /1/field-class/length-field-location/path/0"]
    );
}

#[test]
fn the_name_of_a_stand_in_is_nothing_special_to_users() {
    let payload = Structure::new().member("a", ctf2_validate::front_end::broken_class());
    assert_eq!(findings(&with_payload([], payload)).len(), 1);
}

#[test]
fn an_empty_model_lacks_its_preamble() {
    assert_eq!(findings(&Metadata::new()), ["missing-preamble "]);
}

#[test]
fn a_model_of_any_depth_is_refused_and_dropped() {
    let deep = (0..200_000)
        .fold(Structure::new().member("a", byte()), |inner, _| Structure::new().member("a", inner));
    let report = validate(&with_payload([], deep)).unwrap_err();
    assert!(
        report.to_string().contains("MAX_FIELD_CLASS_DEPTH") && report.errors() == 1,
        "{report}"
    );
}

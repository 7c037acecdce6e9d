//! Reading and writing ratified CTF 2.

use ctf2_model::limits::{MAX_FIELD_CLASS_DEPTH, MAX_JSON_DEPTH};
use ctf2_model::*;

use crate::arbitrary::Arbitrary;

#[test]
fn reading_what_was_written_gives_an_equal_model() {
    let mut all = String::new();
    for seed in 0..500 {
        let metadata = Arbitrary(fastrand::Rng::with_seed(seed)).metadata();
        for spacing in [Spacing::Pretty, Spacing::Compact] {
            let text = metadata.to_text(spacing).unwrap();
            assert_eq!(Metadata::from_bytes(text.as_bytes()).unwrap(), metadata, "seed {seed}");
            all += &text;
        }
        let record = |it| format!("\x1e{}\n", serde_json::to_string(it).unwrap());
        let by_serde: String = metadata.fragments.iter().map(record).collect();
        let own = metadata.to_text(Spacing::Compact).unwrap();
        assert_eq!(own, by_serde.replace('\x7f', "\\u007f"), "seed {seed}");
    }
    for name in FieldClass::TYPE_NAMES {
        assert!(all.contains(&format!(r#""type":"{name}""#)), "{name} was never tried");
    }
    assert!(!all.contains('\x7f'), "Babeltrace refuses a raw DEL");
}

#[test]
fn keys_include_inherited_ones() {
    let keys = "length byte-order bit-order alignment flags attributes extensions";
    assert_eq!(FixedLengthBitMap::KEYS.join(" "), keys);
    assert_eq!(proposal::EnumRange::KEYS, ["lower", "upper"]);
}

#[test]
fn booleans_and_floating_point_numbers_have_builders() {
    let (bits, attributes) = (Bits::big_endian(32), [("a", Value::new(&1).unwrap())]);
    let held = FixedLengthBitArray::new(bits).attributes(attributes.clone());
    let boolean = FixedLengthBoolean::new(bits).attributes(attributes.clone());
    let float = FixedLengthFloatingPointNumber::new(bits).attributes(attributes);
    assert_eq!(FieldClass::from(boolean), FieldClass::FixedLengthBoolean(held.clone()));
    assert_eq!(FieldClass::from(float), FieldClass::FixedLengthFloatingPointNumber(held));
}

#[test]
fn pretty_text_keeps_scalars_and_attributes_on_their_line() {
    let location = FieldLocation::relative([PathElement::Parent, "n".into()]);
    let ranges = RangeSet(vec![IntegerRange::new(-1, 2), IntegerRange::new(5, 5)]);
    let option = VariantOption::new(ranges, Structure::new());
    let value = Value::from_json(r#"{"a":[1e400,{}],"b,:":"\u007f"}"#).unwrap();
    let class = Variant::new(location, [option]).attributes([("x", value)]);
    let expected = r#"{
  "type": "field-class-alias",
  "name": "v",
  "field-class": {
    "type": "variant",
    "selector-field-location": {
      "path": [null, "n"]
    },
    "options": [
      {
        "selector-field-ranges": [[-1, 2], [5, 5]],
        "field-class": {
          "type": "structure"
        }
      }
    ],
    "attributes": {
      "x": {"a": [1e400, {}], "b,:": "\u007f"}
    }
  }
}"#;
    let fragment = Fragment::from(FieldClassAlias::new("v", class));
    assert_eq!(fragment.to_record(Spacing::Pretty), format!("\x1e{expected}\n"));
}

#[test]
fn type_may_come_last_and_integers_are_exact() {
    let text = r#"{"mappings": {"z": [[-9223372036854775808, 18446744073709551615]], "a": [[0, 0]]},
        "type": "variable-length-signed-integer"}"#;
    let mappings = [("z", RangeSet::from(Integer::MIN..=Integer::MAX)), ("a", (0..=0).into())];
    let expected = VariableLengthSignedInteger::new().mappings(mappings);
    assert_eq!(serde_json::from_str::<FieldClass>(text).unwrap(), expected.into());
}

#[test]
fn refuses_what_serde_would_let_through() {
    for (text, reason) in [
        (r#"{"type": "trace-class", "name": null}"#, "invalid type: null"),
        (r#"["preamble", 2]"#, "invalid type: sequence"),
        (r#"{"type": "preamble", "version": 2, "version": 2}"#, "duplicate"),
        (r#"{"type": "trace-class", "environment": {"a": 1, "a": 2}}"#, "duplicate"),
        (r#"{"type": "preamble", "version": 2.0}"#, "invalid type: floating point"),
        (r#"{"type": "preamble", "version": 2, "frequency": 1}"#, "frequency"),
        (r#"{"id": 1, "frequency": 1, "type": "clock-class"}"#, "invalid value for `id`"),
        (r#"{"id": "a", "type": "data-stream-class"}"#, "invalid value for `id`"),
        (r#"{"type": "clock-class", "id": "a"}"#, "missing field `frequency`"),
        (r#"{"type": "trace-class", "environment": {"a": 18446744073709551616}}"#, "2^64-1"),
    ] {
        let error = serde_json::from_str::<Fragment>(text).unwrap_err().to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

fn nested(depth: usize) -> Metadata {
    let innermost = FieldClass::from(NullTerminatedString::new());
    let class = (1..depth).fold(innermost, |inner, _| Structure::new().member("a", inner).into());
    Metadata::new().with(FieldClassAlias::new("deep", class))
}

#[test]
fn nests_up_to_the_limit() {
    let metadata = nested(MAX_FIELD_CLASS_DEPTH);
    let text = metadata.to_text(Spacing::Compact).unwrap();
    assert_eq!(Metadata::from_bytes(text.as_bytes()).unwrap(), metadata.clone());

    let deeper = nested(MAX_FIELD_CLASS_DEPTH + 1);
    let text = format!("\x1e{}\n", serde_json::to_string(&deeper.fragments[0]).unwrap());
    let reading = Metadata::from_bytes(text.as_bytes()).unwrap_err().to_string();
    let writing = deeper.to_text(Spacing::Compact).unwrap_err().to_string();
    assert!([reading, writing].iter().all(|it| it.contains("MAX_FIELD_CLASS_DEPTH")));
}

#[test]
fn json_nests_up_to_the_limit() {
    let read = |depth: usize| {
        let value = format!("{}{}", "[".repeat(depth - 2), "]".repeat(depth - 2));
        let fragment = format!(r#"{{"type":"trace-class","attributes":{{"a":{value}}}}}"#);
        Metadata::from_bytes(format!("\x1e{fragment}\n").as_bytes())
    };
    assert!(read(MAX_JSON_DEPTH).is_ok());
    assert!(read(MAX_JSON_DEPTH + 1).unwrap_err().to_string().contains("MAX_JSON_DEPTH"));
}

#[test]
fn a_fault_has_its_line_in_the_file() {
    let text = "\x1e{\"type\":\n\"trace-class\"}\n\x1e{\n\"version\": 3}\n";
    let error = Metadata::from_bytes(text.as_bytes()).unwrap_err();
    assert_eq!(error.to_string(), "the version is 2 at line 4");
}

#[test]
fn pretty_text_has_one_property_a_line_at_any_depth() {
    let text = nested(20).to_text(Spacing::Pretty).unwrap();
    let innermost = format!("\n{}\"type\": \"null-terminated-string\"\n", "  ".repeat(2 + 3 * 19));
    assert!(text.contains(&innermost), "{text}");
}

#[test]
fn no_depth_overflows_the_stack() {
    assert!(nested(200_000).to_text(Spacing::Compact).is_err());
    for depth in [500, 200_000] {
        let opening =
            r#"{"type":"optional","selector-field-location":{"path":["a"]},"field-class":"#;
        let class = format!(r#"{}"a"{}"#, opening.repeat(depth), "}".repeat(depth));
        let fragment =
            format!(r#"{{"type":"field-class-alias","name":"deep","field-class":{class}}}"#);
        let error = Metadata::from_bytes(format!("\x1e{fragment}\n").as_bytes()).err().unwrap();
        assert!(error.to_string().contains("nest"), "{error}");
    }
}

//! Deep and self-doubling input gets an answer, on a small stack.

use ctf2_model::limits::{MAX_ALIAS_EXPANSION, MAX_FIELD_CLASS_DEPTH, MAX_JSON_DEPTH};
use ctf2_model::{self as model, Metadata, Spacing};
use ctf2_validate::front_end::Goal;
use serde_json::{Value, json};

use crate::support::*;

/// The codes for `check` and for a conversion. What converts must read again, and convert back.
fn verdicts(text: String) -> [Vec<String>; 2] {
    let work = move || {
        [Goal::Check, Goal::Upgrade].map(|goal| {
            let outcome = run(&*text, goal);
            if let Some(ratified) = outcome.metadata {
                let text = ratified.to_text(Spacing::Compact).unwrap();
                assert!(!run(&*text, Goal::Check).report.has_errors());
                ctf2_convert::to_proposal(&Metadata::from_bytes(text.as_bytes()).unwrap()).unwrap();
            }
            codes(&outcome.report).into_iter().map(str::to_owned).collect()
        })
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap()
}

/// A payload of `depth` times `opening` around `innermost`.
fn nested([opening, closing]: [&str; 2], depth: usize, innermost: Value) -> String {
    let payload = format!("{}{innermost}{}", opening.repeat(depth), closing.repeat(depth));
    with_payload(&[], json!("PAYLOAD")).to_string().replace("\"PAYLOAD\"", &payload)
}

const STRUCT: [&str; 2] =
    [r#"{"field-type": "struct", "fields": [{"name": "a", "field-type": "#, "}]}"];
const UNION: [&str; 2] =
    [r#"{"field-type": "union", "alignment": 8, "fields": [{"name": "a", "field-type": "#, "}]}"];
const ARRAY: [&str; 2] =
    [r#"{"field-type": "array", "alignment": 8, "length": 1, "element-field-type": "#, "}"];

#[test]
fn field_types_nest_up_to_the_limit() {
    let none: [&[&str]; 2] = [&[], &[]];
    assert_eq!(verdicts(nested(STRUCT, MAX_FIELD_CLASS_DEPTH - 1, int(8))), none);
    assert_eq!(verdicts(nested(UNION, MAX_FIELD_CLASS_DEPTH - 1, int(8))), none);
    for (kind, depth) in
        [(STRUCT, MAX_FIELD_CLASS_DEPTH), (ARRAY, MAX_JSON_DEPTH - 9), (ARRAY, 50_000)]
    {
        assert_eq!(verdicts(nested(kind, depth, int(8))), [["limit-exceeded"]; 2]);
    }
}

#[test]
fn a_wrapper_that_passes_the_limit_fails_only_the_conversion() {
    let expected: [&[&str]; 2] = [&[], &["no-ratified-equivalent"]];
    assert_eq!(verdicts(nested(ARRAY, MAX_FIELD_CLASS_DEPTH - 1, int(8))), expected);

    let deep = format!("{}{}", "[".repeat(MAX_JSON_DEPTH - 4), "]".repeat(MAX_JSON_DEPTH - 4));
    let annotated = json!({"field-type": "string", "user-attrs": {"example.org": "DEEP"}});
    assert_eq!(verdicts(nested(ARRAY, 0, annotated).replace("\"DEEP\"", &deep)), expected);
}

fn chain(first: Value, count: usize, next: impl Fn(Value) -> Value) -> Vec<Value> {
    let later = (1..=count).map(|n| alias(&format!("t{n}"), next(json!(format!("t{}", n - 1)))));
    std::iter::once(alias("t0", first)).chain(later).collect()
}

#[test]
fn a_long_chain_of_aliases_is_fine() {
    let document = with_payload(&chain(int(8), 10_000, |it| it), json!("t10000"));
    assert!(verdicts(document.to_string()).iter().all(Vec::is_empty));
}

#[test]
fn aliases_that_double_meet_the_limit_once() {
    // The long name makes each copy costly, so that the limit is met soon.
    let long = "x".repeat(20_000);
    let aliases = chain(text(&["n"]), 60, |it| structure([(&long, it.clone()), ("b", it)]));
    let document = with_payload(&aliases, structure([("n", int(8)), ("all", json!("t60"))]));
    assert_eq!(codes(&run(document.to_string(), Goal::Check).report), ["limit-exceeded"]);
}

/// A copy of a type with a name this long costs a thousandth of the limit, and a little more.
fn costly_name() -> String {
    "x".repeat(MAX_ALIAS_EXPANSION / 1000 * 16)
}

#[test]
fn an_alias_with_an_outward_path_is_copied_up_to_the_limit() {
    let check = |uses: usize| {
        let field = |n| json!({"name": format!("f{n}"), "field-type": "t"});
        let mut payload = structure([("n", int(8))]);
        payload["fields"].as_array_mut().unwrap().extend((0..uses).map(field));
        let aliases = [alias("t", structure([(&costly_name(), text(&["n"]))]))];
        run(with_payload(&aliases, payload).to_string(), Goal::Check).report
    };
    assert!(!check(990).has_errors());
    assert!(check(1000).diagnostics()[0].message().contains("MAX_ALIAS_EXPANSION"));
}

#[test]
fn an_alias_with_a_location_is_written_up_to_the_limit() {
    let convert = |uses: usize| {
        let text = model::DynamicLengthString::new(model::FieldLocation::relative(["n"]));
        let class = model::Structure::new()
            .member("n", model::VariableLengthUnsignedInteger::new())
            .member(costly_name(), text);
        let payload =
            (0..uses).fold(model::Structure::new(), |it, n| it.member(format!("f{n}"), "t"));
        let metadata = Metadata::new()
            .with(model::Preamble::default())
            .with(model::FieldClassAlias::new("t", class))
            .with(model::DataStreamClass::new(0))
            .with(model::EventRecordClass::new(0).payload_field_class(payload));
        ctf2_convert::to_proposal(&metadata).map(drop)
    };
    convert(990).unwrap();
    assert!(convert(1001).unwrap_err().diagnostics()[0].message().contains("MAX_ALIAS_EXPANSION"));
}

#[test]
fn many_misspelt_paths_get_a_quick_answer() {
    const COUNT: usize = 20_000;
    let field = |name: String, it: Value| json!({"name": name, "field-type": it});
    let counts: Vec<_> = (0..COUNT).map(|n| field(format!("field{n}"), json!("u8"))).collect();
    let texts = (0..COUNT).map(|n| field(format!("t{n}"), text(&["s", &format!("fxeld{n}")])));
    let mut payload = structure([("s", json!({"field-type": "struct", "fields": counts}))]);
    payload["fields"].as_array_mut().unwrap().extend(texts);
    let document = with_payload(&[alias("u8", int(8))], payload).to_string();
    let start = std::time::Instant::now();
    assert_eq!(run(document, Goal::Check).report.errors(), COUNT);
    assert!(start.elapsed().as_secs() < 30, "a suggestion for each takes minutes");
}

#[test]
fn a_role_under_another_name_in_each_option_meets_the_limit_once() {
    let integer = model::VariableLengthUnsignedInteger::new;
    let option = |n: usize| {
        let id = integer().roles([model::Role::EventRecordClassId]);
        let content = model::Structure::new().member(format!("id{n}"), id);
        model::VariantOption::new(n as u64..=n as u64, content)
    };
    let options = Vec::from_iter((0..2 * MAX_ALIAS_EXPANSION.isqrt()).map(option));
    let variant = model::Variant::new(model::FieldLocation::relative(["kind"]), options);
    let header = model::Structure::new().member("kind", integer()).member("rest", variant);
    let stream = model::DataStreamClass::new(0).event_record_header_field_class(header);
    let metadata = Metadata::new().with(model::Preamble::default()).with(stream);
    assert_eq!(codes(&ctf2_convert::to_proposal(&metadata).unwrap_err()), ["limit-exceeded"]);
}

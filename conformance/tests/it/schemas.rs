//! The published schemas agree with the models and with `check`.
//!
//! What a schema refuses, `check` refuses. What a schema accepts, the model reads, and `check`
//! passes it unless it breaks a rule that `docs/schemas.md` lists as beyond the schemas.

use std::fs;

use ctf2::model::{Fragment, proposal, schema};
use ctf2::{Checker, Dialect, Input, Severity};
use ctf2_conformance::{Case, Verdict, suite};
use fastrand::Rng;
use jsonschema::Validator;
use serde_json::{Value, json};

const MUTANTS_PER_DIALECT: usize = 2000;

/// Judges metadata as an array: of fragments, or that of the proposal.
struct Judge {
    dialect: Dialect,
    validator: Validator,
    page: String,
}

impl Judge {
    fn new(dialect: Dialect) -> Self {
        let text = if dialect == Dialect::Ctf2 { schema::fragment() } else { schema::proposal() };
        let validator =
            jsonschema::draft202012::new(&serde_json::from_str(&text).unwrap()).unwrap();
        let page = fs::read_to_string(suite().join("../docs/schemas.md")).unwrap();
        let (_, beyond) = page.split_once("## Beyond the schemas").unwrap();
        Self { dialect, validator, page: beyond.split("\n## ").next().unwrap().into() }
    }

    /// The cases that are well-formed JSON.
    fn cases(&self) -> impl Iterator<Item = (Case, Value)> {
        let cases = Case::all().unwrap().into_iter().filter(|case| case.dialect == self.dialect);
        cases.filter_map(|case| {
            let text = fs::read_to_string(case.metadata()).ok()?;
            let array = match self.dialect {
                Dialect::Ctf2 => {
                    text.split('\x1e').skip(1).map(serde_json::from_str::<Value>).collect()
                }
                _ => serde_json::from_str(&text),
            };
            Some((case, array.ok().filter(|it: &Value| it.get(0).is_some())?))
        })
    }

    fn instances<'a>(&self, array: &'a Value) -> &'a [Value] {
        match self.dialect {
            Dialect::Ctf2 => array.as_array().unwrap(),
            _ => std::slice::from_ref(array),
        }
    }

    fn schema_errors(&self, array: &Value) -> Vec<String> {
        let errors = self.instances(array).iter().flat_map(|it| self.validator.iter_errors(it));
        errors.map(|error| format!("{}: {}", error.instance_path(), error.masked())).collect()
    }

    fn model_reads(&self, array: &Value) -> bool {
        match self.dialect {
            Dialect::Ctf2 => serde_json::from_str::<Vec<Fragment>>(&array.to_string()).is_ok(),
            _ => serde_json::from_str::<proposal::Metadata>(&array.to_string()).is_ok(),
        }
    }

    fn disagreement(&self, array: &Value) -> Option<String> {
        let separator = if self.dialect == Dialect::Ctf2 { "\x1e" } else { "" };
        let text = self.instances(array).iter().map(|it| format!("{separator}{it}\n"));
        let report = Checker::new().check(Input::new("metadata", text.collect::<String>()));
        let refusals = self.schema_errors(array);
        if !refusals.is_empty() {
            return (!report.has_errors())
                .then(|| format!("only the schema refuses: {refusals:?}"));
        }
        let mut errors = report.diagnostics().iter().filter(|it| it.severity() == Severity::Error);
        match errors.find(|it| !self.page.contains(&format!("`{}`", it.code()))) {
            Some(error) => Some(format!("the schema misses {error}")),
            None => (!self.model_reads(array)).then(|| "only the model refuses".into()),
        }
    }
}

fn judges() -> [Judge; 2] {
    [Dialect::Ctf2, Dialect::Proposal].map(Judge::new)
}

/// JSON Schema takes `8.0` for an integer, and `Value` rounds one that is too large.
fn has_whole_float(value: &Value) -> bool {
    pointers(value)
        .iter()
        .filter_map(|it| value.pointer(it))
        .any(|it| it.is_f64() && it.as_f64().is_some_and(|number| number.fract() == 0.0))
}

#[test]
fn they_agree_on_every_case() {
    for judge in judges() {
        let cases: Vec<_> = judge.cases().filter(|(_, array)| !has_whole_float(array)).collect();
        let faults = cases.iter().filter_map(|(case, array)| {
            Some(format!("\n{}: {}", case.name, judge.disagreement(array)?))
        });
        let faults: String = faults.collect();
        assert!(faults.is_empty() && cases.len() > 50, "of {} cases:{faults}", cases.len());
    }
}

/// The JSON pointer to each value within `value`.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter().zip(0..).map(|(it, at)| (at.to_string(), it)).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, it)| (key.replace('~', "~0").replace('/', "~1"), it)).collect()
        }
        _ => Vec::new(),
    };
    let beneath = children.into_iter().flat_map(|(key, child)| {
        let deeper = pointers(child).into_iter().chain([String::new()]);
        deeper.map(move |rest| format!("/{key}{rest}"))
    });
    beneath.collect()
}

/// Changes one value: it loses or gains a part, or becomes an odd value or one from `donor`.
fn mutate(array: &mut Value, donor: &Value, random: &mut Rng) -> String {
    let odd =
        json!([null, true, 0, 1, -1, 3, 24, 96, 160, 256, 0.5, u64::MAX, "", "x", [], {}, [[]]]);
    let odd = random.choice(odd.as_array().unwrap()).unwrap().clone();
    let donated = random.choice(pointers(donor)).unwrap();
    let (key, gift) =
        (donated.rsplit('/').next().unwrap(), donor.pointer(&donated).unwrap().clone());
    let pointer = random.choice(pointers(array)).unwrap();
    let target = array.pointer_mut(&pointer).unwrap();
    match (random.u8(..4), &mut *target) {
        (0, Value::Object(map)) if !map.is_empty() => {
            map.remove(&random.choice(map.keys()).unwrap().clone());
        }
        (0, Value::Array(items)) => drop(items.pop()),
        (1, Value::Object(map)) => drop(map.insert(key.into(), gift)),
        (1, Value::Array(items)) => items.push(gift),
        (2, _) => *target = gift,
        _ => *target = odd,
    }
    format!("{pointer} = {:.200}", target.to_string())
}

#[test]
fn they_agree_on_mutations_of_valid_cases() {
    for judge in judges() {
        let is_seed = |(case, array): &(Case, Value)| {
            case.verdict == Verdict::Valid && !has_whole_float(array)
        };
        let seeds: Vec<_> = judge.cases().filter(is_seed).collect();
        let (mut random, mut refused, mut faults) = (Rng::with_seed(2), 0, String::new());
        for _ in 0..MUTANTS_PER_DIALECT {
            let [(case, seed), (_, donor)] = [(); 2].map(|()| random.choice(&seeds).unwrap());
            let mut mutant = seed.clone();
            let change = mutate(&mut mutant, donor, &mut random);
            refused += usize::from(!judge.schema_errors(&mutant).is_empty());
            faults.extend(
                judge.disagreement(&mutant).map(|it| format!("\n{}, {change}: {it}", case.name)),
            );
        }
        assert!(faults.is_empty(), "{faults}");
        let percent = 100 * refused / MUTANTS_PER_DIALECT;
        assert!((10..90).contains(&percent), "{percent}% refused: one side is hardly tried");
    }
}

#[test]
fn one_fault_gives_one_error() {
    let mut held = Vec::new();
    for judge in judges() {
        for (case, array) in judge.cases().filter(|(case, _)| case.what == "example") {
            let errors = judge.schema_errors(&array);
            // A misspelt key is also a missing one.
            let is_misspelt = case.rules[0].code() == "unknown-property";
            assert!(errors.len() <= 1 + usize::from(is_misspelt), "{}: {errors:?}", case.name);
            held.extend(errors.first().map(|_| case.rules[0].code()));
        }
    }
    // These are held only in part, so that the tests above would not miss them.
    let in_part = [
        "incomplete-path",
        "misplaced-magic",
        "missing-default-clock",
        "role-out-of-scope",
        "scope-not-structure",
    ];
    for code in in_part {
        assert!(held.contains(&code), "the schema accepts the example of {code}");
    }
}

#[test]
fn a_location_cannot_start_in_a_later_scope() {
    let errors = |origin| {
        let location = json!({"origin": origin, "path": ["size"]});
        let blob = json!({"type": "dynamic-length-blob", "length-field-location": location});
        let members = json!([{"name": "data", "field-class": blob}]);
        let context = json!({"type": "structure", "member-classes": members});
        let stream = json!({"type": "data-stream-class", "packet-context-field-class": context});
        Judge::new(Dialect::Ctf2).schema_errors(&json!([stream])).len()
    };
    assert_eq!(["packet-context", "event-record-header"].map(errors), [0, 1]);
}

#[test]
fn every_property_has_a_description() {
    for text in [schema::fragment(), schema::proposal()] {
        let schema: Value = serde_json::from_str(&text).unwrap();
        jsonschema::meta::validate(&schema).unwrap();
        let objects = schema["$defs"].as_object().unwrap().values();
        for object in objects.filter(|it| it.get("additionalProperties").is_some()) {
            for (key, property) in object["properties"].as_object().unwrap() {
                assert!(property["description"].is_string(), "{key} in {}", object["description"]);
            }
        }
    }
}

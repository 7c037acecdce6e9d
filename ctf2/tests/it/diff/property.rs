//! Whenever no change is breaking, the decoder reads the same values with either metadata.

use ctf2::data::Value as Decoded;
use ctf2::diff::Diff;
use ctf2::resolved::TraceClass;
use serde_json::{Value, json};

use crate::classes::{load, try_load, with_data};
use crate::random::Generator;

#[test]
fn data_reads_the_same_unless_a_change_is_breaking() {
    let (mut harmless, mut breaking, mut shown_to_differ, mut events) = (0, 0, 0, 0);
    for seed in 0..1500 {
        let mut generator = Generator::new(seed);
        let fragments = generator.fragments();
        let mut edited = Value::from(fragments.clone());
        for _ in 0..generator.rng.u8(1..3) {
            edit(&mut edited, &mut generator);
        }
        let edited = edited.as_array().filter(|it| **it != fragments);
        let Some(Ok(new)) = edited.map(|it| try_load(it)) else { continue };
        let (old, data) = (load(&fragments), generator.data());
        assert!(Diff::new(&old, &old).changes().is_empty(), "seed {seed}");

        let before = decode(&old, &data);
        let is_same = decode(&new, &data).starts_with(&before);
        if Diff::new(&old, &new).is_breaking() {
            breaking += 1;
            shown_to_differ += usize::from(!is_same);
        } else {
            assert!(is_same, "seed {seed}:\n{}\n{}", json!(fragments), json!(edited));
            harmless += 1;
            events += before.len();
        }
    }
    println!(
        "{harmless} harmless ({events} events); {shown_to_differ} of {breaking} breaking differ"
    );
    // To call everything breaking, or to decode nothing, would satisfy the loop.
    assert!(harmless > 250 && events > 10 * harmless, "{harmless} pairs, {events} events");
    assert!(shown_to_differ * 4 > breaking * 3, "{shown_to_differ} of {breaking}");
}

/// The events up to the first error, with no names, since a rename is allowed.
fn decode(classes: &TraceClass, data: &[u8]) -> Vec<(u64, Vec<Decoded>)> {
    with_data(classes, data, |trace| {
        let events = trace.events().map_while(Result::ok).map(|event| {
            let scopes = [event.header, event.common_context, event.payload].into_iter().flatten();
            (event.class.id.0, scopes.map(nameless).collect())
        });
        events.collect()
    })
}

fn nameless(value: Decoded) -> Decoded {
    match value {
        Decoded::Structure(members) => {
            Decoded::Array(members.into_iter().map(|it| nameless(it.1)).collect())
        }
        Decoded::Array(elements) => Decoded::Array(elements.into_iter().map(nameless).collect()),
        scalar => scalar,
    }
}

/// Edits one field class at random. The result may be invalid.
fn edit(fragments: &mut Value, generator: &mut Generator) {
    let mut pointers = Vec::new();
    find_classes(fragments, "", &mut pointers);
    let class = fragments.pointer_mut(&generator.pick(&pointers)).unwrap();
    let location = ["length-field-location", "selector-field-location"]
        .into_iter()
        .find(|it| class.get(it).is_some());
    match (location, generator.rng.u8(..8)) {
        (Some(key), 0..3) => {
            class[key]["path"][0] = class[key]["path"][0].as_str().unwrap().replace('k', "j").into()
        }
        _ if class["type"] == "structure" => edit_structure(class, generator),
        _ if class["type"] == "variant" => {
            edit_options(class["options"].as_array_mut().unwrap(), generator)
        }
        _ if class["type"] == "optional" => {
            class["selector-field-ranges"] = json!([[generator.rng.u8(1..3), 9]])
        }
        _ if class.get("byte-order").is_none() => {
            class["minimum-alignment"] = generator.alignment().into()
        }
        (_, 0) => class["length"] = generator.pick(&[1, 2, 8, 16]).into(),
        (_, 1) => class["type"] = "fixed-length-signed-integer".into(),
        (_, 2) => class["bit-order"] = generator.pick(&["first-to-last", "last-to-first"]).into(),
        (_, 3 | 4) => class["byte-order"] = generator.pick(&["big-endian", "little-endian"]).into(),
        _ => class["alignment"] = generator.alignment().into(),
    }
}

fn find_classes(value: &Value, pointer: &str, found: &mut Vec<String>) {
    if pointer.ends_with("field-class") {
        found.push(pointer.to_owned());
    }
    let items =
        value.as_array().into_iter().flatten().enumerate().map(|(at, it)| (at.to_string(), it));
    let properties = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    items
        .chain(properties)
        .for_each(|(step, it)| find_classes(it, &format!("{pointer}/{step}"), found));
}

fn edit_structure(class: &mut Value, generator: &mut Generator) {
    let members = class["member-classes"].as_array_mut().unwrap();
    let [a, b] = [(); 2].map(|()| generator.rng.usize(..members.len().max(1)));
    match generator.rng.u8(..7) {
        0 if !members.is_empty() => members.swap(a, b),
        1 if !members.is_empty() => drop(members.remove(a)),
        // These two leave each location as it is written, and so may give it another target.
        2 if !members.is_empty() => {
            let name = members[a]["name"].clone();
            members[a]["name"] = std::mem::replace(&mut members[b]["name"], name);
        }
        3 if !members.is_empty() => members[a]["name"] = "renamed".into(),
        4 => {
            *class = serde_json::from_str(&class.to_string().replace("\"k0\"", "\"key\"")).unwrap()
        }
        _ => class["minimum-alignment"] = generator.alignment().into(),
    }
}

fn edit_options(options: &mut Vec<Value>, generator: &mut Generator) {
    match generator.rng.u8(..4) {
        0 => options.reverse(),
        1 => drop(options.pop()),
        2 => {
            let cut = generator.rng.u8(0..3);
            options[0]["selector-field-ranges"] = json!([[0, cut]]);
            options.last_mut().unwrap()["selector-field-ranges"] = json!([[cut + 1, 3]]);
        }
        _ => {
            let mut split = options[0].clone();
            options[0]["selector-field-ranges"][0][0] = 1.into();
            (split["name"], split["selector-field-ranges"]) = ("split".into(), json!([[0, 0]]));
            options.push(split);
        }
    }
}

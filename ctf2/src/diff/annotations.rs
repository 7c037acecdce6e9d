//! Compares what describes a class and has no bearing on decoding.

use std::fmt::Display;

use ctf2_diagnostics::wording::{list, quoted};
use ctf2_model::{Attributes, Environment, EnvironmentValue, Map, Value};
use ctf2_validate::resolved::Identity;
use foldhash::HashMap;

use super::note::Note;
use super::{Impact, Sides};

/// The note on changed attributes, if any. `whose` starts the message: "the clock's", or "the".
pub(super) fn attributes(whose: &str, maps: Sides<&Attributes>) -> Option<Note> {
    let changed = changed_entries(maps, is_same_json);
    let namespaces = list(changed.iter().map(|(key, _)| *key), "and");
    let message =
        (!changed.is_empty()).then(|| format!("{whose} attributes change in {namespaces}"))?;
    Some(Note::new(Impact::Cosmetic, "attributes-changed", message).property("attributes"))
}

pub(super) fn environment(maps: Sides<&Environment>) -> impl Iterator<Item = Note> {
    changed_entries(maps, PartialEq::eq).into_iter().filter_map(|(key, values)| {
        let keys = values.map(|value| value.map(|_| key));
        let values = values.map(|value| {
            value.map(|value| match value {
                EnvironmentValue::Integer(integer) => integer.to_string(),
                EnvironmentValue::String(text) => format!("\"{text}\""),
            })
        });
        let what = format!("the environment entry {}", quoted(key));
        Some(cosmetic("environment-changed", &what, values)?.property("environment").entry(keys))
    })
}

/// The notes on a changed namespace or UID. The caller compares names, whose impact varies.
pub(super) fn identity(whose: &str, identities: Sides<&Identity>) -> impl Iterator<Item = Note> {
    let namespaces = identities.map(|it| it.namespace.as_deref());
    let uids = identities.map(|it| it.uid.as_deref());
    [("namespace", namespaces), ("uid", uids)].into_iter().filter_map(move |(key, values)| {
        let what = values.differ().then(|| format!("{whose} {key}"))?;
        Some(cosmetic("identity-changed", &what, values)?.property(key))
    })
}

/// A cosmetic note about `what`, if its `values` differ.
pub(super) fn cosmetic<T: Display + PartialEq>(
    code: &'static str,
    what: &str,
    values: Sides<Option<T>>,
) -> Option<Note> {
    values.differ().then(|| Note::new(Impact::Cosmetic, code, transition(what, values)))
}

/// The note on a name, if it differs. To gain a name is no rename, since nothing used the old one.
pub(super) fn name(code: &'static str, what: &str, names: Sides<Option<&str>>) -> Option<Note> {
    let impact = if names.old.is_some() { Impact::Rename } else { Impact::Cosmetic };
    names.differ().then(|| Note::new(impact, code, transition(what, names)).property("name"))
}

/// Says how `what` changes.
pub(super) fn transition(what: &str, values: Sides<Option<impl Display>>) -> String {
    let shown = values.map(|value| value.map(|it| quoted(&it.to_string()).to_string()));
    match (shown.old, shown.new) {
        (Some(old), Some(new)) => format!("{what} changes {}", Sides { old, new }),
        (Some(old), None) => format!("{what}, {old}, is removed"),
        (None, new) => format!("{what} is set to {}", new.unwrap_or_default()),
    }
}

fn changed_entries<V>(
    maps: Sides<&Map<V>>,
    is_same: impl Fn(&V, &V) -> bool,
) -> Vec<(&str, Sides<Option<&V>>)> {
    let in_step = || maps.old.iter().zip(maps.new.iter());
    if maps.old.len() == maps.new.len() && in_step().all(|(a, b)| a.0 == b.0 && is_same(a.1, b.1)) {
        return Vec::new();
    }
    let by_key = maps.map(|map| map.iter().collect::<HashMap<_, _>>());
    let added = maps.new.iter().filter(|(key, _)| !by_key.old.contains_key(key));
    let entries = maps.old.iter().chain(added).map(|(key, _)| {
        (key, Sides { old: by_key.old.get(key).copied(), new: by_key.new.get(key).copied() })
    });
    entries.filter(|(_, it)| !it.both().is_some_and(|it| is_same(it.old, it.new))).collect()
}

/// JSON equality that ignores key order. Bytes are compared too, since parsing rounds long numbers.
fn is_same_json(a: &Value, b: &Value) -> bool {
    let content = |value: &Value| {
        let mut bytes = value.as_json().as_bytes().to_vec();
        bytes.sort_unstable();
        Some((bytes, value.parse::<serde_json::Value>().ok()?))
    };
    let is_as_long = a.as_json().len() == b.as_json().len();
    a == b || (is_as_long && content(a).is_some_and(|it| Some(it) == content(b)))
}

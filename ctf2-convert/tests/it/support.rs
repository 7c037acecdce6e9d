//! Short ways to write and run metadata.

use ctf2_convert::stages::Upgrade;
use ctf2_diagnostics::Policy;
use ctf2_model::{Metadata, Spacing, proposal};
use ctf2_validate::front_end::{Document, Goal, Session, read_proposal, read_ratified};
use ctf2_validate::resolved::TraceClass;
use ctf2_validate::{Dialect, Input, Report};
use serde_json::{Value, json};

pub(crate) fn int(size: u64) -> Value {
    json!({"field-type": "int", "size": size, "alignment": 8})
}

pub(crate) fn aligned(kind: &str, alignment: u64) -> Value {
    json!({"field-type": kind, "alignment": alignment})
}

pub(crate) fn fields<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().map(|(name, it)| json!({"name": name, "field-type": it})).collect()
}

pub(crate) fn structure<const N: usize>(members: [(&str, Value); N]) -> Value {
    json!({"field-type": "struct", "fields": fields(members)})
}

/// An 8-bit enumeration with the labels `a` for 0 and `b` for 1.
pub(crate) fn selector() -> Value {
    json!({"field-type": "enum", "size": 8, "alignment": 8, "members": {"a": [0], "b": [1]}})
}

/// A variant that a field `tag` of type [`selector`] selects.
pub(crate) fn variant(alignment: u64, a: Value, b: Value) -> Value {
    let choices = fields([("a", a), ("b", b)]);
    json!({"field-type": "variant", "alignment": alignment, "tag": ["tag"], "choices": choices})
}

pub(crate) fn text(length: &[&str]) -> Value {
    json!({"field-type": "textsequence", "length": length})
}

pub(crate) fn alias(name: &str, field_type: Value) -> Value {
    json!({"fragment": "field-type-alias", "name": name, "field-type": field_type})
}

/// Little-endian metadata with `aliases` and one event record class.
pub(crate) fn with_payload(aliases: &[Value], payload: Value) -> Value {
    let opening = [json!("CTF 2"), json!({"fragment": "trace-class", "default-byte-order": "le"})];
    let event = json!({"fragment": "event-record-class", "payload-field-type": payload});
    let classes = [json!({"fragment": "data-stream-class"}), event];
    opening.into_iter().chain(aliases.iter().cloned()).chain(classes).collect()
}

/// What a run leaves. With an error there is only the report.
pub(crate) struct Outcome {
    pub(crate) report: Report,
    pub(crate) metadata: Option<Metadata>,
    pub(crate) trace_class: Option<TraceClass>,
}

/// Reads the proposal or ratified CTF 2.
pub(crate) fn run(text: impl Into<Vec<u8>>, goal: Goal) -> Outcome {
    let document = match Document::new(Input::new("metadata", text)) {
        Ok(document) => document,
        Err(report) => return Outcome { report, metadata: None, trace_class: None },
    };
    let mut session = Session::new(&document, goal, Policy::default(), Upgrade::to_model());
    match document.dialect() {
        Dialect::Proposal => _ = read_proposal(&mut session),
        _ => read_ratified(&mut session),
    }
    let outcome = session.finish();
    let (report, is_valid) = (outcome.report.clone(), !outcome.report.has_errors());
    let trace_class = is_valid.then(|| outcome.trace_class.clone());
    let upgraded = Upgrade::finish(outcome).ok().filter(|_| goal.converts());
    Outcome { report, metadata: upgraded.map(|(metadata, _)| metadata), trace_class }
}

pub(crate) fn codes(report: &Report) -> Vec<&str> {
    report.diagnostics().iter().map(|it| it.code()).collect()
}

/// The ratified form, which must itself be valid.
pub(crate) fn upgraded(document: &Value) -> Metadata {
    let model = proposal::Metadata::from_bytes(document.to_string().as_bytes()).unwrap();
    let ratified = ctf2_convert::to_ratified(&model).unwrap().metadata;
    let again = run(ratified.to_text(Spacing::Pretty).unwrap(), Goal::Upgrade);
    assert_eq!(again.metadata.as_ref(), Some(&ratified), "{:?}", again.report);
    ratified
}

/// The proposal form, as JSON.
pub(crate) fn as_proposal(ratified: &Metadata) -> Value {
    let model = ctf2_convert::to_proposal(ratified).unwrap().metadata;
    serde_json::from_str(&model.to_text(Spacing::Compact).unwrap()).unwrap()
}

//! Checking with a JSON Schema of the user's own.

use ctf2_diagnostics::{Findings, Policy};
use ctf2_model::Metadata;
use ctf2_validate::front_end::{Document, Goal, Outcome};

use crate::{Dialect, Schema, Severity};

/// Adds to the report of `outcome` what `schema` refuses.
pub(crate) fn hold_to_schema(
    schema: &Schema,
    policy: &Policy,
    document: &Document,
    outcome: &mut Outcome,
) {
    // A denied warning is no reason to skip the schema, so ask the rule for its severity.
    if outcome.report.diagnostics().iter().any(|it| it.rule().severity() == Severity::Error) {
        return;
    }
    // A plain check of TSDL keeps neither its model nor the spans of its parts, so read it again.
    let lowered = (document.dialect() == Dialect::Tsdl)
        .then(|| ctf2_metadata::read(document, Goal::Convert, Policy::default(), Metadata::new()));
    let (origins, model) = match &lowered {
        Some(it) if it.report.has_errors() => return outcome.report.append(it.report.clone()),
        Some(it) => (&it.trace_class.origins, Some(&it.output)),
        None => (&outcome.trace_class.origins, None),
    };
    let mut findings = Findings::new(policy.clone());
    schema.check(origins, model, &mut findings);
    outcome.report.append(origins.report(findings));
}

//! Checking with a JSON Schema of the user's own.

use ctf2_diagnostics::{Findings, Policy};
use ctf2_model::Metadata;
use ctf2_validate::front_end::{Document, Goal, Outcome};

use crate::{Checker, Dialect, Report, Schema, Severity};

impl Checker {
    /// Has [`check`](Self::check) and [`load`](Self::load) also hold metadata to a schema, once it
    /// has no other error. A denied warning does not count as one.
    ///
    /// ```
    /// use ctf2::{Checker, Input, Schema};
    ///
    /// let named = Schema::new(r#"{"if": {"required": ["id"]}, "then": {"required": ["name"]}}"#)?;
    /// let metadata = "\x1e{\"type\": \"preamble\", \"version\": 2}
    ///     \x1e{\"type\": \"data-stream-class\", \"id\": 0}\n";
    /// let report = Checker::new().schema(named).check(Input::new("metadata", metadata));
    /// assert_eq!(report.diagnostics()[0].message(), "the schema requires the property `name`");
    /// # Ok::<(), ctf2::SchemaError>(())
    /// ```
    #[must_use]
    pub fn schema(self, schema: Schema) -> Self {
        Self { schema: Some(schema), ..self }
    }

    pub(crate) fn hold_to_schema(&self, document: &Document, outcome: &mut Outcome) {
        let Some(schema) = self.schema.as_ref().filter(|_| !has_true_errors(&outcome.report))
        else {
            return;
        };
        // A check keeps neither the model of TSDL nor the way back from it.
        let lowered = (document.dialect() == Dialect::Tsdl).then(|| {
            ctf2_metadata::read(document, Goal::Convert, Policy::default(), Metadata::new())
        });
        let (origins, model) = match &lowered {
            Some(it) if it.report.has_errors() => return outcome.report.append(it.report.clone()),
            Some(it) => (&it.trace_class.origins, Some(&it.output)),
            None => (&outcome.trace_class.origins, None),
        };
        let mut findings = Findings::new(self.policy.clone());
        schema.check(origins, model, &mut findings);
        outcome.report.append(origins.report(findings));
    }
}

/// A denied warning leaves the metadata fit to be held to a schema.
fn has_true_errors(report: &Report) -> bool {
    report.diagnostics().iter().any(|it| it.rule().severity() == Severity::Error)
}

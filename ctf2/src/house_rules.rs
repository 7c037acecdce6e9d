//! Checking with a JSON Schema of the user's own.

use ctf2_validate::internal::{Findings, Goal, Outcome};

use crate::{Checker, Dialect, Input, Report, Schema, Severity};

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

    pub(crate) fn run_with_schema(&self, input: Input, goal: Goal, schema: &Schema) -> Outcome {
        let mut outcome = self.read(input.clone(), goal);
        if has_true_errors(&outcome.report) {
            return outcome;
        }
        // A check keeps neither the model of TSDL nor the way back from it.
        let is_tsdl = outcome.report.dialect() == Some(Dialect::Tsdl);
        let upgraded = is_tsdl.then(|| Self::new().read(input, Goal::Convert(Dialect::Ctf2)));
        let report = match upgraded.as_ref().unwrap_or(&outcome) {
            Outcome { report, .. } if has_true_errors(report) => report.clone(),
            Outcome { origins, metadata, .. } => {
                let mut findings = Findings::new(self.policy.clone());
                schema.check(origins, metadata.as_ref(), &mut findings);
                origins.report(findings)
            }
        };
        outcome.trace_class.take_if(|_| report.has_errors());
        outcome.report.append(report);
        outcome
    }
}

/// A denied warning leaves the metadata fit to be held to a schema.
fn has_true_errors(report: &Report) -> bool {
    report.diagnostics().iter().any(|it| it.rule().severity() == Severity::Error)
}

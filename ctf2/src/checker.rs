//! Checking, loading and converting metadata in any dialect.

use ctf2_diagnostics::Policy;
use ctf2_metadata::{convert, judge, read};
use ctf2_validate::front_end::{Document, Goal, Outcome};

use crate::resolved::TraceClass;
use crate::{Converted, Dialect, Input, Reader, Report, Spacing, Valid};

/// Checks, loads and converts metadata, with one policy on warnings.
///
/// ```
/// use ctf2::{Checker, Input};
///
/// let strict = Checker::new().deny_warnings(true).allow("missing-line-feed");
/// let report = strict.check(Input::new("metadata", "\x1e{\"type\": \"preamble\", \"version\": 2}"));
/// assert_eq!(report.diagnostics()[0].code(), "missing-data-stream-class");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Checker {
    pub(crate) policy: Policy,
    /// Applies to checks only.
    pub(crate) reader: Option<Reader>,
    /// Apply to checks and conversions.
    pub(crate) readers: Vec<Reader>,
    /// Whether readers get the upgrade of the metadata, and not its own text.
    pub(crate) is_upgraded: bool,
    #[cfg(feature = "schema")]
    pub(crate) schema: Option<crate::Schema>,
}

impl Checker {
    /// A checker that reports every warning, and goes on through them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out the warnings that have this code. Errors cannot be allowed.
    #[must_use]
    pub fn allow(mut self, code: impl Into<String>) -> Self {
        self.policy.allowed.push(code.into());
        self
    }

    /// Sets whether the warnings that are not allowed count as errors.
    #[must_use]
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.policy.deny_warnings = deny;
        self
    }

    /// Sets whether an error that has [exactly one repair](crate::Rule::is_repairable) is repaired,
    /// and reported as a warning. A conversion always repairs.
    ///
    /// ```
    /// use ctf2::{Checker, Input};
    ///
    /// let metadata = "\x1e{\"type\": \"preamble\", \"version\": 2,}
    ///     \x1e{\"type\": \"data-stream-class\"}\n";
    /// let trailing_comma = Input::new("metadata", metadata);
    /// assert!(Checker::new().load(trailing_comma.clone()).is_err());
    /// assert!(Checker::new().repair(true).load(trailing_comma).is_ok());
    /// ```
    #[must_use]
    pub fn repair(mut self, repair: bool) -> Self {
        self.policy.repairs = repair;
        self
    }

    /// Makes [`check`](Self::check) also report, as errors, what `reader` refuses, crashes on or
    /// misreads in metadata that is valid.
    ///
    /// ```
    /// use ctf2::{Checker, Input, Reader};
    ///
    /// let tsdl = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; }; clock { name = tick; };";
    /// let check = |reader| Checker::new().reader(reader).check(Input::new("metadata", tsdl));
    /// assert_eq!(check(Reader::Babeltrace2_0).diagnostics()[0].code(), "reader-crashes");
    /// assert!(!check(Reader::Babeltrace2_1).has_errors());
    /// ```
    #[must_use]
    pub fn reader(mut self, reader: Reader) -> Self {
        self.reader = Some(reader);
        self
    }

    /// As [`reader`](Self::reader), for several readers. These also apply to
    /// [`convert`](Self::convert), which fails if one of them would fail on the result.
    #[must_use]
    pub fn readers(mut self, readers: impl IntoIterator<Item = Reader>) -> Self {
        self.readers.extend(readers);
        self
    }

    /// Makes [`check`](Self::check) and [`load`](Self::load) also hold metadata to a schema, once it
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
    #[cfg(feature = "schema")]
    #[must_use]
    pub fn schema(self, schema: crate::Schema) -> Self {
        Self { schema: Some(schema), ..self }
    }

    /// Reports all that is wrong with the metadata. It is faster than [`load`](Self::load).
    pub fn check(&self, input: Input) -> Report {
        self.check_for(Goal::Check, input).0
    }

    /// Gives the resolved classes of metadata that has no error.
    pub fn load(&self, input: Input) -> Result<Valid, Report> {
        self.run(&Document::new(input)?, Goal::Resolve).into_valid()
    }

    /// Converts metadata from any dialect. `spacing` applies to the JSON ones.
    ///
    /// An error that has exactly one repair, such as a trailing comma, is repaired with a warning.
    /// Any other error, or a construct that the target cannot express, gives no text.
    pub fn convert(
        &self,
        input: Input,
        to: Dialect,
        spacing: Spacing,
    ) -> Result<Converted, Report> {
        convert(&Document::new(input)?, to, spacing, self.policy.clone(), &self.readers)
    }

    /// Returns the report of [`check`](Self::check), and the classes that `goal` resolves unless the
    /// metadata has an error of its own. What only a reader fails on does not withhold them.
    pub(crate) fn check_for(&self, goal: Goal, input: Input) -> (Report, Option<TraceClass>) {
        Document::new(input)
            .map_or_else(|refusal| (refusal, None), |it| self.check_document(goal, &it))
    }

    pub(crate) fn check_document(
        &self,
        goal: Goal,
        document: &Document,
    ) -> (Report, Option<TraceClass>) {
        let Outcome { mut report, trace_class, .. } = self.run(document, goal);
        let trace_class = (!report.has_errors()).then_some(trace_class);
        let readers: Vec<_> = self.readers.iter().copied().chain(self.reader).collect();
        if !readers.is_empty() {
            report.append(match self.is_upgraded {
                true => judge_upgrade(&readers, document),
                false => judge(&readers, document),
            });
        }
        (report, trace_class)
    }

    fn run(&self, document: &Document, goal: Goal) -> Outcome {
        #[cfg_attr(not(feature = "schema"), expect(unused_mut))]
        let mut outcome = read(document, goal, self.policy.clone(), ());
        #[cfg(feature = "schema")]
        if let Some(schema) = &self.schema {
            crate::house_rules::hold_to_schema(schema, &self.policy, document, &mut outcome);
        }
        outcome
    }
}

/// The errors for `readers` in the upgrade of `document`. Metadata that has errors of its own gets none.
fn judge_upgrade(readers: &[Reader], document: &Document) -> Report {
    let mut policy = Policy::default();
    policy.wanted = Some(|_| false);
    policy.repairs = true;
    if read(document, Goal::Check, policy.clone(), ()).report.has_errors() {
        return Report::default();
    }
    convert(document, Dialect::Ctf2, Spacing::Compact, policy, readers).err().unwrap_or_default()
}

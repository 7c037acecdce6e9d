//! Generates a tracer in C or Rust from its metadata, so that the two cannot drift apart.
//!
//! This is a whole `build.rs`. It writes `$OUT_DIR/ctf.rs`, for `include!`:
//!
//! ```no_run
//! ctf2_generate::build("metadata.tsdl").unwrap();
//! ```
//!
//! [`Generator`] has the options, and gives the text too:
//!
//! ```
//! use ctf2_generate::{Generator, Input, Language};
//!
//! let tsdl = "/* CTF 1.8 */
//!     trace { major = 1; minor = 8; byte_order = le; };
//!     event { name = pump_on; fields := struct { integer { size = 16; } rpm; }; };";
//! let generated = Generator::new(Language::C).generate(Input::new("metadata", tsdl))?;
//! assert!(generated.files[0].text.contains("ctf_trace_pump_on(struct ctf_tracer *tracer, uint16_t rpm)"));
//! # Ok::<(), ctf2_generate::Report>(())
//! ```

mod build_script;
mod c;
mod interface;
mod names;
mod plan;
mod rust;
mod statements;
mod syntax;

use ctf2_diagnostics::{Findings, Policy, Rule};
pub use ctf2_metadata::build_script::BuildError;
use ctf2_metadata::{convert, read};
use ctf2_model::Spacing;
use ctf2_validate::Valid;
use ctf2_validate::conversion::{Reread, refusal_of_long_names};
use ctf2_validate::front_end::{Document, Goal};
use ctf2_validate::resolved::TraceClass;
pub use ctf2_validate::{Dialect, Input, Report};

pub use crate::build_script::build;
use crate::names::snake_case;

/// A language in which a tracer can be generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// Freestanding C99, usable from C++: a `.h` and a `.c` file for each data stream class.
    C,
    /// Rust that needs only `core`: one `.rs` file.
    Rust,
}

/// Generates a tracer, with options.
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    language: Language,
    prefix: String,
    embedded: Option<Dialect>,
    only_assertions: bool,
    policy: Policy,
}

/// The source of a tracer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The files, which belong in one folder.
    pub files: Vec<File>,
    /// The warnings about the metadata.
    pub report: Report,
}

/// A source file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// Its name, with no folder.
    pub name: String,
    /// Its content.
    pub text: String,
}

impl Generator {
    /// A generator with the prefix `ctf`, which embeds no metadata.
    pub fn new(language: Language) -> Self {
        let mut policy = Policy::default();
        policy.repairs = true;
        Self { language, prefix: "ctf".into(), embedded: None, only_assertions: false, policy }
    }

    /// Sets the start of the names of the files, and in C of every symbol. It is put in snake case.
    pub fn prefix(self, prefix: &str) -> Self {
        Self { prefix: snake_case(prefix, "ctf"), ..self }
    }

    /// Adds the metadata in `dialect` as a constant, so that a target can send its own.
    pub fn embed(self, dialect: Dialect) -> Self {
        Self { embedded: Some(dialect), ..self }
    }

    /// Sets whether to generate, in place of a tracer in C, a header of compile-time assertions that
    /// check a hand-written tracer against the metadata. It has no effect on Rust.
    pub fn only_assertions(self, only_assertions: bool) -> Self {
        Self { only_assertions, ..self }
    }

    /// Leaves out the warnings that have this code. Errors cannot be allowed.
    pub fn allow(mut self, code: impl Into<String>) -> Self {
        self.policy.allowed.push(code.into());
        self
    }

    /// Sets whether the warnings that are not allowed count as errors.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.policy.deny_warnings = deny;
        self
    }

    /// Generates the files, or reports what is wrong with the metadata or cannot be written.
    pub fn generate(&self, input: Input) -> Result<Generated, Report> {
        let document = Document::new(input)?;
        let Valid { trace_class: trace, mut report, .. } =
            read(&document, Goal::Resolve, self.policy.clone(), ()).into_valid()?;
        let metadata = match self.embedded {
            None => None,
            // A conversion would lose the comments. Text from packets may lack its signature.
            Some(Dialect::Tsdl) if document.text().starts_with("/* CTF 1.8") => {
                Some(document.text().to_owned())
            }
            Some(dialect) => {
                let converted =
                    convert(&document, dialect, Spacing::Compact, self.policy.clone(), &[])?;
                report = converted.report;
                Some(converted.text)
            }
        };
        let mut findings = Findings::new(self.policy.clone());
        let files = self.files(&trace, metadata.as_deref(), &mut findings);
        report.append(trace.origins.report(findings));
        if report.has_errors() { Err(report) } else { Ok(Generated { files, report }) }
    }

    fn files(
        &self,
        trace: &TraceClass,
        metadata: Option<&str>,
        findings: &mut Findings,
    ) -> Vec<File> {
        if let Some(refusal) = refusal_of_long_names(trace, Reread::Paths) {
            findings.push(refusal);
            return Vec::new();
        }
        let streams = &trace.data_stream_classes;
        let names =
            streams.iter().map(|it| (streams.len() > 1).then(|| format!("stream_{}", it.id)));
        let streams = names.zip(streams);
        let prefix = |name: &Option<String>| {
            Vec::from_iter([&self.prefix].into_iter().chain(name).cloned()).join("_")
        };
        let plan =
            |(name, stream)| Some((name, plan::stream(trace, stream, self.language, findings)?));
        let mut files: Vec<_> = match self.language {
            Language::Rust => {
                return vec![rust::file(
                    &self.prefix,
                    &Vec::from_iter(streams.filter_map(plan)),
                    metadata,
                )];
            }
            Language::C if self.only_assertions => {
                streams.map(|(name, it)| c::assertions(&prefix(&name), it)).collect()
            }
            Language::C => streams
                .filter_map(plan)
                .flat_map(|(name, it)| c::files(&prefix(&name), &it))
                .collect(),
        };
        files.extend(metadata.into_iter().flat_map(|text| c::metadata(&self.prefix, text)));
        files
    }
}

/// The rules of this crate.
pub fn rules() -> Vec<&'static Rule> {
    plan::RULES.to_vec()
}

/// The comment on the first line of every file.
const NOTICE: &str = "Generated by `ctf2 generate`. Change the metadata, and not this file.";

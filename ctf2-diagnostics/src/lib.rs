//! Sources, rules, diagnostics and reports. This crate knows nothing of the formats that it serves.
//!
//! Unstable: this crate is an inner part of the `ctf2` toolkit, and may change in any release.
//! What users need of it is in `ctf2` and `ctf2::diagnostics`.
//!
//! A check declares its [`Rule`]s with [`rules!`], and pushes a [`Finding`] for each fault. Findings
//! are cheap: only those that will be shown get a line, from a [`Locate`], and become the
//! [`Diagnostic`]s of a [`Report`].
//!
//! ```
//! use std::sync::Arc;
//!
//! use ctf2_diagnostics::{Finding, Findings, Report, Source, Span, rules};
//!
//! rules! {
//!     /// A number is 0.
//!     ZERO = error("zero", "the manual").example("□", "«0|1»");
//! }
//!
//! let mut source = Source::default();
//! source.append("numbers".into(), "7\n0\n".into());
//! let mut findings = Findings::default();
//! findings.push(Finding::new(&ZERO, "this is 0").at(Span::new(2, 3)));
//!
//! let report: Report<()> = findings.into_report(&Arc::new(source));
//! assert_eq!(report.diagnostics()[0].to_string(), "numbers:2:1: error[zero]: this is 0");
//! ```
//!
//! A report, a diagnostic and a place serialize with serde. With the feature `miette`, the first two
//! implement `miette::Diagnostic`.

mod diagnostic;
mod edit_distance;
mod example;
#[cfg(feature = "miette")]
mod excerpts;
mod finding;
mod findings;
mod fix;
#[cfg(feature = "miette")]
mod miette_support;
mod place;
mod pointer;
mod report;
mod rule;
mod serialize;
mod source;
pub mod wording;

pub use crate::diagnostic::Diagnostic;
pub use crate::example::{Example, Twin, differing_lines};
#[cfg(feature = "miette")]
pub use crate::excerpts::Excerpts;
pub use crate::finding::{At, Cause, Finding};
pub use crate::findings::{Findings, Policy};
pub use crate::fix::{Applicability, Edit, Fix, Replacements};
pub use crate::place::{Locate, Place};
pub use crate::pointer::{Pointer, Site, Step};
pub use crate::report::{MAX_DIAGNOSTICS, Report};
pub use crate::rule::{Declaration, Rule, Severity};
pub use crate::source::{Source, Span};

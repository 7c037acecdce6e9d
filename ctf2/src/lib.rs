//! Checks, loads and converts Common Trace Format metadata, whatever its dialect.
//!
//! ```
//! use ctf2::{Checker, Dialect, Input, Spacing};
//!
//! let tsdl = "/* CTF 1.8 */
//!     trace { major = 1; minor = 8; byte_order = le; };
//!     event { name = pump_on; fields := struct { integer { size = 16; } rpm; }; };";
//!
//! let report = Checker::new().check(Input::new("metadata", tsdl));
//! assert!(!report.has_errors(), "{report}");
//!
//! let upgraded = Checker::new().convert(Input::new("metadata", tsdl), Dialect::Ctf2, Spacing::Pretty)?;
//! assert!(upgraded.text.contains(r#""type": "fixed-length-unsigned-integer""#));
//! # Ok::<(), ctf2::Report>(())
//! ```
//!
//! [`Input::read`] takes a metadata file or a trace folder. The dialect comes from the content:
//! ratified CTF 2 or one of its drafts, the CTF 2 proposal, or TSDL, plain or in metadata packets.

mod check;
mod convert;
pub mod diff;
#[cfg(feature = "schema")]
mod house_rules;
pub mod layout;
mod rules;
mod streams;

pub use ctf2_data as data;
pub use ctf2_diagnostics as diagnostics;
pub use ctf2_metadata::{Converted, Reader, files};
pub use ctf2_model as model;
pub use ctf2_model::Spacing;
pub use ctf2_validate::{
    Diagnostic, Dialect, Input, Place, Report, Rule, Severity, Valid, resolved,
};
#[cfg(feature = "schema")]
pub use ctf2_validate::{Schema, SchemaError};

pub use crate::check::Checker;
pub use crate::rules::{rule, rules};

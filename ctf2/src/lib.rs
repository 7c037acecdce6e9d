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
//! [`Checker::check_with_data`] and [`Checker::convert_with_data`] decode the data streams too.
//! [`Checker::open_recording`] opens all the traces beneath some folders, to read them as one.
//!
//! A [`Report`] serializes with serde. Each of its diagnostics is a line of `ctf2 check --format json`:
//!
//! ```
//! let report = ctf2::Checker::new().check(ctf2::Input::new("metadata", "\x1e{\"type\": 2}\n"));
//! let json = serde_json::to_value(&report)?;
//! assert_eq!(json["dialect"], "ctf2");
//! assert_eq!(json["diagnostics"][0]["line"], 1);
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! An item whose description starts with "Unstable" is public only for the toolkit's own crates, and
//! may change in any release.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `analysis` | What an editor asks about metadata, even with errors: `Checker::analyze` |
//! | `miette` | `miette::Diagnostic` for [`Diagnostic`], [`Report`] and [`data::Error`], with excerpts that are safe to print |
//! | `project` | The module `project`, which reads `ctf2.toml`; it turns on `schema` |
//! | `schema` | The published JSON Schemas, and checking against one of your own |

#[cfg(feature = "analysis")]
pub mod analysis;
mod checker;
mod data_check;
pub mod diagnostics;
pub mod diff;
mod fixing;
mod generating;
#[cfg(feature = "schema")]
mod house_rules;
pub mod layout;
#[cfg(feature = "project")]
pub mod project;
mod recordings;
mod rules;
mod streams;
mod tree;
mod verification;

pub use ctf2_data as data;
pub use ctf2_generate as generate;
pub use ctf2_metadata::{Converted, Reader, files, without_environment};
pub use ctf2_model as model;
pub use ctf2_model::Spacing;
pub use ctf2_validate::{
    Diagnostic, Dialect, Input, Place, Report, Rule, Severity, Valid, resolved,
};
#[cfg(feature = "schema")]
pub use ctf2_validate::{Schema, SchemaError};

pub use crate::checker::Checker;
pub use crate::data_check::DataStreams;
pub use crate::fixing::Fixed;
pub use crate::recordings::notes_on_inner_traces;
pub use crate::rules::{rule, rules};
pub use crate::tree::{metadata_file, metadata_files, tsdl_files};
pub use crate::verification::Verification;

//! Validation of Common Trace Format metadata, with compiler-grade diagnostics.

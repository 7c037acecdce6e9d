//! Typed serde models of Common Trace Format 2 metadata.

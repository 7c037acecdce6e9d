//! A conformance suite for readers of Common Trace Format metadata.

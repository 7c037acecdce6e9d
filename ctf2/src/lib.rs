//! Load, check, convert and compare Common Trace Format metadata in any dialect.

//! Conversion between the JSON dialects of Common Trace Format metadata.

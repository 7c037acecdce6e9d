//! Streaming decoder and encoder of Common Trace Format data streams.

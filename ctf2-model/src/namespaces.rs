//! The namespaces of the attributes that this toolkit writes. Stored metadata has them, so they
//! never change.

/// What a conversion keeps of its source, so that converting back restores it.
pub const TOOLKIT: &str = "ctf2-toolkit,2026";

/// Marks what an upgrade adds only so that readers take its result.
pub const READERS: &str = "ctf2-toolkit,2026/readers";

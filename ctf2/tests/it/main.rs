//! Tests of the `ctf2` library.

#[cfg(feature = "analysis")]
mod analysis;
mod classes;
mod damage;
mod diff;
mod example_fixes;
mod json_fixes;
mod layout;
mod limits;
mod misplaced;
mod random;
mod readers;
mod slips;
mod threads;
mod to_tsdl;
mod tsdl_fixes;
mod workarounds;

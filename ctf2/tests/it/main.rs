//! Tests of the `ctf2` library.

#[cfg(feature = "analysis")]
mod analysis;
mod classes;
mod damage;
mod diff;
mod fixes_tsdl;
mod layout;
mod limits;
mod misplaced;
mod random;
mod readers;
mod slips;
mod threads;
mod to_tsdl;
mod workarounds;

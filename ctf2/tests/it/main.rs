//! Tests of the `ctf2` library.

mod classes;
mod diff;
mod layout;
mod limits;
mod random;
mod slips;
mod threads;
mod to_tsdl;

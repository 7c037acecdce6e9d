//! Tests of the `ctf2` library.

mod classes;
mod diff;
mod layout;
mod random;

mod findings;
mod limits;

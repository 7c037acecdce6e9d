//! Tests that run the `ctf2` program.

mod check;
mod diff;
mod show;
mod support;
mod upgrade;
#[cfg(unix)]
mod writing;

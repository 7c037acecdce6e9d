//! Tests that run the `ctf2` program.

mod check;
mod diff;
mod generated;
#[cfg(unix)]
mod manual;
mod rules;
mod show;
mod support;
mod upgrade;
#[cfg(unix)]
mod writing;

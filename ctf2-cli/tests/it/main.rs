//! Tests that run the `ctf2` program.

mod check;
mod data;
mod diff;
mod generated;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod pack;
mod rules;
mod show;
mod support;
mod upgrade;
#[cfg(unix)]
mod writing;

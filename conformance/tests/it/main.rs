//! Holds the toolkit to the suite, and the runner to its README.

mod fuzzing;
mod generated;
#[cfg(unix)]
mod runner;
mod schemas;
mod verdicts;

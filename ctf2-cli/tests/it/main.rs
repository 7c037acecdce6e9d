//! Tests that run the `ctf2` program.

mod captures;
mod check;
mod data;
mod diff;
mod editor;
#[cfg(unix)]
mod formats;
mod generated;
mod generating;
mod house_rules;
#[cfg(unix)]
mod inert_output;
mod init;
#[cfg(unix)]
mod interruptions;
#[cfg(unix)]
mod language_server;
mod library_reports;
mod limits;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod pack;
#[cfg(unix)]
mod printing;
mod project;
mod project_file;
mod promised;
mod rules;
mod show;
mod support;
mod trees;
mod upgrade;
mod verification;
#[cfg(unix)]
mod writing;

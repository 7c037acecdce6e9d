//! The `ctf2` program: arguments, files and rendering around the `ctf2` library.
//!
//! Unstable: the library exists for the Python package, and may change in any release.

mod commands;
mod folder_lock;
mod options;
mod output;
mod projects;
mod recording;
mod status;
mod targets;

use std::ffi::OsString;

use clap::Parser;

use crate::commands::Command;
use crate::output::terminal;
use crate::status::Status;

/// Check, upgrade and inspect Common Trace Format metadata
#[derive(Parser)]
#[command(name = "ctf2", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
A PATH is a metadata file, a trace folder, or `-` for standard input.
Exit status: 0 fine (warnings allowed), 1 the input is at fault, 2 the call or the file system is.";

/// Runs the program on `arguments`, of which the first is its name, and gives its exit status.
///
/// It takes the process for its own: the standard streams, and at times Ctrl-C.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments.command.run(),
        Err(usage) if usage.use_stderr() => {
            _ = usage.print();
            Ok(Status::Failure)
        }
        // Left to itself, clap ignores a failure to print the help or the version.
        Err(help) => terminal::with_stdout(|_| help.print()).map(|()| Status::Fine),
    };
    outcome.unwrap_or_else(status::report_failure) as u8
}

//! The `ctf2` program: arguments, files and rendering around the `ctf2` library.

mod commands;
mod options;
mod output;
mod status;
mod streams;
mod targets;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

/// Reading metadata is largely small allocations and page faults, and this makes both cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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

fn main() -> ExitCode {
    Arguments::parse().command.run().unwrap_or_else(status::report_failure).into()
}

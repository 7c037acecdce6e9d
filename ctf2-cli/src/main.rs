//! The `ctf2` program. The Python package has its own way in to the same code.

use std::process::ExitCode;

/// Reading metadata is largely small allocations and page faults, and this makes both cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ctf2_cli::run(std::env::args_os()).into()
}

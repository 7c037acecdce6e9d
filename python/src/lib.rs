//! `ctf2._native`. The modules in `ctf2/` give it keywords, defaults and documentation.

mod errors;
mod events;
mod interruption;
mod metadata;
mod pass;
mod recording;
mod sources;
mod table;

use pyo3::prelude::*;

/// As in the program. Python's own objects do not go through it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::events::{Event, Loss};
    #[pymodule_export]
    use crate::metadata::{check, convert, diff};
    #[pymodule_export]
    use crate::recording::Recording;
    #[pymodule_export]
    use crate::table::Table;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| ctf2_cli::run(arguments))
    }
}

//! One JSON object a line.

use std::io::{self, Write};

use ctf2::diagnostics::wording::inert_json;
use serde::Serialize;

pub(crate) fn write(out: &mut (impl Write + ?Sized), value: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", inert_json(&serde_json::to_string(value)?))
}

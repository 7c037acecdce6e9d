//! The `ctf2` program.
fn main() {}

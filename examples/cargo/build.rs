//! Generates `$OUT_DIR/ctf.rs` from `metadata.tsdl`: the tracer, and its metadata as CTF 2.

use ctf2_generate::{Dialect, Generator, Language};

fn main() {
    Generator::new(Language::Rust).embed(Dialect::Ctf2).build(["metadata.tsdl"]).unwrap();
}

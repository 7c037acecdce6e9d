//! Upgrades `metadata.tsdl` to CTF 2, as `$OUT_DIR/metadata`.

fn main() {
    tsdl2json::build("metadata.tsdl").unwrap();
}

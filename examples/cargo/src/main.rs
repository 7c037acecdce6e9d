//! Writes a CTF 2 trace of two events into the folder `trace`.

use std::{fs, io};

const METADATA: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/metadata"));

const PUMP_ON: u8 = 0;
const PUMP_OFF: u8 = 1;

fn main() -> io::Result<()> {
    let mut stream = vec![PUMP_ON];
    stream.extend(1450_u16.to_le_bytes());
    stream.push(PUMP_OFF);
    stream.extend(b"tank full\0");

    fs::create_dir_all("trace")?;
    fs::write("trace/metadata", METADATA)?;
    fs::write("trace/stream", stream)
}

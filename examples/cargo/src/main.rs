//! Writes a CTF 2 trace of two events into the folder `trace`.

use std::fs::{self, File};
use std::io::{self, Write};

mod ctf {
    include!(concat!(env!("OUT_DIR"), "/ctf.rs"));
}

impl ctf::Platform for File {
    /// This metadata has no clock.
    fn now(&mut self) -> u64 {
        0
    }

    fn send(&mut self, bytes: &[u8]) -> bool {
        self.write_all(bytes).is_ok()
    }
}

fn main() -> io::Result<()> {
    fs::create_dir_all("trace")?;
    fs::write("trace/metadata", ctf::METADATA)?;

    let mut buffer = [0; 64];
    let mut tracer = ctf::Tracer::new(&mut buffer, File::create("trace/stream")?);
    tracer.trace_pump_on(1450);
    tracer.trace_pump_off("tank full");
    if !tracer.flush() || tracer.discarded() > 0 {
        return Err(io::Error::other("events were lost"));
    }
    Ok(())
}

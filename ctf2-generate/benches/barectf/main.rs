//! Drives the Rust tracer as `main.c` drives those in C.

use std::ffi::c_long;
use std::hint::black_box;
use std::io::{Write, stdout};

include!(env!("TRACER"));

unsafe extern "C" {
    /// CPU time in microseconds.
    safe fn clock() -> c_long;
}

struct Board {
    ticks: u64,
    keeps: bool,
}

impl Platform for Board {
    fn now(&mut self) -> u64 {
        self.ticks += 1;
        self.ticks
    }

    fn send(&mut self, bytes: &[u8]) -> bool {
        let bytes = black_box(bytes);
        !self.keeps || stdout().write_all(bytes).is_ok()
    }
}

/// Like the C, this is a call for each event, which knows nothing of the buffer.
#[inline(never)]
fn sample(tracer: &mut Tracer<Board>, a: u32, b: u32, c: u16) -> bool {
    tracer.trace_sample(a, b, c)
}

fn main() {
    let keeps = std::env::args().nth(1).is_some_and(|it| it == "write");
    let count = if keeps { 1000 } else { 10_000_000 };
    let mut buffer = [0; 4096];
    let mut tracer = Tracer::new(black_box(&mut buffer[..]), Board { ticks: 0, keeps });
    let begin = clock();
    tracer.trace_note("begin");
    for i in 0..count {
        sample(&mut tracer, i, 3 * i, i as u16);
    }
    tracer.flush();
    if !keeps {
        println!("{:.2}", 1e3 * (clock() - begin) as f64 / f64::from(count));
    }
}

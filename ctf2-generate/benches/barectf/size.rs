//! The Rust tracer as an object with the entry points of the C one, and no clock or sink of its own.

#![no_std]

include!(env!("TRACER"));

pub struct Board {
    pub now: fn() -> u64,
    pub send: fn(&[u8]) -> bool,
}

impl Platform for Board {
    fn now(&mut self) -> u64 {
        (self.now)()
    }

    fn send(&mut self, bytes: &[u8]) -> bool {
        (self.send)(bytes)
    }
}

#[unsafe(no_mangle)]
pub fn init(buffer: &mut [u8], board: Board) -> Tracer<'_, Board> {
    Tracer::new(buffer, board)
}

#[unsafe(no_mangle)]
pub fn note(tracer: &mut Tracer<Board>, text: &str) -> bool {
    tracer.trace_note(text)
}

#[unsafe(no_mangle)]
pub fn sample(tracer: &mut Tracer<Board>, a: u32, b: u32, c: u16) -> bool {
    tracer.trace_sample(a, b, c)
}

#[unsafe(no_mangle)]
pub fn flush(tracer: &mut Tracer<Board>) -> bool {
    tracer.flush()
}

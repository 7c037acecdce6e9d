#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| ctf2_fuzz::packets(input));

//! What the fuzz targets share: their properties, and how they mutate.

mod graft;
pub mod properties;

use fastrand::Rng;

/// Declares the target that holds inputs to the function of that name in [`properties`].
#[macro_export]
macro_rules! target {
    ($property:ident) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| $crate::properties::$property(input));

        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, room: usize, seed: u32| {
            let text = buffer[..size].to_vec();
            $crate::graft_into(&mut buffer[..room], &text, &text, seed)
                .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(buffer, size, room))
        });

        libfuzzer_sys::fuzz_crossover!(|text: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
            $crate::graft_into(out, text, donor, seed).unwrap_or(0)
        });
    };
}

/// Writes a graft to `out`, and gives its size. One turn in three is left to blind mutation.
pub fn graft_into(out: &mut [u8], text: &[u8], donor: &[u8], seed: u32) -> Option<usize> {
    let mut rng = Rng::with_seed(seed.into());
    if rng.u8(..3) == 0 {
        return None;
    }
    let grafted = graft::graft(text, donor, &mut rng)?;
    out.get_mut(..grafted.len())?.copy_from_slice(&grafted);
    Some(grafted.len())
}

//! Tracers that are generated from random classes write what they are given.
//!
//! `WRITER_SEEDS="2 3"` chooses other seeds. A case that fails leaves its folder behind.

mod bench;
mod case;
mod class;
mod readers;
mod sample;

use std::{env, fs, thread};

use ctf2::{Checker, Input};

use crate::bench::{AMPLE, Bench, Run};
use crate::case::Case;

fn for_each_case(test: impl Fn(&Case, &Bench) + Sync) {
    for seed in env::var("WRITER_SEEDS").as_deref().unwrap_or("1").split_whitespace() {
        let (seed, test) = (seed.parse().expect("a seed is a number"), &test);
        thread::scope(|scope| {
            for shape in 0..8 {
                let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
                let name = format!("seed {seed}, shape {shape}, in {}", folder.display());
                let work = move || {
                    let case = Case::new(seed, shape);
                    let bench = Bench::new(&case, folder);
                    test(&case, &bench);
                    fs::remove_dir_all(bench.folder).unwrap();
                };
                thread::Builder::new().name(name).spawn_scoped(scope, work).unwrap();
            }
        });
    }
}

fn decode_all(case: &Case, runs: &[Run]) {
    let valid = Checker::new().load(Input::new("metadata", case.metadata.as_str())).unwrap();
    runs.iter().for_each(|run| readers::decode(case, &valid.trace_class, run));
}

fn assert_same(in_c: &[Run], in_rust: &[Run]) {
    in_c.iter().zip(in_rust).for_each(|(c, rust)| assert_eq!(c, rust));
}

#[test]
fn the_decoder_reads_what_rust_was_given() {
    for_each_case(|case, bench| decode_all(case, &bench.run_rust()));
}

#[test]
#[ignore = "needs gcc, with its sanitizers, and g++"]
fn c_writes_the_same_within_its_buffer() {
    for_each_case(|_, bench| {
        let flags = "-fsanitize=address,undefined -fno-sanitize-recover=all";
        assert_same(&bench.run_c("gcc", flags, None), &bench.run_rust());
        bench.output("g++", "-pedantic -Wall -Wextra -Werror -fsyntax-only -x c++ ctf.h");
    });
}

#[test]
#[ignore = "needs powerpc-linux-gnu-gcc and qemu-ppc"]
fn a_big_endian_target_writes_the_same() {
    for_each_case(|_, bench| {
        let runs = bench.run_c("powerpc-linux-gnu-gcc", "-static -O2", Some("qemu-ppc"));
        assert_same(&runs, &bench.run_rust());
    });
}

#[test]
#[ignore = "needs arm-none-eabi-gcc and Newlib's headers"]
fn c_compiles_for_a_cortex_m0() {
    for_each_case(|_, bench| {
        bench.compile("arm-none-eabi-gcc", "-mcpu=cortex-m0 -mthumb -Os -ffreestanding")
    });
}

#[test]
#[ignore = "needs gcc and Babeltrace 2.1"]
fn babeltrace_reads_what_c_was_given() {
    for_each_case(|case, bench| {
        let runs = bench.run_c("gcc", "", None);
        for run in runs.iter().filter(|it| [131, AMPLE].contains(&it.size)) {
            readers::babeltrace(case, bench, run);
        }
    });
}

#[test]
#[ignore = "needs Clippy"]
fn rust_is_clean_without_the_standard_library() {
    for_each_case(|_, bench| {
        fs::write(bench.folder.join("lib.rs"), "#![no_std]\ninclude!(\"ctf.rs\");\n").unwrap();
        bench.output(
            "clippy-driver",
            "--edition 2024 --crate-type lib --emit metadata -D warnings lib.rs",
        );
    });
}

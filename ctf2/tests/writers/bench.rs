//! A folder in which the tracers of a case are built and run.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use ctf2::Input;
use ctf2::generate::{Generator, Language};

use crate::case::Case;

/// Every event fits a buffer of this size.
pub(crate) const AMPLE: usize = 4096;

pub(crate) struct Bench {
    pub(crate) folder: PathBuf,
}

/// What a driver did with one buffer.
#[derive(Debug, PartialEq)]
pub(crate) struct Run {
    pub(crate) size: usize,
    pub(crate) refuses: bool,
    pub(crate) bytes: Vec<u8>,
    pub(crate) results: Vec<bool>,
    pub(crate) discarded: u64,
    pub(crate) is_flushed: bool,
}

impl Bench {
    pub(crate) fn new(case: &Case, folder: PathBuf) -> Self {
        let write = |name: &str, text: &str| fs::write(folder.join(name), text).unwrap();
        write("metadata", &case.metadata);
        write("driver.c", &case.c);
        write("driver.rs", &case.rust);
        for language in [Language::C, Language::Rust] {
            let generated =
                Generator::new(language).generate(Input::new("metadata", case.metadata.as_str()));
            let generated = generated.unwrap_or_else(|report| panic!("{report}"));
            generated.files.iter().for_each(|file| write(&file.name, &file.text));
        }
        Self { folder }
    }

    /// The output of a program, which must succeed.
    pub(crate) fn output(&self, program: &str, arguments: &str) -> String {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        // The tracer allocates nothing, and the leak checker fails under a debugger.
        let output = command.env("ASAN_OPTIONS", "detect_leaks=0").output();
        let output = output.unwrap_or_else(|error| panic!("{program}: {error}"));
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Compiles the generated C, which must give no warning.
    pub(crate) fn compile(&self, compiler: &str, flags: &str) {
        let strict = "-std=c99 -pedantic -Wall -Wextra -Wconversion -Werror";
        self.output(compiler, &format!("{strict} {flags} -c ctf.c"));
    }

    /// With no `emulator`, the driver runs on this machine.
    pub(crate) fn run_c(&self, compiler: &str, flags: &str, emulator: Option<&str>) -> Vec<Run> {
        self.compile(compiler, flags);
        self.output(compiler, &format!("-std=c99 {flags} -O0 driver.c ctf.o -o in-c"));
        match emulator {
            Some(emulator) => self.runs(emulator, "./in-c"),
            None => self.runs(self.folder.join("in-c").to_str().unwrap(), ""),
        }
    }

    pub(crate) fn run_rust(&self) -> Vec<Run> {
        let rustc = env::var("RUSTC").unwrap_or_else(|_| "rustc".into());
        self.output(&rustc, "--edition 2021 -D warnings driver.rs -o in-rust");
        self.runs(self.folder.join("in-rust").to_str().unwrap(), "")
    }

    fn runs(&self, program: &str, arguments: &str) -> Vec<Run> {
        let sizes = Vec::from_iter((0..=160).chain([255, 256, 257, 1001, AMPLE]));
        let words = Vec::from_iter(sizes.iter().map(usize::to_string)).join(" ");
        let output = self.output(program, &format!("{arguments} {words}"));
        assert_eq!(output.lines().count(), 2 * sizes.len());
        let run = |(index, line): (usize, &str)| {
            let words = Vec::from_iter(line.split(' '));
            let byte = |at: usize| u8::from_str_radix(&words[0][at..at + 2], 16).unwrap();
            Run {
                size: sizes[index / 2],
                refuses: index % 2 == 1,
                bytes: (0..words[0].len()).step_by(2).map(byte).collect(),
                results: words[1].chars().map(|it| it == '1').collect(),
                discarded: words[2].parse().unwrap(),
                is_flushed: words[3] == "1",
            }
        };
        output.lines().enumerate().map(run).collect()
    }
}

//! Scores a CTF reader against the conformance suite.

mod junit;
mod reader;
mod score;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use ctf2_conformance::{Entry, read_manifest, suite};

use crate::reader::Reader;
use crate::score::Trial;

/// Score a CTF reader against the conformance suite
#[derive(Parser)]
#[command(after_help = "Exit status: 0 every case passed, 1 some did not, 2 the call is at fault.")]
struct Arguments {
    /// Run only the cases in this dialect; may be repeated
    #[arg(long, value_delimiter = ',', value_parser = ["ctf2", "proposal", "tsdl"])]
    dialect: Vec<String>,

    /// Run only the cases whose path holds this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,

    /// Leave out the cases that have data streams
    #[arg(long)]
    no_data: bool,

    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// The folder that holds manifest.json [default: the one that this was built from]
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,

    #[command(flatten)]
    reader: Reader,
}

impl Arguments {
    fn selects(&self, entry: &Entry) -> bool {
        (self.dialect.is_empty() || self.dialect.contains(&entry.dialect))
            && self.only.as_ref().is_none_or(|text| entry.case.contains(text))
            && !(self.no_data && entry.data)
    }

    /// Whether every case passed.
    fn run(&self) -> io::Result<bool> {
        let suite = self.suite.as_deref().unwrap_or(suite());
        let mut out = io::stdout().lock();
        let mut trials = Vec::new();
        for entry in read_manifest(suite)?.into_iter().filter(|entry| self.selects(entry)) {
            let start = Instant::now();
            let (outcome, said) = self.reader.read(&suite.join(&entry.case))?;
            let trial = Trial { entry, outcome, said, time: start.elapsed() };
            if let Some(fault) = trial.fault() {
                writeln!(out, "{}: {fault}", trial.entry.case)?;
            }
            trials.push(trial);
        }
        if trials.is_empty() {
            return Err(io::Error::other("no case is selected"));
        }
        if let Some(path) = &self.junit {
            std::fs::write(path, junit::document(&trials)).map_err(|error| {
                io::Error::other(format!("cannot write {}: {error}", path.display()))
            })?;
        }
        score::write(&mut out, &trials)?;
        Ok(trials.iter().all(|trial| trial.fault().is_none()))
    }
}

fn main() -> ExitCode {
    match Arguments::parse().run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            if error.kind() != io::ErrorKind::BrokenPipe {
                eprintln!("error: {error}");
            }
            ExitCode::from(2)
        }
    }
}

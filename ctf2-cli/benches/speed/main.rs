//! Races `ctf2` against Babeltrace, and prints the tables of `docs/speed.md`.
//!
//! Run it as `BABELTRACE=/path/to/babeltrace2 cargo bench`. Without the variable, only `ctf2` runs.

mod workload;

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use wait4::Wait4;

use crate::workload::Names;

const CTF2: &str = env!("CARGO_BIN_EXE_ctf2");
const EVENT_CLASSES: u32 = 15_000;
const PACKETS: u32 = 400;
const RUNS: usize = 5;

/// What is measured, the arguments of `ctf2`, and Babeltrace's trace and whether it prints events.
type Work = (&'static str, &'static str, Option<(&'static str, bool)>);

const WORKS: &[Work] = &[
    ("check a small file", "check small", Some(("small", false))),
    ("check CTF 2", "check ctf2", Some(("ctf2", false))),
    ("the same, with no name repeated", "check distinct", Some(("distinct", false))),
    ("check TSDL", "check tsdl", Some(("tsdl", false))),
    ("upgrade TSDL", "upgrade tsdl", Some(("tsdl", false))),
    ("`check --data`", "check --data events", Some(("events", false))),
    ("`dump --format jsonl`", "dump --format jsonl events", Some(("events", true))),
    ("check the proposal", "check proposal", None),
    ("`convert --to tsdl`", "convert --to tsdl ctf2", None),
    ("`diff`", "diff tsdl ctf2", None),
    ("`show --format json`", "show --format json ctf2", None),
    ("`pack`", "pack events.json -o packed", None),
];

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

impl Cost {
    const UNKNOWN: Self = Self { seconds: f64::INFINITY, megabytes: 0.0 };

    fn least(self, other: Self) -> Self {
        if other.seconds < self.seconds { other } else { self }
    }
}

fn main() -> io::Result<()> {
    let babeltrace = env::var("BABELTRACE").ok();
    let [usual, tenfold] = [(); 2].map(|()| tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")));
    let (usual, tenfold) = (usual?, tenfold?);
    prepare(usual.path(), 1)?;
    prepare(tenfold.path(), 10)?;
    for name in ["ctf2/metadata", "tsdl/metadata", "proposal", "events/stream", "events.json"] {
        println!("{name}: {:.1} MB", fs::metadata(usual.path().join(name))?.len() as f64 / 1e6);
    }

    println!(
        "\n| Work | CPU time | Peak memory | Babeltrace | Ratio | Time at 10× | Memory at 10× |"
    );
    println!("| --- | --: | --: | --: | --: | --: | --: |");
    for &(name, arguments, rival) in WORKS {
        let arguments: Vec<_> = arguments.split(' ').collect();
        let (mut cost, mut large, mut theirs) = (Cost::UNKNOWN, Cost::UNKNOWN, None);
        // In turn, so that a slow spell of the machine hits all three alike.
        for _ in 0..RUNS {
            cost = cost.least(measure(usual.path(), CTF2, &arguments)?);
            large = large.least(measure(tenfold.path(), CTF2, &arguments)?);
            if let Some((program, (trace, prints))) = babeltrace.as_ref().zip(rival) {
                let inputs = format!("inputs=[\"{trace}\"]");
                let sink = if prints { "text" } else { "dummy" };
                let arguments = ["-c", "src.ctf.fs", "-p", &inputs, "-o", sink];
                let run = measure(usual.path(), program, &arguments)?;
                theirs = Some(run.least(theirs.unwrap_or(run)));
            }
        }
        let race = theirs.map_or(" | ".to_owned(), |Cost { seconds, .. }| {
            format!("{seconds:.3} s | {:.0}×", seconds / cost.seconds)
        });
        let (time, memory) = (large.seconds / cost.seconds, large.megabytes / cost.megabytes);
        println!(
            "| {name} | {:.3} s | {:.0} MB | {race} | {time:.1}× | {memory:.1}× |",
            cost.seconds, cost.megabytes
        );
    }
    Ok(())
}

/// Writes the inputs. It holds none in memory: a child's peak includes that of its parent.
fn prepare(folder: &Path, scale: u32) -> io::Result<()> {
    let create = |name: &str| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::File::create(path)
    };
    let derive = |arguments: &str, name: &str| {
        let mut command = Command::new(CTF2);
        command
            .args(arguments.split(' '))
            .current_dir(folder)
            .stdout(create(name)?)
            .stderr(Stdio::null());
        if command.status()?.success() {
            Ok(())
        } else {
            Err(io::Error::other(format!("`ctf2 {arguments}` failed")))
        }
    };
    for (tsdl, ctf2, classes, names) in [
        ("small.tsdl", "small/metadata", 5 * scale, Names::Recurring),
        ("tsdl/metadata", "ctf2/metadata", EVENT_CLASSES * scale, Names::Recurring),
        ("distinct.tsdl", "distinct/metadata", EVENT_CLASSES * scale, Names::Distinct),
        ("events.tsdl", "events/metadata", workload::CLASSES_IN_DATA, Names::Recurring),
    ] {
        workload::write_metadata(create(tsdl)?, classes, names)?;
        derive(&format!("upgrade {tsdl}"), ctf2)?;
    }
    workload::write_stream(create("events/stream")?, PACKETS * scale)?;
    derive("convert --to proposal ctf2", "proposal")?;
    derive("dump --format json events", "events.json")
}

/// The CPU time of one run, user and system together, and its peak of memory.
fn measure(folder: &Path, program: &str, arguments: &[&str]) -> io::Result<Cost> {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    let used = command.spawn()?.wait4()?;
    if !used.status.success() {
        return Err(io::Error::other(format!("{command:?} failed")));
    }
    _ = fs::remove_dir_all(folder.join("packed"));
    let seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    Ok(Cost { seconds, megabytes: used.rusage.maxrss as f64 / 1e6 })
}

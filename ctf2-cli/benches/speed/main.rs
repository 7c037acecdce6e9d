//! Races `ctf2` against Babeltrace, and prints the tables of `docs/speed.md`.
//!
//! Run it as `BABELTRACE=/path/to/babeltrace2 cargo bench --bench speed [-- TRACE...]`. It takes the
//! traces that are named, or else generates its own in two sizes. Without the variable, only `ctf2` runs.

mod workload;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use wait4::Wait4;

use crate::workload::Names;

const CTF2: &str = env!("CARGO_BIN_EXE_ctf2");
const EVENT_CLASSES: u32 = 5_000;
const CPUS: u32 = 4;
const PACKETS_OF_CPU: u32 = 15;

/// The arguments of `ctf2` before its input, and the sink with which Babeltrace does the like.
type Work = (&'static str, Option<&'static str>);

const CHECK: Work = ("check", Some("dummy"));
const ON_EVENTS: [Work; 3] = [
    ("check --data", Some("dummy")),
    ("dump", Some("text")),
    ("dump --format jsonl", Some("text")),
];

/// Each with the input that [`prepare`] writes for it.
const ON_GENERATED: &[(Work, &str)] = &[
    (CHECK, "small"),
    (CHECK, "ctf2"),
    (CHECK, "distinct"),
    (CHECK, "tsdl"),
    (("upgrade", Some("dummy")), "tsdl"),
    (ON_EVENTS[0], "events"),
    (ON_EVENTS[1], "events"),
    (ON_EVENTS[2], "events"),
    (("check", None), "proposal"),
    (("convert --to tsdl", None), "ctf2"),
    (("diff tsdl", None), "ctf2"),
    (("show --format json", None), "ctf2"),
    (("generate --lang c -o written", None), "ctf2"),
    (("stats", None), "events"),
    (("dump --format trace-event", None), "events"),
    (("extract -o written", None), "events"),
    (("pack -o written", None), "events.json"),
];

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

fn main() -> io::Result<()> {
    // Cargo adds `--bench`, and runs this in the folder of its package.
    let start = env::var_os("PWD").map(PathBuf::from).unwrap_or_default();
    let named = env::args().skip(1).filter(|it| it != "--bench");
    let traces: Vec<_> = named.map(|it| start.join(it)).collect();
    if traces.is_empty() { on_generated() } else { on_traces(&traces) }
}

fn on_traces(traces: &[PathBuf]) -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    println!("| Trace | Work | CPU time | Peak memory | Babeltrace | Ratio |");
    println!("| --- | --- | --: | --: | --: | --: |");
    for trace in traces {
        let recording =
            ctf2::Checker::new().open_recording([trace], &[]).map_err(io::Error::other)?;
        let has_data = recording.traces().iter().any(|it| it.size() > 0);
        // Babeltrace cannot be made to load only the metadata of a trace that has data.
        for work in if has_data { &ON_EVENTS[..] } else { &[CHECK] } {
            let ([cost], theirs) = race(*work, &trace.to_string_lossy(), [scratch.path()], 7)?;
            let name = trace.file_name().unwrap_or_default().display();
            println!("| {name} | `{}` | {} |", work.0, cells(cost, theirs));
        }
    }
    Ok(())
}

fn on_generated() -> io::Result<()> {
    let [usual, tenfold] = [(); 2].map(|()| tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")));
    let (usual, tenfold) = (usual?, tenfold?);
    prepare(usual.path(), 1)?;
    prepare(tenfold.path(), 10)?;
    println!(
        "| Work | CPU time | Peak memory | Babeltrace | Ratio | Time at 10× | Memory at 10× |"
    );
    println!("| --- | --: | --: | --: | --: | --: | --: |");
    for &(work, input) in ON_GENERATED {
        let ([cost, large], theirs) = race(work, input, [usual.path(), tenfold.path()], 3)?;
        let (time, memory) = (large.seconds / cost.seconds, large.megabytes / cost.megabytes);
        println!("| `{} {input}` | {} | {time:.1}× | {memory:.1}× |", work.0, cells(cost, theirs));
    }
    Ok(())
}

/// The best of some `runs` of `work` in each of the `folders`, and of Babeltrace's in the first.
fn race<const N: usize>(
    (arguments, sink): Work,
    input: &str,
    folders: [&Path; N],
    runs: usize,
) -> io::Result<([Cost; N], Option<f64>)> {
    let arguments: Vec<_> = arguments.split(' ').chain([input]).collect();
    let (mut best, mut theirs) = ([Cost { seconds: f64::INFINITY, megabytes: 0.0 }; N], None);
    // In turn, so that a slow spell of the machine hits all alike.
    for _ in 0..runs {
        for (best, folder) in best.iter_mut().zip(folders) {
            let cost = measure(folder, CTF2, &arguments)?;
            *best = if cost.seconds < best.seconds { cost } else { *best };
        }
        if let Some((program, sink)) = env::var("BABELTRACE").ok().zip(sink) {
            let inputs = format!("inputs=[{input:?}]");
            let run =
                measure(folders[0], &program, &["-c", "src.ctf.fs", "-p", &inputs, "-o", sink])?;
            theirs = Some(run.seconds.min(theirs.unwrap_or(f64::INFINITY)));
        }
    }
    Ok((best, theirs))
}

fn cells(Cost { seconds, megabytes }: Cost, theirs: Option<f64>) -> String {
    let race = theirs.map_or(" | ".to_owned(), |it| format!("{it:.3} s | {:.0}×", it / seconds));
    format!("{seconds:.3} s | {megabytes:.0} MB | {race}")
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
    for cpu in 0..CPUS {
        workload::write_stream(create(&format!("events/cpu{cpu}"))?, cpu, PACKETS_OF_CPU * scale)?;
    }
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
    _ = fs::remove_dir_all(folder.join("written"));
    let seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    Ok(Cost { seconds, megabytes: used.rusage.maxrss as f64 / 1e6 })
}

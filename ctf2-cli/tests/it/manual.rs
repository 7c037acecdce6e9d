//! Runs the `console` blocks of the README and the manual.
//!
//! A block holds `$ command` lines, each followed by what it prints on standard output and
//! standard error together; `...` stands for any lines. The blocks of a page run in order in one
//! shell, in a copy of `samples`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use rayon::prelude::*;

use crate::support::{Run, Scratch, repository};

const SEPARATOR: &str = "-- end of command --";

struct Step<'a> {
    line: usize,
    command: String,
    output: Vec<&'a str>,
}

fn steps(page: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::<Step>::new();
    let mut block_indent = None;
    for (line, number) in page.lines().zip(1..) {
        let Some(indent) = block_indent else {
            block_indent = line.strip_suffix("```console").filter(|it| it.trim().is_empty());
            continue;
        };
        let line = line.strip_prefix(indent).unwrap_or(line);
        match (line.strip_prefix("$ "), steps.last_mut()) {
            _ if line == "```" => block_indent = None,
            (_, Some(step)) if step.command.ends_with('\\') => step.command += &format!("\n{line}"),
            (Some(command), _) => {
                steps.push(Step { line: number, command: command.into(), output: Vec::new() });
            }
            (None, step) => step.expect("a block opens with a command").output.push(line),
        }
    }
    steps
}

/// What each step prints. `$?` survives the separator between them.
fn outputs(steps: &[Step]) -> Vec<String> {
    let script = steps.iter().map(|step| {
        format!("{}\nstatus=$?; printf '%s' '{SEPARATOR}'; (exit $status)\n", step.command)
    });
    let script = format!("exec 2>&1\n{}", script.collect::<String>());
    let programs = Path::new(env!("CARGO_BIN_EXE_ctf2")).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([programs].into_iter().chain(env::split_paths(&path))).unwrap();
    let scratch = Scratch::with_samples();
    let output = scratch.program("sh").args(["-c", &script]).env("PATH", path).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).replace('\x1e', "␞");
    printed.split(SEPARATOR).map(str::to_owned).collect()
}

fn fits(expected: &[&str], printed: &[&str]) -> bool {
    match expected {
        [] => printed.iter().all(|line| line.is_empty()),
        [gap, rest @ ..] if gap.trim() == "..." => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        [line, rest @ ..] => {
            line.trim_end() == printed.first().map_or("", |it| it.trim_end())
                && fits(rest, printed.get(1..).unwrap_or_default())
        }
    }
}

fn faults(page: &str) -> Vec<String> {
    let steps = steps(page);
    let mut outputs = outputs(&steps).into_iter();
    let fault = |step: &Step| {
        let printed = outputs.next().unwrap_or_else(|| "(the shell has ended)".into());
        (!fits(&step.output, &printed.lines().collect::<Vec<_>>()))
            .then(|| format!("{}: `{}` prints:\n{printed}", step.line, step.command))
    };
    steps.iter().filter_map(fault).collect()
}

#[test]
fn commands_print_what_the_manual_shows() {
    let docs = walkdir::WalkDir::new(repository().join("docs")).into_iter();
    let mut pages: Vec<PathBuf> = docs.map(|entry| entry.unwrap().into_path()).collect();
    pages.push(repository().join("README.md"));
    pages.retain(|page| page.extension().is_some_and(|it| it == "md") && page.is_file());
    let in_page = |page: &PathBuf| {
        let faults = faults(&fs::read_to_string(page).unwrap());
        faults.iter().map(|fault| format!("\n{}:{fault}", page.display())).collect::<String>()
    };
    let faults: String = pages.par_iter().map(in_page).collect();
    assert!(faults.is_empty(), "{faults}");
}

/// The page on Zephyr, and the sample that `pack` takes, in the real reader.
#[test]
#[ignore = "needs Babeltrace 2.1"]
fn babeltrace_reads_the_traces_of_the_manual() {
    let scratch = Scratch::with_samples();
    let read = |trace: &str| {
        let mut reader = scratch.program(&env::var("BABELTRACE").expect("set BABELTRACE"));
        let output = reader.args(["--clock-cycles", "--no-delta", trace]).output().unwrap();
        Run::from(output).exits(0).stdout
    };
    scratch.write("trace/stream", fs::read(scratch.path("firmware/capture.bin")).unwrap());
    scratch
        .run("upgrade firmware/rtos.tsdl --append firmware/events.tsdl -o trace/metadata")
        .exits(0);
    let (page, shown) =
        (fs::read_to_string(repository().join("docs/zephyr.md")).unwrap(), read("trace"));
    assert_eq!(shown.lines().filter(|line| page.contains(line.trim_end())).count(), 3, "{shown}");
    scratch.run("pack beacon.json -o beacon").exits(0);
    assert_eq!([read("beacon"), read("blinky")].map(|it| it.lines().count()), [2, 5]);
}

#[test]
fn a_block_fails_on_any_other_output() {
    let block = |text: &str| faults(&format!("```console\n{text}\n```\n")).len();
    assert_eq!(block("$ seq 5 | cat\n1\n...\n5\n$ echo no >&2; false\nno\n$ echo $?\n1"), 0);
    assert_eq!(block("$ seq 3\n1\n2\n$ seq 1\n1\n2\n$ seq 3\n...\n2"), 3);
}

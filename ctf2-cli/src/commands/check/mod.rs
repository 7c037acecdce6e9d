//! `ctf2 check`.

mod fix;
mod jobs;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;
use ctf2::data::{Error, Recording};
use ctf2::diagnostics::wording::{counted, list};
use ctf2::project::Project;
use ctf2::{Checker, DataStreams, Reader, Report, Schema};

use self::fix::Fixing;
use self::jobs::{Job, Plan};
use crate::options::{Append, Appended, Warnings, reader_by_name};
use crate::output::{Format, Printer, progress, terminal};
use crate::recording::{print_notes, refuse_unfit_captures, until_interrupted};
use crate::status::{Status, cannot_read, report_failure};
use crate::targets::{self, Target};

#[derive(Args)]
pub(crate) struct Check {
    /// Metadata files, folders with traces anywhere beneath them, a ctf2.toml, or `-`. A file that a
    /// ctf2.toml lists stands for its whole entry [default: the nearest ctf2.toml, or else `.`]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to print diagnostics; `human` goes to standard error
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Also decode the data streams, and hold them against the metadata
    #[arg(long, conflicts_with = "fixing")]
    data: bool,

    /// The metadata of a capture: the paths are then data streams (files, pipes, devices or `-`)
    #[arg(long, value_name = "FILE", requires = "data")]
    metadata: Option<PathBuf>,

    /// Go on after damage in the data, and report each gap
    #[arg(long, requires = "data")]
    resync: bool,

    /// Also report what this reader refuses, crashes on or misreads; may be repeated
    #[arg(long = "reader", value_name = "NAME", value_parser = reader_by_name())]
    readers: Vec<Reader>,

    /// Also hold each fragment to this JSON Schema of your own
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,

    #[command(flatten)]
    fixing: Fixing,

    #[command(flatten)]
    appended: Append,

    #[command(flatten)]
    warnings: Warnings,
}

impl Check {
    pub(crate) fn run(self) -> io::Result<Status> {
        let mut checker = self.warnings.checker(false)?.readers(self.readers.clone());
        if let Some(path) = &self.schema {
            checker = checker.schema(read_schema(path)?);
        }
        let mut printer = Printer::new(self.format);
        let (mut status, mut patches) = (Status::Fine, HashSet::new());
        let appended = self.appended.read()?;
        let (faults, jobs) = self.plan().finish();
        let mut print = |checked: io::Result<Report>| {
            status = status.max(checked.as_ref().map_or(Status::Failure, Status::of));
            match checked {
                Ok(report) => printer.report(&report)?,
                Err(error) => printer.failure(&error),
            }
            Ok(())
        };
        let printed = faults.into_iter().map(Ok).try_for_each(&mut print);
        let printed = printed.and_then(|()| match &self.metadata {
            Some(_) => jobs.into_iter().try_for_each(|job| {
                print(job.and_then(|it| self.check_captures(&checker, &it, &appended)))
            }),
            None if self.data => self.check_traces(&checker, jobs, &appended).try_for_each(print),
            // One at a time, and each read anew, since several may share a file.
            None if self.fixing.is_wanted() => jobs.into_iter().try_for_each(|job| {
                let fixed = job.and_then(|job| {
                    let (checker, input) = (job.checker(&checker), job.read()?);
                    let input = self.appended.read()?.after(input);
                    Ok((self.fixing.run(&checker, &input, &mut patches)?, checker))
                });
                match fixed {
                    Ok(_) if self.fixing.diff => Ok(()),
                    fixed => print(fixed.map(|(fixed, checker)| checker.check(fixed))),
                }
            }),
            None => {
                let check =
                    |job: &Job| Ok(job.checker(&checker).check(appended.after(job.read()?)));
                targets::for_each(jobs, check, print)
            }
        });
        status = status.max(if patches.is_empty() { Status::Fine } else { Status::BadInput });
        // A closed pipe is no failure, and must not hide the exit status of the checks so far.
        let printed = printed.and_then(|()| printer.finish());
        Ok(printed.map_or_else(report_failure, |()| Status::Fine).max(status))
    }

    fn paths(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() { vec![".".into()] } else { self.paths.clone() }
    }

    fn plan(&self) -> Plan {
        let mut plan = Plan::new(self.appended.targets().next().is_some(), self.data);
        if let Some(metadata) = &self.metadata {
            let fit = refuse_unfit_captures(&self.paths(), metadata);
            plan.add_target(fit.and_then(|()| Target::one(metadata)));
        } else if !self.paths.is_empty() || self.data {
            self.paths().iter().for_each(|path| plan.add_path(path));
        } else if let Some(project) = Project::locate(Path::new(".")) {
            plan.add_path(&project);
        } else {
            plan.add_path(Path::new("."));
            self.note_passed_over(&plan);
        }
        plan
    }

    /// Without this note, a check that passes would seem to vouch for those files too.
    fn note_passed_over(&self, plan: &Plan) {
        let appended = self.appended.targets().filter_map(|it| it.identity());
        let read: HashSet<_> = plan.files().chain(appended).flat_map(fs::canonicalize).collect();
        let mut files = ctf2::tsdl_files(Path::new("."));
        files.retain(|file| file.canonicalize().is_ok_and(|it| !read.contains(&it)));
        if !files.is_empty() {
            let names: Vec<_> = files.iter().map(|it| it.to_string_lossy()).collect();
            terminal::note(format_args!(
                "note: passed over {}: {}; to check such a file, name it or list it in a ctf2.toml",
                counted(names.len(), "TSDL file"),
                list(names.iter().map(|it| &**it), "and"),
            ));
        }
    }

    fn check_captures(
        &self,
        flags: &Checker,
        job: &Job,
        appended: &Appended,
    ) -> io::Result<Report> {
        let (input, resyncs) = (appended.after(job.read()?), self.resync);
        let streams = DataStreams::in_captures(self.paths())
            .on_open(move |it| progress::of_trace(until_interrupted(it.resync(resyncs))));
        job.checker(flags).check_with_data(input, &streams).map_err(cannot_read)
    }

    fn check_traces(
        &self,
        flags: &Checker,
        jobs: Vec<io::Result<Job>>,
        appended: &Appended,
    ) -> impl Iterator<Item = io::Result<Report>> {
        let trace =
            |job: Job| Ok((appended.after(job.read()?), job.target.trace_folder()?.to_owned()));
        let prepare =
            |it: Recording| progress::of_recording(it.map(|trace| trace.resync(self.resync)));
        // Traces that have no entry go together, since they may be the chunks of one session.
        let (listed, others): (Vec<_>, Vec<_>) =
            jobs.into_iter().partition(|job| job.as_ref().is_ok_and(|it| it.entry.is_some()));
        let mut outcomes = flags.check_traces(others.into_iter().map(|it| trace(it?)), prepare);
        for job in listed.into_iter().flatten() {
            outcomes.extend(job.checker(flags).check_traces([trace(job)], prepare));
        }
        outcomes.into_iter().map(|outcome| match outcome {
            Ok(summary) => {
                print_notes(&summary.notes);
                Ok(summary.report)
            }
            Err(Error::Invalid(report)) => Ok(report),
            Err(error) => Err(cannot_read(error)),
        })
    }
}

fn read_schema(path: &Path) -> io::Result<Schema> {
    let schema = fs::read_to_string(path).and_then(|it| Schema::new(&it).map_err(io::Error::other));
    schema.map_err(|error| {
        io::Error::other(format!("cannot use the schema {}: {error}", path.display()))
    })
}

//! Holds the data streams against the new metadata before it is written.

use std::io;
use std::path::Path;

use ctf2::data::{Counts, Summary, Trace};
use ctf2::diagnostics::wording::list;
use ctf2::files::is_backup_name;
use ctf2::{Checker, Converted, Diagnostic, Input, Report};

use crate::streams::{cannot_read, open};

/// How much must stay the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verification {
    /// Every value, as `--verify` asks. Data that does not decode is an error.
    Everything,
    /// The times, unasked, because the metadata allows them to move.
    Times,
}

impl Verification {
    /// Decodes the traces in `folders` under the `old` metadata and the `converted` one. If nothing
    /// differs, the summary of the report says how much was compared.
    pub(super) fn run(
        self,
        checker: &Checker,
        folders: &[&Path],
        old: Input,
        mut converted: Converted,
    ) -> io::Result<Result<Converted, Report>> {
        // Their warnings are in the conversion's report already.
        let load = |input| Checker::new().repair(true).load(input).map(|valid| valid.trace_class);
        let new = Input::new("<the new metadata>", converted.text.as_str());
        let (old, new) = match load(old).and_then(|old| Ok((old, load(new)?))) {
            Ok(classes) => classes,
            Err(report) => return Ok(Err(report)),
        };
        let (mut compared, mut passed_over, mut gaps) = (Counts::default(), Vec::new(), Vec::new());
        for folder in folders {
            let summary = open(checker, old.clone(), folder).and_then(|trace| {
                passed_over.extend(unread_files(&trace));
                match self {
                    Self::Everything => trace.verify(new.clone()).map_err(cannot_read),
                    Self::Times => trace.verify_times(new.clone()).map_err(cannot_read),
                }
            });
            // Nobody asked for the data to be checked, so only a time that moves stops the run.
            let Summary { report, counts, .. } = match summary {
                Err(error) if self == Self::Times => {
                    gaps.push(error.to_string());
                    continue;
                }
                summary => summary?,
            };
            compared += counts;
            let is_fault_of_data = |it: &Diagnostic| it.code() != "meaning-changes";
            let faults = report.diagnostics();
            if self == Self::Times && report.omitted() == 0 && faults.iter().all(is_fault_of_data) {
                gaps.extend(faults.first().map(|it| format!("{} does not decode", it.place())));
            } else {
                converted.report.append(report);
            }
        }
        if converted.report.has_errors() {
            return Ok(Err(converted.report));
        }
        let mut outcome = match self {
            _ if compared.events == 0 => {
                format!("{compared}: there was no event to compare, so nothing is proved")
            }
            Self::Everything => format!("{compared} decode the same under the new metadata"),
            Self::Times => format!("{compared} keep their times under the new metadata"),
        };
        if !passed_over.is_empty() {
            let names = list(passed_over.iter().map(String::as_str), "and");
            outcome += &format!("; passed over {names}, which readers take for no data stream");
        }
        if let Some(gap) = gaps.first() {
            outcome += &format!("; not all times were compared: {gap}");
        }
        if self == Self::Everything || converted.report.warnings() > 0 || !gaps.is_empty() {
            converted.report.close_summary(outcome);
        }
        Ok(Ok(converted))
    }
}

/// What may hold events, yet was not read.
fn unread_files(trace: &Trace) -> impl Iterator<Item = String> {
    let holds_no_events = |path: &Path| {
        let is_lttng_index = path.is_dir() && path.ends_with("index");
        is_lttng_index || is_backup_name(path) || path.join("metadata").is_file()
    };
    let unread = trace.passed_over().iter().filter(move |path| !holds_no_events(path));
    unread.map(|path| path.display().to_string())
}

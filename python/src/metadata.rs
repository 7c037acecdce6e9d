//! `check`, `convert` and `diff`.

use std::fmt::Display;
use std::path::PathBuf;
use std::{fs, io};

use ctf2::data::Error;
use ctf2::diff::{ChangeKind, Diff};
use ctf2::{
    Checker, DataStreams, Dialect, Reader, Report, Rule, Schema, Severity, Spacing, Verification,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{self, unknown};
use crate::interruption::interruptibly;
use crate::sources::{Metadata, Source};

/// The options that a check and a conversion share.
#[derive(FromPyObject)]
pub(crate) struct Options {
    source: Source,
    /// If there are any, they are the data streams of `source`.
    captures: Vec<PathBuf>,
    append: Vec<Source>,
    deny_warnings: bool,
    allow: Vec<String>,
    readers: Vec<String>,
}

impl Options {
    /// `repairs` says whether the call makes warnings of the errors that it can repair.
    fn checker(&self, repairs: bool) -> PyResult<Checker> {
        let reader = |name: &String| {
            let known = Reader::ALL.iter().map(|it| it.name());
            Reader::from_name(name).ok_or_else(|| unknown("reader", name, known))
        };
        let readers = self.readers.iter().map(reader).collect::<PyResult<Vec<_>>>()?;
        let checker = Checker::new().deny_warnings(self.deny_warnings).readers(readers);
        allowing(checker, &self.allow, repairs)
    }
}

pub(crate) fn allowing(checker: Checker, codes: &[String], repairs: bool) -> PyResult<Checker> {
    codes.iter().try_fold(checker, |checker, code| {
        let rule =
            ctf2::rule(code).ok_or_else(|| unknown("rule", code, ctf2::rules().map(Rule::code)))?;
        if rule.severity() == Severity::Error && !(repairs && rule.is_repairable()) {
            let why = format!("`{code}` is an error, and `allow` takes only warnings");
            return Err(PyValueError::new_err(why));
        }
        Ok(checker.allow(code))
    })
}

#[pyfunction]
pub(crate) fn check<'py>(
    py: Python<'py>,
    options: Options,
    schema: Option<PathBuf>,
    data: bool,
    resync: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let mut checker = options.checker(false)?;
    if let Some(file) = schema {
        let why =
            |error: &dyn Display| format!("cannot use the schema {}: {error}", file.display());
        let text = fs::read_to_string(&file).map_err(|it| io::Error::new(it.kind(), why(&it)))?;
        checker = checker.schema(Schema::new(&text).map_err(|it| PyValueError::new_err(why(&it)))?);
    }
    let (report, notes) = interruptibly(py, move || {
        let all = match options.source.read_all() {
            // A faulty project file.
            Err(Error::Invalid(report)) => return Ok((report, Vec::new())),
            all => all?.into_iter().map(|it| it.append(&options.append)),
        };
        let all = all.collect::<Result<Vec<_>, _>>()?;
        let (reports, notes) = match data {
            true if options.captures.is_empty() => check_traces(&checker, all, resync)?,
            _ => {
                let streams =
                    DataStreams::in_captures(options.captures).on_open(move |it| it.resync(resync));
                let check = |it: Metadata| match data {
                    true => it.checker(&checker).check_with_data(it.input, &streams),
                    false => Ok(it.checker(&checker).check(it.input)),
                };
                (all.into_iter().map(check).collect::<Result<_, _>>()?, Vec::new())
            }
        };
        Ok((joined(reports), notes))
    })?;
    errors::warn_of(py, &notes)?;
    errors::report(py, &report)
}

/// The report on each trace, and the notes about them.
fn check_traces(
    checker: &Checker,
    all: Vec<Metadata>,
    resync: bool,
) -> Result<(Vec<Report>, Vec<String>), Error> {
    let (mut reports, mut notes) = (Vec::new(), Vec::new());
    // Traces that have no entry go together, since they may be the chunks of one session.
    for group in all.chunk_by(|a, b| a.entry.is_none() && b.entry.is_none()) {
        let trace = |it: &Metadata| Ok(Ok((it.input.clone(), it.streams_folder()?.to_owned())));
        let traces = group.iter().map(trace).collect::<Result<Vec<_>, Error>>()?;
        let checker = group[0].checker(checker);
        for outcome in checker.check_traces(traces, |it| it.map(|trace| trace.resync(resync))) {
            match outcome {
                Ok(summary) => {
                    reports.push(summary.report);
                    notes.extend(summary.notes);
                }
                Err(Error::Invalid(report)) => reports.push(report),
                Err(error) => return Err(error),
            }
        }
    }
    Ok((reports, notes))
}

fn joined(mut reports: Vec<Report>) -> Report {
    if reports.len() == 1 {
        return reports.remove(0);
    }
    let (mut all, count) = (Report::default(), reports.len());
    reports.into_iter().for_each(|report| all.append(report));
    all.close_summary(format!("{count} metadata were checked"));
    all
}

#[pyfunction]
pub(crate) fn convert(
    py: Python,
    options: Options,
    to: &str,
    compact: bool,
    verify: bool,
) -> PyResult<String> {
    const DIALECTS: [Dialect; 3] = [Dialect::Ctf2, Dialect::Proposal, Dialect::Tsdl];
    let dialect = DIALECTS.into_iter().find(|it| it.name() == to);
    let to = dialect.ok_or_else(|| unknown("dialect", to, DIALECTS.iter().map(|it| it.name())))?;
    let spacing = if compact { Spacing::Compact } else { Spacing::Pretty };
    let verification = if verify { Verification::Everything } else { Verification::Times };
    let checker = options.checker(true)?;
    let converted = interruptibly(py, move || {
        let metadata = options.source.read()?.append(&options.append)?;
        let streams = match &metadata.folder {
            _ if !options.captures.is_empty() => DataStreams::in_captures(options.captures),
            None if !verify => return Ok(checker.convert(metadata.input, to, spacing)?),
            _ => DataStreams::in_folders([metadata.streams_folder()?]),
        };
        checker.convert_with_data(metadata.input, to, spacing, &streams, verification)
    })?;
    if converted.report.warnings() > 0 {
        errors::warn(py, errors::with_report(py, "MetadataWarning", &converted.report))?;
    }
    Ok(converted.text)
}

#[pyfunction]
pub(crate) fn diff<'py>(
    py: Python<'py>,
    old: Source,
    new: Source,
    allow: Vec<String>,
    deny_warnings: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let code = |code: &String| {
        let known = ChangeKind::ALL.iter().map(|it| it.code);
        Ok(ChangeKind::from_code(code).ok_or_else(|| unknown("change", code, known))?.code)
    };
    let allowed = allow.iter().map(code).collect::<PyResult<Vec<_>>>()?;
    let diff = interruptibly(py, move || {
        let (old, Metadata { input, entry, .. }) = (old.read_in_project()?, new.read_in_project()?);
        let allowed = match &entry {
            Some(entry) if allowed.is_empty() => entry.allowed_changes(),
            _ => &allowed,
        };
        let old = Checker::new().repair(true).load(old.input)?;
        let new = Checker::new().repair(entry.as_ref().is_some_and(|it| it.is_upgraded()));
        Ok(Diff::allowing(&old.trace_class, &new.load(input)?.trace_class, allowed))
    })?;
    let json = serde_json::to_string(diff.changes()).expect("a change has only strings for keys");
    let lines: Vec<_> = diff.changes().iter().map(ToString::to_string).collect();
    let is_denied = deny_warnings && diff.count(ctf2::diff::Impact::Rename) > 0;
    let is_ok = !diff.is_breaking() && !is_denied;
    errors::reports_item(py, "parse_diff")?.call1((json, lines, is_ok, diff.omitted()))
}

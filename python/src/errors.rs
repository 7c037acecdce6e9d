//! Reports, errors and warnings as Python's.

use std::io;

use ctf2::Report;
use ctf2::data::Error;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The class or function `name` of the module `ctf2._reports`.
pub(crate) fn reports_item<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("ctf2._reports")?.getattr(name)
}

/// A `ctf2.Report`.
pub(crate) fn report<'py>(py: Python<'py>, report: &Report) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(report).expect("a report has only strings for keys");
    reports_item(py, "parse_report")?.call1((json, report.to_string()))
}

/// The exception or warning `class` of `ctf2`, which holds `faults`.
pub(crate) fn with_report(py: Python, class: &str, faults: &Report) -> PyErr {
    let made = report(py, faults).and_then(|it| reports_item(py, class)?.call1((it,)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// `class` is the exception for input that is at fault.
pub(crate) fn exception(py: Python, error: Error, class: &str) -> PyErr {
    match error {
        Error::Invalid(faults) => with_report(py, class, &faults),
        Error::Io(error) => error.into(),
        Error::File { ref source, .. } => {
            io::Error::new(source.kind(), format!("cannot read {error}")).into()
        }
        other => PyValueError::new_err(other.to_string()),
    }
}

pub(crate) fn warn(py: Python, warning: PyErr) -> PyResult<()> {
    reports_item(py, "warn")?.call1((warning.value(py),)).map(drop)
}

/// Gives each of `notes` as a `ctf2.DataWarning`.
pub(crate) fn warn_of(py: Python, notes: &[String]) -> PyResult<()> {
    notes.iter().try_for_each(|note| {
        warn(py, PyErr::from_value(reports_item(py, "DataWarning")?.call1((note,))?))
    })
}

/// A `ValueError` for a `name` that is none of the `known` names of some `noun`.
pub(crate) fn unknown<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> PyErr {
    use ctf2::diagnostics::wording::{list, nearest, quoted};
    let known: Vec<_> = known.collect();
    let meant = known.iter().copied().find(|it| it.ends_with(name) && !name.is_empty());
    let hint = match meant.or_else(|| nearest(name, known.iter().copied())) {
        Some(meant) => format!("; did you mean {}?", quoted(meant)),
        None if known.is_empty() => String::new(),
        None => format!("; there are {}", list(known, "and")),
    };
    PyValueError::new_err(format!("no {noun} is called {}{hint}", quoted(name)))
}

//! Conversions that are held against the data streams.

use std::path::Path;

use ctf2_diagnostics::wording::list;

use crate::data::{Counts, Error, Summary, Trace};
use crate::files::is_backup_name;
use crate::{Checker, Converted, DataStreams, Diagnostic, Dialect, Input, Spacing};

/// What must decode the same under the old metadata and the converted one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verification {
    /// Every value and time, as with `ctf2 upgrade --verify`. Data that cannot be read or decoded
    /// is an error.
    Everything,
    /// The times of events, as with plain `ctf2 upgrade`. The data is read only if the conversion
    /// [may move times](Converted::may_move_times), and what cannot be read or decoded is only
    /// mentioned in the summary.
    Times,
}

impl Checker {
    /// As [`convert`](Self::convert), and then compares what `streams` mean before and after. The
    /// [summary](crate::Report::summary) of the report says how much was compared.
    ///
    /// A fault of the metadata or the data, or a difference, gives [`Error::Invalid`].
    ///
    /// ```
    /// use ctf2::{Checker, DataStreams, Dialect, Input, Spacing, Verification};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let tsdl = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };
    ///     event { name = pump_on; fields := struct { integer { size = 16; } rpm; }; };";
    /// std::fs::write(folder.path().join("stream"), [0x84, 0x03, 0xe8, 0x03])?;
    ///
    /// let upgraded = Checker::new().convert_with_data(
    ///     Input::new("metadata", tsdl),
    ///     Dialect::Ctf2,
    ///     Spacing::Pretty,
    ///     &DataStreams::in_folders([&folder]),
    ///     Verification::Everything,
    /// )?;
    /// assert!(upgraded.report.summary().contains("2 events decode the same"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn convert_with_data(
        &self,
        input: Input,
        to: Dialect,
        spacing: Spacing,
        streams: &DataStreams,
        verification: Verification,
    ) -> Result<Converted, Error> {
        let converted = self.convert(input.clone(), to, spacing)?;
        match verification {
            Verification::Times if !converted.may_move_times => Ok(converted),
            _ => verification.run(self, streams, input, converted),
        }
    }
}

impl Verification {
    fn run(
        self,
        checker: &Checker,
        streams: &DataStreams,
        old: Input,
        mut converted: Converted,
    ) -> Result<Converted, Error> {
        // The warnings of both are dropped: the report of the conversion already has them.
        let load = |input| Checker::new().repair(true).load(input).map(|valid| valid.trace_class);
        let (old, new) = (load(old)?, load(Input::new("<the new metadata>", &*converted.text))?);
        let (mut compared, mut passed_over, mut gaps) = (Counts::default(), Vec::new(), Vec::new());
        for trace in streams.open(checker, old) {
            let summary = trace.and_then(|trace| {
                passed_over.extend(unread_files(&trace));
                match self {
                    Self::Everything => trace.verify(new.clone()),
                    Self::Times => trace.verify_times(new.clone()),
                }
            });
            // Nobody asked for the data to be checked, so only a time that moves stops the run.
            let Summary { report, counts, .. } = match summary {
                Err(error) if self == Self::Times => {
                    gaps.push(format!("cannot read {error}"));
                    continue;
                }
                summary => summary?,
            };
            compared += counts;
            // The summary counts what was compared, and tells of the rest in other words.
            compared.unread_bytes = 0;
            let is_fault_of_data = |it: &Diagnostic| it.code() != "meaning-changes";
            let faults = report.diagnostics();
            if self == Self::Times && report.omitted() == 0 && faults.iter().all(is_fault_of_data) {
                gaps.extend(faults.first().map(|it| format!("{} does not decode", it.place())));
            } else {
                converted.report.append(report);
            }
        }
        if converted.report.has_errors() {
            return Err(converted.report.into());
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
        Ok(converted)
    }
}

/// The files and folders beside the data streams that were not read, yet may hold events.
fn unread_files(trace: &Trace) -> impl Iterator<Item = String> {
    let holds_no_events = |path: &Path| {
        let is_lttng_index = path.is_dir() && path.ends_with("index");
        is_lttng_index || is_backup_name(path) || path.join("metadata").is_file()
    };
    let unread = trace.passed_over().iter().filter(move |path| !holds_no_events(path));
    unread.map(|path| path.display().to_string())
}

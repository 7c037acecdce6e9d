//! Many traces at once: all that an LTTng session wrote, or any folders of traces.

use std::io;
use std::path::{Path, PathBuf};

use ctf2_validate::front_end::{Document, Goal};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::data::{Error, Recording, Summary, Trace};
use crate::{Checker, Input, Report, metadata_files};

/// Opens traces. Those with the same metadata, as the chunks of a session have, share their classes.
#[derive(Default)]
struct Opener {
    /// For each text, a trace that has it.
    known: HashMap<String, Trace>,
}

impl Opener {
    /// Gives the trace in `folder`, and the report on its metadata if that had to be read.
    fn open(
        &mut self,
        checker: &Checker,
        document: &Document,
        folder: &Path,
    ) -> Result<(Trace, Option<Report>), Error> {
        if let Some(trace) = self.known.get(document.text()) {
            return Ok((trace.sibling(folder)?, None));
        }
        let (report, trace_class) = checker.check_document(Goal::Resolve, document);
        let Some(trace_class) = trace_class else { return Err(report.into()) };
        let model = checker.apply_policy(Trace::in_memory(trace_class, None::<(&str, _)>));
        let trace = model.sibling(folder)?;
        self.known.insert(document.text().into(), model);
        Ok((trace, Some(report)))
    }
}

impl Checker {
    /// Opens the traces at `paths`, to be read as one. A path is a trace folder, its file
    /// `metadata`, or a folder with traces anywhere beneath it. The files `appended` are read after
    /// each metadata.
    ///
    /// Each of several traces is named by its path from the innermost folder that holds all `paths`.
    ///
    /// ```
    /// use ctf2::Checker;
    /// use ctf2::data::Selection;
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let session = scratch.path();
    /// let tsdl = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };
    ///     event { name = boot; fields := struct { string version; }; };";
    /// for board in ["left", "right"] {
    ///     std::fs::create_dir(session.join(board))?;
    ///     std::fs::write(session.join(board).join("metadata"), tsdl)?;
    ///     std::fs::write(session.join(board).join("stream"), "1.4.2\0")?;
    /// }
    ///
    /// let recording = Checker::new().open_recording([session], &[])?;
    /// assert_eq!(recording.traces()[1].name(), "right");
    /// assert_eq!(recording.stats(&Selection::new())?.0.total.count, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open_recording(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        appended: &[Input],
    ) -> Result<Recording, Error> {
        let (mut opener, mut traces) = (Opener::default(), Vec::new());
        for (folder, name) in named_folders(paths).map_err(Error::Io)? {
            let input = Input::read(folder.join("metadata")).map_err(Error::Io)?;
            let document = Document::new(appended.iter().cloned().fold(input, Input::append))?;
            traces.push(opener.open(self, &document, &folder)?.0.with_name(name));
        }
        Ok(traces.into_iter().collect())
    }

    /// As [`check_with_data`](Self::check_with_data), for many traces: each is its metadata and its
    /// folder. Those with the same UUID are read together, as in a [`Recording`], and each such group
    /// first passes through `prepare`.
    ///
    /// There is an outcome for each trace. Metadata with an error gives [`Error::Invalid`].
    pub fn check_traces(
        &self,
        traces: impl IntoIterator<Item = io::Result<(Input, PathBuf)>>,
        prepare: impl Fn(Recording) -> Recording + Sync,
    ) -> Vec<Result<Summary, Error>> {
        let (mut opener, mut outcomes) = (Opener::default(), Vec::new());
        let (mut sessions, mut by_uuid) = (Vec::<Vec<_>>::new(), HashMap::default());
        for (index, trace) in traces.into_iter().enumerate() {
            let opened = trace.map_err(Error::Io).and_then(|(input, folder)| {
                let document = Document::new(input)?;
                let (trace, report) = opener.open(self, &document, &folder)?;
                Ok((trace, report.unwrap_or_else(|| self.check_document(Goal::Check, &document).0)))
            });
            match opened {
                Ok((trace, report)) => {
                    let session = trace
                        .trace_class()
                        .uuid
                        .map_or(sessions.len(), |it| *by_uuid.entry(it).or_insert(sessions.len()));
                    sessions.resize_with(sessions.len().max(session + 1), Vec::new);
                    sessions[session].push(((index, report), trace));
                }
                Err(error) => outcomes.push((index, Err(error))),
            }
        }
        let check = |session: Vec<_>| {
            let (reports, traces): (Vec<_>, Vec<_>) = session.into_iter().unzip();
            with_data(reports, &prepare(traces.into_iter().collect()))
        };
        match sessions.len() {
            // Starting threads would take longer than a small trace does.
            1 => outcomes.extend(sessions.into_iter().flat_map(check)),
            _ => outcomes.par_extend(sessions.into_par_iter().flat_map_iter(check)),
        }
        outcomes.sort_by_key(|&(index, _)| index);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }
}

/// Unstable: a note for each folder within a trace of `recording` that holds other traces, which are
/// not read: a trace folder stands for its own trace alone.
pub fn notes_on_inner_traces(recording: &Recording) -> Vec<String> {
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
    let is_read = |metadata: &Path| {
        recording.traces().iter().any(|it| metadata.with_file_name("").ends_with(it.name()))
    };
    let is_unread = |file: &io::Result<PathBuf>| file.as_ref().is_ok_and(|it| !is_read(it));
    let others = recording.traces().iter().flat_map(Trace::passed_over);
    let folders = others.filter(|it| it.is_dir() && !is_hidden(it));
    let note = |folder: &PathBuf| {
        format!("passed over the traces in {}; name that folder too to read them", folder.display())
    };
    folders.filter(|it| metadata_files(it).iter().any(is_unread)).map(note).collect()
}

/// Adds the check of each trace of `session` to the report on its metadata. If a file cannot be
/// read, the traces are checked one by one, so that only its own has no result.
fn with_data(
    reports: Vec<(usize, Report)>,
    session: &Recording,
) -> Vec<(usize, Result<Summary, Error>)> {
    let summaries: Vec<_> = match session.check() {
        Ok(summaries) => summaries.into_iter().map(Ok).collect(),
        Err(_) => session.traces().iter().map(Trace::check).collect(),
    };
    let join = |((index, mut report), summary): ((usize, Report), Result<Summary, Error>)| {
        let joined = summary.map(|mut summary| {
            report.append(summary.report);
            summary.report = report;
            summary
        });
        (index, joined)
    };
    reports.into_iter().zip(summaries).map(join).collect()
}

/// The folder and the name of each trace at `paths`, each once.
fn named_folders(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
) -> io::Result<Vec<(PathBuf, String)>> {
    let resolve = |path: &Path| {
        let named = |error: io::Error| {
            io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display()))
        };
        Path::new(".").join(path).canonicalize().map_err(named)
    };
    let (mut folders, mut seen, mut base) = (Vec::new(), HashSet::default(), None::<PathBuf>);
    for path in paths {
        let path = path.as_ref();
        let path =
            path.parent().filter(|_| path.ends_with("metadata") && !path.is_dir()).unwrap_or(path);
        let resolved = resolve(path)?;
        let shared = |base: PathBuf| {
            base.ancestors().find(|it| resolved.starts_with(it)).map(Path::to_owned)
        };
        base = base.map_or_else(|| Some(resolved.clone()), shared);
        let own = path.join("metadata");
        for file in if own.is_file() { vec![Ok(own)] } else { metadata_files(path) } {
            let folder = file?.with_file_name("");
            let resolved = resolve(&folder)?;
            folders.extend(seen.insert(resolved.clone()).then_some((folder, resolved)));
        }
    }
    let is_sole = folders.len() == 1;
    let name = |(folder, resolved): (PathBuf, PathBuf)| {
        let inner =
            base.as_ref().and_then(|base| resolved.strip_prefix(base).ok()).filter(|_| !is_sole);
        let name: PathBuf = inner.unwrap_or(&folder).components().collect();
        (folder, if name.as_os_str().is_empty() { ".".into() } else { name.display().to_string() })
    };
    Ok(folders.into_iter().map(name).collect())
}

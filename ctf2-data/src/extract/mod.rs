//! Writes the chosen events as a clean trace.

mod values;
mod writer;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Component, Path};
use std::rc::Rc;
use std::sync::Arc;

use ctf2_diagnostics::wording::{list, quoted};
use ctf2_validate::Report;
use ctf2_validate::resolved::{Class, Kind};
use foldhash::HashSet;

use self::values::Copier;
use self::writer::ChainWriter;
use crate::data_streams::Arrangement;
use crate::destination::{Destination, Folder};
use crate::encode::{Failure, Lookups};
use crate::file::FileNames;
use crate::merge::{Chain, Merge, Step, plan};
use crate::selection::unmatched;
use crate::summary::Tally;
use crate::{Counts, Error, Selection, Summary, Trace};

/// Gives the metadata to write, for the text that a trace has.
type Rewrite = fn(&[u8]) -> Result<Vec<u8>, Report>;

/// What [`Recording::extract`](crate::Recording::extract) writes.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ExtractOptions {
    pub(crate) selection: Selection,
    blanked: Vec<String>,
    rewrite: Option<Rewrite>,
}

impl ExtractOptions {
    /// The events of `selection`, with all their values and with their own metadata.
    pub fn new(selection: Selection) -> Self {
        Self { selection, ..Self::default() }
    }

    /// Empties the strings and zeroes the numbers in every field whose name fits `pattern`, as in
    /// [`Selection::event`]. Lengths, selectors and fields with roles stay, with a note.
    pub fn blank(mut self, pattern: impl Into<String>) -> Self {
        self.blanked.push(pattern.into());
        self
    }

    /// Passes the text of each trace's metadata through `rewrite`, such as
    /// `ctf2::without_environment`. The result must describe the same bits.
    pub fn rewrite_metadata(self, rewrite: fn(&[u8]) -> Result<Vec<u8>, Report>) -> Self {
        Self { rewrite: Some(rewrite), ..self }
    }
}

/// The folder that is being filled.
struct Output {
    folder: Folder,
    /// For each trace, the start of the paths of its files, and their names so far.
    traces: Vec<(String, FileNames)>,
    copier: Copier,
    lookups: Rc<Lookups>,
    counts: Counts,
    notes: Vec<String>,
}

impl Output {
    /// Starts a data stream file of a trace, and gives its path within the folder.
    fn create(
        &mut self,
        trace_index: usize,
        name: &str,
    ) -> Result<(String, <Folder as Destination>::File), Error> {
        let (prefix, names) = &mut self.traces[trace_index];
        let name = format!("{prefix}{}", names.claim(name));
        let file = self.folder.open(&name).map_err(Error::at(&self.folder.path(&name)))?;
        Ok((name, file))
    }

    fn write_metadata(&mut self, trace_index: usize, text: &[u8]) -> Result<(), Error> {
        let name = format!("{}metadata", self.traces[trace_index].0);
        let written = self.folder.open(&name).and_then(|mut file| {
            file.write_all(text)?;
            self.folder.close(&name, file)
        });
        written.map_err(Error::at(&self.folder.path(&name)))
    }

    fn blame(&self, failure: Failure, name: &str) -> Error {
        match failure {
            Failure::Io(error) => Error::at(&self.folder.path(name))(error),
            Failure::Value(error) => Error::Unsuitable(format!(
                "the chosen events of {} cannot be written: {}",
                quoted(name),
                error.message
            )),
        }
    }
}

pub(crate) fn extract(
    traces: &[Trace],
    options: &ExtractOptions,
    folder: &Path,
) -> Result<(Option<Counts>, Summary), Error> {
    refuse_idle_patterns(traces, &options.blanked)?;
    let prefixes = prefixes(traces)?.into_iter().map(|it| (it, FileNames::default()));
    let (copier, counts, notes) = (Copier::new(&options.blanked), Counts::default(), Vec::new());
    let mut output = Output {
        folder: Folder::new(folder)?,
        traces: prefixes.collect(),
        copier,
        lookups: Rc::default(),
        counts,
        notes,
    };
    traces.iter().try_for_each(Trace::settle)?;
    let (chains, mut tally) = plan(traces, &options.selection, Arrangement::InOrder)?;
    for part in chains.iter().flat_map(|it| &it.parts) {
        let note = |seam| {
            format!(
                "{} is a ring buffer that wrapped at byte {seam}, and was put in order",
                quoted(&part.file.name)
            )
        };
        tally.notes.extend(part.seam().map(note));
    }
    for (limit, chain) in limits(traces, &chains, &options.selection)?.into_iter().zip(chains) {
        let mut merge =
            Merge::new(vec![chain], Selection { limit, ..options.selection.clone() }, tally);
        let mut writer = ChainWriter::new(&mut output);
        while let Some(step) = merge.advance()? {
            match (step, merge.cursor()) {
                (Step::Loss(loss), Some(cursor)) => writer.loss(cursor, &loss)?,
                (Step::Record, Some(cursor)) => writer.record(cursor, merge.current().1)?,
                _ => {}
            }
        }
        writer.finish()?;
        tally = merge.finish();
    }
    tally.notes.append(&mut output.notes);
    if !output.copier.kept.is_empty() {
        let names = list(output.copier.kept.iter().map(|it| &**it), "and");
        tally.notes.push(format!(
            "lengths, selectors, IDs and times were not blanked in {names}, as decoding needs them"
        ));
    }
    let mut told = HashSet::default();
    tally.notes.retain(|note| told.insert(note.clone()));
    let summary = tally.summary();
    if output.counts.events == 0 && summary.report.has_errors() {
        return Ok((None, summary));
    }
    for (index, trace) in traces.iter().enumerate() {
        output.write_metadata(index, &metadata(trace, options)?)?;
    }
    output.folder.commit().map(|()| (Some(output.counts), summary))
}

fn metadata(trace: &Trace, options: &ExtractOptions) -> Result<Vec<u8>, Error> {
    match (trace.plain_metadata(), options.rewrite) {
        (text, _) if text.is_empty() => {
            Err(Error::Unsuitable("metadata that was built in code has no text to write".into()))
        }
        (text, Some(rewrite)) => Ok(rewrite(&text)?),
        (text, None) => Ok(text.into_owned()),
    }
}

/// How many events each chain has among the first ones of all, if there is a limit.
fn limits(
    traces: &[Trace],
    chains: &[Chain],
    selection: &Selection,
) -> Result<Vec<Option<u64>>, Error> {
    let mut limits = vec![selection.limit.map(|_| 0); chains.len()];
    if selection.limit.is_some() {
        let mut merge = Merge::new(chains.into(), selection.clone(), Tally::new(traces, &[]))
            .without_progress();
        while let Some(step) = merge.advance()? {
            if let (Step::Record, Some(cursor)) = (step, merge.cursor()) {
                limits[cursor.index] = limits[cursor.index].map(|count| count + 1);
            }
        }
    }
    Ok(limits)
}

/// The start of the paths of each trace's files: nothing for a sole trace, and otherwise its name.
fn prefixes(traces: &[Trace]) -> Result<Vec<String>, Error> {
    let mut taken = HashSet::default();
    let prefix = |trace: &Trace| {
        // Only plain names count, so that no name leads out of the folder.
        let names = Path::new(trace.name())
            .components()
            .filter(|it| matches!(it, Component::Normal(_)) && traces.len() > 1);
        let prefix: String = names.map(|it| format!("{}/", it.as_os_str().display())).collect();
        let twice =
            || Error::Unsuitable(format!("two traces would both go to {}", quoted(&prefix)));
        taken.insert(prefix.clone()).then(|| prefix.clone()).ok_or_else(twice)
    };
    traces.iter().map(prefix).collect()
}

/// A slip in the name of a private field must not pass, so it is an error and not a note.
fn refuse_idle_patterns(traces: &[Trace], patterns: &[String]) -> Result<(), Error> {
    fn gather<'c>(
        class: &'c Arc<Class>,
        seen: &mut HashSet<*const Class>,
        names: &mut BTreeSet<&'c str>,
    ) {
        if seen.insert(Arc::as_ptr(class)) {
            names.extend(
                class.members().iter().chain(class.other_union_fields()).map(|it| &*it.name),
            );
            if let Kind::Variant(variant) = &class.kind {
                names.extend(variant.options.iter().filter_map(|it| it.name.as_deref()));
            }
            class.children().for_each(|child| gather(child, seen, names));
        }
    }
    let (mut seen, mut names) = (HashSet::default(), BTreeSet::new());
    for trace in traces.iter().filter(|_| !patterns.is_empty()) {
        trace.classes.roots().for_each(|root| gather(root, &mut seen, &mut names));
    }
    let complaint = patterns.iter().find_map(|it| unmatched("field", it, || names.iter().copied()));
    complaint.map_or(Ok(()), |why| Err(Error::Unsuitable(why)))
}

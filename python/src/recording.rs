//! Traces that are open.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use ctf2::Checker;
use ctf2::data::{self, Error, Moment, Selection, Trace};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors;
use crate::events::Events;
use crate::interruption::interruptibly;
use crate::metadata::allowing;
use crate::pass::Request;
use crate::sources::{Source, inputs, no_streams};
use crate::table::Table;

#[pyclass(frozen, module = "ctf2._native")]
pub(crate) struct Recording {
    recording: Arc<data::Recording>,
    /// Whether an error in the data raises, or only warns.
    raises: bool,
}

#[derive(FromPyObject)]
pub(crate) struct Opening {
    paths: Vec<PathBuf>,
    /// If there is one, the paths are its data streams.
    metadata: Option<Source>,
    append: Vec<Source>,
    allow: Vec<String>,
    resync: bool,
    raises: bool,
}

/// Which events to read. The moments are written as for the program.
#[derive(FromPyObject)]
pub(crate) struct Choice {
    begin: Option<String>,
    end: Option<String>,
    limit: Option<u64>,
}

#[pymethods]
impl Recording {
    #[new]
    fn open(py: Python, opening: Opening, follow: bool) -> PyResult<Self> {
        let (raises, resync) = (opening.raises, opening.resync);
        let checker = allowing(Checker::new().repair(true), &opening.allow, true)?;
        let recording = interruptibly(py, move || opening.open(&checker))?;
        errors::warn_of(py, &ctf2::notes_on_inner_traces(&recording))?;
        let prepare = |trace: Trace| if follow { trace.follow() } else { trace }.resync(resync);
        Ok(Self { recording: recording.map(prepare).into(), raises })
    }

    fn traces(&self) -> Vec<&str> {
        self.recording.traces().iter().map(Trace::name).collect()
    }

    fn is_live(&self) -> bool {
        self.recording.traces().iter().any(Trace::is_live)
    }

    fn event_names(&self) -> BTreeSet<Cow<'_, str>> {
        let traces = self.recording.traces().iter();
        let streams = traces.flat_map(|it| &it.trace_class().data_stream_classes);
        let classes = streams.flat_map(|it| &it.event_record_classes);
        classes.map(|it| it.title()).collect()
    }

    fn events(
        &self,
        py: Python,
        names: Vec<String>,
        choice: Choice,
        losses: bool,
    ) -> PyResult<Events> {
        let mut selection = names.into_iter().fold(choice.window()?, Selection::event);
        selection = choice.limit.into_iter().fold(selection, Selection::limit);
        Ok(Events::new(self.request(py, selection)?.start(py)?, losses))
    }

    fn table(&self, py: Python, name: &str, choice: Choice) -> PyResult<Table> {
        let names = self.event_names();
        if !names.contains(name) {
            return Err(errors::unknown(
                "event in the metadata",
                name,
                names.iter().map(|it| &**it),
            ));
        }
        Ok(Table::new(self.request(py, choice.window()?.event(name))?, name, choice.limit))
    }
}

impl Recording {
    fn request(&self, py: Python, selection: Selection) -> PyResult<Request> {
        let fit = self.recording.check_selection(&selection);
        fit.map_err(|error| errors::exception(py, error, "DataError"))?;
        Ok(Request { recording: self.recording.clone(), selection, raises: self.raises })
    }
}

impl Opening {
    fn open(self, checker: &Checker) -> Result<data::Recording, Error> {
        let Some(metadata) = self.metadata else {
            if let Some(file) =
                self.paths.iter().find(|it| it.is_file() && !it.ends_with("metadata"))
            {
                return Err(no_streams(&file.to_string_lossy(), "its `metadata=`"));
            }
            return checker.open_recording(&self.paths, &inputs(&self.append)?);
        };
        let input = metadata.read()?.append(&self.append)?.input;
        let name = input.name().to_owned();
        let trace = Trace::from_captures(checker.load(input)?.trace_class, &self.paths)?;
        Ok(self.allow.iter().fold(trace.with_name(name), Trace::allow).into())
    }
}

impl Choice {
    fn window(&self) -> PyResult<Selection> {
        let moment = |text: &String| {
            text.parse::<Moment>().map_err(|why| PyValueError::new_err(format!("{text:?}: {why}")))
        };
        let [begin, end] = [&self.begin, &self.end].map(|it| it.as_ref().map(moment).transpose());
        let selection = begin?.into_iter().fold(Selection::new(), Selection::begin);
        Ok(end?.into_iter().fold(selection, Selection::end))
    }
}

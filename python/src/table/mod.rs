//! The events of one name as a stream of Arrow batches.

mod column;
mod member;
mod names;
mod rows;

use std::sync::Arc;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::ffi::FFI_ArrowSchema;
use arrow_schema::{ArrowError, SchemaRef};
use ctf2::diagnostics::wording::visible;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use self::rows::Rows;
use crate::pass::{Pass, Request};

/// The events of one name, for anything that takes an Arrow stream.
///
/// It holds no rows: each reader decodes the trace anew, a batch at a time.
#[pyclass(frozen, module = "ctf2")]
pub(crate) struct Table {
    /// The name of its events.
    #[pyo3(get)]
    name: String,
    request: Request,
    /// The columns, while they are still empty.
    rows: Rows,
    schema: SchemaRef,
}

impl Table {
    pub(crate) fn new(request: Request, name: &str, limit: Option<u64>) -> Self {
        let rows = Rows::new(&request.recording, name, limit);
        Self { name: name.into(), request, schema: Arc::new(rows.schema()), rows }
    }
}

#[pymethods]
impl Table {
    /// The names of its columns.
    #[getter]
    fn columns(&self) -> Vec<&String> {
        self.schema.fields().iter().map(|it| it.name()).collect()
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let schema = FFI_ArrowSchema::try_from(&*self.schema);
        let schema = schema.map_err(|error| PyValueError::new_err(error.to_string()))?;
        PyCapsule::new_with_value(py, schema, c"arrow_schema")
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The protocol lets a producer keep its own types.
        _ = requested_schema;
        let (request, rows, schema) =
            (self.request.clone(), self.rows.clone(), self.schema.clone());
        let batches = Batches { request, pass: None, rows, schema, failure: None };
        let stream = FFI_ArrowArrayStream::new(Box::new(batches));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }

    fn __repr__(&self) -> String {
        let columns = self.schema.fields().iter();
        let lines = columns.map(|it| format!("\n  {}: {}", visible(it.name()), it.data_type()));
        format!("Table {}{}", visible(&self.name), lines.collect::<String>())
    }
}

struct Batches {
    request: Request,
    /// It starts with the first batch, since readers also open streams only to see the schema.
    pass: Option<Pass>,
    rows: Rows,
    schema: SchemaRef,
    /// Once it has failed, it must not seem to have ended.
    failure: Option<String>,
}

impl Batches {
    fn fill(&mut self, py: Python) -> PyResult<()> {
        let pass = match &mut self.pass {
            Some(pass) => pass,
            unstarted => unstarted.insert(self.request.start(py)?),
        };
        pass.fill(py, &mut self.rows)?;
        if self.rows.is_empty() { pass.finish(py) } else { Ok(()) }
    }
}

impl Iterator for Batches {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failure.is_none() {
            let filled = Python::try_attach(|py| self.fill(py).err().map(|it| as_text(py, &it)));
            self.failure = filled.unwrap_or_else(|| Some("Python is shutting down".into()));
        }
        match &self.failure {
            Some(text) => Some(Err(ArrowError::ExternalError(text.as_str().into()))),
            None => (!self.rows.is_empty()).then(|| self.rows.take(&self.schema)),
        }
    }
}

impl RecordBatchReader for Batches {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}

/// An Arrow stream carries only the text of an error. So Ctrl-C is pressed again, for Python to
/// raise when the reader returns.
fn as_text(py: Python, error: &PyErr) -> String {
    let text = error.to_string().replace('\0', "␀");
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        _ = py.import("_thread").and_then(|it| it.call_method0("interrupt_main"));
    }
    text
}

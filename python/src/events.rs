//! Events and losses as Python objects.

use std::collections::VecDeque;
use std::sync::Mutex;

use ctf2::data::{self, Error, Record, Value};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyList};

use crate::pass::{Batch, Pass};

/// One event. Its scopes are dictionaries, which are empty if the event has no such scope.
///
/// `event["name"]` gives a field from the innermost scope that has one.
#[pyclass(frozen, mapping, module = "ctf2")]
pub(crate) struct Event {
    /// The name of its class, if that has one.
    #[pyo3(get)]
    name: Option<String>,
    ns: Option<i128>,
    /// The value of that clock.
    #[pyo3(get)]
    cycles: Option<u64>,
    /// The name of its trace.
    #[pyo3(get)]
    trace: String,
    /// The name of its file within the trace.
    #[pyo3(get)]
    file: String,
    payload: Scope,
    specific_context: Scope,
    common_context: Scope,
    header: Scope,
    packet_context: Scope,
}

/// A structure that becomes a dictionary when it is first asked for.
struct Scope {
    value: Option<Value>,
    dictionary: PyOnceLock<Py<PyAny>>,
}

/// A place in a data stream at which events are missing.
#[pyclass(frozen, get_all, module = "ctf2")]
pub(crate) struct Loss {
    /// The name of its trace.
    trace: String,
    /// The name of its file within the trace.
    file: String,
    /// The events that the tracer counted as discarded.
    events: u64,
    /// The packets that the sequence numbers pass over.
    packets: u64,
    /// The bytes that were not read as events.
    bytes: u64,
    /// The offset of the first of those in the file.
    byte_offset: Option<u64>,
    /// The time after which it happened, if that is known.
    begin_ns: Option<i128>,
    /// The time by which it had happened, if that is known.
    end_ns: Option<i128>,
}

#[pymethods]
impl Event {
    /// The nanoseconds from the origin of its clock, if it has one.
    #[getter]
    fn ns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        // The stable ABI takes several steps to make an integer of 128 bits.
        match self.ns.map(i64::try_from) {
            Some(Ok(ns)) => ns.into_bound_py_any(py),
            _ => self.ns.into_bound_py_any(py),
        }
    }

    /// The fields of its payload.
    #[getter]
    fn payload(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.payload.dictionary(py)
    }

    /// The context that the events of its class have.
    #[getter]
    fn specific_context(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.specific_context.dictionary(py)
    }

    /// The context that all events of its data stream have, such as `vtid`.
    #[getter]
    fn common_context(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.common_context.dictionary(py)
    }

    /// The fields of its header.
    #[getter]
    fn header(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.header.dictionary(py)
    }

    /// The members of its packet's context that have no role, such as `cpu_id`.
    #[getter]
    fn packet_context(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.packet_context.dictionary(py)
    }

    fn __getitem__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        object(py, self.field(name).ok_or_else(|| PyKeyError::new_err(name.to_owned()))?)
    }

    /// As `event[name]`, but `default` if no scope has the field.
    #[pyo3(signature = (name, default = None))]
    fn get<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        default: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(self.field(name).map(|it| object(py, it)).transpose()?.or(default))
    }

    fn __contains__(&self, name: &str) -> bool {
        self.field(name).is_some()
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        representation(this, "Event", &["name", "ns", "payload"])
    }
}

#[pymethods]
impl Loss {
    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        representation(this, "Loss", &["file", "events", "packets", "bytes", "begin_ns", "end_ns"])
    }
}

impl Event {
    fn field(&self, name: &str) -> Option<&Value> {
        let Self { payload, specific_context, common_context, header, packet_context, .. } = self;
        [payload, specific_context, common_context, header, packet_context]
            .into_iter()
            .find_map(|scope| scope.value.as_ref()?.get(name))
    }
}

impl Scope {
    fn new(value: Option<Value>) -> Self {
        Self { value, dictionary: PyOnceLock::new() }
    }

    fn dictionary(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.dictionary.get_or_try_init(py, || match &self.value {
            Some(value) => object(py, value).map(Bound::unbind),
            None => PyDict::new(py).into_py_any(py),
        })
    }
}

fn representation(object: &Bound<PyAny>, class: &str, attributes: &[&str]) -> PyResult<String> {
    let part = |name: &&str| Ok(format!("{name}={}", object.getattr(*name)?.repr()?));
    let parts = attributes.iter().map(part).collect::<PyResult<Vec<_>>>()?;
    Ok(format!("{class}({})", parts.join(", ")))
}

fn object<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Boolean(truth) => truth.into_bound_py_any(py),
        Value::Unsigned(number) => number.into_bound_py_any(py),
        Value::Signed(number) => number.into_bound_py_any(py),
        Value::Float(number) => number.into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Wide(bytes) | Value::IllFormed(bytes) | Value::Blob(bytes) => {
            Ok(PyBytes::new(py, bytes).into_any())
        }
        Value::Array(elements) => {
            let elements = elements.iter().map(|it| object(py, it));
            Ok(PyList::new(py, elements.collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
        Value::Structure(members) => {
            let dictionary = PyDict::new(py);
            for (name, value) in members {
                dictionary.set_item(&**name, object(py, value)?)?;
            }
            Ok(dictionary.into_any())
        }
        _ => Ok(py.None().into_bound(py)),
    }
}

/// The iterator that `Recording.events` gives.
#[pyclass(frozen, module = "ctf2._native")]
pub(crate) struct Events(Mutex<(Pass, Decoded)>);

/// What is decoded and not yet handed out.
struct Decoded {
    entries: VecDeque<Entry>,
    has_losses: bool,
}

#[derive(IntoPyObject)]
#[expect(clippy::large_enum_variant, reason = "nearly all entries are events")]
enum Entry {
    Event(Event),
    Loss(Loss),
}

impl Events {
    pub(crate) fn new(pass: Pass, has_losses: bool) -> Self {
        Self(Mutex::new((pass, Decoded { entries: VecDeque::new(), has_losses })))
    }
}

#[pymethods]
impl Events {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Entry>> {
        let is_busy = |_| PyValueError::new_err("another thread is using this iterator");
        let (pass, decoded) = &mut *self.0.try_lock().map_err(is_busy)?;
        if decoded.entries.is_empty() {
            pass.fill(py, decoded)?;
        }
        match decoded.entries.pop_front() {
            None => pass.finish(py).map(|()| None),
            entry => Ok(entry),
        }
    }
}

impl Batch for Decoded {
    fn add_record(&mut self, record: Record) -> Result<(), Error> {
        let event = data::Event::from(record);
        self.entries.push_back(Entry::Event(Event {
            name: event.name().map(str::to_owned),
            ns: event.ns,
            cycles: event.cycles,
            trace: event.trace.into(),
            file: event.file.into(),
            payload: Scope::new(event.payload),
            specific_context: Scope::new(event.specific_context),
            common_context: Scope::new(event.common_context),
            header: Scope::new(event.header),
            packet_context: Scope::new(event.packet_context),
        }));
        Ok(())
    }

    fn add_loss(&mut self, loss: data::Loss) {
        let data::Loss { events, packets, bytes, byte_offset, begin_ns, end_ns, .. } = loss;
        let (trace, file) = (loss.trace.into(), loss.file.into());
        let loss = Loss { trace, file, events, packets, bytes, byte_offset, begin_ns, end_ns };
        self.entries.extend(self.has_losses.then_some(Entry::Loss(loss)));
    }

    fn is_full(&self) -> bool {
        self.entries.len() >= 1024
    }

    fn is_ready(&self) -> bool {
        !self.entries.is_empty()
    }
}

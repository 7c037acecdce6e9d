//! The columns of a table, and which field of an event goes to which.

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, Field, Schema, SchemaRef};
use ctf2::data::{Error, Record, Recording};
use ctf2::model::Scope;
use ctf2::resolved::{Class, DataStreamClass, EventRecordClass, Kind, TraceClass};
use foldhash::HashMap;
use serde_json::json;

use super::column::{Column, Filling, MAX_BATCH_BYTES, content, declared};
use super::member::Member;
use super::names::Names;
use crate::pass::Batch;

const BATCH_ROWS: usize = 1 << 16;
const BATCH_BYTES: usize = 16 << 20;

/// The scopes that give columns, in their order, each with the prefix for a name that is taken.
const SCOPES: [(Scope, &str); 5] = [
    (Scope::PacketContext, "packet"),
    (Scope::EventRecordHeader, "header"),
    (Scope::EventRecordCommonContext, "context"),
    (Scope::EventRecordSpecificContext, "context"),
    (Scope::EventRecordPayload, "payload"),
];

#[derive(Clone)]
pub(super) struct Rows {
    ns: Column,
    /// The name of each row's trace, if there are several.
    trace: Option<Column>,
    fields: Vec<FieldColumns>,
    /// By the address of each event record class: for each of its fields that has a column, in the
    /// order of decoding, the index in `fields`.
    routes: HashMap<usize, Vec<usize>>,
    lacks_clock: bool,
    /// How many more rows may come.
    left: u64,
    filling: Filling,
}

#[derive(Clone)]
struct FieldColumns {
    member: Member,
    /// The index in [`SCOPES`].
    scope: usize,
    /// How many classes have the field in every event.
    always_in: usize,
}

impl Rows {
    /// Columns for the fields of all the event record classes called `name`.
    pub(super) fn new(recording: &Recording, name: &str, limit: Option<u64>) -> Self {
        let mut rows = Self {
            ns: Column::integers(64, true),
            trace: (recording.traces().len() > 1).then(|| Column::bytes(true)),
            fields: Vec::new(),
            routes: HashMap::default(),
            lacks_clock: false,
            left: limit.unwrap_or(u64::MAX),
            filling: Filling::default(),
        };
        let mut by_name = HashMap::default();
        for trace in recording.traces().iter().map(|it| it.trace_class()) {
            for stream in &trace.data_stream_classes {
                for class in &stream.event_record_classes {
                    let is_new = || !rows.routes.contains_key(&address(class));
                    if class.title() == name && is_new() {
                        rows.add_class(trace, stream, class, &mut by_name);
                    }
                }
            }
        }
        rows.name_columns();
        rows
    }

    /// `by_name` has the indexes in `fields` for each scope and name.
    fn add_class<'t>(
        &mut self,
        trace: &'t TraceClass,
        stream: &'t DataStreamClass,
        class: &'t EventRecordClass,
        by_name: &mut HashMap<(usize, &'t str), Vec<usize>>,
    ) {
        let mut route = Vec::new();
        for (scope, &(root, _)) in SCOPES.iter().enumerate() {
            let members = trace.scope(root, stream, Some(class)).map_or(&[][..], |it| it.members());
            for field in declared(members).filter(|it| has_column(root, &it.class)) {
                let member = Member::new(&field.name, &field.class);
                let namesakes = by_name.entry((scope, &field.name)).or_default();
                let widen =
                    |&index: &usize| Some((index, self.fields[index].member.widened(&member)?));
                let index = match namesakes.iter().find_map(widen) {
                    Some((index, widened)) => {
                        self.fields[index].member = widened;
                        index
                    }
                    None => {
                        namesakes.push(self.fields.len());
                        self.fields.push(FieldColumns { member, scope, always_in: 0 });
                        self.fields.len() - 1
                    }
                };
                self.fields[index].always_in += usize::from(!is_optional(&field.class));
                route.push(index);
            }
        }
        self.routes.insert(address(class), route);
        self.lacks_clock |= stream.default_clock_class.is_none();
    }

    /// Of fields that share a name, that of the innermost scope keeps it. Labels choose last.
    fn name_columns(&mut self) {
        let mut names = Names::default();
        names.claim("ns");
        self.trace.iter().for_each(|_| _ = names.claim("trace"));
        let mut fields = Vec::from_iter(&mut self.fields);
        fields.sort_by_key(|it| std::cmp::Reverse(it.scope));
        fields.retain(|it| names.try_claim(&it.member.name).is_none());
        for FieldColumns { member, scope, .. } in fields {
            member.name = names.claim(&format!("{}_{}", SCOPES[*scope].1, member.name));
        }
        self.fields.iter_mut().for_each(|it| it.member.name_labels(&mut names));
    }

    /// The indexes of `fields`, in the order of their columns.
    fn order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.fields.len());
        order.sort_by_key(|&index| self.fields[index].scope);
        order
    }

    pub(super) fn schema(&self) -> Schema {
        let ns = self.ns.schema("ns");
        let mut sparse = Vec::from_iter(self.lacks_clock.then(|| ns.clone()));
        let mut columns = vec![ns];
        columns.extend(self.trace.iter().map(|it| it.schema("trace")));
        for field in self.order().into_iter().map(|index| &self.fields[index]) {
            sparse.extend(field.member.schema().filter(|_| field.always_in < self.routes.len()));
            columns.extend(field.member.schema());
        }
        Schema::new(columns)
            .with_metadata(std::collections::HashMap::from_iter(pandas_types(&sparse)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ns.len() == 0
    }

    /// Hands out the rows so far.
    pub(super) fn take(&mut self, schema: &SchemaRef) -> Result<RecordBatch, ArrowError> {
        if self.filling.bytes > MAX_BATCH_BYTES {
            let why = "one event takes more than 1 GB as a row; `events()` can give it";
            return Err(ArrowError::ExternalError(why.into()));
        }
        let mut arrays = vec![self.ns.take()];
        arrays.extend(self.trace.iter_mut().map(Column::take));
        self.order().into_iter().for_each(|index| arrays.extend(self.fields[index].member.take()));
        self.filling.bytes = 0;
        RecordBatch::try_new(schema.clone(), arrays.into_iter().collect::<Result<_, _>>()?)
    }
}

impl Batch for Rows {
    fn add_record(&mut self, record: Record) -> Result<(), Error> {
        // A name with a `*` in it also selects other classes.
        let Some(route) = self.routes.get(&address(record.class())) else { return Ok(()) };
        let ns =
            record.ns().map(|ns| i64::try_from(ns).map_err(|_| beyond_int64(ns))).transpose()?;

        let (mut route, filling) = (route.iter(), &mut self.filling);
        record.members().for_each(|(scope, member, mut fields)| {
            if has_column(scope, &member.class) {
                let index = *route.next().expect("the route was made from the same classes");
                self.fields[index].member.push(&mut fields, &member.class, filling);
            }
        });
        match ns {
            Some(ns) => self.ns.push_word(ns as u64, filling),
            None => self.ns.push_null(filling),
        }
        self.trace.iter_mut().for_each(|it| it.push_bytes(record.trace().as_bytes(), filling));
        let unfilled = self.fields.iter_mut().filter(|it| it.member.values.len() < self.ns.len());
        unfilled.for_each(|it| it.member.push_null(filling));
        self.left -= 1;
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.ns.len() >= BATCH_ROWS || self.filling.bytes >= BATCH_BYTES || self.left == 0
    }

    fn is_ready(&self) -> bool {
        self.is_full()
    }
}

/// The fields of a header or of a packet's context that have a role only frame the events.
fn has_column(scope: Scope, class: &Class) -> bool {
    !(matches!(scope, Scope::PacketContext | Scope::EventRecordHeader) && class.has_any_role())
}

fn is_optional(class: &Class) -> bool {
    matches!(class.kind, Kind::Optional(_)) || content(class).is_some_and(is_optional)
}

fn address(class: &EventRecordClass) -> usize {
    std::ptr::from_ref(class).addr()
}

fn beyond_int64(ns: i128) -> Error {
    Error::Unsuitable(format!(
        "the time {ns} ns does not fit the column `ns`; `events()` can give it"
    ))
}

/// The metadata that asks pandas for its own nullable types, where it would make floats of integers.
fn pandas_types(sparse: &[Field]) -> Option<(String, String)> {
    let column = |field: &Field| {
        let (name, nullable) = (field.name(), field.data_type().to_string());
        let plain = nullable.to_lowercase();
        json!({"name": name, "field_name": name, "pandas_type": plain, "numpy_type": nullable, "metadata": null})
    };
    let columns: Vec<_> =
        sparse.iter().filter(|it| it.data_type().is_integer()).map(column).collect();
    let metadata = json!({"index_columns": [], "columns": columns});
    (!columns.is_empty()).then(|| ("pandas".into(), metadata.to_string()))
}

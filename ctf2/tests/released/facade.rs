//! `ctf2`.

use ctf2::diff::{Change, Diff, Impact, Subject};
use ctf2::layout::{
    Bounds, Field, FieldId, Layout, Offset, Part, ScopeLayout, Size, StreamLayout, TraceLayout,
};
use ctf2::{Checker, Converted, Reader, rule, rules};
use ctf2_data::{Counts, Error, Trace};
use ctf2_model::{DataStreamClassId, EventRecordClassId, RangeSet, Scope, Spacing};
use ctf2_validate::resolved::{Class, DataStreamClass, EventRecordClass, Name, TraceClass};
use ctf2_validate::{Dialect, Input, Place, Report, Rule, Schema, Valid};

use crate::prelude::*;

types! {
    Checker: Clone, Debug, Default, Send, Sync {
        setters allow(String);
        fn check(&Self, Input) -> Report;
        fn convert(&Self, Input, Dialect, Spacing) -> Result<Converted, Report>;
        fn deny_warnings(Self, bool) -> Self;
        fn load(&Self, Input) -> Result<Valid, Report>;
        fn new() -> Self;
        fn open(&Self, TraceClass, Impl::AsPath) -> Result<Trace, Error>;
        fn pack(&Self, Impl::Read, Impl::AsPath) -> Result<Counts, Error>;
        fn reader(Self, Reader) -> Self;
        fn schema(Self, Schema) -> Self;
    }
    Converted: Clone, Debug, Send, Sync {
        fields report: Report, text: String;
    }
    Reader: Clone, Copy, Debug, Display, Eq, Hash, PartialEq, Send, Sync {
        variants Babeltrace2_0, Babeltrace2_1;
        constants ALL: &[Self];
        const fn name(Self) -> &'static str;
        fn from_name(&str) -> Option<Self>;
    }
    Change: Clone, Debug, Display, Send, Sync {
        fn code(&Self) -> &'static str;
        fn consequence(&Self) -> Option<&str>;
        fn event_record_classes(&Self) -> usize;
        fn impact(&Self) -> Impact;
        fn message(&Self) -> &str;
        fn new_place(&Self) -> Option<&Place>;
        fn occurrences(&Self) -> usize;
        fn old_place(&Self) -> Option<&Place>;
        fn subjects(&Self) -> &[Subject];
    }
    Diff: Clone, Debug, Send, Sync {
        fn changes(&Self) -> &[Change];
        fn count(&Self, Impact) -> usize;
        fn is_breaking(&Self) -> bool;
        fn new(&TraceClass, &TraceClass) -> Self;
        fn omitted(&Self) -> usize;
    }
    Impact: Clone, Copy, Debug, Display, Eq, Hash, Ord, PartialEq, PartialOrd, Send, Sync {
        variants Breaking, Compatible, Cosmetic, Rename;
        constants ALL: &[Self];
        const fn name(Self) -> &'static str;
    }
    Subject: Clone, Debug, Default, Display, Eq, PartialEq, Send, Sync {
        fields event: Option<EventRecordClassId>, event_name: Option<String>, path: Option<String>,
            stream: Option<DataStreamClassId>;
    }
    Bounds: std::ops::Add<Output = Bounds>, std::ops::AddAssign, Clone, Copy, Debug, Default, Eq,
        Hash, PartialEq, Send, Sync {
        fields max: Option<u64>, min: u64;
        fn exact(Self) -> Option<u64>;
    }
    Field: Clone, Debug, Send, Sync {
        fields class: Arc<Class>, depends_on: Option<FieldId>, depth: usize, offset: Offset,
            padding: Bounds, parent: Option<FieldId>, part: Part, size: Bounds;
    }
    FieldId: Clone, Copy, Debug, Eq, Hash, PartialEq, Send, Sync {
        fields index: usize, scope: Scope;
    }
    Layout: Clone, Debug, Send, Sync {
        fn path(&Self, FieldId) -> Option<String>;
        fn size(&Self) -> Size;
    }
    Offset: Clone, Copy, Debug, Eq, Hash, PartialEq, Send, Sync {
        fields anchor: Option<FieldId>, bits: u64;
        fn from_start(Self) -> Option<u64>;
    }
    Part: Clone, Debug, Send, Sync {
        variants Element, Member(Name), Root;
    }
    ScopeLayout: Debug, Send, Sync {
        fn omitted(&Self) -> usize;
        fn scope(&Self) -> Scope;
    }
    Size: Clone, Copy, Debug, Default, Eq, PartialEq, Send, Sync {
        fields padding: Bounds, padding_before: Bounds, total: Bounds;
    }
    StreamLayout: Clone, Debug, Send, Sync {
        fn packet(&Self) -> Layout;
        fn record(&Self, &EventRecordClass) -> Layout;
        fn record_size(&Self, &EventRecordClass) -> Size;
    }
    TraceLayout: Clone, Debug, Send, Sync {
        fn new(&TraceClass) -> Self;
        fn stream(&Self, &DataStreamClass) -> StreamLayout;
    }
}

functions! {
    rule: fn(&str) -> Option<&'static Rule>;
}

same_types! {
    ctf2::Diagnostic = ctf2_validate::Diagnostic;
    ctf2::Dialect = ctf2_validate::Dialect;
    ctf2::Input = ctf2_validate::Input;
    ctf2::Place = ctf2_validate::Place;
    ctf2::Report = ctf2_validate::Report;
    ctf2::Rule = ctf2_validate::Rule;
    ctf2::Schema = ctf2_validate::Schema;
    ctf2::SchemaError = ctf2_validate::SchemaError;
    ctf2::Severity = ctf2_validate::Severity;
    ctf2::Spacing = ctf2_model::Spacing;
    ctf2::Valid = ctf2_validate::Valid;
}

fn layout_fields(it: &Layout) -> impl Iterator<Item = (FieldId, &Field)> {
    it.fields()
}

fn layout_scopes(it: &Layout) -> impl Iterator<Item = &ScopeLayout> {
    it.scopes()
}

fn scope_layout_fields(it: &ScopeLayout) -> impl ExactSizeIterator<Item = (FieldId, &Field)> {
    it.fields()
}

fn all_rules() -> impl Iterator<Item = &'static Rule> {
    rules()
}

fn fields_of_parts(part: Part) {
    match part {
        Part::Option { index, name, ranges, .. } => {
            let _: (usize, Option<Name>, Arc<RangeSet>) = (index, name, ranges);
        }
        Part::Content { ranges, .. } => drop::<Option<Arc<RangeSet>>>(ranges),
        _ => {}
    }
}

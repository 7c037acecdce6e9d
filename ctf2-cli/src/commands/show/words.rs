//! The words in which the text and the page describe a trace. Names in them are safe on a terminal and in a log.

use std::collections::HashMap;

use ctf2::diagnostics::wording::{counted, log_line};
use ctf2::layout::{Field, FieldId, Offset, Part, clipped, scope_label};
use ctf2::model::{ByteOrder, ClockOrigin, EnvironmentValue, RangeSet};
use ctf2::resolved::{Class, ClockClass, Identity, Kind, TraceClass};

pub(super) fn shown(name: &str) -> String {
    log_line(&clipped(name))
}

pub(super) fn name(identity: &Identity) -> String {
    identity.name.as_deref().map_or_else(|| "(no name)".to_owned(), shown)
}

pub(super) fn value(entry: &EnvironmentValue) -> String {
    match entry {
        EnvironmentValue::Integer(integer) => integer.to_string(),
        EnvironmentValue::String(text) => text.clone(),
    }
}

/// The tracer and its version, from the environment entries that tracers agree on.
pub(super) fn producer(trace: &TraceClass) -> Option<String> {
    let entry = |key| trace.environment.get(key).map(value);
    let name = entry("tracer_name").or_else(|| trace.identity.namespace.clone())?;
    let patch = entry("tracer_patch").or_else(|| entry("tracer_patchlevel"));
    let numbers = [entry("tracer_major"), entry("tracer_minor"), patch];
    let version = Vec::from_iter(numbers.into_iter().map_while(|it| it)).join(".");
    Some(format!("{name} {version}").trim_end().to_owned())
}

pub(super) fn clock_name(clock: &ClockClass) -> String {
    shown(clock.name.as_deref().unwrap_or(&clock.id))
}

pub(super) fn clock(clock: &ClockClass) -> String {
    let origin = match &clock.origin {
        Some(ClockOrigin::UnixEpoch) => "the Unix epoch".to_owned(),
        Some(ClockOrigin::Custom(origin)) => shown(&origin.name),
        _ => "an unknown origin".to_owned(),
    };
    let offset = match (clock.offset_from_origin.seconds.get(), clock.offset_from_origin.cycles) {
        (0, 0) => String::new(),
        (seconds, 0) => format!("{seconds} s after "),
        (seconds, cycles) => format!("{seconds} s and {} after ", counted(cycles, "cycle")),
    };
    format!("{}: {} Hz, from {offset}{origin}", clock_name(clock), clock.frequency)
}

pub(super) fn label(id: FieldId, field: &Field) -> String {
    match &field.part {
        Part::Member(name) => shown(name),
        Part::Element => "[]".to_owned(),
        Part::Option { name: Some(name), .. } => format!("<{}>", shown(name)),
        Part::Option { index, .. } => format!("<{index}>"),
        Part::Content { .. } => "?".to_owned(),
        _ => scope_label(id.scope).to_owned(),
    }
}

pub(super) fn order(class: &Class) -> &'static str {
    match class.bits().map(|bits| (bits.byte_order, bits.is_reversed())) {
        Some((ByteOrder::LittleEndian, false)) => "le",
        Some((ByteOrder::BigEndian, false)) => "be",
        Some((ByteOrder::LittleEndian, true)) => "le, mirrored",
        Some((ByteOrder::BigEndian, true)) => "be, mirrored",
        None => "",
    }
}

/// The roles of a field, and the values that select it.
pub(super) fn notes(field: &Field) -> Vec<String> {
    let selection = match &field.part {
        Part::Option { ranges: values, .. } | Part::Content { ranges: Some(values), .. } => {
            Some(format!("when {}", ranges(values)))
        }
        Part::Content { ranges: None, .. } => Some("when true".to_owned()),
        _ => None,
    };
    let never = matches!(field.part, Part::Option { is_possible: false, .. });
    let selection = selection.into_iter().chain(never.then(|| "never with this ID".to_owned()));
    let roles = field.class.roles().iter().map(|role| format!("role {role}"));
    selection.chain(roles).collect()
}

/// The words before the path of the field that `class` depends on.
pub(super) fn dependence(class: &Class) -> Option<&'static str> {
    let is_choice = matches!(class.kind, Kind::Variant(_) | Kind::Optional(_));
    class.location().map(|_| if is_choice { "chosen by" } else { "length from" })
}

/// What stands for the target of a location when that is past the limit on listed fields.
pub(super) const UNLISTED_FIELD: &str = "an unlisted field";

fn ranges(set: &RangeSet) -> String {
    const MOST_LISTED: usize = 6;
    let listed = set.0.iter().take(MOST_LISTED).map(|it| match it.lower == it.upper {
        true => it.lower.to_string(),
        false => format!("{}..{}", it.lower, it.upper),
    });
    Vec::from_iter(listed.chain((set.0.len() > MOST_LISTED).then(|| "…".to_owned()))).join(", ")
}

/// Letters for the positions that depend on data, in the order in which they are met.
#[derive(Default)]
pub(super) struct Anchors(HashMap<FieldId, usize>);

impl Anchors {
    /// Such as `96`, `A` or `A+32`.
    pub(super) fn offset(&mut self, offset: Offset) -> String {
        let Some(id) = offset.anchor else { return offset.bits.to_string() };
        let fresh = self.0.len();
        let name = letters(*self.0.entry(id).or_insert(fresh));
        if offset.bits == 0 { name } else { format!("{name}+{}", offset.bits) }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// `A` to `Z`, then `AA`.
fn letters(number: usize) -> String {
    let last = char::from(b'A' + (number % 26) as u8);
    if number < 26 { last.to_string() } else { format!("{}{last}", letters(number / 26 - 1)) }
}

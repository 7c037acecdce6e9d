//! The words in which the text and the page describe a trace. All of them are safe on a terminal.

use std::collections::HashMap;

use ctf2::diagnostics::wording::{counted, visible};
use ctf2::layout::{Bounds, Field, FieldId, Offset, Part, Size, clipped, scope_label};
use ctf2::model::{ByteOrder, ClockOrigin, Encoding, EnvironmentValue, RangeSet};
use ctf2::resolved::{Class, ClockClass, Identity, Kind, Length, Substitute, TraceClass};

pub(super) fn shown(name: &str) -> String {
    visible(&clipped(name)).to_string()
}

pub(super) fn name(identity: &Identity) -> String {
    identity.name.as_deref().map_or_else(|| "(no name)".to_owned(), shown)
}

/// The tracer and its version, from the environment entries that tracers agree on.
pub(super) fn producer(trace: &TraceClass) -> Option<String> {
    let entry = |key| match trace.environment.get(key)? {
        EnvironmentValue::Integer(integer) => Some(integer.to_string()),
        EnvironmentValue::String(text) => Some(text.clone()),
    };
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

pub(super) fn bounds(bounds: Bounds) -> String {
    match bounds {
        Bounds { min, max: None, .. } => format!("≥{min}"),
        Bounds { min, max: Some(max), .. } if min < max => format!("{min}..{max}"),
        Bounds { min, .. } => min.to_string(),
    }
}

/// Such as "96 bits (12 bytes), 24 of them padding".
pub(super) fn size(size: Size) -> String {
    let total = match size.total.exact() {
        Some(bits) if bits % 8 == 0 => format!("{bits} bits ({})", counted(bits / 8, "byte")),
        Some(bits) => counted(bits, "bit"),
        None => format!("{} bits", bounds(size.total)),
    };
    let padding = match size.padding.exact() {
        Some(0) => "no padding".to_owned(),
        _ => format!("{} of them padding", bounds(size.padding)),
    };
    let before = bounds(size.padding_before);
    match size.padding_before.exact() {
        Some(0) => format!("{total}, {padding}"),
        _ => format!("{total}, {padding}, after {before} bits that align the record"),
    }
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

pub(super) fn kind(class: &Class) -> String {
    let count = |length: &Length| match length {
        Length::Static(count) => format!("[{count}]"),
        Length::Dynamic(_) => "[]".to_owned(),
    };
    match &class.kind {
        _ if class.substitute() == Some(Substitute::Null) => "null".to_owned(),
        _ if class.substitute() == Some(Substitute::VarBool) => "varbool".to_owned(),
        _ if class.substitute() == Some(Substitute::VarBitArray) => "varbits".to_owned(),
        Kind::BitArray(bits) => format!("bits{}", bits.length),
        Kind::BitMap(bits, _) => format!("flags{}", bits.length),
        Kind::Boolean(_) => "bool".to_owned(),
        Kind::Float(bits) => format!("f{}", bits.length),
        Kind::Integer(integer) => {
            let name = match (integer.bits, integer.is_signed) {
                (Some(bits), is_signed) => {
                    format!("{}{}", if is_signed { 'i' } else { 'u' }, bits.length)
                }
                (None, is_signed) => format!("{}leb128", if is_signed { 's' } else { 'u' }),
            };
            if integer.mappings.is_empty() { name } else { format!("enum {name}") }
        }
        Kind::String(text) => {
            let name =
                if text.encoding == Encoding::Utf8 { "string" } else { text.encoding.name() };
            format!("{name}{}", text.length.as_ref().map(count).unwrap_or_default())
        }
        Kind::Blob(blob) => format!("blob{}", count(&blob.length)),
        Kind::Structure(_) => "struct".to_owned(),
        Kind::Array(array) => format!("array{}", count(&array.length)),
        Kind::Optional(_) => "optional".to_owned(),
        Kind::Variant(_) => "variant".to_owned(),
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
    let roles = field.class.roles().iter().map(|role| format!("role {role}"));
    selection.into_iter().chain(roles).collect()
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

//! Finds the [`Construct`]s of field classes on which some reader fails.

use std::sync::Arc;

use ctf2_model::{IntegerRange, RangeSet, Role, Scope};
use ctf2_tsdl::special_role;
use ctf2_validate::resolved::{
    Array, Blob, Class, Integer, Kind, Length, Member, Target, TraceClass,
};
use foldhash::HashSet;

use super::locations::{self, Surroundings};
use super::occurrences::Occurrences;
use super::padding;
use super::quirk::Construct;
use super::targets::Labels;

const SIGNED_MAX: i128 = i64::MAX as i128;

pub(super) fn scan(trace: &TraceClass, occurrences: &mut Occurrences) {
    let Some(first) = trace.data_stream_classes.first() else { return };
    let mut walk = Walk { occurrences, seen: HashSet::default(), labels: Labels::default() };
    let around = |stream, event, scope| Surroundings {
        trace,
        stream,
        event,
        scope,
        enclosing: Vec::new(),
        is_member: false,
    };
    walk.scope(around(first, None, Scope::PacketHeader));
    for stream in &trace.data_stream_classes {
        walk.scope(around(stream, None, Scope::PacketContext));
        walk.scope(around(stream, None, Scope::EventRecordHeader));
        walk.scope(around(stream, None, Scope::EventRecordCommonContext));
        for event in &stream.event_record_classes {
            walk.scope(around(stream, Some(event), Scope::EventRecordSpecificContext));
            walk.scope(around(stream, Some(event), Scope::EventRecordPayload));
        }
    }
}

struct Walk<'s> {
    occurrences: &'s mut Occurrences,
    /// A class that several places share is looked at once for each kind of scope.
    seen: HashSet<(*const Class, Scope)>,
    labels: Labels,
}

impl Walk<'_> {
    fn scope(&mut self, mut around: Surroundings) {
        let Some(root) = around.root(around.scope) else { return };
        for (index, member) in root.members().iter().enumerate() {
            if let Some(found) = special_field_trait(around.scope, index, member) {
                self.occurrences.note(found, member.site);
            }
        }
        padding::scan(root, self.occurrences);
        self.class(root, &mut around);
    }

    fn class<'a>(&mut self, class: &'a Arc<Class>, around: &mut Surroundings<'a>) {
        if Arc::strong_count(class) > 1 && !self.seen.insert((Arc::as_ptr(class), around.scope)) {
            return;
        }
        scan_class(class, around.scope, self.occurrences);
        locations::scan(class, around, self.occurrences);
        self.labels.scan(class, around, self.occurrences);
        let Kind::Structure(structure) = &class.kind else {
            for child in class.children() {
                around.is_member = false;
                self.class(child, around);
            }
            return;
        };
        for member in &structure.members {
            let has_null = member.name.contains('\0');
            self.occurrences.note_if(has_null, Construct::NullInName, member.site);
            if !member.class.roles().is_empty() {
                let name = around.tsdl_text(member.site, "name");
                let is_escaped = name.is_some_and(|it| it.strip_prefix('_') == Some(&member.name));
                self.occurrences.note_if(is_escaped, Construct::EscapedSpecialField, member.site);
            }
            around.is_member = true;
            around.enclosing.push((class, member));
            self.class(&member.class, around);
            around.enclosing.pop();
        }
    }
}

fn scan_class(class: &Class, scope: Scope, occurrences: &mut Occurrences) {
    let site = class.site;
    if let Some(bits) = class.bits() {
        occurrences.note_if(bits.length > 64, Construct::WideField, site.property("length"));
        let is_huge = bits.alignment.get() > u32::MAX.into();
        occurrences.note_if(is_huge, Construct::HugeAlignment, site.property("alignment"));
    }
    match &class.kind {
        Kind::Float(bits) => {
            occurrences.note_if(bits.length == 16, Construct::HalfFloat, site.property("length"))
        }
        Kind::BitMap(bits, flags) => {
            let is_beyond =
                |it: &IntegerRange| it.lower.get() < 0 || it.upper.get() >= bits.length.into();
            let has_any = flags.iter().flat_map(|(_, set)| &set.0).any(is_beyond);
            occurrences.note_if(has_any, Construct::FlagBeyondLength, site.property("flags"));
        }
        Kind::Integer(integer) => scan_integer(class, integer, scope, occurrences),
        Kind::Blob(Blob { length: Length::Static(0), .. }) => {
            occurrences.note(Construct::EmptyBlob, site.property("length"))
        }
        Kind::Optional(optional) => {
            let (at, target) = (site.property("selector-field-ranges"), optional.selector.target);
            match &optional.ranges {
                Some(_) if target == Target::Boolean => {
                    occurrences.note(Construct::BooleanWithRanges, at)
                }
                Some(set) => {
                    occurrences.note_if(crosses_sign(set, target), Construct::RangeAcrossSign, at)
                }
                None => {}
            }
        }
        Kind::Variant(variant) => {
            let is_signed = variant.selector.target == Target::Signed;
            let is_nested = is_signed && class.children().any(|it| has_choice(it));
            let at = site.property("selector-field-location");
            occurrences.note_if(is_nested, Construct::ChoiceInSignedVariant, at);
            for option in &variant.options {
                let at = || option.site.property("selector-field-ranges");
                occurrences.note_if(overlaps(&option.ranges), Construct::OverlapInOption, at());
                let crosses = crosses_sign(&option.ranges, variant.selector.target);
                occurrences.note_if(crosses, Construct::RangeAcrossSign, at());
            }
        }
        _ => {}
    }
}

/// Whether `class` is or holds a variant or an optional.
fn has_choice(class: &Class) -> bool {
    matches!(class.kind, Kind::Variant(_) | Kind::Optional(_))
        || class.has_location() && class.children().any(|child| has_choice(child))
}

fn scan_integer(class: &Class, integer: &Integer, scope: Scope, occurrences: &mut Occurrences) {
    let is_beyond = |it: &IntegerRange| match integer.is_signed {
        true => it.upper.get() > SIGNED_MAX,
        false => it.lower.get() < 0,
    };
    if integer.mappings.iter().flat_map(|(_, set)| &set.0).any(is_beyond) {
        occurrences.note(Construct::MappingBeyondSign, class.site.property("mappings"));
    }
    if let Some(bits) = integer.bits {
        let is_bytewise = bits.alignment.get() >= 8 && bits.length % 8 == 0;
        let is_odd = is_bytewise && bits.length < 64 && !bits.length.is_power_of_two();
        occurrences.note_if(is_odd, Construct::OddByteCount, class.site.property("length"));
    }
    if integer.bits.is_none() && !integer.roles.is_empty() {
        let is_time = integer.roles.contains(&Role::DefaultClockTimestamp);
        match scope {
            Scope::PacketContext => {
                occurrences.note(Construct::VariableLengthContextRole, class.site)
            }
            _ => occurrences.note_if(is_time, Construct::VariableLengthTimestamp, class.site),
        }
    }
}

/// Whether a range is reversed once its bounds are cast to the selector's 64-bit type.
fn crosses_sign(set: &RangeSet, selector: Target) -> bool {
    let edge = if selector == Target::Signed { SIGNED_MAX } else { -1 };
    set.0.iter().any(|range| range.lower.get() <= edge && edge < range.upper.get())
}

/// Whether two different ranges share a value.
fn overlaps(set: &RangeSet) -> bool {
    let mut ranges = set.0.clone();
    ranges.sort_unstable();
    ranges.dedup();
    ranges.windows(2).any(|pair| pair[1].lower <= pair[0].upper)
}

/// What is odd about a member of a root that has one of TSDL's special names.
fn special_field_trait(scope: Scope, index: usize, member: &Member) -> Option<Construct> {
    let role = special_role(scope, &member.name)?;
    // A reader needs these fields to recognise a packet and to find its end.
    let is_vital = matches!(role, Role::PacketTotalLength | Role::PacketContentLength)
        || (scope == Scope::PacketHeader && role != Role::DataStreamId);
    match (&member.class.kind, is_unfit(role, index, &member.class)) {
        (Kind::Integer(_), true) if &*member.name != "uuid" => Some(Construct::UnfitSpecialField),
        (_, true) if is_vital => Some(Construct::UnreadablePacketField),
        (_, true) => Some(Construct::UnfitSpecialField),
        (Kind::Integer(it), false) if is_vital && !it.mappings.is_empty() => {
            Some(Construct::LabelledPacketField)
        }
        _ => None,
    }
}

/// Whether `class`, as the member at `index` of a root, is not what TSDL wants for `role`.
fn is_unfit(role: Role, index: usize, class: &Class) -> bool {
    let unsigned_size = |class: &Class| match &class.kind {
        Kind::Integer(Integer { is_signed: false, bits: Some(bits), .. }) => Some(bits.length),
        _ => None,
    };
    match role {
        Role::PacketMagicNumber => index > 0 || unsigned_size(class) != Some(32),
        Role::MetadataStreamUuid => match &class.kind {
            Kind::Blob(Blob { length: Length::Static(16), .. }) => false,
            Kind::String(text) => !matches!(text.length, Some(Length::Static(16))),
            Kind::Array(Array { length: Length::Static(16), element, .. }) => {
                unsigned_size(element) != Some(8) || element.alignment.get() != 8
            }
            _ => true,
        },
        _ => unsigned_size(class).is_none(),
    }
}

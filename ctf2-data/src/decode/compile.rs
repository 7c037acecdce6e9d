//! From classes to plans.

use std::sync::Arc;

use ctf2_model::limits::{MAX_EMPTY_FIELDS, MAX_RECORD_FIELDS};
use ctf2_model::{Bits, RangeSet, Role, Scope};
use ctf2_validate::resolved::{Array, Class, Kind, Length, Location, Target, Text};

use super::plan::{Choice, Count, Elements, Op, Plan, Plans, RunField, Source, Step, Union, Usage};
use crate::location_targets::{Node, Visible};
use crate::roles::RoleSet;

/// Scopes that follow one another, with their root structures.
type Roots<'a> = [(Scope, &'a Option<Arc<Class>>)];

impl Plans {
    pub(crate) fn new(roots: &Roots, targets: Visible) -> Self {
        let skimming = Compiler::new(targets, false).scopes(roots);
        Self { keeping: Plan::keeping(roots, targets), skimming }
    }
}

impl Plan {
    pub(crate) fn keeping(roots: &Roots, targets: Visible) -> Self {
        Compiler::new(targets, true).scopes(roots)
    }
}

struct Compiler<'a> {
    targets: Visible<'a>,
    keeps: bool,
    /// Unset within the trial of a union's field, since trials within trials would multiply.
    tries_unions: bool,
    alignment: u64,
    ops: Vec<Op>,
    lead: u64,
    /// The position is known to lie `offset` bits past a multiple of `modulus`.
    modulus: u64,
    offset: u64,
}

impl<'a> Compiler<'a> {
    fn new(targets: Visible<'a>, keeps: bool) -> Self {
        let ops = Vec::new();
        Self {
            targets,
            keeps,
            tries_unions: true,
            alignment: 1,
            ops,
            lead: 0,
            modulus: 1,
            offset: 0,
        }
    }

    fn scopes(mut self, roots: &Roots) -> Plan {
        for (scope, root) in roots {
            if let Some(root) = root {
                self.field(root, Some(self.targets.root(*scope)));
            }
        }
        self.finish()
    }

    fn nested(&self, class: &Class, node: Option<&Node>) -> Plan {
        Self { tries_unions: self.tries_unions, ..Self::new(self.targets, self.keeps) }
            .plan(class, node)
    }

    fn plan(mut self, class: &Class, node: Option<&Node>) -> Plan {
        self.field(class, node);
        self.finish()
    }

    /// The trials keep values, since only such a plan goes on past an ill-formed string.
    fn union(&mut self, class: &Class, node: Option<&Node>) {
        let trial = || Self { tries_unions: false, ..Self::new(self.targets, true) };
        let others = class.other_union_fields().iter().map(|it| trial().plan(&it.class, node));
        let union = Union { kept: trial().plan(class, node), others: others.collect() };
        self.push(Step::Union(Box::new(union)));
    }

    fn finish(mut self) -> Plan {
        self.push(Step::End);
        Plan { alignment: self.alignment, ops: self.ops.into() }
    }

    fn field(&mut self, class: &Class, node: Option<&Node>) {
        self.align(class.alignment.get());
        if self.tries_unions && !class.other_union_fields().is_empty() {
            self.union(class, node);
        }
        let usage = usage_of(class, node);
        match &class.kind {
            Kind::Structure(structure) => {
                for member in &structure.members {
                    self.field(&member.class, node.and_then(|it| it.member(&member.name)));
                }
            }
            Kind::Array(array) => self.array(array, node),
            Kind::Optional(optional) => {
                let ranges = match (&optional.ranges, optional.selector.target) {
                    (Some(ranges), Target::Signed | Target::Unsigned) => ranges,
                    _ => &RangeSet::from(1..=u64::MAX),
                };
                self.choice(&optional.selector, [(ranges, &*optional.content)], true, node);
            }
            Kind::Variant(variant) => {
                let options = variant.options.iter().map(|it| (&*it.ranges, &*it.class));
                self.choice(&variant.selector, options, false, node);
            }
            Kind::String(Text { length, encoding, .. }) => self.push_bytes(match length {
                Some(length) => Step::String(self.count(length), *encoding),
                None => Step::NullTerminated(*encoding),
            }),
            Kind::Blob(blob) if blob.roles.contains(&Role::MetadataStreamUuid) => {
                self.push_bytes(Step::Uuid);
            }
            Kind::Blob(blob) => self.push_bytes(Step::Blob(self.count(&blob.length))),
            _ => match class.bits() {
                Some(bits) => self.fixed_length(bits, usage),
                None => self.push_bytes(Step::Leb128(usage)),
            },
        }
    }

    fn fixed_length(&mut self, bits: Bits, usage: Usage) {
        // Only a field that shares a byte with another has to mind that one's byte order.
        let is_whole = self.is_at_byte() && bits.length.is_multiple_of(8);
        if is_whole && !self.keeps && !usage.is_wanted() {
            return self.pass(bits.length);
        }
        let (length, order) = (bits.length, bits.byte_order);
        match is_whole && length <= 64 && !bits.is_reversed() {
            true if usage.is_wanted() => {
                self.push(Step::Whole { length: length as u8, order, usage })
            }
            true => self.add_to_run(RunField::new(length, order, usage.is_signed)),
            false => self.push(Step::Bits(bits, usage)),
        }
        self.advance(length);
    }

    fn add_to_run(&mut self, mut field: RunField) {
        match self.ops.last_mut() {
            Some(Op { step: Step::Run(fields, length), .. }) if self.lead == 0 => {
                field.offset = (*length / 8) as usize;
                fields.push(field);
                *length += field.length;
            }
            _ => self.push(Step::Run(vec![field], field.length)),
        }
    }

    fn array(&mut self, array: &Array, node: Option<&Node>) {
        let (count, plan) = (self.count(&array.length), self.nested(&array.element, node));
        let stride = match *plan.ops {
            [Op { lead, .. }] if lead > 0 && lead % plan.alignment == 0 => Some(lead),
            _ => None,
        };
        match (count, stride) {
            (Count::Static(length), Some(stride)) => self.pass(length.saturating_mul(stride)),
            (_, Some(stride)) => self.push_bytes(Step::Stride(count, stride)),
            (_, None) => {
                let (least_bits, weight) = (least_bits(&array.element), array.element.weight());
                self.push(Step::Array(count, Box::new(Elements { plan, least_bits, weight })));
                self.know(1);
            }
        }
    }

    fn choice<'c>(
        &mut self,
        selector: &Location,
        options: impl IntoIterator<Item = (&'c RangeSet, &'c Class)>,
        is_optional: bool,
        node: Option<&Node>,
    ) {
        if let Some(slots) = node.and_then(Node::uncertain_slots) {
            self.push(Step::Forget(slots));
        }
        let (mut ranges, mut plans) = (Vec::new(), Vec::new());
        for (set, class) in options {
            let merged = set.merged().0.into_iter();
            ranges.extend(merged.map(|it| (it.lower.get(), it.upper.get(), plans.len())));
            plans.push(self.nested(class, node));
        }
        ranges.sort_unstable();
        let selector = self.source(selector);
        self.push(Step::Choice(Box::new(Choice { selector, ranges, plans, is_optional })));
        self.know(1);
    }

    fn count(&self, length: &Length) -> Count {
        match length {
            Length::Static(length) => Count::Static(*length),
            Length::Dynamic(location) => Count::Dynamic(self.source(location)),
        }
    }

    fn source(&self, location: &Location) -> Source {
        let slot = self.targets.slot(location) as u32;
        Source { slot, is_signed: location.target == Target::Signed }
    }

    fn align(&mut self, alignment: u64) {
        if alignment <= self.modulus {
            return self.pass(self.offset.wrapping_neg() % alignment);
        }
        if self.ops.is_empty() && self.lead == 0 {
            self.alignment = alignment;
        } else {
            self.push(Step::Align(alignment));
        }
        self.know(alignment);
    }

    fn push(&mut self, step: Step) {
        self.ops.push(Op { lead: std::mem::take(&mut self.lead), step });
    }

    /// Adds a step that starts at a byte and takes some number of them.
    fn push_bytes(&mut self, step: Step) {
        self.push(step);
        self.know(8);
    }

    fn pass(&mut self, bits: u64) {
        self.lead = self.lead.saturating_add(bits);
        self.advance(bits);
    }

    fn advance(&mut self, bits: u64) {
        self.offset = self.offset.wrapping_add(bits) % self.modulus;
    }

    fn know(&mut self, alignment: u64) {
        (self.modulus, self.offset) = (alignment, 0);
    }

    fn is_at_byte(&self) -> bool {
        self.modulus >= 8 && self.offset.is_multiple_of(8)
    }
}

fn usage_of(class: &Class, node: Option<&Node>) -> Usage {
    let slot = node.and_then(Node::slot).map(|slot| slot as u32);
    match &class.kind {
        Kind::Boolean(_) => Usage { slot, is_boolean: true, ..Usage::default() },
        Kind::Integer(it) => Usage {
            slot,
            roles: RoleSet::new(&it.roles),
            is_signed: it.is_signed,
            is_boolean: false,
        },
        _ => Usage::default(),
    }
}

fn least_bits(class: &Class) -> u64 {
    let fixed = |length: &Length| if let Length::Static(length) = length { *length } else { 0 };
    let children = class.children().map(|child| least_bits(child));
    match &class.kind {
        Kind::Structure(_) => children.fold(0, u64::saturating_add),
        Kind::Array(array) => children.fold(fixed(&array.length), u64::saturating_mul),
        Kind::Variant(_) => children.min().unwrap_or(0),
        Kind::Optional(_) => 0,
        Kind::String(Text { length: Some(length), .. }) => fixed(length).saturating_mul(8),
        Kind::Blob(blob) => fixed(&blob.length).saturating_mul(8),
        _ => class.bits().map_or(8, |bits| bits.length),
    }
}

/// The most bits with which a record of these scopes surely stays within `MAX_RECORD_FIELDS`, so
/// that it may be skimmed: a class has at most one field for each bit, but for empty elements.
pub(crate) fn skimmable_bits<'a>(roots: impl Iterator<Item = &'a Arc<Class>>) -> u64 {
    let classes: u64 = roots.map(|root| root.weight()).sum();
    (MAX_RECORD_FIELDS / 2 - MAX_EMPTY_FIELDS) as u64 / classes.max(1)
}

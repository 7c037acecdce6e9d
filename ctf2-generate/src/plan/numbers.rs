//! Fields that hold one number: the caller's, or one that a role fills in.

use ctf2_model::{Bits, RangeSet, Role, Scope};
use ctf2_validate::conversion::{capacity, integer_values, within};
use ctf2_validate::resolved::{Class, Kind};

use super::{Content, Node, Planned, Planner, Source, State, refusal};
use crate::interface::{Integer, Shape, Type};
use crate::names::Names;

impl Planner<'_> {
    /// `decided` is its source if a sibling or the form of the header gives its value.
    pub(super) fn number(
        &mut self,
        class: &Class,
        name: &str,
        decided: Option<Source>,
    ) -> Planned<Node> {
        let (length, is_signed) = (length(class), is_signed(class));
        if length > 64 {
            return Err(refusal(
                class.site,
                format!("this field has {length} bits, and a tracer writes at most 64"),
            ));
        }
        let source = match (decided, self.filled(class)?) {
            (Some(source), _) | (_, Some(source)) => source,
            _ => Source::Argument(self.number_type(class, name)),
        };
        let count = self.targets.len();
        let kept = (!matches!(source, Source::State(_))).then_some(count);
        let kept = *self.targets.entry(self.path.clone()).or_insert(kept);
        let mut node = Node::number(class.bits(), class.alignment.get(), is_signed, source);
        if let Content::Number(number) = &mut node.content {
            number.kept = kept;
        }
        Ok(node)
    }

    fn filled(&self, class: &Class) -> Planned<Option<Source>> {
        const MAGIC: u64 = 0xc1fc_1fc1;
        let constant = |value: u64| match i128::from(value)
            <= *integer_values(length(class), false).end()
        {
            true => Ok(Some(Source::Constant(value.into()))),
            false => Err(refusal(class.site, format!("the ID {value} does not fit this field"))),
        };
        let is_in_packet = self.path.0 < Scope::EventRecordHeader;
        let state = match class.roles() {
            [] | [Role::DataStreamId] => return Ok(None),
            [Role::PacketMagicNumber] => return constant(MAGIC),
            [Role::DataStreamClassId] => return constant(self.stream.id.0),
            [Role::EventRecordClassId] => return constant(self.event.map_or(0, |it| it.id.0)),
            [Role::DefaultClockTimestamp] if is_in_packet => State::BeginTime,
            [Role::DefaultClockTimestamp | Role::PacketEndDefaultClockTimestamp] => State::Now,
            [Role::PacketContentLength] => State::ContentLength,
            [Role::PacketTotalLength]
            | [Role::PacketTotalLength, Role::PacketContentLength]
            | [Role::PacketContentLength, Role::PacketTotalLength] => State::TotalLength,
            [Role::PacketSequenceNumber] => State::SequenceNumber,
            [Role::DiscardedEventRecordCounterSnapshot] => State::Discarded,
            _ => {
                return Err(refusal(
                    class.site,
                    "this field has roles that ask for different values",
                ));
            }
        };
        if is_in_packet && class.bits().is_none() {
            return Err(refusal(
                class.site,
                "this field is filled in when its packet is full, so it needs a fixed length",
            ));
        }
        Ok(Some(Source::State(state)))
    }

    fn number_type(&mut self, class: &Class, name: &str) -> Type {
        let integer = Integer::holding(length(class), is_signed(class));
        let mut names = Names::without("other self");
        let shape = match &class.kind {
            Kind::Boolean(_) => return Type::Boolean,
            &Kind::Float(Bits { length: bits @ (32 | 64), .. }) => return Type::Float { bits },
            Kind::Integer(it) if !it.mappings.is_empty() => {
                let labels = it.mappings.iter().filter_map(|(label, ranges)| {
                    let first = possible(ranges, class).0.first()?.lower.get();
                    Some((names.unique(label), first))
                });
                Shape::Labels(integer, labels.collect())
            }
            Kind::BitMap(bits, flags) => {
                let mask = |set: &RangeSet| {
                    (0..bits.length).filter(|&bit| set.contains(bit)).map(|bit| 1 << bit).sum()
                };
                Shape::Flags(
                    integer,
                    flags.iter().map(|(flag, set)| (names.unique(flag), mask(set))).collect(),
                )
            }
            _ => return Type::Integer(integer),
        };
        Type::Defined(self.define(class, name, shape))
    }
}

fn length(class: &Class) -> u64 {
    class.bits().map_or(64, |bits| bits.length)
}

fn is_signed(class: &Class) -> bool {
    matches!(&class.kind, Kind::Integer(it) if it.is_signed)
}

/// The values of `set` that a field of `class` can have.
pub(super) fn possible(set: &RangeSet, class: &Class) -> RangeSet {
    within(set, capacity(Some(length(class)), is_signed(class)))
}

//! Compound fields, and the lengths and selectors that they decide or must agree with.

use ctf2_model::{Bits, Encoding, RangeSet, Role, Scope};
use ctf2_validate::conversion::{capacity, within};
use ctf2_validate::resolved::{Class, Kind, Length, Location, Optional, Target, Text, Variant};

use super::numbers::possible;
use super::{Content, Decision, Extent, Kept, Node, Planned, Planner, Selector, Source, refusal};
use crate::Language;
use crate::interface::{Integer, Named, Shape, Type};
use crate::names::Names;

impl Planner<'_> {
    /// The node of a field, and the type of what the caller gives for it. `decides` tells whether
    /// that value decides the field's own length or selector.
    pub(super) fn field(
        &mut self,
        class: &Class,
        name: &str,
        decides: bool,
    ) -> Planned<(Node, Type)> {
        if !class.other_union_fields().is_empty() {
            return Err(refusal(
                class.site,
                "the fields of this union must end together, which no argument can promise",
            ));
        }
        let (content, ty) = match &class.kind {
            Kind::Structure(_) => {
                let mut members = Vec::new();
                let node = self.members(class, &mut Names::default(), &mut members)?;
                let ty = (!members.is_empty())
                    .then(|| self.define(class, name, Shape::Structure(members)));
                (node.content, ty.map_or(Type::Nothing, Type::Defined))
            }
            Kind::String(text) => self.text(class, text, decides)?,
            Kind::Blob(_) if class.has_role(Role::MetadataStreamUuid) => {
                let bytes = self.trace.uuid.map(|it| it.0).unwrap_or_default();
                let byte = |it: u8| {
                    (
                        None,
                        Node::number(
                            Some(Bits::little_endian(8)),
                            8,
                            false,
                            Source::Constant(it.into()),
                        ),
                    )
                };
                (Content::Structure(bytes.map(byte).into()), Type::Nothing)
            }
            Kind::Blob(blob) => {
                let extent = self.extent(class, &blob.length, 1, decides)?;
                array(unit(Bits::little_endian(8)), extent)
            }
            Kind::Array(it) if matches!(it.length, Length::Static(0)) => {
                (Content::Structure(Vec::new()), Type::Nothing)
            }
            Kind::Array(it) => {
                let extent = self.extent(class, &it.length, 1, decides)?;
                array(self.sole(&it.element, &format!("{name}_item"))?, extent)
            }
            Kind::Optional(optional) => self.optional(class, optional, name, decides)?,
            Kind::Variant(variant) => self.variant(class, variant, name, decides)?,
            _ => {
                let node = self.number(class, name, None)?;
                let ty = match &node.content {
                    Content::Number(super::Number { source: Source::Argument(ty), .. }) => {
                        ty.clone()
                    }
                    _ => Type::Nothing,
                };
                (node.content, ty)
            }
        };
        Ok((Node { alignment: class.alignment.get(), content }, ty))
    }

    /// Plans a structure, and adds what the caller gives of it to `given`.
    pub(super) fn members(
        &mut self,
        structure: &Class,
        names: &mut Names,
        given: &mut Vec<Named>,
    ) -> Planned<Node> {
        Ok(Node::structure(
            structure.alignment.get(),
            self.members_but(structure, &[], names, given)?,
        ))
    }

    /// The members at the positions `left_out` become empty.
    pub(super) fn members_but(
        &mut self,
        structure: &Class,
        left_out: &[usize],
        names: &mut Names,
        given: &mut Vec<Named>,
    ) -> Planned<Vec<(Option<String>, Node)>> {
        let members = structure.members();
        // For each length or selector that a sibling decides, that sibling; and the reverse.
        let (mut deciders, mut decided) = (vec![false; members.len()], vec![None; members.len()]);
        for (position, member) in
            members.iter().enumerate().filter(|(it, _)| !left_out.contains(it))
        {
            let target = self
                .decidable(structure, &member.class)
                .filter(|&it| !deciders[it] && !left_out.contains(&it));
            target.inspect(|&it| (deciders[it], decided[position]) = (true, Some(it)));
        }
        let mut nodes: Vec<(Option<String>, Node)> = Vec::new();
        for (position, member) in members.iter().enumerate() {
            self.path.1.push(member.name.clone());
            let planned = match (left_out.contains(&position), deciders[position]) {
                (true, _) => Ok((Node::structure(1, Vec::new()), Type::Nothing)),
                (_, true) => self
                    .number(&member.class, &member.name, Some(Source::Constant(0)))
                    .map(|it| (it, Type::Nothing)),
                _ => self.field(&member.class, &member.name, decided[position].is_some()),
            };
            self.path.1.pop();
            let (node, ty) = planned?;
            let name = (ty != Type::Nothing)
                .then(|| names.variable(&member.name, matches!(ty, Type::Slice(_) | Type::Text)));
            if let (Some(target), Some(name)) = (decided[position], &name)
                && let Content::Number(number) = &mut nodes[target].1.content
            {
                number.source = Source::Sibling(
                    name.clone(),
                    decision(&member.class, &node, &members[target].class),
                );
            }
            given.extend(name.clone().map(|name| (name, ty)));
            nodes.push((name, node));
        }
        Ok(nodes)
    }

    /// The position in `structure` of the length or selector of `class`, if the value of that decides it.
    fn decidable(&self, structure: &Class, class: &Class) -> Option<usize> {
        let (location, Kind::Structure(members)) = (class.location()?, &structure.kind) else {
            return None;
        };
        let (name, outer) = location.path.split_last()?;
        let position = members
            .position(name)
            .filter(|_| location.scope == self.path.0 && outer == self.path.1)?;
        let target = &members.members[position].class;
        let is_one_value =
            |set: &RangeSet| matches!(possible(set, target).0[..], [it] if it.lower == it.upper);
        let is_decided = match &class.kind {
            Kind::Variant(variant) => variant.options.iter().all(|it| is_one_value(&it.ranges)),
            Kind::Optional(_) => location.target == Target::Boolean,
            _ => true,
        };
        let is_plain =
            matches!(target.kind, Kind::Integer(_) | Kind::Boolean(_)) && target.roles().is_empty();
        // Records may need a length in the packet too, so the caller gives that.
        (is_decided && is_plain && location.scope >= Scope::EventRecordHeader).then_some(position)
    }

    /// Plans an element, an option or the content of an optional, whose value has no name. In C a
    /// slice is two values, so it needs a structure there.
    fn sole(&mut self, class: &Class, name: &str) -> Planned<(Node, Type)> {
        let (node, ty) = self.field(class, name, false)?;
        if self.language != Language::C || !matches!(ty, Type::Slice(_)) {
            return Ok((node, ty));
        }
        let holder = self.define(class, name, Shape::Structure(vec![("items".into(), ty)]));
        Ok((
            Node::structure(node.alignment, vec![(Some("items".into()), node)]),
            Type::Defined(holder),
        ))
    }

    pub(super) fn define(&mut self, class: &Class, name: &str, shape: Shape) -> usize {
        let alias =
            class.alias.as_deref().map(|it| it.split_once(' ').map_or(it, |(_, name)| name));
        let name = alias.map_or_else(|| format!("{}_{name}", self.owner), str::to_owned);
        self.definitions.add(&name, shape)
    }

    fn text(&mut self, class: &Class, text: &Text, decides: bool) -> Planned<(Content, Type)> {
        let unit_bytes = text.encoding.code_unit_bytes() as u64;
        let extent = match &text.length {
            Some(length) => self.extent(class, length, unit_bytes, decides)?,
            None => Extent::Terminated,
        };
        let bits = match text.encoding {
            Encoding::Utf8 => return Ok((Content::Text(extent), Type::Text)),
            Encoding::Utf16Be | Encoding::Utf32Be => Bits::big_endian(8 * unit_bytes),
            _ => Bits::little_endian(8 * unit_bytes),
        };
        match extent {
            Extent::Static(0) => Ok((Content::Structure(Vec::new()), Type::Nothing)),
            Extent::Static(bytes) if bytes % unit_bytes != 0 => {
                Err(refusal(class.site, "this text ends within a code unit"))
            }
            Extent::Static(bytes) => Ok(array(unit(bits), Extent::Static(bytes / unit_bytes))),
            _ => Ok(array(unit(bits), extent)),
        }
    }

    fn extent(
        &mut self,
        class: &Class,
        length: &Length,
        scale: u64,
        decides: bool,
    ) -> Planned<Extent> {
        Ok(match length {
            Length::Static(count) => Extent::Static(*count),
            Length::Dynamic(_) if decides => Extent::Free,
            Length::Dynamic(location) => Extent::Agreed(self.keep(class, location)?, scale),
        })
    }

    fn optional(
        &mut self,
        class: &Class,
        optional: &Optional,
        name: &str,
        decides: bool,
    ) -> Planned<(Content, Type)> {
        let location = &optional.selector;
        let ranges = optional.ranges.as_deref().filter(|_| location.target != Target::Boolean);
        let selector = (!decides).then(|| self.selector(class, location, ranges)).transpose()?;
        let (content, ty) = self.sole(&optional.content, name)?;
        let has_value = ty != Type::Nothing;
        Ok((
            Content::Optional { content: content.into(), selector, has_value },
            Type::Optional(ty.into()),
        ))
    }

    fn variant(
        &mut self,
        class: &Class,
        variant: &Variant,
        name: &str,
        decides: bool,
    ) -> Planned<(Content, Type)> {
        let (mut names, mut options, mut types) = (Names::without("self"), Vec::new(), Vec::new());
        for (index, option) in variant.options.iter().enumerate() {
            let own =
                option.name.as_deref().map_or_else(|| format!("option_{index}"), str::to_owned);
            let selector = (!decides)
                .then(|| self.selector(class, &variant.selector, Some(&option.ranges)))
                .transpose()?;
            let (node, ty) = self.sole(&option.class, &format!("{name}_{own}"))?;
            types.push((names.variable(&own, false), ty));
            options.push((selector, node));
        }
        let definition = self.define(class, name, Shape::Choice(types));
        Ok((Content::Variant { definition, options }, Type::Defined(definition)))
    }

    /// With no `ranges`, the selector is a boolean.
    fn selector(
        &mut self,
        class: &Class,
        location: &Location,
        ranges: Option<&RangeSet>,
    ) -> Planned<Selector> {
        let bounds = capacity(None, location.target == Target::Signed);
        let ranges = ranges.map_or_else(|| RangeSet::from(1..=1_u64), |it| within(it, bounds));
        Ok(Selector { kept: self.keep(class, location)?, ranges })
    }

    /// Has the value of the field at `location` kept, for `class` to agree with.
    fn keep(&mut self, class: &Class, location: &Location) -> Planned<Kept> {
        let path = (location.scope, location.path.clone());
        if !self.targets.contains_key(&path)
            && let Some((name, ty)) = self.packet_numbers.get(&path)
        {
            self.kept_from_packet.push((self.targets.len(), name.clone(), ty.clone()));
            self.targets.insert(path.clone(), Some(self.targets.len()));
        }
        let reason = match self.targets.get(&path) {
            _ if location.may_be_absent => "may be absent",
            Some(&Some(kept)) => return Ok(self.kept.replace(kept).unwrap_or(kept)),
            None if location.scope < Scope::EventRecordHeader => {
                "is in the packet, and is not one of the caller's plain members there"
            }
            _ => "is one that the tracer fills in",
        };
        Err(refusal(
            class.site,
            format!("the field that gives this one's length or selects it {reason}"),
        ))
    }
}

/// A byte of a BLOB, or a code unit of a text.
fn unit(bits: Bits) -> (Node, Type) {
    let ty = Type::Integer(Integer::holding(bits.length, false));
    (Node::number(Some(bits), 8, false, Source::Argument(ty.clone())), ty)
}

fn array((element, ty): (Node, Type), extent: Extent) -> (Content, Type) {
    let has_values = ty != Type::Nothing;
    let ty = match extent {
        Extent::Static(0) => return (Content::Structure(Vec::new()), Type::Nothing),
        Extent::Static(_) if !has_values => Type::Nothing,
        Extent::Static(count) => Type::Array(ty.into(), count),
        _ => Type::Slice(ty.into()),
    };
    (Content::Array { element: element.into(), extent, has_values }, ty)
}

/// How the value of `class`, whose node is `node`, decides that of `target`.
fn decision(class: &Class, node: &Node, target: &Class) -> Decision {
    match (&class.kind, &node.content) {
        (_, Content::Text(_)) => Decision::TextLength,
        (Kind::String(text), _) => Decision::Length(text.encoding.code_unit_bytes() as u64),
        (Kind::Optional(_), _) => Decision::Presence,
        (Kind::Variant(variant), &Content::Variant { definition, .. }) => {
            let values = variant.options.iter().flat_map(|it| possible(&it.ranges, target).0);
            Decision::Choice(definition, values.map(|it| it.lower.get()).collect())
        }
        _ => Decision::Length(1),
    }
}

//! Follows a dotted path through structures and variants (§7.3.2).

use std::cmp::Ordering;

use ctf2_diagnostics::Span;
use ctf2_model::{PathElement, Scope};
use foldhash::HashSet;

use super::Lowerer;
use crate::syntax::tree::Name;
use crate::types::{FieldsId, TypeId, TypeKind};

/// One name of a path.
#[derive(Clone, Copy)]
pub(super) struct Step<'d> {
    pub(super) name: &'d str,
    pub(super) span: Span,
}

/// The names of `path`, each with its own span, or that of the whole path if it has spaces.
pub(super) fn steps<'d>(path: &'d Name) -> Vec<Step<'d>> {
    let is_verbatim = path.text.len() == path.span.range().len();
    let mut start = path.span.range().start;
    let step = |name: &'d str| {
        let span = if is_verbatim { Span::new(start, start + name.len()) } else { path.span };
        start += name.len() + 1;
        Step { name, span }
    };
    path.text.split('.').map(step).collect()
}

/// The fields that a path leads to: several, if it passes through a variant.
pub(super) struct Target {
    pub(super) origin: Option<Scope>,
    pub(super) path: Vec<PathElement>,
    /// The type of each field, and the span of the field's name.
    pub(super) fields: Vec<(TypeId, Span)>,
}

impl Target {
    pub(super) fn new(path: Vec<PathElement>, ty: TypeId, span: Span) -> Self {
        Self { origin: None, path, fields: vec![(ty, span)] }
    }
}

/// Why a path does not resolve to a field.
pub(super) enum Fault<'d> {
    NoMember(Step<'d>, FieldsId),
    /// The member exists, at this span of this structure, but is decoded later.
    Later(Step<'d>, Span, FieldsId),
    /// The path ends at the sequence or variant itself, or at a field that contains it.
    Itself,
    /// The step looks for a member in a field of this type, which is not a structure.
    NoStructure(Step<'d>, TypeId),
    /// A consequence of an error that was reported.
    Reported,
}

impl<'d> Lowerer<'d, '_> {
    /// Follows `steps` from the structure that is open at `frame`.
    pub(super) fn follow_from_frame(
        &mut self,
        mut frame: usize,
        mut steps: &[Step<'d>],
    ) -> Result<Target, Fault<'d>> {
        let mut path = Vec::new();
        loop {
            let (Some(open), Some((&step, rest))) = (self.frames.get(frame), steps.split_first())
            else {
                return Err(Fault::Itself);
            };
            let table = &self.types[open.fields].table;
            let position = table.position(step.name).ok_or(Fault::NoMember(step, open.fields))?;
            let (name, field) = &table.entries()[position];
            path.push(field.unescaped(name).into());
            match position.cmp(&open.current) {
                Ordering::Less => {
                    return self.descend(Target::new(path, field.ty, name.span), rest);
                }
                Ordering::Greater => return Err(Fault::Later(step, name.span, open.fields)),
                Ordering::Equal => (frame, steps) = (frame + 1, rest),
            }
            // The path may name the current option of a variant, or leave it out.
            while let Some(open) = self.frames.get(frame).filter(|open| open.is_variant) {
                let (option, _) = &self.types[open.fields].table.entries()[open.current];
                if steps.len() > 1 && steps[0].name == option.text {
                    steps = &steps[1..];
                }
                frame += 1;
            }
        }
    }

    /// Follows `steps` into fields that have been decoded.
    pub(super) fn descend(
        &mut self,
        mut target: Target,
        steps: &[Step<'d>],
    ) -> Result<Target, Fault<'d>> {
        for (index, &step) in steps.iter().enumerate() {
            if let Some(option) = self.named_option(&target, step, index + 1 == steps.len()) {
                target.fields = vec![option];
                continue;
            }
            let holders = self.through_variants(target.fields, step.span)?;
            let member = |&(ty, _): &(TypeId, Span)| match self.types[ty].kind {
                TypeKind::Struct { members, .. } => self.types[members].table.get(step.name),
                _ => None,
            };
            let Some((name, field)) = holders.iter().find_map(member) else {
                return Err(self.dead_end(&holders, step));
            };
            target.path.push(field.unescaped(name).into());
            let members = holders.iter().filter_map(member);
            target.fields = members.map(|(name, field)| (field.ty, name.span)).collect();
        }
        let span = target.fields.first().map(|&(_, span)| span).unwrap_or_default();
        target.fields = self.through_variants(target.fields, span)?;
        Ok(target)
    }

    /// The option that `step` names, as in `variant.option.length`.
    fn named_option(&self, target: &Target, step: Step, is_last: bool) -> Option<(TypeId, Span)> {
        let [(ty, _)] = target.fields[..] else { return None };
        let TypeKind::Variant { options, .. } = self.types[ty].kind else { return None };
        let (name, option) = self.types[options].table.get(step.name)?;
        let must_be_member =
            is_last && matches!(self.types[option.ty].kind, TypeKind::Struct { .. });
        (!must_be_member).then_some((option.ty, name.span))
    }

    /// Replaces each variant by its options, and keeps one field of each type.
    fn through_variants(
        &mut self,
        fields: Vec<(TypeId, Span)>,
        span: Span,
    ) -> Result<Vec<(TypeId, Span)>, Fault<'d>> {
        if let [(only, _)] = fields[..]
            && !matches!(self.types[only].kind, TypeKind::Variant { .. } | TypeKind::Broken)
        {
            return Ok(fields);
        }
        let (mut pending, mut leaves, mut seen) = (fields, Vec::new(), HashSet::default());
        pending.reverse();
        while let Some((ty, place)) = pending.pop() {
            match self.types[ty].kind {
                _ if !self.spend(1, span) => return Err(Fault::Reported),
                _ if !seen.insert(ty) => {}
                TypeKind::Broken => return Err(Fault::Reported),
                TypeKind::Variant { options, .. } => {
                    let options = self.types[options].table.entries().iter().rev();
                    pending.extend(options.map(|(name, option)| (option.ty, name.span)));
                }
                _ => leaves.push((ty, place)),
            }
        }
        // A variant with no option is reported where it is lowered, so do not report it here.
        if leaves.is_empty() { Err(Fault::Reported) } else { Ok(leaves) }
    }

    fn dead_end(&self, holders: &[(TypeId, Span)], step: Step<'d>) -> Fault<'d> {
        let structure = holders.iter().find_map(|&(ty, _)| match self.types[ty].kind {
            TypeKind::Struct { members, .. } => Some(members),
            _ => None,
        });
        match (structure, holders.first()) {
            (Some(members), _) => Fault::NoMember(step, members),
            (None, Some(&(ty, _))) => Fault::NoStructure(step, ty),
            (None, None) => Fault::Reported,
        }
    }
}

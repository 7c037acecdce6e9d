//! The field lookup mechanism of the proposal.

use ctf2_diagnostics::Site;

use super::WRAPPED_NAME;
use crate::proposal::bound::{Fields, Kind, Name, Type, Union};

/// A type that holds the current one, and the index of the child that leads there.
#[derive(Clone, Copy)]
pub(super) struct Frame<'t> {
    pub(super) holder: &'t Type<'t>,
    pub(super) index: usize,
}

impl<'t> Frame<'t> {
    pub(super) fn child(self) -> &'t Type<'t> {
        match &self.holder.kind {
            Kind::Struct(fields) | Kind::Union(Union { fields, .. }) => fields.type_at(self.index),
            Kind::Variant(it) => it.choices.type_at(self.index),
            Kind::Array(_, element) => element,
            _ => unreachable!("only a type that holds others gets a frame"),
        }
    }

    /// The member by which the ratified form takes this step, if it takes it in a structure.
    pub(super) fn member(self) -> Option<&'t str> {
        match &self.holder.kind {
            Kind::Struct(fields) => Some(fields.entries[self.index].0.text),
            Kind::Variant(it) => it.wraps(self.child()).then_some(WRAPPED_NAME),
            Kind::Union(it) if self.index == it.kept => None,
            _ => self.child().needs_padding().then_some(WRAPPED_NAME),
        }
    }
}

/// A field that a path leads to.
pub(super) struct Target<'t> {
    pub(super) field_type: &'t Type<'t>,
    /// The way there in the ratified form.
    pub(super) members: Vec<&'t str>,
    /// The field on the way that a union does not keep.
    pub(super) dropped: Option<&'t Name<'t>>,
    /// The innermost choice on the way.
    pub(super) choice: Option<&'t Name<'t>>,
}

/// Why a path leads nowhere.
pub(super) enum Miss<'t> {
    NoField(&'t Name<'t>, &'t Fields<'t>),
    /// The field is decoded after the one that needs it.
    Later(&'t Name<'t>, Site),
    Itself,
    /// A name follows an array, a sequence or a scalar.
    CannotEnter(&'t Name<'t>, &'t Type<'t>),
}

/// All that a path leads to. Through a variant, that is something for each choice.
#[derive(Default)]
pub(super) struct Search<'t> {
    pub(super) targets: Vec<Target<'t>>,
    /// With the innermost choice on the way.
    pub(super) misses: Vec<(Miss<'t>, Option<&'t Name<'t>>)>,
    /// Whether it met something that has an error, and so might have led anywhere.
    pub(super) is_uncertain: bool,
    /// Whether it met a field of an unknown kind, which is no error.
    pub(super) met_foreign_kind: bool,
    /// How many more choices it may try.
    pub(super) budget: usize,
    /// How many of the first steps it shared with the way to the field that has the path.
    pub(super) shared_steps: usize,
    frames: Vec<Frame<'t>>,
}

impl<'t> Search<'t> {
    pub(super) fn new(budget: usize) -> Self {
        Self { budget, ..Self::default() }
    }

    /// Follows `names` from `field_type`. If that holds or is the field that needs the target,
    /// `open` is the way down to that field.
    pub(super) fn enter(
        &mut self,
        field_type: &'t Type<'t>,
        names: &'t [Name<'t>],
        open: Option<&[Frame<'t>]>,
    ) {
        let holder = field_type.unaliased();
        let current = open.and_then(<[_]>::first).map(|frame| frame.index);
        match (&holder.kind, holder.fields(), names) {
            (Kind::Broken, ..) => self.is_uncertain = true,
            (Kind::Foreign, ..) => self.met_foreign_kind = true,
            _ if open.is_some_and(<[_]>::is_empty) => self.miss(Miss::Itself),
            (Kind::Variant(variant), ..) => {
                self.is_uncertain |=
                    variant.choices.is_partial || variant.choices.entries.is_empty();
                for index in current.map_or(0..variant.choices.entries.len(), |it| it..it + 1) {
                    let Some(left) = self.budget.checked_sub(1) else {
                        return self.is_uncertain = true;
                    };
                    self.budget = left;
                    self.descend(Frame { holder, index }, names, open);
                }
            }
            (Kind::Array(..), ..) if current.is_some() => {
                self.descend(Frame { holder, index: 0 }, names, open);
            }
            (_, _, []) => self.arrive(holder),
            (_, Some(fields), [name, rest @ ..]) => match fields.position(name.text) {
                Some(index) if current.is_some_and(|it| it < index) => {
                    self.miss(Miss::Later(name, fields.entries[index].0.site));
                }
                Some(index) => self.descend(Frame { holder, index }, rest, open),
                None if fields.is_partial => self.is_uncertain = true,
                None => self.miss(Miss::NoField(name, fields)),
            },
            (_, None, [name, ..]) => self.miss(Miss::CannotEnter(name, holder)),
        }
    }

    fn descend(&mut self, frame: Frame<'t>, names: &'t [Name<'t>], open: Option<&[Frame<'t>]>) {
        let open =
            open.and_then(<[_]>::split_first).filter(|(first, _)| first.index == frame.index);
        self.frames.push(frame);
        if open.is_some() {
            self.shared_steps = self.frames.len();
        }
        self.enter(frame.child(), names, open.map(|(_, rest)| rest));
        self.frames.pop();
    }

    fn arrive(&mut self, field_type: &'t Type<'t>) {
        let dropped =
            self.frames.iter().skip(self.shared_steps).find_map(|frame| match &frame.holder.kind {
                Kind::Union(it) if it.kept != frame.index => {
                    Some(&it.fields.entries[frame.index].0)
                }
                _ => None,
            });
        let members = self.frames.iter().filter_map(|frame| frame.member()).collect();
        self.targets.push(Target { field_type, members, dropped, choice: self.choice() });
    }

    fn miss(&mut self, miss: Miss<'t>) {
        const ENOUGH_TO_EXPLAIN: usize = 16;
        if self.misses.len() < ENOUGH_TO_EXPLAIN {
            self.misses.push((miss, self.choice()));
        }
    }

    fn choice(&self) -> Option<&'t Name<'t>> {
        self.frames.iter().rev().find_map(|frame| match &frame.holder.kind {
            Kind::Variant(it) => Some(&it.choices.entries[frame.index].0),
            _ => None,
        })
    }
}

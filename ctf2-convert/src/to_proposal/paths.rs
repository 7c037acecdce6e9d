//! The first walk over the classes: locations become field paths, and roles become tags.
//!
//! It comes before any field type is made because a variant may add labels to an earlier field.

use std::collections::VecDeque;

use ctf2_diagnostics::Findings;
use ctf2_diagnostics::wording::quoted;
use ctf2_model::limits::MAX_ALIAS_EXPANSION;
use ctf2_model::proposal::{AbsolutePath, FieldPath};
use ctf2_model::{RangeSet, Role, Scope};
use ctf2_validate::conversion::{capacity, complement};
use ctf2_validate::front_end::limit_exceeded;
use ctf2_validate::resolved::{self, Class, Kind, Location, Optional};
use foldhash::HashSet;

use super::labels::Labels;
use super::targets::{Frame, Root, Target, names, targets, union_names, unwrapped};
use crate::loss::not_in_proposal;

/// What the second walk needs for a class that has a location.
pub(super) struct Dependent {
    pub(super) path: FieldPath,
    /// The name of each choice, if the class becomes a variant.
    pub(super) choices: Vec<String>,
}

#[derive(Default)]
pub(super) struct Plan<'a> {
    pub(super) labels: Labels,
    /// In the order of the walk.
    pub(super) dependents: VecDeque<Dependent>,
    /// The latest root of each scope.
    roots: [Option<Root<'a>>; Scope::ALL.len()],
    /// How many options the paths of tags have tried. Each tries all those of a variant on its way.
    options_tried: usize,
}

impl<'a> Plan<'a> {
    /// Plans the next scope in decoding order, and gives the paths to its roles.
    pub(super) fn add(
        &mut self,
        root: Root<'a>,
        findings: &mut Findings,
    ) -> Vec<(Role, AbsolutePath)> {
        self.roots[root.scope as usize] = Some(root);
        let (frames, roles, seen) = Default::default();
        let mut walk = Walk { plan: self, root, findings, frames, roles, seen };
        walk.visit(root.class);
        walk.roles
    }
}

struct Walk<'p, 'a> {
    plan: &'p mut Plan<'a>,
    root: Root<'a>,
    findings: &'p mut Findings,
    frames: Vec<Frame<'a>>,
    roles: Vec<(Role, AbsolutePath)>,
    seen: HashSet<(Role, Vec<String>)>,
}

impl<'a> Walk<'_, 'a> {
    fn visit(&mut self, class: &'a Class) {
        let may_have_roles = self.root.scope <= Scope::EventRecordHeader;
        if !may_have_roles && !class.has_location() {
            return;
        }
        class.roles().iter().for_each(|&role| self.tag(class, role));
        if let Some(location) = class.location() {
            let dependent = self.dependent(class, location);
            self.plan.dependents.push_back(dependent);
        }
        for (index, child) in class.children().enumerate() {
            self.frames.push((class, index));
            self.visit(child);
            self.frames.pop();
        }
    }

    fn tag(&mut self, class: &Class, role: Role) {
        let path = names(&self.frames, class);
        let what = format!("the role `{role}` of {}", quoted(&path.join(".")));
        if self.frames.iter().any(|(holder, _)| matches!(holder.kind, Kind::Array(_))) {
            let finding = not_in_proposal(what, "the path of a tag cannot enter an array");
            return self.findings.push(finding.at(class.site));
        }
        if self.plan.options_tried > MAX_ALIAS_EXPANSION || !self.seen.insert((role, path.clone()))
        {
            return;
        }
        let members = self.frames.iter().filter_map(|(holder, index)| holder.members().get(*index));
        let members: Vec<_> = members.map(|member| member.name.clone()).collect();
        let would_gain_it = |other: &Class| match (&other.kind, &class.kind) {
            (Kind::Integer(other), Kind::Integer(_)) => !other.is_signed,
            (other, own) => matches!((other, own), (Kind::Blob(_), Kind::Blob(_))),
        };
        let (others, options_tried) = targets(self.root, &members, &[]);
        self.plan.options_tried += options_tried;
        if self.plan.options_tried > MAX_ALIAS_EXPANSION {
            let what = "the paths of tags go through too many options of variants";
            let finding = limit_exceeded(what, "MAX_ALIAS_EXPANSION", MAX_ALIAS_EXPANSION);
            return self.findings.push(finding.at(class.site));
        }
        let mut others = others.iter().map(|target| target.class);
        if let Some(other) = others.find(|it| would_gain_it(it) && !it.roles().contains(&role)) {
            let why = "a tag marks the field at its path in every choice of a variant";
            let finding = not_in_proposal(what, why).at(class.site);
            self.findings.push(finding.related(other.site, "this one has no such role"));
        }
        self.roles.push((role, AbsolutePath::new(self.root.scope, path)));
    }

    fn dependent(&mut self, class: &Class, location: &Location) -> Dependent {
        let is_local = location.scope == self.root.scope;
        let open = if is_local { &self.frames[..] } else { &[] };
        let root = self.plan.roots[location.scope as usize];
        let targets = root.map(|root| targets(root, &location.path, open).0).unwrap_or_default();

        let whole = targets.first().map(|it| names(&it.frames, it.class)).unwrap_or_default();
        let relative = targets.first().filter(|_| is_local).and_then(|it| self.relative(it));
        let path = relative
            .map_or_else(|| AbsolutePath::new(location.scope, whole).into(), FieldPath::Relative);

        let choices = match &class.kind {
            Kind::Variant(variant) => {
                let options = variant.options.iter().map(|it| (it.name.as_deref(), &*it.ranges));
                self.plan.labels.name_choices(&targets, options)
            }
            Kind::Optional(optional) => {
                let sides = sides(optional, &targets);
                let sides = sides.iter().filter(|(_, ranges)| !ranges.0.is_empty());
                self.plan.labels.name_choices(&targets, sides.map(|(name, it)| (Some(*name), it)))
            }
            _ => Vec::new(),
        };
        Dependent { path, choices }
    }

    /// The names that the outward search follows to `target`, unless a nearer field would be found.
    fn relative(&self, target: &Target<'_>) -> Option<Vec<String>> {
        let fork =
            self.frames.iter().zip(&target.frames).position(|(own, other)| own.1 != other.1)?;
        let mut path = names(&target.frames[fork..], target.class);
        path.drain(..union_names(target.frames[fork].0).len());
        let first = path.first()?;
        let hides = |&(holder, index): &Frame<'_>| match &holder.kind {
            Kind::Structure(it) if unwrapped(holder).is_none() => {
                it.position(first).is_some_and(|at| at < index)
            }
            _ => false,
        };
        (!self.frames[fork + 1..].iter().any(hides)).then_some(path)
    }
}

/// The labels for the selector values with which the content is there, and is not.
fn sides(optional: &Optional, targets: &[Target<'_>]) -> [(&'static str, RangeSet); 2] {
    let sizes = targets.iter().map(|target| target.class.bits().map_or(64, |bits| bits.length));
    let bounds = capacity(sizes.max(), optional.selector.target == resolved::Target::Signed);
    let is_boolean = optional.selector.target == resolved::Target::Boolean;
    match optional.ranges.as_deref().filter(|_| !is_boolean) {
        Some(ranges) => [("present", ranges.clone()), ("absent", complement(ranges, bounds))],
        None => [("true", complement(&(0..=0).into(), bounds)), ("false", (0..=0).into())],
    }
}

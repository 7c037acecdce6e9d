//! Binds the field locations of a scope. What lies in an alias is copied for each use.

use std::sync::Arc;

use ctf2_diagnostics::Site;
use ctf2_model::Scope;

use super::Lost;
use super::path::{Enclosing, Walk};
use super::properties::{LENGTH_LOCATION, SELECTOR_LOCATION};
use super::reporter::Reporter;
use super::selectors::Dependent;
use super::surroundings::Surroundings;
use crate::resolved::{Array, Blob, Class, Kind, Length, Location, Structure, Target, Text};

pub(super) struct Binder<'a> {
    pub(super) reporter: &'a mut Reporter,
    pub(super) around: &'a mut Surroundings,
    pub(super) scope: Scope,
}

impl Binder<'_> {
    /// Binds the locations in `class`. `used` is the innermost enclosing site in this fragment.
    pub(super) fn bind(
        &mut self,
        class: &mut Arc<Class>,
        enclosing: Option<&Enclosing>,
        used: Site,
    ) {
        if !class.facts.has_location {
            return;
        }
        if class.other_union_fields.is_some()
            && let Some(fields) =
                Arc::make_mut(class).other_union_fields.as_mut().map(Arc::make_mut)
        {
            fields.iter_mut().for_each(|it| self.bind(&mut it.class, enclosing, used.max(it.site)));
            fields.retain(|it| it.class.is_bound());
        }
        let bound = class
            .location()
            .zip(enclosing)
            .and_then(|(location, enclosing)| self.locate(class, location, enclosing, used));
        let (location, inner) = match &mut Arc::make_mut(class).kind {
            Kind::Structure(structure) => return self.bind_members(structure, enclosing, used),
            Kind::String(Text { length: Some(length), .. }) | Kind::Blob(Blob { length, .. }) => {
                (length.location_mut(), None)
            }
            Kind::Array(Array { length, element, .. }) => (length.location_mut(), Some(element)),
            Kind::Optional(optional) => {
                (Some(&mut *optional.selector), Some(&mut optional.content))
            }
            Kind::Variant(variant) => {
                for option in &mut variant.options {
                    self.bind(&mut option.class, enclosing, used.max(option.site));
                }
                (Some(&mut *variant.selector), None)
            }
            _ => return,
        };
        if let Some((location, bound)) = location.zip(bound) {
            *location = bound;
        }
        if let Some(inner) = inner {
            self.bind(inner, enclosing, used);
        }
    }

    fn bind_members(&mut self, structure: &mut Structure, parent: Option<&Enclosing>, used: Site) {
        let Structure { members, index, .. } = structure;
        for position in 0..members.len() {
            let (earlier, [member, later @ ..]) = members.split_at_mut(position) else { break };
            let depth = parent.map_or(0, |parent| parent.depth + 1);
            let index = index.as_deref();
            let enclosing = Enclosing { earlier, name: &member.name, later, index, parent, depth };
            self.bind(&mut member.class, Some(&enclosing), used.max(member.site));
        }
    }

    fn locate(
        &mut self,
        class: &Class,
        location: &Location,
        enclosing: &Enclosing,
        used: Site,
    ) -> Option<Location> {
        let is_selector = matches!(class.kind, Kind::Optional(_) | Kind::Variant(_));
        let key = if is_selector { SELECTOR_LOCATION } else { LENGTH_LOCATION };
        let mut dependent = Dependent { reporter: self.reporter, class, key, used };
        let walk = Walk::new(&location.written, self.scope, enclosing, self.around, &mut dependent);
        let bound = walk.and_then(Walk::finish).and_then(|found| {
            let target = dependent.check_targets(&found)?;
            // The proposal lets some options of a variant hold a non-integer at this path.
            let is_misfit =
                |it: &&Class| target != Target::Boolean && !matches!(it.kind, Kind::Integer(_));
            let (scope, may_be_absent) =
                (found.scope, found.may_be_absent || found.targets.iter().any(is_misfit));
            let (path, written) = (found.path, location.written.clone());
            Some(Location { scope, path, target, may_be_absent, written })
        });
        match bound.as_ref().filter(|_| is_selector).map(|it| (it.scope, &it.path)) {
            Some((Scope::PacketHeader, path)) => {
                self.around.packet_header_selectors.push(path.clone());
            }
            Some((Scope::EventRecordHeader, path)) => {
                self.around.event_record_header_selectors.push(path.clone());
            }
            None if is_selector => self.reporter.lose(Lost::Selector),
            _ => {}
        }
        bound
    }
}

impl Length {
    fn location_mut(&mut self) -> Option<&mut Location> {
        match self {
            Self::Static(_) => None,
            Self::Dynamic(location) => Some(location),
        }
    }
}

//! A named type that is used more than once becomes a field class alias, where its meaning allows.

use ctf2_diagnostics::Span;
use ctf2_model::{FieldClass, FieldClassAlias};
use ctf2_validate::front_end::SpanNode;

use super::Lowerer;
use super::place::Place;
use super::special_fields::has_special_fields;
use crate::types::TypeId;

impl<'d> Lowerer<'d, '_> {
    /// The class for a use of a shared type: an alias, unless this use is unlike the first.
    pub(super) fn shared_class(&mut self, ty: TypeId, place: Place<'d>) -> FieldClass {
        let may_take_roles =
            self.scope.is_some_and(has_special_fields) && self.types[ty].extent.depth > 1;
        if !may_take_roles && let Some(name) = self.aliases.plain.get(&ty) {
            return FieldClass::Alias(name.clone());
        }
        let node = self.session.spans().add(place.parent, place.property, self.types[ty].span);
        self.place_labels(ty, node);
        let outer = self.independent_of.replace(self.frames.len());
        let class = self.expand(ty, place, node);
        let is_plain = self.independent_of == Some(self.frames.len());
        self.independent_of = self.independent_of.min(outer);
        self.alias_for(ty, class, is_plain, node)
    }

    fn alias_for(
        &mut self,
        ty: TypeId,
        class: FieldClass,
        is_plain: bool,
        node: SpanNode,
    ) -> FieldClass {
        let Some(name) = self.types.name(ty) else { return class };
        let alias = match (is_plain, self.aliases.plain.get(&ty), self.aliases.placed.get(&ty)) {
            _ if self.budget.is_none() => return self.broken(),
            (true, Some(alias), _) => alias.clone(),
            (true, None, _) => {
                let alias = self.push_alias(&name.text, class, node, name.span);
                self.aliases.plain.insert(ty, alias.clone());
                alias
            }
            (false, _, Some((first, alias))) if *first == class => alias.clone(),
            (false, _, Some(_)) => return class,
            (false, _, None) => {
                let alias = self.push_alias(&name.text, class.clone(), node, name.span);
                self.aliases.placed.insert(ty, (class, alias.clone()));
                alias
            }
        };
        FieldClass::Alias(alias)
    }

    /// Pushes an alias for `class`, whose spans are at `node`, and returns its name.
    pub(super) fn push_alias(
        &mut self,
        name: &str,
        class: FieldClass,
        node: SpanNode,
        span: Span,
    ) -> String {
        let name = self.aliases.unique_name(name);
        let fragment = self.open_fragment(span);
        self.session.spans().relocate(node, fragment, "field-class");
        self.push(fragment, FieldClassAlias::new(name.clone(), class));
        name
    }
}

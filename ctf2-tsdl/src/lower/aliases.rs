//! A named type that is used more than once becomes a field class alias, where its meaning allows.

use ctf2_diagnostics::Span;
use ctf2_model::{FieldClass, FieldClassAlias};
use ctf2_validate::front_end::SpanNode;
use foldhash::HashMap;

use super::Lowerer;
use super::class::Place;
use super::roles::has_special_fields;
use crate::description::Description;
use crate::types::{TypeId, TypeKind, Types};

/// Longer names are clipped, since every use repeats them.
const LONGEST_NAME: usize = 128;

pub(super) struct Aliases {
    /// By type: whether it has a name and several uses.
    is_shared: Vec<bool>,
    /// The alias of each type that means the same wherever no special field is looked for.
    plain: HashMap<TypeId, String>,
    /// For a type with roles or outward paths: what its first use gave, and the alias for that.
    placed: HashMap<TypeId, (FieldClass, String)>,
    /// How many aliases were called after each name.
    namesakes: HashMap<String, usize>,
}

impl Aliases {
    pub(super) fn new(description: &Description) -> Self {
        let types = &description.types;
        let mut uses = Uses {
            types,
            by_type: vec![0; types.ids().len()],
            by_fields: vec![0; types.field_lists().len()],
        };
        let header = description.trace.as_ref().and_then(|trace| trace.packet_header);
        let streams = description
            .streams
            .iter()
            .flat_map(|it| [it.packet_context, it.event_header, it.event_context]);
        let events = description.events.iter().flat_map(|it| [it.context, it.fields]);
        streams.chain(events).chain([header]).flatten().for_each(|root| uses.count(root.ty));
        let is_shared =
            types.ids().map(|ty| uses.by_type[ty.index()] > 1 && types[ty].name.is_some());
        Self {
            is_shared: is_shared.collect(),
            plain: HashMap::default(),
            placed: HashMap::default(),
            namesakes: HashMap::default(),
        }
    }

    pub(super) fn is_shared(&self, ty: TypeId) -> bool {
        self.is_shared[ty.index()]
    }

    /// `name`, or `name#2` and so on: inner scopes may reuse a name, but aliases may not.
    fn unique_name(&mut self, name: &str) -> String {
        let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
        let count = self.namesakes.entry(name.to_owned()).or_default();
        *count += 1;
        if *count == 1 { name.to_owned() } else { format!("{name}#{count}") }
    }
}

/// Counts, up to 2, how often the scopes would spell out each type.
struct Uses<'t> {
    types: &'t Types<'t>,
    by_type: Vec<u8>,
    by_fields: Vec<u8>,
}

impl Uses<'_> {
    fn count(&mut self, ty: TypeId) {
        let is_new = |count: &mut u8, most: u8| {
            let is_new = *count < most;
            *count = (*count + 1).min(2);
            is_new
        };
        // The parts of a named type are spelt out once, in its alias.
        let is_first = self.by_type[ty.index()] == 0;
        let most = if is_first || self.types[ty].name.is_none() { 2 } else { 1 };
        if !is_new(&mut self.by_type[ty.index()], most) {
            return;
        }
        match self.types[ty].kind {
            TypeKind::Struct { members: fields, .. }
            | TypeKind::Variant { options: fields, .. }
                if is_new(&mut self.by_fields[fields.index()], 2) =>
            {
                self.types[fields]
                    .table
                    .entries()
                    .iter()
                    .for_each(|(_, field)| self.count(field.ty));
            }
            TypeKind::Array { element, .. } if !self.types.is_character(element) => {
                self.count(element)
            }
            _ => {}
        }
    }
}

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

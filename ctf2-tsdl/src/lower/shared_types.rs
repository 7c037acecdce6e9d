//! Which named types are used more than once, and so become aliases.

use ctf2_model::FieldClass;
use foldhash::HashMap;

use crate::description::Description;
use crate::types::{TypeId, TypeKind, Types};

/// Longer names are clipped, since every use repeats them.
const LONGEST_NAME: usize = 128;

#[derive(Default)]
pub(super) struct Aliases {
    /// Whether each type has a name and several uses, indexed by type ID.
    is_shared: Vec<bool>,
    /// The alias of each type whose class has no role and no path that leaves the type.
    pub(super) plain: HashMap<TypeId, String>,
    /// For a type with roles or outward paths: the class of its first use, and that class's alias.
    pub(super) placed: HashMap<TypeId, (FieldClass, String)>,
    /// How many aliases have asked for each name, so that later ones can be numbered.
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
        let streams = description.streams.iter();
        let streams = streams.flat_map(|it| [it.packet_context, it.event_header, it.event_context]);
        let events = description.events.iter().flat_map(|it| [it.context, it.fields]);
        streams.chain(events).chain([header]).flatten().for_each(|root| uses.count(root.ty));
        let is_shared =
            types.ids().map(|ty| uses.by_type[ty.index()] > 1 && types[ty].name.is_some());
        Self { is_shared: is_shared.collect(), ..Self::default() }
    }

    pub(super) fn is_shared(&self, ty: TypeId) -> bool {
        self.is_shared[ty.index()]
    }

    /// `name`, or `name#2` and so on: inner scopes may reuse a name, but aliases may not.
    pub(super) fn unique_name(&mut self, name: &str) -> String {
        let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
        let count = self.namesakes.entry(name.to_owned()).or_default();
        *count += 1;
        if *count == 1 { name.to_owned() } else { format!("{name}#{count}") }
    }
}

/// Counts, up to 2, how often each type would be written out in the CTF 2 scopes.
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
                for (_, field) in self.types[fields].table.entries() {
                    self.count(field.ty);
                }
            }
            TypeKind::Array { element, .. } if !self.types.is_character(element) => {
                self.count(element)
            }
            _ => {}
        }
    }
}

//! TSDL types, each stored once.

use std::rc::Rc;

use ctf2_model::{Alignment, ByteOrder, DisplayBase};
use ctf2_validate::resolved::Name;
use foldhash::HashMap;

use super::labels::Labels;

/// An index into [`Types`]. A type has a greater index than the types that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TypeId(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Integer(Integer),
    Float(Layout),
    String,
    Enum {
        container: TypeId,
        labels: Rc<Labels>,
    },
    Struct {
        fields: Vec<(Name, TypeId)>,
        alignment: Alignment,
    },
    Variant {
        tag: String,
        options: Vec<(Name, TypeId)>,
    },
    /// The length is a number or a reference.
    Array {
        element: TypeId,
        length: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    pub(super) size: u64,
    pub(super) alignment: Alignment,
    /// `None` for the bytes of a string or a BLOB.
    pub(super) byte_order: Option<ByteOrder>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Integer {
    pub(super) layout: Layout,
    pub(super) is_signed: bool,
    pub(super) base: DisplayBase,
    pub(super) is_character: bool,
    pub(super) clock: Option<Name>,
}

impl Integer {
    pub(super) fn unsigned(layout: Layout, base: DisplayBase) -> Self {
        Self { layout, is_signed: false, base, is_character: false, clock: None }
    }
}

impl Type {
    pub(super) fn fields(&self) -> &[(Name, TypeId)] {
        match self {
            Self::Struct { fields, .. } | Self::Variant { options: fields, .. } => fields,
            _ => &[],
        }
    }

    pub(super) fn children(&self) -> impl Iterator<Item = TypeId> {
        let single = match self {
            Self::Enum { container: child, .. } | Self::Array { element: child, .. } => {
                Some(*child)
            }
            _ => None,
        };
        self.fields().iter().map(|(_, id)| *id).chain(single)
    }

    pub(super) fn layout(&self) -> Option<Layout> {
        match self {
            Self::Integer(Integer { layout, .. }) | Self::Float(layout) => Some(*layout),
            _ => None,
        }
    }
}

pub(super) struct Entry {
    pub(super) it: Rc<Type>,
    /// What to call the type, if it gets a name.
    pub(super) hint: Name,
    /// Whether it refers to no field outside itself, and so can be declared at the top.
    pub(super) is_closed: bool,
    /// Whether a field in it, at any depth, has a leading underscore.
    pub(super) has_escape: bool,
}

#[derive(Default)]
pub(super) struct Types {
    pub(super) entries: Vec<Entry>,
    ids: HashMap<Rc<Type>, TypeId>,
}

impl Types {
    pub(super) fn add(&mut self, it: Type, hint: &Name, is_closed: bool) -> TypeId {
        if let Some(&id) = self.ids.get(&it) {
            self.entries[id.0].is_closed &= is_closed;
            return id;
        }
        let has_escape = it.fields().iter().any(|(name, _)| name.starts_with('_'))
            || it.children().any(|child| self.entries[child.0].has_escape);
        let (id, it) = (TypeId(self.entries.len()), Rc::new(it));
        self.ids.insert(it.clone(), id);
        self.entries.push(Entry { it, hint: hint.clone(), is_closed, has_escape });
        id
    }

    /// By type: whether it is, or holds, an integer that maps to a clock.
    pub(super) fn has_clock(&self) -> Vec<bool> {
        let mut has_clock: Vec<bool> = Vec::with_capacity(self.entries.len());
        for Entry { it, .. } in &self.entries {
            let is_mapped = matches!(**it, Type::Integer(Integer { clock: Some(_), .. }));
            has_clock.push(is_mapped || it.children().any(|child| has_clock[child.0]));
        }
        has_clock
    }

    pub(super) fn get(&self, id: TypeId) -> &Type {
        &self.entries[id.0].it
    }
}

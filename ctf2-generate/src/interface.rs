//! The types of what a caller gives, in no particular language.

use foldhash::HashMap;

use crate::names::Names;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// What an element or an option holds when all of it is filled in.
    Nothing,
    Boolean,
    Integer(Integer),
    Float {
        bits: u64,
    },
    Text,
    /// So many elements.
    Array(Box<Self>, u64),
    /// Any number of elements.
    Slice(Box<Self>),
    Optional(Box<Self>),
    /// A position among the [`Definitions`].
    Defined(usize),
}

/// An integer type of 8, 16, 32 or 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Integer {
    pub(crate) bits: u64,
    pub(crate) is_signed: bool,
}

/// A parameter, a member or an option.
pub(crate) type Named = (String, Type);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Structure(Vec<Named>),
    Choice(Vec<Named>),
    /// An integer, with a value for each label.
    Labels(Integer, Vec<(String, i128)>),
    /// An integer, with a mask for each flag.
    Flags(Integer, Vec<(String, i128)>),
}

pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) shape: Shape,
    /// Whether it refers to the caller's memory.
    pub(crate) borrows: bool,
}

/// The named types of one stream, each after those that it uses.
pub(crate) struct Definitions {
    pub(crate) all: Vec<Definition>,
    names: Names,
    known: HashMap<(String, Shape), usize>,
}

impl Definitions {
    pub(crate) fn new() -> Self {
        let reserved =
            "tracer setup platform packet packet_fields self option default clone copy some none p";
        Self { all: Vec::new(), names: Names::without(reserved), known: HashMap::default() }
    }

    /// Defines a type after `name`, unless the same was defined under that name before.
    pub(crate) fn add(&mut self, name: &str, shape: Shape) -> usize {
        let key = (name.to_owned(), shape.clone());
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let borrows = match &shape {
            Shape::Structure(parts) | Shape::Choice(parts) => {
                parts.iter().any(|(_, ty)| self.borrows(ty))
            }
            Shape::Labels(..) | Shape::Flags(..) => false,
        };
        self.all.push(Definition { name: self.names.unique(name), shape, borrows });
        self.known.insert(key, self.all.len() - 1);
        self.all.len() - 1
    }

    pub(crate) fn borrows(&self, ty: &Type) -> bool {
        match ty {
            Type::Text | Type::Array(..) | Type::Slice(_) => true,
            Type::Optional(content) => self.borrows(content),
            Type::Defined(index) => self.all[*index].borrows,
            Type::Nothing | Type::Boolean | Type::Integer(_) | Type::Float { .. } => false,
        }
    }
}

impl Integer {
    /// The smallest type that holds a field of `length` bits.
    pub(crate) fn holding(length: u64, is_signed: bool) -> Self {
        Self { bits: length.next_power_of_two().max(8), is_signed }
    }
}

//! Resolved field classes.

use std::sync::{Arc, OnceLock};

use ctf2_diagnostics::Site;
use ctf2_model::{Alignment, Bits, DisplayBase, Encoding, RangeSet, Role, Value};
use foldhash::HashMap;

use super::{Facts, Location, Name, SharedMap};

/// A field class. All uses of an alias share one, unless it has a location, which is bound per use.
#[derive(Clone, Debug)]
pub struct Class {
    /// What the fields are.
    pub kind: Kind,
    /// The effective alignment, which for a structure or an array includes that of its content.
    pub alignment: Alignment,
    /// The alias that defines this class, if one does.
    pub alias: Option<Name>,
    /// The attributes.
    pub attributes: SharedMap<Value>,
    /// Where the class is defined: for a use of an alias, in the alias.
    pub site: Site,
    pub(crate) facts: Facts,
    pub(crate) other_union_fields: Option<Arc<Vec<Member>>>,
}

/// The kinds of field. The 18 classes of the specification differ further only in their lengths.
///
/// The list is closed: a reader cannot skip a field that it does not know, so a `match` on this
/// should have no wildcard.
#[derive(Clone, Debug)]
pub enum Kind {
    /// Bits with no meaning.
    BitArray(Bits),
    /// Bits, and the bit indexes of each flag.
    BitMap(Bits, SharedMap<RangeSet>),
    /// Bits that are true when any is set.
    Boolean(Bits),
    /// An IEEE 754 binary floating point number.
    Float(Bits),
    /// An integer.
    Integer(Integer),
    /// A string.
    String(Text),
    /// Bytes.
    Blob(Blob),
    /// Named members.
    Structure(Structure),
    /// Elements of one class.
    Array(Array),
    /// A field that is there or not.
    Optional(Optional),
    /// One of several fields.
    Variant(Variant),
}

/// An integer class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Integer {
    /// The layout, or `None` for a variable-length (LEB128) integer.
    pub bits: Option<Bits>,
    /// Whether it is in two's complement.
    pub is_signed: bool,
    /// The base in which to print it.
    pub preferred_display_base: DisplayBase,
    /// Names for ranges of values.
    pub mappings: SharedMap<RangeSet>,
    /// What the field means to a reader, each role once.
    pub roles: Box<[Role]>,
}

/// The length of a string or a BLOB in bytes, or of an array in elements.
#[derive(Clone, Debug)]
pub enum Length {
    /// The same for every field.
    Static(u64),
    /// The value of an earlier unsigned integer field.
    Dynamic(Box<Location>),
}

/// A string class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Text {
    /// The length, or `None` for a null-terminated string.
    pub length: Option<Length>,
    /// The encoding.
    pub encoding: Encoding,
}

/// A BLOB class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Blob {
    /// The length.
    pub length: Length,
    /// The media type, if one is stated.
    pub media_type: Option<Name>,
    /// What the field means to a reader, each role once.
    pub roles: Box<[Role]>,
}

/// A structure class.
#[derive(Clone, Debug)]
pub struct Structure {
    /// The members, in decoding order.
    pub members: Vec<Member>,
    /// The alignment that the structure itself asks for.
    pub minimum_alignment: Alignment,
    /// Member positions by name, built on demand, for a structure too wide to scan.
    pub(crate) index: Option<Arc<MemberIndex>>,
}

pub(crate) type MemberIndex = OnceLock<HashMap<Name, usize>>;

/// A member of a structure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// The name, unique within the structure.
    pub name: Name,
    /// The class.
    pub class: Arc<Class>,
    /// The attributes of the member itself.
    pub attributes: SharedMap<Value>,
    /// Where it was written.
    pub site: Site,
}

/// An array class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Array {
    /// The number of elements.
    pub length: Length,
    /// The class of each element.
    pub element: Arc<Class>,
    /// The alignment that the array itself asks for.
    pub minimum_alignment: Alignment,
}

/// An optional class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Optional {
    /// The field that says whether the content is there.
    pub selector: Box<Location>,
    /// The selector values for which the content is present. A boolean selector ignores them.
    pub ranges: Option<Arc<RangeSet>>,
    /// The class of the content.
    pub content: Arc<Class>,
}

/// A variant class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// The integer field that selects an option.
    pub selector: Box<Location>,
    /// The options: at least one, and no value selects two.
    pub options: Vec<VariantOption>,
}

/// An option of a variant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VariantOption {
    /// The name, if it has one.
    pub name: Option<Name>,
    /// The values of the selector that choose it.
    pub ranges: Arc<RangeSet>,
    /// The class.
    pub class: Arc<Class>,
    /// The attributes of the option itself.
    pub attributes: SharedMap<Value>,
    /// Where it was written.
    pub site: Site,
}

impl Class {
    /// A class of that `kind`, whose children are resolved, with no alias and no attributes.
    #[inline]
    pub(crate) fn new(kind: Kind, site: Site) -> Self {
        let (alias, attributes, facts, other_union_fields) = Default::default();
        let alignment = kind.alignment();
        let mut class =
            Self { kind, alignment, alias, attributes, site, facts, other_union_fields };
        class.facts = Facts::of(&class);
        class
    }

    /// The classes that this one holds directly, in order.
    pub fn children(&self) -> impl Iterator<Item = &Arc<Class>> {
        let (members, options, single): (&[_], &[_], _) = match &self.kind {
            Kind::Structure(it) => (&it.members, &[], None),
            Kind::Variant(it) => (&[], &it.options, None),
            Kind::Array(it) => (&[], &[], Some(&it.element)),
            Kind::Optional(it) => (&[], &[], Some(&it.content)),
            _ => (&[], &[], None),
        };
        let members = members.iter().map(|member| &member.class);
        members.chain(options.iter().map(|option| &option.class)).chain(single)
    }

    /// The layout, if the class has a fixed length in bits.
    pub fn bits(&self) -> Option<Bits> {
        match &self.kind {
            Kind::BitArray(bits) | Kind::BitMap(bits, _) => Some(*bits),
            Kind::Boolean(bits) | Kind::Float(bits) => Some(*bits),
            Kind::Integer(integer) => integer.bits,
            _ => None,
        }
    }

    /// The roles of this class itself.
    pub fn roles(&self) -> &[Role] {
        match &self.kind {
            Kind::Integer(Integer { roles, .. }) | Kind::Blob(Blob { roles, .. }) => roles,
            _ => &[],
        }
    }

    /// Whether this class, or one that lies in it, has `role`.
    pub fn has_role(&self, role: Role) -> bool {
        self.facts.has_role
            && (self.roles().contains(&role) || self.children().any(|child| child.has_role(role)))
    }

    /// Whether this class, or one that lies in it, has some role.
    pub fn has_any_role(&self) -> bool {
        self.facts.has_role
    }

    /// Unstable: whether every field of this class is or holds one whose class `fits`, whatever the
    /// data.
    pub fn always_holds(&self, fits: &impl Fn(&Self) -> bool) -> bool {
        match &self.kind {
            Kind::Structure(_) | Kind::Array(Array { length: Length::Static(1..), .. }) => {
                self.children().any(|child| child.always_holds(fits))
            }
            Kind::Variant(_) => self.children().all(|child| child.always_holds(fits)),
            _ => fits(self),
        }
    }

    /// The location of this class's own length or selector.
    pub fn location(&self) -> Option<&Location> {
        match &self.kind {
            Kind::String(Text { length: Some(Length::Dynamic(location)), .. })
            | Kind::Blob(Blob { length: Length::Dynamic(location), .. })
            | Kind::Array(Array { length: Length::Dynamic(location), .. })
            | Kind::Optional(Optional { selector: location, .. })
            | Kind::Variant(Variant { selector: location, .. }) => Some(location),
            _ => None,
        }
    }

    /// Whether this class, or one that lies in it, has a location.
    pub fn has_location(&self) -> bool {
        self.facts.has_location
    }

    /// Unstable: the number of classes with aliases expanded, this one included.
    pub fn weight(&self) -> u64 {
        self.facts.weight.into()
    }

    /// Unstable: if this is the class of a proposal's union, the union's other fields whose ends only
    /// the data can tell. Each starts where a field of this class does, aligns itself, and must end
    /// with it.
    ///
    /// Only metadata that is loaded for decoding has any, and they are not among the
    /// [`children`](Self::children). Their locations are bound as if each stood in place of this
    /// class. A field is left out if it is of an unknown kind, or has a path to one of its siblings.
    pub fn other_union_fields(&self) -> &[Member] {
        self.other_union_fields.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The members of a structure. Any other class has none.
    pub fn members(&self) -> &[Member] {
        match &self.kind {
            Kind::Structure(structure) => &structure.members,
            _ => &[],
        }
    }
}

impl Structure {
    pub(crate) fn new(members: Vec<Member>, minimum_alignment: Alignment) -> Self {
        const CHEAPER_TO_SCAN: usize = 24;
        let index = (members.len() > CHEAPER_TO_SCAN).then(Arc::default);
        Self { members, minimum_alignment, index }
    }

    /// The index of the member called `name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        let Some(index) = &self.index else {
            return self.members.iter().position(|member| &*member.name == name);
        };
        // In reverse, so that the first of two equal names wins, as it does in a scan.
        let names = || self.members.iter().enumerate().rev().map(|(at, it)| (it.name.clone(), at));
        index.get_or_init(|| names().collect()).get(name).copied()
    }
}

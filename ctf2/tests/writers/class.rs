//! Random field classes, and their metadata.

use fastrand::Rng;
use serde_json::{Value as Json, json};

#[derive(Clone, Copy)]
pub(crate) struct Bits {
    pub(crate) length: u32,
    pub(crate) alignment: u32,
    pub(crate) is_big: bool,
    pub(crate) is_mirrored: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Static(usize),
    Dynamic,
    Terminated,
}

/// An integer with no `bits` has a variable length. The `unit` of a text is in bytes.
pub(crate) enum Class {
    Integer { bits: Option<Bits>, is_signed: bool, has_labels: bool },
    BitArray { bits: Bits, has_flags: bool },
    Boolean(Bits),
    Float(Bits),
    Text { unit: usize, is_big: bool, extent: Extent },
    Blob(Extent),
    Array(Box<Class>, Extent),
    Structure { members: Vec<Member>, alignment: u32 },
    Variant(Vec<Class>),
    Optional(Box<Class>),
}

pub(crate) struct Member {
    /// It starts with `n` for an integer with no labels.
    pub(crate) name: String,
    pub(crate) class: Class,
    pub(crate) key: Option<Key>,
}

/// The length or selector that stands before a member.
pub(crate) struct Key {
    pub(crate) name: String,
    pub(crate) class: Class,
    /// Whether the caller gives it, since the value of the member does not decide it.
    pub(crate) is_given: bool,
}

pub(crate) struct Maker<'a> {
    pub(crate) rng: &'a mut Rng,
    /// The byte order of the fields that may share a byte.
    pub(crate) is_big: bool,
    pub(crate) names: usize,
}

impl Maker<'_> {
    pub(crate) fn bits(&mut self, length: u32) -> Bits {
        let alignment = [1, 1, 1, 2, 4, 8, 8, 8, 16, 32, 64, 128][self.rng.usize(..12)];
        let is_other = length.is_multiple_of(8) && alignment >= 8 && self.rng.bool();
        Bits {
            length,
            alignment,
            is_big: self.is_big ^ is_other,
            is_mirrored: self.rng.u8(..8) == 0,
        }
    }

    fn any_bits(&mut self, least: u32) -> Bits {
        let length =
            if self.rng.bool() { 8 << self.rng.u32(..4) } else { self.rng.u32(least..=64) };
        self.bits(length)
    }

    pub(crate) fn structure(&mut self, depth: u32) -> Class {
        let members = (0..self.rng.usize(1..=2 + depth as usize)).map(|_| self.member(depth));
        Class::Structure {
            members: members.collect(),
            alignment: [1, 1, 8, 32][self.rng.usize(..4)],
        }
    }

    fn member(&mut self, depth: u32) -> Member {
        let inner = depth.saturating_sub(1);
        let class = match self.rng.u8(if depth == 0 { 3..14 } else { 0..14 }) {
            0 => Class::Array(self.class(inner).into(), Extent::Dynamic),
            1 => Class::Variant((0..self.rng.u8(1..4)).map(|_| self.class(inner)).collect()),
            2 => Class::Optional(self.class(inner).into()),
            3 => self.text(Extent::Dynamic),
            4 => Class::Blob(Extent::Dynamic),
            _ => self.class(depth),
        };
        self.names += 1;
        let is_plain = matches!(class, Class::Integer { has_labels: false, .. });
        let name = format!("{}{}", if is_plain { 'n' } else { 'm' }, self.names);
        Member { name, key: self.key(&class), class }
    }

    fn key(&mut self, class: &Class) -> Option<Key> {
        let (is_given, is_signed) = match class {
            Class::Variant(_) | Class::Optional(_) => (self.rng.bool(), self.rng.bool()),
            Class::Text { extent: Extent::Dynamic, .. }
            | Class::Blob(Extent::Dynamic)
            | Class::Array(_, Extent::Dynamic) => (false, false),
            _ => return None,
        };
        let class = match class {
            Class::Optional(_) if !is_given => Class::Boolean(self.any_bits(1)),
            _ => {
                let bits = (self.rng.u8(..4) > 0).then(|| self.any_bits(5));
                Class::Integer { bits, is_signed, has_labels: false }
            }
        };
        Some(Key { name: format!("k{}", self.names), class, is_given })
    }

    fn text(&mut self, extent: Extent) -> Class {
        let unit = [1, 1, 1, 2, 4][self.rng.usize(..5)];
        Class::Text { unit, is_big: self.rng.bool(), extent }
    }

    /// A class that needs no other field.
    fn class(&mut self, depth: u32) -> Class {
        let extent = Extent::Static(self.rng.usize(1..4));
        match self.rng.u8(if depth == 0 { 3..16 } else { 0..16 }) {
            0 | 1 => self.structure(depth - 1),
            2 => Class::Array(self.class(depth - 1).into(), extent),
            3 => Class::Boolean(self.any_bits(1)),
            4 => {
                let length = 32 << self.rng.u32(..2);
                Class::Float(self.bits(length))
            }
            5 => Class::BitArray { bits: self.any_bits(1), has_flags: self.rng.bool() },
            6 => self.text(Extent::Terminated),
            7 => self.text(extent),
            8 => Class::Blob(extent),
            choice => Class::Integer {
                bits: (choice > 10).then(|| self.any_bits(1)),
                is_signed: self.rng.bool(),
                has_labels: self.rng.u8(..4) == 0,
            },
        }
    }
}

impl Bits {
    pub(crate) fn json(self, kind: &str) -> Json {
        json!({
            "type": format!("fixed-length-{kind}"),
            "length": self.length,
            "alignment": self.alignment,
            "byte-order": if self.is_big { "big-endian" } else { "little-endian" },
            "bit-order": if self.is_big ^ self.is_mirrored { "last-to-first" } else { "first-to-last" },
        })
    }
}

pub(crate) fn with(mut object: Json, name: &str, value: Json) -> Json {
    object[name] = value;
    object
}

pub(crate) fn structure(members: impl IntoIterator<Item = (impl AsRef<str>, Json)>) -> Json {
    let members =
        members.into_iter().map(|(name, it)| json!({"name": name.as_ref(), "field-class": it}));
    json!({"type": "structure", "member-classes": Vec::from_iter(members)})
}

impl Class {
    pub(crate) fn json(&self, key: Option<&Key>) -> Json {
        let location = json!({"path": [key.map(|it| &it.name)]});
        let is_given = key.is_some_and(|it| it.is_given);
        let sized = |kind: &str, extent, unit: usize| match extent {
            Extent::Static(count) => {
                json!({"type": format!("static-length-{kind}"), "length": count * unit})
            }
            Extent::Dynamic => {
                json!({"type": format!("dynamic-length-{kind}"), "length-field-location": location})
            }
            Extent::Terminated => json!({"type": "null-terminated-string"}),
        };
        match self {
            Self::Integer { bits, is_signed, has_labels } => {
                let kind = if *is_signed { "signed-integer" } else { "unsigned-integer" };
                let plain = bits
                    .map_or(json!({"type": format!("variable-length-{kind}")}), |it| it.json(kind));
                if *has_labels { with(plain, "mappings", json!({"zero": [[0, 0]]})) } else { plain }
            }
            Self::BitArray { bits, has_flags: false } => bits.json("bit-array"),
            Self::BitArray { bits, .. } => {
                with(bits.json("bit-map"), "flags", json!({"low": [[0, 0]]}))
            }
            Self::Boolean(bits) => bits.json("boolean"),
            Self::Float(bits) => bits.json("floating-point-number"),
            Self::Text { unit, is_big, extent } => {
                let order = if *unit == 1 {
                    ""
                } else if *is_big {
                    "be"
                } else {
                    "le"
                };
                with(
                    sized("string", *extent, *unit),
                    "encoding",
                    json!(format!("utf-{}{order}", 8 * unit)),
                )
            }
            Self::Blob(extent) => sized("blob", *extent, 1),
            Self::Array(element, extent) => {
                with(sized("array", *extent, 1), "element-field-class", element.json(None))
            }
            Self::Structure { members, alignment } => {
                let members = members.iter().flat_map(|it| {
                    let key = it.key.iter().map(|key| (&key.name, key.class.json(None)));
                    key.chain([(&it.name, it.class.json(it.key.as_ref()))])
                });
                with(structure(members), "minimum-alignment", json!(alignment))
            }
            Self::Variant(options) => {
                let options = options.iter().enumerate().map(|(index, it)| {
                    let ranges = [[3 * index, 3 * index + usize::from(is_given)]];
                    json!({"name": format!("o{index}"), "selector-field-ranges": ranges, "field-class": it.json(None)})
                });
                json!({"type": "variant", "selector-field-location": location, "options": Vec::from_iter(options)})
            }
            Self::Optional(content) => {
                let plain = json!({"type": "optional", "selector-field-location": location, "field-class": content.json(None)});
                if is_given { with(plain, "selector-field-ranges", json!([[3, 4]])) } else { plain }
            }
        }
    }
}

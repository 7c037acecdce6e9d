//! Field classes, and the properties of those that hold no other.

use std::borrow::Cow;

use ctf2_model::limits::MAX_FIELD_CLASS_DEPTH;
use ctf2_model::{
    BitOrder, Bits, ByteOrder, DisplayBase, DynamicLengthBlob, DynamicLengthString, Encoding,
    FieldClass, FixedLengthBitArray, FixedLengthBitMap, FixedLengthBoolean,
    FixedLengthFloatingPointNumber, FixedLengthSignedInteger, FixedLengthUnsignedInteger, Mappings,
    NullTerminatedString, StaticLengthBlob, StaticLengthString, VariableLengthSignedInteger,
    VariableLengthUnsignedInteger,
};

use super::keys::class_keys;
use super::reader::Reader;
use crate::json::{Kind, Node, Object};
use crate::rules::{LENGTH_LOCATION, broken_class, too_deep};

impl Reader<'_> {
    /// The class that `object` must have under `key`.
    pub(super) fn inner_class(&mut self, object: &Object, key: &'static str) -> FieldClass {
        let node = self.required(object, key, |_, node| Some(node));
        node.and_then(|node| self.field_class(node)).unwrap_or_else(broken_class)
    }

    pub(super) fn field_class(&mut self, node: Node) -> Option<FieldClass> {
        if node.kind() == Kind::String {
            return self.string(node).map(FieldClass::Alias);
        }
        if let Some(index) = node.cache_index() {
            return self.cache.classes.get(index).cloned();
        }
        let class = self.field_class_object(node)?;
        if self.is_faultless() {
            self.cache.remember_class(node.text(), &class);
        }
        Some(class)
    }

    fn field_class_object(&mut self, node: Node) -> Option<FieldClass> {
        let (object, name) = self.open_field_class(node)?;
        self.depth += 1;
        let mut class = match &*name {
            "structure" => self.structure(&object),
            "static-length-array" => Some(self.static_length_array(&object)),
            "dynamic-length-array" => Some(self.dynamic_length_array(&object)),
            "optional" => Some(self.optional_class(&object)),
            "variant" => self.variant(&object),
            name => self.scalar_class(name, &object),
        };
        self.depth -= 1;
        let annotations = self.annotations(&object);
        if let Some((attributes, extensions)) = class.as_mut().and_then(FieldClass::annotations_mut)
        {
            (*attributes, *extensions) = annotations;
        }
        class
    }

    /// The object, and the `type` as which it is read.
    fn open_field_class<'a>(&mut self, node: Node<'a>) -> Option<(Object<'a>, Cow<'a, str>)> {
        if node.kind() != Kind::Object {
            return node
                .wrong_type("a field class object or the name of an alias", self.findings());
        }
        if self.depth == MAX_FIELD_CLASS_DEPTH {
            self.report(too_deep().at(node.highlight()));
            return None;
        }
        let (value, name) = self.type_of(node, "field class")?;
        if let Some(keys) = class_keys(&name) {
            return Some((self.object(node, "field class", keys)?, name));
        }
        let meant = self.draft_type(value, &name).or_else(|| {
            // Reading a misspelt compound class finds the faults inside it. With any other class
            // there is little to find, and a wrong guess would cause further errors.
            let meant = self.unknown_type(value, "field class", FieldClass::KEYS_BY_TYPE);
            meant.filter(|meant| ["structure", "variant", "optional"].contains(meant))
        })?;
        Some((self.object(node, "field class", class_keys(meant)?)?, meant.into()))
    }

    fn scalar_class(&mut self, name: &str, object: &Object) -> Option<FieldClass> {
        Some(match name {
            "fixed-length-unsigned-integer" => FixedLengthUnsignedInteger::new(self.bits(object))
                .preferred_display_base(self.base(object))
                .mappings(self.mappings(object))
                .roles(self.roles(object))
                .into(),
            "fixed-length-signed-integer" => FixedLengthSignedInteger::new(self.bits(object))
                .preferred_display_base(self.base(object))
                .mappings(self.mappings(object))
                .into(),
            "variable-length-unsigned-integer" => VariableLengthUnsignedInteger::new()
                .preferred_display_base(self.base(object))
                .mappings(self.mappings(object))
                .roles(self.roles(object))
                .into(),
            "variable-length-signed-integer" => VariableLengthSignedInteger::new()
                .preferred_display_base(self.base(object))
                .mappings(self.mappings(object))
                .into(),
            "fixed-length-bit-array" => FixedLengthBitArray::new(self.bits(object)).into(),
            "fixed-length-boolean" => FixedLengthBoolean::new(self.bits(object)).into(),
            "fixed-length-floating-point-number" => {
                FixedLengthFloatingPointNumber::new(self.bits(object)).into()
            }
            "fixed-length-bit-map" => {
                let flags = self.required(object, "flags", Self::named_ranges).unwrap_or_default();
                FixedLengthBitMap::new(self.bits(object), flags).into()
            }
            "null-terminated-string" => {
                NullTerminatedString::new().encoding(self.encoding(object)).into()
            }
            "static-length-string" => {
                StaticLengthString::new(self.length(object)).encoding(self.encoding(object)).into()
            }
            "dynamic-length-string" => {
                let class = DynamicLengthString::new(self.location(object, LENGTH_LOCATION));
                class.encoding(self.encoding(object)).into()
            }
            "static-length-blob" => {
                let mut class =
                    StaticLengthBlob::new(self.length(object)).roles(self.roles(object));
                class.media_type = self.optional(object, "media-type", Self::string);
                class.into()
            }
            "dynamic-length-blob" => {
                let mut class = DynamicLengthBlob::new(self.location(object, LENGTH_LOCATION));
                class.media_type = self.optional(object, "media-type", Self::string);
                class.into()
            }
            _ => return None,
        })
    }

    /// The `length`. If it is wrong, 64 stands in, since every kind of field can have that length.
    pub(super) fn length(&mut self, object: &Object) -> u64 {
        self.required(object, "length", Self::unsigned).unwrap_or(64)
    }

    fn bits(&mut self, object: &Object) -> Bits {
        let byte_order = self.required(object, "byte-order", |this, node| {
            node.read_keyword(ByteOrder::ALL, ByteOrder::name, this.findings())
        });
        let mut bits =
            Bits::new(self.length(object), byte_order.unwrap_or(ByteOrder::LittleEndian));
        bits.bit_order = self.optional(object, "bit-order", |this, node| {
            node.read_keyword(BitOrder::ALL, BitOrder::name, this.findings())
        });
        bits.alignment(self.optional(object, "alignment", Self::alignment).unwrap_or_default())
    }

    fn base(&mut self, object: &Object) -> DisplayBase {
        self.optional(object, "preferred-display-base", Self::display_base).unwrap_or_default()
    }

    fn mappings(&mut self, object: &Object) -> Mappings {
        self.optional(object, "mappings", Self::named_ranges).unwrap_or_default()
    }

    fn named_ranges(&mut self, node: Node) -> Option<Mappings> {
        self.map(node, Self::range_set)
    }

    fn encoding(&mut self, object: &Object) -> Encoding {
        let read = |this: &mut Self, node: Node| {
            node.read_keyword(Encoding::ALL, Encoding::name, this.findings())
        };
        self.optional(object, "encoding", read).unwrap_or_default()
    }
}

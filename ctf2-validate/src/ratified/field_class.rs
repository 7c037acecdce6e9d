//! Field classes: their types and keys, and those that hold no other.

use ctf2_model::limits::MAX_FIELD_CLASS_DEPTH;
use ctf2_model::{
    BitOrder, Bits, ByteOrder, DisplayBase, DynamicLengthBlob, DynamicLengthString, Encoding,
    FieldClass, FixedLengthBitArray, FixedLengthBitMap, FixedLengthSignedInteger,
    FixedLengthUnsignedInteger, Mappings, NullTerminatedString, StaticLengthBlob,
    StaticLengthString, VariableLengthSignedInteger, VariableLengthUnsignedInteger,
};

use super::reader::{ANNOTATIONS, Keys, Reader};
use crate::json::{Kind, Node, Object};
use crate::rules::{broken_class, too_deep};

pub(super) const LENGTH_LOCATION: &str = "length-field-location";

/// Reads the properties that one type has of its own.
type Read = fn(&mut Reader, &Object) -> Option<FieldClass>;

/// The keys of the type that has this name.
pub(super) fn class_keys(name: &str) -> Option<Keys> {
    Some(shape(name)?.0)
}

/// The keys of a type, and how to read it.
fn shape(name: &str) -> Option<(Keys, Read)> {
    const TYPE: &[&str] = &["type"];
    const BITS: &[&str] = &["type", "length", "byte-order", "alignment", "bit-order"];
    const INTEGER: &[&str] = &["preferred-display-base", "mappings"];
    const ARRAY: &[&str] = &["type", "element-field-class", "minimum-alignment"];
    const SELECTED: &[&str] = &["type", "selector-field-location"];
    Some(match name {
        "fixed-length-unsigned-integer" => {
            (&[BITS, INTEGER, &["roles"], ANNOTATIONS], |reader, object| {
                let class = FixedLengthUnsignedInteger::new(reader.bits(object));
                let (base, mappings) = reader.integer_properties(object);
                Some(
                    class
                        .preferred_display_base(base)
                        .mappings(mappings)
                        .roles(reader.roles(object))
                        .into(),
                )
            })
        }
        "fixed-length-signed-integer" => (&[BITS, INTEGER, ANNOTATIONS], |reader, object| {
            let class = FixedLengthSignedInteger::new(reader.bits(object));
            let (base, mappings) = reader.integer_properties(object);
            Some(class.preferred_display_base(base).mappings(mappings).into())
        }),
        "variable-length-unsigned-integer" => {
            (&[TYPE, INTEGER, &["roles"], ANNOTATIONS], |reader, object| {
                let (base, mappings) = reader.integer_properties(object);
                let class = VariableLengthUnsignedInteger::new().roles(reader.roles(object));
                Some(class.preferred_display_base(base).mappings(mappings).into())
            })
        }
        "variable-length-signed-integer" => (&[TYPE, INTEGER, ANNOTATIONS], |reader, object| {
            let (base, mappings) = reader.integer_properties(object);
            Some(
                VariableLengthSignedInteger::new()
                    .preferred_display_base(base)
                    .mappings(mappings)
                    .into(),
            )
        }),
        "fixed-length-bit-array" => (&[BITS, ANNOTATIONS], |reader, object| {
            Some(FixedLengthBitArray::new(reader.bits(object)).into())
        }),
        "fixed-length-boolean" => (&[BITS, ANNOTATIONS], |reader, object| {
            Some(FieldClass::FixedLengthBoolean(FixedLengthBitArray::new(reader.bits(object))))
        }),
        "fixed-length-floating-point-number" => (&[BITS, ANNOTATIONS], |reader, object| {
            let class = FixedLengthBitArray::new(reader.bits(object));
            Some(FieldClass::FixedLengthFloatingPointNumber(class))
        }),
        "fixed-length-bit-map" => (&[BITS, &["flags"], ANNOTATIONS], |reader, object| {
            let flags = reader.required(object, "flags", Reader::mappings).unwrap_or_default();
            Some(FixedLengthBitMap::new(reader.bits(object), flags).into())
        }),
        "null-terminated-string" => (&[&["type", "encoding"], ANNOTATIONS], |reader, object| {
            Some(NullTerminatedString::new().encoding(reader.encoding(object)).into())
        }),
        "static-length-string" => {
            (&[&["type", "length", "encoding"], ANNOTATIONS], |reader, object| {
                Some(
                    StaticLengthString::new(reader.length(object))
                        .encoding(reader.encoding(object))
                        .into(),
                )
            })
        }
        "dynamic-length-string" => {
            (&[&["type", LENGTH_LOCATION, "encoding"], ANNOTATIONS], |reader, object| {
                let class = DynamicLengthString::new(reader.location(object, LENGTH_LOCATION));
                Some(class.encoding(reader.encoding(object)).into())
            })
        }
        "static-length-blob" => {
            (&[&["type", "length", "media-type", "roles"], ANNOTATIONS], |reader, object| {
                let mut class =
                    StaticLengthBlob::new(reader.length(object)).roles(reader.roles(object));
                class.media_type = reader.optional(object, "media-type", Reader::string);
                Some(class.into())
            })
        }
        "dynamic-length-blob" => {
            (&[&["type", LENGTH_LOCATION, "media-type"], ANNOTATIONS], |reader, object| {
                let mut class = DynamicLengthBlob::new(reader.location(object, LENGTH_LOCATION));
                class.media_type = reader.optional(object, "media-type", Reader::string);
                Some(class.into())
            })
        }
        "structure" => {
            (&[&["type", "member-classes", "minimum-alignment"], ANNOTATIONS], |reader, object| {
                reader.structure(object)
            })
        }
        "static-length-array" => (&[ARRAY, &["length"], ANNOTATIONS], |reader, object| {
            Some(reader.static_length_array(object))
        }),
        "dynamic-length-array" => (&[ARRAY, &[LENGTH_LOCATION], ANNOTATIONS], |reader, object| {
            Some(reader.dynamic_length_array(object))
        }),
        "optional" => (
            &[SELECTED, &["field-class", "selector-field-ranges"], ANNOTATIONS],
            |reader, object| Some(reader.optional_class(object)),
        ),
        "variant" => {
            (&[SELECTED, &["options"], ANNOTATIONS], |reader, object| reader.variant(object))
        }
        _ => return None,
    })
}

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
        if let Some(index) = node.repeat() {
            return self.repeats.classes.get(index).cloned();
        }
        let class = self.field_class_object(node)?;
        if self.is_faultless() {
            self.repeats.remember_class(node.text(), &class);
        }
        Some(class)
    }

    fn field_class_object(&mut self, node: Node) -> Option<FieldClass> {
        let (object, read) = self.open_field_class(node)?;
        self.depth += 1;
        let mut class = read(self, &object);
        self.depth -= 1;
        let annotations = self.annotations(&object);
        if let Some((attributes, extensions)) = class.as_mut().and_then(FieldClass::annotations_mut)
        {
            (*attributes, *extensions) = annotations;
        }
        class
    }

    fn open_field_class<'a>(&mut self, node: Node<'a>) -> Option<(Object<'a>, Read)> {
        if node.kind() != Kind::Object {
            node.wrong_type("a field class object or the name of an alias", self.findings());
            return None;
        }
        if self.depth == MAX_FIELD_CLASS_DEPTH {
            self.report(too_deep().at(node.highlight()));
            return None;
        }
        let (value, name) = self.type_of(node, "field class")?;
        let (keys, read) = shape(&name).or_else(|| {
            shape(self.draft_type(value, &name).or_else(|| {
                // A guess at a scalar gains little, and a wrong one would cause further errors.
                let meant = self.unknown_type(value, "field class", FieldClass::TYPE_NAMES);
                meant.filter(|meant| ["structure", "variant", "optional"].contains(meant))
            })?)
        })?;
        Some((self.object(node, "field class", keys)?, read))
    }

    /// The stand-in suits every kind of field, and its placeholder keeps roles quiet.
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

    fn integer_properties(&mut self, object: &Object) -> (DisplayBase, Mappings) {
        let base = self.optional(object, "preferred-display-base", Self::display_base);
        (
            base.unwrap_or_default(),
            self.optional(object, "mappings", Self::mappings).unwrap_or_default(),
        )
    }

    fn mappings(&mut self, node: Node) -> Option<Mappings> {
        self.map(node, Self::range_set)
    }

    fn encoding(&mut self, object: &Object) -> Encoding {
        let read = |this: &mut Self, node: Node| {
            node.read_keyword(Encoding::ALL, Encoding::name, this.findings())
        };
        self.optional(object, "encoding", read).unwrap_or_default()
    }
}

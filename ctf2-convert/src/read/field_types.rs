//! Field types, and the properties of those that hold no other.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::limits::MAX_FIELD_CLASS_DEPTH;
use ctf2_model::proposal::{self, FieldType};
use ctf2_model::{Alignment, Attributes, Bits, ByteOrder};
use ctf2_validate::front_end::too_deep;
use ctf2_validate::internal::json::{Kind as Json, Node, Object};
use ctf2_validate::internal::{UNKNOWN_ALIAS, bits_fault};

use super::Reader;
use super::document::ALIAS;
use super::objects::{Keys, unknown_kind};
use crate::example_templates;
use crate::notes::{Notes, RatifiedNotes, Standard, Subject, Substitute};
use crate::tree::{Integer, Kind, Length, Name, Type};

rules! {
    /// A field of a union is of a kind that the proposal does not define.
    ///
    /// That is how later revisions were to add kinds. Readers use a field that they know instead.
    UNKNOWN_UNION_FIELD = warning("unknown-union-field", "CTF2-PROP-1.0, Changes since CTF 1").example(
        example_templates::FIELD_TYPE,
        r#"{"field-type": "union", "fields": [
      {"name": "value", "field-type": {"field-type": "«posit|float»", "size": 32}},
      {"name": "raw", "field-type": {"field-type": "bitarray", "size": 32}}]}"#,
    );
}

const COMMON: &[&str] = &["field-type", "alignment", "user-attrs"];
const BITS: &[&str] = &["size", "byte-order"];

/// The properties of a kind, and its least alignment.
pub(super) fn properties(kind: &str) -> (Keys, Alignment) {
    match kind {
        "bitarray" | "bool" | "float" => (&[COMMON, BITS], Alignment::BIT),
        "int" => (&[COMMON, BITS, &["signed"]], Alignment::BIT),
        "enum" => (&[COMMON, BITS, &["signed", "members"]], Alignment::BIT),
        "string" | "varbitarray" | "varbool" => (&[COMMON], Alignment::BYTE),
        "varint" => (&[COMMON, &["signed"]], Alignment::BYTE),
        "varenum" => (&[COMMON, &["signed", "members"]], Alignment::BYTE),
        "array" | "sequence" => (&[COMMON, &["length", "element-field-type"]], Alignment::BIT),
        "textarray" | "textsequence" => (&[COMMON, &["length"]], Alignment::BIT),
        "struct" | "union" => (&[COMMON, &["fields"]], Alignment::BIT),
        "variant" => (&[COMMON, &["tag", "choices"]], Alignment::BIT),
        _ => (&[COMMON], Alignment::BIT),
    }
}

/// The kind of a field type, if it has one that the proposal does not define.
pub(super) fn foreign_kind(node: Node) -> Option<Name> {
    let kind = node.get("field-type")?;
    let text = kind.as_str().filter(|it| !FieldType::KINDS.contains(&&**it))?.into_owned();
    Some(Name { text, span: kind.span() })
}

/// Gives a type its notes, its display base, and the attributes that remain.
fn sort_attributes(read: &mut Type, mut attributes: Attributes) {
    let notes = RatifiedNotes::take(&mut attributes);
    if let (Kind::Integer(Integer { base, .. }) | Kind::VarBits(_, base), None) =
        (&mut read.kind, notes.class)
    {
        *base = Standard::take(&mut attributes, Subject::Integer, &notes).base;
    }
    read.attributes = attributes;
    read.notes = (notes != RatifiedNotes::default()).then(|| Box::new(notes));
}

impl Reader<'_> {
    /// A field type, which is [broken](Kind::Broken) after an error.
    pub(super) fn field_type(&mut self, node: Node) -> Type {
        let read = match node.kind() {
            Json::String => self.alias_use(node),
            Json::Object if self.depth == MAX_FIELD_CLASS_DEPTH => {
                self.refuse(too_deep().at(node.highlight()))
            }
            Json::Object => {
                self.depth += 1;
                let read = self.spelled_out(node);
                self.depth -= 1;
                read
            }
            _ => node
                .wrong_type_finding("an object or the name of an alias")
                .and_then(|it| self.refuse(it)),
        };
        read.map_or_else(|| Type::broken(node.highlight()), |it| *it)
    }

    /// A field of an unknown `kind` in a union that has others to fall back on.
    pub(super) fn skipped_field_type(&mut self, kind: &Name) -> Type {
        let message = format!(
            "{} is not a kind of field type, so readers use another field of this union",
            quoted(&kind.text)
        );
        let finding = Finding::new(&UNKNOWN_UNION_FIELD, message).at(kind.span);
        self.report(finding.suggest(&kind.text, FieldType::KINDS.iter().copied()));
        Type::new(Kind::Foreign, "", kind.span, Alignment::BIT)
    }

    fn alias_use(&mut self, node: Node) -> Option<Box<Type>> {
        let name = self.name(node)?;
        let Some(alias) = self.aliases.get(&name.text).cloned() else {
            self.undefined(&UNKNOWN_ALIAS, ALIAS, &name);
            return None;
        };
        if self.depth + alias.target.depth > MAX_FIELD_CLASS_DEPTH {
            // In a chain of aliases, only the first link past the limit is reported.
            if !std::mem::replace(&mut self.has_deep_alias, true) {
                self.report(too_deep().at(name.span));
            }
            return None;
        }
        Some(Box::new(Type::new(Kind::Alias(alias), "", name.span, Alignment::BIT)))
    }

    /// The box keeps the frames of this recursion small.
    fn spelled_out(&mut self, node: Node) -> Option<Box<Type>> {
        let kind_name = self.kind_name(node)?;
        let (keys, least) = properties(kind_name);
        let what = ["`", kind_name, "` field type"].concat();
        let object = self.object(node, &what, keys)?;
        let alignment = object.get("alignment").map_or(Some(least), |it| self.alignment(it, least));
        let kind = match kind_name {
            "array" => self.array(&object, alignment, Self::static_length),
            "sequence" => self.array(&object, alignment, Self::dynamic_length),
            "struct" => self.structure(&object),
            "union" => self.union(&object, alignment.unwrap_or(least)),
            "variant" => self.variant(&object),
            _ => self.scalar(kind_name, &object),
        };
        self.annotated(kind, kind_name, &object, alignment)
    }

    fn kind_name(&mut self, node: Node) -> Option<&'static str> {
        let kind = self.kind_of(node, "field-type", "field type")?;
        let known = FieldType::KINDS.iter().copied();
        known.clone().find(|it| *it == kind.text).or_else(|| {
            let finding = unknown_kind(&kind, "field type", known);
            self.refuse(match self.aliases.contains_key(&kind.text) {
                true => {
                    finding.help("to use an alias, write its name alone, in place of this object")
                }
                false => finding,
            })
        })
    }

    fn annotated(
        &mut self,
        kind: Option<Kind>,
        kind_name: &'static str,
        object: &Object,
        alignment: Option<Alignment>,
    ) -> Option<Box<Type>> {
        let (attributes, node) = (self.user_attrs(object), object.node());
        let kind_node = object.get("field-type").filter(|_| node.highlight() != node.span());
        let span = kind_node.unwrap_or(node).span();
        // A wrong alignment leaves the type of use to paths, and tags take 8 without complaint.
        let own_alignment = alignment.unwrap_or(Alignment::BYTE);
        let mut read = Box::new(Type::new(kind?, kind_name, span, own_alignment));
        read.size = read.size.filter(|_| alignment.is_some() || read.depth == 1);
        read.extent = node.span();
        if !attributes.is_empty() {
            sort_attributes(&mut read, attributes);
        }
        Some(read)
    }

    fn scalar(&mut self, kind_name: &str, object: &Object) -> Option<Kind> {
        Some(match kind_name {
            "bitarray" => Kind::BitArray(self.bits(object, false)?),
            "bool" => Kind::Bool(self.bits(object, false)?),
            "float" => Kind::Float(self.bits(object, true)?),
            "int" | "enum" | "varint" | "varenum" => {
                Kind::Integer(self.integer(kind_name, object)?)
            }
            "varbitarray" => Kind::VarBits(Substitute::VarBitArray, Default::default()),
            "varbool" => Kind::VarBits(Substitute::VarBool, Default::default()),
            "string" => Kind::Text(None),
            "textarray" => Kind::Text(Some(self.static_length(object))),
            "textsequence" => Kind::Text(Some(self.dynamic_length(object))),
            _ => Kind::Null,
        })
    }

    fn integer(&mut self, kind_name: &str, object: &Object) -> Option<Integer> {
        let bits = if kind_name.starts_with("var") {
            Some(None)
        } else {
            self.bits(object, false).map(Some)
        };
        let is_signed = self.flag(object, "signed");
        let labels = match kind_name.ends_with("enum") {
            true => Some(self.labels(object, bits.zip(is_signed))?),
            false => None,
        };
        Some(Integer { bits: bits?, is_signed: is_signed?, base: Default::default(), labels })
    }

    fn bits(&mut self, object: &Object, is_float: bool) -> Option<Bits> {
        let byte_order = self.byte_order(object);
        let node = self.required(object, "size")?;
        let size = self.unsigned(node, 1)?;
        if let Some(fault) = bits_fault(size.stand_in(), is_float, "size") {
            return self.refuse(fault.at(node.highlight()));
        }
        self.need_64_bits(node, &size);
        Some(Bits::new(size.stand_in(), byte_order))
    }

    fn byte_order(&mut self, object: &Object) -> ByteOrder {
        let Some(node) = object.get("byte-order") else {
            return self.default_byte_order(object.node());
        };
        match node.read_keyword(
            proposal::ByteOrder::ALL,
            proposal::ByteOrder::name,
            self.findings(),
        ) {
            Some(proposal::ByteOrder::Default) => self.default_byte_order(node),
            Some(proposal::ByteOrder::Big) => ByteOrder::BigEndian,
            _ => ByteOrder::LittleEndian,
        }
    }

    fn static_length(&mut self, object: &Object) -> Length {
        let count = self.required(object, "length").and_then(|node| match node.kind() {
            Json::Array => self.refuse(
                node.wrong_type_finding("an integer")?
                    .help("only a `sequence` or a `textsequence` takes a path"),
            ),
            _ => self.unsigned(node, 0).inspect(|count| self.need_64_bits(node, count)),
        });
        count.map_or(Length::Dynamic(None), |count| Length::Static(count.stand_in()))
    }

    fn dynamic_length(&mut self, object: &Object) -> Length {
        Length::Dynamic(self.required(object, "length").and_then(|node| self.path(node)))
    }
}

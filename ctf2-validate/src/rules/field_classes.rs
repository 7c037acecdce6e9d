//! Resolves the model's field classes, and checks the scalar ones.

use std::sync::Arc;

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::limits::MAX_FIELD_CLASS_DEPTH;
use ctf2_model::{
    Bits, DisplayBase, FieldClass, FixedLengthBitMap, Mappings, Role, StaticLengthString,
};

use super::Validator;
use crate::limit::limit_exceeded;
use crate::resolved::{Blob, Class, Integer, Kind, Length, Substitute, Text};
use crate::{Dialect, example_templates};

rules! {
    /// A fixed-length field has no bits.
    ///
    /// An empty structure is the way to write a field that takes no room.
    ZERO_LENGTH = error("zero-length", "CTF2-SPEC-2.0 §5.3.4").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "fixed-length-boolean", "length": «0|1», "byte-order": "little-endian"}"#,
    );

    /// A floating point number has a length that IEEE 754 has no interchange format for.
    ///
    /// The lengths are 16, 32, 64, and the multiples of 32 from 128 up. The 80-bit format of x86 is
    /// not among them.
    INVALID_FLOAT_LENGTH = error("invalid-float-length", "CTF2-SPEC-2.0 §5.3.9").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "fixed-length-floating-point-number", "length": «80|64», "byte-order": "little-endian"}"#,
    );

    /// A bit map has no flags.
    ///
    /// Bits with no names are a bit array.
    NO_FLAGS = error("no-flags", "CTF2-SPEC-2.0 §5.3.5").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "fixed-length-bit-map", "length": 8, "byte-order": "little-endian", "flags": {«|"ready": [[0, 0]]»}}"#,
    );

    /// The length of a string is not a whole number of code units.
    ///
    /// It counts bytes. A value that fills the field ends in part of a unit, and cannot be decoded.
    PARTIAL_CODE_UNIT = warning("partial-code-unit", "CTF2-SPEC-2.0 §5.3.13").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "static-length-string", "length": «15|30», "encoding": "utf-16le"}"#,
    );

    /// The media type of a BLOB does not have the form `type/subtype`.
    ///
    /// It should be an IANA media type, so that a viewer can choose how to show the bytes.
    INVALID_MEDIA_TYPE = warning("invalid-media-type", "CTF2-SPEC-2.0 §5.3.15").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "static-length-blob", "length": 512, "media-type": "«png|image/png»"}"#,
    );
}

/// The finding that field classes nest too deeply.
pub fn too_deep() -> Finding {
    limit_exceeded("fields nest too deeply", "MAX_FIELD_CLASS_DEPTH", MAX_FIELD_CLASS_DEPTH)
}

/// The error, if any, in the `length` of a fixed-length field. `word` is the dialect's term for it.
pub(crate) fn bits_fault(length: u64, is_float: bool, word: &str) -> Option<Finding> {
    if is_float && !(matches!(length, 16 | 32 | 64) || (length >= 128 && length.is_multiple_of(32)))
    {
        let message = format!("a floating point number cannot have a {word} of {length} bits");
        let help = "it can have 16, 32, 64, or a multiple of 32 from 128 up";
        return Some(Finding::new(&INVALID_FLOAT_LENGTH, message).help(help));
    }
    let message = || format!("the {word} of this field must be at least 1 bit");
    (length == 0).then(|| Finding::new(&ZERO_LENGTH, message()))
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    /// The nesting depth, which is 1 for the class of a scope or an alias.
    pub(super) depth: usize,
    pub(super) defined_alias: Option<&'a str>,
}

impl Validator {
    pub(super) fn resolve(
        &mut self,
        model: &FieldClass,
        site: Site,
        context: Context,
    ) -> Arc<Class> {
        if !self.union_fields.is_empty()
            && let Some(class) = self.union(model, site, context)
        {
            return class;
        }
        let class = match model {
            FieldClass::Alias(name) => self.use_alias(name, site, context),
            _ if context.depth > MAX_FIELD_CLASS_DEPTH => return self.refuse_depth(site),
            FieldClass::Structure(_)
            | FieldClass::StaticLengthArray(_)
            | FieldClass::DynamicLengthArray(_)
            | FieldClass::Optional(_)
            | FieldClass::Variant(_) => {
                self.compound(model, site, Context { depth: context.depth + 1, ..context })
            }
            _ => return self.scalar(model, site),
        };
        match context.depth + usize::from(class.facts.depth) - 1 > MAX_FIELD_CLASS_DEPTH {
            // In a chain of aliases, only the first link past the limit is reported.
            true if class.facts.has_broken => Class::broken(site),
            true => self.refuse_depth(site),
            false => class,
        }
    }

    fn refuse_depth(&mut self, site: Site) -> Arc<Class> {
        self.report(too_deep().at(site));
        Class::broken(site)
    }

    /// Completes a class of that `kind`, whose children are resolved.
    pub(super) fn class(&mut self, model: &FieldClass, kind: Kind, site: Site) -> Arc<Class> {
        let mut class = Class::new(kind, site);
        if let Some((attributes, extensions)) = model.annotations() {
            class.attributes = attributes.into();
            self.check_extensions(extensions, site);
        }
        if self.dialect() == Dialect::Proposal {
            class.facts.substitute = Substitute::noted(&class.attributes, &class.kind);
        }
        Arc::new(class)
    }

    fn scalar(&mut self, model: &FieldClass, site: Site) -> Arc<Class> {
        use FieldClass as F;
        let kind = match model {
            F::FixedLengthUnsignedInteger(it) => {
                let base = it.preferred_display_base;
                self.integer(Some(it.bits), Some(&it.roles), base, &it.mappings, site)
            }
            F::FixedLengthSignedInteger(it) => {
                self.integer(Some(it.bits), None, it.preferred_display_base, &it.mappings, site)
            }
            F::VariableLengthUnsignedInteger(it) => {
                self.integer(None, Some(&it.roles), it.preferred_display_base, &it.mappings, site)
            }
            F::VariableLengthSignedInteger(it) => {
                self.integer(None, None, it.preferred_display_base, &it.mappings, site)
            }
            F::FixedLengthBitArray(it) => Kind::BitArray(self.bits(it.bits, site)),
            F::FixedLengthBoolean(it) => Kind::Boolean(self.bits(it.bits, site)),
            F::FixedLengthFloatingPointNumber(it) => self.float(it.bits, site),
            F::FixedLengthBitMap(it) => self.bit_map(it, site),
            F::NullTerminatedString(it) => {
                Kind::String(Text { length: None, encoding: it.encoding })
            }
            F::StaticLengthString(it) => self.static_length_string(it, site),
            F::DynamicLengthString(it) => {
                let length = Some(self.dynamic_length(&it.length_field_location, site));
                Kind::String(Text { length, encoding: it.encoding })
            }
            F::StaticLengthBlob(it) => {
                let roles = self.blob_roles(&it.roles, it.length, site);
                self.blob(Length::Static(it.length), it.media_type.as_deref(), roles, site)
            }
            F::DynamicLengthBlob(it) => {
                let length = self.dynamic_length(&it.length_field_location, site);
                self.blob(length, it.media_type.as_deref(), Box::default(), site)
            }
            _ => return Class::broken(site),
        };
        self.class(model, kind, site)
    }

    fn bits(&mut self, bits: Bits, site: Site) -> Bits {
        let Some(fault) = bits_fault(bits.length, false, self.words().length_in_bits) else {
            return bits;
        };
        self.report(fault.at(site.property("length")));
        let length = self.reporter.sites.pointer(site).then("length");
        self.reporter.findings.placeholder(&length);
        Bits::new(64, bits.byte_order)
    }

    /// Resolves an integer class. `roles` is `None` for a signed one, which cannot have any.
    fn integer(
        &mut self,
        bits: Option<Bits>,
        roles: Option<&[Role]>,
        preferred_display_base: DisplayBase,
        mappings: &Mappings,
        site: Site,
    ) -> Kind {
        let (bits, is_signed) = (bits.map(|bits| self.bits(bits, site)), roles.is_none());
        if !mappings.is_empty() {
            self.check_mappings(mappings, is_signed, site);
        }
        let roles = match roles {
            None | Some([]) => Box::default(),
            Some(roles) => self.integer_roles(roles, bits, site),
        };
        let mappings = mappings.into();
        Kind::Integer(Integer { bits, is_signed, preferred_display_base, mappings, roles })
    }

    fn float(&mut self, bits: Bits, site: Site) -> Kind {
        if let Some(fault) = bits_fault(bits.length, true, self.words().length_in_bits) {
            self.report(fault.at(site.property("length")));
        }
        Kind::Float(bits)
    }

    fn bit_map(&mut self, model: &FixedLengthBitMap, site: Site) -> Kind {
        let bits = self.bits(model.bits, site);
        if model.flags.is_empty() {
            let finding =
                Finding::new(&NO_FLAGS, "this bit map has no flags").at(site.property("flags"));
            self.report(finding.help("name some bits, or use a `fixed-length-bit-array`"));
        }
        self.check_flags(&model.flags, bits.length, site);
        Kind::BitMap(bits, (&model.flags).into())
    }

    fn static_length_string(&mut self, model: &StaticLengthString, site: Site) -> Kind {
        let (length, encoding, unit) =
            (model.length, model.encoding, model.encoding.code_unit_bytes());
        if length % unit as u64 != 0 {
            let message = format!("{length} bytes are no whole number of `{encoding}` code units");
            let finding = Finding::new(&PARTIAL_CODE_UNIT, message).at(site.property("length"));
            self.report(finding.help(format!("the length counts bytes, {unit} to a unit")));
        }
        Kind::String(Text { length: Some(Length::Static(length)), encoding })
    }

    fn blob(
        &mut self,
        length: Length,
        media_type: Option<&str>,
        roles: Box<[Role]>,
        site: Site,
    ) -> Kind {
        if let Some(media_type) = media_type.filter(|it| !is_media_type(it)) {
            let message = format!("{} is not a media type", quoted(media_type));
            let finding =
                Finding::new(&INVALID_MEDIA_TYPE, message).at(site.property("media-type"));
            self.report(finding.help("one has the form `type/subtype`, such as `image/png`"));
        }
        Kind::Blob(Blob { length, media_type: media_type.map(Into::into), roles })
    }
}

/// Whether `text` is a media type by RFC 6838 §4.2. Parameters after a `;` are not checked.
fn is_media_type(text: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty()
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "!#$&-^_.+".contains(c))
    };
    let essence = text.split(';').next().unwrap_or_default().trim_end();
    essence.split_once('/').is_some_and(|(kind, subtype)| is_name(kind) && is_name(subtype))
}

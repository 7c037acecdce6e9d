//! From specifiers and declarators to types.

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span, rules};
use ctf2_model::limits::MAX_FIELD_CLASS_DEPTH;
use ctf2_model::{Alignment, DisplayBase};
use ctf2_validate::front_end::misleading_type_name;

use super::Resolver;
use super::values::Need::Essential;
use super::values::UNSIGNED;
use crate::example_templates;
use crate::syntax::edits::{Mend, insertion, statement_removal};
use crate::syntax::lexer::is_name;
use crate::syntax::tree::{
    Declaration, Declarator, Name, Specifier, SpecifierKind, Value, ValueKind, is_grammar_keyword,
};
use crate::types::{
    Extent, FloatingPoint, Integer, Length, Reference, ReferenceId, Type, TypeId, TypeKind,
};

rules! {
    /// A keyword is the name of a field or of a type.
    ///
    /// Babeltrace refuses the file. Readers remove a leading underscore from a field's name, so
    /// `_event` is shown as `event`.
    pub(super) KEYWORD_AS_NAME = warning("keyword-as-name", "CTF 1.8.3 §4.2.1, §C.1.2")
        .example(example_templates::FIELDS, "u8 «event|_event»;");

    /// A declaration declares nothing.
    ///
    /// A type with no name cannot be used, and a field exists only inside a structure or a variant.
    USELESS_DECLARATION = warning("useless-declaration", "CTF 1.8.3 §7.2")
        .example(example_templates::FIELDS, "u8 speed;\n        struct { u8 x; u8 y; }«| position»;");
}

impl<'a> Resolver<'a, '_> {
    /// A declaration where there can be no field: at the top level, or among attributes.
    pub(super) fn declaration_outside_fields(&mut self, declaration: &Declaration<'a>) {
        match declaration.first.as_ref() {
            Some(Declarator { name, pointer, .. }) if !declaration.names_types => {
                match (&declaration.specifier.kind, pointer) {
                    (SpecifierKind::Named(_), Some(it)) => self.pointer(&declaration.specifier, it),
                    _ => self.specifier(&declaration.specifier),
                };
                let finding = Finding::new(&USELESS_DECLARATION, "this field is in no structure")
                    .at(name.as_ref().map_or(declaration.specifier.head, |name| name.span))
                    .label("ignored");
                let finding = finding.help("to name a type, put `typedef` before the declaration");
                let typedef = insertion(declaration.span.range().start, "typedef ");
                self.reporter.report(finding.fix(Unsafe, typedef));
            }
            _ => self.type_declaration(declaration),
        }
    }

    /// A `typedef`, a `typealias`, or a specifier on its own.
    pub(super) fn type_declaration(&mut self, declaration: &Declaration<'a>) {
        let (start, specifier) = (self.mark(), &declaration.specifier);
        let mut base = None;
        let mut is_used = declaration.first.is_none() && self.lone_specifier(specifier);
        let adds_tag =
            specifier.defined_name().is_some_and(|it| self.names.find(&it.text).is_none());
        for declarator in declaration.declarators() {
            let ty = self.declared_type(specifier, declarator, &mut base);
            let Some(name) = &declarator.name else { continue };
            if is_grammar_keyword(&name.text) {
                let finding =
                    Finding::new(&KEYWORD_AS_NAME, format!("`{}` is a keyword", name.text));
                self.reporter.report(finding.at(name.span).help("give the type another name"));
            }
            let ty = self.type_to_name(ty, specifier, name);
            // A repeat cannot be removed if its statement declares anything else.
            let is_sole = declaration.others.is_empty()
                && !(adds_tag && self.names.find(&name.text).is_some());
            let is_new = self.define(name, ty, specifier.span, is_sole.then_some(declaration.span));
            is_used |= is_new;
            if is_new
                && let TypeKind::Integer(it) = self.out.types[ty].kind
                && let Some(finding) = misleading_type_name(&name.text, it.size, it.is_signed)
            {
                self.reporter.report(finding.at(name.span));
            }
        }
        if !is_used {
            self.ignore_since(start);
        }
    }

    /// Resolves a specifier that has no declarator, and says whether it names its type.
    fn lone_specifier(&mut self, specifier: &Specifier<'a>) -> bool {
        let is_named = specifier.defined_name().is_some();
        if !matches!(specifier.kind, SpecifierKind::Named(_)) {
            self.specifier(specifier);
        }
        if !is_named {
            let finding = Finding::new(&USELESS_DECLARATION, "this declaration declares nothing");
            let (finding, span) = (finding.at(specifier.head).label("ignored"), specifier.span);
            self.reporter.report(match specifier.kind {
                SpecifierKind::Named(_) => finding
                    .help("remove it: TSDL has no forward declarations")
                    .fix_with(Safe, move |text, _| statement_removal(text, span)),
                _ if self.structures.is_empty() => {
                    finding.help("name the type: `typealias … := name;`")
                }
                _ => finding.help("put a field name before its `;`"),
            });
        }
        is_named
    }

    /// The type after `:=`.
    pub(super) fn assigned_type(&mut self, declaration: &Declaration<'a>) -> TypeId {
        let declarator = declaration.first.as_ref();
        declarator
            .map_or(TypeId::BROKEN, |it| self.declared_type(&declaration.specifier, it, &mut None))
    }

    /// The type that `declarator` declares. `base` caches the specifier's type between declarators.
    pub(super) fn declared_type(
        &mut self,
        specifier: &Specifier<'a>,
        declarator: &Declarator<'a>,
        base: &mut Option<TypeId>,
    ) -> TypeId {
        let mut ty = match (&declarator.pointer, *base) {
            (Some(pointer), _) => self.pointer(specifier, pointer),
            (None, Some(base)) => base,
            (None, None) => *base.insert(self.specifier(specifier)),
        };
        for subscript in declarator.subscripts.iter().rev() {
            let kind = self.length(subscript).map(|length| TypeKind::Array { element: ty, length });
            ty = self.add(kind, subscript.span);
        }
        ty
    }

    /// Looks up a type name such as `void *`. TSDL has no pointers: the `*` is part of the name.
    fn pointer(&mut self, specifier: &Specifier<'a>, pointer: &Name) -> TypeId {
        let pointee = match &specifier.kind {
            SpecifierKind::Named(name) => &name.text,
            _ => &self.text[specifier.head.range()],
        };
        let pointee = &pointee[..pointee.floor_char_boundary(LONGEST_POINTEE)];
        let text = format!("{pointee} {}", pointer.text);
        self.look_up(&Name { text: text.into(), span: specifier.head.to(pointer.span) })
    }

    /// The type to bind to `name`: `ty` itself, or a copy if `ty` is shared or must change base.
    fn type_to_name(&mut self, ty: TypeId, specifier: &Specifier, name: &Name) -> TypeId {
        let TypeKind::Integer(mut integer) = self.out.types[ty].kind else { return ty };
        // An integer that is used through `*` is shown in base 16, whatever it declares.
        let is_address = name.text.contains('*') && integer.labels.is_none();
        if is_address {
            integer.base = DisplayBase::Hexadecimal;
        }
        // Identical `integer { … }` share one type, so copy it to keep this name off the others.
        let is_shared =
            matches!(specifier.kind, SpecifierKind::Integer(_) | SpecifierKind::SameAs(_));
        if is_address || is_shared {
            self.add(Some(TypeKind::Integer(integer)), specifier.head)
        } else {
            ty
        }
    }

    pub(super) fn specifier(&mut self, specifier: &Specifier<'a>) -> TypeId {
        match &specifier.kind {
            SpecifierKind::Named(name) => self.look_up(name),
            SpecifierKind::SameAs(first) => {
                self.integers.get(first).copied().unwrap_or(TypeId::BROKEN)
            }
            _ => self.new_type(specifier),
        }
    }

    /// The type that a specifier spells out.
    fn new_type(&mut self, specifier: &Specifier<'a>) -> TypeId {
        let (start, head) = (self.mark(), specifier.head);
        let kind = match &specifier.kind {
            SpecifierKind::Named(_) | SpecifierKind::SameAs(_) => None,
            SpecifierKind::Integer(body) => self.integer(head, body),
            SpecifierKind::FloatingPoint(body) => self.floating_point(head, body),
            SpecifierKind::String(body) => Some(self.string(body)),
            SpecifierKind::Struct(it) => self.structure(head, it),
            SpecifierKind::Variant(it) => self.variant(head, it),
            SpecifierKind::Enum(it) => self.enumeration(head, it),
        };
        let ty = self.add(kind, head);
        if matches!(specifier.kind, SpecifierKind::Integer(_)) {
            self.integers.insert(head, ty);
        }
        let statement = Some(specifier.span).filter(|&it| it == self.top_level);
        if specifier
            .defined_name()
            .is_some_and(|name| !self.define(name, ty, specifier.span, statement))
        {
            self.ignore_since(start);
        }
        ty
    }

    fn length(&mut self, value: &Value<'a>) -> Option<Length> {
        match &value.kind {
            ValueKind::Path(_) => self.reference("a length", value).map(Length::Reference),
            ValueKind::String(text) if is_path(text) => {
                self.reference("a length", value).map(Length::Reference)
            }
            _ => self.read_value("a length", value, &UNSIGNED).map(Length::Fixed),
        }
    }

    /// Reads the path to a length or a tag, and binds its first name to an earlier field in scope.
    pub(super) fn reference(&mut self, what: &str, value: &Value<'a>) -> Option<ReferenceId> {
        let ValueKind::Path(path) = &value.kind else {
            let advise = |finding: Finding| match &value.kind {
                ValueKind::String(text) => {
                    let finding = finding.help(format!("write {} without quotes", quoted(text)));
                    if is_path(text) { finding.replace(Safe, &**text) } else { finding }
                }
                _ => finding,
            };
            return self.refuse(what, value, Essential, "the name of a field", advise).value();
        };
        let first = path.split('.').next().unwrap_or_default();
        let mut outwards = self.structures.iter().rev();
        let binding = outwards
            .find_map(|&members| Some((members, self.out.types[members].table.position(first)?)));
        let path = Name { text: path.clone(), span: value.span };
        Some(self.out.types.add_reference(Reference { path, binding }))
    }

    /// Adds a type to the graph, unless it is in error or too deep.
    pub(super) fn add(&mut self, kind: Option<TypeKind>, span: Span) -> TypeId {
        let Some(kind) = kind else { return TypeId::BROKEN };
        let extent = self.extent(kind);
        if usize::from(extent.depth) > MAX_FIELD_CLASS_DEPTH {
            self.reporter.too_deep(span);
            return TypeId::BROKEN;
        }
        self.out.types.add_type(Type { kind, span, extent, name: None })
    }

    fn extent(&self, kind: TypeKind) -> Extent {
        let types = &self.out.types;
        let around = |inner: Extent| Extent { depth: inner.depth + 1, ..inner };
        match kind {
            TypeKind::Integer(Integer { size, alignment, .. })
            | TypeKind::FloatingPoint(FloatingPoint { size, alignment, .. }) => {
                Extent { depth: 1, alignment, size: size.try_into().ok() }
            }
            TypeKind::String => Extent { alignment: Alignment::BYTE, ..Extent::UNKNOWN },
            TypeKind::Broken => Extent::UNKNOWN,
            TypeKind::Struct { members, alignment } => {
                let inner = types[members].extent;
                around(Extent { alignment: alignment.max(inner.alignment), ..inner })
            }
            TypeKind::Variant { options, .. } => {
                around(Extent { depth: types[options].extent.depth, ..Extent::UNKNOWN })
            }
            TypeKind::Array { element, length } => {
                let inner = types[element].extent;
                around(Extent { size: array_size(inner, length), ..inner })
            }
        }
    }

    /// The number of types so far, for [`ignore_since`](Self::ignore_since).
    pub(super) fn mark(&self) -> usize {
        self.out.types.ids().len()
    }

    /// Excludes the types added since `mark` from lowering: they have been reported as ignored.
    pub(super) fn ignore_since(&mut self, mark: usize) {
        self.out.ignored.push(mark..self.mark());
    }
}

fn is_path(text: &str) -> bool {
    text.split('.').all(is_name)
}

/// The longest type name copied for a `*` declarator, so that many of them cannot exhaust memory.
const LONGEST_POINTEE: usize = 1024;

fn array_size(element: Extent, length: Length) -> Option<u32> {
    let Length::Fixed(count) = length else { return None };
    let Some(before_last) = count.checked_sub(1) else { return Some(0) };
    let size = u64::from(element.size?);
    let stride = size.checked_next_multiple_of(element.alignment.get())?;
    stride.checked_mul(before_last)?.checked_add(size)?.try_into().ok()
}

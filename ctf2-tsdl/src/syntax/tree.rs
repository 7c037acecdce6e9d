//! The syntax tree. It borrows from the text, and only one top-level statement exists at a time.

use std::borrow::Cow;

use ctf2_diagnostics::Span;

/// A word, a dotted path or a type name of several words, in standard spacing.
#[derive(Clone, Debug)]
pub(crate) struct Name<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Value<'a> {
    pub(crate) kind: ValueKind<'a>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ValueKind<'a> {
    /// An integer. One too large for `i128` saturates.
    Number(i128),
    /// A string literal, its escapes decoded.
    String(Cow<'a, str>),
    /// A character constant, its escapes decoded.
    Character(Cow<'a, str>),
    /// A word, or several with dots between.
    Path(Cow<'a, str>),
    /// A malformed value, which has already been reported.
    Broken,
}

pub(crate) type Body<'a> = Vec<Statement<'a>>;

#[derive(Debug)]
pub(crate) enum Statement<'a> {
    /// `name = value;`
    Attribute(Name<'a>, Value<'a>),
    /// `name := type;`, as a declaration with one nameless declarator.
    Assignment(Name<'a>, Box<Declaration<'a>>),
    /// `type name;` among fields, which is most of any text. Other forms are declarations.
    Field(Specifier<'a>, Name<'a>),
    /// Fields, a `typedef`, a `typealias`, or a type on its own.
    Declaration(Box<Declaration<'a>>),
    Block(Block<'a>),
    /// Text that was skipped after a syntax error.
    Broken(Span),
}

#[derive(Debug)]
pub(crate) struct Block<'a> {
    pub(crate) kind: BlockKind,
    pub(crate) keyword: Span,
    pub(crate) span: Span,
    pub(crate) body: Body<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockKind {
    Trace,
    Env,
    Clock,
    Stream,
    Event,
    Callsite,
}

impl BlockKind {
    pub(crate) const KEYWORDS: [&str; 6] = ["trace", "env", "clock", "stream", "event", "callsite"];

    pub(crate) fn from_keyword(word: &str) -> Option<Self> {
        Some(match word {
            "trace" => Self::Trace,
            "env" => Self::Env,
            "clock" => Self::Clock,
            "stream" => Self::Stream,
            "event" => Self::Event,
            "callsite" => Self::Callsite,
            _ => return None,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Declaration<'a> {
    /// Whether the declarators name types (`typedef`, `typealias`) rather than fields.
    pub(crate) names_types: bool,
    /// All of it but the `;`.
    pub(crate) span: Span,
    pub(crate) specifier: Specifier<'a>,
    pub(crate) first: Option<Declarator<'a>>,
    /// The declarators after commas, which are rare.
    pub(crate) others: Vec<Declarator<'a>>,
}

impl<'a> Declaration<'a> {
    pub(crate) fn declarators(&self) -> impl Iterator<Item = &Declarator<'a>> {
        self.first.iter().chain(&self.others)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Declarator<'a> {
    /// The stars and qualifiers before the name, which are part of the type's name.
    pub(crate) pointer: Option<Name<'a>>,
    pub(crate) name: Option<Name<'a>>,
    /// The lengths in brackets, the outermost array first.
    pub(crate) subscripts: Vec<Value<'a>>,
    /// The width of a bit field.
    pub(crate) width: Option<Box<Value<'a>>>,
}

#[derive(Debug)]
pub(crate) struct Specifier<'a> {
    pub(crate) kind: SpecifierKind<'a>,
    /// The keyword and the name, without any body.
    pub(crate) head: Span,
    pub(crate) span: Span,
}

impl<'a> Specifier<'a> {
    /// The name that a structure, a variant or an enumeration gets here, with its body.
    pub(crate) fn defined_name(&self) -> Option<&Name<'a>> {
        match &self.kind {
            SpecifierKind::Struct(it) | SpecifierKind::Variant(it) => {
                it.body.as_ref().and(it.name.as_ref())
            }
            SpecifierKind::Enum(it) => it.name.as_ref(),
            _ => None,
        }
    }
}

/// The name of a structure, variant or enumeration includes its keyword: `struct packet`.
#[derive(Debug)]
pub(crate) enum SpecifierKind<'a> {
    Named(Name<'a>),
    Integer(Body<'a>),
    /// An exact repeat of the earlier `integer { … }` whose keyword has this span.
    SameAs(Span),
    FloatingPoint(Body<'a>),
    String(Body<'a>),
    Struct(Box<Compound<'a>>),
    Variant(Box<Compound<'a>>),
    Enum(Box<Enumeration<'a>>),
}

/// A structure or a variant. It has a name, a body or both.
#[derive(Debug)]
pub(crate) struct Compound<'a> {
    pub(crate) name: Option<Name<'a>>,
    pub(crate) body: Option<Body<'a>>,
    /// The value in `align(…)` or in `<…>`.
    pub(crate) argument: Option<Box<Value<'a>>>,
}

#[derive(Debug)]
pub(crate) struct Enumeration<'a> {
    pub(crate) name: Option<Name<'a>>,
    pub(crate) container: Option<Box<Specifier<'a>>>,
    pub(crate) enumerators: Vec<Enumerator<'a>>,
    /// Whether no enumerator was skipped.
    pub(crate) is_complete: bool,
}

#[derive(Debug)]
pub(crate) struct Enumerator<'a> {
    pub(crate) label: Name<'a>,
    pub(crate) lower: Option<Value<'a>>,
    pub(crate) upper: Option<Value<'a>>,
}

/// Whether `word` belongs to TSDL's own grammar, rather than being the name of a C type.
pub(crate) fn is_grammar_keyword(word: &str) -> bool {
    opens_type(word)
        || matches!(word, "typedef" | "typealias" | "align" | "const")
        || BlockKind::from_keyword(word).is_some()
}

/// Whether `word` opens a type specifier with a syntax of its own.
pub(crate) fn opens_type(word: &str) -> bool {
    matches!(word, "integer" | "floating_point" | "string" | "struct" | "variant" | "enum")
}

/// Whether `word` is reserved (§C.1.2).
pub(crate) fn is_keyword(word: &str) -> bool {
    is_grammar_keyword(word)
        || matches!(word, "char" | "short" | "int" | "long" | "signed" | "unsigned" | "void")
        || matches!(word, "float" | "double" | "_Bool" | "_Complex" | "_Imaginary")
}

//! Finds TSDL spellings that some readers reject and that cannot be seen in the resolved classes.
//!
//! This is a separate pass over valid text, so it costs nothing unless a reader check is requested.

use ctf2_diagnostics::{Findings, Span};
use foldhash::{HashMap, HashSet};

use crate::reporter::Reporter;
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::parser::Parser;
use crate::syntax::parser::braces::Repairs;
use crate::syntax::tree::{
    Block, BlockKind, Declaration, Declarator, Name, Specifier, SpecifierKind, Statement, Value,
    ValueKind,
};

/// A way of writing TSDL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spelling {
    /// `0b101`.
    BinaryNumber,
    /// `1L`, with no `U`.
    LongSuffix,
    /// `"\u00e9"`, or an escape that C does not have.
    UnusualEscape,
    /// `L"text"`.
    WideString,
    /// A name with a letter outside ASCII.
    NonAsciiName,
    /// A `//` comment that ends the file with no line feed.
    UnendedComment,
    /// `base = bin`, `size = "8"` or `signed = True`.
    UnusualValue,
    /// A negative `offset` or `loglevel`.
    NegativeValue,
    /// A negative `offset_s`.
    NegativeSeconds,
    /// A `trace` block with no `major` or no `minor`.
    MissingVersion,
    /// A `major` other than 1, or a `minor` other than 8.
    OtherVersion,
    /// A second definition, in one scope, of a block's attribute, a type name or the `trace` block.
    Repetition,
    /// `integer { size = 8; size = 8; }`.
    RepetitionInType,
    /// Each `clock` block after the first.
    SecondClock,
    /// `typedef u8 list[a.b];`, outside any structure or variant.
    DottedLengthInTypeName,
    /// `u8 x[env.n];`.
    LengthFromEnvironment,
    /// An array of integers that have an `encoding`, but not the size and the alignment of a byte.
    ArrayOfOddCharacters,
    /// `typealias u8 := pair[2];`.
    LengthOnAlias,
    /// `u8 x:3;`.
    BitField,
    /// A field with the name of a type.
    TypeNameAsField,
    /// `struct s {…};` inside braces.
    InnerDeclaration,
    /// `struct s align(32) x;`.
    AlignedReference,
    /// `variant <a.b>`.
    DottedTag,
    /// A variant whose tag is written elsewhere than at the field.
    TagInDeclaration,
    /// A length or a tag with a leading underscore, declared and used in a named type.
    EscapedTargetInNamedType,
    /// An option with a leading underscore, in a named type.
    EscapedOptionInNamedType,
    /// A field with two leading underscores, in a named type.
    DoubleEscapeInNamedType,
    /// An `event` block with no `name`.
    NamelessEvent,
    /// A `clock` block with no `freq`.
    ClockWithoutFrequency,
    /// The `id` of a `stream` block.
    StreamId,
    /// The `stream_id` of an event, in a file with no `stream` block.
    StreamIdWithoutStream,
}

/// Each [`Spelling`] that occurs in `text`, which must be valid TSDL, with its place.
pub fn spellings(text: &str) -> Vec<(Spelling, Span)> {
    let text = text.trim_end_matches('\0');
    let mut walk = Walk { found: scan_tokens(text), ..Walk::default() };
    Reporter::lend(&mut Findings::default(), |reporter| {
        let mut defined = HashSet::default();
        Parser::new(text, &Repairs::default(), reporter)
            .for_each(|statement| walk.statement(&statement, &mut defined));
    });
    walk.note(Spelling::StreamIdWithoutStream, walk.stream_id.filter(|_| !walk.has_stream));
    walk.found
}

fn scan_tokens(text: &str) -> Vec<(Spelling, Span)> {
    let (mut found, mut end, mut last_two) = (Vec::new(), 0, [Kind::End; 2]);
    for (token, word) in Lexer::new(text).tokens() {
        end = token.span.range().end;
        let before = last_two;
        last_two = [before[1], token.kind];
        let spelling = match token.kind {
            Kind::OpenBracket if before == [Kind::ColonEquals, Kind::Word] => {
                Spelling::LengthOnAlias
            }
            Kind::Number if word.starts_with("0b") || word.starts_with("0B") => {
                Spelling::BinaryNumber
            }
            Kind::Number if word.ends_with(['l', 'L']) && !word.contains(['u', 'U']) => {
                Spelling::LongSuffix
            }
            Kind::Quoted if word.starts_with('L') => Spelling::WideString,
            Kind::Quoted if has_unusual_escape(word) => Spelling::UnusualEscape,
            Kind::Word if !word.is_ascii() => Spelling::NonAsciiName,
            _ => continue,
        };
        found.push((spelling, token.span));
    }
    // If a word appended to the text yields no token, a `//` comment is still open.
    if Lexer::new(&format!("{} x", &text[end..])).tokens().next().is_none() {
        let last_line = text.rfind('\n').map_or(0, |at| at + 1);
        found.push((Spelling::UnendedComment, Span::new(last_line.max(end), text.len())));
    }
    found
}

fn has_unusual_escape(literal: &str) -> bool {
    let mut bytes = literal.bytes();
    while bytes.any(|byte| byte == b'\\') {
        if bytes.next().is_some_and(|byte| !br#"abfnrtvx\'"?01234567"#.contains(&byte)) {
            return true;
        }
    }
    false
}

/// Whether the value, quoted or not, is a word that is not among the usual ones for `key`.
fn is_unusual(key: &str, value: &Value) -> bool {
    let (ValueKind::Path(word) | ValueKind::String(word)) = &value.kind else { return false };
    let usual = match key {
        "base" => "decimal dec d i u hexadecimal hex x X p octal oct o binary b",
        "encoding" => "none UTF8 utf8 UTF-8 utf-8 ASCII ascii",
        "signed" | "absolute" => "true TRUE false FALSE",
        "byte_order" => "le be network native",
        "size" | "align" | "exp_dig" | "mant_dig" | "major" | "minor" | "id" | "stream_id"
        | "freq" | "precision" | "offset" | "offset_s" | "loglevel" => "",
        _ => return false,
    };
    !usual.split_whitespace().any(|it| it == word)
}

/// Whether an `integer` has an `encoding`, but not the size and the alignment of a byte.
fn is_odd_character(body: &[Statement]) -> bool {
    let value = |key: &str| attributes(body).find(|it| it.0.text == key).map(|it| &it.1.kind);
    let is_not_8 = |key| matches!(value(key), Some(&ValueKind::Number(it)) if it != 8);
    matches!(value("encoding"), Some(ValueKind::Path(it) | ValueKind::String(it)) if it != "none")
        && (is_not_8("size") || is_not_8("align"))
}

#[derive(Default)]
struct Walk {
    found: Vec<(Spelling, Span)>,
    /// For each type name, innermost declaration last: whether it passes `is_odd_character`.
    type_names: HashMap<String, Vec<bool>>,
    in_scope: Vec<String>,
    /// While in a named type: its fields so far that have a leading underscore.
    named_type: Option<HashSet<String>>,
    /// The start offset of each `integer` that has an `encoding` but is not an aligned byte.
    odd_characters: HashSet<usize>,
    /// How many type specifiers are open.
    depth: usize,
    has_clock: bool,
    has_stream: bool,
    stream_id: Option<Span>,
}

impl Walk {
    fn note(&mut self, spelling: Spelling, span: impl Into<Option<Span>>) {
        self.found.extend(span.into().map(|span| (spelling, span)));
    }

    fn statement(&mut self, statement: &Statement, defined: &mut HashSet<(bool, String)>) {
        for (is_type, name, span) in definitions(statement) {
            if !defined.insert((is_type, name.to_owned())) {
                self.note(Spelling::Repetition, span);
            }
        }
        match statement {
            Statement::Block(block) => self.block(block),
            Statement::Field(specifier, name) => {
                self.specifier(specifier);
                self.field(name);
            }
            Statement::Declaration(it) | Statement::Assignment(_, it) => self.declaration(it),
            _ => {}
        }
    }

    fn block(&mut self, block: &Block) {
        let attribute = |key: &str| attributes(&block.body).find(|(name, _)| name.text == key);
        let negative =
            |key| attribute(key).filter(|it| matches!(it.1.kind, ValueKind::Number(..0)));
        let lacks = |key| attribute(key).is_none().then_some(block.keyword);
        match block.kind {
            BlockKind::Clock => {
                self.note(Spelling::ClockWithoutFrequency, lacks("freq"));
                self.note(Spelling::NegativeValue, negative("offset").map(|it| it.1.span));
                self.note(Spelling::NegativeSeconds, negative("offset_s").map(|it| it.1.span));
                self.note(Spelling::SecondClock, self.has_clock.then_some(block.keyword));
                self.has_clock = true;
            }
            BlockKind::Event => {
                self.note(Spelling::NamelessEvent, lacks("name"));
                self.note(Spelling::NegativeValue, negative("loglevel").map(|it| it.1.span));
                self.stream_id = self.stream_id.or(attribute("stream_id").map(|it| it.0.span));
            }
            BlockKind::Stream => {
                self.note(Spelling::StreamId, attribute("id").map(|it| it.0.span));
                self.has_stream = true;
            }
            BlockKind::Trace => {
                self.note(Spelling::MissingVersion, lacks("major").or(lacks("minor")));
                let other = |key, usual| {
                    let is_other =
                        |it: &&Value| matches!(it.kind, ValueKind::Number(it) if it != usual);
                    attribute(key).map(|it| it.1).filter(is_other).map(|it| it.span)
                };
                self.note(Spelling::OtherVersion, other("major", 1).or(other("minor", 8)));
            }
            BlockKind::Env | BlockKind::Callsite => return,
        }
        self.body(&block.body);
    }

    /// The body of an `integer`, a `floating_point` or a `string`.
    fn type_attributes(&mut self, body: &[Statement]) {
        let mut defined = HashSet::default();
        for (name, value) in attributes(body) {
            if !defined.insert(&name.text) {
                self.note(Spelling::RepetitionInType, name.span);
            }
            if is_unusual(&name.text, value) {
                self.note(Spelling::UnusualValue, value.span);
            }
        }
    }

    /// Whether `specifier`, already walked, is an integer with an `encoding` but no aligned byte.
    fn is_odd_character(&self, specifier: &Specifier) -> bool {
        match &specifier.kind {
            SpecifierKind::Named(name) => {
                self.type_names.get(&*name.text).and_then(|it| it.last()) == Some(&true)
            }
            SpecifierKind::SameAs(head) => self.odd_characters.contains(&head.range().start),
            _ => self.odd_characters.contains(&specifier.head.range().start),
        }
    }

    fn length(&mut self, length: &Value, names_type: bool) {
        self.reference(length);
        let ValueKind::Path(path) = &length.kind else { return };
        if names_type && self.depth == 0 && path.contains('.') {
            self.note(Spelling::DottedLengthInTypeName, length.span);
        } else if path.starts_with("env.") {
            self.note(Spelling::LengthFromEnvironment, length.span);
        }
    }

    fn body(&mut self, body: &[Statement]) {
        let (outer, mut defined) = (self.in_scope.len(), HashSet::default());
        for statement in body {
            match statement {
                Statement::Attribute(name, value) if is_unusual(&name.text, value) => {
                    self.note(Spelling::UnusualValue, value.span);
                }
                Statement::Declaration(it) if it.first.is_none() => {
                    self.note(Spelling::InnerDeclaration, it.specifier.head);
                }
                _ => {}
            }
            self.statement(statement, &mut defined);
        }
        for name in self.in_scope.drain(outer..) {
            self.type_names.get_mut(&name).and_then(Vec::pop);
        }
    }

    fn declaration(&mut self, declaration: &Declaration) {
        let names_type = declaration.names_types || declaration.first.is_none();
        let opens_named_type = names_type && self.named_type.is_none();
        if opens_named_type {
            self.named_type = Some(HashSet::default());
        }
        self.specifier(&declaration.specifier);
        self.named_type.take_if(|_| opens_named_type);
        if declaration.names_types
            && matches!(declaration.specifier.kind, SpecifierKind::Variant(_))
        {
            self.note(Spelling::TagInDeclaration, declaration.specifier.head);
        }
        let is_odd_character = self.is_odd_character(&declaration.specifier);
        for Declarator { name, width, subscripts, .. } in declaration.declarators() {
            subscripts.iter().for_each(|length| self.length(length, declaration.names_types));
            let odd_length = subscripts.last().filter(|_| is_odd_character);
            self.note(Spelling::ArrayOfOddCharacters, odd_length.map(|it| it.span));
            self.note(Spelling::BitField, width.as_ref().map(|it| it.span));
            let Some(name) = name else { continue };
            if declaration.names_types {
                let is_odd = is_odd_character && subscripts.is_empty();
                self.type_names.entry(name.text.to_string()).or_default().push(is_odd);
                self.in_scope.push(name.text.to_string());
            } else {
                self.field(name);
            }
        }
    }

    fn field(&mut self, name: &Name) {
        if self.type_names.get(&*name.text).is_some_and(|it| !it.is_empty()) {
            self.note(Spelling::TypeNameAsField, name.span);
        }
        if let Some(escaped) = self.named_type.as_mut().filter(|_| name.text.starts_with('_')) {
            escaped.insert(name.text.to_string());
            if name.text.starts_with("__") {
                self.note(Spelling::DoubleEscapeInNamedType, name.span);
            }
        }
    }

    fn reference(&mut self, reference: &Value) {
        if let (ValueKind::Path(path), Some(escaped)) = (&reference.kind, &self.named_type)
            && path.split('.').any(|name| escaped.contains(name))
        {
            self.note(Spelling::EscapedTargetInNamedType, reference.span);
        }
    }

    fn options(&mut self, body: &[Statement]) {
        let is_in_named_type = self.named_type.is_some();
        for statement in body.iter().filter(|_| is_in_named_type) {
            let names = match statement {
                Statement::Field(_, name) => vec![name],
                Statement::Declaration(it) if !it.names_types => {
                    it.declarators().filter_map(|it| it.name.as_ref()).collect()
                }
                _ => continue,
            };
            for name in names.into_iter().filter(|name| name.text.starts_with('_')) {
                self.note(Spelling::EscapedOptionInNamedType, name.span);
            }
        }
        self.body(body);
    }

    fn specifier(&mut self, specifier: &Specifier) {
        self.depth += 1;
        match &specifier.kind {
            SpecifierKind::Named(name) if name.text.starts_with("variant ") => {
                self.note(Spelling::TagInDeclaration, specifier.head);
            }
            SpecifierKind::Named(_) | SpecifierKind::SameAs(_) => {}
            SpecifierKind::Integer(body) => {
                if is_odd_character(body) {
                    self.odd_characters.insert(specifier.head.range().start);
                }
                self.type_attributes(body);
            }
            SpecifierKind::FloatingPoint(body) | SpecifierKind::String(body) => {
                self.type_attributes(body)
            }
            SpecifierKind::Enum(it) => it.container.iter().for_each(|it| self.specifier(it)),
            SpecifierKind::Struct(it) => match (&it.body, &it.argument) {
                (Some(body), _) => self.body(body),
                (None, Some(alignment)) => self.note(Spelling::AlignedReference, alignment.span),
                (None, None) => {}
            },
            SpecifierKind::Variant(it) => {
                if let Some(tag) = &it.argument
                    && matches!(&tag.kind, ValueKind::Path(path) if path.contains('.'))
                {
                    self.note(Spelling::DottedTag, tag.span);
                }
                it.argument.iter().for_each(|tag| self.reference(tag));
                it.body.iter().for_each(|body| self.options(body));
            }
        }
        self.depth -= 1;
    }
}

/// What a statement defines, fields aside: whether it is a type, its name and its place.
fn definitions<'s>(statement: &'s Statement) -> Vec<(bool, &'s str, Span)> {
    let as_type = |name: &'s Name| (true, &*name.text, name.span);
    match statement {
        Statement::Attribute(name, _) | Statement::Assignment(name, _) => {
            vec![(false, &name.text, name.span)]
        }
        Statement::Block(Block { kind: BlockKind::Trace, keyword, .. }) => {
            vec![(false, "trace", *keyword)]
        }
        Statement::Field(specifier, _) => {
            specifier.defined_name().map(as_type).into_iter().collect()
        }
        Statement::Declaration(it) => {
            let aliases =
                it.declarators().filter(|_| it.names_types).filter_map(|it| it.name.as_ref());
            aliases.chain(it.specifier.defined_name()).map(as_type).collect()
        }
        _ => Vec::new(),
    }
}

fn attributes<'s, 'a>(
    body: &'s [Statement<'a>],
) -> impl Iterator<Item = (&'s Name<'a>, &'s Value<'a>)> {
    body.iter().filter_map(|statement| match statement {
        Statement::Attribute(name, value) => Some((name, value)),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<(Spelling, &str)> {
        spellings(text)
            .into_iter()
            .map(|(spelling, span)| (spelling, &text[span.range()]))
            .collect()
    }

    #[test]
    fn a_type_name_ends_with_its_scope() {
        let text = "struct s { struct { typedef string q; q a; q q; } inner; string q; };";
        assert_eq!(found(text), [(Spelling::TypeNameAsField, "q")]);
    }

    #[test]
    fn an_odd_character_is_known_by_its_name_and_when_repeated() {
        let wide = "integer { size = 16; encoding = UTF8; }";
        let text = format!(
            "typealias {wide} := wide; typealias integer {{ size = 8; encoding = UTF8; }} := byte;
            struct s {{ wide lone; byte a[1]; wide b[2]; {wide} c[3]; {wide} d[4]; }};"
        );
        assert_eq!(found(&text), ["2", "3", "4"].map(|it| (Spelling::ArrayOfOddCharacters, it)));
    }

    #[test]
    fn a_structure_may_name_a_type_whose_length_has_dots() {
        let text = "event { name = e; typedef string a[x.n]; fields := struct { typedef string b[y.n]; }; };";
        assert_eq!(found(text), [(Spelling::DottedLengthInTypeName, "x.n")]);
    }

    #[test]
    fn an_escaped_backslash_starts_no_escape() {
        assert_eq!(found(r#"env { a = "C:\\users"; };"#), []);
    }

    #[test]
    fn only_a_line_comment_can_be_left_open() {
        assert_eq!(found("env {};\n/* a // b */"), []);
        assert_eq!(found("env {};\n// a\n// b"), [(Spelling::UnendedComment, "// b")]);
    }
}

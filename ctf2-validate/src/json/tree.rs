//! Parsed JSON values.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use ctf2_diagnostics::{Pointer, Span, Step};
use ctf2_model::Value;

/// The JSON type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// `null`.
    Null,
    /// `true` or `false`.
    Boolean,
    /// A number with no fraction and no exponent, of any size.
    Integer,
    /// Any other number.
    Float,
    /// A string.
    String,
    /// An array.
    Array,
    /// An object.
    Object,
    /// Something that has been reported already. Nothing more is said about it.
    Invalid,
}

impl Kind {
    /// The kind in a sentence: "an array".
    pub(crate) fn described(self) -> &'static str {
        match self {
            Self::Null => "`null`",
            Self::Boolean => "a boolean",
            Self::Integer => "an integer",
            Self::Float => "a number with a fraction or an exponent",
            Self::String => "a string",
            Self::Array => "an array",
            Self::Object => "an object",
            Self::Invalid => "invalid JSON",
        }
    }
}

/// A string or a key in the text.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Token {
    /// With its quotes, if it has any.
    pub(super) span: Span,
    pub(super) is_quoted: bool,
    pub(super) has_escapes: bool,
}

impl Token {
    #[inline(always)]
    pub(super) fn text(self, text: &str) -> Cow<'_, str> {
        match self.has_escapes.then(|| self.unescaped(text)) {
            Some(Some(unescaped)) => unescaped.into(),
            _ => text[self.inside()].into(),
        }
    }

    /// Whether the token stands for `expected`.
    #[inline(always)]
    pub(super) fn is(self, expected: &str, text: &str) -> bool {
        match self.has_escapes {
            true => self.is_escaped_form_of(expected, text),
            false => {
                self.inside().len() == expected.len()
                    && text.as_bytes()[self.inside()] == *expected.as_bytes()
            }
        }
    }

    #[cold]
    fn is_escaped_form_of(self, expected: &str, text: &str) -> bool {
        self.unescaped(text).as_deref() == Some(expected)
    }

    #[inline]
    fn inside(self) -> Range<usize> {
        let quote = usize::from(self.is_quoted);
        self.span.start as usize + quote..self.span.end as usize - quote
    }

    #[cold]
    fn unescaped(self, text: &str) -> Option<String> {
        serde_json::from_str(&text[self.span.range()]).ok()
    }
}

/// One value. Its content follows it in the tree, up to `next`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub(super) kind: Kind,
    pub(super) value: Token,
    /// Empty unless the value is a property.
    pub(super) key: Token,
    pub(super) next: u32,
    /// Where the class cache has this object, if it does. Its properties are then left out.
    pub(super) cache_index: Option<u16>,
    pub(super) is_duplicate: bool,
    pub(super) is_damaged: bool,
}

/// One JSON text, parsed. The same tree can parse one text after another, and keeps its memory.
#[derive(Debug)]
pub(crate) struct Tree<'t> {
    pub(super) text: &'t str,
    pub(super) items: Vec<Item>,
    /// The index of the parent of each item. Only diagnostics ask for it.
    pub(super) parents: OnceLock<Vec<u32>>,
}

impl<'t> Tree<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self { text, items: Vec::new(), parents: OnceLock::new() }
    }

    /// The outermost value, unless there is none.
    pub(crate) fn root(&self) -> Option<Node<'_>> {
        (!self.items.is_empty()).then_some(Node { tree: self, index: 0, is_excused: false })
    }
}

/// A value in a [`Tree`]. Values nest no deeper than `MAX_JSON_DEPTH`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
    is_excused: bool,
}

impl<'a> Node<'a> {
    fn item(self) -> &'a Item {
        &self.tree.items[self.index as usize]
    }

    /// The JSON type.
    pub(crate) fn kind(self) -> Kind {
        if self.is_excused { Kind::Invalid } else { self.item().kind }
    }

    /// The same value with the kind [`Invalid`](Kind::Invalid), so that no fault in it is reported.
    #[must_use]
    pub(crate) fn excused(self) -> Self {
        Self { is_excused: true, ..self }
    }

    /// Whether a syntax error cut this value short, so that its content is not to be trusted.
    pub(crate) fn is_damaged(self) -> bool {
        self.item().is_damaged
    }

    pub(crate) fn cache_index(self) -> Option<u16> {
        self.item().cache_index.filter(|_| !self.is_excused)
    }

    /// The whole value.
    pub(crate) fn span(self) -> Span {
        self.item().value.span
    }

    /// The value, with its key if it is a property.
    pub(crate) fn item_span(self) -> Span {
        self.key_span().unwrap_or(self.span()).to(self.span())
    }

    /// Whether `span` lies in the value or its key.
    pub(crate) fn holds(self, span: Span) -> bool {
        self.item_span().start <= span.start && span.end <= self.span().end
    }

    /// All the text, into which spans point.
    pub(crate) fn source(self) -> &'a str {
        self.tree.text
    }

    /// The value as it is written.
    pub(crate) fn text(self) -> &'a str {
        &self.tree.text[self.span().range()]
    }

    /// The key, if the value is a property.
    #[inline(always)]
    pub(crate) fn key(self) -> Option<Cow<'a, str>> {
        self.key_span().map(|_| self.item().key.text(self.tree.text))
    }

    /// The key with its quotes, if the value is a property.
    pub(crate) fn key_span(self) -> Option<Span> {
        Some(self.item().key.span).filter(|span| span.end > span.start)
    }

    /// What to underline: the value if it is short, else its key, its name or its type.
    pub(crate) fn highlight(self) -> Span {
        const SHORT: usize = 100;
        let is_container = matches!(self.item().kind, Kind::Array | Kind::Object);
        if !is_container || (self.text().len() <= SHORT && !self.text().contains('\n')) {
            return self.span();
        }
        let telling = ["name", "type", "fragment"].into_iter().find_map(|key| self.get(key));
        let opening = Span { end: self.span().start + 1, ..self.span() };
        self.key_span().or(telling.map(|it| it.span())).unwrap_or(opening)
    }

    /// The value of a string.
    pub(crate) fn as_str(self) -> Option<Cow<'a, str>> {
        (self.kind() == Kind::String).then(|| self.item().value.text(self.tree.text))
    }

    /// The elements of an array, or the properties of an object less any repeat of a key.
    pub(crate) fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.all_children().filter(|child| !child.item().is_duplicate)
    }

    fn all_children(self) -> impl Iterator<Item = Self> + Clone {
        let (mut index, end) = (self.index + 1, self.item().next);
        std::iter::from_fn(move || {
            let child = (index < end).then_some(Self { index, ..self })?;
            index = child.item().next;
            Some(child)
        })
    }

    /// The array or the object that holds this value.
    pub(crate) fn parent(self) -> Option<Self> {
        let parents = self.tree.parents.get_or_init(|| {
            let mut parents = vec![0; self.tree.items.len()];
            for index in 0..parents.len() as u32 {
                Self { index, ..self }
                    .all_children()
                    .for_each(|it| parents[it.index as usize] = index);
            }
            parents
        });
        (self.index > 0).then(|| Self { index: parents[self.index as usize], ..self })
    }

    /// The first few children: as many as a valid object can have. A search among them takes
    /// constant time whatever the input.
    pub(super) fn first_children(self) -> impl Iterator<Item = Self> {
        const MOST_PROPERTIES: usize = 32;
        self.all_children().take(MOST_PROPERTIES)
    }

    /// As [`get`](Self::get), but in constant time, for an object that is asked again and again.
    pub(crate) fn peek(self, key: &str) -> Option<Self> {
        self.first_children().find(|it| it.has_key(key)).filter(|_| self.kind() == Kind::Object)
    }

    /// Whether some key occurs twice in this object.
    pub(crate) fn repeats_key(self) -> bool {
        self.all_children().any(|child| child.item().is_duplicate)
    }

    /// The property called `key`.
    #[inline]
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.children()
            .find(|child| child.has_key(key))
            .filter(|_| self.item().kind == Kind::Object)
    }

    #[inline]
    fn has_key(self, key: &str) -> bool {
        self.item().key.is(key, self.tree.text)
    }

    /// The value as an attribute, unless it holds something invalid.
    pub(crate) fn to_value(self) -> Option<Value> {
        // The text may have a trailing comma that is being repaired.
        Value::from_json(self.text()).ok().or_else(|| {
            let mut json = String::new();
            self.write(&mut json);
            Value::from_json(&json).ok()
        })
    }

    fn write(self, json: &mut String) {
        let (open, close) = match self.kind() {
            Kind::Array => ('[', ']'),
            Kind::Object if self.item().cache_index.is_none() => ('{', '}'),
            _ => return json.push_str(self.text()),
        };
        json.push(open);
        for (index, child) in self.children().enumerate() {
            json.extend((index > 0).then_some(','));
            if let Some(key) = child.key_span() {
                json.extend([&self.tree.text[key.range()], ":"]);
            }
            child.write(json);
        }
        json.push(close);
    }

    /// Extends `pointer` from the root of the tree to the innermost value that holds `span`.
    pub(crate) fn pointer_to(self, span: Span, mut pointer: Pointer) -> Pointer {
        let mut node = Self { index: 0, ..self };
        while let Some((index, child)) = node.children().enumerate().find(|(_, it)| it.holds(span))
        {
            pointer.0.push(child.key().map_or(Step::Index(index), |key| key.into_owned().into()));
            node = child;
        }
        pointer
    }
}

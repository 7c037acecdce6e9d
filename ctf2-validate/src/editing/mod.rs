//! Unstable: what a front end tells an editor about a text, however broken that is.
//!
//! It is all syntax, and is worked out only on request, so a check pays nothing for it.

mod json_context;
mod json_index;
mod json_vocabulary;

use ctf2_diagnostics::Span;
use ctf2_model::Scope;

pub use self::json_context::json_context;
pub use self::json_index::json_index;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SymbolKind {
    /// The trace class.
    Trace,
    /// A clock class.
    Clock,
    /// A data stream class.
    Stream,
    /// An event record class.
    Event,
    /// A named type, or an alias.
    Type,
    /// A member of a structure, or an option of a variant.
    Field,
    /// An entry of TSDL's `env`.
    EnvironmentEntry,
}

/// A definition.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// What is defined.
    pub kind: SymbolKind,
    /// Its name, as a use spells it.
    pub name: Word,
    /// The word that says what kind of block or fragment this is, or else the name.
    pub keyword: Span,
    /// The whole definition.
    pub extent: Span,
    /// The text in which the plain name means it. That of all siblings ends at the same byte.
    pub reach: Span,
}

/// A name in the text.
#[derive(Clone, Debug)]
pub struct Word {
    /// The name, with any keyword such as `struct`, and with escapes decoded.
    pub text: String,
    /// What a new name would replace: no keyword and no quotes.
    pub span: Span,
}

/// The names that lead to a field.
#[derive(Clone, Debug, Default)]
pub struct Path {
    /// Where it starts, unless that is among the fields in reach.
    pub origin: Option<Scope>,
    /// The names after the origin.
    pub steps: Vec<Word>,
}

/// All definitions and uses of names, in no particular order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Index {
    /// The definitions.
    pub symbols: Vec<Symbol>,
    /// The uses of all but fields.
    pub uses: Vec<(SymbolKind, Word)>,
    /// The uses of fields.
    pub paths: Vec<Path>,
    /// The text that a syntax error kept from being read.
    pub skipped: Vec<Span>,
}

/// What can stand at one place of the text.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The word that stands there, which may be empty.
    pub word: Span,
    /// The dialect's own words that fit, as they would be typed, each with its meaning.
    pub terms: Vec<(String, String)>,
    /// The kind of the user's names that fit.
    pub names: Option<SymbolKind>,
    /// The start of the name that stands before the word already, such as `struct `.
    pub prefix: String,
    /// For a field, the part of its path that comes before the word.
    pub path: Path,
    /// How a name is typed there.
    pub spelling: Spelling,
}

/// How a name is typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// As it is.
    #[default]
    Plain,
    /// As the value of TSDL's `map`.
    ClockValue,
    /// As a JSON string.
    Quoted,
    /// Between the quotes of a JSON string.
    Escaped,
}

impl Spelling {
    /// `name` as it is typed.
    pub fn spell(self, name: &str) -> String {
        let quoted = || serde_json::Value::from(name).to_string();
        match self {
            Self::Plain => name.to_owned(),
            Self::ClockValue => format!("clock.{name}.value"),
            Self::Quoted => quoted(),
            Self::Escaped => {
                let quoted = quoted();
                quoted[1..quoted.len() - 1].to_owned()
            }
        }
    }
}

impl Index {
    /// Adds a definition that has no keyword.
    pub fn define(&mut self, kind: SymbolKind, name: Word, extent: Span, reach: Span) {
        self.symbols.push(Symbol { kind, keyword: name.span, name, extent, reach });
    }
}

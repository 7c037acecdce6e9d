//! Name resolution: from syntax trees to a [`Description`], in the order of the text.
//!
//! A type name must be declared before its use, so it is resolved here. What may come late (the
//! trace's byte order, clocks, `env`, the field that a path leads to) is left to lowering.

mod attributes;
mod basic;
mod bit_field;
mod blocks;
mod compound;
mod declarations;
mod enumeration;
mod equality;
mod keyword_fields;
mod names;
mod slot;
mod undeclared;
mod values;

use ctf2_diagnostics::Span;
use foldhash::HashMap;

pub(crate) use self::attributes::MISSING_ATTRIBUTE;
pub(crate) use self::blocks::{DEFAULT_FREQUENCY, LOST_FROM_TSDL};
pub(crate) use self::enumeration::VALUE_DOES_NOT_FIT;
use self::keyword_fields::KeywordField;
use self::names::Names;
use crate::description::Description;
use crate::reporter::Reporter;
use crate::syntax::tree::Statement;
use crate::types::{FieldsId, TypeId, Types};

pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [
        attributes::RULES,
        basic::RULES,
        bit_field::RULES,
        blocks::RULES,
        compound::RULES,
        declarations::RULES,
        enumeration::RULES,
        undeclared::RULES,
        names::RULES,
        values::RULES,
    ]
    .concat()
}

const SHORT_EVENT_BYTES: usize = 256;
const MOST_EXPECTED_EVENTS: usize = 1 << 15;

struct Resolver<'a, 'r> {
    text: &'a str,
    reporter: Reporter<'r>,
    /// Whether the text is read for a conversion, in which case losses are reported too.
    converts: bool,
    out: Description<'a>,
    names: Names<'a>,
    /// The top-level statement that is being resolved.
    top_level: Span,
    /// The fields that are named by keywords. Their fixes depend on the paths of the whole text.
    keyword_fields: Vec<KeywordField<'a>>,
    /// The structures whose bodies are open, the outermost first.
    structures: Vec<FieldsId>,
    /// The type of each parsed `integer { … }`, by the span of its keyword, for repeats to reuse.
    integers: HashMap<Span, TypeId>,
    /// The pairs of types that were compared, and whether they are alike.
    compared: HashMap<(TypeId, TypeId), bool>,
}

/// Resolves the top-level `statements` of `text`.
pub(crate) fn resolve<'a>(
    text: &'a str,
    statements: impl Iterator<Item = Statement<'a>>,
    reporter: Reporter,
    converts: bool,
) -> Description<'a> {
    // Reserve generously: untouched memory costs nothing, while growing a list would copy it.
    let events = (text.len() / SHORT_EVENT_BYTES).min(MOST_EXPECTED_EVENTS);
    let (types, events) = (Types::with_capacity(events), Vec::with_capacity(events));
    let out = Description { types, events, ..Description::default() };
    let mut resolver = Resolver {
        text,
        reporter,
        converts,
        out,
        names: Names::default(),
        top_level: Span::default(),
        keyword_fields: Vec::new(),
        structures: Vec::new(),
        integers: HashMap::default(),
        compared: HashMap::default(),
    };
    for statement in statements {
        match &statement {
            Statement::Block(block) => {
                resolver.top_level = block.span;
                resolver.block(block);
            }
            Statement::Declaration(declaration) => {
                resolver.top_level = declaration.span;
                resolver.declaration_outside_fields(declaration);
            }
            Statement::Broken(span) => {
                resolver.note_skipped_text(*span);
                resolver.out.has_gaps = true;
            }
            // The parser gives these only inside bodies.
            Statement::Attribute(..) | Statement::Assignment(..) | Statement::Field(..) => {}
        }
    }
    resolver.report_unknown_types();
    resolver.report_keyword_fields();
    resolver.require_trace();
    resolver.out
}

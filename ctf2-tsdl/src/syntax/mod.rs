//! From text to a syntax tree, one top-level statement at a time (§C).

pub(crate) mod draft;
pub(crate) mod edits;
pub(crate) mod envelope;
pub(crate) mod lexer;
pub(crate) mod literal;
pub(crate) mod parser;
pub(crate) mod tree;

pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [draft::RULES, envelope::RULES, literal::RULES, parser::recovery::RULES].concat()
}

//! JSON with spans, for both JSON dialects. Unlike serde, it reports every fault and goes on.

mod layout;
mod misplaced;
mod object;
mod parser;
mod plain;
mod records;
mod repeats;
mod shape;
mod syntax;
mod tokens;
mod tree;

pub use self::misplaced::{Shape, Shapes};
pub use self::object::Object;
pub use self::plain::plain_length;
pub(crate) use self::records::Records;
pub(crate) use self::repeats::Repeats;
pub use self::shape::{
    INTEGER_OUT_OF_RANGE, INVALID_VALUE, MISSING_PROPERTY, UNKNOWN_TYPE, WRONG_JSON_TYPE,
};
pub use self::syntax::JSON_SYNTAX;
pub(crate) use self::syntax::{comment, trailing_comma};
pub use self::tree::{Kind, Node, Tree};

pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [syntax::RULES, shape::RULES].concat()
}

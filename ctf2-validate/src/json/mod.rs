//! JSON with spans, for both JSON dialects. Unlike serde, it reports every fault and goes on.

mod class_cache;
pub(crate) mod edits;
pub(crate) mod fixes;
mod indentation;
pub(crate) mod lost_marks;
mod misplaced_properties;
mod object;
mod parser;
mod pointers;
mod surroundings;
mod syntax;
mod tokens;
mod tree;
mod typed_values;

pub(crate) use self::class_cache::{ClassCache, stands_alone};
pub(crate) use self::misplaced_properties::{Shape, Shapes};
pub(crate) use self::object::Object;
pub(crate) use self::pointers::Records;
pub(crate) use self::surroundings::{fragment_at, with_holder, with_value};
pub(crate) use self::syntax::{JSON_SYNTAX, comment, trailing_comma};
pub(crate) use self::tree::{Kind, Node, Tree};
pub(crate) use self::typed_values::{INVALID_VALUE, UNKNOWN_TYPE, WRONG_JSON_TYPE};

pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [syntax::RULES, typed_values::RULES].concat()
}

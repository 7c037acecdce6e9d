//! What an editor needs to know of TSDL text.

mod context;
mod index;
mod vocabulary;

use ctf2_model::Scope;
use ctf2_validate::editing::{Path, Word};

pub use self::context::context;
pub use self::index::index;
use crate::conventions::scope_path;

/// Takes any scope off the start of `steps`.
fn path(mut steps: Vec<Word>) -> Path {
    let names = |scope| scope_path(scope).split('.');
    let opens = |&scope: &Scope| {
        names(scope).eq(steps.iter().take(names(scope).count()).map(|it| &it.text))
    };
    let origin = Scope::ALL.iter().copied().find(opens);
    steps.drain(..origin.map_or(0, |scope| names(scope).count()));
    Path { origin, steps }
}

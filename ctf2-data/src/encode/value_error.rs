//! Why a value cannot be encoded.

use std::io;

use ctf2_diagnostics::wording::{list, nearest, quoted};

use super::InputValue;
use crate::path::FieldPath;

pub(super) type Outcome<T = ()> = Result<T, Box<ValueError>>;

/// A value that its field cannot take.
#[derive(Clone, Debug)]
pub(crate) struct ValueError {
    pub(crate) path: FieldPath,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl ValueError {
    pub(crate) fn new(message: impl Into<String>) -> Box<Self> {
        Box::new(Self { path: FieldPath::default(), message: message.into(), help: None })
    }

    pub(crate) fn expected(what: &str, found: &InputValue) -> Box<Self> {
        Self::new(format!("expected {what}, found {}", found.brief()))
    }

    /// Says that `name` is none of the `known` keys or labels, as `noun` calls them.
    pub(crate) fn unknown<'a>(
        noun: &str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Box<Self> {
        let help = match (nearest(name, known.clone()), list(known, "or")) {
            (Some(meant), _) => format!("did you mean {}?", quoted(meant)),
            (None, all) if all.is_empty() => format!("no {noun} belongs here"),
            (None, all) => format!("a {noun} here is {all}"),
        };
        Self::new(format!("the {noun} {} is not known here", quoted(name))).help(help)
    }

    pub(crate) fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    /// Puts a step in front of the path.
    pub(crate) fn under(
        mut self: Box<Self>,
        step: impl FnOnce(FieldPath) -> FieldPath,
    ) -> Box<Self> {
        self.path = step(self.path);
        self
    }

    pub(crate) fn in_member(self: Box<Self>, name: &str) -> Box<Self> {
        self.under(|path| path.in_member(name))
    }
}

/// Why the encoder stopped.
pub(crate) enum Failure {
    Value(Box<ValueError>),
    Io(io::Error),
}

impl From<Box<ValueError>> for Failure {
    fn from(error: Box<ValueError>) -> Self {
        Self::Value(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

//! Places in a model. A rule reports these, so that it serves every syntax of that model.

use std::borrow::Cow;
use std::fmt;

/// One step into the JSON form of the model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// To a property of an object.
    Key(Cow<'static, str>),
    /// To an element of an array.
    Index(usize),
}

impl From<&'static str> for Step {
    fn from(key: &'static str) -> Self {
        Self::Key(key.into())
    }
}

impl From<String> for Step {
    fn from(key: String) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A JSON pointer (RFC 6901) into a model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pointer(pub Vec<Step>);

impl Pointer {
    /// Goes one step further.
    #[must_use]
    pub fn then(mut self, step: impl Into<Step>) -> Self {
        self.0.push(step.into());
        self
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|step| match step {
            Step::Key(key) => write!(f, "/{}", key.replace('~', "~0").replace('/', "~1")),
            Step::Index(index) => write!(f, "/{index}"),
        })
    }
}

/// Where a part of a model was written. It is the number of a [`Pointer`] in a table, so it means
/// something only together with the model that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(u32);

impl Site {
    /// Unstable: the entry at `index` of the table.
    pub const fn new(index: u32) -> Self {
        Self(index)
    }

    /// Unstable: its index in the table.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

//! Places in the ratified model, through which shared rules speak of every dialect.

use std::borrow::Cow;
use std::fmt;

use ctf2_model::Scope;

/// One step into the JSON form of the model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// To a property of an object.
    Key(Cow<'static, str>),
    /// To an element of an array, or first of all to a fragment.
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

/// A JSON pointer (RFC 6901) into the model, seen as an array of fragments.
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

/// Where a fragment, field class, member or option was written: a [`Pointer`] in four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(u32);

/// How a site lies in its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Edge {
    Fragment(u32),
    Scope(Scope),
    Member(u32),
    Option(u32),
    FieldClass,
    Element,
}

/// The tree of all sites.
#[derive(Debug, Default)]
pub(crate) struct Sites(Vec<(Site, Edge)>);

impl Sites {
    pub(crate) fn fragment(&mut self, index: usize) -> Site {
        self.add(Site(u32::MAX), Edge::Fragment(index as u32))
    }

    pub(crate) fn add(&mut self, parent: Site, edge: Edge) -> Site {
        self.0.push((parent, edge));
        Site(self.0.len() as u32 - 1)
    }

    /// Forgets the sites that were added after `site`.
    pub(crate) fn forget_after(&mut self, site: Site) {
        self.0.truncate(site.0 as usize + 1);
    }

    pub(crate) fn pointer(&self, mut site: Site) -> Pointer {
        let mut steps: Vec<Step> = Vec::new();
        while let Some(&(parent, edge)) = self.0.get(site.0 as usize) {
            let index = |index: u32| Step::Index(index as usize);
            match edge {
                Edge::Fragment(fragment) => steps.push(index(fragment)),
                Edge::Scope(scope) => steps.push(scope.property().into()),
                Edge::Member(member) => steps.extend([index(member), "member-classes".into()]),
                Edge::Option(option) => steps.extend([index(option), "options".into()]),
                Edge::FieldClass => steps.push("field-class".into()),
                Edge::Element => steps.push("element-field-class".into()),
            }
            site = parent;
        }
        steps.reverse();
        Pointer(steps)
    }
}

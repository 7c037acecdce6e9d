//! Where each part of the resolved classes was written, as pointers that take four bytes.

use ctf2_diagnostics::{At, Pointer, Site, Step};
use ctf2_model::Scope;

/// The step from a class to the other fields of its union, which the ratified model lacks.
pub(crate) const UNION_FIELDS: &str = "other-union-fields";

/// How a site lies in its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Edge {
    Fragment(u32),
    Scope(Scope),
    Member(u32),
    Option(u32),
    UnionField(u32),
    FieldClass,
    Element,
}

/// The tree of all sites.
#[derive(Debug, Default)]
pub(crate) struct Sites(Vec<(Site, Edge)>);

impl Sites {
    pub(crate) fn fragment(&mut self, index: usize) -> Site {
        self.add(Site::new(u32::MAX), Edge::Fragment(index as u32))
    }

    pub(crate) fn add(&mut self, parent: Site, edge: Edge) -> Site {
        self.0.push((parent, edge));
        Site::new(self.0.len() as u32 - 1)
    }

    /// Forgets the sites that were added after `site`.
    pub(crate) fn forget_after(&mut self, site: Site) {
        self.0.truncate(site.index() + 1);
    }

    /// The pointer to what `at` is about, if that is a part of the model.
    pub(crate) fn resolve(&self, at: &At) -> Option<Pointer> {
        match at {
            At::Pointer(pointer) => Some(pointer.clone()),
            At::Site(site, steps) => {
                Some(steps.iter().cloned().fold(self.pointer(*site), Pointer::then))
            }
            _ => None,
        }
    }

    pub(crate) fn pointer(&self, mut site: Site) -> Pointer {
        let mut steps: Vec<Step> = Vec::new();
        while let Some(&(parent, edge)) = self.0.get(site.index()) {
            let index = |index: u32| Step::Index(index as usize);
            match edge {
                Edge::Fragment(fragment) => steps.push(index(fragment)),
                Edge::Scope(scope) => steps.push(scope.property().into()),
                Edge::Member(member) => steps.extend([index(member), "member-classes".into()]),
                Edge::Option(option) => steps.extend([index(option), "options".into()]),
                Edge::UnionField(field) => steps.extend([index(field), UNION_FIELDS.into()]),
                Edge::FieldClass => steps.push("field-class".into()),
                Edge::Element => steps.push("element-field-class".into()),
            }
            site = parent;
        }
        steps.reverse();
        Pointer(steps)
    }
}

//! Resolves the fields of a proposal's union that the ratified model leaves out.

use std::sync::Arc;

use ctf2_diagnostics::Site;
use ctf2_model::FieldClass;

use super::Validator;
use super::field_classes::Context;
use crate::resolved::{Class, Member};
use crate::sites::{Edge, UNION_FIELDS};

impl Validator {
    /// The class of `model` with the other fields of its union, if the lowering left some for it.
    pub(super) fn union(
        &mut self,
        model: &FieldClass,
        site: Site,
        context: Context,
    ) -> Option<Arc<Class>> {
        let pointer = self.reporter.sites.pointer(site);
        let models = self.union_fields.remove(&pointer)?;
        // The proposal's own rules have checked these fields. One that cannot be resolved is skipped.
        self.reporter.findings.placeholder(&pointer.then(UNION_FIELDS));
        let mut class = self.resolve(model, site, context);
        let Class { facts, other_union_fields, .. } = Arc::make_mut(&mut class);
        let mut members = Vec::new();
        for (index, model) in (0..).zip(&models) {
            let site = self.reporter.sites.add(site, Edge::UnionField(index));
            let class_site = self.reporter.sites.add(site, Edge::FieldClass);
            let class = self.resolve(&model.field_class, class_site, context);
            if !class.facts.has_broken {
                facts.has_location |= class.facts.has_location;
                facts.union_weight = facts.union_weight.saturating_add(class.facts.full_weight());
                let (name, attributes) = (model.name.as_str().into(), (&model.attributes).into());
                members.push(Member { name, class, attributes, site });
            }
        }
        *other_union_fields = Some(Arc::new(members));
        Some(class)
    }
}

impl Class {
    /// Whether every location in this class has been bound to its target.
    pub(super) fn is_bound(&self) -> bool {
        !self.facts.has_location
            || (self.location().is_none_or(|it| !it.path.is_empty())
                && self.children().all(|child| child.is_bound()))
    }
}

//! Scopes: where field classes are used.

use std::sync::Arc;

use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::{FieldClass, Fragment, Scope};

use super::field_classes::Context;
use super::locations::Binder;
use super::surroundings::Surroundings;
use super::{Lost, Validator};
use crate::example_templates;
use crate::resolved::{Class, Kind};
use crate::sites::Edge;

rules! {
    /// The class of a header, a context or a payload is not a structure.
    ///
    /// Even a single field needs a structure around it, which gives it a name.
    SCOPE_NOT_STRUCTURE = error("scope-not-structure", "CTF2-SPEC-2.0 §5.6, §5.8, §5.9").example(
        example_templates::FRAGMENTS,
        r#"␞{"type": "data-stream-class"}
␞{"type": "event-record-class", "payload-field-class":
  «|{"type": "structure", "member-classes": [{"name": "note", "field-class": »{"type": "null-terminated-string"}«|}]}»}"#,
    );
}

impl Validator {
    /// The scopes that `fragment` can refer to: the packet header, and those of `stream` if given.
    pub(super) fn surroundings(&self, fragment: Site, stream: Option<usize>) -> Surroundings {
        let root = |index: usize| match stream {
            Some(at) => self.trace.scope(Scope::ALL[index], &self.streams[at].class, None).cloned(),
            None => self.trace.packet_header.clone().filter(|_| index == 0),
        };
        Surroundings {
            fragment,
            scopes: std::array::from_fn(root),
            lacks_clock: false,
            lacks_stream: false,
            packet_header_selectors: Vec::new(),
            event_record_header_selectors: Vec::new(),
        }
    }

    /// Resolves the class of each scope that `fragment` has, and adds it to its surroundings.
    pub(super) fn scopes(&mut self, fragment: &Fragment, around: &mut Surroundings) {
        for (scope, model) in fragment.scopes() {
            around.scopes[scope as usize] = Some(self.scope(scope, model, around));
        }
    }

    fn scope(&mut self, scope: Scope, model: &FieldClass, around: &mut Surroundings) -> Arc<Class> {
        let site = self.reporter.sites.add(around.fragment, Edge::Scope(scope));
        let mut class = self.resolve(model, site, Context { depth: 1, defined_alias: None });
        if !matches!(class.kind, Kind::Structure(_)) {
            let name = self.words().scope(scope);
            let message = format!("the {name} must be a structure, not {}", class.described());
            let help = format!("make it the only {} of a structure", self.words().member);
            self.report(Finding::new(&SCOPE_NOT_STRUCTURE, message).at(site).help(help));
            class = Class::broken(site);
        }
        if class.facts.has_broken {
            self.lose(Lost::Selector);
        }
        self.check_role_uses(&class, scope, site, around);
        Binder { reporter: &mut self.reporter, around, scope }.bind(&mut class, None, site);
        class
    }
}

impl Class {
    /// The kind in a sentence: "a signed integer".
    pub(super) fn described(&self) -> &'static str {
        match &self.kind {
            Kind::BitArray(_) => "a bit array",
            Kind::BitMap(..) => "a bit map",
            Kind::Boolean(_) => "a boolean",
            Kind::Float(_) => "a floating point number",
            Kind::Integer(integer) if integer.is_signed => "a signed integer",
            Kind::Integer(_) => "an unsigned integer",
            Kind::String(_) => "a string",
            Kind::Blob(_) => "a BLOB",
            Kind::Structure(_) => "a structure",
            Kind::Array(_) => "an array",
            Kind::Optional(_) => "an optional",
            Kind::Variant(_) => "a variant",
        }
    }
}

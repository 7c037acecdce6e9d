//! The field locations that paths become, and the paths that can become none.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::{FieldLocation, PathElement};

use super::path_lookup::Target;
use super::path_rules::{Binding, Need, Start, shown};
use super::{Lowerer, WRAPPED_NAME, is_wrapped_scope};
use crate::proposal::bound::Path;
use crate::proposal::example_templates;
use crate::proposal::loss::not_in_ratified;
use crate::proposal::notes::StandIn;
use crate::span_table::SpanNode;

rules! {
    /// The length of a sequence is a signed integer.
    ///
    /// A negative length has no meaning, and ratified CTF 2 allows only unsigned ones.
    SIGNED_LENGTH = warning("signed-sequence-length", "CTF2-PROP-1.0, tables 22 and 23").example(
        example_templates::PAYLOAD,
        r#"{"name": "count", "field-type": {"field-type": "int", "size": 8«, "signed": true|»}},
    {"name": "note", "field-type": {"field-type": "textsequence", "length": ["count"]}}"#,
    );
}

const LENGTH: Need<'_> = Need {
    user: "a length",
    wanted: "an `int`, `enum`, `varint` or `varenum`",
    fits: |it| it.as_integer().is_some(),
    is_vital: true,
};

impl<'t> Lowerer<'_, 't> {
    /// The location of the length of the class at `node`.
    pub(super) fn length(&mut self, path: &'t Path<'t>, node: SpanNode) -> Option<FieldLocation> {
        let mut binding = self.bind(path, LENGTH)?;
        let is_signed =
            |it: &&Target<'_>| it.field_type.as_integer().is_some_and(|it| it.is_signed);
        if let Some(target) = binding.targets.iter().find(is_signed) {
            let (site, shown) = (target.field_type.site, shown(path));
            let mend =
                |it: Finding| it.related(site, "signed here").help("make that field unsigned");
            let goal = self.session.goal();
            if goal.converts() {
                let what = format!("the signed length {shown}");
                let finding = not_in_ratified(goal, what, "its lengths are unsigned");
                self.cannot_convert(path.site, mend(finding));
            } else {
                let finding = Finding::new(&SIGNED_LENGTH, format!("the length {shown} is signed"));
                self.report(path.site, mend(finding.at(path.site)));
            }
            binding.was_reported = true;
        }
        self.refuse_booleans(path, &binding)?;
        self.locate(path, &binding, node, "length-field-location")
    }

    /// Refuses a path to an enumeration whose notes make it a boolean, which only an optional takes.
    pub(super) fn refuse_booleans(&mut self, path: &Path, binding: &Binding<'_>) -> Option<()> {
        if binding.targets.iter().all(|it| it.field_type.stand_in() != Some(StandIn::Boolean)) {
            return Some(());
        }
        let what = format!("this use of {}", shown(path));
        self.has_no_class(path.site, &what, "its user attributes make it a boolean")
    }

    /// Refuses to convert a path that enters a field which its union does not keep.
    pub(super) fn refuse_dropped(&mut self, path: &Path, binding: &Binding<'_>) -> Option<()> {
        let Some(field) = binding.targets.iter().find_map(|it| it.dropped) else { return Some(()) };
        if !self.is_dropped {
            self.context.missed_fields.insert(field.site);
        }
        let what = format!("a path to the union field {}", quoted(field.text));
        let goal = self.session.goal();
        let (why, help) = if goal.converts() {
            ("a union becomes its first known field", "make it the first field of its union")
        } else {
            let help = "let all paths use one field of this union, and make it the first";
            ("they take only one field of a union", help)
        };
        let finding = not_in_ratified(goal, what, why).help(help);
        self.cannot_resolve(path.site, finding.related(field.site, "this field is left out"))
    }

    /// The location for a binding, which becomes the property `key` of the class at `node`.
    pub(super) fn locate(
        &mut self,
        path: &Path,
        binding: &Binding<'t>,
        node: SpanNode,
        key: &'static str,
    ) -> Option<FieldLocation> {
        self.refuse_dropped(path, binding)?;
        if binding.leads_to_sibling {
            // The fields of a union have one place in the classes, so no location tells them apart.
            self.session.findings().allow_stand_ins();
            return None;
        }
        let what = || format!("the path {}", shown(path));
        if let Some(misfit) = &binding.misfit {
            let why = "it needs a field of the right kind in every option that has one at all";
            let finding = not_in_ratified(self.session.goal(), what(), why);
            let finding = finding.related(misfit.field_type.site, "this is of another kind");
            self.cannot_convert(path.site, finding);
        }
        let members = &binding.targets.first()?.members;
        if binding.targets.iter().any(|it| it.members != *members) {
            let why =
                "only some of the variants on the way need a structure to align their choices";
            return self.has_no_class(path.site, &what(), why);
        }
        let location = self.location(&binding.start, members)?;
        self.node(node, key, path.site);
        // After a mere warning a conversion goes on, and then the shared rules must pass the location:
        // with no step for a union, or without a choice that no value selects, it may lead elsewhere.
        let will_be_written =
            self.session.goal().converts() && !self.session.findings().has_errors();
        if binding.was_reported && !will_be_written {
            self.silence(node, key);
        }
        Some(location)
    }

    fn location(&mut self, start: &Start, members: &[&str]) -> Option<FieldLocation> {
        let members = members.iter().map(|&name| PathElement::from(name));
        let (scope, outer) = match *start {
            Start::Root(scope) => (scope, &self.frames[..0]),
            Start::Frame(level) => {
                let steps_out =
                    self.frames[level + 1..].iter().filter_map(|it| it.member()).count();
                // Babeltrace takes two steps out for none, so those paths start from the root.
                if steps_out == 0 || (steps_out == 1 && self.scope.is_none()) {
                    let steps = std::iter::repeat_n(PathElement::Parent, steps_out);
                    return Some(FieldLocation::relative(steps.chain(members)));
                }
                (self.scope_or_defer()?, &self.frames[..level])
            }
        };
        let wrapper = is_wrapped_scope(self.roots[scope as usize]?).then_some(WRAPPED_NAME);
        let outer = wrapper.into_iter().chain(outer.iter().filter_map(|it| it.member()));
        Some(FieldLocation::absolute(scope, outer.map(PathElement::from).chain(members)))
    }
}

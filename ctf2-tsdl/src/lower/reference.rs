//! Lengths and tags become field locations (§7.3.2).

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, Replacements, Span, rules};
use ctf2_model::{EnvironmentValue, FieldLocation, PathElement, Scope};
use ctf2_validate::front_end::INVALID_LENGTH_FIELD;

use super::path::{Fault, Step, Target, steps};
use super::{Frame, Lowerer, weight};
use crate::conventions::scope_path;
use crate::example_templates;
use crate::syntax::edits::{move_up, statements_in};
use crate::syntax::tree::Name;
use crate::types::{FieldsId, Integer, Reference, ReferenceId, TypeId, TypeKind};

rules! {
    /// A length or a tag does not lead to an earlier field.
    ///
    /// A plain name is sought among the earlier members of the structures around it, from the
    /// inside out. A field of an earlier scope needs its full path, such as
    /// `stream.event.header.id`. Names are spelt as they are declared, with any underscore.
    UNKNOWN_FIELD = error("unknown-field", "CTF 1.8.3 §7.3.2")
        .example(example_templates::FIELDS, "u8 count;\n        u8 samples[«cuont|count»];");

    /// A length or a tag in an unused declaration leads to no field.
    ///
    /// The trace reads, but the type cannot be used as it stands unless the field is in reach there.
    UNUSED_UNKNOWN_FIELD = warning("unused-unknown-field", "CTF 1.8.3 §7.3.2")
        .example(example_templates::STATEMENTS, "struct burst { u8 count; u8 samples[«cuont|count»]; };");

    /// A length or a tag means one field where its type is declared, and another where it is used.
    ///
    /// The specification takes the declaration's, and so does the upgrade. Babeltrace takes the
    /// nearer one.
    SHADOWED_FIELD = warning("shadowed-field", "CTF 1.8.3 §4.2.2").example(
        example_templates::FIELDS,
        "u8 count;\n        typedef u8 burst[count];\n        struct { u8 «count|channel»; burst samples; } first;",
    );
}

/// The number of elements of an array.
pub(super) enum Count {
    Fixed(u64),
    Field(FieldLocation),
}

impl<'d> Lowerer<'d, '_> {
    pub(super) fn count(&mut self, reference: ReferenceId) -> Option<Count> {
        let Reference { path, binding } = &self.types[reference];
        if let (Some(key), None) = (path.text.strip_prefix("env."), binding) {
            return self.environment_length(key, path).map(Count::Fixed);
        }
        let (location, fields) = self.locate(reference)?;
        let is_unsigned = |ty: TypeId| {
            matches!(self.types[ty].kind, TypeKind::Integer(Integer { is_signed: false, .. }))
        };
        let Some(&(ty, declared)) = fields.iter().find(|&&(ty, _)| !is_unsigned(ty)) else {
            return Some(Count::Field(location));
        };
        let (verb, found) =
            (if fields.len() > 1 { "may be" } else { "is" }, self.types.describe(ty));
        let message =
            format!("the length {} {verb} {found}, not an unsigned integer", quoted(&path.text));
        self.report(&INVALID_LENGTH_FIELD, path.span, message, |it| {
            it.related(declared, "declared here").help("change its type, or name another field")
        });
        None
    }

    fn environment_length(&mut self, key: &str, path: &Name) -> Option<u64> {
        let (environment, shown) = (&self.description.environment, quoted(&path.text));
        let Some((entry, value)) = environment.get(key) else {
            if !self.description.has_gaps {
                let message = format!("`env` has no entry {}", quoted(key));
                self.report(&UNKNOWN_FIELD, path.span, message, |it| {
                    let entry = quoted(&format!("{key} = …;")).to_string();
                    it.help(format!("add {entry} to the `env` block"))
                        .suggest(key, environment.names())
                });
            }
            return None;
        };
        let found = match value {
            Some(EnvironmentValue::Integer(length)) if length.get() >= 0 => {
                return length.get().try_into().ok();
            }
            Some(EnvironmentValue::Integer(length)) => length.to_string(),
            Some(EnvironmentValue::String(_)) => "a string".to_owned(),
            None => "out of range".to_owned(),
        };
        let message = format!("the length {shown} is {found}, not an unsigned integer");
        self.report(&INVALID_LENGTH_FIELD, path.span, message, |it| {
            it.related(entry.span, "set here")
        });
        None
    }

    /// Resolves a length or a tag from the current field, to a location and the fields it reaches.
    pub(super) fn locate(
        &mut self,
        id: ReferenceId,
    ) -> Option<(FieldLocation, Vec<(TypeId, Span)>)> {
        let path = &self.types[id].path;
        let steps = steps(path);
        self.spend(steps.len() - 1 + weight(&path.text), path.span).then_some(())?;
        let is_in =
            |name: &str| path.text.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
        let origin = Scope::ALL.iter().copied().find(|&scope| is_in(scope_path(scope)));
        let target = match origin {
            Some(scope) => self.absolute(id, scope, &steps).map(|it| Target { origin, ..it }),
            None => self.relative(id, &steps),
        };
        let Target { origin, path, fields } =
            target.map_err(|fault| self.report_fault(id, fault)).ok()?;
        self.followed.insert(id);
        let mut location = FieldLocation::new(path);
        location.origin = origin;
        Some((location, fields))
    }

    fn absolute(
        &mut self,
        id: ReferenceId,
        origin: Scope,
        steps: &[Step<'d>],
    ) -> Result<Target, Fault<'d>> {
        self.independent_of = None;
        let name = scope_path(origin);
        let steps = &steps[name.split('.').count()..];
        let message = match (self.scope, self.roots[origin as usize]) {
            (None, _) => format!("nothing uses this type, so no `{name}` is in reach of it"),
            (Some(scope), _) if origin == scope => return self.follow_from_frame(0, steps),
            (Some(scope), _) if origin > scope => {
                let own = scope_path(scope);
                format!("`{name}` is decoded after `{own}`, which cannot refer to it")
            }
            (_, Some(root)) => {
                return self.descend(Target::new(Vec::new(), root.ty, root.span), steps);
            }
            (_, None) => format!("the path starts in `{name}`, which is not declared"),
        };
        self.report_unknown(id, self.types[id].path.span, message, |finding| finding);
        Err(Fault::Reported)
    }

    fn relative(&mut self, id: ReferenceId, steps: &[Step<'d>]) -> Result<Target, Fault<'d>> {
        let Reference { path, binding } = &self.types[id];
        let first = steps[0];
        let mut nearest = None;
        for frame in (0..self.frames.len()).rev() {
            let open = self.frames[frame];
            let position =
                self.types[open.fields].table.position(first.name).filter(|_| !open.is_variant);
            if position.is_some_and(|position| position < open.current) {
                nearest = position.map(|position| (open.fields, position));
                break;
            }
            // The first name may also be that of a structure around the field.
            if position == Some(open.current)
                && let Ok(target) = self.follow_from_frame(frame, steps)
            {
                return Ok(self.anchor(frame, target));
            }
        }
        let Some((members, position)) = binding.or(nearest) else {
            self.independent_of = None;
            return Err(self.out_of_reach(id, steps));
        };
        let member =
            |(members, position): (FieldsId, usize)| &self.types[members].table.entries()[position];
        let (name, field) = member((members, position));
        if let Some((other, _)) = nearest.filter(|&(other, _)| other != members).map(member) {
            let hidden = quoted(first.name);
            let message = format!("{hidden} is hidden by another field where this type is used");
            self.report(&SHADOWED_FIELD, path.span, message, |it| {
                let it = it.related(name.span, "the specification means this one");
                it.related(other.span, "Babeltrace takes this one").help("rename one of the two")
            });
        }
        match self.frames.iter().rposition(|open| open.fields == members) {
            Some(frame) => {
                self.follow_from_frame(frame, steps).map(|target| self.anchor(frame, target))
            }
            // An unused type is lowered alone, so the structure that declares it has no frame.
            None => {
                self.descend(Target::new(vec![first.name.into()], field.ty, name.span), &steps[1..])
            }
        }
    }

    /// Turns a path that starts in the structure at `frame` into a relative or absolute location.
    fn anchor(&mut self, frame: usize, mut target: Target) -> Target {
        let (outer, inner) = self.frames.split_at(frame);
        let levels = inner[1..].iter().filter(|open| !open.is_variant).count();
        // Babeltrace and yactfr misread two `null` steps in a row, so such a path is made absolute.
        if levels < 2 || self.scope.is_none() {
            self.independent_of = self.independent_of.min(Some(frame));
            target.path.splice(..0, std::iter::repeat_n(PathElement::Parent, levels));
            return target;
        }
        let names = outer.iter().filter(|open| !open.is_variant).map(|open| {
            let (name, field) = &self.types[open.fields].table.entries()[open.current];
            field.unescaped(name)
        });
        target.path.splice(..0, names.clone().map(PathElement::from));
        let (work, span) = (names.map(|name| 1 + weight(name)).sum(), target.fields[0].1);
        self.spend(work, span);
        self.independent_of = None;
        Target { origin: self.scope, ..target }
    }

    /// Diagnoses a path whose first name matches no earlier member of any enclosing structure.
    fn out_of_reach(&mut self, id: ReferenceId, steps: &[Step<'d>]) -> Fault<'d> {
        let (types, first, path) = (self.types, steps[0], &self.types[id].path);
        let around: Vec<_> =
            self.frames.iter().rev().filter(|open| !open.is_variant).copied().collect();
        if around.iter().any(|open| !types[open.fields].is_complete) {
            return Fault::Reported;
        }
        let has_it =
            |it: &Frame| !it.is_variant && types[it.fields].table.get(first.name).is_some();
        if let Some(frame) = self.frames.iter().rposition(has_it) {
            return self.follow_from_frame(frame, steps).err().unwrap_or(Fault::Itself);
        }
        let elsewhere = self.prefix_for(first.name);
        let message = format!("no earlier field is named {}", quoted(first.name));
        self.report_unknown(id, first.span, message, |finding| {
            let earlier =
                around.iter().flat_map(|open| types[open.fields].table.names().take(open.current));
            let help = match (elsewhere, first.name) {
                (Some(prefix), _) => {
                    let full = format!("{prefix}.{}", path.text);
                    let finding = finding.help(format!("give its full path: {}", quoted(&full)));
                    return finding.fix(Unsafe, [(path.span, full)]);
                }
                (None, "env") => "name an entry: `env.NAME`".to_owned(),
                (None, "trace" | "stream" | "event") => {
                    let scopes = Scope::ALL.iter().copied().map(scope_path);
                    format!("a full path starts with {}", list(scopes, "or"))
                }
                _ if earlier.clone().next().is_none() => {
                    "no field comes before it: declare one".to_owned()
                }
                _ => format!("the fields in reach are {}", list(earlier.clone(), "and")),
            };
            suggest_field(finding.help(help), first.name, earlier)
        });
        Fault::Reported
    }

    /// The path of the earlier scope, or `env`, that has `name` as a top-level member.
    fn prefix_for(&self, name: &str) -> Option<&'static str> {
        let has_it = |&&scope: &&Scope| {
            let root = self.roots[scope as usize].filter(|_| Some(scope) < self.scope);
            matches!(root.map(|root| self.types[root.ty].kind),
                Some(TypeKind::Struct { members, .. }) if self.types[members].table.get(name).is_some())
        };
        let environment = self.description.environment.get(name).map(|_| "env");
        Scope::ALL.iter().rfind(has_it).map(|&scope| scope_path(scope)).or(environment)
    }

    fn report_fault(&mut self, id: ReferenceId, fault: Fault) {
        self.independent_of = None;
        let (types, path) = (self.types, &self.types[id].path);
        let shown = quoted(&path.text);
        match fault {
            Fault::NoMember(step, members) if types[members].is_complete => {
                let message =
                    format!("{shown} leads to a structure with no field {}", quoted(step.name));
                self.report_unknown(id, step.span, message, |finding| {
                    let names = types[members].table.names();
                    let help = match list(names.clone(), "and") {
                        none if none.is_empty() => "the structure is empty".to_owned(),
                        names => format!("it has {names}"),
                    };
                    suggest_field(finding.help(help), step.name, names)
                });
            }
            Fault::Later(step, declared, members) => {
                let head = types[members].head;
                let message =
                    format!("{} is decoded after the field that needs it", quoted(step.name));
                self.report_unknown(id, step.span, message, |finding| {
                    finding
                        .related(declared, "declared here")
                        .help("it is declared later, at {line}: move it up")
                        .fix_with(Unsafe, move |text, spans| {
                            move_field_up(text, head, declared, *spans.first()?)
                        })
                });
            }
            Fault::Itself => {
                let message =
                    format!("{shown} leads to the very field that needs it, or to one around that");
                self.report_unknown(id, path.span, message, |it| {
                    it.help("name a field that is decoded before it")
                });
            }
            Fault::NoStructure(step, ty) => {
                let message =
                    format!("{shown} looks for {} in {}", quoted(step.name), types.describe(ty));
                self.report_unknown(id, step.span, message, |it| {
                    it.help("a path enters only structures and variants")
                });
            }
            Fault::NoMember(..) | Fault::Reported => {}
        }
    }

    /// Reports a path that does not resolve: an error, or a warning if nothing uses its type.
    fn report_unknown(
        &mut self,
        id: ReferenceId,
        span: Span,
        message: String,
        advise: impl FnOnce(Finding) -> Finding,
    ) {
        if self.scope.is_some() {
            self.followed.insert(id);
            self.report(&UNKNOWN_FIELD, span, message, advise);
        } else if !self.followed.contains(&id) {
            self.report(&UNUSED_UNKNOWN_FIELD, span, message, advise);
        }
    }
}

/// In the structure at `head`, moves the member that holds `field` above the one that holds `path`.
fn move_field_up(text: &str, head: Span, field: Span, path: Span) -> Option<Replacements> {
    let members = statements_in(text, head);
    let around = |span: Span| members.iter().find(|it| it.range().contains(&span.range().start));
    let (moved, below) = (*around(field)?, *around(path)?);
    move_up(text, moved, below).filter(|_| below < moved)
}

/// Suggests the field that differs from `name` only in leading underscores, or else a near one.
fn suggest_field<'n>(
    finding: Finding,
    name: &str,
    fields: impl Iterator<Item = &'n str> + Clone,
) -> Finding {
    let bare = name.trim_start_matches('_');
    match fields.clone().find(|field| field.trim_start_matches('_') == bare) {
        Some(field) => finding
            .help(format!(
                "did you mean {}? A path spells a field as it is declared",
                quoted(field)
            ))
            .respell(Unsafe, name, field),
        None => finding.suggest(name, fields),
    }
}

//! The walk along the path of a field location (§5.3.1, §6.4.2), on classes instead of fields.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::{FieldLocation, PathElement, Scope};

use super::selectors::{Dependent, Found};
use super::surroundings::Surroundings;
use super::{BROKEN_NAME, Lost, path_fixes};
use crate::json::fixes::{in_ratified, move_member_up};
use crate::resolved::{Class, Kind, Member, MemberIndex, Name};
use crate::{Dialect, example_templates};

rules! {
    /// A field location starts in a scope that is decoded later, or is absent.
    ///
    /// The order is packet header, packet context, event record header, common context, specific
    /// context, payload.
    UNAVAILABLE_ORIGIN = error("unavailable-origin", "CTF2-SPEC-2.0 §5.3.1").example(
        example_templates::PAYLOAD,
        r#"{"name": "size", "field-class": "u8"},
  {"name": "note", "field-class": {"type": "dynamic-length-string",
    "length-field-location": {"origin": "«packet-context|event-record-payload»", "path": ["size"]}}}"#,
    );

    /// A field location names a member that is not there.
    ///
    /// Each name is that of a member of the structure reached so far. Unlike CTF 1.8, CTF 2 does
    /// not search outwards: `null` steps out. Options of variants take no step.
    UNKNOWN_MEMBER = error("unknown-member", "CTF2-SPEC-2.0 §6.4.2").example(
        example_templates::PAYLOAD,
        r#"{"name": "size", "field-class": "u8"},
  {"name": "note", "field-class": {"type": "dynamic-length-string", "length-field-location": {"path": ["«sise|size»"]}}}"#,
    );

    /// A field location steps out of the root structure of its scope.
    ///
    /// Only `origin` leads to another scope.
    PATH_LEAVES_SCOPE = error("path-leaves-scope", "CTF2-SPEC-2.0 §6.4.2").example(
        example_templates::PAYLOAD,
        r#"{"name": "size", "field-class": "u8"},
  {"name": "note", "field-class": {"type": "dynamic-length-string", "length-field-location": {"path": [«null, |»"size"]}}}"#,
    );

    /// A field depends on one that is not decoded before it.
    ///
    /// A reader needs the length or the selector first.
    TARGET_NOT_DECODED = error("target-not-decoded", "CTF2-SPEC-2.0 §5.3.1").example(
        example_templates::PAYLOAD,
        r#"«|{"name": "size", "field-class": "u8"},
  »{"name": "note", "field-class": {"type": "dynamic-length-string", "length-field-location": {"path": ["size"]}}}«,
  {"name": "size", "field-class": "u8"}|»"#,
    );

    /// A field location leads into an array from outside.
    ///
    /// A path has no indexes. It can pass only through an array that holds the dependent field, and
    /// then means the current element.
    PATH_INTO_ARRAY = error("path-into-array", "CTF2-SPEC-2.0 §6.4.2").example(
        example_templates::PAYLOAD,
        r#"{"name": "size", "field-class": «{"type": "static-length-array", "length": 1, "element-field-class": "u8"}|"u8"»},
  {"name": "note", "field-class": {"type": "dynamic-length-string", "length-field-location": {"path": ["size"]}}}"#,
    );

    /// The target of a field location is absent from some data.
    ///
    /// It lies in an optional, or in only some options of a variant. Data without it cannot be
    /// decoded, and some readers refuse the metadata.
    TARGET_MAY_BE_ABSENT = warning("target-may-be-absent", "CTF2-SPEC-2.0 §6.4.2").example(
        example_templates::PAYLOAD,
        r#"{"name": "has_size", "field-class": "u8"},
  {"name": "size", "field-class": «{"type": "optional", "field-class": "u8",
    "selector-field-location": {"path": ["has_size"]}, "selector-field-ranges": [[1, 1]]}|"u8"»},
  {"name": "note", "field-class": {"type": "dynamic-length-string", "length-field-location": {"path": ["size"]}}}"#,
    );
}

/// A structure around the dependent field, split at the member that holds it.
pub(super) struct Enclosing<'a> {
    pub(super) earlier: &'a [Member],
    pub(super) name: &'a Name,
    pub(super) later: &'a [Member],
    pub(super) index: Option<&'a MemberIndex>,
    pub(super) parent: Option<&'a Enclosing<'a>>,
    /// 0 for the root of the scope.
    pub(super) depth: usize,
}

impl<'a> Enclosing<'a> {
    fn outwards(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |structure| structure.parent)
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        let name = |member: &'a Member| &*member.name;
        self.earlier.iter().map(name).chain([&**self.name]).chain(self.later.iter().map(name))
    }

    fn position(&self, name: &str) -> Option<usize> {
        match self.index.and_then(MemberIndex::get) {
            Some(index) => index.get(name).copied(),
            None => self.names().position(|known| known == name),
        }
    }
}

/// The state of following one path. Its methods give `None` after an error, new or earlier.
pub(super) struct Walk<'a, 'd, 'r> {
    written: &'a FieldLocation,
    innermost: &'a Enclosing<'a>,
    dependent: &'d mut Dependent<'r>,
    scope: Scope,
    path: Vec<Name>,
    /// The classes that each step has reached in fields that are already decoded. While this is
    /// empty, the walk is in the enclosing structure whose depth is the length of `path`.
    decoded: Vec<Vec<&'a Class>>,
    /// The warning to report if the target is absent from some data.
    absence: Option<Finding>,
}

impl<'a, 'd, 'r> Walk<'a, 'd, 'r> {
    pub(super) fn new(
        written: &'a FieldLocation,
        own_scope: Scope,
        innermost: &'a Enclosing<'a>,
        around: &'a Surroundings,
        dependent: &'d mut Dependent<'r>,
    ) -> Option<Self> {
        if matches!(&written.path[..], [PathElement::Member(name)] if dependent.reporter.is_broken(name))
        {
            return None;
        }
        let scope = written.origin.unwrap_or(own_scope);
        let (mut path, mut decoded) = (Vec::new(), Vec::new());
        if written.origin.is_none() {
            path.extend(innermost.outwards().skip(1).map(|structure| structure.name.clone()));
            path.reverse();
        } else if scope != own_scope {
            let root = around.scopes[scope as usize].as_deref().filter(|_| scope < own_scope);
            let Some(root) = root else {
                unavailable_origin(scope, own_scope, around, dependent);
                return None;
            };
            decoded.push(vec![Some(root).filter(|root| !root.facts.is_broken)?]);
        }
        Some(Self { written, innermost, dependent, scope, path, decoded, absence: None })
    }

    pub(super) fn finish(mut self) -> Option<Found<'a>> {
        for (index, element) in self.written.path.iter().enumerate() {
            // Charge long paths to the budget, since each use of an alias walks them again.
            self.dependent.spend(usize::from(index >= 8))?;
            match element {
                PathElement::Member(name) if self.decoded.is_empty() => {
                    self.enter_enclosing(name, index)?
                }
                PathElement::Member(name) => self.enter_decoded(name, index)?,
                PathElement::Parent => self.leave(index)?,
            }
        }
        let last = self.written.path.len() - 1;
        let Some(targets) = self.decoded.pop() else {
            return self.not_decoded(self.path.last()?.clone(), None, last);
        };
        if let Some(array) = targets.iter().find(|class| matches!(class.kind, Kind::Array(_))) {
            return self.through_array(array, last);
        }
        let may_be_absent = self.absence.is_some();
        // The proposal has a rule of its own for this, `path-fails-in-choice`.
        let is_proposal = self.dependent.reporter.dialect == Dialect::Proposal;
        if let Some(finding) = self.absence.filter(|_| !is_proposal) {
            self.dependent.report(finding);
        }
        Some(Found { scope: self.scope, path: self.path, targets, may_be_absent })
    }

    fn enter_enclosing(&mut self, name: &str, index: usize) -> Option<()> {
        let here = self.innermost.outwards().find(|it| it.depth == self.path.len())?;
        let Some(position) = here.position(name) else {
            let outer = here
                .outwards()
                .position(|it| it.position(name).is_some_and(|at| at < it.earlier.len()));
            return self.unknown_member(name, here.names(), outer.filter(|_| index == 0), index);
        };
        match (here.earlier.get(position), position.checked_sub(here.earlier.len() + 1)) {
            (Some(member), _) => return self.enter(&[member], index),
            (_, Some(later)) => return self.not_decoded(name.into(), here.later.get(later), index),
            _ if here.depth == self.innermost.depth => {
                return self.not_decoded(name.into(), None, index);
            }
            _ => self.path.push(here.name.clone()),
        }
        Some(())
    }

    fn enter_decoded(&mut self, name: &str, index: usize) -> Option<()> {
        let classes = self.structures(index)?;
        let member = |class: &&'a Class| match &class.kind {
            Kind::Structure(structure) => structure.members.get(structure.position(name)?),
            _ => None,
        };
        let members: Vec<_> = classes.iter().filter_map(member).collect();
        if members.is_empty() {
            let names =
                classes.iter().flat_map(|class| class.members()).map(|member| &*member.name);
            return self.unknown_member(name, names, None, index);
        }
        if let Some(lacking) = classes.iter().find(|class| member(class).is_none()) {
            let word = self.dependent.reporter.words.option;
            let finding = Finding::new(
                &TARGET_MAY_BE_ABSENT,
                format!("not every {word} of the variant has {}", quoted(name)),
            )
            .at(self.dependent.step(index))
            .related(lacking.site, format!("this {word} lacks it"))
            .help(format!("data that selects that {word} cannot be decoded"));
            self.absence.get_or_insert(finding);
        }
        self.enter(&members, index)
    }

    /// Steps into members that are decoded, and through their variants and optionals.
    fn enter(&mut self, members: &[&'a Member], index: usize) -> Option<()> {
        self.path.push(members.first()?.name.clone());
        let mut pending: Vec<&Class> = members.iter().rev().map(|member| &*member.class).collect();
        let mut reached = Vec::new();
        while let Some(class) = pending.pop() {
            match &class.kind {
                _ if class.facts.is_broken => return None,
                Kind::Variant(variant) => {
                    self.dependent.spend(variant.options.len())?;
                    pending.extend(variant.options.iter().rev().map(|option| &*option.class));
                }
                Kind::Optional(optional) => {
                    let message =
                        format!("{} is optional, so it may be absent", quoted(&members[0].name));
                    let finding =
                        Finding::new(&TARGET_MAY_BE_ABSENT, message).at(self.dependent.step(index));
                    self.absence.get_or_insert(finding.help("data without it cannot be decoded"));
                    pending.push(&optional.content);
                }
                _ => reached.push(class),
            }
        }
        self.decoded.push(Some(reached).filter(|reached| !reached.is_empty())?);
        Some(())
    }

    fn leave(&mut self, index: usize) -> Option<()> {
        if self.path.is_empty() {
            let scope = self.dependent.reporter.words.scope(self.scope);
            let finding =
                Finding::new(&PATH_LEAVES_SCOPE, format!("this `null` steps out of the {scope}"));
            let help =
                "a path starts in the structure around its field; `origin` leads to another scope";
            return self.fail(finding.help(help), index);
        }
        if !self.decoded.is_empty() {
            self.structures(index)?;
        }
        self.decoded.pop();
        self.path.pop().map(drop)
    }

    /// The classes that the last step reached. Reports an error if none of them is a structure.
    fn structures(&mut self, index: usize) -> Option<Vec<&'a Class>> {
        let classes = self.decoded.last()?.clone();
        self.dependent.spend(classes.len() - 1)?;
        let class = *classes
            .iter()
            .find(|class| matches!(class.kind, Kind::Structure(_)))
            .or(classes.first())?;
        match class.kind {
            Kind::Structure(_) => Some(classes),
            Kind::Array(_) => self.through_array(class, index - 1),
            _ => {
                let message = format!(
                    "the path goes on after {}, which is {}",
                    quoted(self.path.last()?),
                    class.described()
                );
                let mut finding =
                    Finding::new(&UNKNOWN_MEMBER, message).related(class.site, "defined here");
                if self.dependent.reporter.dialect == Dialect::Ctf2 {
                    finding = finding.help(
                        "only members of structures take a step; options of variants take none",
                    );
                }
                self.fail(finding, index)
            }
        }
    }

    /// Reports a missing member. `outer` is how many levels out an earlier one has that name.
    fn unknown_member<'n, T>(
        &mut self,
        name: &str,
        names: impl Iterator<Item = &'n str>,
        outer: Option<usize>,
        index: usize,
    ) -> Option<T> {
        let reporter = &*self.dependent.reporter;
        let names: Vec<_> =
            names.take(if reporter.findings.wants_suggestions() { 5_000 } else { 0 }).collect();
        if reporter.findings.has_errors() && names.contains(&BROKEN_NAME) {
            return None;
        }
        let owner = match self.path.last() {
            Some(owner) => quoted(owner).to_string(),
            None => format!("the {}", reporter.words.scope(self.scope)),
        };
        let word = reporter.words.member;
        let finding =
            Finding::new(&UNKNOWN_MEMBER, format!("{owner} has no {word} named {}", quoted(name)));
        let known = || names.iter().copied();
        let finding = match outer {
            Some(steps) => finding.help(format!(
                "it is in an outer structure, and paths do not search outwards: start with `{}`",
                vec!["null"; steps].join(", ")
            )).fix_with(Unsafe, in_ratified(path_fixes::step_out(steps))),
            None if name.split_once('.').is_some_and(|(first, _)| names.contains(&first)) => {
                finding.help("give each name as a string of its own, with no dots").fix_with(Unsafe, in_ratified(path_fixes::split_at_dots))
            }
            None if Scope::from_name(name).is_some() => {
                finding.help(format!(r#"a scope goes beside the path, as `"origin": "{name}"`"#)).fix_with(Unsafe, in_ratified(path_fixes::turn_into_origin))
            }
            None => finding.suggest(name, known()),
        };
        let label = match names[..] {
            [] => format!("no such {word}"),
            _ => format!("there is only {}", list(known(), "and")),
        };
        let is_helped = finding.has_help() || names.is_empty();
        self.fail(if is_helped { finding.label(label) } else { finding.help(label) }, index)
    }

    fn not_decoded<T>(&mut self, name: Name, later: Option<&Member>, index: usize) -> Option<T> {
        let name = quoted(&name);
        let finding = match later {
            Some(later) => Finding::new(
                &TARGET_NOT_DECODED,
                format!("{name} comes after the field that depends on it"),
            )
            .related(later.site.property("name"), "defined here")
            .help("it is defined later, at {line}: move it up")
            .fix_with(Unsafe, move_member_up),
            None => Finding::new(
                &TARGET_NOT_DECODED,
                format!("{name} is the dependent field itself, or holds it"),
            )
            .help("name a field that is decoded before it"),
        };
        self.fail(finding, index)
    }

    fn through_array<T>(&mut self, array: &Class, index: usize) -> Option<T> {
        let message = format!(
            "{} is an array, and there is no telling which element is meant",
            quoted(self.path.last()?)
        );
        self.fail(Finding::new(&PATH_INTO_ARRAY, message).related(array.site, "the array"), index)
    }

    fn fail<T>(&mut self, finding: Finding, index: usize) -> Option<T> {
        self.dependent.report(finding.at(self.dependent.step(index)));
        None
    }
}

fn unavailable_origin(origin: Scope, own: Scope, around: &Surroundings, dependent: &mut Dependent) {
    let words = dependent.reporter.words;
    let message = match origin > own {
        true => format!("the {} is decoded after the {}", words.scope(origin), words.scope(own)),
        false if around.lacks_stream || dependent.reporter.has_lost(Lost::Fragment) => return,
        false => format!("there is no {} in which to look", words.scope(origin)),
    };
    let help = format!(
        "a {} starts in its own scope, or in an earlier one that is defined",
        words.location
    );
    dependent
        .report(Finding::new(&UNAVAILABLE_ORIGIN, message).at(dependent.part("origin")).help(help));
}

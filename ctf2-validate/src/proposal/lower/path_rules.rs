//! Field paths: where they lead, and whether that is allowed.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::{Scope, proposal};

use super::Lowerer;
use super::path_lookup::{Frame, Miss, Search, Target};
use crate::json::fixes::move_member_up;
use crate::json::{edits, with_holder};
use crate::proposal::bound::{Kind, Length, Name, Path, Type};
use crate::proposal::example_templates;

rules! {
    /// A field path leads to no field.
    ///
    /// The first name of a relative path is sought among the earlier fields of the enclosing
    /// structure or union, then outward, but never in another scope. Inside an alias the search
    /// goes on where the alias is used. Further names enter structures and unions; a variant takes
    /// no name, and an array or a sequence cannot be entered from outside.
    UNRESOLVED_PATH = error("unresolved-path", "CTF2-PROP-1.0, Field lookup mechanism").example(
        example_templates::PAYLOAD,
        r#"{"name": "count", "field-type": "u8"},
    {"name": "note", "field-type": {"field-type": "textsequence", "length": ["«cuont|count»"]}}"#,
    );

    /// A field path leads to a field that is not decoded yet.
    ///
    /// A reader needs a length or a variant's tag before it reads the field that depends on it.
    PATH_TO_LATER_FIELD = error("path-to-later-field", "CTF2-PROP-1.0, Field path m-value").example(
        example_templates::PAYLOAD,
        r#"«|{"name": "count", "field-type": "u8"},
    »{"name": "note", "field-type": {"field-type": "textsequence", "length": ["count"]}}«,
    {"name": "count", "field-type": "u8"}|»"#,
    );

    /// A field path leads to a field of the wrong kind.
    ///
    /// A length is an `int`, `enum`, `varint` or `varenum`. The tag of a variant is an `enum` or a
    /// `varenum`. A field tag marks an unsigned integer of any of those kinds, except that `magic`
    /// marks a 32-bit unsigned `int` and `uuid` an array of 16 bytes.
    WRONG_PATH_TARGET = error("wrong-path-target", "CTF2-PROP-1.0, tables 22 to 24 and 30 to 37").example(
        example_templates::PAYLOAD,
        r#"{"name": "count", "field-type": {"field-type": "«bitarray|int»", "size": 8}},
    {"name": "note", "field-type": {"field-type": "textsequence", "length": ["count"]}}"#,
    );

    /// A field path goes through a variant, and finds no fit field in some choice.
    ///
    /// Data that selects that choice cannot be decoded any further.
    PATH_FAILS_IN_CHOICE = warning("path-fails-in-choice", "CTF2-PROP-1.0, Field lookup mechanism").example(
        example_templates::PAYLOAD,
        r#"{"name": "state", "field-type": "state"},
    {"name": "count", "field-type": {"field-type": "variant", "tag": ["state"], "choices": [
      {"name": "idle", "field-type": «{"field-type": "null"}|"u8"»},
      {"name": "busy", "field-type": "u8"}]}},
    {"name": "note", "field-type": {"field-type": "textsequence", "length": ["count"]}}"#,
    );
}

/// What a path is there to find.
#[derive(Clone, Copy)]
pub(super) struct Need<'a> {
    /// The user of the path, as the subject of a sentence.
    pub(super) user: &'a str,
    pub(super) wanted: &'static str,
    pub(super) fits: fn(&Type) -> bool,
    /// Whether decoding fails in a choice that lacks the field.
    pub(super) is_vital: bool,
}

/// A path and the fit fields that it leads to.
pub(super) struct Binding<'t> {
    pub(super) targets: Vec<Target<'t>>,
    /// A field of the wrong kind that the path reaches through some choice.
    pub(super) misfit: Option<Target<'t>>,
    /// Whether something was said about the path, which the shared rules must not say again.
    pub(super) was_reported: bool,
    pub(super) start: Start,
    /// Whether the path goes from one field of a union to another.
    pub(super) leads_to_sibling: bool,
}

/// Where the names of a path start.
pub(super) enum Start {
    Root(Scope),
    /// In the holder of this frame.
    Frame(usize),
}

impl<'t> Lowerer<'_, 't> {
    /// Follows `path` from the current field, and reports what is wrong with where it leads.
    pub(super) fn bind(&mut self, path: &'t Path<'t>, need: Need<'_>) -> Option<Binding<'t>> {
        let mut search = Search::new(self.budget());
        let start = match path.scope {
            Some((scope, site)) => self.enter_scope(&mut search, path, scope, site)?,
            None => self.look_outward(&mut search, path)?,
        };

        let fork = match start {
            Start::Frame(level) => self.frames.get(level),
            Start::Root(scope) => {
                self.frames.get(search.shared_steps).filter(|_| self.scope == Some(scope))
            }
        };
        let leads_to_sibling =
            self.is_dropped && fork.is_some_and(|it| matches!(it.holder.kind, Kind::Union(_)));
        let binding = self.judge(search, path, need, start)?;
        Some(Binding { leads_to_sibling, ..binding })
    }

    /// Follows the path of a field tag from the root of its scope.
    pub(super) fn bind_tag(
        &mut self,
        root: &'t Type<'t>,
        scope: Scope,
        path: &'t Path<'t>,
        need: Need<'_>,
    ) -> Option<Binding<'t>> {
        let mut search = Search::new(self.budget());
        search.enter(root, &path.names, None);

        self.judge(search, path, need, Start::Root(scope))
    }

    fn enter_scope(
        &mut self,
        search: &mut Search<'t>,
        path: &'t Path<'t>,
        scope: Scope,
        site: Site,
    ) -> Option<Start> {
        let own = self.scope_or_defer()?;
        if scope > own {
            let (scope, own) = (proposal::Scope::from(scope), proposal::Scope::from(own));
            let message =
                format!("the scope `{scope}` is decoded after `{own}`, where this path is used");
            let finding =
                Finding::new(&PATH_TO_LATER_FIELD, message).at(site).label("a later scope");
            return self.refuse(site, finding.help("a path names its own scope or an earlier one"));
        }
        let root = self.root(scope, site)?;
        search.enter(root, &path.names, (scope == own).then_some(&self.frames));
        Some(Start::Root(scope))
    }

    /// The field type of the scope that is named at `site`. Its absence is reported once.
    pub(super) fn root(&mut self, scope: Scope, site: Site) -> Option<&'t Type<'t>> {
        let root = self.roots[scope as usize];
        if root.is_some() || !self.context.missed_scopes.insert(scope) {
            return root;
        }
        let scope = proposal::Scope::from(scope);
        let finding =
            Finding::new(&UNRESOLVED_PATH, format!("the scope `{scope}` has no field type"));
        let help = format!("`{}` would give it one", scope.property());
        self.refuse(site, finding.at(site).label("nothing is decoded here").help(help))
    }

    fn look_outward(&mut self, search: &mut Search<'t>, path: &'t Path<'t>) -> Option<Start> {
        let first = path.names.first()?;
        for (level, &Frame { holder, index }) in self.frames.iter().enumerate().rev() {
            let Some(fields) = holder.fields() else { continue };
            if fields.position(first.text).is_some_and(|at| at < index) {
                search.enter(holder, &path.names, None);
                return Some(Start::Frame(level));
            }
            if fields.is_partial {
                return None;
            }
        }
        self.scope_or_defer()?;
        let mut finding = self.not_in_reach(first);
        if let Some(alias) = self.outermost_alias_use() {
            finding =
                finding.related(alias.site, "the path is looked up from this use of an alias");
        }
        self.refuse(first.site, finding)
    }

    fn outermost_alias_use(&self) -> Option<&'t Type<'t>> {
        let root = self.roots[self.scope? as usize];
        let mut types = root.into_iter().chain(self.frames.iter().map(|it| it.child()));
        types.find(|it| matches!(it.kind, Kind::Alias(_)))
    }

    /// Explains why the outward search found no field called `name`.
    fn not_in_reach(&mut self, name: &'t Name<'t>) -> Finding {
        let is_shown = self.would_show(name.site);
        let levels =
            || self.frames.iter().rev().filter_map(|it| Some((it.holder.fields()?, it.index)));
        let namesake = levels().find_map(|(fields, index)| {
            let at = fields.position(name.text)?;
            Some((fields.entries[at].0.site, at == index))
        });
        match namesake {
            Some((site, false)) => return explain(Miss::Later(name, site), name.site, is_shown),
            Some((site, true)) => {
                let message = format!(
                    "{} is not an earlier field: this path is inside it",
                    quoted(name.text)
                );
                let finding = Finding::new(&PATH_TO_LATER_FIELD, message)
                    .at(name.site)
                    .related(site, "it starts here");
                return finding.help(
                    "a relative path starts with the name of a field that is already decoded",
                );
            }
            None => {}
        }
        let message = format!("no earlier field of this scope is called {}", quoted(name.text));
        let finding = Finding::new(&UNRESOLVED_PATH, message).at(name.site).label("not found");
        let has_it = |scope: &&Scope| {
            let fields = self.roots[**scope as usize].and_then(|root| root.unaliased().fields());
            Some(**scope) < self.scope && fields.is_some_and(|it| it.position(name.text).is_some())
        };
        if let Some(&scope) = Scope::ALL.iter().rev().find(has_it) {
            let scope = proposal::Scope::from(scope);
            let help = format!(
                "a relative path stays in its scope; write an absolute one, with `\"scope\": \"{scope}\"`"
            );
            return finding.help(help).fix_with(Unsafe, move |text, spans| {
                let opening = edits::spaced(text, &format!(r#"{{"scope": "{scope}", "path": "#));
                with_holder(text, *spans.first()?, |it| {
                    Some(vec![(it.span(), format!("{opening}{}}}", it.text()))])
                })
            });
        }
        let earlier = || levels().flat_map(|(fields, index)| fields.names().take(index));
        match earlier().next() {
            Some(_) if is_shown => finding
                .help(format!("in reach: {}", list(earlier(), "and")))
                .suggest(name.text, earlier()),
            _ => finding,
        }
    }

    fn judge(
        &mut self,
        search: Search<'t>,
        path: &Path,
        need: Need<'_>,
        start: Start,
    ) -> Option<Binding<'t>> {
        self.spend(self.budget() - search.budget, path.site);
        let Search { targets, mut misses, is_uncertain, met_foreign_kind, .. } = search;
        let (targets, misfits): (Vec<_>, Vec<_>) =
            targets.into_iter().partition(|it| (need.fits)(it.field_type));
        let misfit = misfits.into_iter().next();
        if is_uncertain {
            // The error may be one that is reported later, such as a missing trace class.
            self.session.findings().allow_stand_ins();
            return None;
        }
        if met_foreign_kind {
            let what = format!("the path {}", shown(path));
            return self.has_no_class(path.site, &what, "it enters a field of an unknown kind");
        }
        if targets.is_empty() {
            // Of several choices, the one in which the path got furthest explains the most.
            misses.sort_by_key(|(miss, _)| !matches!(miss, Miss::NoField(..)));
            let finding = match misfit {
                Some(misfit) => wrong_target(path, need, misfit.field_type),
                None => {
                    explain(misses.into_iter().next()?.0, path.site, self.would_show(path.site))
                }
            };
            return self.refuse(path.site, finding);
        }
        let lacking = misses.first().filter(|_| need.is_vital).and_then(|(_, choice)| *choice);
        let choice = misfit.as_ref().and_then(|it| it.choice).or(lacking);
        if let Some(choice) = choice {
            let found =
                misfit.as_ref().map_or("no field".to_owned(), |it| described(it.field_type));
            let message = format!(
                "{} leads to {found} when the choice is {}",
                shown(path),
                quoted(choice.text)
            );
            let finding = Finding::new(&PATH_FAILS_IN_CHOICE, message)
                .at(path.site)
                .related(choice.site, "this choice");
            self.report(path.site, finding.help(format!("{} must be {}", need.user, need.wanted)));
        }
        let was_reported = choice.is_some();
        Some(Binding { targets, misfit, was_reported, start, leads_to_sibling: false })
    }
}

/// A path in messages.
pub(super) fn shown(path: &Path) -> String {
    match (path.scope, &*path.names) {
        (Some((scope, _)), []) => format!("`{}`", proposal::Scope::from(scope)),
        (_, names) => {
            quoted(&names.iter().map(|it| it.text).collect::<Vec<_>>().join(".")).to_string()
        }
    }
}

fn explain(miss: Miss<'_>, path: Site, is_shown: bool) -> Finding {
    match miss {
        Miss::NoField(name, fields) => {
            let message = format!("there is no field {} on this path", quoted(name.text));
            let finding = Finding::new(&UNRESOLVED_PATH, message).at(name.site).label("not found");
            let help = match fields.names().next() {
                Some(_) => format!("the fields there are {}", list(fields.names(), "and")),
                None => "that structure is empty".to_owned(),
            };
            finding.help(help).suggest(name.text, fields.names().take_while(|_| is_shown))
        }
        Miss::Later(name, site) => {
            let message = format!("{} is decoded after the field that needs it", quoted(name.text));
            let finding = Finding::new(&PATH_TO_LATER_FIELD, message)
                .at(name.site)
                .related(site, "it comes here");
            finding
                .help("move it before the field that has this path")
                .fix_with(Unsafe, move_member_up)
        }
        Miss::Itself => {
            Finding::new(&PATH_TO_LATER_FIELD, "this path leads to or into the field that has it")
                .at(path)
                .help("a path leads to a field that is already decoded")
        }
        Miss::CannotEnter(name, holder) => {
            let message =
                format!("a path cannot enter {} to find {}", kind_of(holder), quoted(name.text));
            let finding = Finding::new(&UNRESOLVED_PATH, message)
                .at(name.site)
                .related(holder.site, "the path gets as far as this");
            finding.help(match holder.kind {
                Kind::Array(..) => "only a field inside an element can refer to that element's fields",
                _ => "only structures and unions have named fields; a choice of a variant takes no name in a path",
            })
        }
    }
}

fn wrong_target(path: &Path, Need { user, wanted, .. }: Need<'_>, found: &Type) -> Finding {
    let message = format!("{user} must be {wanted}, but {} is {}", shown(path), described(found));
    Finding::new(&WRONG_PATH_TARGET, message).at(path.site).related(found.site, "its field type")
}

/// The kind of a field type, with its article.
fn kind_of(field_type: &Type) -> String {
    let name = field_type.kind_name();
    format!("{} `{name}`", if name.starts_with(['a', 'e', 'i']) { "an" } else { "a" })
}

/// A field type with all that decides whether a path may lead to it.
fn described(field_type: &Type) -> String {
    match &field_type.kind {
        Kind::Integer(integer) => {
            let sign = if integer.is_signed { "a signed" } else { "an unsigned" };
            let size = integer.bits.map(|bits| format!("{}-bit ", bits.length)).unwrap_or_default();
            format!("{sign} {size}`{}`", field_type.kind_name())
        }
        Kind::Array(Length::Static(count), element) => {
            let (each, alignment) = (described(element.unaliased()), field_type.alignment);
            format!(
                "an `array` with a length of {count} and an alignment of {alignment}, whose element is {each}"
            )
        }
        _ => kind_of(field_type),
    }
}

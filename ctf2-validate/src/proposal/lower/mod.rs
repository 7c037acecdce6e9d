//! Lowers field types to ratified classes. The rules that depend on where a type is used run in the
//! same walk, and are in the files called `*_rules`.

mod classes;
mod locations;
mod path_lookup;
mod path_rules;
mod roles;
mod tag_rules;
mod union_rules;
mod unions;
mod variant_rules;
mod variants;

use ctf2_diagnostics::{Finding, Site, Step};
use ctf2_model::limits::MAX_ALIAS_EXPANSION;
use ctf2_model::{Alignment, Attributes, FieldClass, Scope};
use foldhash::HashSet;

use self::path_lookup::Frame;
use self::roles::{Mark, Marks};
use self::union_rules::Position;
pub(super) use self::union_rules::differing_sizes;
use crate::limit::limit_exceeded;
use crate::proposal::bound::{Kind, Type};
use crate::proposal::loss::not_in_ratified;
use crate::proposal::notes::nests_too_deeply;
use crate::rules::broken_class;
use crate::session::{Goal, Session};
use crate::span_table::SpanNode;

pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [
        union_rules::RULES,
        path_rules::RULES,
        locations::RULES,
        tag_rules::RULES,
        variant_rules::RULES,
    ]
    .concat()
}

/// The member of a structure that is there only to align it, or to make it a scope.
const WRAPPED_NAME: &str = "value";

/// What lasts from one fragment to the next.
#[derive(Default)]
pub(crate) struct Context {
    /// What spelling out aliases and trying the choices of variants has cost so far.
    spent: usize,
    /// The sites that have an error (`true`) or a warning, which the uses of an alias must not repeat.
    reported: HashSet<(Site, bool)>,
    /// The scopes that were missed since the last fragment that could have had them.
    missed_scopes: HashSet<Scope>,
    /// The names of the fields that a path needs and their unions do not keep.
    pub(crate) missed_fields: HashSet<Site>,
    /// Whether the attributes of the current fragment would nest too deeply after a conversion.
    pub(crate) has_deep_attributes: bool,
}

/// The field type of each scope that a fragment has or comes after.
pub(crate) type Roots<'t> = [Option<&'t Type<'t>>; Scope::ALL.len()];

/// Lowers the field types of one fragment.
pub(crate) struct Lowerer<'s, 't> {
    session: &'s mut Session,
    context: &'s mut Context,
    roots: Roots<'t>,
    /// The scope being lowered. There is none in an alias.
    scope: Option<Scope>,
    frames: Vec<Frame<'t>>,
    /// Whether the alias being lowered turned out to depend on where it is used.
    is_contextual: bool,
    /// Whether the current type lies in a field that is checked but gives no class.
    is_dropped: bool,
    /// How many classes hold the current one, and the most that there have been.
    depth: usize,
    deepest: usize,
    /// What is known of the bit at which the current field starts.
    position: Position,
}

impl<'s, 't> Lowerer<'s, 't> {
    pub(crate) fn new(
        session: &'s mut Session,
        context: &'s mut Context,
        roots: Roots<'t>,
    ) -> Self {
        // An alias that got no class may have left entries under the index of this fragment.
        session.validator.union_fields.clear();
        Self {
            session,
            context,
            roots,
            scope: None,
            frames: Vec::new(),
            is_contextual: false,
            is_dropped: false,
            depth: 0,
            deepest: 0,
            position: Position::UNKNOWN,
        }
    }

    /// The class of an alias and its depth, unless each use needs a class of its own.
    pub(crate) fn alias(
        mut self,
        target: &'t Type<'t>,
        fragment: SpanNode,
    ) -> Option<(FieldClass, usize)> {
        let node = self.node(fragment, "field-class", target.site);
        let class = self.class(target, Marks::default(), node);
        self.context.has_deep_attributes &= !self.is_contextual;
        (!self.is_contextual).then_some((class, self.deepest))
    }

    /// The structure for one of the fragment's scopes.
    pub(crate) fn scope(
        &mut self,
        scope: Scope,
        marks: &[Mark<'t>],
        fragment: SpanNode,
    ) -> Option<FieldClass> {
        let root = self.roots[scope as usize]?;
        if matches!(root.unaliased().kind, Kind::Null)
            && root.alignment == Alignment::BIT
            && root.unaliased().attributes.is_empty()
        {
            return None;
        }
        self.scope = Some(scope);
        self.position =
            if scope == Scope::PacketHeader { Position::START } else { Position::UNKNOWN };
        let mut marks: Vec<_> = marks.iter().copied().filter(|mark| mark.scope == scope).collect();
        let mut seen = HashSet::default();
        marks.retain(|Mark { tag, .. }| {
            seen.insert((tag.role, tag.path.names.iter().map(|it| it.text).collect::<Vec<_>>()))
        });
        let node = self.node(fragment, scope.property(), root.site);
        let class = self.wrapped_if(is_wrapped_scope(root), root, Marks::sorted(&mut marks), node);
        // What was expanded up to the limit is not worth resolving.
        Some(if self.budget() > 0 { class } else { broken_class() })
    }

    fn node(&mut self, parent: SpanNode, step: impl Into<Step>, site: Site) -> SpanNode {
        self.session.origins.proposal.lowered.add(parent, step, site)
    }

    /// Notes whether `attributes` would nest too deeply on the ratified object at `node`.
    fn measure(&mut self, attributes: &Attributes, node: SpanNode) {
        let around = || self.session.origins.proposal.lowered.pointer(node).0.len() + 1;
        self.context.has_deep_attributes |= self.session.goal().converts()
            && !self.is_dropped
            && nests_too_deeply(attributes, around);
    }

    /// Keeps the shared rules quiet about a property that has been reported on already.
    fn silence(&mut self, node: SpanNode, property: &'static str) {
        if !self.is_dropped {
            let pointer = self.session.origins.proposal.lowered.pointer(node).then(property);
            self.session.findings().placeholder(&pointer);
        }
    }

    /// The current scope. An alias has none, so it is marked to be lowered again at each use.
    fn scope_or_defer(&mut self) -> Option<Scope> {
        self.is_contextual |= self.scope.is_none();
        self.scope
    }

    /// Reports a warning, unless `key` has one already.
    fn report(&mut self, key: Site, warning: Finding) {
        if self.context.reported.insert((key, false)) {
            self.session.report(warning);
        }
    }

    /// Reports an error, unless `key` has one already, and gives nothing.
    fn refuse<T>(&mut self, key: Site, error: Finding) -> Option<T> {
        if self.context.reported.insert((key, true)) {
            self.session.report(error);
        }
        None
    }

    /// Whether an error for `key` would be shown. Looking for a name to suggest is costly.
    fn would_show(&mut self, key: Site) -> bool {
        self.session.findings().wants_suggestions() && !self.context.reported.contains(&(key, true))
    }

    fn warn_of_loss(&mut self, warning: Finding) {
        if self.session.goal().converts() {
            self.session.report(warning);
        }
    }

    /// Reports valid metadata that has no ratified form, though its classes can decode data.
    fn cannot_convert(&mut self, site: Site, error: Finding) {
        if self.session.goal().converts() {
            self.cannot_resolve::<()>(site, error);
        }
    }

    /// Reports that the `what` at `site` can have no class, as [`Self::cannot_resolve`] does.
    fn has_no_class<T>(&mut self, site: Site, what: &str, why: &str) -> Option<T> {
        self.cannot_resolve(site, not_in_ratified(self.session.goal(), what, why))
    }

    /// Reports valid metadata that can have no classes at all, unless the run is a mere check.
    fn cannot_resolve<T>(&mut self, site: Site, error: Finding) -> Option<T> {
        // In an alias, wait for its uses to report this: it is no obstacle if there are none.
        self.is_contextual |= self.roots.iter().all(Option::is_none);
        if self.is_dropped || self.session.goal() == Goal::Check {
            self.session.findings().allow_stand_ins();
            return None;
        }
        if self.is_contextual { None } else { self.refuse(site, error.at(site)) }
    }

    /// What expansion may still cost.
    fn budget(&self) -> usize {
        MAX_ALIAS_EXPANSION.saturating_sub(self.context.spent)
    }

    /// Takes `cost` from the budget, and gives nothing if that is used up.
    fn spend(&mut self, cost: usize, site: Site) -> Option<()> {
        let was_left = self.budget() > 0;
        self.context.spent = self.context.spent.saturating_add(cost);
        if was_left && self.budget() == 0 {
            let what = "aliases and paths through variants expand to too many field types";
            let finding = limit_exceeded(what, "MAX_ALIAS_EXPANSION", MAX_ALIAS_EXPANSION);
            self.session.report(finding.at(site));
        }
        (self.budget() > 0).then_some(())
    }
}

/// Whether a scope of this type needs a structure around it.
fn is_wrapped_scope(root: &Type) -> bool {
    !matches!(root.core().kind, Kind::Struct(_) | Kind::Null | Kind::Broken)
}

//! Lowering: from a [`Description`] to ratified fragments, which the session validates as they come.
//!
//! Roles and locations depend on where a type is used, so each use is lowered in its place.

mod aliases;
mod class;
mod clocks;
mod events;
mod ids;
mod path;
mod place;
mod reference;
mod roles;
mod shared_types;
mod special_fields;
mod streams;
mod trace;
mod variant;

use ctf2_diagnostics::{Finding, MAX_DIAGNOSTICS, Span};
use ctf2_model::limits::MAX_ALIAS_EXPANSION;
use ctf2_model::{ByteOrder, FieldClass, Fragment, Scope};
use ctf2_validate::front_end::{Lost, Session, SpanNode, SpanTable, broken_class, limit_exceeded};
use ctf2_validate::{Rule, Severity};
use foldhash::HashSet;

use self::place::Place;
use self::shared_types::Aliases;
use self::special_fields::SpecialFields;
use crate::description::{Description, Property, Root};
use crate::types::{FieldsId, Length, ReferenceId, TypeKind, Types};

pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [clocks::RULES, events::RULES, reference::RULES, roles::RULES, trace::RULES, variant::RULES]
        .concat()
}

struct Lowerer<'d, 's> {
    description: &'d Description<'d>,
    types: &'d Types<'d>,
    session: &'s mut Session,
    native_order: ByteOrder,

    /// The scope that is being lowered, or `None` while unused declarations are checked.
    scope: Option<Scope>,
    /// The scopes that an absolute path may name, in the order of [`Scope::ALL`].
    roots: [Option<Root>; 6],
    /// The structures and variants around the current field, the outermost first.
    frames: Vec<Frame>,
    /// How many outer `frames` no path in the current type has reached into, which tells whether
    /// the type can share an alias. A role or an absolute path makes it `None`.
    independent_of: Option<usize>,
    /// The id field and the clock found so far in the scopes of the current fragment.
    found: SpecialFields<'d>,

    aliases: Aliases,
    has_default_clock: bool,
    /// Whether each type, and each list of fields, has been lowered and therefore checked.
    reached_types: Vec<bool>,
    reached_fields: Vec<bool>,
    /// The paths already resolved or reported at a use, which get no `unused-unknown-field`.
    followed: HashSet<ReferenceId>,
    /// The findings so far, by code and span, so that a type with many uses is reported once.
    reported: HashSet<(&'static str, Span)>,
    /// The number of warnings so far. Past those that are shown, the costly advice is skipped.
    warnings: usize,
    /// How much more work may be done. `None` once the limit was met.
    budget: Option<usize>,
}

#[derive(Clone, Copy)]
struct Frame {
    fields: FieldsId,
    is_variant: bool,
    /// The position of the field that is being lowered.
    current: usize,
}

/// Lowers `description` to CTF 2 fragments and pushes them to `session`.
pub(crate) fn lower(description: &Description, session: &mut Session) {
    if description.has_gaps || description.trace.is_none() {
        session.lose(Lost::Fragment);
    }
    let types = &description.types;
    let native_order = description.trace.as_ref().and_then(|trace| trace.byte_order.value());
    let mut lowerer = Lowerer {
        description,
        types,
        session,
        native_order: native_order.unwrap_or(ByteOrder::LittleEndian),
        scope: None,
        roots: [None; 6],
        frames: Vec::new(),
        independent_of: None,
        found: SpecialFields::default(),
        aliases: Aliases::new(description),
        has_default_clock: false,
        reached_types: vec![false; types.ids().len()],
        reached_fields: vec![false; types.field_lists().len()],
        followed: HashSet::default(),
        reported: HashSet::default(),
        warnings: 0,
        budget: Some(MAX_ALIAS_EXPANSION + written_parts(types)),
    };
    let packet_header = lowerer.trace();
    lowerer.clocks();
    let streams = lowerer.streams(packet_header);
    lowerer.events(streams);
    lowerer.unused_declarations();
}

/// The work that lowering takes when no type is used twice.
fn written_parts(types: &Types) -> usize {
    let fields = types.field_lists().iter().map(|it| it.table.entries().len());
    let labels = types.label_lists().iter().map(|it| it.table.entries().len());
    types.ids().len() + fields.chain(labels).sum::<usize>()
}

impl Lowerer<'_, '_> {
    /// Lowers one scope of the fragment at `fragment`, and lets later scopes refer to it.
    fn scope(
        &mut self,
        scope: Scope,
        root: Option<Root>,
        fragment: SpanNode,
    ) -> Option<FieldClass> {
        self.roots[scope as usize] = root;
        self.scope = Some(scope);
        let Root { ty, span } = root?;
        Some(self.class(ty, Place::root(fragment, scope.property(), span)))
    }

    /// Checks the types that no scope uses, outer ones first so that inner ones are lowered once.
    fn unused_declarations(&mut self) {
        self.scope = None;
        for ignored in &self.description.ignored {
            self.reached_types[ignored.clone()].fill(true);
        }
        for ty in self.types.ids().rev() {
            let is_unchecked = match self.types[ty].kind {
                TypeKind::Struct { members: fields, .. }
                | TypeKind::Variant { options: fields, tag: None } => {
                    !self.reached_fields[fields.index()]
                }
                TypeKind::Variant { .. } | TypeKind::Array { length: Length::Reference(_), .. } => {
                    true
                }
                _ => false,
            };
            if is_unchecked && !self.reached_types[ty.index()] {
                let span = self.types[ty].span;
                let (fragment, body) = (self.open_fragment(span), self.open_fragment(span));
                let class = self.expand(ty, Place::root(fragment, "field-class", span), body);
                self.push_alias("unused", class, body, span);
            }
        }
    }

    /// Adds a span node for a fragment. `push` sets its index, since aliases may be pushed first.
    fn open_fragment(&mut self, span: Span) -> SpanNode {
        self.session.spans().add(SpanTable::ROOT, usize::MAX, span)
    }

    fn place_properties(&mut self, fragment: SpanNode, properties: &[Property]) {
        for (key, span) in properties.iter().filter_map(|&(key, span)| Some((key, span?))) {
            self.session.spans().add(fragment, key, span);
        }
    }

    fn push(&mut self, node: SpanNode, fragment: impl Into<Fragment>) {
        let index = self.session.next_fragment();
        self.session.spans().relocate(node, SpanTable::ROOT, index);
        match fragment.into() {
            unused @ Fragment::FieldClassAlias(_) if self.scope.is_none() => {
                self.session.check_only(&unused)
            }
            fragment => self.session.push(fragment),
        }
    }

    /// Reports a breach of `rule` at `span`, unless an earlier use of the same type did.
    fn report(
        &mut self,
        rule: &'static Rule,
        span: Span,
        message: String,
        advise: impl FnOnce(Finding) -> Finding,
    ) {
        if self.reported.insert((rule.code(), span)) {
            let finding = Finding::new(rule, message).at(span);
            let is_shown = if rule.severity() == Severity::Error {
                self.session.findings().wants_suggestions()
            } else {
                self.warnings += 1;
                self.warnings <= MAX_DIAGNOSTICS
            };
            self.session.report(if is_shown { advise(finding) } else { finding });
        }
    }

    /// A stand-in for a faulty type. An unused one may be no error, so it is an empty structure.
    fn broken(&mut self) -> FieldClass {
        self.found.is_damaged = true;
        if self.scope.is_some() { broken_class() } else { ctf2_model::Structure::new().into() }
    }

    /// Counts work against the limit on expansion, and says whether to go on.
    fn spend(&mut self, work: usize, span: Span) -> bool {
        let Some(left) = self.budget else { return false };
        self.budget = left.checked_sub(work);
        if self.budget.is_none() {
            self.report_expansion(span);
        }
        self.budget.is_some()
    }

    fn report_expansion(&mut self, span: Span) {
        let what = "the uses of types, lengths and tags add too many fields";
        self.session
            .report(limit_exceeded(what, "MAX_ALIAS_EXPANSION", MAX_ALIAS_EXPANSION).at(span));
    }
}

/// The cost of copying `name`, in the unit of the expansion budget (one field class).
fn weight(name: &str) -> usize {
    name.len() / size_of::<FieldClass>()
}

//! Finds the field that a finding is about, and the place in the metadata that describes it.

use ctf2_diagnostics::{Finding, Site};
use ctf2_model::{Role, Scope};
use ctf2_validate::resolved::{Class, Kind, Member};

use crate::decode::{Field, Tape, declared};
use crate::path::FieldPath;

pub(super) struct FaultyField<'t> {
    pub(super) path: FieldPath,
    pub(super) class: &'t Class,
    /// The innermost member or option on the path.
    site: Option<Site>,
}

impl<'t> FaultyField<'t> {
    fn new(class: &'t Class) -> Self {
        Self { path: FieldPath::default(), class, site: None }
    }

    /// The first field of `scopes` that `tape` lacks. If it lacks none, the last scope.
    pub(super) fn at_end_of(
        mut tape: Tape,
        scopes: impl IntoIterator<Item = (Scope, &'t Class)>,
    ) -> Option<Self> {
        let mut last = None;
        for (scope, root) in scopes {
            if let Err(culprit) = walk(&mut tape, root) {
                return Some(culprit.in_scope(scope));
            }
            last = Some(Self::new(root).in_scope(scope));
        }
        last
    }

    /// The first field of `scopes` that has `role`.
    pub(super) fn with_role(
        scopes: impl IntoIterator<Item = (Scope, &'t Class)>,
        role: Role,
    ) -> Option<Self> {
        scopes.into_iter().find_map(|(scope, root)| Some(find(root, role)?.in_scope(scope)))
    }

    /// Adds the place in the metadata to `finding`.
    pub(super) fn explain(&self, finding: Finding) -> Finding {
        finding.related(self.site.unwrap_or(self.class.site), "the field is described here")
    }

    fn in_scope(self, scope: Scope) -> Self {
        Self { path: self.path.in_scope(scope), ..self }
    }

    fn below(self, site: Site) -> Self {
        Self { site: self.site.or(Some(site)), ..self }
    }

    fn in_member(self, member: &Member) -> Self {
        Self { path: self.path.in_member(member.name.clone()), ..self }.below(member.site)
    }
}

fn walk<'t>(tape: &mut Tape, class: &'t Class) -> Result<(), FaultyField<'t>> {
    match tape.field(class).ok_or_else(|| FaultyField::new(class))? {
        Field::Structure(members) => declared(members)
            .try_for_each(|member| walk(tape, &member.class).map_err(|it| it.in_member(member))),
        Field::Array(length, element) => (0..length).try_for_each(|index| {
            walk(tape, element).map_err(|it| FaultyField { path: it.path.in_element(index), ..it })
        }),
        Field::Optional(Some(content)) | Field::Wrapper(content) => walk(tape, content),
        Field::Variant(option) => walk(tape, &option.class).map_err(|it| it.below(option.site)),
        _ => Ok(()),
    }
}

fn find(class: &Class, role: Role) -> Option<FaultyField<'_>> {
    match &class.kind {
        _ if class.roles().contains(&role) => Some(FaultyField::new(class)),
        Kind::Structure(structure) if class.substitute().is_none() => {
            structure.members.iter().find_map(|it| Some(find(&it.class, role)?.in_member(it)))
        }
        _ => class.children().find_map(|child| find(child, role)),
    }
}

//! The fields that tags mark, and the roles that those fields get.

use ctf2_diagnostics::Site;
use ctf2_model::{Role, Scope};

use super::path_rules::Need;
use crate::proposal::bound::{Kind, Length, Tag, Type};

/// A tag that becomes a role.
#[derive(Clone, Copy)]
pub(crate) struct Mark<'t> {
    pub(crate) tag: &'t Tag<'t>,
    pub(crate) scope: Scope,
}

impl Tag<'_> {
    /// What the tag may mark. Messages call its field `user`.
    pub(super) fn need<'a>(&self, user: &'a str) -> Need<'a> {
        let (wanted, fits): (_, fn(&Type) -> bool) = match self.role {
            Role::PacketMagicNumber => ("an unsigned 32-bit `int`", |it| {
                it.kind_name() == "int" && it.size == Some(32) && is_unsigned(it)
            }),
            Role::MetadataStreamUuid => ("an 8-bit aligned `array` of 16 `int` of 8 bits", is_uuid),
            _ => ("an unsigned `int`, `enum`, `varint` or `varenum`", is_unsigned),
        };
        Need { user, wanted, fits, is_vital: false }
    }
}

fn is_unsigned(field_type: &Type) -> bool {
    field_type.as_integer().is_some_and(|it| !it.is_signed)
}

fn is_uuid(field_type: &Type) -> bool {
    match &field_type.kind {
        Kind::Array(Length::Static(16), _) if field_type.is_bytes() => true,
        // The length or the element has an error, which has been reported.
        Kind::Array(Length::Dynamic(None), _) => true,
        Kind::Array(_, element) => matches!(element.unaliased().kind, Kind::Broken),
        _ => false,
    }
}

/// The marks whose paths have been followed as far as the current field.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks<'m> {
    /// Sorted by path.
    marks: &'m [Mark<'m>],
    depth: usize,
}

impl<'m> Marks<'m> {
    pub(super) fn sorted(marks: &'m mut [Mark<'m>]) -> Self {
        let names = |mark: &Mark<'m>| mark.tag.path.names.iter().map(|name| name.text);
        marks.sort_by(|a, b| names(a).cmp(names(b)));
        Self { marks, depth: 0 }
    }

    pub(super) fn is_empty(self) -> bool {
        self.marks.is_empty()
    }

    fn next_name(self, mark: &Mark<'m>) -> Option<&'m str> {
        mark.tag.path.names.get(self.depth).map(|name| name.text)
    }

    /// The first tag whose path ends at the current field.
    pub(super) fn first_site(self) -> Option<Site> {
        self.marks.first().filter(|it| self.next_name(it).is_none()).map(|it| it.tag.site)
    }

    /// Those that go on into the field called `name`.
    pub(super) fn within(self, name: &str) -> Self {
        let start = self.marks.partition_point(|it| self.next_name(it) < Some(name));
        let end = self.marks.partition_point(|it| self.next_name(it) <= Some(name));
        Self { marks: &self.marks[start..end], depth: self.depth + 1 }
    }

    /// The roles of the current field, each once.
    pub(super) fn roles(self, field_type: &Type) -> Vec<Role> {
        let mut roles = Vec::new();
        for Mark { tag, .. } in self.marks.iter().take_while(|it| self.next_name(it).is_none()) {
            if !roles.contains(&tag.role) && (tag.need("").fits)(field_type) {
                roles.push(tag.role);
            }
        }
        roles
    }

    /// Whether the class of `field_type` becomes the BLOB of a UUID.
    pub(super) fn make_blob(self, field_type: &Type) -> bool {
        match &field_type.unaliased().kind {
            Kind::Union(it) => {
                self.within(it.fields.entries[it.kept].0.text).make_blob(it.fields.type_at(it.kept))
            }
            _ => self.roles(field_type.unaliased()).contains(&Role::MetadataStreamUuid),
        }
    }
}

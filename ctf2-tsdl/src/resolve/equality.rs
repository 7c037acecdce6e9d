//! Compares types by meaning, to tell a harmless repeated definition from a conflicting one.

use super::Resolver;
use crate::types::{FieldsId, Integer, Length, ReferenceId, TypeId, TypeKind};

impl Resolver<'_, '_> {
    /// Whether two types are equivalent. A broken type matches any, to avoid a second error.
    pub(super) fn are_alike(&mut self, a: TypeId, b: TypeId) -> bool {
        if a == b {
            return true;
        }
        if let Some(&known) = self.compared.get(&(a, b)) {
            return known;
        }
        let are_alike = self.compare(self.out.types[a].kind, self.out.types[b].kind);
        self.compared.insert((a, b), are_alike);
        are_alike
    }

    fn compare(&mut self, a: TypeKind, b: TypeKind) -> bool {
        use TypeKind::{Array, Broken, FloatingPoint, String, Struct, Variant};
        match (a, b) {
            (Broken, _) | (_, Broken) | (String, String) => true,
            (TypeKind::Integer(a), TypeKind::Integer(b)) => self.integers_are_alike(a, b),
            (FloatingPoint(a), FloatingPoint(b)) => a == b,
            (Struct { members: a, alignment: first }, Struct { members: b, alignment: second }) => {
                first == second && self.fields_are_alike(a, b)
            }
            (Variant { options: a, tag: first }, Variant { options: b, tag: second }) => {
                first.map(|it| self.path(it)) == second.map(|it| self.path(it))
                    && self.fields_are_alike(a, b)
            }
            (Array { element: a, length: first }, Array { element: b, length: second }) => {
                let is_same_length = match (first, second) {
                    (Length::Fixed(first), Length::Fixed(second)) => first == second,
                    (Length::Reference(first), Length::Reference(second)) => {
                        self.path(first) == self.path(second)
                    }
                    _ => false,
                };
                is_same_length && self.are_alike(a, b)
            }
            _ => false,
        }
    }

    fn path(&self, reference: ReferenceId) -> &str {
        &self.out.types[reference].path.text
    }

    fn integers_are_alike(&self, a: Integer, b: Integer) -> bool {
        let types = &self.out.types;
        let plain = |it| Integer { clock: None, labels: None, ..it };
        let clock = |it: Integer| it.clock.map(|map| &types[map].text);
        let labels = |it: Integer| {
            let entries = it.labels.into_iter().flat_map(|labels| types[labels].table.entries());
            entries.map(|(label, ranges)| (&label.text, ranges))
        };
        plain(a) == plain(b) && clock(a) == clock(b) && labels(a).eq(labels(b))
    }

    fn fields_are_alike(&mut self, a: FieldsId, b: FieldsId) -> bool {
        let types = &self.out.types;
        if a == b || !(types[a].is_complete && types[b].is_complete) {
            return true;
        }
        let count = types[a].table.entries().len();
        types[a].table.names().eq(types[b].table.names())
            && (0..count).all(|position| {
                let [a, b] =
                    [a, b].map(|fields| self.out.types[fields].table.entries()[position].1.ty);
                self.are_alike(a, b)
            })
    }
}

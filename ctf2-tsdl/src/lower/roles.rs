//! Fields with special names, and those mapped to a clock, get roles (§5, §6.1, §8).

use ctf2_diagnostics::rules;
use ctf2_diagnostics::wording::quoted;
use ctf2_model::{FieldClass, Role, Roles, Scope, StaticLengthBlob};

use super::Lowerer;
use super::place::{Holder, Place};
use super::special_fields::has_special_fields;
use crate::conventions::special_role;
use crate::example_templates;
use crate::types::{Integer, Length, TypeId, TypeKind};

rules! {
    /// A field has a special name but not the type or the place that goes with it.
    ///
    /// The upgrade keeps it as an ordinary field. Babeltrace refuses most such TSDL.
    SPECIAL_FIELD_IGNORED = warning("special-field-ignored", "CTF 1.8.3 §5, §6.1")
        .example(example_templates::STATEMENTS, "stream { packet.context := struct { «string|u8» packet_size; }; };");
}

impl<'d> Lowerer<'d, '_> {
    /// The class of the field at `place`, if it has a role.
    pub(super) fn special_class(&mut self, ty: TypeId, place: Place<'d>) -> Option<FieldClass> {
        let (scope, kind) = (self.scope?, self.types[ty].kind);
        if !has_special_fields(scope)
            && !matches!(kind, TypeKind::Integer(Integer { clock: Some(_), .. }))
        {
            return None;
        }
        let role = self.role_by_name(scope, place).filter(|&role| self.can_take(role, ty, place));
        if role == Some(Role::MetadataStreamUuid) {
            self.description.trace.as_ref()?.uuid.value()?;
            return Some(StaticLengthBlob::new(16).roles([Role::MetadataStreamUuid]).into());
        }
        let TypeKind::Integer(integer) = kind else { return None };
        if matches!(role, Some(Role::DataStreamClassId | Role::EventRecordClassId)) {
            self.found.id_field = self.found.id_field.max(Some((integer.size, place.span)));
        }
        let roles = self.with_time_role(role, integer, scope, place);
        (!roles.is_empty()).then(|| self.integer(integer, roles, place.span))
    }

    fn role_by_name(&self, scope: Scope, place: Place) -> Option<Role> {
        let is_at_top = self.frames.len() == 1;
        special_role(scope, place.name).filter(|&role| {
            place.holder == Holder::Structure && (is_at_top || role == Role::EventRecordClassId)
        })
    }

    /// Whether a field of type `ty` can have `role`. Warns if not.
    fn can_take(&mut self, role: Role, ty: TypeId, place: Place) -> bool {
        let unsigned = |ty: TypeId| match self.types[ty].kind {
            TypeKind::Integer(integer) if !integer.is_signed => Some(integer),
            _ => None,
        };
        let (fits, wanted) = match (role, self.types[ty].kind) {
            (_, TypeKind::Broken | TypeKind::Array { element: TypeId::BROKEN, .. }) => {
                return false;
            }
            (Role::MetadataStreamUuid, kind) => (
                matches!(kind, TypeKind::Array { element, length: Length::Fixed(16) }
                    if unsigned(element).is_some_and(|it| it.is_byte())),
                "an array of 16 unsigned bytes",
            ),
            (Role::PacketMagicNumber, _) => (
                unsigned(ty).is_some_and(|it| it.size == 32) && self.frames[0].current == 0,
                "the first field and an unsigned integer of 32 bits",
            ),
            _ => (unsigned(ty).is_some(), "an unsigned integer"),
        };
        if !fits {
            let message =
                format!("{} has its special meaning only as {wanted}", quoted(place.name));
            self.report(&SPECIAL_FIELD_IGNORED, place.span, message, |it| {
                it.label("read as an ordinary field").help("declare it so, or rename it")
            });
        }
        fits
    }

    /// The roles of an integer: the `role` that its name gives, plus any timestamp role.
    fn with_time_role(
        &mut self,
        role: Option<Role>,
        integer: Integer,
        scope: Scope,
        place: Place,
    ) -> Roles {
        let is_time = self.is_time_stamp(integer, scope, place);
        match role {
            Some(role @ (Role::DefaultClockTimestamp | Role::PacketEndDefaultClockTimestamp)) => {
                is_time.then_some(role).into_iter().collect()
            }
            Some(role) if is_time => vec![role, Role::DefaultClockTimestamp],
            Some(role) => vec![role],
            None if is_time => {
                self.check_packet_end(scope, place);
                vec![Role::DefaultClockTimestamp]
            }
            None => Roles::new(),
        }
    }
}

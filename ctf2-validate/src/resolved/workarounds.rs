//! Hides the reader workarounds that an upgrade adds, since they do not change what metadata means.

use std::sync::Arc;

use ctf2_model::namespaces::READERS;
use ctf2_model::{Alignment, Attributes, Role, Value};

use super::{Array, Class, DataStreamClass, Facts, Kind, Length, Member, SharedMap, Structure};

impl DataStreamClass {
    /// Takes out all that an upgrade added for readers.
    pub(crate) fn look_through_workarounds(&mut self) {
        unmark(&mut self.attributes);
        if let Some(header) =
            self.event_record_header.as_mut().filter(|it| is_marked(&it.attributes))
        {
            unmark(&mut Arc::make_mut(header).attributes);
        }
        let Some(context) = &mut self.packet_context else { return };
        self.has_empty_beginning_time = context.members().iter().any(is_added_member);
        if !self.has_empty_beginning_time && !is_marked(&context.attributes) {
            return;
        }
        let context = Arc::make_mut(context);
        // If the upgrade added the whole context, the context has the same note as the member.
        let note = context.attributes.get(READERS);
        let is_added = context
            .members()
            .iter()
            .any(|it| is_added_member(it) && it.attributes.get(READERS) == note);
        unmark(&mut context.attributes);
        if let Kind::Structure(structure) = &mut context.kind {
            let members = structure.members.iter().filter(|it| !is_added_member(it));
            *structure = Structure::new(members.cloned().collect(), structure.minimum_alignment);
            context.facts = Facts::of(context);
        }
        if is_added && context.members().is_empty() && context.alignment == Alignment::BIT {
            self.packet_context = None;
        }
    }
}

/// Whether `member` is the zero-bit timestamp of an upgrade, and was not edited to take bits.
fn is_added_member(member: &Member) -> bool {
    let Class { kind, alignment, .. } = &*member.class;
    is_marked(&member.attributes)
        && matches!(kind, Kind::Array(Array { length: Length::Static(0), .. }))
        && *alignment == Alignment::BIT
        && member.class.has_role(Role::DefaultClockTimestamp)
}

fn is_marked(attributes: &Attributes) -> bool {
    attributes.get(READERS).is_some()
}

fn unmark(attributes: &mut SharedMap<Value>) {
    if is_marked(attributes) {
        let mut others = Attributes::clone(attributes);
        others.remove(READERS);
        *attributes = (&others).into();
    }
}

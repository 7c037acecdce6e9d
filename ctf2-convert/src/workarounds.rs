//! What an upgrade changes so that readers take its result. No bit of a data stream moves.
//!
//! - Babeltrace 2.1 aborts on a data stream class that has a clock and no packet beginning time.
//!   It is content with an array of zero timestamps.
//! - Trace Compass fails on an event record header with no members.
//! - Trace Compass keeps the ID of a data stream class only if its fragment holds the text `id:`.
//!
//! What is added carries an attribute of [`READERS`], and resolved classes leave it out.

use std::sync::Arc;

use ctf2_model::limits::MAX_ALIAS_EXPANSION;
use ctf2_model::namespaces::READERS;
use ctf2_model::{
    Alignment, Attributes, Bits, DataStreamClass, DataStreamClassId, EventRecordClass, FieldClass,
    FieldClassAlias, FixedLengthUnsignedInteger, Member, Role, StaticLengthArray, Structure, Value,
};
use ctf2_validate::conversion::BYTES_OF_A_SMALL_TYPE;
use ctf2_validate::resolved;
use foldhash::HashMap;

const TIMESTAMP_NAME: &str = "no_beginning_time";
const TIMESTAMP_NOTE: &str = "takes no bits; Babeltrace 2.1 needs it";

/// Changes the fragments of one metadata stream, which must come in order.
#[derive(Debug, Default)]
pub(crate) struct Workarounds {
    /// The aliases that stand for structures. A scope that must change gets its own copy.
    structures: HashMap<String, Arc<Structure>>,
    /// The alignment of each header that was left out, which the next scope must now ask for.
    header_alignments: HashMap<DataStreamClassId, Alignment>,
    /// The size of those copies so far, in small field classes.
    pub(crate) copied: usize,
}

impl Workarounds {
    pub(crate) fn note_alias(&mut self, alias: &FieldClassAlias) {
        let structure = match &alias.field_class {
            FieldClass::Structure(structure) => Some(Arc::new(structure.clone())),
            FieldClass::Alias(other) => self.structures.get(other).cloned(),
            _ => None,
        };
        self.structures.extend(structure.map(|it| (alias.name.clone(), it)));
    }

    /// Changes `class`, whose resolved form is `resolved`.
    pub(crate) fn data_stream_class(
        &mut self,
        class: &mut DataStreamClass,
        resolved: &resolved::DataStreamClass,
        has_siblings: bool,
    ) {
        let header = resolved.event_record_header.as_deref();
        if let Some(empty) = header.filter(|it| it.members().is_empty() && it.attributes.is_empty())
        {
            class.event_record_header_field_class = None;
            match &mut class.event_record_common_context_field_class {
                Some(context) => self.align(context, empty.alignment),
                None => _ = self.header_alignments.insert(class.id, empty.alignment),
            }
        }
        if has_siblings {
            self.spell_out_id(class, resolved.packet_context.is_some());
        }
        if resolved.lacks_beginning_time() {
            self.add_beginning_time(class);
        }
    }

    pub(crate) fn event_record_class(&mut self, class: &mut EventRecordClass) {
        let Some(&alignment) = self.header_alignments.get(&class.data_stream_class_id) else {
            return;
        };
        let first = class.specific_context_field_class.as_mut();
        if let Some(first) = first.or(class.payload_field_class.as_mut()) {
            self.align(first, alignment);
        }
    }

    fn align(&mut self, scope: &mut FieldClass, alignment: Alignment) {
        if alignment > Alignment::BIT
            && let Some(structure) = self.own_structure(scope)
        {
            structure.minimum_alignment = structure.minimum_alignment.max(alignment);
        }
    }

    /// Babeltrace lists the attributes of a data stream class, but never those of a header.
    fn spell_out_id(&mut self, class: &mut DataStreamClass, has_own_context: bool) {
        let context = class.packet_context_field_class.as_mut().filter(|_| has_own_context);
        let scope = class.event_record_header_field_class.as_mut().or(context);
        let attributes = match scope.and_then(|scope| self.own_structure(scope)) {
            Some(structure) => &mut structure.attributes,
            None => &mut class.attributes,
        };
        mark(attributes, &format!("for Trace Compass, stream id: {}", class.id));
    }

    fn add_beginning_time(&mut self, class: &mut DataStreamClass) {
        let context = class.packet_context_field_class.get_or_insert_with(|| {
            let mut context = Structure::new();
            mark(&mut context.attributes, TIMESTAMP_NOTE);
            context.into()
        });
        let Some(context) = self.own_structure(context) else { return };
        let mut name = TIMESTAMP_NAME.to_owned();
        while context.member_classes.iter().any(|member| member.name == name) {
            name.push('_');
        }
        let timestamp = FixedLengthUnsignedInteger::new(Bits::little_endian(64))
            .roles([Role::DefaultClockTimestamp]);
        let mut member = Member::new(name, StaticLengthArray::new(0, timestamp));
        mark(&mut member.attributes, TIMESTAMP_NOTE);
        context.member_classes.push(member);
    }

    /// The structure of a scope, copied in if the scope names an alias.
    fn own_structure<'a>(&mut self, scope: &'a mut FieldClass) -> Option<&'a mut Structure> {
        if let FieldClass::Alias(name) = scope {
            let structure =
                self.structures.get(name).filter(|_| self.copied <= MAX_ALIAS_EXPANSION)?;
            self.copied += serde_json::to_vec(&**structure).ok()?.len() / BYTES_OF_A_SMALL_TYPE;
            *scope = Structure::clone(structure).into();
        }
        match scope {
            FieldClass::Structure(structure) => Some(structure),
            _ => None,
        }
    }
}

fn mark(attributes: &mut Attributes, note: &str) {
    if let Ok(note) = Value::new(note) {
        attributes.insert(READERS, note);
    }
}

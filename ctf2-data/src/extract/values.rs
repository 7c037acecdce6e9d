//! From decoded fields to the values that the encoder takes, with private ones blanked.

use std::collections::BTreeSet;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use ctf2_model::{Role, Scope};
use ctf2_validate::resolved::{Class, Member, Name};
use wildmatch::WildMatch;

use crate::decode::{Field, PACKET_COUNT, Record, Tape, declared};
use crate::encode::{ArrayBuilder, InputRecord, InputValue};
use crate::location_targets::{Node, Visible};
use crate::merge::Cursor;

/// The encoder works out the fields of a packet that have these roles.
const FILLED_IN: [Role; 6] = [
    Role::PacketMagicNumber,
    Role::MetadataStreamUuid,
    Role::PacketTotalLength,
    Role::PacketContentLength,
    Role::DefaultClockTimestamp,
    Role::PacketEndDefaultClockTimestamp,
];

/// The counters of a packet that is written.
#[derive(Clone, Copy, Default)]
pub(super) struct Counters {
    pub(super) number: u64,
    pub(super) discarded: u64,
}

pub(super) struct Copier {
    blanked: Vec<WildMatch>,
    /// The fields that were to be blanked, but on which decoding depends.
    pub(super) kept: BTreeSet<Name>,
    /// Set while the header or the context of a packet is copied.
    counters: Option<Counters>,
}

/// A field that is being copied.
#[derive(Clone, Copy)]
struct Place<'a> {
    node: Option<&'a Node>,
    /// The name that has it blanked, which may be that of a field around it.
    blanked_as: Option<&'a Name>,
}

impl Copier {
    pub(super) fn new(blanked: &[String]) -> Self {
        Self {
            blanked: blanked.iter().map(|it| WildMatch::new(it)).collect(),
            kept: BTreeSet::new(),
            counters: None,
        }
    }

    /// The header and the context of the current packet, less what the encoder fills in.
    pub(super) fn packet<'v>(
        &mut self,
        arena: &'v Bump,
        cursor: &'v Cursor,
        counters: Counters,
    ) -> [Option<InputValue<'v>>; 2] {
        let (mut tape, mut values) = (cursor.packet_tape(), [None; 2]);
        let targets = cursor.reader.trace.classes.shared_targets();
        self.counters = Some(counters);
        for (scope, root) in cursor.reader.packet_scopes() {
            values[usize::from(scope == Scope::PacketContext)] =
                Some(self.scope(arena, &mut tape, scope, root, targets));
        }
        self.counters = None;
        values
    }

    pub(super) fn record<'v>(
        &mut self,
        arena: &'v Bump,
        record: Record<'v, 'v>,
    ) -> InputRecord<'v> {
        let (mut tape, shared) = (record.tape, record.stream.classes.shared_targets());
        let targets = Visible { own: &record.stream.event_plans(record.index).targets, ..shared };
        let mut values = InputRecord { cycles: record.cycles, ..InputRecord::default() };
        for (scope, root) in record.scopes() {
            *match scope {
                Scope::EventRecordHeader => &mut values.header,
                Scope::EventRecordCommonContext => &mut values.common_context,
                Scope::EventRecordSpecificContext => &mut values.specific_context,
                _ => &mut values.payload,
            } = Some(self.scope(arena, &mut tape, scope, root, targets));
        }
        values
    }

    fn scope<'v>(
        &mut self,
        arena: &'v Bump,
        tape: &mut Tape<'v>,
        scope: Scope,
        root: &'v Class,
        targets: Visible<'v>,
    ) -> InputValue<'v> {
        tape.varbool_is_integer = true;
        self.field(arena, tape, root, Place { node: Some(targets.root(scope)), blanked_as: None })
    }

    fn field<'v>(
        &mut self,
        arena: &'v Bump,
        tape: &mut Tape<'v>,
        class: &'v Class,
        place: Place<'v>,
    ) -> InputValue<'v> {
        // The fields of a union share their bits.
        let place = class
            .other_union_fields()
            .iter()
            .fold(place, |place, it| self.named(place, Some(&it.name)));
        let value = match tape.field(class) {
            None | Some(Field::Null | Field::Optional(None)) => return InputValue::Null,
            Some(Field::Structure(members)) => {
                let members =
                    declared(members).filter_map(|it| self.member(arena, tape, it, place));
                return InputValue::Object(
                    ArenaVec::from_iter_in(members, arena).into_bump_slice(),
                );
            }
            Some(Field::Array(length, element)) => {
                let mut elements = ArrayBuilder::new(arena);
                (0..length).for_each(|_| elements.push(self.field(arena, tape, element, place)));
                return elements.finish();
            }
            Some(Field::Optional(Some(content))) => return self.field(arena, tape, content, place),
            Some(Field::Variant(option)) => {
                return self.field(
                    arena,
                    tape,
                    &option.class,
                    self.named(place, option.name.as_ref()),
                );
            }
            Some(Field::Wrapper(content)) => {
                let node = place.node.and_then(|it| it.member(&class.members()[0].name));
                return self.field(arena, tape, content, Place { node, ..place });
            }
            Some(Field::Boolean(truth)) => InputValue::Boolean(truth),
            Some(Field::Unsigned(number)) => InputValue::Integer(number.into()),
            Some(Field::Signed(number)) => InputValue::Integer(number.into()),
            Some(Field::Float(bits, _)) => InputValue::Bytes(arena.alloc(bits.to_be_bytes())),
            Some(Field::Wide(bytes)) => InputValue::Bytes(arena.alloc_slice_copy(&bytes)),
            Some(Field::String(_, _)) if place.blanked_as.is_some() => {
                return InputValue::Bytes(&[]);
            }
            Some(Field::String(bytes, _) | Field::Blob(bytes)) => InputValue::Bytes(bytes),
        };
        let Some(name) = place.blanked_as else { return value };
        if place.node.and_then(Node::slot).is_some() || !class.roles().is_empty() {
            self.kept.insert(name.clone());
            return value;
        }
        match value {
            InputValue::Boolean(_) => InputValue::Boolean(false),
            InputValue::Bytes(bytes) => {
                InputValue::Bytes(arena.alloc_slice_fill_copy(bytes.len(), 0))
            }
            _ => InputValue::Integer(0),
        }
    }

    /// `place`, blanked if its `name` is to be.
    fn named<'v>(&self, place: Place<'v>, name: Option<&'v Name>) -> Place<'v> {
        let own = || name.filter(|name| self.blanked.iter().any(|it| it.matches(name)));
        Place { blanked_as: place.blanked_as.or_else(own), ..place }
    }

    fn member<'v>(
        &mut self,
        arena: &'v Bump,
        tape: &mut Tape<'v>,
        member: &'v Member,
        around: Place<'v>,
    ) -> Option<(&'v str, InputValue<'v>)> {
        let (name, class) = (&member.name, &*member.class);
        let place = self.named(
            Place { node: around.node.and_then(|it| it.member(name)), ..around },
            Some(name),
        );
        let value = self.field(arena, tape, class, place);
        // A field that others depend on stays as it is.
        let Some(counters) = self.counters.filter(|_| place.node.and_then(Node::slot).is_none())
        else {
            return Some((name, value));
        };
        let has = |role| class.roles().contains(&role);
        let is_count = &**name == PACKET_COUNT && matches!(value, InputValue::Integer(_));
        let counter = |count: u64| {
            let length = class.bits().map_or(64, |bits| bits.length.min(64));
            InputValue::Integer((count & crate::bits::mask(length)).into())
        };
        match () {
            _ if FILLED_IN.into_iter().any(has) => None,
            _ if has(Role::PacketSequenceNumber) || is_count => {
                Some((name, counter(counters.number)))
            }
            _ if has(Role::DiscardedEventRecordCounterSnapshot) => {
                Some((name, counter(counters.discarded)))
            }
            _ => Some((name, value)),
        }
    }
}

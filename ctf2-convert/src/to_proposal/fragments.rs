//! The properties of fragments, other than their scopes.

use ctf2_model::proposal::{
    self, AbsolutePath, ClockTag, DataStreamClockClass, DefaultByteOrder, DiscardReason,
    DiscardedCountTag, PlainTag, Tag, UserAttrs,
};
use ctf2_model::{Attributes, ByteOrder, ClockClass, ClockOrigin, Role, Uuid};
use ctf2_validate::conversion::{RatifiedNotes, Standard, Subject};
use ctf2_validate::resolved::{DataStreamClass, EventRecordClass, Identity, TraceClass};

pub(super) fn trace_class(trace: &TraceClass, byte_order: ByteOrder) -> proposal::TraceClass {
    let mut written = proposal::TraceClass::new().default_byte_order(match byte_order {
        ByteOrder::BigEndian => DefaultByteOrder::Big,
        ByteOrder::LittleEndian => DefaultByteOrder::Little,
    });
    written.uuid = trace.uuid.map(|uuid| uuid.to_string());
    let notes = RatifiedNotes {
        uid: trace.identity.uid.clone().filter(|uid| Some(uid) != written.uuid.as_ref()),
        no_uid: trace.identity.uid.is_none() && trace.uuid.is_some(),
        environment: trace.environment.clone(),
        preamble_attributes: Attributes::clone(&trace.preamble_attributes),
        ..RatifiedNotes::default()
    };
    written.user_attrs(user_attrs(&trace.identity, &trace.attributes, notes))
}

pub(super) fn clock_class(clock: &ClockClass) -> DataStreamClockClass {
    let mut written = DataStreamClockClass::new(&clock.id, clock.frequency)
        .offset_seconds(clock.offset_from_origin.seconds)
        .offset_cycles(clock.offset_from_origin.cycles)
        .is_absolute(clock.origin == Some(ClockOrigin::UnixEpoch));
    written.error_cycles = clock.precision.map(Into::into);
    written.uuid =
        clock.uid.clone().filter(|uid| Uuid::parse(uid).is_some_and(|it| it.to_string() == *uid));
    let notes = RatifiedNotes {
        unnamed: clock.name.is_none(),
        uid: clock.uid.clone().filter(|_| written.uuid.is_none()),
        description: clock.description.clone(),
        origin: match &clock.origin {
            Some(ClockOrigin::Custom(it)) => Some(it.clone()),
            _ => None,
        },
        accuracy: clock.accuracy,
        ..RatifiedNotes::default()
    };
    let name = clock.name.clone().filter(|name| *name != clock.id);
    let standard = Standard { name, namespace: clock.namespace.clone(), ..Standard::default() };
    written.user_attrs(standard.put(Subject::Class, clock.attributes.clone(), notes))
}

pub(super) fn data_stream_class(
    stream: &DataStreamClass,
    roles: Vec<(Role, AbsolutePath)>,
) -> proposal::DataStreamClass {
    let clock = stream.default_clock_class.as_ref().map(|clock| clock.id.clone());
    let tags = tags(roles, clock.as_deref().unwrap_or_default());
    let updates_clock = |tag: &Tag| {
        matches!(tag, Tag::UpdateDataStreamClockNow(_) | Tag::UpdateDataStreamClockAfterPacket(_))
    };
    let notes = RatifiedNotes {
        uid: stream.identity.uid.clone(),
        default_clock_class_id: clock.filter(|_| !tags.iter().any(updates_clock)),
        ..RatifiedNotes::default()
    };
    let user_attrs = user_attrs(&stream.identity, &stream.attributes, notes);
    proposal::DataStreamClass::new().id(stream.id.0).tags(tags).user_attrs(user_attrs)
}

pub(super) fn event_record_class(
    event: &EventRecordClass,
    parent: &DataStreamClass,
) -> proposal::EventRecordClass {
    let notes = RatifiedNotes { uid: event.identity.uid.clone(), ..RatifiedNotes::default() };
    let mut written = proposal::EventRecordClass::new().id(event.id.0);
    written.parent_data_stream_class_id = (parent.id.0 != 0).then(|| parent.id.0.into());
    written.user_attrs(user_attrs(&event.identity, &event.attributes, notes))
}

fn user_attrs(identity: &Identity, attributes: &Attributes, notes: RatifiedNotes) -> UserAttrs {
    let (name, namespace) = (identity.name.clone(), identity.namespace.clone());
    let standard = Standard { name, namespace, ..Standard::default() };
    standard.put(Subject::Class, attributes.clone(), notes)
}

pub(super) fn tags(roles: Vec<(Role, AbsolutePath)>, clock: &str) -> Vec<Tag> {
    let tag = |(role, path): (Role, AbsolutePath)| {
        Some(match role {
            Role::PacketMagicNumber => Tag::Magic(PlainTag::new(path)),
            Role::MetadataStreamUuid => Tag::Uuid(PlainTag::new(path)),
            Role::DataStreamClassId => Tag::DataStreamClassId(PlainTag::new(path)),
            Role::DataStreamId => Tag::DataStreamId(PlainTag::new(path)),
            Role::PacketTotalLength => Tag::PacketTotalSize(PlainTag::new(path)),
            Role::PacketContentLength => Tag::PacketContentSize(PlainTag::new(path)),
            Role::PacketSequenceNumber => Tag::PacketSequenceNumber(PlainTag::new(path)),
            Role::EventRecordClassId => Tag::EventRecordClassId(PlainTag::new(path)),
            Role::DiscardedEventRecordCounterSnapshot => {
                Tag::DiscardedEventRecordCount(DiscardedCountTag::new(path, DiscardReason::Legacy))
            }
            Role::PacketEndDefaultClockTimestamp => {
                Tag::UpdateDataStreamClockAfterPacket(ClockTag::new(path, clock))
            }
            Role::DefaultClockTimestamp => {
                Tag::UpdateDataStreamClockNow(ClockTag::new(path, clock))
            }
            _ => return None,
        })
    };
    roles.into_iter().filter_map(tag).collect()
}

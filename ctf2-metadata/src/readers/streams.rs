//! Finds the [`Construct`]s of data stream classes: their IDs, clocks and header roles.

use ctf2_model::Role;
use ctf2_validate::resolved::{Class, ClockClass, DataStreamClass, Kind, TraceClass, has_role};

use super::occurrences::Occurrences;
use super::quirk::Construct;

/// The greatest time from the origin that signed 64-bit nanoseconds hold, in seconds.
const FURTHEST_SECONDS: i128 = i64::MAX as i128 / 1_000_000_000;

pub(super) fn scan(trace: &TraceClass, occurrences: &mut Occurrences) {
    if let [_, second, ..] = &trace.data_stream_classes[..] {
        let has_id = has_role(&trace.packet_header, Role::DataStreamClassId);
        occurrences.note_if(!has_id, Construct::NoClassId, second.site);
    }
    for stream in &trace.data_stream_classes {
        scan_ids(stream, occurrences);
        scan_packets(stream, trace.packet_header.is_some(), occurrences);
        scan_times(stream, occurrences);
        scan_packet_times(stream, has_role(&trace.packet_header, Role::DataStreamId), occurrences);
        if let Some(header) = &stream.event_record_header {
            occurrences.note_if(header.members().is_empty(), Construct::EmptyHeader, header.site);
            scan_role_names(header, occurrences);
        }
    }
}

fn scan_ids(stream: &DataStreamClass, occurrences: &mut Occurrences) {
    occurrences.note_if(stream.id.0 >= 1 << 63, Construct::HugeId, stream.site.property("id"));
    for event in &stream.event_record_classes {
        match event.id.0.checked_ilog2() {
            Some(63) => occurrences.note(Construct::HugeId, event.site.property("id")),
            Some(31..) => occurrences.note(Construct::LargeEventId, event.site.property("id")),
            _ => {}
        }
    }
    let role = Role::EventRecordClassId;
    let header = stream.event_record_header.as_ref().filter(|it| it.has_role(role));
    match (&stream.event_record_classes[..], header) {
        ([only], None) if only.id.0 != 0 => {
            occurrences.note(Construct::EventIdWithoutField, only.site.property("id"));
        }
        ([_, second, ..], None) => occurrences.note(Construct::NoClassId, second.site),
        ([_, _, ..], Some(header)) => {
            let is_at_top = header.members().iter().any(|it| it.class.roles().contains(&role));
            occurrences.note_if(!is_at_top, Construct::NestedClassId, header.site);
            let may_be_absent = !always_has(header, role);
            occurrences.note_if(may_be_absent, Construct::ClassIdMayBeAbsent, header.site);
        }
        _ => {}
    }
}

fn scan_packets(stream: &DataStreamClass, has_header: bool, occurrences: &mut Occurrences) {
    let Some(context) = &stream.packet_context else { return };
    match [Role::PacketTotalLength, Role::PacketContentLength].map(|it| context.has_role(it)) {
        [false, true] => occurrences.note(Construct::OnlyContentLength, context.site),
        [false, false] if has_header && !context.members().is_empty() => {
            occurrences.note(Construct::NoPacketLength, context.site);
        }
        _ => {}
    }
}

fn scan_times(stream: &DataStreamClass, occurrences: &mut Occurrences) {
    if let Some(clock) = &stream.default_clock_class {
        scan_clock(clock, occurrences);
        occurrences.note_if(stream.lacks_beginning_time(), Construct::NoBeginTime, stream.site);
    }
    if !has_role(&stream.event_record_header, Role::DefaultClockTimestamp) {
        let payloads = stream.event_record_classes.iter().filter_map(|it| it.payload.as_ref());
        for member in payloads.flat_map(|it| it.members()).filter(|it| &*it.name == "timestamp") {
            occurrences.note(Construct::TimestampInPayload, member.site);
        }
    }
}

/// Finds missing packet timestamps. Babeltrace 2.1 needs them to place lost events and packets, and
/// to order the files of one data stream.
fn scan_packet_times(stream: &DataStreamClass, has_stream_id: bool, occurrences: &mut Occurrences) {
    if stream.default_clock_class.is_none() {
        return occurrences.note_if(has_stream_id, Construct::FilesWithoutClock, stream.site);
    }
    let context = &stream.packet_context;
    let [has_begin, has_end] = [Role::DefaultClockTimestamp, Role::PacketEndDefaultClockTimestamp]
        .map(|role| context.as_ref().is_some_and(|it| always_has(it, role)));
    let cannot_place_loss = (has_role(context, Role::DiscardedEventRecordCounterSnapshot)
        && !has_end)
        || (has_role(context, Role::PacketSequenceNumber) && !(has_begin && has_end));
    occurrences.note_if(cannot_place_loss, Construct::LossWithoutPacketTimes, stream.site);
    let cannot_order_files = has_stream_id && !has_begin && !has_end;
    occurrences.note_if(cannot_order_files, Construct::FilesWithoutPacketTimes, stream.site);
}

fn scan_clock(clock: &ClockClass, occurrences: &mut Occurrences) {
    let is_distant = clock.offset_from_origin.seconds.get().abs() > FURTHEST_SECONDS;
    let offset = clock.site.property("offset-from-origin");
    occurrences.note_if(is_distant, Construct::DistantOffset, offset);
    let is_huge = clock.frequency == u64::MAX;
    occurrences.note_if(is_huge, Construct::HugeFrequency, clock.site.property("frequency"));
}

/// Looks for roles that an event record header has elsewhere than where LTTng puts them.
fn scan_role_names(header: &Class, occurrences: &mut Occurrences) {
    let is_options =
        |name: &str, class: &Class| name == "v" && matches!(class.kind, Kind::Variant(_));
    let (variant, own): (Vec<_>, Vec<_>) =
        header.members().iter().partition(|it| is_options(&it.name, &it.class));
    let in_options = variant.iter().flat_map(|it| it.class.children()).flat_map(|it| it.members());
    for member in own.into_iter().chain(in_options) {
        for (role, name) in
            [(Role::EventRecordClassId, "id"), (Role::DefaultClockTimestamp, "timestamp")]
        {
            let is_usual = &*member.name == name && member.class.roles().contains(&role);
            let is_unusual = !is_usual && member.class.has_role(role);
            occurrences.note_if(is_unusual, Construct::UnusualHeaderField, member.site);
        }
    }
}

/// Whether `class` always decodes a field with `role`, whatever the data.
fn always_has(class: &Class, role: Role) -> bool {
    class.always_holds(&|field| field.roles().contains(&role))
}

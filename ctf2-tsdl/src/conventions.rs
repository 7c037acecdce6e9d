//! TSDL's special names and defaults, shared by the upgrade and the writer so that they agree.

use ctf2_model::{Alignment, ByteOrder, EnvironmentValue, Role, Scope};

/// The field names that imply a role (§5, §6.1). A field has only one name, so when a field with
/// several roles is written as TSDL, it keeps the role that is listed first.
pub(crate) const SPECIAL_NAMES: [(Role, Scope, &str); 11] = [
    (Role::DataStreamClassId, Scope::PacketHeader, "stream_id"),
    (Role::PacketMagicNumber, Scope::PacketHeader, "magic"),
    (Role::MetadataStreamUuid, Scope::PacketHeader, "uuid"),
    (Role::DataStreamId, Scope::PacketHeader, "stream_instance_id"),
    (Role::PacketTotalLength, Scope::PacketContext, "packet_size"),
    (Role::PacketContentLength, Scope::PacketContext, "content_size"),
    (Role::DefaultClockTimestamp, Scope::PacketContext, "timestamp_begin"),
    (Role::PacketEndDefaultClockTimestamp, Scope::PacketContext, "timestamp_end"),
    (Role::DiscardedEventRecordCounterSnapshot, Scope::PacketContext, "events_discarded"),
    (Role::PacketSequenceNumber, Scope::PacketContext, "packet_seq_num"),
    (Role::EventRecordClassId, Scope::EventRecordHeader, "id"),
];

/// The role that TSDL gives to a field called `name` in `scope`.
pub fn special_role(scope: Scope, name: &str) -> Option<Role> {
    SPECIAL_NAMES.iter().find(|it| it.1 == scope && it.2 == name).map(|it| it.0)
}

/// Whether an unsigned integer called `name` is a timestamp in `scope`, even with no `map` (§8).
pub(crate) fn is_time_name(scope: Scope, name: &str) -> bool {
    matches!(
        (scope, name),
        (Scope::PacketContext, "timestamp_begin" | "timestamp_end")
            | (Scope::EventRecordHeader, "timestamp")
    )
}

/// The full path of a scope (§7.3.2): its block, a dot, and its name in that block.
pub(crate) const fn scope_path(scope: Scope) -> &'static str {
    match scope {
        Scope::PacketHeader => "trace.packet.header",
        Scope::PacketContext => "stream.packet.context",
        Scope::EventRecordHeader => "stream.event.header",
        Scope::EventRecordCommonContext => "stream.event.context",
        Scope::EventRecordSpecificContext => "event.context",
        Scope::EventRecordPayload => "event.fields",
    }
}

pub(crate) const fn byte_order_name(order: ByteOrder) -> &'static str {
    match order {
        ByteOrder::BigEndian => "be",
        ByteOrder::LittleEndian => "le",
    }
}

/// The alignment of an integer that has no `align` attribute (§4.1.2).
pub(crate) fn default_alignment(size: u64) -> Alignment {
    if size.is_multiple_of(8) { Alignment::BYTE } else { Alignment::BIT }
}

/// The width of the exponent in the binary interchange format of `size` bits (IEEE 754-2008 §3.6).
pub(crate) fn exponent_digits(size: u64) -> Option<u64> {
    match size {
        16 => Some(5),
        32 => Some(8),
        64 => Some(11),
        128.. if size.is_multiple_of(32) => Some((4.0 * (size as f64).log2()).round() as u64 - 13),
        _ => None,
    }
}

pub(crate) const LTTNG_NAMESPACE: &str = "lttng.org,2009";

/// Whether the `tracer_name` of the environment is LTTng's.
pub(crate) fn is_lttng(tracer_name: Option<&EnvironmentValue>) -> bool {
    matches!(tracer_name, Some(EnvironmentValue::String(name)) if name.starts_with("lttng"))
}

/// Where Babeltrace looks for the log level and the EMF URI, without listing them as attributes.
pub(crate) const BABELTRACE_NAMESPACE: &str = "babeltrace.org,2020";

/// What Babeltrace calls a `loglevel`, if it knows it.
pub(crate) fn log_level_name(level: i64) -> Option<&'static str> {
    LOG_LEVELS.get(usize::try_from(level).ok()?).copied()
}

/// Babeltrace's names for log levels, indexed by `loglevel`.
pub(crate) const LOG_LEVELS: [&str; 15] = [
    "emergency",
    "alert",
    "critical",
    "error",
    "warning",
    "notice",
    "info",
    "debug:system",
    "debug:program",
    "debug:process",
    "debug:module",
    "debug:unit",
    "debug:function",
    "debug:line",
    "debug",
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exponents_are_those_of_ieee_754() {
        let sizes = [16, 32, 64, 128, 160, 256];
        assert_eq!(sizes.map(exponent_digits), [5, 8, 11, 15, 16, 19].map(Some));
        assert_eq!([24, 96, 136].map(exponent_digits), [None; 3]);
    }
}

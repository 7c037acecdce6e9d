//! What each dialect calls things, for the rules that they share.

use ctf2_model::{Role, Scope};

use crate::Dialect;

/// The vocabulary of one dialect. Each field is named after the ratified word.
#[derive(Debug)]
pub(super) struct Words {
    pub(super) alias: &'static str,
    pub(super) member: &'static str,
    pub(super) option: &'static str,
    pub(super) location: &'static str,
    pub(super) selector: &'static str,
    pub(super) length_in_bits: &'static str,
    pub(super) clock_class: &'static str,
    pub(super) clock_id: &'static str,
    pub(super) data_stream_class: &'static str,
    pub(super) event_record_class: &'static str,
    dialect: Dialect,
    scopes: [&'static str; 6],
}

const CTF2: Words = Words {
    alias: "alias",
    member: "member",
    option: "option",
    location: "field location",
    selector: "selector",
    length_in_bits: "length",
    clock_class: "clock class",
    clock_id: "ID",
    data_stream_class: "data stream class",
    event_record_class: "event record class",
    dialect: Dialect::Ctf2,
    scopes: [
        "packet header",
        "packet context",
        "event record header",
        "common context",
        "specific context",
        "payload",
    ],
};

const PROPOSAL: Words = Words {
    member: "field",
    option: "choice",
    location: "field path",
    selector: "tag",
    length_in_bits: "size",
    clock_id: "name",
    dialect: Dialect::Proposal,
    scopes: [
        "trace packet header",
        "data stream packet context",
        "data stream event record header",
        "data stream event record context",
        "event record context",
        "event record payload",
    ],
    ..CTF2
};

const TSDL: Words = Words {
    member: "field",
    location: "reference",
    selector: "tag",
    length_in_bits: "size",
    clock_class: "clock",
    clock_id: "name",
    data_stream_class: "stream",
    event_record_class: "event",
    dialect: Dialect::Tsdl,
    scopes: [
        "`packet.header`",
        "`packet.context`",
        "`event.header`",
        "`event.context` of the stream",
        "`context` of the event",
        "`fields` of the event",
    ],
    ..CTF2
};

impl Words {
    /// The words of `dialect`.
    pub(super) fn of(dialect: Dialect) -> &'static Self {
        match dialect {
            Dialect::Ctf2 => &CTF2,
            Dialect::Proposal => &PROPOSAL,
            Dialect::Tsdl => &TSDL,
        }
    }

    /// The name of `scope`, worded to follow "the" in a message.
    pub(super) fn scope(&self, scope: Scope) -> &'static str {
        self.scopes[scope as usize]
    }

    /// What gives a field a role, to follow "the": "role `data-stream-id`", "tag `magic`".
    pub(super) fn role(&self, role: Role) -> String {
        let (tag, field) = tag_and_name(role);
        match self.dialect {
            Dialect::Ctf2 => format!("role `{role}`"),
            Dialect::Proposal => format!("tag `{tag}`"),
            Dialect::Tsdl => format!("name `{field}`"),
        }
    }
}

/// The tag of the proposal, and the name of a field in TSDL, that stand for `role`.
pub(crate) fn tag_and_name(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::PacketMagicNumber => ("magic", "magic"),
        Role::MetadataStreamUuid => ("uuid", "uuid"),
        Role::DataStreamClassId => ("data-stream-class-id", "stream_id"),
        Role::DataStreamId => ("data-stream-id", "stream_instance_id"),
        Role::PacketTotalLength => ("packet-total-size", "packet_size"),
        Role::PacketContentLength => ("packet-content-size", "content_size"),
        Role::PacketSequenceNumber => ("packet-sequence-number", "packet_seq_num"),
        Role::DiscardedEventRecordCounterSnapshot => {
            ("discarded-event-record-count", "events_discarded")
        }
        Role::PacketEndDefaultClockTimestamp => {
            ("update-data-stream-clock-after-packet", "timestamp_end")
        }
        Role::DefaultClockTimestamp => ("update-data-stream-clock-now", "timestamp"),
        Role::EventRecordClassId => ("event-record-class-id", "id"),
        _ => (role.name(), role.name()),
    }
}

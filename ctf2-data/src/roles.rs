//! What the fields with roles have said so far, in decoding and in encoding.

use ctf2_model::Role;

use crate::clock;

/// The value of a field with the role `packet-magic-number`.
pub(crate) const MAGIC: u64 = 0xC1FC_1FC1;

/// The roles of one field class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RoleSet(u16);

impl RoleSet {
    const OF_RECORDS: u16 =
        Self::bit(Role::EventRecordClassId) | Self::bit(Role::DefaultClockTimestamp);

    #[inline]
    const fn bit(role: Role) -> u16 {
        1 << role as u16
    }

    pub(crate) fn new(roles: &[Role]) -> Self {
        Self(roles.iter().fold(0, |set, &role| set | Self::bit(role)))
    }

    #[inline]
    fn contains(self, role: Role) -> bool {
        self.0 & Self::bit(role) != 0
    }
}

/// One field with a role.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub(crate) value: u64,
    /// Its length in bits, at most 64.
    pub(crate) length: u64,
    /// Its first bit, from the start of the packet.
    pub(crate) position: u64,
}

/// The last field of each role in the current packet.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roles {
    pub(crate) clock: u64,
    pub(crate) event_record_class_id: u64,
    /// A `metadata-stream-uuid` field that is not the preamble's, and its position.
    pub(crate) foreign_uuid: Option<([u8; 16], u64)>,
    of_packet: [Option<Reading>; Role::ALL.len()],
}

impl Roles {
    #[inline]
    pub(crate) fn apply(&mut self, roles: RoleSet, reading: Reading) {
        if roles.contains(Role::EventRecordClassId) {
            self.event_record_class_id = reading.value;
        }
        if roles.contains(Role::DefaultClockTimestamp) {
            self.clock = clock::update(self.clock, reading.value, reading.length);
        }
        if roles.0 & !RoleSet::OF_RECORDS != 0 {
            self.apply_to_packet(roles, reading);
        }
    }

    #[cold]
    fn apply_to_packet(&mut self, roles: RoleSet, reading: Reading) {
        for &role in Role::ALL.iter().filter(|&&role| roles.contains(role)) {
            self.of_packet[role as usize] = Some(reading);
        }
    }

    /// The field with a role that only packets have.
    pub(crate) fn reading(&self, role: Role) -> Option<Reading> {
        self.of_packet[role as usize]
    }

    pub(crate) fn value(&self, role: Role) -> Option<u64> {
        self.reading(role).map(|reading| reading.value)
    }

    /// The clock once the packet is over, for a clock that runs on into the next.
    pub(crate) fn clock_after_packet(&self) -> u64 {
        let end = self.reading(Role::PacketEndDefaultClockTimestamp);
        end.map_or(self.clock, |end| clock::update(self.clock, end.value, end.length))
    }
}

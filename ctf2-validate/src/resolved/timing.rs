//! What a clock keeps from one packet to the next, which differs by dialect.

use std::sync::Arc;

use ctf2_model::Role;

use super::{Class, DataStreamClass, TraceClass};
use crate::Dialect;

impl DataStreamClass {
    /// Unstable: whether a packet starts with the clock value that the one before left, under
    /// `dialect`.
    ///
    /// Ratified CTF 2 starts again from 0 in each packet, and the proposal never does. In CTF 1.8 a
    /// packet's own timestamp is a whole clock value, and without one the clock runs on.
    pub fn clock_runs_on(&self, dialect: Dialect) -> bool {
        let context = &self.packet_context;
        self.default_clock_class.is_some()
            && match dialect {
                Dialect::Tsdl => !has_role(context, Role::DefaultClockTimestamp),
                Dialect::Proposal => !context.as_deref().is_some_and(always_sets_whole_clock),
                Dialect::Ctf2 => false,
            }
    }

    /// Unstable: whether there is a clock, and the packet context has no field for its value, not
    /// even one that takes no bits.
    pub fn lacks_beginning_time(&self) -> bool {
        self.default_clock_class.is_some()
            && !self.has_empty_beginning_time
            && !has_role(&self.packet_context, Role::DefaultClockTimestamp)
    }

    /// Unstable: whether the time of an event can depend on earlier packets, under `dialect`: the
    /// clock runs on, a data stream can have several packets, and timestamps hold only a part of the
    /// clock.
    pub fn times_depend_on_earlier_packets(&self, trace: &TraceClass, dialect: Dialect) -> bool {
        let (context, header) = (&self.packet_context, &self.event_record_header);
        // Files that give the same data stream ID are packets of one data stream.
        let can_have_several_packets = has_role(context, Role::PacketTotalLength)
            || has_role(context, Role::PacketContentLength)
            || has_role(&trace.packet_header, Role::DataStreamId);
        let has_timestamp = has_role(context, Role::DefaultClockTimestamp)
            || has_role(context, Role::PacketEndDefaultClockTimestamp)
            || has_role(header, Role::DefaultClockTimestamp);
        self.clock_runs_on(dialect)
            && can_have_several_packets
            && has_timestamp
            && !header.as_deref().is_some_and(always_sets_whole_clock)
    }
}

/// Unstable: whether a scope that may be absent has a field with `role`.
pub fn has_role(scope: &Option<Arc<Class>>, role: Role) -> bool {
    scope.as_ref().is_some_and(|root| root.has_role(role))
}

/// Whether `class` always decodes a timestamp of at least 64 bits, whatever the data.
fn always_sets_whole_clock(class: &Class) -> bool {
    class.always_holds(&|field| {
        field.roles().contains(&Role::DefaultClockTimestamp)
            && field.bits().is_some_and(|bits| bits.length >= 64)
    })
}

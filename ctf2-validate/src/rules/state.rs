//! What the validator remembers of the classes so far.

use std::sync::Arc;

use ctf2_diagnostics::Site;
use ctf2_model::EventRecordClassId;
use foldhash::HashMap;

use crate::resolved::{ClockClass, DataStreamClass, Identity, Name};

/// A data stream class, and what its event record classes have added so far.
#[derive(Debug)]
pub(super) struct Stream {
    pub(super) class: DataStreamClass,
    pub(super) header_selectors: Selectors,
    pub(super) events: HashMap<EventRecordClassId, Site>,
    /// The first event record class of each identity, unless the tracer repeats names. The key is a
    /// hash, so that a mere check keeps no name.
    pub(super) identities: Option<HashMap<u64, Site>>,
    /// The first event record class whose ID is not 0.
    pub(super) first_numbered_event: Option<Site>,
}

#[derive(Debug, Default)]
pub(super) struct Clocks {
    pub(super) by_id: HashMap<String, Arc<ClockClass>>,
    pub(super) by_identity: HashMap<Identity, Arc<ClockClass>>,
}

/// The paths of the fields of one header that are selectors.
pub(super) type Selectors = foldhash::HashSet<Vec<Name>>;

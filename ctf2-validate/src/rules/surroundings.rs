//! What the scopes of one fragment can refer to.

use std::sync::Arc;

use ctf2_diagnostics::Site;

use crate::resolved::{Class, Name};

/// What the scopes of one fragment can refer to, and what they did refer to.
pub(super) struct Surroundings {
    pub(super) fragment: Site,
    /// The root classes resolved so far, indexed by [`Scope`].
    pub(super) scopes: [Option<Arc<Class>>; 6],
    pub(super) lacks_clock: bool,
    /// The data stream class is unknown, after an error.
    pub(super) lacks_stream: bool,
    pub(super) packet_header_selectors: Vec<Vec<Name>>,
    pub(super) event_record_header_selectors: Vec<Vec<Name>>,
}

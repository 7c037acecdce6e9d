//! Resolved classes: metadata that passed validation, in the one form that all dialects share.
//!
//! Aliases are shared rather than copied, locations are bound to their targets, and alignments are
//! computed. Classes nest at most `MAX_FIELD_CLASS_DEPTH` deep, and expanding every alias adds at
//! most `MAX_ALIAS_EXPANSION` of them, so a plain recursive walk is safe.

mod class;
mod facts;
mod location;
mod shared;
mod substitute;
mod timing;
mod workarounds;

use std::borrow::Cow;
use std::sync::Arc;

pub use ctf2_diagnostics::Site;
use ctf2_model::{DataStreamClassId, Environment, EventRecordClassId, Scope, Uuid, Value};

pub(crate) use self::class::MemberIndex;
pub use self::class::{
    Array, Blob, Class, Integer, Kind, Length, Member, Optional, Structure, Text, Variant,
    VariantOption,
};
pub(crate) use self::facts::Facts;
pub use self::location::{Location, Target};
pub use self::shared::SharedMap;
pub use self::substitute::Substitute;
pub use self::timing::has_role;
use crate::Dialect;
pub use crate::origins::Origins;

/// The name of a member, an option or an alias. It is cheap to clone.
pub type Name = Arc<str>;

/// All the classes of one trace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceClass {
    /// The dialect in which the metadata was written.
    pub dialect: Dialect,
    /// The UUID of the metadata stream, from the preamble.
    pub uuid: Option<Uuid>,
    /// The identity of the trace class.
    pub identity: Identity,
    /// Facts about the place where the trace was made.
    pub environment: Environment,
    /// The structure with which every packet starts.
    pub packet_header: Option<Arc<Class>>,
    /// The clock classes, in source order.
    pub clock_classes: Vec<Arc<ClockClass>>,
    /// The data stream classes, in source order. There is at least one.
    pub data_stream_classes: Vec<DataStreamClass>,
    /// The attributes of the trace class.
    pub attributes: SharedMap<Value>,
    /// The attributes of the preamble.
    pub preamble_attributes: SharedMap<Value>,
    /// The trace class fragment, if there is one.
    pub site: Option<Site>,
    /// The preamble fragment.
    pub preamble_site: Option<Site>,
    /// Gives the line of any site, and reports on findings.
    pub origins: Arc<Origins>,
}

/// The three optional strings that identify a class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Identity {
    /// The namespace of `name` and `uid`.
    pub namespace: Option<String>,
    /// The name of the class.
    pub name: Option<String>,
    /// Tells the class from others of the same namespace and name.
    pub uid: Option<String>,
}

impl Identity {
    pub(crate) fn new(
        namespace: &Option<String>,
        name: &Option<String>,
        uid: &Option<String>,
    ) -> Self {
        Self { namespace: namespace.clone(), name: name.clone(), uid: uid.clone() }
    }
}

/// A clock class, which needs no resolving: it dereferences to its model.
#[derive(Clone, Debug)]
pub struct ClockClass {
    pub(crate) model: ctf2_model::ClockClass,
    /// Where it was written.
    pub site: Site,
}

impl std::ops::Deref for ClockClass {
    type Target = ctf2_model::ClockClass;

    fn deref(&self) -> &Self::Target {
        &self.model
    }
}

/// A data stream class with its event record classes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DataStreamClass {
    /// The ID that packets give.
    pub id: DataStreamClassId,
    /// The identity.
    pub identity: Identity,
    /// The clock that timestamp roles refer to.
    pub default_clock_class: Option<Arc<ClockClass>>,
    /// The structure that follows the header of a packet.
    pub packet_context: Option<Arc<Class>>,
    /// The structure with which every event record starts.
    pub event_record_header: Option<Arc<Class>>,
    /// The structure that follows the header of every event record.
    pub event_record_common_context: Option<Arc<Class>>,
    /// The event record classes, in source order.
    pub event_record_classes: Vec<EventRecordClass>,
    /// The attributes.
    pub attributes: SharedMap<Value>,
    /// Where it was written.
    pub site: Site,
    /// Whether the packet context had the zero-bit timestamp that upgrades add for Babeltrace 2.1.
    pub(crate) has_empty_beginning_time: bool,
}

/// An event record class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EventRecordClass {
    /// The ID that event records give.
    pub id: EventRecordClassId,
    /// The identity.
    pub identity: Identity,
    /// The structure that follows the common context.
    pub specific_context: Option<Arc<Class>>,
    /// The structure with which the event record ends.
    pub payload: Option<Arc<Class>>,
    /// The attributes.
    pub attributes: SharedMap<Value>,
    /// Where it was written.
    pub site: Site,
}

impl EventRecordClass {
    /// Its name, or else `#` and its ID: what a dump shows, and what selects its events.
    pub fn title(&self) -> Cow<'_, str> {
        self.identity.name.as_deref().map_or_else(|| format!("#{}", self.id).into(), Cow::from)
    }
}

impl TraceClass {
    pub(crate) fn empty(dialect: Dialect) -> Self {
        Self {
            dialect,
            uuid: None,
            identity: Identity::default(),
            environment: Environment::new(),
            packet_header: None,
            clock_classes: Vec::new(),
            data_stream_classes: Vec::new(),
            attributes: SharedMap::default(),
            preamble_attributes: SharedMap::default(),
            site: None,
            preamble_site: None,
            origins: Arc::default(),
        }
    }

    /// The root structure of `scope`, as the records of `event` in `stream` have it.
    pub fn scope<'a>(
        &'a self,
        scope: Scope,
        stream: &'a DataStreamClass,
        event: Option<&'a EventRecordClass>,
    ) -> Option<&'a Arc<Class>> {
        match scope {
            Scope::PacketHeader => self.packet_header.as_ref(),
            Scope::PacketContext => stream.packet_context.as_ref(),
            Scope::EventRecordHeader => stream.event_record_header.as_ref(),
            Scope::EventRecordCommonContext => stream.event_record_common_context.as_ref(),
            Scope::EventRecordSpecificContext => event?.specific_context.as_ref(),
            Scope::EventRecordPayload => event?.payload.as_ref(),
        }
    }
}

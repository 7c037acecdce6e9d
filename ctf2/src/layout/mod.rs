//! What goes on the wire: the offset, size and padding of every field.
//!
//! ```
//! use ctf2::layout::TraceLayout;
//! use ctf2::{Checker, Input};
//!
//! let text = "/* CTF 1.8 */
//!     trace { major = 1; minor = 8; byte_order = le; };
//!     event {
//!         name = tick;
//!         fields := struct { integer { size = 8; } a; integer { size = 32; align = 32; } b; };
//!     };";
//! let trace = Checker::new().load(Input::new("metadata", text))?.trace_class;
//! let stream = &trace.data_stream_classes[0];
//! let layout = TraceLayout::new(&trace).stream(stream).record(&stream.event_record_classes[0]);
//!
//! let (_, b) = layout.fields().last().unwrap();
//! assert_eq!(b.offset.from_start(), Some(32));
//! assert_eq!(b.padding.exact(), Some(24));
//! # Ok::<(), ctf2::Report>(())
//! ```

mod bounds;
mod field;
mod header_options;
mod known_position;
mod listing;
mod measure;
mod path;
mod words;

use std::sync::Arc;

use ctf2_model::Scope;
use ctf2_validate::resolved::{Class, DataStreamClass, EventRecordClass, TraceClass};

pub use self::bounds::Bounds;
pub use self::field::{Field, FieldId, Offset, Part};
pub(crate) use self::known_position::Phase;
use self::listing::Cursor;
pub use self::listing::ScopeLayout;
pub(crate) use self::measure::Ruler;
pub(crate) use self::path::{PathNode, PathTable, Step, is_long, path_text};
pub use self::path::{clipped, scope_label};
pub use self::words::type_name;

/// A larger start of a record is measured once for all, with bounds that may be wider than need be.
const MOST_CLASSES_MEASURED_AGAIN: u64 = 256;

/// The layout of what all the data streams of a trace share.
#[derive(Clone, Debug)]
pub struct TraceLayout {
    packet_header: Option<Arc<ScopeLayout>>,
    after_header: Cursor,
}

/// The layout of what all the event records of one data stream class share.
#[derive(Clone, Debug)]
pub struct StreamLayout {
    /// The packet header and context, then the header and common context of a record.
    scopes: Vec<Arc<ScopeLayout>>,
    packet: Size,
    /// The header and common context of a record.
    shared_roots: [(Scope, Option<Arc<Class>>); 2],
    before_record: Cursor,
    after_common_context: Cursor,
}

/// The fields of an event record, or those with which a packet starts.
#[derive(Clone, Debug)]
pub struct Layout {
    /// Those of the packet come first even for a record, whose lengths may lie there.
    scopes: Vec<Arc<ScopeLayout>>,
    first_own: usize,
    size: Size,
}

/// How many bits an event record takes, or the header and context of a packet.
///
/// A record starts where its first structure does, once that is aligned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// From the start to the end of the last field.
    pub total: Bounds,
    /// The part of `total` that is padding.
    pub padding: Bounds,
    /// The padding that aligns the start, which is no part of `total`.
    pub padding_before: Bounds,
}

impl TraceLayout {
    /// Lays out the packet header of `trace`.
    pub fn new(trace: &TraceClass) -> Self {
        let mut cursor = Cursor::start(Phase::packet_start(&[trace]));
        let mut scopes = Vec::new();
        let roots = [(Scope::PacketHeader, &trace.packet_header)];
        listing::extend(&mut scopes, &roots, &Ruler::default(), &mut cursor);
        Self { packet_header: scopes.pop(), after_header: cursor }
    }

    /// The packet header, if there is one.
    pub fn packet_header(&self) -> Option<&ScopeLayout> {
        self.packet_header.as_deref()
    }

    /// Lays out `stream`, which is one of this trace's.
    pub fn stream(&self, stream: &DataStreamClass) -> StreamLayout {
        let ruler = Ruler::default();
        let mut scopes = Vec::from_iter(self.packet_header.clone());
        let mut cursor = self.after_header;
        let roots = [(Scope::PacketContext, &stream.packet_context)];
        listing::extend(&mut scopes, &roots, &ruler, &mut cursor);
        let packet = cursor.size;

        let before_record = Cursor::start(ruler.record_start(stream, cursor.phase));
        let mut cursor = before_record;
        let roots = [
            (Scope::EventRecordHeader, &stream.event_record_header),
            (Scope::EventRecordCommonContext, &stream.event_record_common_context),
        ];
        listing::extend(&mut scopes, &roots, &ruler, &mut cursor);
        let shared_roots = roots.map(|(scope, root)| (scope, root.clone()));
        StreamLayout { scopes, packet, shared_roots, before_record, after_common_context: cursor }
    }
}

impl StreamLayout {
    /// The header and context of a packet.
    pub fn packet(&self) -> Layout {
        let scopes = self.scopes[..self.packet_scopes()].to_vec();
        Layout { scopes, first_own: 0, size: self.packet }
    }

    /// A whole record of `event`, which is one of this stream's.
    pub fn record(&self, event: &EventRecordClass) -> Layout {
        let (mut scopes, mut cursor) = (self.scopes.clone(), self.after_common_context);
        if let Some(ruler) = self.header_ruler(event) {
            scopes.truncate(self.packet_scopes());
            cursor = self.before_record;
            let roots = self.shared_roots.each_ref().map(|(scope, root)| (*scope, root));
            listing::extend(&mut scopes, &roots, &ruler, &mut cursor);
        }
        let roots = [
            (Scope::EventRecordSpecificContext, &event.specific_context),
            (Scope::EventRecordPayload, &event.payload),
        ];
        listing::extend(&mut scopes, &roots, &Ruler::default(), &mut cursor);
        Layout { scopes, first_own: self.packet_scopes(), size: cursor.size }
    }

    /// The size of a record of `event`, without the cost of listing its fields.
    pub fn record_size(&self, event: &EventRecordClass) -> Size {
        let (ruler, mut cursor) = (Ruler::default(), self.after_common_context);
        if let Some(ruler) = self.header_ruler(event) {
            cursor = self.before_record;
            for root in self.shared_roots.iter().flat_map(|(_, root)| root) {
                cursor.pass_root(root, &ruler);
            }
        }
        for root in event.specific_context.iter().chain(&event.payload) {
            cursor.pass_root(root, &ruler);
        }
        cursor.size
    }

    /// The scopes that the data stream class itself defines.
    pub fn own_scopes(&self) -> impl Iterator<Item = &ScopeLayout> {
        self.scopes.iter().map(|scope| &**scope).filter(|it| it.scope() != Scope::PacketHeader)
    }

    /// The header and common context, as any record may have them.
    #[cfg(feature = "analysis")]
    pub(crate) fn record_start(&self) -> Layout {
        let (scopes, size) = (self.scopes.clone(), self.after_common_context.size);
        Layout { scopes, first_own: self.packet_scopes(), size }
    }

    /// The ruler for the header of `event`, if its ID rules out some forms of that.
    fn header_ruler(&self, event: &EventRecordClass) -> Option<Ruler> {
        let [(_, header), (_, context)] = &self.shared_roots;
        let weight: u64 = header.iter().chain(context).map(|it| it.weight()).sum();
        let header = header.as_ref().filter(|_| weight <= MOST_CLASSES_MEASURED_AGAIN)?;
        let options = header_options::ruled_out(header, event.id.0);
        (!options.is_empty()).then(|| Ruler::without(&options))
    }

    fn packet_scopes(&self) -> usize {
        self.scopes.partition_point(|it| it.scope() < Scope::EventRecordHeader)
    }
}

impl Layout {
    /// The size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The scopes that exist, in decoding order.
    pub fn scopes(&self) -> impl Iterator<Item = &ScopeLayout> {
        self.scopes[self.first_own..].iter().map(|scope| &**scope)
    }

    /// The fields of all [`scopes`](Self::scopes), each before those that lie in it.
    pub fn fields(&self) -> impl Iterator<Item = (FieldId, &Field)> {
        self.scopes().flat_map(ScopeLayout::fields)
    }

    /// The path of a field of this layout or of its packet, such as `payload.rows[].length`.
    pub fn path(&self, id: FieldId) -> Option<String> {
        self.scopes.iter().find(|it| it.scope() == id.scope)?.path(id.index)
    }
}

//! The limit for the commands that read the names in a class again at each of its uses.

use std::sync::Arc;

use ctf2_diagnostics::Finding;
use ctf2_model::Scope;
use ctf2_model::limits::MAX_REPEATED_NAME_BYTES;
use foldhash::HashMap;

use crate::limit::limit_exceeded;
use crate::resolved::{Class, Kind, TraceClass};

/// The refusal of `trace` if its names have too many bytes, where those of each class that
/// `is_expanded` count at every use.
pub fn too_many_name_bytes(trace: &TraceClass, is_expanded: fn(&Class) -> bool) -> Option<Finding> {
    let mut count = NameBytes { is_expanded, of_shared: HashMap::default(), longest_label: 0 };
    let of_streams = trace.data_stream_classes.iter().flat_map(|stream| {
        let own = &Scope::ALL[Scope::PacketContext as usize..];
        let of_events = stream.event_record_classes.iter();
        own.iter()
            .filter_map(|&scope| trace.scope(scope, stream, None))
            .chain(of_events.flat_map(|it| it.specific_context.iter().chain(&it.payload)))
    });
    let mut total = 0;
    let last = trace.packet_header.iter().chain(of_streams).find(|root| {
        total += count.of(root);
        total > MAX_REPEATED_NAME_BYTES as u64
    })?;
    let what = "long names are repeated too often";
    let finding = limit_exceeded(what, "MAX_REPEATED_NAME_BYTES", MAX_REPEATED_NAME_BYTES);
    Some(finding.at(last.site).label("the limit is passed here"))
}

struct NameBytes {
    is_expanded: fn(&Class) -> bool,
    of_shared: HashMap<*const Class, u64>,
    /// Among the classes so far. An option may take the name of any label of its selector.
    longest_label: usize,
}

impl NameBytes {
    fn of(&mut self, class: &Arc<Class>) -> u64 {
        if let Some(&known) = self.of_shared.get(&Arc::as_ptr(class)) {
            return known;
        }
        let all = self.own(class) + class.children().map(|it| self.of(it)).sum::<u64>();
        let bytes = if (self.is_expanded)(class) { all } else { 0 };
        if Arc::strong_count(class) > 1 {
            self.of_shared.insert(Arc::as_ptr(class), bytes);
        }
        bytes
    }

    fn own(&mut self, class: &Class) -> u64 {
        let names: Vec<usize> = match &class.kind {
            Kind::Integer(it) => {
                let labels = Vec::from_iter(it.mappings.iter().map(|(name, _)| name.len()));
                self.longest_label = labels.iter().copied().fold(self.longest_label, usize::max);
                labels
            }
            Kind::BitMap(_, flags) => flags.iter().map(|(name, _)| name.len()).collect(),
            Kind::Optional(_) => vec![self.longest_label],
            Kind::Variant(it) => {
                let names = it.options.iter().map(|it| it.name.as_deref().map_or(0, str::len));
                names.map(|length| length.max(self.longest_label)).collect()
            }
            _ => class.members().iter().map(|it| it.name.len()).collect(),
        };
        let path = class.location().into_iter().flat_map(|it| &it.path).map(|name| name.len());
        names.into_iter().chain(path).map(|length| length as u64).sum()
    }
}

//! The limit for the commands that read the names in a class again at each of its uses.

use std::sync::Arc;

use ctf2_diagnostics::Finding;
use ctf2_model::Scope;
use ctf2_model::limits::MAX_REPEATED_NAME_BYTES;
use foldhash::HashMap;

use crate::limit::limit_exceeded;
use crate::resolved::{Class, Kind, Member, TraceClass};

/// What a command reads again at each use.
#[derive(Clone, Copy, PartialEq)]
pub enum Reread {
    /// The names in the classes that hold a location. It reads any other class once.
    ClassesWithLocations,
    /// The whole path of every field.
    Paths,
}

/// The refusal of `trace`, if a command would read too many bytes of its names.
pub fn refusal_of_long_names(trace: &TraceClass, reread: Reread) -> Option<Finding> {
    let mut count = NameBytes { reread, of_shared: HashMap::default(), longest_label: 0 };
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
    let what = "the names and labels are too long to be read at each use";
    let finding = limit_exceeded(what, "MAX_REPEATED_NAME_BYTES", MAX_REPEATED_NAME_BYTES);
    Some(finding.at(last.site).label("the limit is passed here").help("shorten the longest"))
}

struct NameBytes {
    reread: Reread,
    of_shared: HashMap<*const Class, u64>,
    /// Among the classes so far. An option, and the content of an optional, may take any label of
    /// its selector for a name.
    longest_label: usize,
}

impl NameBytes {
    fn of(&mut self, class: &Arc<Class>) -> u64 {
        if let Some(&known) = self.of_shared.get(&Arc::as_ptr(class)) {
            return known;
        }
        let all = self.own(class) + class.children().map(|it| self.of(it)).sum::<u64>();
        let bytes = if self.reread == Reread::Paths || class.has_location() { all } else { 0 };
        if Arc::strong_count(class) > 1 {
            self.of_shared.insert(Arc::as_ptr(class), bytes);
        }
        bytes
    }

    /// The bytes of the names in `class` itself, without those in its children.
    fn own(&mut self, class: &Class) -> u64 {
        let names: Vec<usize> = match &class.kind {
            Kind::Integer(it) => {
                let labels = Vec::from_iter(it.mappings.iter().map(|(name, _)| name.len()));
                self.longest_label = labels.iter().copied().fold(self.longest_label, usize::max);
                labels
            }
            Kind::BitMap(_, flags) => flags.iter().map(|(name, _)| name.len()).collect(),
            Kind::Blob(it) => it.media_type.iter().map(|it| it.len()).collect(),
            Kind::Optional(_) => vec![self.longest_label],
            Kind::Variant(it) => {
                let names = it.options.iter().map(|it| it.name.as_deref().map_or(0, str::len));
                names.map(|length| length.max(self.longest_label)).collect()
            }
            Kind::Structure(it) if self.reread == Reread::Paths => {
                let in_paths =
                    |it: &Member| it.name.len().saturating_mul(it.class.weight() as usize);
                it.members.iter().map(in_paths).collect()
            }
            _ => class.members().iter().map(|it| it.name.len()).collect(),
        };
        let path = class.location().into_iter().flat_map(|it| &it.path);
        let aliases = class.children().filter_map(|it| it.alias.as_ref());
        let others = path.chain(aliases).map(|name| name.len());
        names.into_iter().chain(others).map(|length| length as u64).sum()
    }
}

//! Finds the classes that `--stream` and `--event` name.

use ctf2::diagnostics::wording::{list, nearest, quoted};
use ctf2::resolved::{DataStreamClass, EventRecordClass, TraceClass};

/// Each event that is laid out repeats the header of its stream, so only so many are.
const MOST_MATCHES: usize = 16;

/// Which fields are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Summary,
    Packet,
    Records,
}

pub(super) struct Selection<'a> {
    pub(super) trace: &'a TraceClass,
    pub(super) streams: Vec<(&'a DataStreamClass, Vec<&'a EventRecordClass>)>,
    pub(super) detail: Detail,
    /// How many more events match.
    pub(super) omitted: usize,
}

impl<'a> Selection<'a> {
    /// The error says what exists instead.
    pub(super) fn new(
        trace: &'a TraceClass,
        stream: Option<u64>,
        event: Option<&str>,
    ) -> Result<Self, String> {
        let all = trace.data_stream_classes.iter();
        let chosen = all.clone().filter(|it| stream.is_none_or(|id| it.id.0 == id));
        let streams: Vec<_> =
            chosen.map(|it| (it, Vec::from_iter(&it.event_record_classes))).collect();
        if let Some(id) = stream.filter(|_| streams.is_empty()) {
            let ids = Vec::from_iter(all.map(|it| it.id.to_string()));
            let ids = list(ids.iter().map(String::as_str), "or");
            return Err(format!("no stream has the ID {id}; try {ids}"));
        }
        let detail = if stream.is_some() { Detail::Packet } else { Detail::Summary };
        let selection = Self { trace, streams, detail, omitted: 0 };
        match event {
            Some(wanted) => selection.narrowed(wanted),
            None => Ok(selection),
        }
    }

    /// A name comes before an ID, since an event may be called `7`.
    fn narrowed(mut self, wanted: &str) -> Result<Self, String> {
        let has_name = |it: &EventRecordClass| it.identity.name.as_deref() == Some(wanted);
        let id = if self.events().any(has_name) { None } else { parse_id(wanted) };
        let matches = |it: &EventRecordClass| has_name(it) || Some(it.id.0) == id;
        let count = self.events().filter(|it| matches(it)).count();
        if count == 0 {
            return Err(self.no_such_event(wanted));
        }
        let mut room = MOST_MATCHES;
        for (_, events) in &mut self.streams {
            events.retain(|it| matches(it));
            events.truncate(room);
            room -= events.len();
        }
        self.streams.retain(|(_, events)| !events.is_empty());
        Ok(Self { detail: Detail::Records, omitted: count.saturating_sub(MOST_MATCHES), ..self })
    }

    fn events(&self) -> impl Iterator<Item = &'a EventRecordClass> {
        self.streams.iter().flat_map(|(_, events)| events).copied()
    }

    fn no_such_event(&self, wanted: &str) -> String {
        let names = || self.events().filter_map(|it| it.identity.name.as_deref());
        // A suggestion tries only so many names, so those that start or end alike go first.
        let ends = |name: &str| (name.chars().next(), name.chars().next_back());
        let alike =
            names().filter(|it| it.len().abs_diff(wanted.len()) <= 2 && ends(it) == ends(wanted));
        let containing = || names().find(|it| !wanted.is_empty() && it.contains(wanted));
        let hint = match nearest(wanted, alike.chain(names())).or_else(containing) {
            Some(name) => format!("did you mean {}?", quoted(name)),
            None => "`ctf2 show --all` lists the events".to_owned(),
        };
        format!("no event has the name or ID {}; {hint}", quoted(wanted))
    }
}

fn parse_id(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

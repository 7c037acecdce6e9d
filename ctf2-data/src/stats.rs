//! How many events there are, how large, and how frequent.

use foldhash::HashMap;
use serde::Serialize;

use crate::decode::class_key;
use crate::dump::place_name;
use crate::merge::{Cursor, Merge, Step};
use crate::timelines::timelines;
use crate::{Error, Loss, Selection, Summary, Trace};

/// The figures of some events, as `ctf2 stats --format json` gives them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// By the name of the event, the most frequent first. Losses have no name, and are not here.
    pub events: Vec<Figures>,
    /// By data stream. Each has the name of its first file.
    pub streams: Vec<Figures>,
    /// By trace.
    pub traces: Vec<Figures>,
    /// Of all events.
    pub total: Figures,
}

/// The figures of one kind of event, one data stream or one trace.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Figures {
    /// What they are about. An event may have no name, and the total has none.
    pub name: Option<String>,
    /// The number of events.
    pub count: u64,
    /// The bytes that they take, with their headers but not those of packets.
    pub bytes: u64,
    /// The time from the first event to the last. For a kind of event it is that of the total, which
    /// leaves out the time between sessions.
    pub seconds: Option<f64>,
    /// Events a second, over that time.
    pub rate: Option<f64>,
    /// Events that the tracer dropped.
    pub discarded_events: u64,
    /// Packets that the sequence numbers pass over.
    pub lost_packets: u64,
    /// Bytes that were not read as events, because of a fault.
    pub unread_bytes: u64,
}

#[derive(Clone, Default)]
struct Counter {
    figures: Figures,
    bits: u64,
    /// The times of the first event and the last.
    span: Option<(i128, i128)>,
}

impl Counter {
    fn named(name: Option<String>) -> Self {
        Self { figures: Figures { name, ..Figures::default() }, ..Self::default() }
    }

    fn add_event(&mut self, bits: u64, ns: Option<i128>) {
        self.figures.count += 1;
        self.bits += bits;
        let widen =
            |ns: i128| self.span.map_or((ns, ns), |(first, last)| (first.min(ns), last.max(ns)));
        self.span = ns.map(widen).or(self.span);
    }

    fn add_loss(&mut self, loss: &Loss) {
        let figures = &mut self.figures;
        figures.discarded_events = figures.discarded_events.saturating_add(loss.events);
        figures.lost_packets = figures.lost_packets.saturating_add(loss.packets);
        figures.unread_bytes += loss.bytes;
    }

    fn over(self, ns: Option<i128>) -> Figures {
        let seconds = ns.map(|ns| ns as f64 / 1e9);
        let rate = seconds.filter(|&it| it > 0.0).map(|it| self.figures.count as f64 / it);
        Figures { bytes: self.bits.div_ceil(8), seconds, rate, ..self.figures }
    }

    fn over_own_span(self) -> Figures {
        let ns = self.span.map(|(first, last)| last - first);
        self.over(ns)
    }
}

pub(crate) fn stats(traces: &[Trace], selection: &Selection) -> Result<(Stats, Summary), Error> {
    let mut merge = Merge::of(traces, selection)?;
    let stream_name = |cursor: &Cursor| place_name(cursor, traces.len() > 1);
    let mut streams: Vec<_> =
        merge.cursors().iter().map(|it| Counter::named(Some(stream_name(it)))).collect();
    let mut by_trace: Vec<_> =
        traces.iter().map(|it| Counter::named(Some(it.name().into()))).collect();
    let (mut events, mut total) = (Vec::<Counter>::new(), Counter::default());
    let (mut by_class, mut by_name) = (HashMap::default(), HashMap::default());
    while let Some(step) = merge.advance()? {
        let Some(cursor) = merge.cursor() else { continue };
        let counters =
            [&mut streams[cursor.index], &mut by_trace[cursor.reader.trace_index], &mut total];
        if let Step::Loss(loss) = step {
            counters.into_iter().for_each(|counter| counter.add_loss(&loss));
            continue;
        }
        let (record, bits) = (merge.current().1, cursor.reader.record_bits());
        let (name, bits, ns) = (&record.class.identity.name, bits.end - bits.start, record.ns());
        let index = *by_class.entry(class_key(record.class)).or_insert_with(|| {
            *by_name.entry(name).or_insert_with(|| {
                events.push(Counter::named(name.clone()));
                events.len() - 1
            })
        });
        counters.into_iter().for_each(|counter| counter.add_event(bits, ns));
        events[index].add_event(bits, None);
    }
    let ns = covered(traces, &by_trace);
    let mut events: Vec<_> = events.into_iter().map(|it| it.over(ns)).collect();
    events.sort_by(|a, b| b.count.cmp(&a.count).then_with(|| a.name.cmp(&b.name)));
    let [streams, traces] =
        [streams, by_trace].map(|all| all.into_iter().map(Counter::over_own_span).collect());
    Ok((Stats { events, streams, traces, total: total.over(ns) }, merge.finish().summary()))
}

/// The nanoseconds during which some session was recorded. Its chunks share a UUID.
fn covered(traces: &[Trace], counters: &[Counter]) -> Option<i128> {
    let mut sessions = HashMap::default();
    for (index, (timeline, counter)) in timelines(traces).into_iter().zip(counters).enumerate() {
        let Some((first, last)) = counter.span else { continue };
        let session = traces[index].trace_class().uuid.ok_or(index);
        let (_, span) = sessions.entry(session).or_insert((timeline, (first, last)));
        *span = (span.0.min(first), span.1.max(last));
    }
    let mut spans = Vec::from_iter(sessions.into_values());
    spans.sort_unstable();
    let (mut sum, mut reached) = (0, None);
    for &(timeline, (first, last)) in &spans {
        let from =
            reached.filter(|&(line, _)| line == timeline).map_or(first, |(_, end)| first.max(end));
        sum += (last - from).max(0);
        reached = Some((timeline, last.max(from)));
    }
    (!spans.is_empty()).then_some(sum)
}

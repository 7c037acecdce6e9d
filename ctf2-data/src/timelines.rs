//! Which traces have clocks that can be compared.

use ctf2_diagnostics::wording::list;
use ctf2_model::{ClockOrigin, Uuid};
use foldhash::HashMap;

use crate::Trace;

/// What a trace has in common with those whose times can be compared with its own.
#[derive(PartialEq, Eq, Hash)]
enum TimeBase<'t> {
    Origin(&'t ClockOrigin),
    /// The namespace, the name and the UID of one clock (§5.7).
    Clock(Option<&'t str>, Option<&'t str>, &'t str),
    Session(Uuid),
    Own(usize),
}

/// The index of each trace's timeline, in the order of the traces. One with no clock has none.
pub(crate) fn timelines(traces: &[Trace]) -> Vec<Option<usize>> {
    let mut known = HashMap::default();
    let timeline = |(index, trace)| {
        let count = known.len();
        Some(*known.entry(time_base(trace, index)?).or_insert(count))
    };
    traces.iter().enumerate().map(timeline).collect()
}

fn time_base(trace: &Trace, index: usize) -> Option<TimeBase<'_>> {
    let class = trace.trace_class();
    let mut clocks =
        class.data_stream_classes.iter().filter_map(|it| it.default_clock_class.as_deref());
    let clock = clocks.next()?;
    let identity = |uid| TimeBase::Clock(clock.namespace.as_deref(), clock.name.as_deref(), uid);
    let shared = match &clock.origin {
        Some(origin) => {
            clocks.all(|it| it.origin == clock.origin).then_some(TimeBase::Origin(origin))
        }
        None => clock.uid.as_deref().filter(|_| clocks.all(|it| it.id == clock.id)).map(identity),
    };
    Some(shared.or(class.uuid.map(TimeBase::Session)).unwrap_or(TimeBase::Own(index)))
}

/// The note that names the first trace of each timeline, if there are several.
pub(crate) fn note(traces: &[Trace], timelines: &[Option<usize>]) -> Option<String> {
    let mut firsts = Vec::new();
    for (trace, timeline) in traces.iter().zip(timelines) {
        firsts.extend((*timeline == Some(firsts.len())).then(|| trace.name()));
    }
    (firsts.len() > 1).then(|| {
        format!("the clocks of {} have no origin in common, so their events are not merged, but come one trace after another", list(firsts, "and"))
    })
}

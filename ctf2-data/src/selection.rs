//! Which events to read.

use ctf2_diagnostics::wording::{nearest, quoted};
use ctf2_validate::resolved::EventRecordClass;
use wildmatch::WildMatch;

use crate::time_range::{Time, TimeRange};
use crate::{Error, Moment, Trace};

/// Which events to read. At first it has them all.
///
/// ```
/// # use ctf2_data::Selection;
/// let switches = Selection::new().begin("+1s".parse()?).event("sched_*").limit(100);
/// # Ok::<(), ctf2_data::ParseMomentError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Selection {
    pub(crate) range: TimeRange,
    pub(crate) names: Vec<String>,
    pub(crate) limit: Option<u64>,
}

impl Selection {
    /// Every event.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out the events before `moment`, and those with no time.
    pub fn begin(mut self, moment: Moment) -> Self {
        self.range.begin = Some(moment);
        self
    }

    /// Leaves out the events after `moment`, and those with no time.
    pub fn end(mut self, moment: Moment) -> Self {
        self.range.end = Some(moment);
        self
    }

    /// Keeps only the events whose name fits this pattern, or one that another call gives. In a
    /// pattern, `*` stands for any text and `?` for one character. A class that has no name goes by
    /// its [title](EventRecordClass::title).
    pub fn event(mut self, pattern: impl Into<String>) -> Self {
        self.names.push(pattern.into());
        self
    }

    /// Stops after `count` events.
    pub fn limit(self, count: u64) -> Self {
        Self { limit: Some(count), ..self }
    }

    /// Refuses a window of time that can hold no event of `traces`.
    pub(crate) fn refuse_unfit(&self, traces: &[Trace]) -> Result<(), Error> {
        let mut classes = traces.iter().flat_map(|it| &it.trace_class().data_stream_classes);
        let why = if self.range.is_reversed() {
            "`begin` is later than `end`"
        } else if !self.range.is_all() && classes.all(|it| it.default_clock_class.is_none()) {
            "`begin` and `end` need a clock, and this trace has none"
        } else {
            return Ok(());
        };
        Err(Error::Unsuitable(why.into()))
    }

    pub(crate) fn has_every_class(&self) -> bool {
        self.names.is_empty()
    }

    pub(crate) fn has_class(&self, class: &EventRecordClass) -> bool {
        let fits = |pattern: &String| WildMatch::new(pattern).matches(&class.title());
        self.has_every_class() || self.names.iter().any(fits)
    }

    /// A note for each pattern that no event record class of `traces` fits.
    pub(crate) fn idle_patterns(&self, traces: &[Trace]) -> Vec<String> {
        if self.has_every_class() {
            return Vec::new();
        }
        let streams = traces.iter().flat_map(|it| &it.trace_class().data_stream_classes);
        let classes = streams.flat_map(|it| &it.event_record_classes);
        let titles: Vec<_> = classes.map(EventRecordClass::title).collect();
        let note = |pattern: &String| unmatched("event", pattern, || titles.iter().map(|it| &**it));
        self.names.iter().filter_map(note).collect()
    }

    /// A note for each count of cycles that is far past the `last` event, but near it as nanoseconds.
    pub(crate) fn mistaken_units(&self, last: Time) -> impl Iterator<Item = String> {
        [self.range.begin, self.range.end].into_iter().filter_map(move |moment| {
            let Moment::Cycles(number) = moment? else { return None };
            let fits = (last.ns / 16..=2 * last.ns).contains(&number.into());
            let is_far = number / 2 > last.cycles && last.ns / 2 > last.cycles.into();
            (fits && is_far).then(|| {
                format!("{number} was taken for cycles, and the last event is at {}: for nanoseconds, write `{number}ns`", last.cycles)
            })
        })
    }
}

/// The complaint that none of the `names` of some `noun` fits `pattern`, if none does.
pub(crate) fn unmatched<'a, Names: Iterator<Item = &'a str>>(
    noun: &str,
    pattern: &str,
    names: impl Fn() -> Names,
) -> Option<String> {
    let matcher = WildMatch::new(pattern);
    if names().any(|name| matcher.matches(name)) {
        return None;
    }
    let meant = names().find(|name| name.ends_with(pattern)).or_else(|| nearest(pattern, names()));
    let hint = meant.map(|it| format!("; did you mean {}?", quoted(it))).unwrap_or_default();
    Some(format!("no {noun} in the metadata is called {}{hint}", quoted(pattern)))
}

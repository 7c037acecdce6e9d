//! Compares clock classes.

use ctf2_diagnostics::wording::{counted, quoted};
use ctf2_model::ClockOrigin;
use ctf2_validate::resolved::{ClockClass, DataStreamClass, TraceClass};
use foldhash::{HashMap, HashSet};

use super::annotations::{self, cosmetic};
use super::log::{Log, Owner};
use super::note::Note;
use super::pairing::{Key, pair_by};
use super::{Impact, Sides};

pub(super) struct Clocks<'a> {
    traces: Sides<&'a TraceClass>,
    titles: Sides<HashSet<&'a str>>,
    /// The notes on each pair of default clocks, by their IDs.
    compared: HashMap<Sides<&'a str>, Vec<Note>>,
}

impl<'a> Clocks<'a> {
    pub(super) fn new(traces: Sides<&'a TraceClass>) -> Self {
        let titles = traces.map(|it| it.clock_classes.iter().map(|it| title(it)).collect());
        Self { traces, titles, compared: HashMap::default() }
    }

    /// Compares the default clocks of two streams.
    pub(super) fn compare_defaults(
        &mut self,
        streams: Sides<&'a DataStreamClass>,
        log: &mut Log<'a>,
    ) {
        let clocks = streams.map(|it| it.default_clock_class.as_deref());
        let consequence = match (clocks.old, clocks.new) {
            (None, None) => return,
            (None, Some(_)) => "old events are given times",
            (Some(_), None) => "old events lose their times",
            (Some(old), Some(new)) if self.is_another(Sides { old, new }) => {
                "old times are read as those of another clock"
            }
            (Some(old), Some(new)) => {
                let clocks = Sides { old, new };
                let notes = self.compared.entry(clocks.map(|it| &*it.id));
                let notes = notes.or_insert_with(|| compare(clocks)).clone();
                return log.add_all(notes, clocks.map(|it| it.site));
            }
        };
        let message = annotations::transition("the clock", clocks.map(|it| it.map(title)));
        let note = Note::breaking("clock-changed", message, consequence);
        log.add(note.property("default-clock-class-id"), streams.map(|it| it.site));
    }

    /// Compares what the dialects of two streams keep of the clock from one packet to the next.
    pub(super) fn compare_restarts(&self, streams: Sides<&DataStreamClass>, log: &mut Log<'a>) {
        let dialects = self.traces.map(|it| it.dialect);
        // Within one dialect, restarts change only with a field or a clock, reported elsewhere.
        if !dialects.differ() || streams.map(|it| it.default_clock_class.as_ref()).both().is_none()
        {
            return;
        }
        let sides = self.traces.zip(streams);
        let runs_on = sides.map(|(trace, stream)| stream.clock_runs_on(trace.dialect));
        let (trace, stream) = if runs_on.old { sides.old } else { sides.new };
        if !runs_on.differ() || !stream.times_depend_on_earlier_packets(trace, trace.dialect) {
            return;
        }
        let Sides { old, new } = runs_on.zip(dialects).map(|(runs_on, dialect)| {
            let verb =
                if runs_on { "runs on from packet to packet" } else { "restarts in each packet" };
            format!("{verb} in {dialect}")
        });
        let direction = if runs_on.old { "earlier" } else { "later" };
        let consequence = format!("old times after the first packet can read {direction}");
        let message = format!("the clock {old}, but {new}");
        let note = Note::breaking("clock-restart-changed", message, consequence);
        log.add(note, streams.map(|it| it.site));
    }

    /// Compares the clocks not yet compared as a stream's default. Changes to them are harmless.
    pub(super) fn compare_others(self, log: &mut Log<'a>) {
        log.owner = Owner::Nothing;
        let done = Sides {
            old: self.compared.keys().map(|ids| ids.old).collect::<HashSet<_>>(),
            new: self.compared.keys().map(|ids| ids.new).collect(),
        };
        let Sides { old, new } = self.traces.zip(done).map(|(trace, done)| {
            let clocks = trace.clock_classes.iter().map(|it| &**it);
            Vec::from_iter(clocks.filter(|it| !done.contains(&*it.id)))
        });
        let keys = Sides { old: &old, new: &new }.map(|clocks| {
            Vec::from_iter(clocks.iter().map(|it| Key { name: Some(title(it)), ..Key::default() }))
        });
        let mut partners = Sides { old: vec![None; old.len()], new: vec![None; new.len()] };
        pair_by(&keys, &mut partners, |it| it.name);
        for (old, partner) in old.into_iter().zip(partners.old) {
            if let Some(new) = partner.map(|at| new[at]) {
                let notes = compare(Sides { old, new }).into_iter().map(Note::harmless);
                log.add_all(notes, Sides { old: old.site, new: new.site });
            } else {
                let message = format!("clock {} is removed", quoted(title(old)));
                let note = Note::new(Impact::Cosmetic, "clock-removed", message);
                log.add_at(note, Sides { old: Some(old.site), new: None });
            }
        }
        for (new, _) in new.into_iter().zip(partners.new).filter(|(_, partner)| partner.is_none()) {
            let message = format!("clock {} is added", quoted(title(new)));
            let note = Note::new(Impact::Compatible, "clock-added", message);
            log.add_at(note, Sides { old: None, new: Some(new.site) });
        }
    }

    /// Whether these are two clocks, not one renamed: either name also exists on the other side.
    fn is_another(&self, clocks: Sides<&ClockClass>) -> bool {
        let Sides { old, new } = clocks.map(title);
        old != new && (self.titles.new.contains(old) || self.titles.old.contains(new))
    }
}

fn title(clock: &ClockClass) -> &str {
    clock.name.as_deref().unwrap_or(&clock.id)
}

fn compare(clocks: Sides<&ClockClass>) -> Vec<Note> {
    let of = |what: &str| format!("the {what} of clock {}", quoted(title(clocks.old)));
    let text = |code, key: &'static str, get: fn(&ClockClass) -> Option<String>| {
        Some(cosmetic(code, &of(key), clocks.map(get))?.property(key))
    };
    let names = clocks.map(|it| it.name.as_deref());
    let notes = [
        frequency(clocks, &of("frequency")),
        offset(clocks, &of("offset")),
        origin(clocks, &of("origin")),
        annotations::name("clock-renamed", "the name of a clock", names),
        text("identity-changed", "namespace", |it| it.namespace.clone()),
        text("identity-changed", "uid", |it| it.uid.clone()),
        text("description-changed", "description", |it| it.description.clone()),
        text("description-changed", "precision", |it| Some(it.precision?.to_string())),
        text("description-changed", "accuracy", |it| Some(it.accuracy?.to_string())),
        annotations::attributes("the clock's", clocks.map(|it| &it.attributes)),
    ];
    notes.into_iter().flatten().collect()
}

fn frequency(clocks: Sides<&ClockClass>, what: &str) -> Option<Note> {
    let hertz = clocks.map(|it| it.frequency);
    let message = hertz.differ().then(|| format!("{what} changes {hertz} Hz"))?;
    let consequence =
        format!("an old second reads as {}", seconds(hertz.old as f64 / hertz.new as f64));
    Some(Note::breaking("clock-frequency-changed", message, consequence).property("frequency"))
}

fn offset(clocks: Sides<&ClockClass>, what: &str) -> Option<Note> {
    let Sides { old, new } = clocks.map(|it| {
        let offset = it.offset_from_origin;
        (offset.seconds.get(), u128::from(offset.cycles), u128::from(it.frequency))
    });
    // Equal cycles at another frequency are no new offset: the frequency change is reported.
    if old.0 == new.0 && (old.1 == new.1 || old.1 * new.2 == new.1 * old.2) {
        return None;
    }
    let shift =
        (new.0 - old.0) as f64 + (new.1 as f64 / new.2 as f64 - old.1 as f64 / old.2 as f64);
    let direction = if shift < 0.0 { "earlier" } else { "later" };
    let offsets = Sides { old, new }
        .map(|(seconds, cycles, _)| format!("{seconds} s + {}", counted(cycles, "cycle")));
    let consequence = format!("every old time reads {} {direction}", seconds(shift.abs()));
    let note =
        Note::breaking("clock-offset-changed", format!("{what} changes {offsets}"), consequence);
    Some(note.property("offset-from-origin"))
}

fn origin(clocks: Sides<&ClockClass>, what: &str) -> Option<Note> {
    let origins = clocks.map(|it| it.origin.as_ref());
    let words = origins.differ().then_some(origins)?.map(|origin| match origin {
        Some(ClockOrigin::UnixEpoch) => "the Unix epoch".to_owned(),
        Some(ClockOrigin::Custom(it)) => {
            let namespace = it.namespace.as_deref().map(|it| format!("namespace {}, ", quoted(it)));
            let (name, uid) = (quoted(&it.name), quoted(&it.uid));
            format!("{name} ({}uid {uid})", namespace.unwrap_or_default())
        }
        _ => "an unknown moment".to_owned(),
    });
    let consequence = format!("old times count from {}", words.new);
    let note =
        Note::breaking("clock-origin-changed", format!("{what} changes {words}"), consequence);
    Some(note.property("origin"))
}

/// A duration, to the nanosecond.
fn seconds(seconds: f64) -> String {
    match format!("{seconds:.9}").trim_end_matches('0').trim_end_matches('.') {
        "0" => "under 1 ns".to_owned(),
        digits => format!("{digits} s"),
    }
}

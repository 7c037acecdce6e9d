//! The chosen event records and the losses of all files, in time order.

mod cursor;
mod plan;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Instant;

use foldhash::HashMap;

pub(crate) use self::cursor::{ByPacket, Cursor};
pub(crate) use self::plan::{Chain, plan};
use crate::data_streams::Arrangement;
use crate::decode::{Record, class_key};
use crate::file::{PATIENCE, POLL};
use crate::reader::{Reader, is_pending};
use crate::summary::Tally;
use crate::time_range::Time;
use crate::{Error, Loss, Selection, Trace};

/// What a merge has come to.
pub(crate) enum Step<'t> {
    /// [`Merge::record`] has it.
    Record,
    Loss(Box<Loss<'t>>),
    /// Nothing yet: a live file is silent, or many records in a row were not chosen. It is the time
    /// to flush any output.
    Pause,
}

/// After so many records that are not chosen, a cursor stalls, so that the caller gets a pause.
const MOST_PASSED_OVER: usize = 1 << 14;

/// Where a cursor is in the order. What has no timeline or no time comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    timeline: u32,
    ns: i128,
    cursor: u32,
}

impl Key {
    #[inline]
    fn new(cursor: &Cursor, ns: Option<i128>) -> Self {
        let timeline = cursor.timeline.map_or(0, |it| it as u32 + 1);
        Self { timeline, ns: ns.unwrap_or(i128::MIN), cursor: cursor.index as u32 }
    }
}

pub(crate) struct Merge<'t> {
    cursors: Vec<Cursor<'t>>,
    waiting: BinaryHeap<Reverse<Key>>,
    /// The cursor whose step was given last.
    current: Option<usize>,
    /// The cursors that are at nothing: at first all, and later those that wait for a live file or
    /// have passed over many records.
    stalled: Vec<usize>,
    polled: Instant,
    has_paused: bool,
    selection: Selection,
    /// How many more records may be given.
    left: u64,
    /// Whether the selection has each class that has been met, by its key.
    chosen: HashMap<usize, bool>,
    /// The latest time that was decoded, if there is a range.
    latest: Option<Time>,
    pub(crate) tally: Tally<'t>,
}

impl<'t> Merge<'t> {
    pub(crate) fn of(traces: &'t [Trace], selection: &Selection) -> Result<Self, Error> {
        let (chains, tally) = plan(traces, selection, Arrangement::WithoutRepeats)?;
        Ok(Self::new(chains, selection.clone(), tally))
    }

    /// The chains have the range; `selection` gives the names and the limit.
    pub(crate) fn new(chains: Vec<Chain<'t>>, selection: Selection, tally: Tally<'t>) -> Self {
        let (window, stalled) = (Reader::shared_window(chains.len()), (0..chains.len()).collect());
        let cursors =
            chains.into_iter().enumerate().map(|(index, it)| Cursor::new(index, it, window));
        Self {
            cursors: cursors.collect(),
            waiting: BinaryHeap::new(),
            current: None,
            stalled,
            polled: Instant::now(),
            has_paused: false,
            left: selection.limit.unwrap_or(u64::MAX),
            selection,
            chosen: HashMap::default(),
            latest: None,
            tally,
        }
    }

    /// Turns off progress reports, for a pass that only prepares another.
    pub(crate) fn without_progress(mut self) -> Self {
        self.cursors = self.cursors.into_iter().map(Cursor::without_progress).collect();
        self
    }

    /// Moves on, unless the end or the limit has come.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Result<Option<Step<'t>>, Error> {
        let last = self.current.take();
        if self.left == 0 {
            return Ok(None);
        }
        let mut key = match last {
            Some(index) => self.step(index)?,
            None => None,
        };
        if !self.stalled.is_empty() {
            self.waiting.extend(key.take().map(Reverse));
            if self.wake()? {
                return Ok(Some(Step::Pause));
            }
        }
        let earliest = match key {
            None => self.waiting.pop().map(|it| it.0),
            Some(key) => match self.waiting.peek_mut() {
                Some(mut first) if first.0 < key => Some(std::mem::replace(&mut first.0, key)),
                _ => Some(key),
            },
        };
        self.current = earliest.map(|key| key.cursor as usize);
        let Some(cursor) = self.current.map(|index| &self.cursors[index]) else { return Ok(None) };
        Ok(Some(match cursor.loss {
            Some(lost) => Step::Loss(lost.told(&cursor.reader).into()),
            None => {
                self.left -= 1;
                Step::Record
            }
        }))
    }

    pub(crate) fn cursors(&self) -> &[Cursor<'t>] {
        &self.cursors
    }

    /// The cursor of the last step.
    #[inline]
    pub(crate) fn cursor(&self) -> Option<&Cursor<'t>> {
        Some(&self.cursors[self.current?])
    }

    #[inline]
    pub(crate) fn record(&self) -> Option<Record<'_, 't>> {
        self.cursor()?.reader.record()
    }

    /// The record of the last step, with its cursor.
    #[inline]
    pub(crate) fn current(&self) -> (&Cursor<'t>, Record<'_, 't>) {
        self.cursor().zip(self.record()).expect("the last step was a record")
    }

    /// Brings into the tally what the readers still hold, as they do when the limit has come.
    pub(crate) fn close(&mut self) {
        for Cursor { reader, .. } in &mut self.cursors {
            reader.findings.close(reader.file);
            self.tally.add(reader);
        }
    }

    /// All that was found and counted.
    pub(crate) fn finish(mut self) -> Tally<'t> {
        self.close();
        if let Some(latest) = self.latest.filter(|_| self.left > 0) {
            self.tally.notes.extend(self.selection.mistaken_units(latest));
        }
        self.tally
    }

    /// Tries the stalled cursors, and says whether to pause. A live file that has only just fallen
    /// silent may be about to send an earlier event, so it holds up the others for a moment.
    #[cold]
    fn wake(&mut self) -> Result<bool, Error> {
        if !self.must_wait() && self.polled.elapsed() < POLL {
            return Ok(false);
        }
        let stalled = std::mem::take(&mut self.stalled);
        for &index in &stalled {
            if self.has_paused {
                let reader = &self.cursors[index].reader;
                reader.file.wait(reader.awaited.clone(), POLL / stalled.len() as u32)?;
            }
            let key = self.step(index)?;
            self.waiting.extend(key.map(Reverse));
        }
        (self.polled, self.has_paused) = (Instant::now(), self.must_wait());
        Ok(self.has_paused)
    }

    /// Whether a stalled cursor may yet have the earliest event. One that is not silent has only
    /// paused in its search, and always may.
    fn must_wait(&self) -> bool {
        let is_recent = |&index: &usize| {
            self.cursors[index].silent_since.is_none_or(|it| it.elapsed() < PATIENCE)
        };
        !self.stalled.is_empty() && (self.waiting.is_empty() || self.stalled.iter().any(is_recent))
    }

    /// Moves a cursor to its next loss or chosen record, and gives its place in the order.
    #[inline(always)]
    fn step(&mut self, index: usize) -> Result<Option<Key>, Error> {
        let is_alone = self.cursors.len() == 1;
        let cursor = &mut self.cursors[index];
        if cursor.range.is_all() && self.selection.has_every_class() && cursor.advance_by_shortcut()
        {
            let record = cursor.reader.record().filter(|_| !is_alone);
            return Ok(Some(Key::new(cursor, record.and_then(|it| it.ns()))));
        }
        self.search(index)
    }

    /// As [`step`](Self::step), past new packets, faults and the records that are not chosen.
    #[inline(never)]
    fn search(&mut self, index: usize) -> Result<Option<Key>, Error> {
        let is_alone = self.cursors.len() == 1;
        let cursor = &mut self.cursors[index];
        for _ in 0..MOST_PASSED_OVER {
            match cursor.advance(&mut self.tally) {
                Ok(true) => cursor.silent_since = None,
                Ok(false) => return Ok(None),
                Err(error) if is_pending(&error) => {
                    cursor.silent_since.get_or_insert_with(Instant::now);
                    self.stalled.push(index);
                    return Ok(None);
                }
                Err(error) => return Err(error),
            }
            if let Some(lost) = cursor.loss {
                let Loss { begin_ns, end_ns, .. } = lost.told(&cursor.reader);
                return Ok(Some(Key::new(cursor, begin_ns.or(end_ns))));
            }
            let Some(record) = cursor.reader.record() else { continue };
            if !cursor.range.is_all() {
                let time = Time::of(&record);
                self.latest = self.latest.max(time);
                let clock = record.stream.class.default_clock_class.as_ref().zip(time);
                // A live file has no end to read on to.
                if record.file.is_live()
                    && clock.is_some_and(|(clock, it)| cursor.range.ends_before(clock, it.cycles))
                {
                    return Ok(None);
                }
            }
            let mut is_chosen = || {
                *self
                    .chosen
                    .entry(class_key(record.class))
                    .or_insert_with(|| self.selection.has_class(record.class))
            };
            if cursor.range.holds(&record) && (self.selection.has_every_class() || is_chosen()) {
                return Ok(Some(Key::new(cursor, if is_alone { None } else { record.ns() })));
            }
        }
        self.stalled.push(index);
        Ok(None)
    }
}

//! The event records of all files, in time order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::check::Tally;
use crate::decode::Record;
use crate::file::Part;
use crate::reader::{Continuity, Item, Reader};
use crate::time_range::TimeRange;
use crate::{Error, Trace};

pub(crate) struct Merge<'t> {
    cursors: Vec<Cursor<'t>>,
    /// The time of each waiting cursor's record, and the cursor's index. Untimed records come first.
    waiting: BinaryHeap<Reverse<(Option<i128>, usize)>>,
    /// The cursor whose record was given last.
    current: Option<usize>,
    started: usize,
    range: TimeRange,
    pub(crate) tally: Tally,
}

struct Cursor<'t> {
    reader: Reader<'t>,
    /// The parts to go on with, the next one last.
    later: Vec<Part<'t>>,
    window: u64,
}

impl<'t> Merge<'t> {
    /// Each part has its own cursor where it can, so that even files that overlap come in order.
    pub(crate) fn new(trace: &'t Trace, range: TimeRange) -> Result<Self, Error> {
        let streams = trace.data_streams()?;
        let window = Reader::shared_window(streams.iter().map(|it| it.parts.len()).sum());
        let mut cursors = Vec::new();
        for stream in &streams {
            let together = if stream.clock_runs_on { stream.parts.len() } else { 1 };
            for (index, parts) in stream.parts.chunks(together).enumerate() {
                let continuity =
                    if index == 0 { Continuity::default() } else { Continuity::midway() };
                let reader = Reader::new(trace, &parts[0], continuity).with_window(window);
                let later = parts[1..].iter().rev().cloned().collect();
                cursors.push(Cursor { reader, later, window });
            }
        }
        let tally = Tally::new(trace, streams.len());
        Ok(Self { cursors, waiting: BinaryHeap::new(), current: None, started: 0, range, tally })
    }

    /// Moves to the next record, if there is one.
    pub(crate) fn advance(&mut self) -> Result<(), Error> {
        while self.started < self.cursors.len() {
            self.started += 1;
            let key = self.step(self.started - 1)?;
            self.waiting.extend(key.map(Reverse));
        }
        let key = match self.current.take() {
            Some(index) => self.step(index)?,
            None => None,
        };
        let earliest = match key {
            None => self.waiting.pop().map(|it| it.0),
            Some(key) => match self.waiting.peek_mut() {
                Some(mut first) if first.0 < key => Some(std::mem::replace(&mut first.0, key)),
                _ => Some(key),
            },
        };
        self.current = earliest.map(|(_, index)| index);
        Ok(())
    }

    pub(crate) fn record(&self) -> Option<Record<'_, 't>> {
        self.cursors[self.current?].reader.record()
    }

    /// Moves a cursor to its next record in the range, and gives its place in the order.
    fn step(&mut self, index: usize) -> Result<Option<(Option<i128>, usize)>, Error> {
        let is_alone = self.cursors.len() == 1 && self.range.is_all();
        let Cursor { reader, later, window } = &mut self.cursors[index];
        loop {
            let item = reader.next()?;
            if item.is_none() || !reader.findings.is_empty() {
                self.tally.add(reader);
            }
            match item {
                Some(Item::Packet) if reader.packet.is_some_and(|it| self.range.excludes(&it)) => {
                    reader.skip_packet();
                }
                // With one cursor and no range, there is no need to know the time.
                Some(Item::Record) if is_alone => return Ok(Some((None, index))),
                Some(_) => {
                    if let Some(record) = reader.record().filter(|it| self.range.holds(it)) {
                        return Ok(Some((record.ns(), index)));
                    }
                }
                None => {
                    let Some(part) = later.pop() else { return Ok(None) };
                    *reader =
                        Reader::new(reader.trace, &part, reader.continuity).with_window(*window);
                }
            }
        }
    }
}

//! The place of a merge in one chain.

use std::time::Instant;

use ctf2_model::Scope;
use ctf2_validate::resolved::Member;

use super::Chain;
use crate::data_streams::Part;
use crate::decode::{Tape, declared};
use crate::loss::Lost;
use crate::reader::{Continuity, Item, Reader};
use crate::summary::Tally;
use crate::time_range::TimeRange;
use crate::{Error, Value};

pub(crate) struct Cursor<'t> {
    /// Its index among the chains of the merge.
    pub(crate) index: usize,
    pub(crate) timeline: Option<usize>,
    pub(crate) range: TimeRange,
    pub(crate) reader: Reader<'t>,
    /// How many packets it has opened, so that a writer can tell a new one.
    pub(crate) packets: u64,
    /// The header and the context of the current packet, as on a tape.
    packet_words: Vec<u64>,
    packet_bytes: Vec<u8>,
    /// The members of the context that have no role, each with the index of its first word.
    plain_members: Vec<(&'t Member, usize)>,
    /// The parts to go on with, the next one last.
    later: Vec<Part<'t>>,
    window: u64,
    reports_progress: bool,
    /// The loss that it is at. If the reader is at a record, that comes next.
    pub(super) loss: Option<Lost>,
    holds_record: bool,
    /// Since when it has waited for a live file.
    pub(super) silent_since: Option<Instant>,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(index: usize, chain: Chain<'t>, window: u64) -> Self {
        let Chain { parts, is_midway, timeline, range } = chain;
        let continuity = if is_midway { Continuity::midway() } else { Continuity::default() };
        Self {
            index,
            timeline,
            range,
            reader: Reader::new(&parts[0], continuity).with_window(window).within(range),
            packets: 0,
            packet_words: Vec::new(),
            packet_bytes: Vec::new(),
            plain_members: Vec::new(),
            later: parts[1..].iter().rev().cloned().collect(),
            window,
            reports_progress: true,
            loss: None,
            holds_record: false,
            silent_since: None,
        }
    }

    pub(super) fn without_progress(self) -> Self {
        Self { reader: self.reader.without_progress(), reports_progress: false, ..self }
    }

    /// Moves from one record to the next if the shortcut takes that, and says whether it did.
    #[inline]
    pub(super) fn advance_by_shortcut(&mut self) -> bool {
        self.loss.is_none() && self.reader.next_by_shortcut().is_some()
    }

    /// Moves to the next loss or record, in the range or not. Returns false at the end.
    #[inline]
    pub(super) fn advance(&mut self, tally: &mut Tally) -> Result<bool, Error> {
        self.loss = None;
        if std::mem::take(&mut self.holds_record) {
            return Ok(true);
        }
        loop {
            let item = self.reader.next()?;
            if item.is_none() || !self.reader.findings.is_empty() {
                tally.add(&mut self.reader);
            }
            if item == Some(Item::Packet) {
                self.enter_packet()?;
            }
            if self.reader.lost.is_some() && self.take_loss(item) {
                return Ok(true);
            }
            match item {
                Some(Item::Record) => return Ok(true),
                Some(Item::Packet) => {}
                None if self.enter_next_part() => {}
                None => return Ok(false),
            }
        }
    }

    fn enter_packet(&mut self) -> Result<(), Error> {
        let Tape { words, bytes, .. } = self.reader.tape();
        words.clone_into(&mut self.packet_words);
        bytes[..self.reader.machine.position.div_ceil(8) as usize]
            .clone_into(&mut self.packet_bytes);
        self.find_plain_members();
        self.packets += 1;
        if self.reader.is_ruled_out()? {
            self.reader.skip_packet();
        }
        Ok(())
    }

    /// Takes the loss before `item`, and says whether it lies in the range.
    #[cold]
    fn take_loss(&mut self, item: Option<Item>) -> bool {
        let Some(mut lost) = self.reader.lost.take() else { return false };
        let time = match item {
            Some(Item::Record) => self.reader.record().and_then(|it| it.cycles),
            // Discarded events may be missing from anywhere in this packet.
            _ => self.reader.packet.filter(|_| lost.events == 0).and_then(|it| it.begin),
        };
        lost.end = lost.end.or(time);
        self.loss = self.reader.stream.is_none_or(|it| lost.meets(&self.range, it)).then_some(lost);
        self.holds_record = self.loss.is_some() && item == Some(Item::Record);
        self.loss.is_some()
    }

    fn enter_next_part(&mut self) -> bool {
        let Some(part) = self.later.pop() else { return false };
        let reader =
            Reader::new(&part, self.reader.continuity).with_window(self.window).within(self.range);
        self.reader = if self.reports_progress { reader } else { reader.without_progress() };
        true
    }

    /// The fields of the header and the context of the current packet.
    pub(crate) fn packet_tape(&self) -> Tape<'_> {
        Tape::new(&self.packet_words, &self.packet_bytes)
    }

    /// The members of the packet's context that have no role, each with a tape that starts at it.
    #[inline]
    pub(crate) fn packet_context(&self) -> impl Iterator<Item = (&'t Member, Tape<'_>)> {
        let tape = |start: usize| Tape::new(&self.packet_words[start..], &self.packet_bytes);
        self.plain_members.iter().map(move |&(member, start)| (member, tape(start)))
    }

    /// The same members as a structure, if there are any.
    pub(crate) fn packet_context_value(&self) -> Option<Value> {
        let read = |(member, mut tape): (&Member, Tape)| {
            (member.name.clone(), Value::read(&mut tape, &member.class))
        };
        let members: Vec<_> = self.packet_context().map(read).collect();
        (!members.is_empty()).then_some(Value::Structure(members))
    }

    fn find_plain_members(&mut self) {
        let mut tape = Tape::new(&self.packet_words, &self.packet_bytes);
        self.plain_members.clear();
        for (scope, root) in self.reader.packet_scopes() {
            for member in declared(root.members()) {
                if scope == Scope::PacketContext && !member.class.has_any_role() {
                    self.plain_members.push((member, self.packet_words.len() - tape.words.len()));
                }
                tape.skip(&member.class);
            }
        }
    }
}

/// What a writer has worked out for the current packet of each cursor.
#[derive(Default)]
pub(crate) struct ByPacket<T>(Vec<(u64, T)>);

impl<T: Default> ByPacket<T> {
    #[inline]
    pub(crate) fn get(&mut self, cursor: &Cursor, work_out: impl FnOnce() -> T) -> &T {
        if self.0.len() <= cursor.index {
            self.0.resize_with(cursor.index + 1, Default::default);
        }
        let entry = &mut self.0[cursor.index];
        if entry.0 != cursor.packets {
            *entry = (cursor.packets, work_out());
        }
        &entry.1
    }
}

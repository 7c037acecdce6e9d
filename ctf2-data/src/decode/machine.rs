//! Runs plans on bytes.
//!
//! The forced inlining here and in `fields` saves over a tenth of the work on LTTng traces.

use ctf2_model::ByteOrder;

use super::classes::Stream;
use super::plan::{Plan, Step};
use crate::bits;
use crate::roles::Roles;

/// The part of a packet that is in memory. Positions are in bits from the start of the packet.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) bytes: &'a [u8],
    /// The position of the first byte.
    pub(crate) base: u64,
    /// The position past which nothing is read: the end of the bytes, or of the packet's content.
    pub(crate) limit: u64,
}

impl<'a> View<'a> {
    /// The end of `length` bits at `position`, if they are in view.
    #[inline]
    pub(super) fn reach(&self, position: u64, length: u64) -> Result<u64, Stop> {
        let end = position.saturating_add(length);
        if end <= self.limit { Ok(end) } else { Err(Stop::Short(end)) }
    }

    #[inline]
    pub(crate) fn holds(&self, position: u64) -> bool {
        (self.base..self.limit).contains(&position)
    }

    #[inline]
    pub(super) fn index(&self, position: u64) -> usize {
        ((position - self.base) / 8) as usize
    }

    /// The same bytes, with positions that count from `shift` bits further on.
    pub(crate) fn shifted(self, shift: u64) -> Self {
        let bytes = &self.bytes[(shift.saturating_sub(self.base) / 8) as usize..];
        Self { bytes, base: self.base.saturating_sub(shift), limit: self.limit - shift }
    }

    /// The bytes from the one that holds `start` up to `end`.
    #[inline]
    pub(crate) fn between(&self, start: u64, end: u64) -> &'a [u8] {
        &self.bytes[self.index(start)..self.index(end)]
    }
}

/// Why a plan did not run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The plan needs the bits up to this position, which are not in view.
    Short(u64),
    UnknownEventId(u64),
    NoBits,
    ByteOrderChange,
    PartialCodeUnit,
    UnsignedSelector(u64),
    SignedSelector(i64),
    AbsentTarget,
    NegativeLength(i64),
    TooWide,
    /// Another field of a union does not end with the kept one. Only a plan that skims stops for this.
    UnionEndsApart,
    /// A string is ill-formed. Only a plan that skims stops for this.
    IllFormed,
    TooManyEmptyFields,
    TooManyFields,
    TooManyBytes,
}

/// All that must be put back to decode a record again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    pub(crate) position: u64,
    pub(crate) clock: u64,
    byte_order: Option<ByteOrder>,
}

impl Mark {
    /// At the start of a byte, the byte order of the field before does not matter.
    #[inline]
    pub(crate) fn at_byte(position: u64, clock: u64) -> Self {
        Self { position, clock, byte_order: None }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Machine {
    pub(crate) position: u64,
    pub(crate) roles: Roles,
    pub(crate) tape: Vec<u64>,
    /// The index of the current record's class, once its header is read.
    pub(crate) event: Option<usize>,
    /// The position of the field at which a plan that keeps stopped.
    pub(crate) stopped_at: u64,
    /// The first fault that decoding can go on past, the length of the tape before it, and its position.
    pub(crate) flaw: Option<(Stop, usize, u64)>,
    pub(crate) uuid: Option<[u8; 16]>,
    /// The byte order of the last field that may have ended inside a byte.
    pub(super) byte_order: Option<ByteOrder>,
    pub(crate) header_words: usize,
    pub(super) slots: Vec<Option<u64>>,
    pub(super) empty_fields: u64,
}

impl Machine {
    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark { position: self.position, clock: self.roles.clock, byte_order: self.byte_order }
    }

    /// Returns a copy for testing guesses about a fault.
    pub(crate) fn without_tape(&self) -> Self {
        Self { roles: self.roles.clone(), slots: self.slots.clone(), tape: Vec::new(), ..*self }
    }

    pub(crate) fn rewind(&mut self, mark: Mark) {
        (self.position, self.roles.clock) = (mark.position, mark.clock);
        self.byte_order = mark.byte_order;
    }

    /// Forgets the last record or packet header, and makes room for `slots` targets.
    #[inline]
    pub(crate) fn start(&mut self, slots: usize) {
        self.tape.clear();
        (self.event, self.flaw, self.empty_fields) = (None, None, 0);
        self.reserve(slots);
    }

    #[inline]
    fn reserve(&mut self, slots: usize) {
        if self.slots.len() < slots {
            self.slots.resize(slots, None);
        }
    }

    /// Decodes one event record (§6.2), and gives the index of its class.
    #[inline(always)]
    pub(crate) fn record<const KEEP: bool>(
        &mut self,
        stream: Stream,
        view: &View,
    ) -> Result<usize, Stop> {
        let start = self.position;
        (self.roles.event_record_class_id, self.empty_fields) = (0, 0);
        let position = match KEEP.then(|| self.fixed_header(stream, view)).flatten() {
            Some(position) => position,
            None => self.steps::<KEEP>(stream.plans.header.get::<KEEP>(), view, start)?,
        };
        let id = self.roles.event_record_class_id;
        let Some(index) = stream.event_index(id) else {
            (self.stopped_at, self.position) = (start, position);
            return Err(Stop::UnknownEventId(id));
        };
        if KEEP {
            (self.event, self.header_words) = (Some(index), self.tape.len());
        }
        let position = match &stream.plans.common_context {
            Some(plans) => self.run::<KEEP>(plans.get::<KEEP>(), view, position)?,
            None => position,
        };
        let event = stream.event_plans(index);
        self.reserve(event.slots);
        self.position = self.steps::<KEEP>(event.body.get::<KEEP>(), view, position)?;
        match self.position - start {
            0 => Err(Stop::NoBits),
            bits if !KEEP && bits > event.skimmable_bits => Err(Stop::TooManyFields),
            _ => Ok(index),
        }
    }

    /// Decodes the header of a record with no plan, if it is a fixed one, and gives the position after it.
    #[inline(always)]
    fn fixed_header(&mut self, stream: Stream, view: &View) -> Option<u64> {
        let is_in_view = self.position.is_multiple_of(8) && self.position >= view.base;
        let header = stream.plans.fixed_header.as_ref().filter(|_| is_in_view)?;
        let opening = view.bytes.get(view.index(self.position)..)?.first_chunk()?;
        let form = header.form(opening)?;
        let end = view.reach(self.position, form.length).ok()?;
        form.keep(opening, self);
        Some(end)
    }

    /// Runs `plan` from `position`, and gives the position after it.
    pub(crate) fn run<const KEEP: bool>(
        &mut self,
        plan: &Plan,
        view: &View,
        position: u64,
    ) -> Result<u64, Stop> {
        self.steps::<KEEP>(plan, view, position)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn steps<const KEEP: bool>(
        &mut self,
        plan: &Plan,
        view: &View,
        position: u64,
    ) -> Result<u64, Stop> {
        let mut position = bits::align(position, plan.alignment);
        for op in &plan.ops {
            let at = position.saturating_add(op.lead);
            if KEEP {
                self.stopped_at = at;
            }
            position = match &op.step {
                Step::Whole { length, order, usage } => {
                    let length = u64::from(*length);
                    let end = view.reach(at, length)?;
                    let value = bits::read_at_byte(view.bytes, view.index(at), length, *order);
                    self.number::<KEEP>(value, length, at, *usage);
                    end
                }
                Step::End => return view.reach(at, 0),
                Step::Run(fields, length) => self.run_of_fields(fields, *length, view, at)?,
                Step::Align(alignment) => bits::align(at, *alignment),
                Step::Bits(bits, usage) => self.bits::<KEEP>(*bits, *usage, view, at)?,
                Step::Leb128(usage) => self.leb128::<KEEP>(*usage, view, at)?,
                Step::NullTerminated(encoding) => self.terminated::<KEEP>(*encoding, view, at)?,
                Step::String(count, encoding) => {
                    self.string::<KEEP>(*count, *encoding, view, at)?
                }
                Step::Blob(count) => self.blob::<KEEP>(*count, view, at)?,
                Step::Uuid => self.uuid::<KEEP>(view, at)?,
                Step::Array(count, elements) => self.array::<KEEP>(*count, elements, view, at)?,
                Step::Stride(count, bits) => {
                    at.saturating_add(self.count(*count)?.saturating_mul(*bits))
                }
                Step::Choice(choice) => self.choice::<KEEP>(choice, view, at)?,
                Step::Union(union) => self.union::<KEEP>(union, view, at)?,
                Step::Forget(slots) => {
                    self.slots[slots.clone()].fill(None);
                    at
                }
            };
        }
        Ok(position)
    }
}

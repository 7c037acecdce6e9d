//! Runs plans on bytes (§6.4).

use ctf2_model::limits::{MAX_EMPTY_FIELDS, MAX_RECORD_FIELDS};
use ctf2_model::{Bits, ByteOrder, Encoding};

use super::plan::{Choice, Count, Elements, Plan, Source, Step, Tap};
use crate::classes::Stream;
use crate::roles::{Reading, Roles};
use crate::{bits, string};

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
    fn reach(&self, position: u64, length: u64) -> Result<u64, Stop> {
        let end = position.saturating_add(length);
        if end <= self.limit { Ok(end) } else { Err(Stop::Short(end)) }
    }

    #[inline]
    fn index(&self, position: u64) -> usize {
        ((position - self.base) / 8) as usize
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
    /// It needs the bits up to this position.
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
    /// Only skimming stops for this.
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

#[derive(Clone, Debug, Default)]
pub(crate) struct Machine {
    pub(crate) position: u64,
    pub(crate) roles: Roles,
    pub(crate) tape: Vec<u64>,
    /// The index of the current record's class, once its header is read.
    pub(crate) event: Option<usize>,
    /// The position of the field at which a plan that keeps stopped.
    pub(crate) stopped_at: u64,
    /// The first ill-formed string: the length of the tape before it, and its position.
    pub(crate) ill_formed: Option<(usize, u64)>,
    pub(crate) uuid: Option<[u8; 16]>,
    /// That of the last field that may have ended inside a byte.
    byte_order: Option<ByteOrder>,
    slots: Vec<Option<u64>>,
    empty_fields: u64,
}

impl Machine {
    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark { position: self.position, clock: self.roles.clock, byte_order: self.byte_order }
    }

    /// A copy in which to try things out.
    pub(crate) fn without_tape(&self) -> Self {
        Self { roles: self.roles.clone(), slots: self.slots.clone(), tape: Vec::new(), ..*self }
    }

    pub(crate) fn rewind(&mut self, mark: Mark) {
        (self.position, self.roles.clock) = (mark.position, mark.clock);
        self.byte_order = mark.byte_order;
    }

    /// Forgets the last record or packet header, and makes room for `slots` targets.
    pub(crate) fn start(&mut self, slots: usize) {
        self.tape.clear();
        (self.event, self.ill_formed, self.empty_fields) = (None, None, 0);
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
        let position = self.steps::<KEEP>(stream.plans.header.get::<KEEP>(), view, start)?;
        let id = self.roles.event_record_class_id;
        let Some(index) = stream.event_index(id) else {
            (self.stopped_at, self.position) = (start, position);
            return Err(Stop::UnknownEventId(id));
        };
        self.event = Some(index);
        let position = match &stream.plans.common_context {
            Some(plans) => self.run::<KEEP>(plans.get::<KEEP>(), view, position)?,
            None => position,
        };
        let event = stream.event_plans(index);
        self.reserve(event.targets.end);
        self.position = self.steps::<KEEP>(event.body.get::<KEEP>(), view, position)?;
        if self.position == start { Err(Stop::NoBits) } else { Ok(index) }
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
                Step::Whole { length, order, tap } => {
                    let length = u64::from(*length);
                    let end = view.reach(at, length)?;
                    let value = bits::read_at_byte(view.bytes, view.index(at), length, *order);
                    self.number::<KEEP>(value, length, at, *tap);
                    end
                }
                Step::Align(alignment) => bits::align(at, *alignment),
                Step::Bits(bits, tap) => self.bits::<KEEP>(*bits, *tap, view, at)?,
                Step::Leb128(tap) => self.leb128::<KEEP>(*tap, view, at)?,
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
                Step::Forget(slots) => {
                    self.slots[slots.clone()].fill(None);
                    at
                }
            };
        }
        if KEEP {
            self.stopped_at = position;
        }
        view.reach(position, plan.tail)
    }

    #[inline(always)]
    fn number<const KEEP: bool>(&mut self, raw: u64, length: u64, position: u64, tap: Tap) {
        let value = if tap.is_signed { bits::extend_sign(raw, length) } else { raw };
        if KEEP {
            self.tape.push(value);
        }
        if let Some(slot) = tap.slot {
            self.slots[slot as usize] = Some(value);
        }
        self.roles.apply(tap.roles, Reading { value, length, position });
    }

    fn bits<const KEEP: bool>(
        &mut self,
        bits: Bits,
        tap: Tap,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let end = view.reach(at, bits.length)?;
        let previous = self.byte_order.replace(bits.byte_order);
        if !at.is_multiple_of(8) && previous.is_some_and(|order| order != bits.byte_order) {
            return Err(Stop::ByteOrderChange);
        }
        let offset = at - view.base;
        if bits.length <= 64 {
            self.number::<KEEP>(bits::read(view.bytes, offset, bits), bits.length, at, tap);
            return Ok(end);
        }
        if tap.is_wanted() {
            let wide = bits::read_wide(view.bytes, offset, bits);
            let value = match tap.is_boolean {
                true => wide.iter().any(|&byte| byte != 0).into(),
                false => bits::narrow(&wide, bits.length, tap.is_signed).ok_or(Stop::TooWide)?,
            };
            self.number::<false>(value, 64, at, tap);
        }
        self.keep::<KEEP>([offset]);
        Ok(end)
    }

    fn leb128<const KEEP: bool>(&mut self, tap: Tap, view: &View, at: u64) -> Result<u64, Stop> {
        let mut value = 0_i128;
        for count in 1..=10 {
            let end = view.reach(at, 8 * count)?;
            let byte = view.bytes[view.index(end) - 1];
            value |= i128::from(byte & 0x7f) << (7 * (count - 1));
            if byte & 0x80 != 0 {
                continue;
            }
            if tap.is_signed && byte & 0x40 != 0 {
                value -= 1 << (7 * count);
            }
            let fits = if tap.is_signed { i64::try_from(value).is_ok() } else { value >> 64 == 0 };
            if fits {
                self.number::<KEEP>(value as u64, (7 * count).min(64), at, tap);
                return Ok(end);
            }
            break;
        }
        Err(Stop::TooWide)
    }

    #[inline]
    fn terminated<const KEEP: bool>(
        &mut self,
        encoding: Encoding,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let rest = view.between(view.reach(at, 0)?, view.limit);
        let length = string::terminator(rest, encoding).ok_or(Stop::Short(view.limit + 1))?;
        self.text::<KEEP>(&rest[..length], encoding, view, at)?;
        Ok(at + 8 * (length + encoding.code_unit_bytes()) as u64)
    }

    #[inline]
    fn string<const KEEP: bool>(
        &mut self,
        count: Count,
        encoding: Encoding,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let end = view.reach(at, self.count(count)?.saturating_mul(8))?;
        let field = view.between(at, end);
        if !KEEP && encoding == Encoding::Utf8 && field.is_ascii() {
            return Ok(end);
        }
        let length = match string::terminator(field, encoding) {
            Some(length) => length,
            None if field.len().is_multiple_of(encoding.code_unit_bytes()) => field.len(),
            None => return Err(Stop::PartialCodeUnit),
        };
        self.text::<KEEP>(&field[..length], encoding, view, at)?;
        Ok(end)
    }

    #[inline]
    fn text<const KEEP: bool>(
        &mut self,
        text: &[u8],
        encoding: Encoding,
        view: &View,
        at: u64,
    ) -> Result<(), Stop> {
        if !string::is_well_formed(text, encoding) {
            if !KEEP {
                return Err(Stop::IllFormed);
            }
            self.ill_formed.get_or_insert((self.tape.len(), at));
        }
        self.keep::<KEEP>([view.index(at) as u64, text.len() as u64]);
        Ok(())
    }

    fn blob<const KEEP: bool>(&mut self, count: Count, view: &View, at: u64) -> Result<u64, Stop> {
        let length = self.count(count)?;
        let end = view.reach(at, length.saturating_mul(8))?;
        self.keep::<KEEP>([view.index(at) as u64, length]);
        Ok(end)
    }

    fn uuid<const KEEP: bool>(&mut self, view: &View, at: u64) -> Result<u64, Stop> {
        let end = self.blob::<KEEP>(Count::Static(16), view, at)?;
        let found = view.between(at, end).first_chunk().copied();
        if found != self.uuid {
            self.roles.foreign_uuid = found.map(|uuid| (uuid, at));
        }
        Ok(end)
    }

    fn array<const KEEP: bool>(
        &mut self,
        count: Count,
        elements: &Elements,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let length = self.count(count)?;
        view.reach(at, length.saturating_mul(elements.least_bits))?;
        let (before, mut position) = (self.tape.len(), at);
        self.keep::<KEEP>([length]);
        for left in (0..length).rev() {
            let (start, words, empty_fields) = (position, self.tape.len(), self.empty_fields);
            position = self.run::<KEEP>(&elements.plan, view, start)?;
            if position == start {
                // Nothing was read, so all the other elements are this one again.
                let each = self.empty_fields - empty_fields + elements.weight;
                self.empty_fields = each.saturating_mul(left + 1).saturating_add(empty_fields);
                if self.empty_fields > MAX_EMPTY_FIELDS as u64 {
                    return Err(self.stop_at_array(Stop::TooManyEmptyFields, before, at));
                }
                let element = words..self.tape.len();
                if KEEP && !element.is_empty() {
                    (0..left).for_each(|_| self.tape.extend_from_within(element.clone()));
                }
                break;
            }
            if KEEP && self.tape.len() > MAX_RECORD_FIELDS {
                return Err(self.stop_at_array(Stop::TooManyFields, before, at));
            }
        }
        Ok(position)
    }

    /// Lays the blame on an array rather than on its current element.
    fn stop_at_array(&mut self, stop: Stop, words_before: usize, at: u64) -> Stop {
        self.tape.truncate(words_before);
        self.stopped_at = at;
        stop
    }

    fn choice<const KEEP: bool>(
        &mut self,
        choice: &Choice,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        view.reach(at, 0)?;
        let (raw, is_signed) = (self.value(choice.selector)?, choice.selector.is_signed);
        match choice.select(if is_signed { (raw as i64).into() } else { raw.into() }) {
            Some(index) => {
                self.keep::<KEEP>([index as u64]);
                self.run::<KEEP>(&choice.plans[index], view, at)
            }
            None if choice.is_optional => {
                self.keep::<KEEP>([u64::MAX]);
                Ok(at)
            }
            None if is_signed => Err(Stop::SignedSelector(raw as i64)),
            None => Err(Stop::UnsignedSelector(raw)),
        }
    }

    #[inline]
    fn keep<const KEEP: bool>(&mut self, words: impl IntoIterator<Item = u64>) {
        if KEEP {
            self.tape.extend(words);
        }
    }

    #[inline]
    fn count(&self, count: Count) -> Result<u64, Stop> {
        match count {
            Count::Static(length) => Ok(length),
            Count::Dynamic(source) => match self.value(source)? {
                raw if source.is_signed && (raw as i64) < 0 => {
                    Err(Stop::NegativeLength(raw as i64))
                }
                length => Ok(length),
            },
        }
    }

    #[inline]
    fn value(&self, source: Source) -> Result<u64, Stop> {
        self.slots[source.slot as usize].ok_or(Stop::AbsentTarget)
    }
}

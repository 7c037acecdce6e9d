//! The steps that read one field each (§6.4).

use ctf2_model::limits::{MAX_EMPTY_FIELDS, MAX_RECORD_FIELDS};
use ctf2_model::{Bits, Encoding};

use super::plan::{Choice, Count, Elements, RunField, Source, Union, Usage};
use super::{Machine, Stop, View};
use crate::roles::Reading;
use crate::{bits, string};

impl Machine {
    #[inline(always)]
    pub(super) fn number<const KEEP: bool>(
        &mut self,
        raw: u64,
        length: u64,
        position: u64,
        usage: Usage,
    ) {
        let value = if usage.is_signed { bits::extend_sign(raw, length) } else { raw };
        if KEEP {
            self.tape.push(value);
        }
        if let Some(slot) = usage.slot {
            self.slots[slot as usize] = Some(value);
        }
        self.roles.apply(usage.roles, Reading { value, length, position });
    }

    /// Reads the fields of a [`Step::Run`](super::plan::Step::Run), which only a plan that keeps has.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn run_of_fields(
        &mut self,
        fields: &[RunField],
        length: u64,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let (room, first) = (view.limit.saturating_sub(at), view.index(at));
        let end = |field: &RunField| 8 * field.offset as u64 + field.length;
        let count = if length <= room {
            fields.len()
        } else {
            fields.partition_point(|it| end(it) <= room)
        };
        let run = view.bytes.get(first..).unwrap_or_default();
        for field in &fields[..count] {
            self.tape.push(field.read(run));
        }
        let Some(cut) = fields.get(count) else { return Ok(at + length) };
        self.stopped_at = at.saturating_add(8 * cut.offset as u64);
        Err(Stop::Short(at.saturating_add(end(cut))))
    }

    pub(super) fn bits<const KEEP: bool>(
        &mut self,
        bits: Bits,
        usage: Usage,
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
            self.number::<KEEP>(bits::read(view.bytes, offset, bits), bits.length, at, usage);
            return Ok(end);
        }
        if usage.is_wanted() {
            let wide = bits::read_wide(view.bytes, offset, bits);
            let value = match usage.is_boolean {
                true => wide.iter().any(|&byte| byte != 0).into(),
                false => bits::narrow(&wide, bits.length, usage.is_signed).ok_or(Stop::TooWide)?,
            };
            self.number::<false>(value, 64, at, usage);
        }
        self.keep::<KEEP>(&[offset]);
        Ok(end)
    }

    pub(super) fn leb128<const KEEP: bool>(
        &mut self,
        usage: Usage,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let mut value = 0_i128;
        for count in 1..=10 {
            let end = view.reach(at, 8 * count)?;
            let byte = view.bytes[view.index(end) - 1];
            value |= i128::from(byte & 0x7f) << (7 * (count - 1));
            if byte & 0x80 != 0 {
                continue;
            }
            if usage.is_signed && byte & 0x40 != 0 {
                value -= 1 << (7 * count);
            }
            let fits =
                if usage.is_signed { i64::try_from(value).is_ok() } else { value >> 64 == 0 };
            if fits {
                self.number::<KEEP>(value as u64, (7 * count).min(64), at, usage);
                return Ok(end);
            }
            break;
        }
        Err(Stop::TooWide)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn terminated<const KEEP: bool>(
        &mut self,
        encoding: Encoding,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let rest = view.between(view.reach(at, 0)?, view.limit);
        if let Some(length) = string::short_ascii(rest, encoding) {
            self.keep::<KEEP>(&[view.index(at) as u64, length as u64]);
            return Ok(at + 8 * (length as u64 + 1));
        }
        let length = string::terminator(rest, encoding).ok_or(Stop::Short(view.limit + 1))?;
        self.text::<KEEP>(&rest[..length], encoding, view, at)?;
        Ok(at + 8 * (length + encoding.code_unit_bytes()) as u64)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn string<const KEEP: bool>(
        &mut self,
        count: Count,
        encoding: Encoding,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let end = view.reach(at, self.count(count)?.saturating_mul(8))?;
        let field = view.between(at, end);
        if let Some(length) = string::short_ascii(field, encoding) {
            self.keep::<KEEP>(&[view.index(at) as u64, length as u64]);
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

    fn text<const KEEP: bool>(
        &mut self,
        text: &[u8],
        encoding: Encoding,
        view: &View,
        at: u64,
    ) -> Result<(), Stop> {
        if !string::is_well_formed(text, encoding) {
            self.note_flaw::<KEEP>(Stop::IllFormed, at)?;
        }
        self.keep::<KEEP>(&[view.index(at) as u64, text.len() as u64]);
        Ok(())
    }

    pub(super) fn blob<const KEEP: bool>(
        &mut self,
        count: Count,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let length = self.count(count)?;
        let end = view.reach(at, length.saturating_mul(8))?;
        self.keep::<KEEP>(&[view.index(at) as u64, length]);
        Ok(end)
    }

    pub(super) fn uuid<const KEEP: bool>(&mut self, view: &View, at: u64) -> Result<u64, Stop> {
        let end = self.blob::<KEEP>(Count::Static(16), view, at)?;
        let found = view.between(at, end).first_chunk().copied();
        if found != self.uuid {
            self.roles.foreign_uuid = found.map(|uuid| (uuid, at));
        }
        Ok(end)
    }

    pub(super) fn array<const KEEP: bool>(
        &mut self,
        count: Count,
        elements: &Elements,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let length = self.count(count)?;
        view.reach(at, length.saturating_mul(elements.least_bits))?;
        let (before, mut position) = (self.tape.len(), at);
        self.keep::<KEEP>(&[length]);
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

    /// Makes a fault point at the whole array, not at its current element.
    fn stop_at_array(&mut self, stop: Stop, words_before: usize, at: u64) -> Stop {
        self.tape.truncate(words_before);
        self.stopped_at = at;
        stop
    }

    pub(super) fn choice<const KEEP: bool>(
        &mut self,
        choice: &Choice,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        view.reach(at, 0)?;
        let (raw, is_signed) = (self.value(choice.selector)?, choice.selector.is_signed);
        match choice.select(if is_signed { (raw as i64).into() } else { raw.into() }) {
            Some(index) => {
                self.keep::<KEEP>(&[index as u64]);
                self.run::<KEEP>(&choice.plans[index], view, at)
            }
            None if choice.is_optional => {
                self.keep::<KEEP>(&[u64::MAX]);
                Ok(at)
            }
            None if is_signed => Err(Stop::SignedSelector(raw as i64)),
            None => Err(Stop::UnsignedSelector(raw)),
        }
    }

    /// Each field is tried on a copy of the machine, so that it sets no role and no slot.
    #[cold]
    pub(super) fn union<const KEEP: bool>(
        &mut self,
        union: &Union,
        view: &View,
        at: u64,
    ) -> Result<u64, Stop> {
        let end = |plan| self.without_tape().run::<true>(plan, view, at);
        // A fault of the kept field is reported when that is decoded for good.
        let Ok(kept_end) = end(&union.kept) else { return Ok(at) };
        let ends_apart = |plan| match end(plan) {
            Ok(other_end) => other_end != kept_end,
            // The kept field is in view, so one that is not ends later. After any other fault,
            // the end is unknown.
            Err(stop) => matches!(stop, Stop::Short(_)),
        };
        if union.others.iter().any(ends_apart) {
            self.note_flaw::<KEEP>(Stop::UnionEndsApart, at)?;
        }
        Ok(at)
    }

    /// A plan that skims stops, so that the record is decoded again and the field can be named.
    fn note_flaw<const KEEP: bool>(&mut self, flaw: Stop, at: u64) -> Result<(), Stop> {
        if !KEEP {
            return Err(flaw);
        }
        self.flaw.get_or_insert((flaw, self.tape.len(), at));
        Ok(())
    }

    #[inline]
    fn keep<const KEEP: bool>(&mut self, words: &[u64]) {
        if KEEP {
            self.tape.extend_from_slice(words);
        }
    }

    #[inline]
    pub(super) fn count(&self, count: Count) -> Result<u64, Stop> {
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

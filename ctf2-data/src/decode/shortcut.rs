//! Skims the usual records with no plan: whole bytes, with short ASCII strings and counted arrays.
//!
//! Records of different classes follow one another at random, so a branch on the kind of a step is
//! mostly mispredicted, and costs more than the step. A shortcut finds no fault: it stops at any
//! record of which it is not sure, and leaves that to the plans.

use std::sync::OnceLock;

use ctf2_model::{ByteOrder, Encoding, Role};

use super::classes::Stream;
use super::plan::{Count, Op, Plan, Step, Usage};
use super::record::Recent;
use super::{Machine, Mark, View};
use crate::roles::RoleSet;
use crate::{bits, clock, string};

/// The shortcut through the records of one data stream class.
#[derive(Debug)]
pub(crate) struct Shortcut {
    header: Header,
    /// The layout of each event record class, by ID. `None` if the shortcut cannot skim it.
    bodies: Vec<OnceLock<Option<Body>>>,
}

impl Shortcut {
    /// Returns a shortcut for `stream`, if its event record header is simple enough.
    pub(crate) fn new(stream: Stream) -> Option<Self> {
        let mut short = Header { ids: stream.small_ids() as u64, ..Header::default() };
        short.add(&stream.plans.header.skimming).filter(|()| short.length.is_multiple_of(8))?;
        Some(Self { bodies: (0..short.ids).map(|_| OnceLock::new()).collect(), header: short })
    }

    /// Takes `machine` over as many records as it can. Their clock never goes back.
    #[inline(never)]
    pub(crate) fn skim(
        &self,
        stream: Stream,
        view: &View,
        machine: &mut Machine,
        recent: &mut Recent,
    ) {
        if !machine.position.is_multiple_of(8) {
            return;
        }
        let (bytes, header) = (view.between(view.base, view.limit), self.header);
        let (mut start, mut now) = (view.index(machine.position), machine.roles.clock);
        let mark = |index: usize, clock| Mark::at_byte(view.base + 8 * index as u64, clock);
        while let Some(window) = bytes.get(start..).and_then(<[u8]>::first_chunk) {
            let id = header.id.read(window, header.is_big_endian);
            let stamp = header.timestamp.read(window, header.is_big_endian);
            let time = clock::update_masked(now, stamp, header.timestamp.mask);
            let Some(body) = usize::try_from(id).ok().and_then(|id| self.bodies.get(id)) else {
                break;
            };
            let Some(body) = body.get_or_init(|| Body::new(stream, id, header.length)) else {
                break;
            };
            let Some(end) = body.end(bytes, start).filter(|_| time >= now) else { break };
            recent.push(mark(start, now), body.class);
            (start, now) = (end, time);
        }
        machine.rewind(mark(start, now));
    }
}

/// A header with an ID and a timestamp at fixed places. Of one with a variant, as LTTng's, this is
/// the form for the lowest IDs.
#[derive(Clone, Copy, Debug, Default)]
struct Header {
    /// The length in bits.
    length: u64,
    id: Number,
    timestamp: Number,
    is_big_endian: bool,
    /// This form of the header is used for the IDs below this number.
    ids: u64,
    id_slot: Option<u32>,
}

/// Some bits of the eight bytes from `offset` on. With no bits, it is 0.
#[derive(Clone, Copy, Debug, Default)]
struct Number {
    offset: u8,
    shift: u8,
    mask: u64,
}

impl Number {
    const OFFSETS: usize = 16;

    #[inline]
    fn read(self, window: &[u8; Self::OFFSETS + 8], is_big_endian: bool) -> u64 {
        let offset = usize::from(self.offset) % Self::OFFSETS;
        let word = u64::from_le_bytes(std::array::from_fn(|index| window[offset + index]));
        (if is_big_endian { word.swap_bytes() } else { word }) >> self.shift & self.mask
    }
}

impl Header {
    fn add(&mut self, plan: &Plan) -> Option<()> {
        (plan.alignment <= 8).then_some(())?;
        self.length = bits::align(self.length, plan.alignment);
        for Op { lead, step } in &plan.ops {
            self.length = self.length.checked_add(*lead)?;
            match step {
                Step::End => {}
                Step::Whole { length, order, usage } => {
                    self.field((*length).into(), *order, *usage)?
                }
                Step::Bits(bits, usage) if !bits.is_reversed() => {
                    self.field(bits.length, bits.byte_order, *usage)?;
                }
                Step::Choice(choice) if Some(choice.selector.slot) == self.id_slot => {
                    let &(0, last, index) = choice.ranges.first()? else { return None };
                    self.ids = self.ids.min(u64::try_from(last + 1).ok()?);
                    self.add(&choice.plans[index])?;
                }
                _ => return None,
            }
        }
        Some(())
    }

    /// Takes one ID and one timestamp, of one byte order.
    fn field(&mut self, length: u64, order: ByteOrder, usage: Usage) -> Option<()> {
        let (offset, before) = (self.length / 8, self.length % 8);
        let after = 64_u64.checked_sub(length)?.checked_sub(before)?;
        let (is_big_endian, is_first) =
            (order == ByteOrder::BigEndian, self.id.mask | self.timestamp.mask == 0);
        let fits = offset < Number::OFFSETS as u64 && !usage.is_signed;
        (fits && (is_first || is_big_endian == self.is_big_endian)).then_some(())?;
        let is = |role, number: Number| usage.roles == RoleSet::new(&[role]) && number.mask == 0;
        let shift = if is_big_endian { after } else { before } as u8;
        let number = Number { offset: offset as u8, shift, mask: bits::mask(length) };
        if is(Role::EventRecordClassId, self.id) {
            (self.id, self.id_slot) = (number, usage.slot);
        } else if is(Role::DefaultClockTimestamp, self.timestamp) {
            self.timestamp = number;
        } else {
            return None;
        }
        (self.length, self.is_big_endian) = (self.length + length, is_big_endian);
        Some(())
    }
}

/// The contexts and the payload of one event record class.
#[derive(Debug)]
struct Body {
    /// The index of that class.
    class: usize,
    /// The bytes before the first hop, with those of the header, and the most in all.
    lead: u32,
    most: u32,
    hops: Vec<Hop>,
}

/// A string, or a length with its array, and the fixed fields after it. One sum gives the size of
/// every kind: the masks leave the terms that apply.
#[derive(Clone, Copy, Debug, Default)]
struct Hop {
    /// The bytes that it takes in any case.
    fixed: u32,
    /// The bits of the length, and the bytes of each element.
    length_mask: u32,
    stride: u16,
    /// All ones for a string, and for one that is as long as its text.
    string_mask: u8,
    text_mask: u8,
}

impl Body {
    #[cold]
    fn new(stream: Stream, id: u64, header_bits: u64) -> Option<Self> {
        let class = stream.event_index(id)?;
        let event = stream.event_plans(class);
        let most = u32::try_from(event.skimmable_bits / 8).ok()?;
        let mut body = Self { class, lead: 0, most, hops: Vec::new() };
        body.pass(header_bits)?;
        let mut plans = stream.plans.common_context.iter().chain([&event.body]);
        plans.try_for_each(|plans| body.add(&plans.skimming)).map(|()| body)
    }

    fn add(&mut self, plan: &Plan) -> Option<()> {
        (plan.alignment <= 8).then_some(())?;
        let string = Hop { string_mask: u8::MAX, ..Hop::default() };
        let mut ops = plan.ops.iter();
        while let Some(Op { lead, step }) = ops.next() {
            self.pass(*lead)?;
            let (hop, bits) = match *step {
                Step::End | Step::Align(..=8) => (None, 0),
                Step::Bits(bits, usage) if !usage.is_wanted() => (None, bits.length),
                Step::Blob(Count::Static(length)) => (None, length.checked_mul(8)?),
                Step::NullTerminated(Encoding::Utf8) => {
                    (Some(Hop { text_mask: u8::MAX, ..string }), 8)
                }
                Step::String(Count::Static(length), Encoding::Utf8) => {
                    (Some(string), length.checked_mul(8)?)
                }
                Step::Whole { length: length @ ..=32, order: ByteOrder::LittleEndian, usage } => {
                    let Op { lead, step } = ops.next()?;
                    let hop = Hop::counted(length.into(), usage, step)?;
                    (Some(hop), lead.checked_add(length.into())?)
                }
                _ => return None,
            };
            self.hops.extend(hop);
            self.pass(bits)?;
        }
        Some(())
    }

    fn pass(&mut self, bits: u64) -> Option<()> {
        let bytes = u32::try_from(bits / 8).ok().filter(|_| bits.is_multiple_of(8))?;
        let fixed = self.hops.last_mut().map_or(&mut self.lead, |hop| &mut hop.fixed);
        fixed.checked_add(bytes).map(|sum| *fixed = sum)
    }

    /// The index after the record at `start`, if `bytes` hold it and its strings are short ASCII.
    #[inline]
    fn end(&self, bytes: &[u8], start: usize) -> Option<usize> {
        let (mut end, mut doubt) = (start as u64 + u64::from(self.lead), 0);
        for hop in &self.hops {
            let chunk = bytes.get(usize::try_from(end).ok()?..)?.first_chunk()?;
            let (text, stop) = string::ascii_prefix(chunk);
            let length = u32::from_le_bytes(*chunk.first_chunk()?) & hop.length_mask;
            doubt |= stop & hop.string_mask;
            end += u64::from(hop.fixed)
                + u64::from(text as u8 & hop.text_mask)
                + u64::from(length) * u64::from(hop.stride);
        }
        let is_usual = doubt == 0 && (1..=self.most.into()).contains(&(end - start as u64));
        (is_usual && end <= bytes.len() as u64).then_some(end as usize)
    }
}

impl Hop {
    /// The hop for a length field of `bits` and the array `next`, if nothing else uses that field.
    fn counted(bits: u64, usage: Usage, next: &Step) -> Option<Self> {
        let (source, stride) = match *next {
            Step::Stride(Count::Dynamic(source), each) if each % 8 == 0 => (source, each / 8),
            Step::Blob(Count::Dynamic(source)) => (source, 1),
            _ => return None,
        };
        let is_plain = usage.roles == RoleSet::default() && !usage.is_signed;
        let (length_mask, stride) = (bits::mask(bits) as u32, stride.try_into().ok()?);
        let hop = Self { length_mask, stride, ..Self::default() };
        (is_plain && usage.slot == Some(source.slot)).then_some(hop)
    }
}

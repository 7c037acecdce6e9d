//! Skims the usual records with no plan: whole bytes, with short ASCII strings and counted arrays.
//!
//! Records of different classes follow one another at random, so a branch on the kind of a step is
//! mostly mispredicted, and costs more than the step. A shortcut finds no fault: it stops at any
//! record of which it is not sure, and leaves that to the plans.

use std::sync::OnceLock;

use ctf2_model::{ByteOrder, Encoding};

use super::classes::Stream;
use super::plan::{Count, Op, Plan, Step, Usage};
use super::record::Recent;
use super::{Machine, Mark, View};
use crate::roles::RoleSet;
use crate::{bits, string};

/// The shortcut through the records of one data stream class.
#[derive(Debug)]
pub(crate) struct Shortcut {
    /// The layout of each event record class, by ID. `None` if the shortcut cannot skim it.
    bodies: Vec<OnceLock<Option<Body>>>,
}

impl Shortcut {
    pub(crate) fn new(stream: Stream) -> Self {
        Self { bodies: (0..stream.small_ids()).map(|_| OnceLock::new()).collect() }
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
        let header = stream.plans.fixed_header.as_ref();
        let Some(header) = header.filter(|_| machine.position.is_multiple_of(8)) else { return };
        let bytes = view.between(view.base, view.limit);
        let (mut start, mut now) = (view.index(machine.position), machine.roles.clock);
        let mark = |index: usize, clock| Mark::at_byte(view.base + 8 * index as u64, clock);
        while let Some(opening) = bytes.get(start..).and_then(<[u8]>::first_chunk)
            && let Some(form) = header.form(opening)
        {
            let (id, time) = (form.id.read(opening), form.time(opening, now));
            let Some(body) = usize::try_from(id).ok().and_then(|id| self.bodies.get(id)) else {
                break;
            };
            let Some(body) = body.get_or_init(|| Body::new(stream, id)) else { break };
            let end = body.end(bytes, start, form.length / 8);
            let Some(end) = end.filter(|_| time >= now) else { break };
            recent.push(mark(start, now), body.class);
            (start, now) = (end, time);
        }
        machine.rewind(mark(start, now));
    }
}

/// The contexts and the payload of one event record class.
#[derive(Debug)]
struct Body {
    /// The index of that class.
    class: usize,
    /// The bytes before the first hop, and the most in a record.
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
    fn new(stream: Stream, id: u64) -> Option<Self> {
        let class = stream.event_index(id)?;
        let event = stream.event_plans(class);
        let most = u32::try_from(event.skimmable_bits / 8).ok()?;
        let mut body = Self { class, lead: 0, most, hops: Vec::new() };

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
    fn end(&self, bytes: &[u8], start: usize, header_bytes: u64) -> Option<usize> {
        let (mut end, mut doubt) = (start as u64 + header_bytes + u64::from(self.lead), 0);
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

//! Finds the end of the records that have only whole bytes, short ASCII strings and counted arrays.
//!
//! Records of different classes follow one another at random, so a branch on the kind of a step is
//! mostly mispredicted, and costs more than the step.

use ctf2_model::{ByteOrder, Encoding};

use super::classes::Stream;
use super::plan::{Count, Op, Plan, Step, Usage};
use crate::roles::RoleSet;
use crate::{bits, string};

/// The contexts and the payload of one event record class.
#[derive(Debug)]
pub(super) struct SkimmedBody {
    /// The index of that class.
    pub(super) class: usize,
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

impl SkimmedBody {
    #[cold]
    pub(super) fn new(stream: Stream, id: u64) -> Option<Self> {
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
    pub(super) fn end(&self, bytes: &[u8], start: usize, header_bytes: u64) -> Option<usize> {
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

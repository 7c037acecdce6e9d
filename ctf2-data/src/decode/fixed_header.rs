//! Reads the usual event record headers with no plan: a few unsigned numbers at fixed places, or a
//! choice of two such forms, as LTTng's compact and extended ones.

use ctf2_model::{ByteOrder, Role};

use super::Machine;
use super::plan::{Op, Plan, Step, Usage};
use crate::roles::RoleSet;
use crate::{bits, clock};

/// The bytes from the start of a record in which every [`Number`] lies.
pub(super) type Opening = [u8; Number::OFFSETS + 8];

#[derive(Debug)]
pub(super) struct FixedHeader {
    /// The same twice, for a header with no variant.
    forms: [Form; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Form {
    /// The length in bits.
    pub(super) length: u64,
    pub(super) id: Number,
    timestamp: Number,
    selector: Selector,
    /// What a plan would put on the tape.
    words: Vec<Word>,
}

/// The number that selects a form, and the values with which it does.
#[derive(Clone, Copy, Debug, Default)]
struct Selector {
    number: Number,
    least: u64,
    greatest: u64,
}

/// A field of the header, or the index of an option. The other is 0, so a sum takes the place of a branch.
#[derive(Clone, Copy, Debug, Default)]
struct Word {
    number: Number,
    option: u64,
    /// Its slot, if a location leads to it.
    slot: Option<u32>,
}

/// Some bits of the eight bytes from `offset` on. With no bits, it is 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Number {
    offset: u8,
    shift: u8,
    is_big_endian: bool,
    mask: u64,
}

impl Number {
    const OFFSETS: usize = 16;

    #[inline]
    pub(super) fn read(self, opening: &Opening) -> u64 {
        let offset = usize::from(self.offset) % Self::OFFSETS;
        let word = u64::from_le_bytes(std::array::from_fn(|index| opening[offset + index]));
        (if self.is_big_endian { word.swap_bytes() } else { word }) >> self.shift & self.mask
    }
}

impl FixedHeader {
    /// The header that `keeping` decodes, if it is simple enough.
    pub(super) fn new(keeping: &Plan) -> Option<Self> {
        let form = |range_index| {
            let mut form = Form::default();
            form.add(keeping, range_index).filter(|()| form.length.is_multiple_of(8)).map(|()| form)
        };
        let first = form(0)?;
        Some(Self { forms: [first.clone(), form(1).unwrap_or(first)] })
    }

    /// The form of the header with which `opening` starts, unless only a plan can read it.
    #[inline]
    pub(super) fn form(&self, opening: &Opening) -> Option<&Form> {
        let first = self.forms[0].selector;
        let value = first.number.read(opening);
        let form = &self.forms[usize::from(value > first.greatest)];
        (form.selector.least..=form.selector.greatest).contains(&value).then_some(form)
    }
}

impl Form {
    /// The value of `clock` after this header.
    #[inline]
    pub(super) fn time(&self, opening: &Opening, clock: u64) -> u64 {
        clock::update_masked(clock, self.timestamp.read(opening), self.timestamp.mask)
    }

    /// The values, as a plan would put them on the tape.
    #[inline]
    pub(super) fn values(&self, opening: &Opening) -> impl Iterator<Item = u64> {
        self.words.iter().map(|word| word.number.read(opening) + word.option)
    }

    /// Puts the values on the tape of `machine`, and sets its slots, its ID and its clock.
    #[inline]
    pub(super) fn keep(&self, opening: &Opening, machine: &mut Machine) {
        for (value, word) in self.values(opening).zip(&self.words) {
            machine.tape.push(value);
            if let Some(slot) = word.slot {
                machine.slots[slot as usize] = Some(value);
            }
        }
        machine.roles.event_record_class_id = self.id.read(opening);
        machine.roles.clock = self.time(opening, machine.roles.clock);
    }

    /// Adds the fields of `plan`. At a variant, `range_index` says which range of selector values to follow.
    fn add(&mut self, plan: &Plan, range_index: usize) -> Option<()> {
        self.align(plan.alignment)?;
        for Op { lead, step } in &plan.ops {
            self.length = self.length.checked_add(*lead).filter(|&it| it < 1 << 16)?;
            match step {
                Step::End => {}
                Step::Align(alignment) => self.align(*alignment)?,
                Step::Run(fields, _) => fields.iter().try_for_each(|field| {
                    let usage = Usage { is_signed: field.is_signed(), ..Usage::default() };
                    self.field(field.length, field.order, usage)
                })?,
                Step::Whole { length, order, usage } => {
                    self.field((*length).into(), *order, *usage)?
                }
                Step::Bits(bits, usage) if !bits.is_reversed() => {
                    self.field(bits.length, bits.byte_order, *usage)?;
                }
                Step::Choice(choice) if self.selector.number.mask == 0 => {
                    let source =
                        self.words.iter().rfind(|it| it.slot == Some(choice.selector.slot));
                    let &(least, greatest, index) = choice.ranges.get(range_index)?;
                    self.selector = Selector {
                        number: source?.number,
                        least: least.try_into().ok()?,
                        greatest: greatest.try_into().ok()?,
                    };
                    self.words.push(Word { option: index as u64, ..Word::default() });
                    self.add(&choice.plans[index], range_index)?;
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn align(&mut self, alignment: u64) -> Option<()> {
        (alignment <= 8).then(|| self.length = bits::align(self.length, alignment))
    }

    /// Takes any unsigned fields of one byte order, with at most one timestamp among them.
    fn field(&mut self, length: u64, order: ByteOrder, usage: Usage) -> Option<()> {
        let (offset, before) = (self.length / 8, self.length % 8);
        let after = 64_u64.checked_sub(length)?.checked_sub(before)?;
        let is_big_endian = order == ByteOrder::BigEndian;
        let changes_order =
            |it: &Word| it.number.mask != 0 && it.number.is_big_endian != is_big_endian;
        if offset >= Number::OFFSETS as u64
            || usage.is_signed
            || self.words.iter().any(changes_order)
        {
            return None;
        }
        let shift = if is_big_endian { after } else { before } as u8;
        let number =
            Number { offset: offset as u8, shift, is_big_endian, mask: bits::mask(length) };
        let has_only = |role| usage.roles == RoleSet::new(&[role]);
        if has_only(Role::EventRecordClassId) {
            self.id = number;
        } else if has_only(Role::DefaultClockTimestamp) && self.timestamp.mask == 0 {
            self.timestamp = number;
        } else if usage.roles != RoleSet::default() {
            return None;
        }
        self.words.push(Word { number, option: 0, slot: usage.slot });
        self.length += length;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use ctf2_model::*;

    use super::super::{Classes, Machine, View};

    /// The header that LTTng writes, with an ID of `id` bits in its short form, and a spare byte.
    fn header(order: ByteOrder, id: u64) -> Structure {
        let number =
            |length, role| FixedLengthUnsignedInteger::new(Bits::new(length, order)).roles([role]);
        let (last, time) = ((1 << id) - 1, Role::DefaultClockTimestamp);
        let spare = FixedLengthUnsignedInteger::new(Bits::new(8, order));
        let compact = Structure::new().member("time", number(32 - id, time)).member("spare", spare);
        let extended = Structure::new()
            .minimum_alignment(Alignment::BYTE)
            .member("id", number(32, Role::EventRecordClassId))
            .member("time", number(64, time));
        let options =
            [VariantOption::new(1..=last - 1, compact), VariantOption::new(last..=last, extended)];
        Structure::new()
            .minimum_alignment(Alignment::BYTE)
            .member("id", number(id, Role::EventRecordClassId))
            .member("v", Variant::new(FieldLocation::relative(["id"]), options))
    }

    #[test]
    fn it_leaves_the_machine_as_the_plan_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (order, id) in
            [(ByteOrder::LittleEndian, 2), (ByteOrder::BigEndian, 5), (ByteOrder::BigEndian, 8)]
        {
            let stream = DataStreamClass::new(0).default_clock_class_id("c");
            let metadata = Metadata::new()
                .with(Preamble::default())
                .with(ClockClass::new("c", 1))
                .with(stream.event_record_header_field_class(header(order, id)));
            let classes = Classes::new(ctf2_validate::validate(&metadata).unwrap().trace_class);
            let plans = classes.stream(0).unwrap().plans;
            let [mut fixed, mut planned] = [(); 2].map(|()| Machine::default());
            for _ in 0..5000 {
                let opening = std::array::from_fn(|_| rng.u8(..));
                [&mut fixed, &mut planned].into_iter().for_each(|it| it.start(classes.targets.end));
                let view = View { bytes: &opening, base: 0, limit: 8 * opening.len() as u64 };
                let end = planned.run::<true>(&plans.header.keeping, &view, 0).ok();
                let form = plans.fixed_header.as_ref().unwrap().form(&opening);
                assert_eq!(form.map(|it| it.length), end);
                if let Some(form) = form {
                    form.keep(&opening, &mut fixed);
                    let state = |it: &Machine| format!("{:?}", (&it.tape, &it.slots, &it.roles));
                    assert_eq!(state(&fixed), state(&planned));
                }
            }
        }
    }
}

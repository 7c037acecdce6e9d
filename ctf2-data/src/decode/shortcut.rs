//! Takes simple records in one go, where the machine would run plans step by step. A shortcut finds
//! no fault: it stops at any record of which it is not sure, and leaves that to the plans.

use std::sync::OnceLock;

use super::classes::Stream;
use super::flat_body::FlatBody;
use super::record::Recent;
use super::skimmed_body::SkimmedBody;
use super::{Machine, Mark, View};

/// The shortcut through the records of one data stream class.
#[derive(Debug)]
pub(crate) struct Shortcut {
    skimmed: ById<SkimmedBody>,
    kept: ById<FlatBody>,
}

/// The body of each event record class that has been met, or `None` if only a plan can take it.
#[derive(Debug)]
struct ById<T>(Vec<OnceLock<Option<T>>>);

impl<T> ById<T> {
    fn new(stream: Stream) -> Self {
        Self((0..stream.small_ids()).map(|_| OnceLock::new()).collect())
    }

    #[inline]
    fn get(&self, id: u64, work_out: impl FnOnce() -> Option<T>) -> Option<&T> {
        self.0.get(usize::try_from(id).ok()?)?.get_or_init(work_out).as_ref()
    }
}

impl Shortcut {
    pub(crate) fn new(stream: Stream) -> Self {
        Self { skimmed: ById::new(stream), kept: ById::new(stream) }
    }

    /// Decodes one record onto the tape of `machine`, and gives the index of its class. It sets no
    /// slots, since a flat body has no length or selector to read one.
    ///
    /// If it cannot, or the clock would go back, the position and the clock stay, but the tape is lost.
    #[inline]
    pub(crate) fn keep(&self, stream: Stream, view: &View, machine: &mut Machine) -> Option<usize> {
        let header = stream.plans.fixed_header.as_ref();
        let header = header.filter(|_| machine.position.is_multiple_of(8))?;
        let (bytes, start) = (view.between(view.base, view.limit), view.index(machine.position));
        let opening = bytes.get(start..)?.first_chunk()?;
        let form = header.form(opening)?;
        let (id, time) = (form.id.read(opening), form.time(opening, machine.roles.clock));
        let body = self.kept.get(id, || FlatBody::new(stream, id))?;

        machine.start(0);
        machine.tape.extend(form.values(opening));
        machine.header_words = machine.tape.len();
        let end = body.keep(bytes, start + (form.length / 8) as usize, &mut machine.tape)?;
        if time < machine.roles.clock || end == start || end > bytes.len() {
            return None;
        }
        machine.rewind(Mark::at_byte(view.base + 8 * end as u64, time));
        (machine.roles.event_record_class_id, machine.event) = (id, Some(body.class));
        machine.event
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
            let Some(body) = self.skimmed.get(id, || SkimmedBody::new(stream, id)) else { break };
            let end = body.end(bytes, start, form.length / 8);
            let Some(end) = end.filter(|_| time >= now) else { break };
            recent.push(mark(start, now), body.class);
            (start, now) = (end, time);
        }
        machine.rewind(mark(start, now));
    }
}

#[cfg(test)]
mod tests {
    use ctf2_model::*;

    use super::super::{Classes, Machine, Mark, View};

    fn classes(order: ByteOrder) -> Classes {
        let unsigned = |length| FixedLengthUnsignedInteger::new(Bits::new(length, order));
        let signed = |length| FixedLengthSignedInteger::new(Bits::new(length, order));
        let header = Structure::new()
            .minimum_alignment(Alignment::BYTE)
            .member("id", unsigned(2).roles([Role::EventRecordClassId]))
            .member("time", unsigned(14).roles([Role::DefaultClockTimestamp]));
        let whole = || Structure::new().minimum_alignment(Alignment::BYTE);
        let stream = DataStreamClass::new(0)
            .default_clock_class_id("c")
            .event_record_header_field_class(header)
            .event_record_common_context_field_class(whole().member("thread", signed(24)));
        let payloads = [
            whole(),
            whole().member("text", NullTerminatedString::new()).member("last", signed(64)),
            whole()
                .member("first", unsigned(8))
                .member("short", StaticLengthString::new(3))
                .member("long", StaticLengthString::new(20))
                .member("text", NullTerminatedString::new()),
            whole().member("nibble", unsigned(4)),
        ];
        let start = Metadata::new().with(Preamble::default()).with(ClockClass::new("c", 1));
        let metadata = (0..).zip(payloads).fold(start.with(stream), |so_far, (id, payload)| {
            so_far.with(EventRecordClass::new(id).payload_field_class(payload))
        });
        Classes::new(ctf2_validate::validate(&metadata).unwrap().trace_class)
    }

    #[test]
    fn a_record_is_kept_as_the_plans_keep_it_or_is_left_to_them() {
        let mut rng = fastrand::Rng::with_seed(1);
        let pieces: [&[u8]; 8] =
            [b"\0", b"\0", b"\x01", b"A", b"B", b"some text", b"\xc3\xa9", b"\x83"];
        for order in [ByteOrder::LittleEndian, ByteOrder::BigEndian] {
            let classes = classes(order);
            let (stream, mut kept) = (classes.stream(0).unwrap(), [0; 4]);
            for _ in 0..5000 {
                let bytes = Vec::from_iter((0..40).map(|_| rng.choice(pieces).unwrap())).concat();
                let view = View {
                    bytes: &bytes,
                    base: 16,
                    limit: 16 + rng.u64(8..8 * bytes.len() as u64),
                };
                let start = Mark::at_byte(24, rng.u64(..1 << 20));
                let [mut quick, mut planned] = [(); 2].map(|()| Machine::default());
                for machine in [&mut quick, &mut planned] {
                    machine.start(classes.targets.end);
                    machine.rewind(start);
                }
                let Some(class) = stream.shortcut().unwrap().keep(stream, &view, &mut quick) else {
                    assert_eq!((quick.position, quick.roles.clock), (start.position, start.clock));
                    continue;
                };
                assert_eq!(planned.record::<true>(stream, &view), Ok(class));
                let state = |it: &Machine| {
                    format!(
                        "{:?}",
                        (it.position, &it.tape, it.header_words, it.event, it.flaw, &it.roles)
                    )
                };
                assert_eq!(state(&quick), state(&planned));
                kept[class] += 1;
            }
            assert_eq!(kept.map(|count| count > 20), [true, true, true, false], "{kept:?}");
        }
    }
}

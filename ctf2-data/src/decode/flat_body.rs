//! Decodes the records that have only numbers of whole bytes and UTF-8 strings.

use ctf2_model::Encoding;

use super::classes::Stream;
use super::plan::{Count, Op, RunField, Step};
use crate::string;

/// The contexts and the payload of an event record class that has only such fields.
#[derive(Debug)]
pub(super) struct FlatBody {
    /// The index of that class.
    pub(super) class: usize,
    segments: Vec<Segment>,
}

/// Some numbers, and the string after them.
#[derive(Debug, Default)]
struct Segment {
    numbers: Vec<RunField>,
    /// The bytes that the numbers take.
    length: usize,
    string: Option<StringLength>,
}

#[derive(Clone, Copy, Debug)]
enum StringLength {
    NullTerminated,
    Static(usize),
}

impl FlatBody {
    #[cold]
    pub(super) fn new(stream: Stream, id: u64) -> Option<Self> {
        let class = stream.event_index(id)?;
        let (mut segments, mut last) = (Vec::new(), Segment::default());
        for plans in stream.plans.common_context.iter().chain([&stream.event_plans(class).body]) {
            (plans.keeping.alignment <= 8).then_some(())?;
            for op in &plans.keeping.ops {
                last.add(op)?;
                segments.extend(last.string.is_some().then(|| std::mem::take(&mut last)));
            }
        }
        segments.extend((last.length > 0).then_some(last));
        Some(Self { class, segments })
    }

    /// Puts the fields from the index `at` on `tape`, and gives the index after them. It gives up
    /// at a string that is ill-formed, and at the end of `bytes`.
    #[inline]
    pub(super) fn keep(&self, bytes: &[u8], mut at: usize, tape: &mut Vec<u64>) -> Option<usize> {
        for Segment { numbers, length, string } in &self.segments {
            let run = bytes.get(at..)?;
            let rest = run.get(*length..)?;
            tape.extend(numbers.iter().map(|it| it.read(run)));
            at += length;
            if let Some(string) = string {
                let (text, field) = string.measure(rest)?;
                tape.extend([at as u64, text as u64]);
                at += field;
            }
        }
        Some(at)
    }
}

impl Segment {
    fn add(&mut self, Op { lead, step }: &Op) -> Option<()> {
        (*lead == 0).then_some(())?;
        match *step {
            Step::End | Step::Align(..=8) => {}
            Step::Run(ref fields, bits) => {
                self.numbers.extend(fields.iter().map(|it| it.after(self.length)));
                self.length += (bits / 8) as usize;
            }
            Step::NullTerminated(Encoding::Utf8) => {
                self.string = Some(StringLength::NullTerminated)
            }
            Step::String(Count::Static(length), Encoding::Utf8) => {
                self.string = Some(StringLength::Static(length.try_into().ok()?));
            }
            _ => return None,
        }
        Some(())
    }
}

impl StringLength {
    /// The lengths of the text and of the whole field with which `bytes` start.
    #[inline]
    fn measure(self, bytes: &[u8]) -> Option<(usize, usize)> {
        let text_of = |field: &[u8]| {
            string::short_ascii(field, Encoding::Utf8).or_else(|| {
                let length = string::terminator(field, Encoding::Utf8).unwrap_or(field.len());
                string::is_well_formed(&field[..length], Encoding::Utf8).then_some(length)
            })
        };
        match self {
            Self::Static(length) => Some((text_of(bytes.get(..length)?)?, length)),
            Self::NullTerminated => {
                text_of(bytes).filter(|&text| text < bytes.len()).map(|text| (text, text + 1))
            }
        }
    }
}

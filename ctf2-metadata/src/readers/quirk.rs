//! The types of a row in the table of reader faults.

use ctf2_diagnostics::Example;
use ctf2_tsdl::Spelling;
use ctf2_validate::Dialect;

use super::Reader;

/// Something valid on which at least one reader fails.
pub(super) struct Quirk {
    pub(super) trigger: Trigger,
    /// The construct, worded to follow "the reader refuses".
    pub(super) what: &'static str,
    /// A workaround that changes only the metadata, so that existing data streams stay readable.
    pub(super) same_bits: Option<&'static str>,
    /// A workaround that changes what the tracer must write.
    pub(super) new_format: Option<&'static str>,
    /// What each reader does, in the order of [`Reader::ALL`].
    pub(super) effects: [Cell; Reader::ALL.len()],
    /// A trace with the trigger, and one that says the same without it.
    #[cfg_attr(not(test), expect(dead_code, reason = "tests run it against the readers"))]
    pub(super) example: Example,
}

impl Quirk {
    /// The start of a row. The methods below set the fields of the same names.
    pub(super) const fn new(trigger: Trigger, effects: [Cell; Reader::ALL.len()]) -> Self {
        let example = Example::new("", "", "");
        Self { trigger, effects, what: "", same_bits: None, new_format: None, example }
    }

    pub(super) const fn what(self, what: &'static str) -> Self {
        Self { what, ..self }
    }

    pub(super) const fn same_bits(self, advice: &'static str) -> Self {
        Self { same_bits: Some(advice), ..self }
    }

    pub(super) const fn new_format(self, advice: &'static str) -> Self {
        Self { new_format: Some(advice), ..self }
    }

    pub(super) const fn example(
        self,
        template: &'static str,
        text: &'static str,
        data: &'static str,
    ) -> Self {
        Self { example: Example::new(template, text, data), ..self }
    }

    pub(super) fn effect(&self, reader: Reader) -> Option<Effect> {
        match self.effects[reader as usize] {
            Cell::Fails(effect) => Some(effect),
            Cell::Fine | Cell::Untried => None,
        }
    }

    pub(super) fn help(&self) -> String {
        const WARNING: &str = "which changes the wire format: the tracer must change too, and \
                               earlier recordings need the old metadata";
        let new_format = self.new_format.map(|it| format!("{it}, {WARNING}"));
        Vec::from_iter(self.same_bits.map(str::to_owned).into_iter().chain(new_format))
            .join("; or ")
    }
}

/// What one reader does with the trigger of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    /// The reader handles the trigger, or does not read its dialect at all.
    Fine,
    /// The reader has not been run on it.
    Untried,
    Fails(Effect),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Refuses,
    Crashes,
    Misreads,
}

/// What is looked for in metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Trigger {
    /// The dialect itself.
    Written(Dialect),
    /// A warning of this code about TSDL.
    Warning(&'static str),
    Spelt(Spelling),
    Tsdl(Construct),
    Ctf2(Construct),
}

/// Something that the classes or the text of a metadata stream have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Construct {
    Packetized,
    SurrogateEscape,
    RawDelete,
    EmptyKey,
    HugeNumber,
    Extensions,
    PartialOffset,
    StreamWithoutIdText,

    WideField,
    OddByteCount,
    HalfFloat,
    EmptyBlob,
    PaddedEmptyArray,
    HugeAlignment,
    MappingBeyondSign,
    FlagBeyondLength,
    NullInName,
    OverlapInOption,
    RangeAcrossSign,
    BooleanWithRanges,
    VariableLengthContextRole,
    VariableLengthTimestamp,
    UnfitSpecialField,
    UnreadablePacketField,
    LabelledPacketField,
    EscapedSpecialField,

    DependentInSpecificContext,
    DependentWithoutEvents,
    SequenceInHeader,
    RepeatedNull,
    NullWithOrigin,
    TargetMayBeAbsent,
    PathSkipsOption,
    PathNamesOption,
    EnclosingNamesake,
    RelativeLength,
    PathThroughArray,
    OuterTag,
    LengthWithLabels,
    OverlapInTag,
    EscapedLabel,
    NumberAfterSigned,
    NumberAfterBoolean,
    ChoiceInSignedVariant,

    HugeFrequency,
    DistantOffset,
    NoBeginTime,
    LossWithoutPacketTimes,
    FilesWithoutClock,
    FilesWithoutPacketTimes,
    TimestampInPayload,
    OnlyContentLength,
    NoPacketLength,
    EmptyHeader,
    UnusualHeaderField,
    HugeId,
    LargeEventId,
    EventIdWithoutField,
    NoClassId,
    NestedClassId,
    ClassIdMayBeAbsent,
    StreamIdWithoutField,
}

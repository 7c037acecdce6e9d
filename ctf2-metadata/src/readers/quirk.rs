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
    pub(super) way_round: WayRound,
    /// What each reader does, in the order of [`Reader::ALL`].
    pub(super) effects: [Cell; Reader::ALL.len()],
    /// A trace with the trigger, and one that says the same without it.
    #[cfg_attr(not(test), expect(dead_code, reason = "tests run it against the readers"))]
    pub(super) example: Example,
}

impl Quirk {
    pub(super) fn effect(&self, reader: Reader) -> Option<Effect> {
        match self.effects[reader as usize] {
            Cell::Fails(effect) => Some(effect),
            Cell::Fine | Cell::Untried => None,
        }
    }
}

/// How to avoid a quirk, classed by whether existing data streams stay readable afterwards.
#[derive(Clone, Copy)]
pub(super) enum WayRound {
    /// Advice that changes only the metadata.
    SameBits(&'static str),
    /// Advice that changes what the tracer must write.
    NewFormat(&'static str),
    /// Both kinds of advice: metadata only, then a new wire format.
    Either(&'static str, &'static str),
}

impl WayRound {
    /// The advice that moves no bit, and the advice that changes the wire format.
    pub(super) fn parts(self) -> [Option<&'static str>; 2] {
        match self {
            Self::SameBits(it) => [Some(it), None],
            Self::NewFormat(it) => [None, Some(it)],
            Self::Either(same, new) => [Some(same), Some(new)],
        }
    }

    pub(super) fn help(self) -> String {
        const WARNING: &str = "which changes the wire format: the tracer must change too, and \
                               earlier recordings need the old metadata";
        let [same, new] = self.parts();
        let parts = [same.map(str::to_owned), new.map(|it| format!("{it}, {WARNING}"))];
        Vec::from_iter(parts.into_iter().flatten()).join("; or ")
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

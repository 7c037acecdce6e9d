//! The shape of a row of the table.

use ctf2_tsdl::internal::Spelling;
use ctf2_validate::Dialect;
use ctf2_validate::internal::Example;

use super::Reader;

/// Something valid on which at least one reader fails.
pub(super) struct Quirk {
    pub(super) trigger: Trigger,
    /// It completes "the reader refuses".
    pub(super) what: &'static str,
    pub(super) way_round: &'static str,
    /// By [`Reader::ALL`].
    pub(super) effects: [Option<Effect>; Reader::ALL.len()],
    /// A trace with the trigger, and one that says the same without it.
    #[cfg_attr(not(test), expect(dead_code, reason = "tests run it against the readers"))]
    pub(super) example: Example,
}

impl Quirk {
    pub(super) fn effect(&self, reader: Reader) -> Option<Effect> {
        self.effects[reader as usize]
    }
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
    Tsdl(Trait),
    Ctf2(Trait),
}

/// Something that the classes or the text of a metadata stream have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Trait {
    Packetized,
    SurrogateEscape,
    RawDelete,
    EmptyKey,
    HugeNumber,
    Extensions,

    WideField,
    HalfFloat,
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

    DependentInSpecificContext,
    DependentWithoutEvents,
    SequenceInHeader,
    RepeatedNull,
    NullWithOrigin,
    TargetMayBeAbsent,
    PathSkipsOption,
    PathNamesOption,
    EnclosingNamesake,

    HugeFrequency,
    DistantOffset,
    NoBeginTime,
    HugeId,
    NoClassId,
    NestedClassId,
    ClassIdMayBeAbsent,
    StreamIdWithoutField,
}

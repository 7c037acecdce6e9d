//! The causes of faults among event records, and their words.

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{Cause, Finding};

use super::c_layout::{Unpacked, floats};
use super::console::ADDED_RETURNS;
use crate::decode::Stream;
use crate::reader::{CUT_SHORT, event_title};

pub(crate) enum Explanation {
    /// The message says all.
    Plain,
    CutShort,
    CutShortOrDrift,
    WrongLength,
    /// Only bytes of this value follow.
    Unused(u8),
    AddedReturns,
    /// The text of a console, which may come before the first record.
    Text {
        text: String,
        bytes: u64,
        is_first: bool,
    },
    /// So many bytes come before the first whole record.
    LateStart(u64),
    /// One record of this class lacks so many bytes.
    LostBytes(usize, u64),
    Noise(u64),
    Drift(Drift),
    /// A drift that too few records bear out.
    Undecided(Drift),
    /// The ID is real, and its record may be known to take so many bytes.
    MissingClass {
        bytes: Option<u64>,
        recurs: bool,
    },
    MissingOption {
        recurs: bool,
    },
    Unknown,
}

/// A way in which records are longer or shorter than their metadata says.
#[derive(Clone)]
pub(crate) enum Drift {
    Classes(Vec<usize>, i64),
    All(i64),
    /// The unknown ID is real, and its records take so many bytes.
    MissingClass(u64),
    Padding(Unpacked),
    /// Those of this class differ by another amount each time.
    Varying(usize),
}

const BACK_IN_STEP: &str = "would bring the stream back in step";

impl Explanation {
    fn cause(&self) -> Option<Cause> {
        match self {
            Self::CutShort
            | Self::Unused(_)
            | Self::AddedReturns
            | Self::Text { .. }
            | Self::LateStart(_)
            | Self::LostBytes(..)
            | Self::Noise(_) => Some(Cause::Capture),
            Self::Drift(_)
            | Self::MissingClass { recurs: true, .. }
            | Self::MissingOption { recurs: true } => Some(Cause::Metadata),
            _ => None,
        }
    }

    /// Whether event records may follow the fault.
    pub(crate) fn leaves_records(&self) -> bool {
        !matches!(self, Self::Plain | Self::CutShort | Self::CutShortOrDrift | Self::Unused(_))
    }

    /// Adds the help and the cause to `finding`. `last` is the offset and the class of the last
    /// record that decoded.
    pub(crate) fn add_to(
        &self,
        finding: Finding,
        stream: Stream,
        last: Option<(u64, usize)>,
    ) -> Finding {
        let Some(help) = self.words(stream) else { return finding };
        let finding = finding.cause(self.cause());
        let Some((offset, class)) = last.filter(|_| self.leaves_records()) else {
            return finding.help(help);
        };
        let title = |class| event_title(stream.event(class));
        let suspect = match self {
            Self::Drift(drift) | Self::Undecided(drift) => drift.first_class().unwrap_or(class),
            _ => class,
        };
        let finding = finding
            .help(format!("{help} (the last to decode was {}, at byte {offset})", title(class)));
        match self.cause() {
            Some(Cause::Capture) => finding,
            _ => finding.related(
                stream.event(suspect).site,
                format!("{} is described here", title(suspect)),
            ),
        }
    }

    fn words(&self, stream: Stream) -> Option<String> {
        let bytes = |count: &u64| counted(*count, "byte");
        let sound = "and the metadata fits the other events";
        Some(match self {
            Self::Plain => return None,
            Self::CutShort => CUT_SHORT.into(),
            Self::CutShortOrDrift => {
                "the capture was cut short, or the metadata is wrong: the events do not tell which"
                    .into()
            }
            Self::WrongLength => {
                "its length is far too large for a capture that was only cut short".into()
            }
            Self::Unused(0) => "only zeros follow: they look like an unused buffer".into(),
            Self::Unused(_) => "only 0xFF follows, as in erased flash".into(),
            Self::AddedReturns => ADDED_RETURNS.into(),
            Self::Text { text, bytes: count, is_first } => {
                let place = if *is_first { "before the first event" } else { "between events" };
                format!(
                    "the capture has noise {place}, with the text {text}: skipping {} {BACK_IN_STEP}",
                    bytes(count)
                )
            }
            Self::LateStart(count) => format!(
                "the capture began inside an event, or with noise: skipping {} {BACK_IN_STEP}",
                bytes(count)
            ),
            Self::LostBytes(class, count) => {
                format!(
                    "the capture lost {} in one {}, {sound}",
                    bytes(count),
                    event_title(stream.event(*class))
                )
            }
            Self::Noise(count) => format!(
                "the capture lost or gained bytes here, {sound}: skipping {} {BACK_IN_STEP}",
                bytes(count)
            ),
            Self::Drift(drift) => drift.words(stream),
            Self::Undecided(drift) => format!(
                "{}; but that is needed too seldom to be sure, so the capture may be at fault instead",
                drift.words(stream)
            ),
            Self::MissingClass { bytes: count, recurs } => {
                let length =
                    count.map(|it| format!(", which takes {}", bytes(&it))).unwrap_or_default();
                let doubt = if *recurs {
                    ""
                } else {
                    "; but it does not recur, so the capture may be at fault instead"
                };
                format!("the metadata seems to lack this event{length}{doubt}")
            }
            Self::MissingOption { recurs: true } => {
                "the variant lacks an option in the metadata, for this value recurs".into()
            }
            Self::MissingOption { recurs: false } => {
                "the variant may lack an option, unless decoding lost step earlier".into()
            }
            Self::Unknown => {
                "the evidence does not tell whether the metadata or the capture is at fault".into()
            }
        })
    }
}

impl Drift {
    fn first_class(&self) -> Option<usize> {
        match self {
            Self::Classes(classes, _) => classes.first().copied(),
            Self::Varying(class) => Some(*class),
            Self::All(_) | Self::Padding(_) | Self::MissingClass(_) => None,
        }
    }

    fn words(&self, stream: Stream) -> String {
        let title = |&class: &usize| event_title(stream.event(class));
        let more = |count: i64| {
            format!(
                "{} {}",
                counted(count.unsigned_abs(), "byte"),
                if count > 0 { "more" } else { "fewer" }
            )
        };
        match self {
            Self::Classes(classes, count) => {
                let titles = Vec::from_iter(classes.iter().map(title)).join(" and in ");
                let subject =
                    if classes.len() > 1 { "the metadata of each" } else { "its metadata" };
                format!(
                    "{} in {titles} {BACK_IN_STEP}: {subject} {}",
                    more(*count),
                    likely_slip(stream, classes[0], *count)
                )
            }
            Self::All(count) => format!(
                "{} in every event {BACK_IN_STEP}: look at the metadata of their header and context",
                more(*count)
            ),
            Self::MissingClass(bytes) => format!(
                "the metadata seems to lack this event, which takes {}",
                counted(*bytes, "byte")
            ),
            Self::Padding(unpacked) => {
                let part = match unpacked {
                    Unpacked::Header => "the event header",
                    Unpacked::Body => "the payloads",
                    Unpacked::HeaderAndBody => "the event header and the payloads",
                    Unpacked::Record => "whole events",
                };
                format!(
                    "the padding of C structures in {part} {BACK_IN_STEP}: the metadata has none, so \
                     make the tracer's structures packed, or describe their padding"
                )
            }
            Self::Varying(class) => format!(
                "decoding loses step at each {}, by varying amounts: its metadata may lack a string or a sequence",
                title(class)
            ),
        }
    }
}

/// What is most likely wrong with a class whose records have `count` bytes more.
fn likely_slip(stream: Stream, class: usize, count: i64) -> &'static str {
    let payload = stream.event(class).payload.as_deref();
    let could_be = |length| {
        count % 4 == 0 && payload.is_some_and(|it| floats(it, length) >= count.unsigned_abs() / 4)
    };
    match count {
        ..0 if could_be(64) => "declares a double, where the tracer may write a float",
        ..0 => "may have a field too many",
        _ if could_be(32) => {
            "may lack a field, or declare a float where the tracer writes a double"
        }
        _ => "may lack a field",
    }
}

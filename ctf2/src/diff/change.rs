//! One difference between two trace classes.

use std::fmt;

use ctf2_diagnostics::wording::{counted, quoted};
use ctf2_model::{DataStreamClassId, EventRecordClassId};
use ctf2_validate::Place;
use serde::{Serialize, Serializer};

/// What a change does to old traces, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Impact {
    /// They read as other values, or not at all.
    Breaking,
    /// They read as the same values, under another name.
    Rename,
    /// They read as before, and new traces can say more.
    Compatible,
    /// Only their presentation or description differs.
    Cosmetic,
}

impl Impact {
    /// Every impact, the gravest first.
    pub const ALL: &[Self] = &[Self::Breaking, Self::Rename, Self::Compatible, Self::Cosmetic];

    /// The name in output: `breaking`, `rename`, `compatible` or `cosmetic`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Breaking => "breaking",
            Self::Rename => "rename",
            Self::Compatible => "compatible",
            Self::Cosmetic => "cosmetic",
        }
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One difference. It counts once even if it is in a shared type, or at one path of many classes.
///
/// It displays on one line: the subject, what changed, and what follows from it.
#[derive(Clone, Debug)]
pub struct Change {
    pub(super) impact: Impact,
    pub(super) code: &'static str,
    pub(super) message: String,
    pub(super) consequence: Option<String>,
    pub(super) old: Option<Place>,
    pub(super) new: Option<Place>,
    pub(super) annotation_place: Place,
    pub(super) is_accepted: bool,
    pub(super) subjects: Vec<Subject>,
    pub(super) occurrences: usize,
    pub(super) event_record_classes: usize,
}

/// The class and the field that a change is about, as the old metadata names them if it has them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Subject {
    /// The data stream class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stream: Option<DataStreamClassId>,
    /// The event record class.
    #[serde(rename = "event_id", skip_serializing_if = "Option::is_none")]
    pub event: Option<EventRecordClassId>,
    /// The name of the event record class.
    #[serde(rename = "event", skip_serializing_if = "Option::is_none")]
    pub event_name: Option<String>,
    /// The path of the field, such as `payload.rows[].length`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl Change {
    /// What it does to old traces.
    pub fn impact(&self) -> Impact {
        self.impact
    }

    /// The stable name of this kind of change.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// What changed. The wording may change in any release.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What an old trace would now read as. Every breaking change says so.
    pub fn consequence(&self) -> Option<&str> {
        self.consequence.as_deref()
    }

    /// The place in the old metadata: for an addition, that of what it is added to.
    pub fn old_place(&self) -> Option<&Place> {
        self.old.as_ref()
    }

    /// The place in the new metadata: for a removal, that of what it is removed from.
    pub fn new_place(&self) -> Option<&Place> {
        self.new.as_ref()
    }

    /// Where to annotate the new metadata: the [new place](Self::new_place) if there is one, and
    /// otherwise the nearest class that is still there.
    pub fn annotation_place(&self) -> &Place {
        &self.annotation_place
    }

    /// Whether its code is one of those given to [`Diff::allowing`](super::Diff::allowing).
    pub fn is_accepted(&self) -> bool {
        self.is_accepted
    }

    /// What it is about: at least one subject, and the first few if it occurs often.
    pub fn subjects(&self) -> &[Subject] {
        &self.subjects
    }

    /// How many subjects it has in all.
    pub fn occurrences(&self) -> usize {
        self.occurrences
    }

    /// How many event record classes it reaches.
    pub fn event_record_classes(&self) -> usize {
        self.event_record_classes
    }

    /// The first subject and the message.
    pub fn headline(&self) -> String {
        match self.subjects.first().filter(|&it| *it != Subject::default()) {
            Some(subject) => format!("{subject}: {}", self.message),
            None => self.message.clone(),
        }
    }

    /// How often it occurs and how many event record classes it affects, unless that is just once.
    pub fn reach(&self) -> Option<String> {
        let classes = counted(self.event_record_classes, "event class");
        match (self.occurrences, self.event_record_classes) {
            (1, 0 | 1) => None,
            (1, _) => Some(format!("reaches {classes}")),
            (times, _) => Some(format!("occurs {times} times and reaches {classes}")),
        }
    }
}

/// A line of `ctf2 diff --format json`. The keys are promised to stay.
impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            impact: &'a str,
            code: &'a str,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            accepted: bool,
            #[serde(flatten)]
            subject: Option<&'a Subject>,
            message: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            consequence: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            old: Option<&'a Place>,
            #[serde(skip_serializing_if = "Option::is_none")]
            new: Option<&'a Place>,
            occurrences: usize,
            event_classes: usize,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            also: &'a [Subject],
        }
        let keys = Keys {
            impact: self.impact.name(),
            code: self.code,
            accepted: self.is_accepted,
            subject: self.subjects.first(),
            message: &self.message,
            consequence: self.consequence(),
            old: self.old_place(),
            new: self.new_place(),
            occurrences: self.occurrences,
            event_classes: self.event_record_classes,
            also: self.subjects.get(1..).unwrap_or_default(),
        };
        keys.serialize(serializer)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.consequence.iter().try_for_each(|it| write!(f, "; {it}"))?;
        self.reach().iter().try_for_each(|it| write!(f, " ({it})"))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            let path = ctf2_diagnostics::wording::visible(path);
            write!(f, "`{path}`{}", if self.stream.is_some() { " of " } else { "" })?;
        }
        match (&self.event_name, self.event, self.stream) {
            (Some(name), ..) => write!(f, "event {}", quoted(name))?,
            (None, Some(id), _) => write!(f, "event {id}")?,
            (None, None, Some(id)) => return write!(f, "stream {id}"),
            (None, None, None) => {}
        }
        self.stream.filter(|id| id.0 != 0).iter().try_for_each(|id| write!(f, " in stream {id}"))
    }
}

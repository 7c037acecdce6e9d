//! The writer's findings: errors for what TSDL cannot express, and warnings for what it loses.

use ctf2_diagnostics::wording::{counted, quoted};
use ctf2_diagnostics::{At, Finding, Findings, Site, rules};
use ctf2_validate::Rule;
use foldhash::HashSet;

/// The example is the members of the payload of an event that has a name, as TSDL wants.
const NAMED_PAYLOAD: &str = r#"␞{"type": "preamble", "version": 2}
␞{"type": "field-class-alias", "name": "u8", "field-class":
  {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian"}}
␞{"type": "data-stream-class"}
␞{"type": "event-record-class", "name": "sample",
  "payload-field-class": {"type": "structure", "member-classes": [
  □
]}}
"#;

rules! {
    /// The metadata has a construct that TSDL cannot say.
    ///
    /// No TSDL describes the same bytes: it has no variable-length integers, no reversed bit order
    /// and no null-terminated UTF-16 or UTF-32 strings. It finds the length of a packet and the
    /// class of a stream only in fields of certain names, which cannot lie in a variant or an array.
    NOT_IN_TSDL = error("not-in-tsdl", "CTF 1.8 §4").reported_by("convert --to tsdl").example(
        NAMED_PAYLOAD,
        r#"{"name": "count", "field-class": «{"type": "variable-length-unsigned-integer"}|"u8"»}"#,
    );

    /// TSDL describes the same bytes, but loses something of what the metadata says about them.
    ///
    /// Booleans and optionals become enumerations and variants, BLOBs become arrays, and attributes
    /// are left out. Each kind of loss is reported once, at its first place.
    pub(super) LOST_IN_TSDL = warning("lost-in-tsdl", "CTF 1.8 §4").reported_by("convert --to tsdl").example(
        NAMED_PAYLOAD,
        r#"{"name": "key", "field-class": «{"type": "static-length-blob", "length": 4}|"u8"»}"#,
    );

    /// A name is another in the TSDL.
    ///
    /// In TSDL a name is a C identifier, an option has the name of the label that selects it, and
    /// names such as `id` and `packet_size` give their field a role.
    RENAMED_IN_TSDL = warning("renamed-in-tsdl", "CTF 1.8 §4.2.1")
        .reported_by("convert --to tsdl")
        .example(NAMED_PAYLOAD, r#"{"name": "«fan speed|fan_speed»", "field-class": "u8"}"#);

    /// The TSDL is valid, but Babeltrace does not read it.
    ///
    /// Babeltrace takes less than CTF 1.8 allows: no integer wider than 64 bits, for instance, and
    /// no variant tag but a plain name. There is no other way to describe the same bytes.
    TSDL_BEYOND_BABELTRACE = warning("tsdl-beyond-babeltrace", "CTF 1.8 §7.3.2")
        .reported_by("convert --to tsdl")
        .example(
            NAMED_PAYLOAD,
            r#"{"name": "key", "field-class":
    {"type": "fixed-length-unsigned-integer", "length": «128|64», "byte-order": "little-endian"}}"#,
        );
}

/// A kind of warning. However often it applies, it is reported once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Attributes,
    Bits,
    Blob,
    Boolean,
    ClassId,
    ClockDetail,
    ClockOrigin,
    DefaultClock,
    Dissolved,
    Encoding,
    Identity,
    NullCharacter,
    Optional,
    Role,
    Union,
    Unreachable,
    Wrapped,
    WrappedId,

    Label,
    Nameless,
    NoIdentifier,
    Option,
    SpecialName,

    DependentInContext,
    DependentInHeader,
    DistantTag,
    NegativeLogLevel,
    NestedId,
    Size,
    TargetInVariant,
}

impl Topic {
    fn rule(self) -> &'static Rule {
        match self {
            Self::Label
            | Self::Nameless
            | Self::NoIdentifier
            | Self::Option
            | Self::SpecialName => &RENAMED_IN_TSDL,
            Self::DependentInContext
            | Self::DependentInHeader
            | Self::DistantTag
            | Self::NegativeLogLevel
            | Self::NestedId
            | Self::Size
            | Self::TargetInVariant => &TSDL_BEYOND_BABELTRACE,
            _ => &LOST_IN_TSDL,
        }
    }
}

struct Warning {
    topic: Topic,
    site: Option<Site>,
    message: String,
    further_places: usize,
}

/// Collects findings, so that a class with many uses is reported once.
pub(super) struct Notes<'a> {
    findings: &'a mut Findings,
    /// The topic and site of each finding so far. The topic is `None` for an error.
    seen: HashSet<(Option<Topic>, Option<Site>)>,
    warnings: Vec<Warning>,
}

impl<'a> Notes<'a> {
    pub(super) fn new(findings: &'a mut Findings) -> Self {
        Self { findings, seen: HashSet::default(), warnings: Vec::new() }
    }

    /// Reports what TSDL cannot say.
    pub(super) fn refuse(&mut self, site: Site, message: impl FnOnce() -> String, help: &str) {
        if self.seen.insert((None, Some(site))) {
            self.findings.push(Finding::new(&NOT_IN_TSDL, message()).at(site).help(help));
        }
    }

    pub(super) fn has_errors(&self) -> bool {
        self.findings.has_errors()
    }

    /// Replaces null characters in `text`, with a warning, since one would end a TSDL string.
    pub(super) fn text(&mut self, text: &str, site: impl Into<Option<Site>>) -> String {
        if text.contains('\0') {
            self.warn(Topic::NullCharacter, site, || {
                format!("the null character in {} becomes U+FFFD: TSDL has none", quoted(text))
            });
        }
        text.replace('\0', "\u{fffd}")
    }

    pub(super) fn report(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub(super) fn warn(
        &mut self,
        topic: Topic,
        site: impl Into<Option<Site>>,
        message: impl FnOnce() -> String,
    ) {
        let site = site.into();
        if !self.seen.insert((Some(topic), site)) {
            return;
        }
        match self.warnings.iter_mut().find(|warning| warning.topic == topic) {
            Some(warning) => warning.further_places += 1,
            None => {
                self.warnings.push(Warning { topic, site, message: message(), further_places: 0 });
            }
        }
    }

    /// Reports the warnings, unless an error means that there is no TSDL for them to be about.
    pub(super) fn finish(self) {
        if self.findings.has_errors() {
            return;
        }
        for Warning { topic, site, mut message, further_places } in self.warnings {
            if further_places > 0 {
                message += &format!(" (likewise in {})", counted(further_places, "other place"));
            }
            let at = site.map_or(At::File, At::from);
            self.findings.push(Finding::new(topic.rule(), message).at(at));
        }
    }
}

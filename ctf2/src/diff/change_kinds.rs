//! The kinds of change, for `ctf2 explain` and the manual.

use super::Impact::{self, Breaking, Compatible, Cosmetic, Rename};

/// What the [changes](super::Change) that have one code have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangeKind {
    /// The stable name, such as `size-changed`.
    pub code: &'static str,
    /// The usual impact. The summary says when a change is only cosmetic instead.
    pub impact: Impact,
    /// What changed, in a sentence or two. The wording may change in any release.
    pub summary: &'static str,
}

impl ChangeKind {
    /// Every kind, the gravest first.
    pub const ALL: &[Self] = KINDS;

    /// The kind that has this code.
    pub fn from_code(code: &str) -> Option<Self> {
        KINDS.iter().copied().find(|kind| kind.code == code)
    }
}

const fn kind(code: &'static str, impact: Impact, summary: &'static str) -> ChangeKind {
    ChangeKind { code, impact, summary }
}

#[rustfmt::skip]
const KINDS: &[ChangeKind] = &[
    kind("stream-removed", Breaking,
        "A stream class is gone."),
    kind("stream-renumbered", Breaking,
        "A stream class has another ID."),
    kind("event-removed", Breaking,
        "An event class is gone."),
    kind("event-renumbered", Breaking,
        "An event class has another ID or stream. Two that swap names are two of these."),
    kind("id-reused", Breaking,
        "An ID stands for another event: its name and the names of all its fields differ."),
    kind("field-added", Breaking,
        "A structure has one more member. Even at its end, since a record has no length."),
    kind("field-removed", Breaking,
        "A structure has one member fewer."),
    kind("field-moved", Breaking,
        "Members are in another order, or swap names."),
    kind("kind-changed", Breaking,
        "A field is of another kind: a boolean for an integer, or a sequence for an array."),
    kind("size-changed", Breaking,
        "A number has more or fewer bits, or a static length differs."),
    kind("sign-changed", Breaking,
        "A signed integer is now unsigned, or the reverse."),
    kind("byte-order-changed", Breaking,
        "A field has another byte order."),
    kind("bit-order-changed", Breaking,
        "A field has another bit order."),
    kind("encoding-changed", Breaking,
        "A string has another encoding."),
    kind("alignment-changed", Breaking,
        "An alignment differs where that can move a bit."),
    kind("length-field-changed", Breaking,
        "Another field gives a length."),
    kind("selector-changed", Breaking,
        "Another field selects an option, or says whether an optional is there."),
    kind("role-changed", Breaking,
        "A field gains or loses a role. In TSDL, renaming `id` or `packet_size` does that."),
    kind("label-changed", Breaking,
        "A label loses a value or takes another label's, or a flag has other bits."),
    kind("label-removed", Breaking,
        "A label or a flag is gone."),
    kind("option-changed", Breaking,
        "An option, or an optional, stands for other values."),
    kind("option-removed", Breaking,
        "An option is gone."),
    kind("clock-changed", Breaking,
        "A stream gains or loses its clock, or takes another of the trace's."),
    kind("clock-frequency-changed", Breaking,
        "A clock has another frequency. Cosmetic if no stream has the clock."),
    kind("clock-offset-changed", Breaking,
        "A clock has another offset. Cosmetic if no stream has the clock."),
    kind("clock-origin-changed", Breaking,
        "A clock has another origin. Cosmetic if no stream has the clock."),
    kind("clock-restart-changed", Breaking,
        "A clock runs on from packet to packet in one dialect and restarts in the other, where that can move a time."),
    kind("uuid-changed", Breaking,
        "The trace has another UUID. Cosmetic unless packets carry it."),
    kind("stream-renamed", Rename,
        "A stream class has another name. Cosmetic if it had none."),
    kind("event-renamed", Rename,
        "An event class has a name that no other had. Cosmetic if it had none."),
    kind("clock-renamed", Rename,
        "A clock has another name. Cosmetic if it had none."),
    kind("option-renamed", Rename,
        "Some values select an option of another name. Cosmetic if it had none."),
    kind("field-renamed", Rename,
        "A member has another name, and neither name is another member's."),
    kind("label-renamed", Rename,
        "The same values have another label."),
    kind("stream-added", Compatible,
        "There is a new stream class."),
    kind("event-added", Compatible,
        "There is a new event class."),
    kind("clock-added", Compatible,
        "There is a new clock class."),
    kind("label-added", Compatible,
        "There is a new label or flag."),
    kind("label-widened", Compatible,
        "A label spreads over values that had none."),
    kind("option-added", Compatible,
        "There is a new option, for values that selected none."),
    kind("option-widened", Compatible,
        "An option spreads over values that selected none."),
    kind("clock-removed", Cosmetic,
        "A clock that no stream uses is gone."),
    kind("display-base-changed", Cosmetic,
        "An integer is printed in another base."),
    kind("media-type-changed", Cosmetic,
        "A BLOB has another media type."),
    kind("attributes-changed", Cosmetic,
        "Attributes differ. They hold the log level too."),
    kind("description-changed", Cosmetic,
        "A clock has another description, precision or accuracy."),
    kind("environment-changed", Cosmetic,
        "An environment entry differs."),
    kind("identity-changed", Cosmetic,
        "A namespace, a UID or the name of the trace differs."),
];

//! Do traces written for one metadata stream mean the same under another?
//!
//! ```
//! use ctf2::diff::{Diff, Impact};
//! use ctf2::{Checker, Input};
//!
//! let old = "/* CTF 1.8 */
//!     trace { major = 1; minor = 8; byte_order = le; };
//!     event { name = pump_on; fields := struct { integer { size = 16; } rpm; }; };";
//! let new = old.replace("size = 16", "size = 32");
//! let load = |text: &str| Checker::new().load(Input::new("metadata", text));
//!
//! let diff = Diff::new(&load(old)?.trace_class, &load(&new)?.trace_class);
//! assert!(diff.is_breaking());
//! let change = &diff.changes()[0];
//! assert_eq!((change.impact(), change.code()), (Impact::Breaking, "size-changed"));
//! assert_eq!(change.subjects()[0].path.as_deref(), Some("payload.rpm"));
//! # Ok::<(), ctf2::Report>(())
//! ```

mod alignment;
mod annotations;
mod change;
mod change_kinds;
mod classes;
mod clocks;
mod events;
mod fields;
mod labels;
mod log;
mod members;
mod note;
mod options;
mod pairing;
mod roles;
mod scalars;
mod targets;
mod values;

use ctf2_validate::resolved::TraceClass;

pub use self::change::{Change, Impact, Subject};
pub use self::change_kinds::ChangeKind;

/// How the meaning of data differs between two trace classes, of any dialects.
///
/// Aliases, formatting, the order of fragments and whatever else cannot alter a decoded trace make
/// no difference.
#[derive(Clone, Debug)]
pub struct Diff {
    changes: Vec<Change>,
    counts: [usize; Impact::ALL.len()],
    accepted: usize,
}

impl Diff {
    /// Finds what becomes of traces written for `old` when they are read with `new`.
    pub fn new(old: &TraceClass, new: &TraceClass) -> Self {
        Self::allowing(old, new, &[])
    }

    /// As [`new`](Self::new), but accepts the changes that have one of `codes`, such as
    /// `uuid-changed`. They are still listed, and count under no impact. An unknown code accepts nothing.
    pub fn allowing(old: &TraceClass, new: &TraceClass, codes: &[&str]) -> Self {
        let mut log = log::Log::new(Sides { old, new }, codes);
        classes::compare(Sides { old, new }, &mut log);
        log.finish()
    }

    /// Whether some old trace would read differently, or not at all, accepted changes aside.
    pub fn is_breaking(&self) -> bool {
        self.count(Impact::Breaking) > 0
    }

    /// The changes, the gravest first and the accepted last, up to `MAX_DIAGNOSTICS` of them.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The number of changes of one impact that are not accepted, with those past the limit.
    pub fn count(&self, impact: Impact) -> usize {
        self.counts[impact as usize]
    }

    /// The number of accepted changes, with those past the limit.
    pub fn accepted(&self) -> usize {
        self.accepted
    }

    /// The number of changes past the limit, which are only counted.
    pub fn omitted(&self) -> usize {
        self.counts.iter().sum::<usize>() + self.accepted - self.changes.len()
    }
}

/// One value from the old trace class, and its counterpart from the new.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Sides<T> {
    old: T,
    new: T,
}

impl<T> Sides<T> {
    fn map<U>(self, mut f: impl FnMut(T) -> U) -> Sides<U> {
        Sides { old: f(self.old), new: f(self.new) }
    }

    fn as_ref(&self) -> Sides<&T> {
        Sides { old: &self.old, new: &self.new }
    }

    fn zip<U>(self, other: Sides<U>) -> Sides<(T, U)> {
        Sides { old: (self.old, other.old), new: (self.new, other.new) }
    }

    fn differ(&self) -> bool
    where
        T: PartialEq,
    {
        self.old != self.new
    }
}

impl<T> Sides<Option<T>> {
    fn both(self) -> Option<Sides<T>> {
        Some(Sides { old: self.old?, new: self.new? })
    }
}

impl<T: std::fmt::Display> std::fmt::Display for Sides<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "from {} to {}", self.old, self.new)
    }
}

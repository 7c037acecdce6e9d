//! Event records in time order, each lent until the next.

use std::fmt;

use ctf2_model::Scope;
use ctf2_validate::Report;
use ctf2_validate::resolved::{EventRecordClass, Member};

use crate::decode::declared;
use crate::merge::{self, Cursor, Merge};
use crate::{Error, Fields, Loss, Selection, Trace, decode};

/// A pass over a recording that builds no values: see [`Recording::decoder`](crate::Recording::decoder).
pub struct Decoder<'t> {
    merge: Merge<'t>,
    /// The step that the merge has taken, if faults had to be given before it.
    held: Option<Option<merge::Step<'t>>>,
}

/// What a [`Decoder`] has come to.
#[derive(Debug)]
#[non_exhaustive]
pub enum Step<'a, 't> {
    /// An event record.
    Record(Record<'a, 't>),
    /// A place at which events are missing.
    Loss(Loss<'t>),
    /// Errors or warnings about the data. The records go on with the next whose place is known.
    Faults(Report),
    /// Nothing yet: a live file is silent, or many records in a row were not chosen.
    Pause,
}

/// The event record that a [`Decoder`] is at.
#[derive(Clone, Copy)]
pub struct Record<'a, 't> {
    pub(crate) cursor: &'a Cursor<'t>,
    pub(crate) decoded: decode::Record<'a, 't>,
}

impl<'t> Decoder<'t> {
    pub(crate) fn new(traces: &'t [Trace], selection: &Selection) -> Result<Self, Error> {
        Ok(Self { merge: Merge::of(traces, selection)?, held: None })
    }

    /// Leaves the policies of the traces aside, under which a warning could become an error.
    pub(crate) fn lenient(mut self) -> Self {
        self.merge.tally.ignore_policies();
        self
    }

    /// What the user should know before the first record: clocks that cannot be compared, a choice
    /// that fits no event, a file that is not read.
    pub fn notes(&self) -> Vec<String> {
        self.merge.tally.all_notes()
    }

    /// Moves on, unless the end or the limit has come. Only the file system makes this fail.
    #[inline]
    pub fn advance(&mut self) -> Result<Option<Step<'_, 't>>, Error> {
        let step = self.held.take().map_or_else(|| self.merge.advance(), Ok)?;
        if step.is_none() {
            self.merge.close();
        }
        if let Some(report) = self.merge.tally.take_report() {
            self.held = Some(step);
            return Ok(Some(Step::Faults(report)));
        }
        Ok(step.map(|step| match step {
            merge::Step::Record => {
                let (cursor, decoded) = self.merge.current();
                Step::Record(Record { cursor, decoded })
            }
            merge::Step::Loss(loss) => Step::Loss(*loss),
            merge::Step::Pause => Step::Pause,
        }))
    }
}

impl<'a, 't> Record<'a, 't> {
    /// Its class.
    pub fn class(&self) -> &'t EventRecordClass {
        self.decoded.class
    }

    /// The [name](Trace::name) of its trace.
    pub fn trace(&self) -> &'t str {
        self.cursor.reader.trace.name()
    }

    /// The nanoseconds from the origin of the default clock, rounded down, if there is such a clock.
    #[inline]
    pub fn ns(&self) -> Option<i128> {
        self.decoded.ns()
    }

    /// Each member of its scopes with its field, in the order of decoding: those of the packet's
    /// context that have no role, and all of the header, the contexts and the payload.
    #[inline]
    pub fn members(&self) -> impl Iterator<Item = (Scope, &'t Member, Fields<'a>)> + use<'a, 't> {
        let of_packet = self.cursor.packet_context();
        let of_packet =
            of_packet.map(|(member, tape)| (Scope::PacketContext, member, Fields(tape)));
        let own = self.decoded.scopes();
        let own = own.flat_map(|(scope, root)| declared(root.members()).map(move |it| (scope, it)));
        let mut tape = self.decoded.tape;
        of_packet.chain(own.map(move |(scope, member)| {
            let fields = Fields(tape);
            tape.skip(&member.class);
            (scope, member, fields)
        }))
    }
}

impl fmt::Debug for Decoder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").finish_non_exhaustive()
    }
}

impl fmt::Debug for Record<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.class().identity.name;
        f.debug_struct("Record").field("name", name).field("ns", &self.ns()).finish_non_exhaustive()
    }
}

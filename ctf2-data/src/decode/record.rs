//! Event records, as a reader gives and remembers them.

use ctf2_model::Scope;
use ctf2_validate::resolved::{Class, EventRecordClass};

use super::classes::Stream;
use super::{Mark, Tape};
use crate::clock;
use crate::file::DataFile;

/// The event record that a reader is at.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a, 't> {
    pub(crate) file: &'t DataFile,
    pub(crate) stream: Stream<'t>,
    pub(crate) class: &'t EventRecordClass,
    /// The index of `class` in its data stream class.
    pub(crate) index: usize,
    pub(crate) cycles: Option<u64>,
    pub(crate) tape: Tape<'a>,
    /// How much of the tape the header takes.
    pub(crate) header_words: usize,
}

impl<'a, 't> Record<'a, 't> {
    #[inline]
    pub(crate) fn ns(&self) -> Option<i128> {
        Some(clock::nanoseconds(self.stream.class.default_clock_class.as_ref()?, self.cycles?))
    }

    /// The scopes that the record has, in the order of its tape.
    pub(crate) fn scopes(&self) -> impl Iterator<Item = (Scope, &'t Class)> + use<'t> {
        self.header().into_iter().chain(self.body())
    }

    pub(crate) fn header(&self) -> Option<(Scope, &'t Class)> {
        Some((Scope::EventRecordHeader, self.stream.class.event_record_header.as_deref()?))
    }

    /// The scopes after the header.
    pub(crate) fn body(&self) -> impl Iterator<Item = (Scope, &'t Class)> + use<'t> {
        let roots = [
            (Scope::EventRecordCommonContext, &self.stream.class.event_record_common_context),
            (Scope::EventRecordSpecificContext, &self.class.specific_context),
            (Scope::EventRecordPayload, &self.class.payload),
        ];
        roots.into_iter().filter_map(|(scope, root)| Some((scope, root.as_deref()?)))
    }

    /// The fields of [`Self::body`].
    #[inline]
    pub(crate) fn body_tape(&self) -> Tape<'a> {
        Tape { words: &self.tape.words[self.header_words..], ..self.tape }
    }
}

/// A key for tables by event record class, which tells the classes of different traces apart.
pub(crate) fn class_key(class: &EventRecordClass) -> usize {
    std::ptr::from_ref(class).addr()
}

/// The last few records of the current packet: where each started, and the index of its class.
#[derive(Clone, Default)]
pub(crate) struct Recent {
    records: [(Mark, usize); Self::KEPT],
    /// Where the packet had its first, or the first after a gap, and how many it has had since.
    pub(crate) first: Mark,
    pub(crate) count: usize,
    /// How often each class has decoded since the last fault, by its index.
    pub(crate) seen: Vec<u8>,
}

impl Recent {
    const KEPT: usize = 8;

    #[inline]
    pub(crate) fn push(&mut self, mark: Mark, class: usize) {
        self.records[self.count % Self::KEPT] = (mark, class);
        self.count += 1;
        if let Some(seen) = self.seen.get_mut(class) {
            *seen = seen.saturating_add(1);
        }
    }

    pub(crate) fn start_at(&mut self, first: Mark) {
        (self.first, self.count) = (first, 0);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The oldest first.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (Mark, usize)> {
        (self.count.saturating_sub(Self::KEPT)..self.count).map(|it| self.records[it % Self::KEPT])
    }
}

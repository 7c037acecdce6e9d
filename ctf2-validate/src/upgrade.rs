//! The result of an upgrade, built up as fragments pass validation.

use std::ops::Range;

use ctf2_model::internal::write_record;
use ctf2_model::limits::MAX_ALIAS_EXPANSION;
use ctf2_model::{DataStreamClass, Fragment, Metadata, Spacing};

use crate::finding::Finding;
use crate::limit::limit_exceeded;
use crate::rules::Validator;
use crate::workarounds::Workarounds;

/// Ratified CTF 2 that readers take, as a model or as text.
#[derive(Debug, Default)]
pub(crate) struct Upgrade {
    /// The fragments that are not text yet.
    pub(crate) metadata: Metadata,
    pub(crate) text: String,
    /// If given, fragments become text as they pass, so that the whole model is never in memory.
    spacing: Option<Spacing>,
    workarounds: Workarounds,
    /// The data stream class so far, as it came. It must change again if a second follows.
    sole_stream: Option<DataStreamClass>,
    /// Where the first data stream class is in the text, once it is there.
    first_stream_text: Option<Range<usize>>,
}

impl Upgrade {
    pub(crate) fn new(spacing: Option<Spacing>, expected_bytes: usize) -> Self {
        // Room that is never touched costs nothing, and growing would copy.
        let text = String::with_capacity(spacing.map_or(0, |_| expected_bytes));
        Self { spacing, text, ..Self::default() }
    }

    /// Adds the fragment that `validator` has just passed.
    pub(crate) fn push(&mut self, mut fragment: Fragment, validator: &Validator) {
        match &mut fragment {
            Fragment::FieldClassAlias(alias) => self.workarounds.note_alias(alias),
            Fragment::DataStreamClass(class) => self.data_stream_class(class, validator),
            Fragment::EventRecordClass(class) => self.workarounds.event_record_class(class),
            _ => {}
        }
        // Up to the first event record class, a draft can still change the preamble.
        let is_settled = matches!(fragment, Fragment::EventRecordClass(_));
        self.metadata.fragments.push(fragment);
        if is_settled {
            self.write_fragments();
        }
    }

    fn data_stream_class(&mut self, class: &mut DataStreamClass, validator: &Validator) {
        let mut resolved = validator.data_stream_classes();
        let (Some(own), first) = (resolved.next_back(), resolved.next()) else { return };
        let earlier =
            std::mem::replace(&mut self.sole_stream, first.is_none().then(|| class.clone()));
        if let Some((mut earlier, first)) = earlier.zip(first) {
            self.workarounds.data_stream_class(&mut earlier, first, true);
            self.replace_first_stream(earlier.into());
        }
        self.workarounds.data_stream_class(class, own, first.is_some());
    }

    fn replace_first_stream(&mut self, fragment: Fragment) {
        if let Some((range, spacing)) = self.first_stream_text.clone().zip(self.spacing) {
            let mut record = String::new();
            write_record(&mut record, &fragment, spacing);
            return self.text.replace_range(range, &record);
        }
        let mut fragments = self.metadata.fragments.iter_mut();
        if let Some(first) = fragments.find(|it| matches!(it, Fragment::DataStreamClass(_))) {
            *first = fragment;
        }
    }

    /// The error, if the workarounds have copied too much.
    pub(crate) fn refusal(&self) -> Option<Finding> {
        let what = "the copies of aliases that readers need add too many field classes";
        (self.workarounds.copied > MAX_ALIAS_EXPANSION)
            .then(|| limit_exceeded(what, "MAX_ALIAS_EXPANSION", MAX_ALIAS_EXPANSION))
    }

    /// Turns the fragments so far into text, if text is wanted.
    pub(crate) fn write_fragments(&mut self) {
        let Some(spacing) = self.spacing else { return };
        for fragment in self.metadata.fragments.drain(..) {
            let start = self.text.len();
            write_record(&mut self.text, &fragment, spacing);
            if matches!(fragment, Fragment::DataStreamClass(_)) {
                self.first_stream_text.get_or_insert(start..self.text.len());
            }
        }
    }
}

//! Collects differences, and merges those that come from the same edit into one change.

use std::hash::BuildHasher;

use ctf2_diagnostics::{At, MAX_DIAGNOSTICS, Site, Span, Step as KeyStep};
use ctf2_model::limits::MAX_CHANGE_SUBJECTS;
use ctf2_model::{ByteOrder, Scope};
use ctf2_validate::Place;
use ctf2_validate::resolved::{Class, DataStreamClass, EventRecordClass, Origins, TraceClass};
use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::note::Note;
use super::{Change, Diff, Impact, Sides, Subject};
use crate::layout::{Step, clipped, path_text};

/// The class that is being compared.
#[derive(Clone, Copy)]
pub(super) enum Owner<'a> {
    /// Something that no event record depends on.
    Nothing,
    Trace,
    Stream(&'a DataStreamClass),
    Event(&'a DataStreamClass, &'a EventRecordClass),
}

struct Kept<'a> {
    /// The change, whose places are filled in by [`Log::finish`].
    change: Change,
    sites: Sides<Option<Site>>,
    steps: Sides<Vec<KeyStep>>,
    removed_from: Option<Site>,
    /// The last owner whose event record classes were counted.
    counted: Owner<'a>,
}

pub(super) struct Log<'a> {
    traces: Sides<&'a TraceClass>,
    pub(super) owner: Owner<'a>,
    /// The scope of the field that is being compared, if one is, and the steps to it.
    pub(super) scope: Option<Scope>,
    pub(super) steps: Vec<Step<'a>>,
    /// How many breaking differences there have been, repeats included.
    pub(super) breaks: usize,
    /// By fingerprint, the index in `kept` of each change so far, or `None` past the limit.
    known: HashMap<u64, Option<usize>>,
    kept: Vec<Kept<'a>>,
    counts: [usize; Impact::ALL.len()],
    allowed: &'a [&'a str],
    accepted: usize,
}

impl<'a> Log<'a> {
    pub(super) fn new(traces: Sides<&'a TraceClass>, allowed: &'a [&'a str]) -> Self {
        Self {
            traces,
            owner: Owner::Nothing,
            scope: None,
            steps: Vec::new(),
            breaks: 0,
            known: HashMap::default(),
            kept: Vec::new(),
            counts: Default::default(),
            allowed,
            accepted: 0,
        }
    }

    pub(super) fn add(&mut self, note: Note, sites: Sides<Site>) {
        self.add_at(note, sites.map(Some));
    }

    pub(super) fn add_all(&mut self, notes: impl IntoIterator<Item = Note>, sites: Sides<Site>) {
        notes.into_iter().for_each(|note| self.add(note, sites));
    }

    /// Adds a difference between two classes at the lines that were edited: in the definition of a
    /// type that both sides name, but at the `uses` if they name different types.
    pub(super) fn add_for_classes(
        &mut self,
        mut note: Note,
        classes: Sides<&Class>,
        uses: Sides<Site>,
    ) {
        if let Some(sites) = self.default_byte_order_behind(&note, classes) {
            return self.add(note.property(Origins::DEFAULT_BYTE_ORDER), sites);
        }
        let names = self.traces.zip(classes).zip(uses).map(|((trace, class), site)| {
            let inline = || trace.origins.type_name(site).filter(|_| is_scalar(class));
            class.alias.as_deref().or_else(inline)
        });
        let is_swapped = names.differ() && (names.both().is_some() || is_scalar(classes.old));
        // In TSDL and the proposal, a role comes from the field and not from its type.
        let is_role = note.steps.old == ["roles".into()];
        let at_use = self.traces.zip(uses).map(|(trace, site)| {
            is_swapped || (is_role && trace.origins.lowered_span(site, &[]).is_some())
        });
        let sides = classes.zip(uses).zip(names.zip(at_use)).zip(std::mem::take(&mut note.steps));
        let Sides { old, new } = sides.map(|(((class, site), (name, at_use)), steps)| match name {
            Some(_) if at_use => (site, Vec::new()),
            Some(_) if class.alias.is_none() => {
                (site, [Origins::TYPE_DEFINITION.into()].into_iter().chain(steps).collect())
            }
            _ => (class.site, steps),
        });
        note.steps = Sides { old: old.1, new: new.1 };
        self.add(note, Sides { old: old.0, new: new.0 });
    }

    /// The sites of the traces, if `note` is about a byte order that changes as their default does.
    fn default_byte_order_behind(
        &self,
        note: &Note,
        classes: Sides<&Class>,
    ) -> Option<Sides<Site>> {
        let bits = classes.map(Class::bits).both().filter(|_| note.code == "byte-order-changed")?;
        let sites = self.traces.zip(bits).map(|(trace, bits)| {
            let default = trace.origins.lowered_text(trace.site?, Origins::DEFAULT_BYTE_ORDER)?;
            let is_little = default.trim_matches('"') == "le";
            trace.site.filter(|_| is_little == (bits.byte_order == ByteOrder::LittleEndian))
        });
        sites.both()
    }

    /// Adds a difference. A site is `None` if that side has nothing to point at.
    pub(super) fn add_at(&mut self, note: Note, sites: Sides<Option<Site>>) {
        self.breaks += usize::from(note.impact == Impact::Breaking);
        let path = self.scope.map(|scope| path_text(scope, self.steps.iter().rev().copied()));
        let what = (note.impact, note.code, &note.message);
        let written = Sides {
            old: sites.old.map(|site| text_of(self.traces.old, site, &note.steps.old)),
            new: sites.new.map(|site| text_of(self.traces.new, site, &note.steps.new)),
        };
        let by_text = FixedState::default().hash_one((what, written));
        let by_path = path.as_ref().map(|path| FixedState::default().hash_one((what, path)));

        let known = self.known.get(&by_text).or_else(|| self.known.get(&by_path?)).copied();
        let index = known.unwrap_or_else(|| self.open(note, sites));
        self.known.extend(by_path.into_iter().chain([by_text]).map(|key| (key, index)));
        if let Some(index) = index {
            self.count_in(index, path);
        }
    }

    pub(super) fn finish(mut self) -> Diff {
        self.kept.sort_by_key(|it| (it.change.is_accepted, it.change.impact));
        self.kept.truncate(MAX_DIAGNOSTICS);
        // Find places in text order, so that each fragment is parsed only once.
        let mut kept = Vec::from_iter(&mut self.kept);
        kept.sort_by_key(|it| it.sites.old);
        kept.iter_mut()
            .for_each(|it| it.change.old = place(self.traces.old, it.sites.old, &it.steps.old));
        let new = self.traces.new;
        let holder = |it: &Kept| it.removed_from.or(new.site).or(new.preamble_site);
        kept.sort_by_key(|it| it.sites.new.or(holder(it)));
        for it in kept {
            it.change.new = place(new, it.sites.new, &it.steps.new);
            let nearest = it.change.new.clone().or_else(|| place(new, holder(it), &[]));
            it.change.annotation_place = nearest.unwrap_or_else(|| new.origins.place(At::File));
        }
        let changes = self.kept.into_iter().map(|it| it.change).collect();
        Diff { changes, counts: self.counts, accepted: self.accepted }
    }

    fn open(&mut self, note: Note, sites: Sides<Option<Site>>) -> Option<usize> {
        let Note { impact, code, message, consequence, steps, removed_from } = note;
        let is_accepted = self.allowed.contains(&code);
        let rank = if is_accepted {
            self.accepted += 1;
            self.counts.iter().sum::<usize>() + self.accepted
        } else {
            self.counts[impact as usize] += 1;
            self.counts[..=impact as usize].iter().sum()
        };
        if rank > MAX_DIAGNOSTICS {
            return None;
        }
        let change = Change {
            impact,
            code,
            message,
            consequence,
            old: None,
            new: None,
            annotation_place: Place::default(),
            is_accepted,
            subjects: Vec::new(),
            occurrences: 0,
            event_record_classes: 0,
        };
        self.kept.push(Kept { change, sites, steps, removed_from, counted: Owner::Nothing });
        Some(self.kept.len() - 1)
    }

    fn count_in(&mut self, index: usize, path: Option<String>) {
        let Kept { change, counted, .. } = &mut self.kept[index];
        change.occurrences += 1;
        if change.subjects.len() < MAX_CHANGE_SUBJECTS {
            change.subjects.push(Subject { path, ..self.owner.subject() });
        }
        // Owners come parent first, so the last one counted is enough to avoid counting twice.
        if !counted.includes(self.owner) {
            change.event_record_classes += self.owner.event_record_classes(self.traces.old);
            *counted = self.owner;
        }
    }
}

impl Owner<'_> {
    fn subject(self) -> Subject {
        match self {
            Self::Nothing | Self::Trace => Subject::default(),
            Self::Stream(stream) => Subject { stream: Some(stream.id), ..Subject::default() },
            Self::Event(stream, event) => Subject {
                stream: Some(stream.id),
                event: Some(event.id),
                event_name: event.identity.name.as_deref().map(|name| clipped(name).into_owned()),
                path: None,
            },
        }
    }

    fn includes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Trace, _) | (_, Self::Nothing) => true,
            (Self::Stream(a), Self::Stream(b) | Self::Event(b, _)) => std::ptr::eq(a, b),
            (Self::Event(_, a), Self::Event(_, b)) => std::ptr::eq(a, b),
            _ => false,
        }
    }

    fn event_record_classes(self, trace: &TraceClass) -> usize {
        let of = |stream: &DataStreamClass| stream.event_record_classes.len();
        match self {
            Self::Nothing => 0,
            Self::Trace => trace.data_stream_classes.iter().map(of).sum(),
            Self::Stream(stream) => of(stream),
            Self::Event(..) => 1,
        }
    }
}

fn is_scalar(class: &Class) -> bool {
    class.children().next().is_none()
}

/// Identifies a piece of the user's text, so that differences at the same text are merged.
#[derive(Hash)]
enum Text {
    Site(Site),
    /// A span in TSDL or the proposal, where one written type may be lowered to several sites.
    Lowered(Span),
}

fn text_of(trace: &TraceClass, site: Site, steps: &[KeyStep]) -> Text {
    trace.origins.lowered_span(site, steps).map_or(Text::Site(site), Text::Lowered)
}

fn place(trace: &TraceClass, site: Option<Site>, steps: &[KeyStep]) -> Option<Place> {
    Some(trace.origins.place(At::Site(site?, steps.to_vec())))
}

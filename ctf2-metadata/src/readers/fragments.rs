//! Finds the [`Construct`]s that show only in the text of a CTF 2 fragment, such as an omitted key.

use ctf2_diagnostics::At;
use ctf2_validate::resolved::TraceClass;
use foldhash::HashSet;

use super::occurrences::Occurrences;
use super::quirk::Construct;

pub(super) fn scan(trace: &TraceClass, occurrences: &mut Occurrences) {
    let streams = &trace.data_stream_classes;
    let clocks = streams.iter().filter_map(|it| it.default_clock_class.as_ref());
    let mut seen = HashSet::default();
    for clock in clocks.filter(|clock| seen.insert(&clock.id)) {
        let at = || clock.site.property("offset-from-origin");
        // An omitted key matters only if exactly one of `seconds` and `cycles` is 0.
        let offset = clock.offset_from_origin;
        if (offset.seconds.get() == 0) != (offset.cycles == 0) {
            let is_partial = in_fragment(trace, at(), has_one_key);
            occurrences.note_if(is_partial, Construct::PartialOffset, at());
        }
    }
    for stream in streams.iter().filter(|_| streams.len() > 1) {
        let lacks_mark = in_fragment(trace, stream.site.into(), |text, _| !text.contains("id:"));
        occurrences.note_if(lacks_mark, Construct::StreamWithoutIdText, stream.site);
    }
}

/// Applies `test` to the text of the fragment that holds `at`, and to the position of `at` in it.
fn in_fragment(trace: &TraceClass, at: At, test: impl Fn(&str, usize) -> bool) -> bool {
    trace.origins.place(at).source().is_some_and(|(text, range)| {
        let start = text[..range.start].rfind('\x1e').unwrap_or(0);
        let end = text[range.start..].find('\x1e').map_or(text.len(), |it| range.start + it);
        test(&text[start..end], range.start - start)
    })
}

/// Whether the first object from `start` on, which holds only numbers, has a single property.
fn has_one_key(text: &str, start: usize) -> bool {
    text[start..].split(['{', '}']).nth(1).is_some_and(|object| !object.contains(','))
}

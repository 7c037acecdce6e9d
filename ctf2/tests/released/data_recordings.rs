//! `ctf2_data`, which is also `ctf2::data`: captures, recordings, and the passes over them.

use std::borrow::Cow;
use std::iter::FusedIterator;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use ctf2_model::Scope;
use ctf2_validate::Report;
use ctf2_validate::resolved::{Class, EventRecordClass, Member, TraceClass, VariantOption};

use crate::prelude::*;

use_both! {
    ctf2_data, ctf2::data, {
        Counts, Decoder, DumpFormat, DumpOptions, Entries, Entry, Error, Event, ExtractOptions,
        Field, Fields, Figures, Labels, Loss, Moment, Record, Recording, Selection, Stats, Step,
        Summary, Trace, Value, pack_beside, pack_in_memory
    }
}

types! {
    Counts: Sized {
        fields unread_bytes: u64;
    }
    Decoder<'a>: Debug, Send, Sync {
        fn advance(&mut Self) -> Result<Option<Step<'_, 'a>>, Error>;
        fn notes(&Self) -> Vec<String>;
    }
    DumpFormat: Sized {
        variants TraceEvent;
    }
    DumpOptions: Sized {
        fn losses(Self, bool) -> Self;
        fn quote_integers(Self, bool) -> Self;
        fn select(Self, Selection) -> Self;
    }
    Entries<'a>: Debug, FusedIterator, Iterator<Item = Result<Entry<'a>, Error>>, Send, Sync {}
    Entry<'a>: Clone, Debug, Send, Sync {
        variants Event(Event<'a>), Loss(Loss<'a>);
    }
    Error: miette::Diagnostic {
        variants Unsuitable(String);
    }
    Event<'a>: From<Record<'a, 'a>> {
        fields packet_context: Option<Value>, trace: &'a str;
    }
    ExtractOptions: Clone, Debug, Default, Send, Sync {
        setters blank(String);
        fn new(Selection) -> Self;
        fn rewrite_metadata(Self, fn(&[u8]) -> Result<Vec<u8>, Report>) -> Self;
    }
    Field<'a, 'static>: Clone, Debug, Send, Sync {
        variants Absent, Array(u64, &'static Class), Boolean(bool), Bytes(Cow<'a, [u8]>),
            Content(&'static Class), Float(f64), IllFormed(&'a [u8]), Signed(i64),
            String(Cow<'a, str>), Structure(&'static [Member]), Unsigned(u64),
            Variant(usize, &'static VariantOption);
    }
    Fields<'a>: Clone, Copy, Debug, Send, Sync {
        fn skip(&mut Self, &Class) -> ();
    }
    Figures: Clone, Debug, Default, Send, Serialize, Sync {
        fields bytes: u64, count: u64, discarded_events: u64, lost_packets: u64,
            name: Option<String>, rate: Option<f64>, seconds: Option<f64>, unread_bytes: u64;
    }
    Labels: Debug, Send, Sync {
        fn of(&Class) -> Option<Self>;
    }
    Loss<'a>: Clone, Debug, Eq, PartialEq, Send, Sync {
        fields begin_ns: Option<i128>, byte_offset: Option<u64>, bytes: u64, end_ns: Option<i128>,
            events: u64, file: &'a str, packets: u64, trace: &'a str;
    }
    Moment: Sized {
        variants CyclesAfterFirstEvent(u64), NanosecondsAfterFirstEvent(i128);
    }
    Record<'a, 'static>: Clone, Copy, Debug, Send, Sync {
        fn class(&Self) -> &'static EventRecordClass;
        fn ns(&Self) -> Option<i128>;
        fn trace(&Self) -> &'static str;
    }
    Recording: Debug, From<Trace>, FromIterator<Trace>, Send, Sync {
        fn check(&Self) -> Result<Vec<Summary>, Error>;
        fn decoder(&'a Self, &Selection) -> Result<Decoder<'a>, Error>;
        fn dump(&Self, DumpOptions, Impl::Write) -> Result<Summary, Error>;
        fn entries(&Self, Selection) -> Entries<'_>;
        fn extract(&Self, &ExtractOptions, Impl::AsPath)
            -> Result<(Option<Counts>, Summary), Error>;
        fn map(Self, Impl::MapTrace) -> Self;
        fn stats(&Self, &Selection) -> Result<(Stats, Summary), Error>;
        fn traces(&Self) -> &[Trace];
    }
    Selection: Clone, Debug, Default, Send, Sync {
        setters event(String);
        fn begin(Self, Moment) -> Self;
        fn end(Self, Moment) -> Self;
        fn limit(Self, u64) -> Self;
        fn new() -> Self;
    }
    Stats: Clone, Debug, Send, Serialize, Sync {
        fields events: Vec<Figures>, streams: Vec<Figures>, total: Figures, traces: Vec<Figures>;
    }
    Step<'a, 'static>: Debug, Send, Sync {
        variants Faults(Report), Loss(Loss<'static>), Pause, Record(Record<'a, 'static>);
    }
    Summary: Sized {
        fields notes: Vec<String>;
    }
    Trace: Sized {
        setters allow(String), with_name(String);
        fn deny_warnings(Self, bool) -> Self;
        fn end_when(Self, &Arc<AtomicBool>) -> Self;
        fn follow(Self) -> Self;
        fn from_captures(TraceClass, Impl::IntoIterator<Impl::AsPath>) -> Result<Self, Error>;
        fn in_memory(TraceClass, Impl::IntoIterator<(Impl::Into<String>, Vec<u8>)>) -> Self;
        fn is_live(&Self) -> bool;
        fn name(&Self) -> &str;
        fn passed_over(&Self) -> &[PathBuf];
        fn resync(Self, bool) -> Self;
        fn sibling(&Self, Impl::AsPath) -> Result<Self, Error>;
        fn verify_times(&Self, TraceClass) -> Result<Summary, Error>;
    }
}

functions! {
    pack_beside: fn(Impl::Read, Option<&Path>, Impl::AsPath, Impl::Load) -> Result<Counts, Error>;
    pack_in_memory: fn(Impl::Read, usize, Impl::Load) -> Result<Vec<(String, Vec<u8>)>, Error>;
}

fn fields_read<'a, 'c>(it: &mut Fields<'a>, class: &'c Class) -> Field<'a, 'c> {
    it.read(class)
}

fn labels_of_value(it: &Labels, value: i128) -> impl Iterator<Item = &str> {
    it.of_value(value)
}

fn record_members<'a, 't>(
    it: Record<'a, 't>,
) -> impl Iterator<Item = (Scope, &'t Member, Fields<'a>)> {
    it.members()
}

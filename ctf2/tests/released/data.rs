//! `ctf2_data`, which is also `ctf2::data`.

use ctf2_validate::Report;
use ctf2_validate::resolved::{DataStreamClass, EventRecordClass, Name, TraceClass};

use crate::prelude::*;

use_both! {
    ctf2_data, ctf2::data, {
        Counts, DumpFormat, DumpOptions, Error, Event, Events, Moment, PackError, ParseMomentError,
        Summary, Trace, Value, pack
    }
}

types! {
    Counts: std::ops::AddAssign, Clone, Copy, Debug, Default, Display, Eq, PartialEq, Send, Sync {
        fields discarded_events: u64, events: u64, lost_packets: u64, packets: u64, streams: u64;
    }
    DumpFormat: Clone, Copy, Debug, Default, Eq, PartialEq, Send, Sync {
        variants Json, JsonLines, Text;
    }
    DumpOptions: Clone, Debug, Default, Send, Sync {
        fn begin(Self, Moment) -> Self;
        fn end(Self, Moment) -> Self;
        fn new(DumpFormat) -> Self;
    }
    Error: Debug, Display, std::error::Error, Send, Sync, From<Report> {
        variants Invalid(Report), Io(io::Error), Pack(PackError);
    }
    Event<'a>: Clone, Debug, Send, Sync {
        fields class: &'a EventRecordClass, common_context: Option<Value>, cycles: Option<u64>,
            data_stream_class: &'a DataStreamClass, file: &'a str, header: Option<Value>,
            ns: Option<i128>, payload: Option<Value>, specific_context: Option<Value>;
        fn name(&Self) -> Option<&'a str>;
    }
    Events<'a>: Debug, std::iter::FusedIterator, Iterator<Item = Result<Event<'a>, Error>>, Send,
        Sync {}
    Moment: Clone, Copy, Debug, Eq, std::str::FromStr<Err = ParseMomentError>, PartialEq, Send,
        Sync {
        variants Cycles(u64), Nanoseconds(i128);
    }
    PackError: Clone, Debug, Display, std::error::Error, Send, Sync {
        fn byte_offset(&Self) -> u64;
        fn help(&Self) -> Option<&str>;
        fn message(&Self) -> &str;
        fn path(&Self) -> String;
    }
    ParseMomentError: Clone, Debug, Display, Eq, std::error::Error, PartialEq, Send, Sync {}
    Summary: Clone, Debug, Send, Sync {
        fields counts: Counts, report: Report;
    }
    Trace: Debug, Send, Sync {
        fn check(&Self) -> Result<Summary, Error>;
        fn dump(&Self, DumpOptions, Impl::Write) -> Result<Summary, Error>;
        fn events(&Self) -> Events<'_>;
        fn on_progress(Self, Impl::Progress) -> Self;
        fn open(TraceClass, Impl::AsPath) -> Result<Self, Error>;
        fn size(&Self) -> u64;
        fn trace_class(&Self) -> &TraceClass;
        fn verify(&Self, TraceClass) -> Result<Summary, Error>;
    }
    Value: Clone, Debug, PartialEq, Send, Sync {
        variants Array(Vec<Value>), Blob(Vec<u8>), Boolean(bool), Float(f64), IllFormed(Vec<u8>),
            Nil, Signed(i64), String(String), Structure(Vec<(Name, Value)>), Unsigned(u64),
            Wide(Vec<u8>);
        fn as_integer(&Self) -> Option<i128>;
        fn as_str(&Self) -> Option<&str>;
        fn get(&'a Self, &str) -> Option<&'a Self>;
    }
}

functions! {
    pack: fn(Impl::Read, Impl::AsPath, Impl::Load) -> Result<Counts, Error>;
}

fn fields_of_errors(error: Error) {
    if let Error::File { path, source, .. } = error {
        let _: (PathBuf, io::Error) = (path, source);
    }
}

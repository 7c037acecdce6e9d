//! `ctf2_validate`.

use ctf2_model::Metadata;
use ctf2_validate::resolved::TraceClass;
use ctf2_validate::{
    Diagnostic, Dialect, Input, Place, Report, Rule, Schema, SchemaError, Severity, Valid, validate,
};

use crate::prelude::*;

types! {
    Diagnostic: Clone, Debug, Display, Send, Sync {
        fn code(&Self) -> &'static str;
        fn help(&Self) -> Option<&str>;
        fn label(&Self) -> Option<&str>;
        fn message(&Self) -> &str;
        fn place(&Self) -> &Place;
        fn rule(&Self) -> &'static Rule;
        fn severity(&Self) -> Severity;
    }
    Dialect: Clone, Copy, Debug, Display, Eq, Hash, PartialEq, Send, Sync {
        variants Ctf2, Proposal, Tsdl;
        const fn name(Self) -> &'static str;
    }
    Input: Clone, Debug, Send, Sync {
        fn bytes(&Self) -> &[u8];
        fn from_reader(Impl::Into<String>, Impl::Read) -> io::Result<Self>;
        fn name(&Self) -> &str;
        fn new(Impl::Into<String>, Impl::Into<Vec<u8>>) -> Self;
        fn read(Impl::AsPath) -> io::Result<Self>;
    }
    Place: Clone, Debug, Default, Display, Send, Sync {
        fn byte_offset(&Self) -> Option<u64>;
        fn column(&Self) -> Option<usize>;
        fn end(&Self) -> Option<(usize, usize)>;
        fn file(&Self) -> &str;
        fn line(&Self) -> Option<usize>;
        fn pointer(&Self) -> Option<&str>;
    }
    Report: Clone, Debug, Default, Display, std::error::Error, Send, Sync {
        fn diagnostics(&Self) -> &[Diagnostic];
        fn dialect(&Self) -> Option<Dialect>;
        fn errors(&Self) -> usize;
        fn file(&Self) -> &str;
        fn has_errors(&Self) -> bool;
        fn omitted(&Self) -> usize;
        fn summary(&Self) -> String;
        fn warnings(&Self) -> usize;
    }
    Rule: Debug, Send, Sync {
        const fn code(&Self) -> &'static str;
        const fn is_repairable(&Self) -> bool;
        const fn reference(&Self) -> &'static str;
        const fn severity(&Self) -> Severity;
        fn explanation(&Self) -> String;
        fn summary(&Self) -> &'static str;
    }
    Schema: Clone, Debug, Send, Sync {
        fn new(&str) -> Result<Self, SchemaError>;
    }
    SchemaError: Clone, Debug, Display, std::error::Error, Send, Sync {}
    Severity: Clone, Copy, Debug, Display, Eq, Hash, PartialEq, Send, Sync {
        variants Error, Warning;
    }
    Valid: Clone, Debug, Send, Sync {
        fields report: Report, trace_class: TraceClass;
    }
}

functions! {
    validate: fn(&Metadata) -> Result<Valid, Report>;
}

fn diagnostic_related(it: &Diagnostic) -> impl ExactSizeIterator<Item = (&Place, &str)> {
    it.related()
}

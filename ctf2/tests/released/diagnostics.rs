//! `ctf2::diagnostics`, with the members of reports and rules that lead there.

use std::ops::Range;

use ctf2::diagnostics::wording::{
    counted, inert_json, list, log_line, nearest, quoted, visible, visible_char,
};
use ctf2::diagnostics::{
    Applicability, Cause, Edit, Example, Excerpts, Fix, MAX_DIAGNOSTICS, Twin, differing_lines,
};
use ctf2::{Diagnostic, Dialect, Place, Report, Rule, Severity};

use crate::prelude::*;

types! {
    Applicability: Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Send, Serialize, Sync {
        variants Safe, Unsafe;
    }
    Cause: Clone, Copy, Debug, Eq, PartialEq, Send, Serialize, Sync {
        variants Capture, Metadata, Tracer;
    }
    Diagnostic: miette::Diagnostic, std::error::Error, Serialize {
        fn cause(&Self) -> Option<Cause>;
        fn fix(&Self) -> Option<&Fix>;
    }
    Dialect: Serialize {}
    Edit: Clone, Debug, Send, Serialize, Sync {
        fn bytes(&Self) -> Range<usize>;
        fn place(&Self) -> &Place;
        fn text(&Self) -> &str;
    }
    Example: Debug, Send, Sync {
        fields alongside: Option<&'static str>;
        fn data(&Self, Twin) -> Option<Vec<u8>>;
        fn metadata(&Self, Twin) -> Vec<u8>;
        fn other_file(&Self) -> Option<(&'static str, &'static str)>;
    }
    Excerpts: Clone, Debug, Default, miette::Diagnostic, Display, std::error::Error, Send,
        miette::SourceCode, Sync {
        fn new(Impl::IntoIterator<(&'a Place, Option<&'a str>)>) -> Self;
    }
    Fix: Clone, Debug, Send, Serialize, Sync {
        fn applicability(&Self) -> Applicability;
        fn edits(&Self) -> &[Edit];
    }
    Place: Serialize {
        fn source(&Self) -> Option<(&str, Range<usize>)>;
    }
    Report: miette::Diagnostic, Serialize {
        fn append(&mut Self, Self) -> ();
        fn close_summary(&mut Self, String) -> ();
        fn closing(&Self) -> Option<&str>;
    }
    Rule: Sized {
        const fn command(&Self) -> &'static str;
        const fn example(&Self) -> &Example;
    }
    Severity: Serialize {}
    Twin: Clone, Copy, Debug, Eq, PartialEq, Send, Sync {
        all variants Bad, Mended;
    }
}

functions! {
    differing_lines: fn(&str, &str) -> Range<usize>;
    inert_json: fn(&str) -> std::borrow::Cow<str>;
    log_line: fn(&str) -> String;
    visible_char: fn(char) -> char;
}

const _: usize = MAX_DIAGNOSTICS;

fn diagnostic_labelled_places(it: &Diagnostic) -> impl Iterator<Item = (&Place, Option<&str>)> {
    it.labelled_places()
}

fn example_shown_files(it: &Example) -> impl Iterator<Item = (&'static str, [String; 2])> {
    it.shown_files()
}

fn counted_noun(count: impl Display + PartialEq + From<u8>, noun: &str) -> String {
    counted(count, noun)
}

fn list_of_names<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    list(names, conjunction)
}

fn nearest_name<'a>(name: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest(name, names)
}

fn shown_text(text: &str) -> (impl Display, impl Display) {
    (quoted(text), visible(text))
}

fn rules_of_each_crate() -> [Vec<&'static Rule>; 4] {
    [ctf2_convert::rules(), ctf2_data::rules(), ctf2_generate::rules(), ctf2_validate::rules()]
}

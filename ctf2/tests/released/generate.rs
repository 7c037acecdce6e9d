//! `ctf2_generate`, which is also `ctf2::generate`, and what it shares with `tsdl2json`.

use ctf2::Checker;

use crate::prelude::*;

use_both! {
    ctf2_generate, ctf2::generate, {
        BuildError, Dialect, File, Generated, Generator, Input, Language, Report, build
    }
}

types! {
    BuildError: Debug, miette::Diagnostic, Display, std::error::Error, From<io::Error>,
        From<Report>, Send, Sync {
        fn report(&Self) -> Option<&Report>;
    }
    Checker: Sized {
        fn generate(&Self, Input, Generator) -> Result<Generated, Report>;
    }
    File: Clone, Debug, Send, Sync {
        fields name: String, text: String;
    }
    Generated: Clone, Debug, Send, Sync {
        fields files: Vec<File>, report: Report;
    }
    Generator: Clone, Debug, Send, Sync {
        setters allow(String);
        fn build(&Self, Impl::IntoIterator<Impl::AsPath>) -> Result<(), BuildError>;
        fn deny_warnings(Self, bool) -> Self;
        fn embed(Self, Dialect) -> Self;
        fn generate(&Self, Input) -> Result<Generated, Report>;
        fn new(Language) -> Self;
        fn only_assertions(Self, bool) -> Self;
        fn prefix(Self, &str) -> Self;
    }
    Language: Clone, Copy, Debug, Eq, Hash, PartialEq, Send, Sync {
        variants C, Rust;
    }
    tsdl2json::Builder: Sized {
        fn reader(Self, ctf2::Reader) -> Self;
    }
}

functions! {
    build: fn(Impl::AsPath) -> Result<(), BuildError>;
}

same_types! {
    BuildError = tsdl2json::BuildError;
    Dialect = ctf2::Dialect;
    Input = ctf2::Input;
    Report = ctf2::Report;
    tsdl2json::Reader = ctf2::Reader;
}

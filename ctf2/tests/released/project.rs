//! `ctf2::project`.

use std::path::Path;

use ctf2::project::{Entry, FILE_NAME, Project, schema};
use ctf2::{Checker, Input, Report};

use crate::prelude::*;

types! {
    Checker: Sized {
        fn or_entry(Self, &Entry) -> Self;
    }
    Entry: Clone, Debug, Send, Sync {
        fn allowed_changes(&Self) -> &[&'static str];
        fn checker(&Self) -> Checker;
        fn files(&Self) -> &[PathBuf];
        fn is_upgraded(&Self) -> bool;
        fn position(&Self, &Path) -> Option<usize>;
        fn read(&Self) -> io::Result<Input>;
    }
    Project: Clone, Debug, Send, Sync {
        fn entries(&Self) -> &[Entry];
        fn entry_of(&'a Self, &Path) -> Option<&'a Entry>;
        fn find(&Path) -> Result<Option<Self>, Report>;
        fn locate(&Path) -> Option<PathBuf>;
        fn path(&Self) -> &Path;
        fn read(Impl::AsPath) -> Result<Self, Report>;
    }
}

functions! {
    schema: fn() -> String;
}

const _: &str = FILE_NAME;

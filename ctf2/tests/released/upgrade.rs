//! `tsdl2json`.

use ctf2_model::Metadata;
use ctf2_validate::{Dialect, Report};
use tsdl2json::{BuildError, Builder, Upgraded, build, upgrade};

use crate::prelude::*;

types! {
    BuildError: Debug, Display, std::error::Error, Send, Sync {
        fn report(&Self) -> Option<&Report>;
    }
    Builder: Clone, Debug, Send, Sync {
        setters allow(String);
        fn append(Self, Impl::AsPath) -> Self;
        fn build(Self) -> Result<PathBuf, BuildError>;
        fn compact(Self, bool) -> Self;
        fn deny_warnings(Self, bool) -> Self;
        fn dialect(Self, Dialect) -> Self;
        fn new(Impl::AsPath) -> Self;
        fn output(Self, Impl::AsPath) -> Self;
    }
    Upgraded: Clone, Debug, Send, Sync {
        fields metadata: Metadata, report: Report;
    }
}

functions! {
    build: fn(Impl::AsPath) -> Result<PathBuf, BuildError>;
    upgrade: fn(Impl::Into<Vec<u8>>) -> Result<Upgraded, Report>;
}

same_types! {
    tsdl2json::Dialect = ctf2_validate::Dialect;
    tsdl2json::Metadata = ctf2_model::Metadata;
    tsdl2json::Report = ctf2_validate::Report;
    tsdl2json::Spacing = ctf2_model::Spacing;
}

//! `ctf2`: finding, fixing and writing metadata, and checking it with its data.

use std::path::Path;

use ctf2::data::{Counts, Error, Recording, Summary};
use ctf2::diagnostics::Applicability;
use ctf2::{
    Checker, Converted, DataStreams, Dialect, Fixed, Input, Reader, Report, Spacing, Verification,
};

use crate::prelude::*;

types! {
    Checker: Sized {
        fn check_traces(&Self, Impl::IntoIterator<io::Result<(Input, PathBuf)>>, Impl::Prepare)
            -> Vec<Result<Summary, Error>>;
        fn check_with_data(&Self, Input, &DataStreams) -> Result<Report, Error>;
        fn convert_with_data(&Self, Input, Dialect, Spacing, &DataStreams, Verification)
            -> Result<Converted, Error>;
        fn fix(&Self, Input, Applicability) -> Fixed;
        fn open_recording(&Self, Impl::IntoIterator<Impl::AsPath>, &[Input])
            -> Result<Recording, Error>;
        fn pack_beside(&Self, Impl::Read, Option<&Path>, Impl::AsPath) -> Result<Counts, Error>;
        fn readers(Self, Impl::IntoIterator<Reader>) -> Self;
        fn repair(Self, bool) -> Self;
    }
    Converted: Sized {
        fields may_move_times: bool;
    }
    DataStreams: Debug, Send, Sync {
        fn in_captures(Impl::IntoIterator<Impl::AsPath>) -> Self;
        fn in_folders(Impl::IntoIterator<Impl::AsPath>) -> Self;
        fn on_open(Self, Impl::OnOpen) -> Self;
    }
    Fixed: Clone, Debug, Send, Sync {
        fields count: usize, input: Input, is_packetized: bool;
    }
    Input: Sized {
        fn append(Self, Self) -> Self;
    }
    Reader: Sized {
        variants Babeltrace1_5, TraceCompass;
        fn all_that_take(Input) -> Vec<Self>;
    }
    Verification: Clone, Copy, Debug, Eq, PartialEq, Send, Sync {
        variants Everything, Times;
    }
}

types! {
    ctf2::files::Draft: Debug {
        fn new(&Path, &[u8]) -> io::Result<Self>;
        fn commit(Self) -> io::Result<()>;
        fn commit_new(Self) -> io::Result<()>;
    }
}

functions! {
    ctf2::files::is_backup_name: fn(&Path) -> bool;
    ctf2::files::replace_with_backup: fn(&Path, &[u8], &[u8]) -> io::Result<PathBuf>;
    ctf2::files::write_atomically: fn(&Path, &[u8]) -> io::Result<()>;
    ctf2::metadata_file: fn(&Path) -> io::Result<PathBuf>;
    ctf2::metadata_files: fn(&Path) -> Vec<io::Result<PathBuf>>;

    ctf2::tsdl_files: fn(&Path) -> Vec<PathBuf>;
    ctf2::without_environment: fn(&[u8]) -> Result<Vec<u8>, Report>;
    ctf2_validate::validate_proposal: fn(&ctf2_model::proposal::Metadata) -> Result<Report, Report>;
}

fn input_files(it: &Input) -> impl Iterator<Item = (&str, &[u8])> {
    it.files()
}

//! A type that can cross threads in one release must do so in the next.

use ctf2::diff::Diff;
use ctf2::layout::{Layout, StreamLayout, TraceLayout};
use ctf2::{Checker, Converted, Input, Report, Valid};

const fn is_shareable<T: Clone + Send + Sync + 'static>() {}

const _: () = {
    is_shareable::<(Checker, Input, Report, Valid, Converted, Diff)>();
    is_shareable::<(TraceLayout, StreamLayout, Layout)>();
};

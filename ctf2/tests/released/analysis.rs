//! `ctf2::analysis`.

use ctf2::analysis::{
    Analysis, Completion, Completions, Hover, OutlineItem, Rename, RenameError, SymbolKind,
};
use ctf2::resolved::TraceClass;
use ctf2::{Checker, Input, Place, Report};

use crate::prelude::*;

types! {
    Analysis: Debug, Send, Sync {
        fn completions(&Self, &str, usize) -> Option<Completions>;
        fn definitions(&Self, &str, usize) -> Vec<Place>;
        fn hover(&Self, &str, usize) -> Option<Hover>;
        fn outline(&Self, &str) -> Vec<OutlineItem>;
        fn references(&Self, &str, usize) -> Vec<Place>;
        fn rename(&Self, &str, usize, &str) -> Result<Rename, RenameError>;
        fn renameable(&Self, &str, usize) -> Option<Place>;
        fn report(&Self) -> &Report;
        fn trace_class(&Self) -> Option<&TraceClass>;
    }
    Checker: Sized {
        fn analyze(&Self, Input) -> Analysis;
    }
    Completion: Clone, Debug, Send, Sync {
        fields detail: String, kind: Option<SymbolKind>, text: String;
    }
    Completions: Clone, Debug, Send, Sync {
        fields items: Vec<Completion>, place: Place;
    }
    Hover: Clone, Debug, Send, Sync {
        fields facts: String, meaning: String, place: Place;
    }
    OutlineItem: Clone, Debug, Send, Sync {
        fields children: Vec<OutlineItem>, detail: String, extent: Place, kind: SymbolKind,
            name: String, place: Place;
    }
    Rename: Clone, Debug, Send, Sync {
        fields places: Vec<Place>, text: String;
    }
    RenameError: Clone, Debug, Display, std::error::Error, Send, Sync {}
    SymbolKind: Clone, Copy, Debug, Eq, Hash, PartialEq, Send, Sync {
        variants Clock, EnvironmentEntry, Event, Field, Stream, Trace, Type;
    }
}

//! `ctf2::diff` and `ctf2::layout`: what a program needs to show changes and layouts.

use std::borrow::Cow;

use ctf2::Place;
use ctf2::diff::{Change, ChangeKind, Diff, Impact, Subject};
use ctf2::layout::{
    Bounds, Field, Part, ScopeLayout, Size, StreamLayout, TraceLayout, clipped, scope_label,
    type_name,
};
use ctf2::model::{Alignment, Scope};
use ctf2::resolved::{Class, TraceClass};

use crate::prelude::*;

types! {
    Change: Serialize {
        fn annotation_place(&Self) -> &Place;
        fn headline(&Self) -> String;
        fn is_accepted(&Self) -> bool;
        fn reach(&Self) -> Option<String>;
    }
    ChangeKind: Clone, Copy, Debug, Eq, PartialEq, Send, Sync {
        fields code: &'static str, impact: Impact, summary: &'static str;
        constants ALL: &[Self];
        fn from_code(&str) -> Option<Self>;
    }
    Diff: Sized {
        fn accepted(&Self) -> usize;
        fn allowing(&TraceClass, &TraceClass, &[&str]) -> Self;
    }
    Subject: Serialize {}
    Bounds: Display, Serialize {}
    Field: Sized {
        fields alignment: Alignment;
    }
    Size: Display {}
    TraceLayout: Sized {
        fn packet_header(&Self) -> Option<&ScopeLayout>;
    }
}

functions! {
    clipped: fn(&str) -> Cow<'_, str>;
    scope_label: fn(Scope) -> &'static str;
    type_name: fn(&Class) -> String;
}

fn stream_layout_own_scopes(it: &StreamLayout) -> impl Iterator<Item = &ScopeLayout> {
    it.own_scopes()
}

fn option_is_possible(part: Part) -> bool {
    matches!(part, Part::Option { is_possible: true, .. })
}

//! `ctf2_validate::resolved`, which is also `ctf2::resolved`: where and how classes were written.

use std::borrow::Cow;

use ctf2_model::FieldLocation;
use ctf2_validate::Place;

use crate::prelude::*;

use_both! {
    ctf2_validate::resolved, ctf2::resolved, {
        Class, ClockClass, DataStreamClass, EventRecordClass, Location, Member, Origins, Site,
        Substitute, TraceClass, VariantOption
    }
}

types! {
    Class: Sized {
        fields site: Site;
        fn has_any_role(&Self) -> bool;
        fn is_padding(&Self) -> bool;
        fn substitute(&Self) -> Option<Substitute>;
    }
    ClockClass: Sized {
        fields site: Site;
    }
    DataStreamClass: Sized {
        fields site: Site;
    }
    EventRecordClass: Sized {
        fields site: Site;
        fn title(&Self) -> Cow<'_, str>;
    }
    Location: Sized {
        fn written(&Self) -> &FieldLocation;
    }
    Member: Sized {
        fields site: Site;
    }
    Origins: Debug, Default, Send, Sync {
        fn file(&Self) -> &str;
        fn place(&Self, Site) -> Place;
        fn text(&Self) -> Option<&str>;
    }
    Site: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Send, Sync {}
    Substitute: Clone, Copy, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync {
        variants Null, Padding, VarBitArray, VarBool, Wrapper;
    }
    TraceClass: Sized {
        fields origins: Arc<Origins>, preamble_site: Option<Site>, site: Option<Site>;
    }
    VariantOption: Sized {
        fields site: Site;
    }
}

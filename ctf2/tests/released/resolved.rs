//! `ctf2_validate::resolved`, which is also `ctf2::resolved`.

use ctf2_model::{
    Alignment, Bits, DataStreamClassId, DisplayBase, Encoding, Environment, EventRecordClassId,
    Map, RangeSet, Role, Scope, Uuid, Value,
};
use ctf2_validate::Dialect;

use crate::prelude::*;

use_both! {
    ctf2_validate::resolved, ctf2::resolved, {
        Array, Blob, Class, ClockClass, DataStreamClass, EventRecordClass, Identity, Integer, Kind,
        Length, Location, Member, Name, Optional, SharedMap, Structure, Target, Text, TraceClass,
        Variant, VariantOption
    }
}

types! {
    Array: Clone, Debug, Send, Sync {
        fields element: Arc<Class>, length: Length, minimum_alignment: Alignment;
    }
    Blob: Clone, Debug, Send, Sync {
        fields length: Length, media_type: Option<Name>, roles: Box<[Role]>;
    }
    Class: Clone, Debug, Send, Sync {
        fields alias: Option<Name>, alignment: Alignment, attributes: SharedMap<Value>, kind: Kind;
        fn bits(&Self) -> Option<Bits>;
        fn has_location(&Self) -> bool;
        fn has_role(&Self, Role) -> bool;
        fn location(&Self) -> Option<&Location>;
        fn members(&Self) -> &[Member];
        fn roles(&Self) -> &[Role];
    }
    ClockClass: Clone, Debug, std::ops::Deref<Target = ctf2_model::ClockClass>, Send, Sync {}
    DataStreamClass: Clone, Debug, Send, Sync {
        fields attributes: SharedMap<Value>, default_clock_class: Option<Arc<ClockClass>>,
            event_record_classes: Vec<EventRecordClass>,
            event_record_common_context: Option<Arc<Class>>,
            event_record_header: Option<Arc<Class>>, id: DataStreamClassId, identity: Identity,
            packet_context: Option<Arc<Class>>;
    }
    EventRecordClass: Clone, Debug, Send, Sync {
        fields attributes: SharedMap<Value>, id: EventRecordClassId, identity: Identity,
            payload: Option<Arc<Class>>, specific_context: Option<Arc<Class>>;
    }
    Identity: Clone, Debug, Default, Eq, Hash, PartialEq, Send, Sync {
        fields name: Option<String>, namespace: Option<String>, uid: Option<String>;
    }
    Integer: Clone, Debug, Send, Sync {
        fields bits: Option<Bits>, is_signed: bool, mappings: SharedMap<RangeSet>,
            preferred_display_base: DisplayBase, roles: Box<[Role]>;
    }
    Kind: Clone, Debug, Send, Sync {
        all variants Array(Array), BitArray(Bits), BitMap(Bits, SharedMap<RangeSet>), Blob(Blob),
            Boolean(Bits), Float(Bits), Integer(Integer), Optional(Optional), String(Text),
            Structure(Structure), Variant(Variant);
    }
    Length: Clone, Debug, Send, Sync {
        all variants Dynamic(Box<Location>), Static(u64);
    }
    Location: Clone, Debug, Send, Sync {
        fields may_be_absent: bool, path: Vec<Name>, scope: Scope, target: Target;
    }
    Member: Clone, Debug, Send, Sync {
        fields attributes: SharedMap<Value>, class: Arc<Class>, name: Name;
    }
    Optional: Clone, Debug, Send, Sync {
        fields content: Arc<Class>, ranges: Option<Arc<RangeSet>>, selector: Box<Location>;
    }
    SharedMap<Impl::Unbounded>: Default {}
    SharedMap<Impl::Any>: std::ops::Deref<Target = Map<Impl::Any>> {}
    SharedMap<Impl::Clone>: Clone {}
    SharedMap<Impl::Clone>: From<&'a Map<Impl::Clone>> {}
    SharedMap<Impl::Debug>: Debug {}
    SharedMap<Impl::Eq>: Eq {}
    SharedMap<Impl::Hash>: Hash {}
    SharedMap<Impl::PartialEq>: PartialEq {}
    SharedMap<Impl::SendSync>: Send {}
    SharedMap<Impl::SendSync>: Sync {}
    Structure: Clone, Debug, Send, Sync {
        fields members: Vec<Member>, minimum_alignment: Alignment;
        fn position(&Self, &str) -> Option<usize>;
    }
    Target: Clone, Copy, Debug, Eq, Hash, PartialEq, Send, Sync {
        all variants Boolean, Signed, Unsigned;
    }
    Text: Clone, Debug, Send, Sync {
        fields encoding: Encoding, length: Option<Length>;
    }
    TraceClass: Clone, Debug, Send, Sync {
        fields attributes: SharedMap<Value>, clock_classes: Vec<Arc<ClockClass>>,
            data_stream_classes: Vec<DataStreamClass>, dialect: Dialect, environment: Environment,
            identity: Identity, packet_header: Option<Arc<Class>>,
            preamble_attributes: SharedMap<Value>, uuid: Option<Uuid>;
        fn scope(&'a Self, Scope, &'a DataStreamClass, Option<&'a EventRecordClass>)
            -> Option<&'a Arc<Class>>;
    }
    Variant: Clone, Debug, Send, Sync {
        fields options: Vec<VariantOption>, selector: Box<Location>;
    }
    VariantOption: Clone, Debug, Send, Sync {
        fields attributes: SharedMap<Value>, class: Arc<Class>, name: Option<Name>,
            ranges: Arc<RangeSet>;
    }
}

same_types! {
    Name = Arc<str>;
}

fn class_children(it: &Class) -> impl Iterator<Item = &Arc<Class>> {
    it.children()
}

//! `ctf2_model::proposal`, which is also `ctf2::model::proposal`: booleans and floats.

use crate::prelude::*;

use_both! {
    ctf2_model::proposal, ctf2::model::proposal, {
        BitArray, Bool, ByteOrder, FieldType, Float, Integer, UnknownProperties, UserAttrs
    }
}

types! {
    Bool: Clone, Debug, Eq, Into<BitArray>, Into<Box<FieldType>>, Into<FieldType>, PartialEq, Send,
        Serialize, Sync {
        fields alignment: Option<Integer>, byte_order: ByteOrder, size: Integer,
            unknown: UnknownProperties, user_attrs: UserAttrs;
        setters alignment(Integer), byte_order(ByteOrder), unknown(UnknownProperties),
            user_attrs(UserAttrs);
        fn new(Impl::Into<Integer>) -> Self;
    }
    Float: Clone, Debug, Eq, Into<BitArray>, Into<Box<FieldType>>, Into<FieldType>, PartialEq, Send,
        Serialize, Sync {
        fields alignment: Option<Integer>, byte_order: ByteOrder, size: Integer,
            unknown: UnknownProperties, user_attrs: UserAttrs;
        setters alignment(Integer), byte_order(ByteOrder), unknown(UnknownProperties),
            user_attrs(UserAttrs);
        fn new(Impl::Into<Integer>) -> Self;
    }
}

//! The field classes that hold others.

use crate::deserialize::deserialize_objects;
use crate::nesting::{Nested, drop_level_by_level};
use crate::object::annotated_object;
use crate::{Alignment, Attributes, Extensions, FieldClass, FieldLocation, RangeSet};

type Members = Vec<Member>;
type Options = Vec<VariantOption>;
type Inner = Box<FieldClass>;

annotated_object! {
    /// Named members, one after another (§5.3.18).
    #[derive(Default)]
    pub struct Structure {
        defaulted {
            /// The least alignment, in bits. A member with a greater one raises it.
            minimum_alignment: Alignment,
            /// The members, in decoding order, each with a name of its own.
            member_classes: Members,
        }
    }
}

impl Structure {
    /// Appends a member.
    #[must_use]
    pub fn member(mut self, name: impl Into<String>, class: impl Into<FieldClass>) -> Self {
        self.member_classes.push(Member::new(name, class));
        self
    }
}

annotated_object! {
    /// A member of a structure (§5.3.18).
    pub struct Member {
        required {
            /// The name, unique within the structure.
            name: String,
            /// The class of the member.
            field_class: FieldClass,
        }
    }
}

annotated_object! {
    /// A fixed number of elements (§5.3.20).
    pub struct StaticLengthArray {
        required {
            /// The number of elements.
            length: u64,
            /// The class of each element.
            element_field_class: Inner,
        }
        defaulted {
            /// The least alignment, in bits. An element with a greater one raises it.
            minimum_alignment: Alignment,
        }
    }
}

annotated_object! {
    /// As many elements as an earlier field says (§5.3.21).
    pub struct DynamicLengthArray {
        required {
            /// The unsigned integer field that holds the number of elements.
            length_field_location: FieldLocation,
            /// The class of each element.
            element_field_class: Inner,
        }
        defaulted {
            /// The least alignment, in bits. An element with a greater one raises it.
            minimum_alignment: Alignment,
        }
    }
}

annotated_object! {
    /// A field that is there or not, as an earlier field says (§5.3.22).
    pub struct Optional {
        required {
            /// The boolean or integer field that says whether the content is there.
            selector_field_location: FieldLocation,
            /// The class of the content.
            field_class: Inner,
        }
        optional {
            /// The values for which the content is there. An integer selector needs them.
            selector_field_ranges: RangeSet,
        }
    }
}

annotated_object! {
    /// One of several fields, as an earlier field says (§5.3.23).
    pub struct Variant {
        required {
            /// The integer field that selects an option.
            selector_field_location: FieldLocation,
            /// The options, at least one. No value selects two.
            options: Options,
        }
    }
}

annotated_object! {
    /// An option of a variant (§5.3.23).
    pub struct VariantOption {
        required {
            /// The values of the selector that choose this option.
            selector_field_ranges: RangeSet,
            /// The class of the option.
            field_class: FieldClass,
        }
        optional {
            /// The name, unique within the variant. It plays no part in selection.
            name: String,
        }
    }
}

deserialize_objects!(Member, VariantOption);

impl FieldClass {
    /// The classes that this one holds directly, in order.
    pub fn children(&self) -> impl Iterator<Item = &FieldClass> {
        let (members, options, single): (&[_], &[_], _) = match self {
            Self::Structure(it) => (&it.member_classes, &[], None),
            Self::Variant(it) => (&[], &it.options, None),
            Self::StaticLengthArray(it) => (&[], &[], Some(&*it.element_field_class)),
            Self::DynamicLengthArray(it) => (&[], &[], Some(&*it.element_field_class)),
            Self::Optional(it) => (&[], &[], Some(&*it.field_class)),
            _ => (&[], &[], None),
        };
        let members = members.iter().map(|member| &member.field_class);
        members.chain(options.iter().map(|option| &option.field_class)).chain(single)
    }

    /// The classes that this one holds directly, to change them.
    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut FieldClass> {
        let (members, options, single): (&mut [_], &mut [_], _) = match self {
            Self::Structure(it) => (&mut it.member_classes, &mut [], None),
            Self::Variant(it) => (&mut [], &mut it.options, None),
            Self::StaticLengthArray(it) => (&mut [], &mut [], Some(&mut *it.element_field_class)),
            Self::DynamicLengthArray(it) => (&mut [], &mut [], Some(&mut *it.element_field_class)),
            Self::Optional(it) => (&mut [], &mut [], Some(&mut *it.field_class)),
            _ => (&mut [], &mut [], None),
        };
        let members = members.iter_mut().map(|member| &mut member.field_class);
        members.chain(options.iter_mut().map(|option| &mut option.field_class)).chain(single)
    }
}

impl Nested for FieldClass {
    const LEAF: Self = Self::Alias(String::new());

    fn inner(&self) -> impl Iterator<Item = &Self> {
        self.children()
    }

    fn inner_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.children_mut()
    }
}

drop_level_by_level! {
    Structure: |it| it.member_classes.iter_mut().map(|member| &mut member.field_class),
    Variant: |it| it.options.iter_mut().map(|option| &mut option.field_class),
    StaticLengthArray: |it| [&mut *it.element_field_class],
    DynamicLengthArray: |it| [&mut *it.element_field_class],
    Optional: |it| [&mut *it.field_class],
}

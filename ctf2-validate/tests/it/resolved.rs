//! What a valid model resolves to.

use std::sync::Arc;

use ctf2_model::*;
use ctf2_validate::resolved::{Class, Target};
use ctf2_validate::validate;

use crate::{byte, with_payload};

fn resolve(aliases: impl IntoIterator<Item = FieldClassAlias>, payload: Structure) -> Arc<Class> {
    let valid = validate(&with_payload(aliases, payload)).unwrap();
    valid.trace_class.data_stream_classes[0].event_record_classes[0].payload.clone().unwrap()
}

fn path(class: &Class) -> String {
    class.location().unwrap().path.join(".")
}

#[test]
fn uses_of_an_alias_share_one_class() {
    let point = FieldClassAlias::new("point", Structure::new().member("x", byte()));
    let aliases = [point, FieldClassAlias::new("place", "point")];
    let payload = resolve(aliases, Structure::new().member("a", "point").member("b", "place"));
    let [a, b] = payload.members() else { panic!("two members") };
    assert!(Arc::ptr_eq(&a.class, &b.class));
    assert_eq!(b.class.alias.as_deref(), Some("point"));
}

#[test]
fn a_location_in_an_alias_is_bound_at_each_use() {
    let optional =
        Optional::new(FieldLocation::relative(["flag"]), byte()).selector_field_ranges(1..=1);
    let signed = FixedLengthSignedInteger::new(Bits::little_endian(8));
    let inner = Structure::new().member("flag", signed).member("value", "maybe");
    let payload =
        Structure::new().member("flag", byte()).member("value", "maybe").member("inner", inner);
    let payload = resolve([FieldClassAlias::new("maybe", optional)], payload);
    let uses = [&payload.members()[1].class, &payload.members()[2].class.members()[1].class];
    assert_eq!(
        uses.map(|class| (path(class), class.location().unwrap().target)),
        [("flag".into(), Target::Unsigned), ("inner.flag".into(), Target::Signed)]
    );
}

#[test]
fn each_null_climbs_one_structure_and_arrays_take_no_step() {
    let text = |climbs| {
        let path = std::iter::repeat_n(PathElement::Parent, climbs).chain(["n".into()]);
        DynamicLengthString::new(FieldLocation::relative(path))
    };
    let inner = Structure::new()
        .member("n", byte())
        .member("own", text(0))
        .member("row", text(1))
        .member("top", text(2));
    let row = Structure::new().member("n", byte()).member("box", inner);
    let payload = resolve(
        [],
        Structure::new().member("n", byte()).member("rows", StaticLengthArray::new(2, row)),
    );
    let row = payload.members()[1].class.children().next().unwrap();
    let texts = &row.members()[1].class.members()[1..];
    assert_eq!(
        texts.iter().map(|it| path(&it.class)).collect::<Vec<_>>(),
        ["rows.box.n", "rows.n", "n"]
    );
}

#[test]
fn structures_and_arrays_take_the_alignment_of_their_content_but_variants_do_not() {
    let aligned = |bits| {
        FixedLengthUnsignedInteger::new(
            Bits::little_endian(8).alignment(Alignment::new(bits).unwrap()),
        )
    };
    let variant =
        Variant::new(FieldLocation::relative(["tag"]), [VariantOption::new(0..=0, aligned(64))]);
    let payload = Structure::new()
        .member("tag", byte())
        .member("array", StaticLengthArray::new(0, aligned(16)));
    let payload = resolve([], payload.member("variant", variant));
    let members: Vec<_> = payload.children().map(|class| class.alignment.get()).collect();
    assert_eq!((payload.alignment.get(), members), (16, vec![1, 16, 1]));
}

//! The keys of each kind of object. Those of field classes are beside their readers.

use ctf2_diagnostics::{Findings, Span};
use ctf2_model::{FieldClass, Scope};

use super::field_class::class_keys;
use super::reader::{ANNOTATIONS, Keys};
use crate::json::{Kind, Node, Shape, Shapes, Tree};

const IDENTITY: &[&str] = &["namespace", "name", "uid"];

pub(super) const PREAMBLE: Keys = &[&["type", "version", "uuid"], ANNOTATIONS];
pub(super) const ALIAS: Keys = &[&["type", "name", "field-class"], ANNOTATIONS];
pub(super) const TRACE_CLASS: Keys =
    &[&["type", "environment", Scope::PacketHeader.property()], IDENTITY, ANNOTATIONS];
pub(super) const CLOCK_CLASS: Keys = &[
    &["type", "id", "frequency", "origin", "offset-from-origin"],
    &["precision", "accuracy", "description"],
    IDENTITY,
    ANNOTATIONS,
];
pub(super) const DATA_STREAM_CLASS: Keys = &[
    &["type", "id", "default-clock-class-id"],
    IDENTITY,
    &[
        Scope::PacketContext.property(),
        Scope::EventRecordHeader.property(),
        Scope::EventRecordCommonContext.property(),
    ],
    ANNOTATIONS,
];
pub(super) const EVENT_RECORD_CLASS: Keys = &[
    &["type", "id", "data-stream-class-id"],
    IDENTITY,
    &[Scope::EventRecordPayload.property(), Scope::EventRecordSpecificContext.property()],
    ANNOTATIONS,
];
pub(super) const CLOCK_OFFSET: Keys = &[&["seconds", "cycles"]];
pub(super) const CLOCK_ORIGIN: Keys = &[IDENTITY];
pub(super) const LOCATION: Keys = &[&["origin", "path"]];
pub(super) const MEMBER: Keys = &[&["name", "field-class"], ANNOTATIONS];
pub(super) const OPTION: Keys = &[&["name", "selector-field-ranges", "field-class"], ANNOTATIONS];

pub(super) const SHAPES: Shapes = Shapes(shape_of);

fn shape_of(node: Node) -> Option<Shape> {
    let Some(parent) = node.parent() else { return fragment_shape(node) };
    let key = node.key().or_else(|| parent.key())?;
    let (what, keys) = match (&*key, node.kind()) {
        (key, Kind::String) if key.ends_with("field-class") => {
            let all = FieldClass::TYPE_NAMES.iter().filter_map(|name| class_keys(name));
            return Some(Shape::new("field class", all.flatten()));
        }
        (key, Kind::Object) if key.ends_with("field-class") => ("field class", keys_by_type(node)?),
        (key, Kind::Object) if key.ends_with("field-location") => ("field location", LOCATION),
        ("member-classes", Kind::Object) => ("member", MEMBER),
        ("options", Kind::Object) => ("option", OPTION),
        ("offset-from-origin", Kind::Object) => ("clock offset", CLOCK_OFFSET),
        ("origin", Kind::Object) => ("clock origin", CLOCK_ORIGIN),
        _ => return None,
    };
    Some(Shape::new(what, keys))
}

fn keys_by_type(class: Node) -> Option<Keys> {
    if class.repeat().is_none() {
        let Some(name) = class.peek("type") else { return Some(&[&["type"]]) };
        return class_keys(&name.as_str()?);
    }
    // The properties of a repeat are not in the tree, so its short text is parsed again.
    let mut tree = Tree::new(class.text());
    tree.parse(Span::new(0, class.text().len()), None, &mut Findings::default());
    keys_by_type(tree.root()?)
}

fn fragment_shape(node: Node) -> Option<Shape> {
    let (what, keys) = match &*node.peek("type")?.as_str()? {
        "preamble" => ("preamble", PREAMBLE),
        "field-class-alias" => ("field class alias", ALIAS),
        "trace-class" => ("trace class", TRACE_CLASS),
        "clock-class" => ("clock class", CLOCK_CLASS),
        "data-stream-class" => ("data stream class", DATA_STREAM_CLASS),
        "event-record-class" => ("event record class", EVENT_RECORD_CLASS),
        _ => return None,
    };
    Some(Shape::new(what, keys))
}

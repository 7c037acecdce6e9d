//! The fragments that have field types.

use std::rc::Rc;

use ctf2_model::limits::MAX_JSON_DEPTH;
use ctf2_model::proposal::{self, DefaultByteOrder};
use ctf2_model::{
    Attributes, DataStreamClass, EventRecordClass, FieldClassAlias, Fragment, Scope, TraceClass,
};
use ctf2_validate::front_end::{SpanNode, SpanTable};
use ctf2_validate::internal::duplicate_alias;
use ctf2_validate::internal::json::{Kind as Json, Node, Object};

use super::Reader;
use super::document::{ALIAS, CLOCK_CLASS};
use super::objects::unknown_kind;
use super::shapes::ALIAS_KEYS;
use crate::loss::not_in_ratified;
use crate::lower::{Lowerer, Roots};
use crate::notes::{Notes, RatifiedNotes, Standard, Subject, lost_alias_attributes};
use crate::tree::{Alias, Kind, Type};

pub(super) const COMMON: &[&str] = &["fragment", "user-attrs"];
pub(super) const TRACE_KEYS: &[&str] =
    &["default-byte-order", "uuid", "packet-header-field-type", "tags"];
pub(super) const STREAM_KEYS: &[&str] = &[
    "id",
    "packet-context-field-type",
    "event-record-header-field-type",
    "event-record-context-field-type",
    "tags",
];
const PARENT_ID: &str = "parent-data-stream-class-id";
pub(super) const EVENT_KEYS: &[&str] =
    &["id", PARENT_ID, "context-field-type", "payload-field-type", "tags"];

const TRACE_SCOPES: [Scope; 1] = [Scope::PacketHeader];
const STREAM_SCOPES: [Scope; 3] =
    [Scope::PacketContext, Scope::EventRecordHeader, Scope::EventRecordCommonContext];
const EVENT_SCOPES: [Scope; 2] = [Scope::EventRecordSpecificContext, Scope::EventRecordPayload];

impl Reader<'_> {
    pub(super) fn fragment(&mut self, node: Node) -> Option<()> {
        if node.kind() != Json::Object {
            return self.refuse(
                node.wrong_type_finding("an object")?
                    .help(r#"the array holds `"CTF 2"`, then one object for each fragment"#),
            );
        }
        let kind = self.kind_of(node, "fragment", "fragment")?;
        match &*kind.text {
            ALIAS => self.alias(node),
            CLOCK_CLASS => self.clock_class(node),
            "trace-class" => self.trace_class(node),
            "data-stream-class" => self.data_stream_class(node),
            "event-record-class" => self.event_record_class(node),
            _ => self.refuse(unknown_kind(
                &kind,
                "fragment",
                proposal::Fragment::KINDS.iter().copied(),
            )),
        }
    }

    fn alias(&mut self, node: Node) -> Option<()> {
        let object = self.object(node, "field type alias", ALIAS_KEYS)?;
        let name = self.required(&object, "name").and_then(|it| self.name(it));
        let (mut target, attributes) =
            (self.inner_type(&object, "field-type"), self.user_attrs(&object));
        // An alias of an alias of an alias skips the second, so that no chain is long.
        if let Kind::Alias(second) = &target.kind
            && let Kind::Alias(first) = &second.target.kind
        {
            target.kind = Kind::Alias(first.clone());
        }
        let fragment = self.start_fragment(&object, &[("name", "name")]);
        let mut lowered = Lowerer::new(self.session, &mut self.context, Roots::default())
            .alias(&target, fragment);
        let name = name?;
        if let Some(first) = self.aliases.get(&name.text) {
            self.report(duplicate_alias(&name.text, [first.span, name.span].map(Into::into)));
            // Its uses may mean either.
            (target, lowered) = (Type::broken(name.span), None);
        } else if lowered.is_none() && !attributes.is_empty() && self.session.goal().converts() {
            self.report(lost_alias_attributes(&name.text).at(name.span));
        }
        let ratified_depth = lowered.map(|(class, depth)| {
            self.push(FieldClassAlias::new(&name.text, class).attributes(attributes), &object);
            depth
        });
        let alias = Alias { name: name.text.clone(), span: name.span, target, ratified_depth };
        self.aliases.insert(name.text, Rc::new(alias));
        Some(())
    }

    fn trace_class(&mut self, node: Node) -> Option<()> {
        let object = self.object(node, "trace class", &[COMMON, TRACE_KEYS])?;
        if let Some(order) = object.get("default-byte-order") {
            order.read_keyword(DefaultByteOrder::ALL, DefaultByteOrder::name, self.findings());
        }
        let (identity, attributes, notes) = self.identity(&object);
        let mut class = TraceClass::new().environment(notes.environment).attributes(attributes);
        let uuid = self.uuid(&object).filter(|_| !notes.no_uid).map(|uuid| uuid.to_string());
        (class.namespace, class.name, class.uid) =
            (identity.namespace, identity.name, notes.uid.or(uuid));

        let ([header], tags) = (self.scope_types(&object, TRACE_SCOPES), self.tags(&object));
        let fragment =
            self.start_fragment(&object, &[("default-byte-order", "default-byte-order")]);
        let mut lowerer = Lowerer::new(self.session, &mut self.context, roots([&header]));
        let marks = lowerer.check_tags(&tags, &TRACE_SCOPES);
        class.packet_header_field_class = lowerer.scope(Scope::PacketHeader, &marks, fragment);
        if header.is_some() || self.packet_header.is_none() {
            self.packet_header = Some(Rc::new(header));
        }
        self.push(class, &object);
        Some(())
    }

    fn data_stream_class(&mut self, node: Node) -> Option<()> {
        let object = self.object(node, "data stream class", &[COMMON, STREAM_KEYS])?;
        let fragment = self.start_fragment(&object, &[("id", "id")]);
        let id = self.class_id(&object, ("id", "id"), fragment);
        let (identity, attributes, notes) = self.identity(&object);
        let mut class = DataStreamClass::new(id.unwrap_or(0)).attributes(attributes);
        (class.namespace, class.name, class.uid) = (identity.namespace, identity.name, notes.uid);

        let (header, types, tags) = (
            self.packet_header(node),
            self.scope_types(&object, STREAM_SCOPES),
            self.tags(&object),
        );
        let mut lowerer = Lowerer::new(
            self.session,
            &mut self.context,
            roots([&*header].into_iter().chain(&types)),
        );
        let mut marks = lowerer.check_tags(&tags, &STREAM_SCOPES);
        let idle_clock = notes.default_clock_class_id.filter(|name| self.clocks.contains(name));
        class.default_clock_class_id =
            lowerer.default_clock(&mut marks).map(|it| it.text.clone()).or(idle_clock);
        lowerer.compare_framing(&marks);
        [
            class.packet_context_field_class,
            class.event_record_header_field_class,
            class.event_record_common_context_field_class,
        ] = STREAM_SCOPES.map(|scope| lowerer.scope(scope, &marks, fragment));
        self.default_clocks.extend(id.zip(class.default_clock_class_id.clone()));
        self.streams.extend(id.map(|id| (id, Rc::new(types))));
        self.push(class, &object);
        Some(())
    }

    fn event_record_class(&mut self, node: Node) -> Option<()> {
        let object = self.object(node, "event record class", &[COMMON, EVENT_KEYS])?;
        let parent_keys = ("data-stream-class-id", PARENT_ID);
        let fragment = self.start_fragment(&object, &[parent_keys]);
        let id_span = object.get("id").or(object.get("fragment"))?.highlight();
        let id_node = self.session.spans().add(fragment, "id", id_span);
        let [id, parent] =
            [("id", "id"), parent_keys].map(|keys| self.class_id(&object, keys, fragment));
        let (identity, attributes, notes) = self.identity(&object);
        let mut class = EventRecordClass::new(id.unwrap_or(0))
            .data_stream_class_id(parent.unwrap_or(0))
            .attributes(attributes);
        (class.namespace, class.name, class.uid) = (identity.namespace, identity.name, notes.uid);

        let stream = parent.and_then(|id| self.streams.get(&id).cloned());
        let stream = stream
            .unwrap_or_else(|| Rc::new(STREAM_SCOPES.map(|_| Some(Type::broken(node.span())))));
        let (header, types, tags) =
            (self.packet_header(node), self.scope_types(&object, EVENT_SCOPES), self.tags(&object));
        let roots = roots([&*header].into_iter().chain(&*stream).chain(&types));
        let mut lowerer = Lowerer::new(self.session, &mut self.context, roots);
        let mut marks = lowerer.check_tags(&tags, &EVENT_SCOPES);
        // A data stream class that updates no clock takes the first one that its events update.
        let tagged = marks.iter().find_map(|mark| mark.tag.clock.as_ref());
        let clock = parent
            .zip(tagged)
            .map(|(id, it)| &*self.default_clocks.entry(id).or_insert_with(|| it.text.clone()));
        marks.retain(|mark| mark.tag.clock.as_ref().is_some_and(|it| Some(&it.text) == clock));
        [class.specific_context_field_class, class.payload_field_class] =
            EVENT_SCOPES.map(|scope| lowerer.scope(scope, &marks, fragment));
        if let Some((stream, clock)) = parent.zip(clock) {
            self.session.adopt_clock(stream, clock);
        }
        self.push(class, &object);
        self.session.release_spans_after(id_node);
        Some(())
    }

    /// A trace class that is late or missing is an error of its own, and could have any header.
    fn packet_header(&self, user: Node) -> Rc<Option<Type>> {
        self.packet_header.clone().unwrap_or_else(|| Rc::new(Some(Type::broken(user.span()))))
    }

    fn scope_types<const N: usize>(
        &mut self,
        object: &Object,
        scopes: [Scope; N],
    ) -> [Option<Type>; N] {
        scopes.map(|scope| {
            object.get(proposal::Scope::from(scope).property()).map(|it| self.field_type(it))
        })
    }

    /// An ID under its ratified key and its own. After an error, the shared rules pass over it.
    fn class_id(
        &mut self,
        object: &Object,
        (ratified, own): (&'static str, &str),
        fragment: SpanNode,
    ) -> Option<u64> {
        let id = object.get(own).map_or(Some(0), |node| self.id(node));
        if id.is_none() {
            let pointer = self.session.spans().pointer(fragment).then(ratified);
            self.findings().placeholder(&pointer);
        }
        id
    }

    /// The user attributes of a class, sorted into what is standard, the user's own, and our notes.
    pub(super) fn identity(&mut self, object: &Object) -> (Standard, Attributes, RatifiedNotes) {
        let mut attributes = self.user_attrs(object);
        let notes = RatifiedNotes::take(&mut attributes);
        (Standard::take(&mut attributes, Subject::Class, &notes), attributes, notes)
    }

    /// Records where the next fragment is, and its `properties` by their ratified keys and their own.
    pub(super) fn start_fragment(
        &mut self,
        object: &Object,
        properties: &[(&'static str, &str)],
    ) -> SpanNode {
        let (index, span) =
            (self.session.next_fragment(), object.get("fragment").unwrap_or(object.node()).span());
        let fragment = self.session.spans().add(SpanTable::ROOT, index, span);
        for (ratified, node) in
            properties.iter().filter_map(|(ratified, own)| Some((*ratified, object.get(own)?)))
        {
            self.session.spans().add(fragment, ratified, node.highlight());
        }
        fragment
    }

    pub(super) fn push(&mut self, fragment: impl Into<Fragment>, source: &Object) {
        let fragment = fragment.into();
        if self.has_deep_attributes
            && self.session.goal().converts()
            && fragment.json_nests_too_deeply()
        {
            let why = format!(
                "with the structures that align its fields, its JSON would nest too deeply (the limit MAX_JSON_DEPTH is {MAX_JSON_DEPTH})"
            );
            self.report(
                not_in_ratified(self.session.goal(), "this fragment", &why)
                    .at(source.node().highlight()),
            );
        }
        self.session.push(fragment);
    }
}

/// The types of the first scopes, in decoding order.
fn roots<'t>(types: impl IntoIterator<Item = &'t Option<Type>>) -> Roots<'t> {
    let mut types = types.into_iter();
    std::array::from_fn(|_| types.next()?.as_ref())
}

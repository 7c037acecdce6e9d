//! The fragments that have field types, and the ratified fragments that they become.

use std::rc::Rc;

use ctf2_diagnostics::Site;
use ctf2_model::limits::MAX_JSON_DEPTH;
use ctf2_model::proposal::{self, FieldType, UserAttrs};
use ctf2_model::{
    Attributes, DataStreamClass, EventRecordClass, FieldClassAlias, Fragment, Scope, TraceClass,
};

use super::Checker;
use super::objects::Object;
use crate::proposal::bound::{Alias, Kind, Type};
use crate::proposal::loss::not_in_ratified;
use crate::proposal::lower::{Lowerer, Roots};
use crate::proposal::notes::{Notes, RatifiedNotes, Standard, Subject, lost_alias_attributes};
use crate::rules::{Lost, duplicate_alias};
use crate::span_table::{SpanNode, SpanTable};

const TRACE_SCOPES: [Scope; 1] = [Scope::PacketHeader];
const STREAM_SCOPES: [Scope; 3] =
    [Scope::PacketContext, Scope::EventRecordHeader, Scope::EventRecordCommonContext];
const EVENT_SCOPES: [Scope; 2] = [Scope::EventRecordSpecificContext, Scope::EventRecordPayload];

impl<'m> Checker<'_, 'm> {
    pub(super) fn fragment(&mut self, fragment: &'m proposal::Fragment, site: Site) {
        match fragment {
            proposal::Fragment::FieldTypeAlias(it) => self.alias(it, site),
            proposal::Fragment::DataStreamClockClass(it) => self.clock_class(it, site),
            proposal::Fragment::TraceClass(it) => self.trace_class(it, site),
            proposal::Fragment::DataStreamClass(it) => self.data_stream_class(it, site),
            proposal::Fragment::EventRecordClass(it) => self.event_record_class(it, site),
            _ => self.session.lose(Lost::Fragment),
        }
    }

    fn alias(&mut self, model: &'m proposal::FieldTypeAlias, site: Site) {
        let object = self.object(site, "field type alias", &model.unknown);
        self.free_values(site, 1, &model.user_attrs);
        let (name, bytes_before) = (self.name(object, "name", &model.name), self.bytes);
        let mut target = self.field_type(object, "field-type", &model.field_type);
        let bytes = self.bytes - bytes_before;
        // An alias of an alias of an alias skips the second, so that no chain is long.
        if let Kind::Alias(second) = &target.kind
            && let Kind::Alias(first) = &second.target.kind
        {
            target.kind = Kind::Alias(first.clone());
        }
        let fragment = self.start_fragment(object, &[("name", "name", true)]);
        let mut lowered = Lowerer::new(self.session, &mut self.context, Roots::default())
            .alias(&target, fragment);
        let Some(name) = name else { return };
        if let Some(first) = self.known.aliases.get(name.text) {
            self.report(duplicate_alias(name.text, [first.name.site, name.site].map(Into::into)));
            // We cannot tell which definition a use means, so break the alias to avoid more errors.
            (target, lowered) = (Type::broken(name.site), None);
        } else if lowered.is_none()
            && !model.user_attrs.is_empty()
            && self.session.goal().converts()
        {
            self.report(lost_alias_attributes(name.text).at(name.site));
        }
        let ratified_depth = lowered.map(|(class, depth)| {
            let alias = FieldClassAlias::new(name.text, class).attributes(model.user_attrs.clone());
            self.push(alias, object);
            depth
        });
        let alias = Alias { name, target, bytes, ratified_depth };
        self.known.aliases.insert(name.text, Rc::new(alias));
    }

    fn trace_class(&mut self, model: &'m proposal::TraceClass, site: Site) {
        let object = self.object(site, "trace class", &model.unknown);
        let (identity, attributes, notes) = self.identity(object, &model.user_attrs);
        let mut class = TraceClass::new().environment(notes.environment).attributes(attributes);
        let uuid = self.uuid(object, model.uuid.as_deref()).filter(|_| !notes.no_uid);
        (class.namespace, class.name, class.uid) =
            (identity.namespace, identity.name, notes.uid.or(uuid.map(|it| it.to_string())));

        let [header] = self.scope_types(object, TRACE_SCOPES, [&model.packet_header_field_type]);
        let tags = self.tags(object, &model.tags);
        let order =
            ("default-byte-order", "default-byte-order", model.default_byte_order.is_some());
        let fragment = self.start_fragment(object, &[order]);
        let mut lowerer = Lowerer::new(self.session, &mut self.context, roots([&header]));
        let marks = lowerer.check_tags(&tags, &TRACE_SCOPES);
        class.packet_header_field_class = lowerer.scope(Scope::PacketHeader, &marks, fragment);
        if header.is_some() || self.known.packet_header.is_none() {
            self.known.packet_header = Some(Rc::new(header));
        }
        self.push(class, object);
    }

    fn data_stream_class(&mut self, model: &'m proposal::DataStreamClass, site: Site) {
        let object = self.object(site, "data stream class", &model.unknown);
        let fragment = self.start_fragment(object, &[("id", "id", model.id.is_some())]);
        let id = self.class_id(object, ("id", "id"), &model.id, fragment);
        let (identity, attributes, notes) = self.identity(object, &model.user_attrs);
        let mut class = DataStreamClass::new(id.unwrap_or(0)).attributes(attributes);
        (class.namespace, class.name, class.uid) = (identity.namespace, identity.name, notes.uid);

        let types = [
            &model.packet_context_field_type,
            &model.event_record_header_field_type,
            &model.event_record_context_field_type,
        ];
        let (header, types) =
            (self.packet_header(site), self.scope_types(object, STREAM_SCOPES, types));
        let (tags, roots) =
            (self.tags(object, &model.tags), roots([&*header].into_iter().chain(&types)));
        let mut lowerer = Lowerer::new(self.session, &mut self.context, roots);
        let mut marks = lowerer.check_tags(&tags, &STREAM_SCOPES);
        let tagged = lowerer.default_clock(&mut marks).map(|it| it.text);
        let clock = tagged.or(notes.default_clock_class_id.as_deref());
        let clock = clock.and_then(|name| self.known.clocks.get(name).copied());
        class.default_clock_class_id = clock.map(str::to_owned);
        lowerer.compare_framing(&marks);
        [
            class.packet_context_field_class,
            class.event_record_header_field_class,
            class.event_record_common_context_field_class,
        ] = STREAM_SCOPES.map(|scope| lowerer.scope(scope, &marks, fragment));
        self.known.default_clocks.extend(id.zip(clock));
        self.known.streams.extend(id.map(|id| (id, Rc::new(types))));
        self.push(class, object);
    }

    fn event_record_class(&mut self, model: &'m proposal::EventRecordClass, site: Site) {
        const PARENT: (&str, &str) = ("data-stream-class-id", "parent-data-stream-class-id");
        let object = self.object(site, "event record class", &model.unknown);
        let parent = &model.parent_data_stream_class_id;
        let stated = [("id", "id", model.id.is_some()), (PARENT.0, PARENT.1, parent.is_some())];
        let fragment = self.start_fragment(object, &stated);
        let id = self.class_id(object, ("id", "id"), &model.id, fragment);
        let parent = self.class_id(object, PARENT, parent, fragment);
        let (identity, attributes, notes) = self.identity(object, &model.user_attrs);
        let mut class = EventRecordClass::new(id.unwrap_or(0))
            .data_stream_class_id(parent.unwrap_or(0))
            .attributes(attributes);
        (class.namespace, class.name, class.uid) = (identity.namespace, identity.name, notes.uid);

        let stream = parent.and_then(|id| self.known.streams.get(&id).cloned());
        let stream =
            stream.unwrap_or_else(|| Rc::new(STREAM_SCOPES.map(|_| Some(Type::broken(site)))));
        let types = [&model.context_field_type, &model.payload_field_type];
        let (header, types) =
            (self.packet_header(site), self.scope_types(object, EVENT_SCOPES, types));
        let tags = self.tags(object, &model.tags);
        let roots = roots([&*header].into_iter().chain(&*stream).chain(&types));
        let mut lowerer = Lowerer::new(self.session, &mut self.context, roots);
        let mut marks = lowerer.check_tags(&tags, &EVENT_SCOPES);
        // A data stream class that updates no clock takes the first one that its events update.
        let tagged = marks.iter().find_map(|mark| self.known.clocks.get(mark.tag.clock?.text));
        let clock =
            parent.zip(tagged).map(|(id, it)| *self.known.default_clocks.entry(id).or_insert(it));
        marks.retain(|mark| mark.tag.clock.zip(clock).is_some_and(|(own, it)| own.text == it));
        [class.specific_context_field_class, class.payload_field_class] =
            EVENT_SCOPES.map(|scope| lowerer.scope(scope, &marks, fragment));
        if let Some((stream, clock)) = parent.zip(clock) {
            self.session.validator.adopt_clock(stream.into(), clock);
        }
        self.push(class, object);
    }

    /// A trace class that is late or missing is an error of its own, and could have any header.
    fn packet_header(&self, user: Site) -> Rc<Option<Type<'m>>> {
        self.known.packet_header.clone().unwrap_or_else(|| Rc::new(Some(Type::broken(user))))
    }

    fn scope_types<const N: usize>(
        &mut self,
        object: Object,
        scopes: [Scope; N],
        models: [&'m Option<FieldType>; N],
    ) -> [Option<Type<'m>>; N] {
        std::array::from_fn(|index| {
            let key = proposal::Scope::from(scopes[index]).property();
            let bound = models[index].as_ref().map(|model| self.field_type(object, key, model));
            bound.or_else(|| object.is_reported(key).then(|| Type::broken(object.site)))
        })
    }

    /// An ID under its ratified key and its own. After an error, the shared rules pass over it.
    fn class_id(
        &mut self,
        object: Object,
        (ratified, own): (&'static str, &'static str),
        model: &'m Option<proposal::Integer>,
        fragment: SpanNode,
    ) -> Option<u64> {
        let id = self.id(object, own, model);
        if id.is_none() {
            let pointer = self.session.origins.proposal.lowered.pointer(fragment).then(ratified);
            self.session.findings().placeholder(&pointer);
        }
        id
    }

    /// The user attributes of a class, sorted into what is standard, the user's own, and our notes.
    pub(super) fn identity(
        &mut self,
        object: Object,
        user_attrs: &UserAttrs,
    ) -> (Standard, Attributes, RatifiedNotes) {
        self.free_values(object.site, 1, user_attrs);
        let mut attributes = user_attrs.clone();
        let notes = RatifiedNotes::take(&mut attributes);
        (Standard::take(&mut attributes, Subject::Class, &notes), attributes, notes)
    }

    /// Records that the next ratified fragment comes from `site`.
    pub(super) fn start_lowering(&mut self, site: Site) -> SpanNode {
        let index = self.session.next_fragment();
        self.session.origins.proposal.lowered.add(SpanTable::ROOT, index, site)
    }

    /// Records that the next ratified fragment comes from `object`. Each of `properties` is a
    /// ratified key, the proposal's key for the same, and whether `object` states it.
    pub(super) fn start_fragment(
        &mut self,
        object: Object,
        properties: &[(&'static str, &'static str, bool)],
    ) -> SpanNode {
        let kind = self.site(object.site, "fragment");
        let fragment = self.start_lowering(kind);
        for &(ratified, own, _) in properties.iter().filter(|(.., is_stated)| *is_stated) {
            let site = self.site(object.site, own);
            self.session.origins.proposal.lowered.add(fragment, ratified, site);
        }
        fragment
    }

    pub(super) fn push(&mut self, fragment: impl Into<Fragment>, source: Object) {
        if std::mem::take(&mut self.context.has_deep_attributes) {
            let why = format!(
                "with the structures that align its fields, its JSON would nest too deeply (the limit MAX_JSON_DEPTH is {MAX_JSON_DEPTH})"
            );
            let finding = not_in_ratified(self.session.goal(), "this fragment", &why);
            self.report(finding.at(source.site));
        }
        self.session.push(fragment);
    }
}

/// The types of the first scopes, in decoding order.
fn roots<'t, 'm: 't>(types: impl IntoIterator<Item = &'t Option<Type<'m>>>) -> Roots<'t> {
    let mut types = types.into_iter();
    std::array::from_fn(|_| types.next()?.as_ref())
}

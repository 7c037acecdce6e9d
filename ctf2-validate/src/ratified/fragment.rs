//! Fragments, clock classes aside.

use ctf2_diagnostics::Finding;
use ctf2_model::{
    DataStreamClass, EnvironmentValue, EventRecordClass, FieldClass, FieldClassAlias, Fragment,
    Preamble, Scope, TraceClass, Uuid, Version,
};

use super::drafts::draft_properties;
use super::keys::fragment_keys;
use super::reader::Reader;
use crate::json::{Kind, Node, Object, WRONG_JSON_TYPE, stands_alone};
use crate::rules::{BROKEN_NAME, Lost, broken_class};
use crate::session::Goal;

impl Reader<'_> {
    pub(super) fn fragment(&mut self, node: Node) -> Option<Fragment> {
        match node.kind() {
            Kind::Object => {}
            Kind::Invalid => return None,
            other => {
                let message = format!("a fragment must be an object, not {}", other.described());
                self.report(Finding::new(&WRONG_JSON_TYPE, message).at(node.highlight()));
                return None;
            }
        }
        let (value, name) = self.type_of(node, "fragment")?;
        let name = match fragment_keys(&name) {
            Some(_) => &*name,
            None => self.unknown_type(value, "fragment", Fragment::KEYS_BY_TYPE)?,
        };
        let (what, keys) = fragment_keys(name)?;
        let mut object = Object::read(node, what, keys, self.findings())?;
        self.judge_unknown(&mut object, draft_properties(name));
        Some(match name {
            "preamble" => self.preamble(&object).into(),
            "field-class-alias" => self.alias(&object).into(),
            "trace-class" => self.trace_class(&object).into(),
            "clock-class" => self.clock_class(&object).into(),
            "data-stream-class" => self.data_stream_class(&object).into(),
            _ => self.event_record_class(&object).into(),
        })
    }

    fn preamble(&mut self, object: &Object) -> Preamble {
        self.required(object, "version", |this, node| {
            let version = Version::try_from(u64::try_from(this.integer(node)?.get()).unwrap_or(0));
            version.map_err(|_| this.report(node.invalid("2"))).ok()
        });
        let mut preamble = Preamble::default();
        let stand_in = object.get("uuid").map(|_| Uuid([0; 16]));
        preamble.uuid = self.optional(object, "uuid", Self::uuid).or(stand_in);
        self.preamble_without_uuid = preamble.uuid.is_none().then(|| object.node.span());
        (preamble.attributes, preamble.extensions) = self.annotations(object);
        preamble
    }

    fn alias(&mut self, object: &Object) -> FieldClassAlias {
        let name = self.name(object, "name", Lost::Alias);
        let mut alias = FieldClassAlias::new(name, self.inner_class(object, "field-class"));
        (alias.attributes, alias.extensions) = self.annotations(object);
        alias
    }

    /// The required name of something that others refer to.
    pub(super) fn name(&mut self, object: &Object, key: &'static str, lost: Lost) -> String {
        self.required(object, key, Self::string).unwrap_or_else(|| {
            self.session.lose(lost);
            BROKEN_NAME.to_owned()
        })
    }

    fn trace_class(&mut self, object: &Object) -> TraceClass {
        let mut class = TraceClass::new();
        [class.namespace, class.name, class.uid] = self.identity(object);
        let environment = |this: &mut Self, node| this.map(node, Self::environment_value);
        class.environment = self.optional(object, "environment", environment).unwrap_or_default();
        class.packet_header_field_class = self.scope(object, Scope::PacketHeader);
        (class.attributes, class.extensions) = self.annotations(object);
        let uuid = class.uid.as_deref().and_then(Uuid::parse);
        if let Some(uuid) = uuid.filter(|_| self.wants_trace_class_uuid) {
            self.supply_preamble_uuid(object.node.source(), uuid);
        }
        class
    }

    fn environment_value(&mut self, node: Node) -> Option<EnvironmentValue> {
        match node.kind() {
            Kind::Integer => self.integer(node).map(EnvironmentValue::Integer),
            Kind::String => self.string(node).map(EnvironmentValue::String),
            _ => node.wrong_type("a string or an integer", self.findings()),
        }
    }

    fn data_stream_class(&mut self, object: &Object) -> DataStreamClass {
        const CLOCK: &str = "default-clock-class-id";
        let mut class =
            DataStreamClass::new(self.optional(object, "id", Self::unsigned).unwrap_or(0));
        [class.namespace, class.name, class.uid] = self.identity(object);
        let stand_in = object.get(CLOCK).map(|_| BROKEN_NAME.to_owned());
        class.default_clock_class_id = self.optional(object, CLOCK, Self::string).or(stand_in);
        class.packet_context_field_class = self.scope(object, Scope::PacketContext);
        class.event_record_header_field_class = self.scope(object, Scope::EventRecordHeader);
        class.event_record_common_context_field_class =
            self.scope(object, Scope::EventRecordCommonContext);
        (class.attributes, class.extensions) = self.annotations(object);
        class
    }

    fn event_record_class(&mut self, object: &Object) -> EventRecordClass {
        const PARENT: &str = "data-stream-class-id";
        let mut class =
            EventRecordClass::new(self.optional(object, "id", Self::unsigned).unwrap_or(0));
        class.data_stream_class_id =
            self.optional(object, PARENT, Self::unsigned).unwrap_or(0).into();
        [class.namespace, class.name, class.uid] = self.identity(object);
        class.specific_context_field_class = self.scope(object, Scope::EventRecordSpecificContext);
        class.payload_field_class = self.scope(object, Scope::EventRecordPayload);
        (class.attributes, class.extensions) = self.annotations(object);
        class
    }

    pub(super) fn identity(&mut self, object: &Object) -> [Option<String>; 3] {
        let [namespace, name] =
            ["namespace", "name"].map(|key| self.optional(object, key, Self::string));
        [namespace, name, self.uid(object)]
    }

    fn scope(&mut self, object: &Object, scope: Scope) -> Option<FieldClass> {
        let node = object.get(scope.property())?;
        if node.cache_index().is_some() {
            self.cache.payload_repeats += 1;
            self.session.validator.omits_payload = true;
            return None;
        }
        let class = self.field_class(node).unwrap_or_else(broken_class);
        if scope == Scope::EventRecordPayload
            && self.session.goal() == Goal::Check
            && self.cache.wants_payloads()
            && stands_alone(&class)
        {
            self.new_payload = Some(node.span());
        }
        Some(class)
    }
}

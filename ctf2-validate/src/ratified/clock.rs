//! Clock classes.

use ctf2_diagnostics::Finding;
use ctf2_model::{ClockClass, ClockOffset, ClockOrigin, CustomClockOrigin};

use super::drafts::{DRAFT_CLOCK_ORIGIN, IS_UNIX_EPOCH};
use super::reader::Reader;
use crate::json::{Kind, Node, Object};
use crate::rules::{BROKEN_NAME, Lost};

impl Reader<'_> {
    pub(super) fn clock_class(&mut self, object: &Object) -> ClockClass {
        let [namespace, name, uid] = self.identity(object);
        let draft_name = object.get("name").filter(|_| object.get("id").is_none());
        let id = match draft_name {
            Some(node) => {
                self.draft(node.span(), "a clock class with a `name` and no `id`", "both");
                name.clone().unwrap_or_else(|| {
                    self.session.lose(Lost::ClockClass);
                    BROKEN_NAME.to_owned()
                })
            }
            None => self.name(object, "id", Lost::ClockClass),
        };
        let frequency = self.required(object, "frequency", Self::unsigned);
        let mut clock = ClockClass::new(id, frequency.unwrap_or(u64::MAX));
        (clock.namespace, clock.name, clock.uid) = (namespace, name, uid);
        clock.description = self.optional(object, "description", Self::string);
        clock.precision = self.optional(object, "precision", Self::unsigned);
        clock.accuracy = self.optional(object, "accuracy", Self::unsigned);
        clock.offset_from_origin =
            self.optional(object, "offset-from-origin", Self::offset).unwrap_or_default();
        let draft_origin = self.draft_origin(object, draft_name.is_some());
        clock.origin = self.optional(object, "origin", Self::origin).or(draft_origin);
        (clock.attributes, clock.extensions) = self.annotations(object);
        clock
    }

    fn offset(&mut self, node: Node) -> Option<ClockOffset> {
        let object = self.object(node, "clock offset", &[ClockOffset::KEYS])?;
        let seconds = self.optional(&object, "seconds", Self::integer);
        let cycles = self.optional(&object, "cycles", Self::unsigned);
        Some(ClockOffset::new().seconds(seconds.unwrap_or_default()).cycles(cycles.unwrap_or(0)))
    }

    fn origin(&mut self, node: Node) -> Option<ClockOrigin> {
        match node.kind() {
            Kind::String => {
                node.read_keyword(&[()], |()| "unix-epoch", self.findings())?;
                Some(ClockOrigin::UnixEpoch)
            }
            Kind::Object => {
                let object = self.object(node, "clock origin", &[CustomClockOrigin::KEYS])?;
                let [name, uid] =
                    ["name", "uid"].map(|key| self.required(&object, key, Self::string));
                let namespace = self.optional(&object, "namespace", Self::string);
                let mut origin = CustomClockOrigin::new(name?, uid?);
                origin.namespace = namespace;
                Some(origin.into())
            }
            _ => node.wrong_type("`\"unix-epoch\"` or an object", self.findings()),
        }
    }

    /// The origin that a draft states with a boolean, or implies by its age.
    fn draft_origin(&mut self, object: &Object, is_draft: bool) -> Option<ClockOrigin> {
        if let Some(flag) = object.get(IS_UNIX_EPOCH) {
            let is_unix_epoch = flag.read_boolean(self.findings())?;
            self.draft(flag.key_span()?, "`origin-is-unix-epoch`", "`\"origin\": \"unix-epoch\"`");
            return is_unix_epoch.then_some(ClockOrigin::UnixEpoch);
        }
        let offset = object.get("offset-from-origin");
        if is_draft && offset.is_none() && object.get("origin").is_none() {
            let message = "this clock class is from a draft, and its origin is unclear";
            let help = "if it counts from 1970, add `\"origin\": \"unix-epoch\"`";
            self.report(
                Finding::new(&DRAFT_CLOCK_ORIGIN, message).at(object.node.highlight()).help(help),
            );
        }
        (offset?.key()? == "offset").then_some(ClockOrigin::UnixEpoch)
    }
}

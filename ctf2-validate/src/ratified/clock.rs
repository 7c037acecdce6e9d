//! Clock classes.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::Finding;
use ctf2_model::{ClockClass, ClockOffset, ClockOrigin, CustomClockOrigin};

use super::drafts::{DRAFT_CLOCK_ORIGIN, IS_UNIX_EPOCH};
use super::reader::Reader;
use crate::json::{Kind, Node, Object};
use crate::rules::{BROKEN_NAME, Lost};

const UNIX_EPOCH: &str = "\"unix-epoch\"";

impl Reader<'_> {
    pub(super) fn clock_class(&mut self, object: &Object) -> ClockClass {
        let [namespace, name, uid] = self.identity(object);
        let draft_name = object.get("name").filter(|_| object.get("id").is_none());
        let id = match draft_name {
            Some(node) => {
                let edit = node.precede_with("id", node.text());
                self.draft(node.span(), "a clock class with a `name` and no `id`", "both", [edit]);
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
        let (offset, has_origin) =
            (object.get("offset-from-origin"), object.get("origin").is_some());
        let draft_offset = offset.filter(|it| it.key().is_some_and(|key| key == "offset"));
        if let Some(flag) = object.get(IS_UNIX_EPOCH) {
            let is_unix_epoch = flag.read_boolean(self.findings())?;
            let edits = match is_unix_epoch && !has_origin {
                true => [Some(flag.replace_with("origin", UNIX_EPOCH)), None],
                // Without the flag, the key `offset` would imply the Unix epoch.
                false => [
                    Some(flag.remove()),
                    draft_offset.and_then(|it| it.rename("offset-from-origin")),
                ],
            };
            let (old, new) = ("`origin-is-unix-epoch`", "`\"origin\": \"unix-epoch\"`");
            self.draft(flag.key_span()?, old, new, edits.into_iter().flatten());
            return is_unix_epoch.then_some(ClockOrigin::UnixEpoch);
        }
        if is_draft && offset.is_none() && !has_origin {
            let message = "this clock class is from a draft, and its origin is unclear";
            let help = "if it counts from 1970, add `\"origin\": \"unix-epoch\"`";
            let finding = Finding::new(&DRAFT_CLOCK_ORIGIN, message).at(object.node.highlight());
            self.report(finding.help(help).fix(Unsafe, object.node.add("origin", UNIX_EPOCH)));
        }
        draft_offset.filter(|_| !has_origin)?;
        self.recurring.mend("offset", object.node.add("origin", UNIX_EPOCH));
        Some(ClockOrigin::UnixEpoch)
    }
}

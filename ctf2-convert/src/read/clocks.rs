//! Data stream clock classes.

use ctf2_model::{ClockClass, ClockOffset, ClockOrigin, Integer};
use ctf2_validate::front_end::{BROKEN_NAME, Goal};
use ctf2_validate::internal::json::{Node, Object};

use super::Reader;
use super::fragments::COMMON;

pub(super) const KEYS: &[&str] =
    &["name", "freq", "uuid", "error-cycles", "offset-seconds", "offset-cycles", "is-absolute"];

impl Reader<'_> {
    pub(super) fn clock_class(&mut self, node: Node) -> Option<()> {
        let object = self.object(node, "clock class", &[COMMON, KEYS])?;
        let name = self.required(&object, "name").and_then(|it| self.name(it)).map(|it| it.text);
        let frequency =
            self.required(&object, "freq").and_then(|it| self.frequency(it)).unwrap_or(1);
        let (identity, attributes, notes) = self.identity(&object);
        let mut class = ClockClass::new(name.as_deref().unwrap_or(BROKEN_NAME), frequency)
            .offset_from_origin(self.offset(&object, frequency).unwrap_or_default())
            .attributes(attributes);
        class.name = identity.name.or(name.clone()).filter(|_| !notes.unnamed);
        class.namespace = identity.namespace;
        class.uid = self.uuid(&object).map(|uuid| uuid.to_string()).or(notes.uid);
        class.precision = object.get("error-cycles").and_then(|it| self.error_cycles(it));
        let epoch =
            self.flag(&object, "is-absolute").filter(|it| *it).map(|_| ClockOrigin::UnixEpoch);
        class.origin = epoch.or(notes.origin.map(Into::into));
        (class.description, class.accuracy) = (notes.description, notes.accuracy);

        self.clocks.extend(name);
        self.start_fragment(
            &object,
            &[("id", "name"), ("frequency", "freq"), ("precision", "error-cycles")],
        );
        self.push(class, &object);
        Some(())
    }

    /// A frequency of 0 is for the shared rule to refuse.
    fn frequency(&mut self, node: Node) -> Option<u64> {
        let number = self.unsigned(node, 1)?;
        self.need_64_bits(node, &number);
        Some(number.stand_in())
    }

    fn error_cycles(&mut self, node: Node) -> Option<u64> {
        let number = self.unsigned(node, 0)?;
        self.want_64_bits(node, &number);
        number.saturated().try_into().ok()
    }

    /// The ratified offset has all whole seconds in `seconds`, and `cycles` that are not negative.
    fn offset(&mut self, object: &Object, frequency: u64) -> Option<ClockOffset> {
        let nodes = ["offset-seconds", "offset-cycles"].map(|key| object.get(key));
        let [seconds, cycles] =
            nodes.map(|node| node.map_or(Some(0), |it| Some(self.number(it)?.saturated())));
        let (seconds, cycles, frequency) = (seconds?, cycles?, i128::from(frequency.max(1)));
        let is_wide = [seconds, cycles].map(|it| Integer::new(it).is_none());
        match Integer::new(seconds.saturating_add(cycles.div_euclid(frequency))) {
            Some(seconds) if is_wide == [false; 2] => Some(
                ClockOffset::new().seconds(seconds).cycles(cycles.rem_euclid(frequency) as u64),
            ),
            _ if self.session.goal() == Goal::Check => None,
            _ => self.refuse(self.beyond_64_bits(nodes[usize::from(!is_wide[0])]?)),
        }
    }
}

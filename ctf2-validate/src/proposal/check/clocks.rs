//! Data stream clock classes.

use ctf2_diagnostics::Site;
use ctf2_model::proposal::DataStreamClockClass;
use ctf2_model::{ClockClass, ClockOffset, ClockOrigin, Integer};

use super::Checker;
use super::objects::Object;
use crate::rules::BROKEN_NAME;

impl<'m> Checker<'_, 'm> {
    pub(super) fn clock_class(&mut self, model: &'m DataStreamClockClass, site: Site) {
        let object = self.object(site, "clock class", &model.unknown);
        let name = self.name(object, "name", &model.name).map(|it| it.text);
        // A frequency of 0 is for the shared rule to refuse.
        let frequency = self.unsigned(object, "freq", &model.freq, 1);
        let frequency =
            frequency.inspect(|it| self.need_64_bits(it)).map_or(1, |it| it.number.stand_in());
        let (identity, attributes, notes) = self.identity(object, &model.user_attrs);
        let mut class = ClockClass::new(name.unwrap_or(BROKEN_NAME), frequency)
            .offset_from_origin(self.offset(object, model, frequency).unwrap_or_default())
            .attributes(attributes);
        class.name = identity.name.or(name.map(str::to_owned)).filter(|_| !notes.unnamed);
        class.namespace = identity.namespace;
        class.uid = self.uuid(object, model.uuid.as_deref()).map(|it| it.to_string()).or(notes.uid);
        let error =
            model.error_cycles.as_ref().and_then(|it| self.unsigned(object, "error-cycles", it, 0));
        let error = error.inspect(|it| self.want_64_bits(it));
        class.precision = error.and_then(|it| it.number.saturated().try_into().ok());
        let epoch = model.is_absolute.then_some(ClockOrigin::UnixEpoch);
        class.origin = epoch.or(notes.origin.map(Into::into));
        (class.description, class.accuracy) = (notes.description, notes.accuracy);

        self.known.clocks.extend(name);
        let precision = ("precision", "error-cycles", model.error_cycles.is_some());
        self.start_fragment(
            object,
            &[("id", "name", true), ("frequency", "freq", true), precision],
        );
        self.push(class, object);
    }

    /// The ratified offset has all whole seconds in `seconds`, and `cycles` that are not negative.
    fn offset(
        &mut self,
        object: Object,
        model: &'m DataStreamClockClass,
        frequency: u64,
    ) -> Option<ClockOffset> {
        let seconds = self.integer(object, "offset-seconds", &model.offset_seconds);
        let cycles = self.integer(object, "offset-cycles", &model.offset_cycles);
        let (stated, frequency) = ([seconds?, cycles?], i128::from(frequency.max(1)));
        let [seconds, cycles] = stated.each_ref().map(|it| it.number.saturated());
        let is_wide = [seconds, cycles].map(|it| Integer::new(it).is_none());
        let seconds = Integer::new(seconds.saturating_add(cycles.div_euclid(frequency)));
        let Some(seconds) = seconds.filter(|_| is_wide == [false; 2]) else {
            self.beyond_64_bits(stated[usize::from(!is_wide[0])].site);
            return None;
        };
        Some(ClockOffset::new().seconds(seconds).cycles(cycles.rem_euclid(frequency) as u64))
    }
}

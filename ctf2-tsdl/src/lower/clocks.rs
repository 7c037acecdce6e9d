//! Clock classes, and the clock of each stream (§8).

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::rules;
use ctf2_diagnostics::wording::{list, quoted};
use ctf2_model::{ClockClass, ClockOrigin, Scope};

use super::place::Place;
use super::{Lowerer, weight};
use crate::conventions::{is_time_name, scope_path};
use crate::description::Clock;
use crate::example_templates;
use crate::resolve::DEFAULT_FREQUENCY;
use crate::types::Integer;

rules! {
    /// An integer is mapped to a clock that is not declared.
    ///
    /// `map = clock.NAME.value` needs a `clock` block with that `name`, before or after it.
    UNDECLARED_CLOCK = error("undeclared-clock", "CTF 1.8.3 §8").example(
        example_templates::STATEMENTS,
        "clock { name = tick; };\ntypealias integer { size = 32; map = clock.«tock|tick».value; } := stamp;",
    );

    /// The time stamps of a stream do not have exactly one clock.
    ///
    /// A stream has one clock. A field named `timestamp`, `timestamp_begin` or `timestamp_end` may
    /// do without `map` only when the trace declares at most one.
    AMBIGUOUS_CLOCK = error("ambiguous-clock", "CTF 1.8.3 §8").example(
        example_templates::STATEMENTS,
        "clock { name = tick; };\nclock { name = wall; };\n\
         stream { event.header := struct { integer { size = 32; «|map = clock.tick.value; »} timestamp; }; };",
    );

    /// A field is mapped to a clock, but cannot keep that meaning.
    ///
    /// CTF 2 has time stamps only as unsigned integers in the packet context and the event header.
    /// Any other becomes a plain integer: readers then show it, and it moves no clock.
    CLOCK_MAP_IGNORED = warning("clock-map-ignored", "CTF 1.8.3 §8").example(
        example_templates::STATEMENTS,
        "clock { name = tick; };\n\
         event { name = sample; fields := struct { integer { size = 32; «map = clock.tick.value; |»} deadline; }; };",
    );

    /// A time stamp is named as the end of a packet, but readers do not take it for that.
    ///
    /// The specification lets any name that ends in `_end` bound a packet. Readers know only
    /// `timestamp_end` at the top of the packet context; any other moves the clock to the end time.
    PACKET_END_IGNORED = warning("packet-end-ignored", "CTF 1.8.3 §8").example(
        example_templates::STATEMENTS,
        "clock { name = tick; };\ntypealias integer { size = 64; map = clock.tick.value; } := stamp;\n\
         stream { packet.context := struct { stamp timestamp_begin; stamp «tick_end|timestamp_end»; }; };",
    );
}

/// The name of the clock that is made up for timestamps when the trace declares none.
const DEFAULT_CLOCK: &str = "default";

impl<'d> Lowerer<'d, '_> {
    pub(super) fn clocks(&mut self) {
        let clocks = &self.description.clocks;
        for (name, Clock { class, properties }) in clocks.entries() {
            let mut class = class.clone();
            // LTTng's `monotonic` clock implicitly counts from the epoch, as Babeltrace assumes.
            if self.is_lttng() && name.text == "monotonic" {
                class.origin = Some(ClockOrigin::UnixEpoch);
            }
            let node = self.open_fragment(name.span);
            self.place_properties(node, properties);
            self.push(node, class);
        }
        let unknown = self.types.clock_maps().iter().filter(|map| clocks.get(&map.text).is_none());
        for map in unknown.filter(|_| !self.description.has_gaps) {
            let message = format!("no clock is named {}", quoted(&map.text));
            self.report(&UNDECLARED_CLOCK, map.span, message, |it| {
                let block = format!("clock {{ name = {}; freq = …; }};", map.text);
                let help = match clocks.entries() {
                    [] => format!("declare it: {}", quoted(&block)),
                    _ => format!("the trace declares {}", list(clocks.names(), "and")),
                };
                it.help(help).suggest(&map.text, clocks.names())
            });
        }
    }

    /// Whether the integer at `place` is a timestamp. If so, its clock becomes the stream's clock.
    pub(super) fn is_time_stamp(&mut self, integer: Integer, scope: Scope, place: Place) -> bool {
        let can_tell_time =
            matches!(scope, Scope::PacketContext | Scope::EventRecordHeader) && !integer.is_signed;
        let clock = match integer.clock {
            Some(map) if can_tell_time => {
                self.description.clocks.get(&self.types[map].text).map(|(name, _)| &*name.text)
            }
            Some(_) => {
                self.report_ignored_map(integer, scope, place);
                None
            }
            None if can_tell_time && is_time_name(scope, place.name) && !place.is_in_array => {
                self.implied_clock(place)
            }
            None => None,
        };
        let clock = clock.filter(|clock| self.spend(weight(clock), place.span));
        clock.inspect(|clock| self.set_stream_clock(clock, place)).is_some()
    }

    fn report_ignored_map(&mut self, integer: Integer, scope: Scope, place: Place) {
        let reason = match integer.is_signed {
            true => "is signed".to_owned(),
            false => format!("is in `{}`", scope_path(scope)),
        };
        let name = quoted(place.name);
        let message =
            format!("{name} is mapped to a clock but {reason}, so it cannot be a time stamp");
        self.report(&CLOCK_MAP_IGNORED, place.span, message, |it| {
            it.label("read as a plain integer").help(
                "use a type without `map`; Babeltrace 2.0 may move its clock by this field, and then shows other times than after an upgrade",
            )
        });
    }

    /// The clock of a time stamp that has no `map`.
    fn implied_clock(&mut self, place: Place) -> Option<&'d str> {
        let clocks = &self.description.clocks;
        match clocks.entries() {
            [(only, _)] => return Some(&only.text),
            [] => {}
            _ => {
                let name = quoted(place.name);
                let message = format!("{name} is mapped to no clock, and the trace has several");
                self.report(&AMBIGUOUS_CLOCK, place.span, message, |it| {
                    let names = list(clocks.names(), "or");
                    it.help(format!(
                        "give its type `map = clock.NAME.value;`, where NAME is {names}"
                    ))
                });
                return None;
            }
        }
        if !std::mem::replace(&mut self.has_default_clock, true) {
            let node = self.open_fragment(place.span);
            let class = ClockClass::new(DEFAULT_CLOCK, DEFAULT_FREQUENCY);
            self.push(node, class.name(DEFAULT_CLOCK).precision(0));
        }
        Some(DEFAULT_CLOCK)
    }

    fn set_stream_clock(&mut self, clock: &'d str, place: Place) {
        let (first, span) = *self.found.clock.get_or_insert((clock, place.span));
        if first != clock {
            let [name, clock, first] = [place.name, clock, first].map(quoted);
            let message = format!(
                "{name} is mapped to the clock {clock}, but its stream already has {first}"
            );
            self.report(&AMBIGUOUS_CLOCK, place.span, message, |it| {
                it.related(span, "this field chose the stream's clock")
                    .help("map both to one clock")
            });
        }
    }

    /// Warns of a timestamp named `…_end` that readers will not take for the end of the packet.
    pub(super) fn check_packet_end(&mut self, scope: Scope, place: Place) {
        if scope == Scope::PacketContext && place.name.ends_with("_end") {
            let message =
                format!("readers do not take {} for the end of the packet", quoted(place.name));
            let renaming = (self.frames.len() == 1).then_some((place.span, "timestamp_end"));
            self.report(&PACKET_END_IGNORED, place.span, message, |it| {
                it.label("moves the clock instead")
                    .help("make it a field `timestamp_end` of `packet.context` itself")
                    .fix(Unsafe, renaming)
            });
        }
    }
}

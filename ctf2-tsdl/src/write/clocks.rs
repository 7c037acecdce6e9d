//! Clock blocks (§8).

use ctf2_diagnostics::wording::quoted;
use ctf2_model::{ClockOrigin, Uuid};
use ctf2_validate::resolved::{ClockClass, Name, TraceClass};
use foldhash::{HashMap, HashSet};

use super::block_text::Block;
use super::names::{Suffixes, identifier};
use super::notes::{Notes, Topic};
use crate::conventions::is_lttng;

/// The blocks of all clocks, and their TSDL names by their IDs.
pub(super) fn clocks<'a>(
    trace: &'a TraceClass,
    notes: &mut Notes,
) -> (Vec<Block>, HashMap<&'a str, Name>) {
    let (mut taken, mut suffixes) = (HashSet::default(), Suffixes::default());
    let (mut blocks, mut names) = (Vec::new(), HashMap::default());
    let is_lttng = is_lttng(trace.environment.get("tracer_name"));
    for clock in &trace.clock_classes {
        let wanted = clock.name.as_ref().unwrap_or(&clock.id);
        let name = suffixes.first_free(&identifier(wanted), |name| !taken.contains(name));
        if name != *wanted {
            notes.warn(Topic::NoIdentifier, clock.site, || {
                let (wanted, name) = (quoted(wanted), quoted(&name));
                format!("the clock {wanted} becomes {name}: TSDL needs an identifier of its own")
            });
        }
        if name == "monotonic" && is_lttng && clock.origin != Some(ClockOrigin::UnixEpoch) {
            notes.warn(Topic::ClockOrigin, clock.site, || {
                "the clock `monotonic` gains the Unix epoch as its origin: readers assume that in \
                 the TSDL of LTTng"
                    .to_owned()
            });
        }
        blocks.push(block(clock, &name, notes));
        names.insert(&*clock.id, Name::from(&*name));
        taken.insert(name);
    }
    (blocks, names)
}

fn block(clock: &ClockClass, name: &str, notes: &mut Notes) -> Block {
    let uuid = clock.uid.as_deref().and_then(Uuid::parse);
    let offset = clock.offset_from_origin;
    let mut block = Block::new("clock");
    block.text("name", name);
    if let Some(uuid) = uuid {
        block.text("uuid", &uuid.to_string());
    }
    if let Some(description) = &clock.description {
        block.text("description", &notes.text(description, clock.site));
    }
    block.value("freq", clock.frequency);
    for (key, value) in [
        ("precision", clock.precision.unwrap_or(0).into()),
        ("offset_s", offset.seconds.get()),
        ("offset", offset.cycles.into()),
    ] {
        if value != 0 {
            block.value(key, value);
        }
    }
    if clock.origin == Some(ClockOrigin::UnixEpoch) {
        block.value("absolute", true);
    }
    let lost = [
        ("namespace", clock.namespace.is_some()),
        ("uid", clock.uid.is_some() && uuid.is_none()),
        ("origin", matches!(clock.origin, Some(ClockOrigin::Custom(_)))),
        ("accuracy", clock.accuracy.is_some()),
    ];
    let owner = format!("the clock {}", quoted(&clock.id));
    notes.lose_properties(Topic::ClockDetail, owner, clock.site, lost);
    notes.lose_attributes("a clock class", clock.site, &clock.attributes);
    block
}

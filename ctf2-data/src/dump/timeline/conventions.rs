//! What the names of events and fields mean on a timeline. CTF itself gives them no meaning.

use ctf2_validate::resolved::EventRecordClass;

use crate::decode::Stream;

/// The events at which a CPU turns to another thread, each with the payload's fields for the ID
/// and the name of that thread. The first of the fields that an event has counts.
const SWITCHES: [(&str, &[&str], &str); 3] = [
    ("sched_switch", &["next_tid"], "next_comm"),
    ("sched:sched_switch", &["next_pid"], "next_comm"),
    ("thread_switched_in", &["thread_id", "thread"], "name"),
];

/// The events after which a CPU runs no thread, until the next switch.
const SWITCHES_OUT: [&str; 1] = ["thread_switched_out"];

/// Two events are a pair when their names differ only in one of these pairs of words.
const PAIRS: [(&str, &str); 3] = [("enter", "exit"), ("entry", "exit"), ("begin", "end")];

/// A pair whose name starts so belongs to the CPU, whichever thread it interrupts.
const INTERRUPTS: [&str; 5] = ["isr_", "irq_", "irq:", "softirq_", "x86_irq_"];

/// The fields of a context that give the CPU, and the thread.
pub(super) const CPU_FIELDS: [&str; 2] = ["cpu_id", "cpu"];
pub(super) const THREAD_FIELDS: [&str; 4] = ["vtid", "tid", "thread_id", "threadid"];
pub(super) const THREAD_NAME_FIELDS: [&str; 3] = ["procname", "thread_name", "threadname"];

pub(super) enum Meaning {
    Switch {
        id_fields: &'static [&'static str],
        name_field: &'static str,
    },
    SwitchOut,
    /// One end of the slices that have this name.
    Pair {
        slice: String,
        opens: bool,
        is_interrupt: bool,
    },
    Instant,
}

pub(super) fn meaning(stream: Stream, class: &EventRecordClass) -> Meaning {
    let name = class.identity.name.as_deref().unwrap_or_default();
    if let Some(&(_, id_fields, name_field)) = SWITCHES.iter().find(|it| it.0 == name) {
        return Meaning::Switch { id_fields, name_field };
    }
    if SWITCHES_OUT.contains(&name) {
        return Meaning::SwitchOut;
    }
    let is_interrupt = INTERRUPTS.iter().any(|it| name.starts_with(it));
    let pair = pair(name, |other| stream.event_id(other).is_some());
    pair.map_or(Meaning::Instant, |(slice, opens)| Meaning::Pair { slice, opens, is_interrupt })
}

/// The name without its word of a pair, and whether that word opens, if the other event `exists`.
/// LTTng has the word in the middle, as in `syscall_entry_read`.
fn pair(name: &str, exists: impl Fn(&str) -> bool) -> Option<(String, bool)> {
    name.match_indices(['_', ':']).find_map(|(index, separator)| {
        let (before, rest) = (&name[..index], &name[index + 1..]);
        let (word, after) = rest.split_at(rest.find('_').unwrap_or(rest.len()));
        let ways =
            PAIRS.iter().flat_map(|&(open, close)| [(open, close, true), (close, open, false)]);
        let mut ways = ways.filter(|way| way.0 == word);
        let (.., opens) =
            ways.find(|way| exists(&format!("{before}{separator}{}{after}", way.1)))?;
        Some((format!("{before}{after}"), opens))
    })
}

#[cfg(test)]
mod tests {
    use super::pair;

    #[test]
    fn a_pair_needs_both_of_its_events() {
        let names = [
            "isr_enter",
            "isr_exit",
            "syscall_entry_exit",
            "syscall_exit_exit",
            "sched_process_exit",
        ];
        let pair = |name| pair(name, |other| names.contains(&other));
        assert_eq!(pair("isr_exit"), Some(("isr".into(), false)));
        assert_eq!(pair("syscall_entry_exit"), Some(("syscall_exit".into(), true)));
        assert_eq!(pair("sched_process_exit"), None);
    }
}

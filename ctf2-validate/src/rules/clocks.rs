//! Clock classes.

use std::sync::Arc;

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, Replacements, Site, Span, rules};

use super::references::Wanted;
use super::{Lost, Validator};
use crate::example_templates;
use crate::json::fixes::in_ratified;
use crate::json::with_holder;
use crate::resolved::{ClockClass, Identity};

rules! {
    /// Two clock classes have the same ID.
    ///
    /// Data stream classes refer to a clock class by its ID.
    DUPLICATE_CLOCK = error("duplicate-clock", "CTF2-SPEC-2.0 §5.7").example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "clock-class", "id": "tick", "frequency": 1000}
␞{"type": "clock-class", "id": "«tick|rtc»", "frequency": 32768}"#,
    );

    /// A clock class has a frequency of 0.
    ///
    /// Times are cycles divided by the frequency.
    ZERO_FREQUENCY = error("zero-frequency", "CTF2-SPEC-2.0 §5.7")
        .example(example_templates::BEFORE_STREAM, r#"␞{"type": "clock-class", "id": "tick", "frequency": «0|1000»}"#);

    /// The offset of a clock class has a second or more in its `cycles`.
    ///
    /// Unlike CTF 1.8, CTF 2 wants all whole seconds in `seconds`.
    OFFSET_CYCLES_TOO_LARGE = error("offset-cycles-too-large", "CTF2-SPEC-2.0 §5.7.2").example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "clock-class", "id": "tick", "frequency": 1000,
  "offset-from-origin": {«"cycles": 2500|"seconds": 2, "cycles": 500»}}"#,
    );

    /// Two clock classes of the same identity disagree.
    ///
    /// An equal namespace, name and UID say that they describe one clock, which has one frequency,
    /// precision, accuracy and origin.
    CLOCK_IDENTITY_CONFLICT = warning("clock-identity-conflict", "CTF2-SPEC-2.0 §5.7").example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "clock-class", "id": "a", "name": "tick", "uid": "1", "frequency": 1000}
␞{"type": "clock-class", "id": "b", "name": "tick", "uid": "«1|2»", "frequency": 32768}"#,
    );

    /// A data stream class refers to a clock class that is not defined before it.
    ///
    /// The reference is to the clock class's `id`, not to its `name`.
    pub(crate) UNKNOWN_CLOCK = error("unknown-clock", "CTF2-SPEC-2.0 §5.8").example(
        example_templates::FRAGMENTS,
        r#"␞{"type": "clock-class", "id": "tick", "name": "SysTick", "frequency": 1000}
␞{"type": "data-stream-class", "default-clock-class-id": "«SysTick|tick»"}"#,
    );
}

impl Validator {
    pub(super) fn clock_class(&mut self, model: &ctf2_model::ClockClass, site: Site) {
        self.counts.clocks += 1;
        self.check_extensions(&model.extensions, site);
        let clock = Arc::new(ClockClass { model: model.clone(), site });
        self.check_frequency(&clock);
        if let Some(first) = self.clock(&clock.id).filter(|_| !self.reporter.is_broken(&clock.id)) {
            let (class, id) = (self.words().clock_class, self.words().clock_id);
            let message = format!("another {class} already has the {id} {}", quoted(&clock.id));
            let finding = Finding::new(&DUPLICATE_CLOCK, message).at(site.property("id"));
            self.report(finding.related(first.site.property("id"), "the first is here"));
            return self.lose(Lost::ClockClass);
        }
        self.check_identity(&clock);
        let definition = self.reporter.sites.pointer(site).then("id");
        self.references.defined(Wanted::ClockClass(clock.id.clone()), definition);
        self.clocks.by_id.insert(clock.id.clone(), clock.clone());
        self.trace.clock_classes.push(clock);
    }

    fn check_frequency(&mut self, clock: &ClockClass) {
        let (frequency, offset) = (clock.frequency, clock.offset_from_origin);
        if frequency == 0 {
            let finding =
                Finding::new(&ZERO_FREQUENCY, "the frequency of a clock must be at least 1");
            self.report(
                finding.at(clock.site.property("frequency")).help("it counts cycles a second"),
            );
        } else if offset.cycles >= frequency
            && !self.reporter.is_placeholder(clock.site, "frequency")
        {
            let seconds = offset.seconds.get() + i128::from(offset.cycles / frequency);
            let message = format!(
                "`cycles` must be less than the frequency, {frequency}, but is {}",
                offset.cycles
            );
            let cycles = offset.cycles % frequency;
            let help = format!(r#"write `"seconds": {seconds}, "cycles": {cycles}`"#);
            let mend = in_ratified(move |text, spans| {
                write_offset(text, *spans.first()?, seconds, cycles)
            });
            let at =
                self.reporter.sites.pointer(clock.site).then("offset-from-origin").then("cycles");
            self.report(
                Finding::new(&OFFSET_CYCLES_TOO_LARGE, message)
                    .at(at)
                    .help(help)
                    .fix_with(Safe, mend),
            );
        }
    }

    fn check_identity(&mut self, clock: &Arc<ClockClass>) {
        if clock.name.is_none() || clock.uid.is_none() {
            return;
        }
        let identity = Identity::new(&clock.namespace, &clock.name, &clock.uid);
        let first = self.clocks.by_identity.entry(identity).or_insert_with(|| clock.clone());
        let agreements = [
            ("frequency", first.frequency == clock.frequency),
            ("precision", first.precision == clock.precision),
            ("accuracy", first.accuracy == clock.accuracy),
            ("origin", first.origin == clock.origin),
        ];
        if let Some((key, _)) = agreements.into_iter().find(|(_, agrees)| !agrees) {
            let message = format!("two clock classes of the same identity differ in `{key}`");
            let finding = Finding::new(&CLOCK_IDENTITY_CONFLICT, message)
                .at(clock.site.property(key))
                .related(first.site.property(key), "the other is here");
            self.report(finding.help("make them agree, or give each its own `uid`"));
        }
    }

    /// The default clock class of the data stream class at `site`.
    pub(super) fn default_clock(&mut self, id: &str, site: Site) -> Option<Arc<ClockClass>> {
        let clock = self.clock(id);
        if clock.is_some()
            || self.reporter.is_broken(id)
            || self.reporter.has_lost(Lost::ClockClass)
        {
            return clock;
        }
        let clocks = &self.trace.clock_classes;
        let wanted = Wanted::ClockClass(id.to_owned());
        self.references.dangling(wanted, &mut self.reporter, |reporter| {
            let (class, key) = (reporter.words.clock_class, reporter.words.clock_id);
            let message = format!("no earlier {class} has the {key} {}", quoted(id));
            let finding =
                Finding::new(&UNKNOWN_CLOCK, message).at(site.property("default-clock-class-id"));
            let ids = || clocks.iter().map(|clock| clock.id.as_str());
            if clocks.is_empty() || !reporter.findings.wants_suggestions() {
                return finding;
            }
            match clocks.iter().find(|clock| clock.name.as_deref() == Some(id)) {
                Some(named) => finding
                    .help(format!("that is its `name`; its `id` is {}", quoted(&named.id)))
                    .respell(Unsafe, id, &named.id),
                None => finding
                    .help(format!("so far there is {}", list(ids(), "and")))
                    .suggest(id, ids()),
            }
        });
        None
    }
}

/// Rewrites the clock offset that has its `cycles` at `span`.
fn write_offset(text: &str, span: Span, seconds: i128, cycles: u64) -> Option<Replacements> {
    with_holder(text, span, |offset| {
        let (old, seconds) = (offset.get("cycles")?, seconds.to_string());
        let new = (old.span(), cycles.to_string());
        match (offset.get("seconds"), offset.children().count()) {
            (Some(node), _) => Some(vec![(node.span(), seconds), new]),
            // Another property may be a misspelt `seconds`.
            (None, count) => (count == 1).then(|| vec![old.precede_with("seconds", &seconds), new]),
        }
    })
}

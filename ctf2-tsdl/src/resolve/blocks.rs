//! The top-level blocks: `trace`, `env`, `clock`, `stream`, `event` and `callsite` (§7.4, §8).

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span, rules};
use ctf2_model::{ClockClass, ClockOffset, ClockOrigin, EnvironmentValue, Integer};

use super::Resolver;
use super::attributes::missing_attribute;
use super::slot::Slot;
use super::values::Need::{Cosmetic, Essential};
use super::values::{
    BAD_ATTRIBUTE_VALUE, BOOLEAN, EITHER_SIGN, IGNORED_ATTRIBUTE_VALUE, POSITIVE, SIGNED,
    TRACE_BYTE_ORDER, UNSIGNED,
};
use crate::description::{Clock, Event, Setting, Stream, Trace};
use crate::example_templates;
use crate::preserved_details::Callsite;
use crate::syntax::edits::{Mend, attribute_insertion, statement_insertion};
use crate::syntax::lexer::Lexer;
use crate::syntax::tree::{Block, BlockKind, Name, Statement, Value, ValueKind};

rules! {
    /// There is no `trace` block.
    ///
    /// It gives the byte order. A file of only events and types is meant to be appended to the one
    /// that has it.
    MISSING_TRACE = error("missing-trace", "CTF 1.8.3 §7.4").example(
        example_templates::FILE,
        "/* CTF 1.8 */\n«|trace { major = 1; minor = 8; byte_order = le; };\n»\
         event { name = sample; fields := struct { string text; }; };\n",
    );

    /// The `trace` block does not give version 1.8.
    ///
    /// `major` and `minor` are the version of CTF, not of the tracer. Babeltrace refuses any other.
    ODD_TRACE_VERSION = warning("odd-trace-version", "CTF 1.8.3 §7.4")
        .example(example_templates::FILE, "/* CTF 1.8 */\ntrace { major = 1; minor = «3|8»; byte_order = le; };\n");

    /// A conversion leaves out or changes something that the TSDL says and decoding does not need.
    ///
    /// That is an entry of `env` that a later one replaces, or that does not fit in 64 signed bits;
    /// the `encoding` of an integer that is no byte of a text; and the labels or the `map` of one
    /// that is. Babeltrace 2 does the same with the original.
    pub(crate) LOST_FROM_TSDL = warning("lost-from-tsdl", "CTF 1.8.3 §4.1.5, §7.4")
        .reported_by("upgrade")
        .example(example_templates::STATEMENTS, r#"env { board = "rev-a"; «board|shield» = "rev-b"; };"#);
}

/// The frequency of a clock that has no `freq` attribute.
pub(crate) const DEFAULT_FREQUENCY: u64 = 1_000_000_000;

impl<'a> Resolver<'a, '_> {
    pub(super) fn block(&mut self, block: &Block<'a>) {
        match block.kind {
            BlockKind::Trace => self.trace(block),
            BlockKind::Env => self.environment(block),
            BlockKind::Clock => self.clock(block),
            BlockKind::Stream => self.stream(block),
            BlockKind::Event => self.event(block),
            BlockKind::Callsite => self.callsite(block),
        }
    }

    fn trace(&mut self, block: &Block<'a>) {
        if let Some(first) = &self.out.trace {
            let words = |span| Lexer::within(self.text, span).tokens().map(|(_, word)| word);
            let is_alike = words(first.span).eq(words(block.span));
            self.redefined("the trace", block.keyword, first.keyword, is_alike, Some(block.span));
            if !is_alike {
                // A block that is never closed takes in the declarations below it.
                self.note_skipped_text(block.span);
            }
            return;
        }
        let keys = ["major", "minor", "uuid", "byte_order"];
        let findings = self.reporter.count();
        let ([major, minor, uuid, byte_order], [packet_header]) =
            self.attributes("trace", &block.body, keys, ["packet.header"]);
        // After a finding, an attribute that seems to be absent may only be misspelt.
        let can_add = self.reporter.count() == findings;
        self.check_version(block.keyword, major, minor, can_add);
        let byte_order = self.read(byte_order, Essential, &TRACE_BYTE_ORDER);
        if matches!(byte_order, Setting::Absent) {
            let anchor = Some(minor.span().unwrap_or(block.keyword)).filter(|_| can_add);
            let finding = missing_attribute("trace", block.keyword, "byte_order = le");
            self.reporter.report(finding.fix_with(Unsafe, move |text, _| {
                attribute_insertion(text, anchor?, "byte_order = le;")
            }));
        }
        let (keyword, span, uuid) = (block.keyword, block.span, self.read_uuid(uuid));
        self.out.trace = Some(Trace { keyword, span, byte_order, uuid, packet_header });
    }

    fn check_version(&self, keyword: Span, major: Slot, minor: Slot, can_add: bool) {
        use Setting::{Absent, Given};
        let lacks = |key: &str, anchor: Span, attribute: &'static str| {
            Finding::new(&ODD_TRACE_VERSION, format!("this `trace` has no `{key}`"))
                .at(keyword)
                .fix_with(Safe, move |text, _| {
                    attribute_insertion(text, anchor, attribute).filter(|_| can_add)
                })
        };
        let finding = match [major, minor].map(|slot| self.read(slot, Cosmetic, &UNSIGNED)) {
            [Absent, _] => lacks("major", keyword, "major = 1;"),
            [_, Absent] => lacks("minor", major.span().unwrap_or(keyword), "minor = 8;"),
            [Given(major, first), Given(minor, second)] if (major, minor) != (1, 8) => {
                let message = format!("the version of CTF is given as {major}.{minor}");
                Finding::new(&ODD_TRACE_VERSION, message)
                    .at(if major == 1 { second } else { first })
                    .fix(Safe, [(first, "1"), (second, "8")])
            }
            _ => return,
        };
        self.reporter
            .report(finding.label("read as CTF 1.8").help("write `major = 1; minor = 8;`"));
    }

    pub(super) fn require_trace(&self) {
        if self.out.trace.is_none() && !self.out.has_gaps && !self.is_doubtful("trace") {
            const TRACE: &str = "trace { major = 1; minor = 8; byte_order = le; };";
            let help = format!("add `{TRACE}`, or join this file to the one that has it");
            let finding =
                Finding::new(&MISSING_TRACE, "there is no `trace` block").at(Span::default());
            self.reporter.report(finding.help(help).fix_with(Unsafe, |text, _| {
                let (first, _) = Lexer::new(text).tokens().next()?;
                Some(statement_insertion(text, first.span, TRACE))
            }));
        }
    }

    fn environment(&mut self, block: &Block<'a>) {
        let outer = self.names.open_scope();
        for statement in &block.body {
            match statement {
                Statement::Attribute(key, value) => self.environment_entry(key, value),
                Statement::Assignment(key, _) => {
                    let message = "an entry of `env` is a string or an integer, not a type";
                    let finding = Finding::new(&IGNORED_ATTRIBUTE_VALUE, message).at(key.span);
                    self.reporter.report(finding.label("ignored"));
                }
                Statement::Declaration(declaration) => self.declaration_outside_fields(declaration),
                Statement::Broken(_) => self.out.has_gaps = true,
                Statement::Block(_) | Statement::Field(..) => {}
            }
        }
        self.names.close_scope(outer);
    }

    fn environment_entry(&mut self, key: &Name<'a>, value: &Value) {
        let (value, environment) = (self.environment_value(value), &mut self.out.environment);
        let Some(position) = environment.position(&key.text) else {
            return environment.push(key.clone(), value);
        };
        let (first, earlier) = &environment.entries()[position];
        if self.converts && earlier.is_some() && *earlier != value {
            let name = quoted(&key.text);
            let message = format!("the earlier value of {name} is left out: the last one counts");
            let finding = Finding::new(&LOST_FROM_TSDL, message).at(key.span);
            let finding = finding.related(first.span, "first given here");
            self.reporter.report(finding.help("remove or rename one of them"));
        }
        *environment.value_mut(position) = value;
    }

    fn environment_value(&mut self, value: &Value) -> Option<EnvironmentValue> {
        if let ValueKind::Path(text) | ValueKind::String(text) | ValueKind::Character(text) =
            &value.kind
        {
            return Some(EnvironmentValue::String(text.to_string()));
        }
        self.out.has_gaps |= value.kind == ValueKind::Broken;
        let slot = Slot { key: "an entry of `env`", value: Some(value), is_in_doubt: false };
        // Readers keep `env` integers in an `i64`: Babeltrace wraps a larger one, others refuse it.
        let written = self.read(slot, Cosmetic, &EITHER_SIGN).value()?.get();
        let wrapped = written as i64;
        if self.converts && written != wrapped.into() {
            let message = format!(
                "{written} becomes {wrapped}: readers hold an entry of `env` in 64 signed bits"
            );
            let finding = Finding::new(&LOST_FROM_TSDL, message).at(value.span);
            self.reporter
                .report(finding.help("put it in double quotes, to keep it as text").quote(Unsafe));
        }
        Some(wrapped.into())
    }

    fn clock(&mut self, block: &Block<'a>) {
        let keys =
            ["name", "uuid", "description", "freq", "precision", "offset_s", "offset", "absolute"];
        let ([name, uuid, description, frequency, precision, seconds, cycles, absolute], []) =
            self.attributes("clock", &block.body, keys, []);
        let name_span = name.span().unwrap_or(block.keyword);
        let properties = [
            ("uid", uuid.span()),
            ("description", description.span()),
            ("frequency", frequency.span()),
            ("precision", precision.span()),
            ("offset-from-origin", seconds.span().or(cycles.span())),
            ("origin", absolute.span()),
        ];
        let name = self.read_text(name, Essential);
        let name = self.require(name, "clock", block.keyword, "name = monotonic");
        let frequency =
            self.read(frequency, Essential, &POSITIVE).value().unwrap_or(DEFAULT_FREQUENCY);
        let id = name.as_deref().unwrap_or_default();
        let mut class = ClockClass::new(id, frequency)
            .name(id)
            .precision(self.read(precision, Cosmetic, &UNSIGNED).value().unwrap_or(0))
            .offset_from_origin(self.clock_offset(seconds, cycles, frequency));
        class.uid = self.read_uuid(uuid).value().map(|uuid| uuid.to_string());
        let description = self.read_text(description, Cosmetic).value();
        class.description = description.filter(|it| !it.is_empty()).map(Into::into);
        let is_absolute = self.read(absolute, Cosmetic, &BOOLEAN).value().unwrap_or(false);
        class.origin = is_absolute.then_some(ClockOrigin::UnixEpoch);

        let Some(text) = name else { return self.out.has_gaps = true };
        if let Some((first, other)) = self.out.clocks.get(&text) {
            let what = format!("the clock {}", quoted(&text));
            return self.redefined(
                &what,
                name_span,
                first.span,
                other.class == class,
                Some(block.span),
            );
        }
        self.out.clocks.push(Name { text, span: name_span }, Clock { class, properties });
    }

    /// Normalises `offset_s` and `offset`, since CTF 2 requires `0 <= cycles < frequency`.
    fn clock_offset(&self, seconds: Slot, cycles: Slot, frequency: u64) -> ClockOffset {
        let span = seconds.span().or(cycles.span()).unwrap_or_default();
        let [seconds, cycles] = [seconds, cycles]
            .map(|slot| self.read(slot, Essential, &EITHER_SIGN).value().map_or(0, Integer::get));
        let total = seconds + cycles.div_euclid(frequency.into());
        let Some(seconds) = Integer::new(total) else {
            let message = format!(
                "`offset_s` and `offset` add up to {total} seconds, which is more than 64 bits hold"
            );
            self.reporter.report(Finding::new(&BAD_ATTRIBUTE_VALUE, message).at(span));
            return ClockOffset::default();
        };
        ClockOffset::new().seconds(seconds).cycles(cycles.rem_euclid(frequency.into()) as u64)
    }

    fn stream(&mut self, block: &Block<'a>) {
        let scopes = ["packet.context", "event.header", "event.context"];
        let ([id], [packet_context, event_header, event_context]) =
            self.attributes("stream", &block.body, ["id"], scopes);
        let (keyword, id) = (block.keyword, self.read(id, Essential, &UNSIGNED));
        self.out.streams.push(Stream { keyword, id, packet_context, event_header, event_context });
    }

    fn event(&mut self, block: &Block<'a>) {
        let keys = ["name", "id", "stream_id", "loglevel", "model.emf.uri"];
        let ([name, id, stream_id, log_level, emf_uri], [context, fields]) =
            self.attributes("event", &block.body, keys, ["context", "fields"]);
        let event = Event {
            keyword: block.keyword,
            name: self.read_text(name, Cosmetic).value(),
            id: self.read(id, Essential, &UNSIGNED),
            stream_id: self.read(stream_id, Essential, &UNSIGNED),
            log_level: self.read(log_level, Cosmetic, &SIGNED).value(),
            emf_uri: self.read_text(emf_uri, Cosmetic).value(),
            context,
            fields,
            properties: [
                ("name", name.span()),
                ("data-stream-class-id", stream_id.span()),
                ("attributes", log_level.span().or(emf_uri.span())),
            ],
        };
        self.out.events.push(event);
    }

    fn callsite(&mut self, block: &Block<'a>) {
        let keys = ["name", "func", "file", "line", "ip"];
        let ([name, func, file, line, ip], []) = self.attributes("callsite", &block.body, keys, []);
        let [name, func, file] = [name, func, file].map(|it| self.read_text(it, Cosmetic).value());
        let [line, ip] = [line, ip].map(|it| self.read(it, Cosmetic, &UNSIGNED).value());
        self.out.callsites.push(Callsite { name, func, file, line, ip });
    }
}

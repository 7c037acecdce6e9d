//! The file of a tracer in Rust.

mod syntax;

use self::syntax::{Rust, integer};
use crate::interface::{Definition, Named, Shape, Type};
use crate::names::{Names, camel_case, for_comment};
use crate::plan::{Event, Stream};
use crate::statements::{Pass, indented, passes};
use crate::syntax::Syntax;
use crate::{File, NOTICE};

const FIELDS: &str = include_str!("../../runtime/fields.rs");
const TRACER: &str = include_str!("../../runtime/tracer.rs");

/// A program seldom uses every event, and the two passes over a record each need only a part of it.
const ALLOWED: &str = "#[allow(dead_code, missing_docs, unreachable_pub, unused_assignments, unused_mut, unused_variables)]
#[allow(clippy::enum_variant_names, clippy::large_enum_variant, clippy::too_many_arguments, clippy::type_complexity)]
#[allow(clippy::assign_op_pattern, clippy::collapsible_if, clippy::collapsible_match, clippy::disallowed_names)]
#[allow(clippy::if_same_then_else, clippy::int_plus_one, clippy::needless_ifs, clippy::nonminimal_bool, clippy::upper_case_acronyms)]";

const DERIVED: &str = "#[derive(Clone, Copy, Debug, PartialEq)]";

/// Each stream has a module, unless it has no name.
pub(crate) fn file(
    prefix: &str,
    streams: &[(Option<String>, Stream)],
    metadata: Option<&str>,
) -> File {
    let mut text = format!("// {NOTICE}\n");
    for (name, stream) in streams {
        let opening = match name {
            Some(name) => format!("{ALLOWED}\npub mod {name}"),
            None => format!(
                "#[allow(unused_imports, unreachable_pub)]\npub use self::{prefix}_tracer::*;\n\n{ALLOWED}\nmod {prefix}_tracer"
            ),
        };
        text += &format!("\n{opening} {{\n{}}}\n", indented(1, module(stream).lines()));
    }
    if let Some(metadata) = metadata {
        let escaped = |line: &str| line.as_bytes().escape_ascii().to_string();
        // A backslash at the end of a line passes over the spaces that follow too.
        let lines = metadata
            .split_inclusive('\n')
            .map(escaped)
            .map(|it| it.strip_prefix(' ').map_or(it.clone(), |rest| format!("\\x20{rest}")));
        text += "\n/// The content of the trace's file `metadata`.\n#[allow(dead_code, unreachable_pub)]\n";
        text += &format!(
            "pub const METADATA: &[u8] = b\"\\\n    {}\";\n",
            Vec::from_iter(lines).join("\\\n    ")
        );
    }
    File { name: format!("{prefix}.rs"), text }
}

fn module(stream: &Stream) -> String {
    let rust = Rust(&stream.definitions);
    let mut constants = Names::without(
        "packet_start_size has_packets begin_time_mask largest_packet largest_alignment most_bits metadata",
    );
    let mut constant = |owner: &str, own: &str| {
        constants.unique_whole(&format!("{owner}_{own}")).to_ascii_uppercase()
    };
    let (mut text, mut methods) = (String::new(), constructor(stream));
    for event in &stream.events {
        let passes = passes(
            &rust,
            &stream.definitions,
            &event.record,
            "",
            stream.grain,
            "return self.drop_event();",
        );
        text += &format!("pub const {}: u64 = {};\n", constant(&event.identifier, "id"), event.id);
        let size = constant(&event.identifier, "max_size");
        text.extend(
            passes[0]
                .most_bits
                .map(|bits| format!("pub const {size}: usize = {};\n", stream.room_for(bits))),
        );
        methods += &method(&rust, event, &passes);
    }
    text.extend(stream.definitions.all.iter().map(|it| define(&rust, it, &mut constant)));
    let fields = &stream.packet.parameters;
    let lifetime =
        if fields.iter().any(|(_, ty)| stream.definitions.borrows(ty)) { "<'a>" } else { "" };
    text += &match fields.is_empty() {
        true => "\ntype Packet<'a> = ();\n".to_owned(),
        false => format!(
            "\n/// The members of the packet header and context that are yours to give.{}\ntype Packet<'a> = PacketFields{lifetime};\n",
            structure(&rust, &format!("PacketFields{lifetime}"), fields)
        ),
    };
    let packet = passes(
        &rust,
        &stream.definitions,
        &stream.packet,
        rust.packet(),
        1 << 32,
        "return usize::MAX;",
    );
    text.extend(
        packet[0]
            .most_bits
            .map(|bits| format!("\npub const PACKET_START_SIZE: usize = {};\n", bits.div_ceil(8))),
    );
    methods += &start_packet(&packet);
    let methods = indented(1, methods.lines());
    format!(
        "{text}\nimpl<'a, P: Platform> Tracer<'a, P> {{\n{methods}}}\n\n{TRACER}\n{}\n{FIELDS}",
        settings(stream)
    )
}

fn define(
    rust: &Rust,
    definition: &Definition,
    constant: &mut impl FnMut(&str, &str) -> String,
) -> String {
    let name = camel_case(&definition.name) + if definition.borrows { "<'a>" } else { "" };
    match &definition.shape {
        Shape::Structure(members) => structure(rust, &name, members),
        Shape::Choice(options) => {
            let variants = options.iter().map(|(option, ty)| match ty {
                Type::Nothing => format!("{},", camel_case(option)),
                _ => format!("{}({}),", camel_case(option), rust.name(ty, Some("'a"))),
            });
            format!("\n{DERIVED}\npub enum {name} {{\n{}}}\n", indented(1, variants))
        }
        Shape::Flags(ty, flags) => {
            let each = flags.iter().map(|(flag, mask)| {
                format!(
                    "pub const {}: {} = {mask:#x};\n",
                    constant(&definition.name, flag),
                    integer(*ty)
                )
            });
            ["\n".to_owned()].into_iter().chain(each).collect()
        }
        Shape::Labels(ty, labels) => {
            let (ty, variants) =
                (integer(*ty), indented(1, labels.iter().map(|(it, _)| camel_case(it) + ",")));
            let arms = indented(
                3,
                labels.iter().map(|(it, value)| format!("Self::{} => {value},", camel_case(it))),
            );
            format!(
                "
{DERIVED}
pub enum {name} {{
{variants}    /// Any value, with a label or not.
    Other({ty}),
}}

impl {name} {{
    /// The number that is written. For a label of several values, it is the first.
    pub const fn value(self) -> {ty} {{
        match self {{
{arms}            Self::Other(value) => value,
        }}
    }}
}}
"
            )
        }
    }
}

fn structure(rust: &Rust, name: &str, members: &[Named]) -> String {
    let fields =
        members.iter().map(|(name, ty)| format!("pub {name}: {},", rust.name(ty, Some("'a"))));
    format!("\n{DERIVED}\npub struct {name} {{\n{}}}\n", indented(1, fields))
}

fn settings(stream: &Stream) -> String {
    let Stream { has_packets, begin_time_mask, largest_packet, largest_alignment, .. } = stream;
    format!(
        "const HAS_PACKETS: bool = {has_packets};
const BEGIN_TIME_MASK: u64 = {begin_time_mask:#x};
const LARGEST_PACKET: usize = {largest_packet};
const LARGEST_ALIGNMENT: usize = {largest_alignment};
"
    )
}

fn constructor(stream: &Stream) -> String {
    let (parameter, packet) = if stream.packet.parameters.is_empty() {
        ("", "()")
    } else {
        (", packet: Packet<'a>", "packet")
    };

    format!(
        "/// A tracer whose `buffer` has room for at least the start of a packet and the largest event.
#[inline]
pub fn new(buffer: &'a mut [u8], platform: P{parameter}) -> Self {{
    Self::start(buffer, platform, {packet})
}}
"
    )
}

fn start_packet([measure, write]: &[Pass; 2]) -> String {
    let (end, written) = (&measure.end, &write.end);
    let (measure, write) = (indented(1, &measure.lines), indented(1, &write.lines));
    format!(
        "
/// Returns where the packet header and context end. It writes them if it is asked to, and they fit.
#[inline]
fn start_packet(&mut self, now: u64, writes: bool) -> usize {{
    let mut at = 0;
{measure}    if !writes || {end} > self.capacity {{
        return {end};
    }}
    let out = &mut *self.buffer;
    at = 0;
{write}    {written}
}}
"
    )
}

fn method(rust: &Rust, event: &Event, [measure, write]: &[Pass; 2]) -> String {
    let name =
        event.name.as_deref().map_or("with no name".into(), |it| format!("`{}`", for_comment(it)));
    let parameters = event
        .record
        .parameters
        .iter()
        .map(|(name, ty)| format!(", {name}: {}", rust.name(ty, None)));
    let (identifier, parameters) = (&event.identifier, parameters.collect::<String>());
    let (end, written) = (&measure.end, &write.end);
    // A reader could not tell that a record of no bits is there.
    let is_something = if event.record.node.takes_room() {
        String::new()
    } else {
        format!(" && {end} != self.at")
    };
    let again = indented(3, (!measure.lines.is_empty()).then_some("at = self.at;"));
    let (measure, write) = (indented(2, &measure.lines), indented(3, &write.lines));
    format!(
        "
/// Writes the event {name}.
#[inline]
pub fn trace_{identifier}(&mut self{parameters}) -> bool {{
    let now = self.enter();
    loop {{
        let mut at = self.at;
{measure}        if {end} <= self.limit{is_something} {{
            let out = &mut *self.buffer;
{again}{write}            return self.end_event({written}, now);
        }}
        if !self.make_room(now) {{
            return self.drop_event();
        }}
    }}
}}
"
    )
}

//! The files of a tracer in C.

mod assertions;
mod syntax;

use std::collections::HashSet;

pub(crate) use self::assertions::assertions;
use self::syntax::C;
use crate::interface::{Definition, Named, Shape, Type};
use crate::names::{Names, for_comment};
use crate::plan::{Event, Stream};
use crate::statements::{Pass, indented, passes};
use crate::syntax::Syntax;
use crate::{File, NOTICE};

const FIELDS: &str = include_str!("../../runtime/fields.c");
const TRACER: &str = include_str!("../../runtime/tracer.c");
const TRACER_HEADER: &str = include_str!("../../runtime/tracer.h");

const INCLUDES: &str = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n";

/// Hands out the names of macros and enumerators.
struct Constants<'a> {
    prefix: &'a str,
    names: Names,
}

impl<'a> Constants<'a> {
    fn new(prefix: &'a str) -> Self {
        Self {
            prefix,
            names: Names::without("packet_start_size h metadata_h assertions_h metadata_size"),
        }
    }

    fn name(&mut self, owner: &str, own: &str) -> String {
        format!("{}_{}", self.prefix, self.names.unique_whole(&format!("{owner}_{own}")))
            .to_ascii_uppercase()
    }
}

pub(crate) fn files(prefix: &str, stream: &Stream) -> [File; 2] {
    let mut constants = Constants::new(prefix);
    let mut c = C { prefix, definitions: &stream.definitions, options: Default::default() };
    let ids = Vec::from_iter(
        stream
            .events
            .iter()
            .map(|it| ["id", "max_size"].map(|own| constants.name(&it.identifier, own))),
    );
    let mut declarations = format!("{INCLUDES}\n");
    for definition in &stream.definitions.all {
        declarations += &define(&mut c, &mut constants, definition);
    }
    declarations += "/* The members of the packet header and context that are yours to give. */\n";
    declarations += &structure(&c, &format!("{prefix}_packet_fields"), &stream.packet.parameters);
    let packet =
        passes(&c, &stream.definitions, &stream.packet, c.packet(), 1 << 32, "return UINT32_MAX;");
    declarations.extend(packet[0].most_bits.map(|bits| {
        format!(
            "#define {}_PACKET_START_SIZE {}\n\n",
            prefix.to_ascii_uppercase(),
            bits.div_ceil(8)
        )
    }));
    declarations += &prefixed(TRACER_HEADER, prefix);

    let mut source =
        format!("/* {NOTICE} */\n\n#include \"{prefix}.h\"\n\n#include <string.h>\n\n");
    source += &format!(
        "{}\n{FIELDS}\n{}\n{}",
        settings(&c, stream),
        start_packet(&c, &packet),
        prefixed(TRACER, prefix)
    );
    for (event, [id, size]) in stream.events.iter().zip(ids) {
        let passes = passes(
            &c,
            &stream.definitions,
            &event.record,
            "",
            stream.grain,
            "return drop_event(tracer);",
        );
        let given = event.record.parameters.iter().flat_map(|it| c.declare(it));
        let signature = signature(
            &format!("bool {prefix}_trace_{}", event.identifier),
            [format!("struct {prefix}_tracer *tracer")].into_iter().chain(given).collect(),
        );
        let name = event
            .name
            .as_deref()
            .map_or("with no name".into(), |it| format!("\"{}\"", for_comment(it)));
        declarations +=
            &format!("\n/* The event {name}. */\n#define {id} {}\n", c.literal(event.id));
        declarations.extend(
            passes[0].most_bits.map(|bits| format!("#define {size} {}\n", stream.room_for(bits))),
        );
        declarations += &format!("{signature};\n");
        source += &format!("\n{signature}\n{}", body(event, &passes));
    }
    [header(prefix, &declarations), File { name: format!("{prefix}.c"), text: source }]
}

/// The metadata as an array.
pub(crate) fn metadata(prefix: &str, text: &str) -> [File; 2] {
    let (name, size) =
        (format!("{prefix}_metadata"), format!("{}_METADATA_SIZE", prefix.to_ascii_uppercase()));
    let declarations = format!(
        "#include <stdint.h>\n\n/* The content of the trace's file `metadata`. */\n#define {size} {}\nextern const uint8_t {name}[{size}];\n",
        text.len()
    );
    // C99 promises no string longer than 4095 characters.
    let rows = text
        .as_bytes()
        .chunks(16)
        .map(|row| Vec::from_iter(row.iter().map(|it| format!("{it:#04x},"))).join(" "));
    let source = format!(
        "/* {NOTICE} */\n\n#include \"{name}.h\"\n\nconst uint8_t {name}[{size}] = {{\n{}}};\n",
        indented(1, rows)
    );
    [header(&name, &declarations), File { name: format!("{name}.c"), text: source }]
}

/// `declarations` starts with its includes, and an empty line.
fn header(name: &str, declarations: &str) -> File {
    let guard = format!("{}_H", name.to_ascii_uppercase());
    let (includes, rest) = declarations.split_once("\n\n").unwrap_or_default();
    let [opening, closing] =
        ["extern \"C\" {", "}"].map(|it| format!("#ifdef __cplusplus\n{it}\n#endif"));
    let text = format!(
        "/* {NOTICE} */\n\n#ifndef {guard}\n#define {guard}\n\n{includes}\n\n{opening}\n\n{rest}\n{closing}\n\n#endif\n"
    );
    File { name: format!("{name}.h"), text }
}

fn prefixed(runtime: &str, prefix: &str) -> String {
    runtime.replace("ctf_", &format!("{prefix}_"))
}

fn define(
    c: &mut C,
    constants: &mut Constants,
    Definition { name, shape, .. }: &Definition,
) -> String {
    let tag = format!("{}_{name}", c.prefix);
    match shape {
        Shape::Structure(members) => structure(c, &tag, members),
        Shape::Labels(_, values) | Shape::Flags(_, values) => {
            let each = values.iter().map(|(label, value)| {
                let literal = match *value {
                    // The least 64-bit number has no literal of its own.
                    ..-0x7fff => format!("(INT64_C({}) - 1)", value + 1),
                    -0x7fff..0 => format!("({value})"),
                    _ => c.literal(*value as u64),
                };
                format!("#define {} {literal}\n", constants.name(name, label))
            });
            each.chain(["\n".to_owned()]).collect()
        }
        Shape::Choice(options) => {
            let mut enumerators = Vec::new();
            for (option, _) in options {
                enumerators.push(constants.name(name, option));
                c.options
                    .extend(enumerators.last().map(|it| (format!("{name}.{option}"), it.clone())));
            }
            let values =
                options.iter().filter(|(_, ty)| *ty != Type::Nothing).flat_map(|it| c.declare(it));
            let values = indented(2, values.map(|it| it + ";"));
            let union = if values.is_empty() {
                values
            } else {
                format!("    union {{\n{values}    }} value;\n")
            };
            let enumerators = indented(1, enumerators.join(",\n").lines());
            format!(
                "enum {{\n{enumerators}}};\n\nstruct {tag} {{\n    /* One of the constants above. */\n    int option;\n{union}}};\n\n"
            )
        }
    }
}

fn structure(c: &C, tag: &str, members: &[Named]) -> String {
    let declarations = members.iter().flat_map(|it| c.declare(it));
    let declarations = declarations.chain(members.is_empty().then(|| "char none".to_owned()));
    format!("struct {tag} {{\n{}}};\n\n", indented(1, declarations.map(|it| it + ";")))
}

fn signature(start: &str, parameters: Vec<String>) -> String {
    const LONGEST_LINE: usize = 100;
    let line = format!("{start}({})", parameters.join(", "));
    if line.len() <= LONGEST_LINE {
        line
    } else {
        format!("{start}(\n    {})", parameters.join(",\n    "))
    }
}

fn settings(c: &C, stream: &Stream) -> String {
    let settings = [
        ("HAS_PACKETS", stream.has_packets.to_string()),
        ("HAS_CLOCK", stream.has_clock.to_string()),
        ("HAS_HEADER_FORMS", stream.has_header_forms.to_string()),
        ("BEGIN_TIME_MASK", c.literal(stream.begin_time_mask)),
        ("LARGEST_PACKET", format!("UINT32_C({})", stream.largest_packet)),
        ("LARGEST_ALIGNMENT", format!("UINT32_C({})", stream.largest_alignment)),
    ];
    settings.map(|(name, value)| format!("#define {name} {value}\n")).concat()
}

fn start_packet(c: &C, [measure, write]: &[Pass; 2]) -> String {
    let (prefix, out) = (c.prefix, out(1, write));
    let (end, written) = (&measure.end, &write.end);
    let (measure, write) = (indented(1, &measure.lines), indented(1, &write.lines));
    format!(
        "/* Returns where the packet header and context end. It writes them if it is asked to, and they fit. */
static uint32_t start_packet(struct {prefix}_tracer *tracer, uint64_t now, bool writes)
{{
{out}    uint32_t at = 0;
    (void)now;
{measure}    if (!writes || {end} > tracer->capacity)
        return {end};
    at = 0;
{write}    return {written};
}}
"
    )
}

/// The declaration of `out`, if the pass uses that.
fn out(level: usize, write: &Pass) -> String {
    let is_used = write.lines.iter().any(|it| it.trim_start().starts_with("put_"));
    indented(level, is_used.then_some("uint8_t *const out = tracer->setup.buffer;"))
}

fn body(event: &Event, [measure, write]: &[Pass; 2]) -> String {
    let (end, written, out) = (&measure.end, &write.end, out(3, write));
    // A reader could not tell that a record of no bits is there.
    let is_something = if event.record.node.takes_room() {
        String::new()
    } else {
        format!(" && {end} != tracer->at")
    };
    let last_arguments: HashSet<_> = write
        .lines
        .iter()
        .filter_map(|it| Some(it.strip_suffix("_length);")?.rsplit_once(", ")?.1))
        .collect();
    let texts = event
        .record
        .parameters
        .iter()
        .filter(|(name, ty)| *ty == Type::Text && last_arguments.contains(&**name));
    let lengths = indented(
        1,
        texts.map(|(name, _)| format!("const size_t {name}_length = c_string_length({name});")),
    );
    let again = indented(3, (!measure.lines.is_empty()).then_some("at = tracer->at;"));
    let (measure, write) = (indented(2, &measure.lines), indented(3, &write.lines));
    format!(
        "{{
{lengths}    const uint64_t now = enter(tracer);
    do {{
        uint32_t at = tracer->at;
{measure}        if ({end} <= tracer->limit{is_something}) {{
{out}{again}{write}            return end_event(tracer, {written}, now);
        }}
    }} while (make_room(tracer, now));
    return drop_event(tracer);
}}
"
    )
}

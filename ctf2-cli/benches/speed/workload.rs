//! Seeded metadata and data in the manner of LTTng's kernel tracer: many classes, each spelt out in
//! full; a data stream for each CPU; compact and extended headers; a clock that gives dates.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use fastrand::Rng;

pub(crate) const CLASSES_IN_DATA: u32 = 100;
const EVENTS_IN_PACKET: u64 = 5_000;
const PACKET_START_BYTES: usize = 4 + 4 * 8 + 4;
/// The ID in a compact header that says that the extended one follows.
const EXTENDED: u32 = 31;

const PROLOGUE: &str = "/* CTF 1.8 */
typealias integer { size = 32; } := u32;
typealias integer { size = 64; } := u64;
trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };
clock { name = monotonic; offset_s = 1700000000; absolute = true; };
typealias integer { size = 64; map = clock.monotonic.value; } := time;
stream {
    packet.context := struct {
        u64 packet_size; u64 content_size; time timestamp_begin; time timestamp_end; u32 cpu_id;
    };
    event.header := struct {
        enum : integer { size = 5; } { compact = 0 ... 30, extended = 31 } id;
        variant <id> {
            struct { integer { size = 27; map = clock.monotonic.value; } timestamp; } compact;
            struct { u32 id; time timestamp; } extended;
        } v;
    } align(8);
};
";

/// Whether event classes share the names of their fields, as system calls share `fd` and `ret`.
#[derive(Clone, Copy)]
pub(crate) enum Names {
    Recurring,
    Distinct,
}

#[derive(Clone, Copy)]
enum Field {
    Integer { bytes: usize, is_signed: bool },
    Address,
    Path,
    Command,
    Sequence,
    Enumeration,
}

fn fields(class: u32) -> Vec<Field> {
    let mut rng = Rng::with_seed(class.into());
    let count = rng.usize(2..=10);
    let field = |_| match rng.u8(..16) {
        0 => Field::Path,
        1 => Field::Command,
        2 => Field::Sequence,
        3 => Field::Enumeration,
        4 | 5 => Field::Address,
        _ => Field::Integer { bytes: 1 << rng.u8(..4), is_signed: rng.bool() },
    };
    (0..count).map(field).collect()
}

pub(crate) fn write_metadata(file: File, classes: u32, names: Names) -> io::Result<()> {
    let integer = |bytes: usize, is_signed: bool, encoding: &str| {
        format!(
            "integer {{ size = {}; align = 8; signed = {is_signed}; encoding = {encoding}; }}",
            bytes * 8
        )
    };
    let unsigned = |bytes| integer(bytes, false, "none");
    let mut out = BufWriter::new(file);
    out.write_all(PROLOGUE.as_bytes())?;
    for class in 0..classes {
        writeln!(
            out,
            "event {{\n\tname = \"probe_{class}\";\n\tid = {class};\n\tfields := struct {{"
        )?;
        for (index, field) in fields(class).into_iter().enumerate() {
            let index = match names {
                Names::Recurring => index.to_string(),
                Names::Distinct => format!("{class}_{index}"),
            };
            let declaration = match field {
                Field::Integer { bytes, is_signed } => {
                    format!("{} _arg{index}", integer(bytes, is_signed, "none"))
                }
                Field::Address => {
                    format!("integer {{ size = 64; align = 8; base = 16; }} _address{index}")
                }
                Field::Path => format!("string _path{index}"),
                Field::Command => format!("{} _command{index}[16]", integer(1, false, "UTF8")),
                Field::Sequence => format!(
                    "{} _count{index}; {} _items{index}[_count{index}]",
                    unsigned(1),
                    unsigned(4)
                ),
                Field::Enumeration => format!(
                    "enum : {} {{ RUNNING, SLEEPING, WAITING, STOPPED, DEAD }} _state{index}",
                    unsigned(1)
                ),
            };
            writeln!(out, "\t\t{declaration};")?;
        }
        writeln!(out, "\t}};\n}};")?;
    }
    out.flush()
}

pub(crate) fn write_stream(mut file: File, cpu: u32, packets: u32) -> io::Result<()> {
    let classes: Vec<_> = (0..CLASSES_IN_DATA).map(fields).collect();
    let (mut rng, mut time, mut records) = (Rng::with_seed(cpu.into()), 0_u64, Vec::new());
    for _ in 0..packets {
        let begin = time;
        records.clear();
        for _ in 0..EVENTS_IN_PACKET {
            let class = rng.u32(..CLASSES_IN_DATA);
            time += rng.u64(1..10_000);
            if class < EXTENDED {
                records.extend((class | (time as u32) << 5).to_le_bytes());
            } else {
                records.push(EXTENDED as u8);
                records.extend(class.to_le_bytes().into_iter().chain(time.to_le_bytes()));
            }
            classes[class as usize]
                .iter()
                .for_each(|field| write_value(&mut records, *field, &mut rng));
        }
        let bits = (PACKET_START_BYTES + records.len()) as u64 * 8;
        file.write_all(&0xC1FC_1FC1_u32.to_le_bytes())?;
        file.write_all([bits, bits, begin, time].map(u64::to_le_bytes).as_flattened())?;
        file.write_all(&cpu.to_le_bytes())?;
        file.write_all(&records)?;
    }
    Ok(())
}

fn write_value(records: &mut Vec<u8>, field: Field, rng: &mut Rng) {
    match field {
        Field::Integer { bytes, .. } => records.extend(&rng.u64(..).to_le_bytes()[..bytes]),
        Field::Address => records.extend(rng.u64(0x7f00_0000_0000..1 << 47).to_le_bytes()),
        Field::Path => records.extend(format!("/proc/{}/stat\0", rng.u16(..)).bytes()),
        Field::Command => records.extend(b"systemd-udevd\0\0\0"),
        Field::Sequence => {
            let count = rng.u8(..6);
            records.push(count);
            records.extend((0..count * 4).map(|_| rng.u8(..)));
        }
        Field::Enumeration => records.push(rng.u8(..5)),
    }
}

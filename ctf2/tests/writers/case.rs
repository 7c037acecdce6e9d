//! A random data stream class, with the calls that a driver makes to its tracer.

use ctf2::data::Value;
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::class::{Bits, Class, Maker, Member, structure, with};
use crate::sample::{Sampler, initializers};

const EVENT_CLASSES: usize = 12;
const CALLS: usize = 36;

pub(crate) struct Case {
    pub(crate) metadata: String,
    pub(crate) has_packets: bool,
    pub(crate) calls: Vec<Call>,
    /// What the caller gives of the packet context.
    pub(crate) packet: Vec<(ctf2::resolved::Name, Value)>,
    /// The drivers' sources.
    pub(crate) c: String,
    pub(crate) rust: String,
}

pub(crate) struct Call {
    pub(crate) name: String,
    pub(crate) time: u64,
    /// The common context, the specific context and the payload.
    pub(crate) scopes: [Option<Value>; 3],
    pub(crate) is_spoiled: bool,
}

impl Case {
    /// The three lowest bits of `shape` choose packets, the form of the header and the byte order.
    pub(crate) fn new(seed: u64, shape: u64) -> Self {
        let [has_packets, has_forms, is_big] = [1, 2, 4].map(|bit| shape & bit != 0);
        let mut rng = Rng::with_seed(seed << 8 | shape);
        let mut maker = Maker { rng: &mut rng, is_big, names: 0 };
        let packet = (has_packets && maker.rng.bool()).then(|| maker.structure(0));
        let common = maker.rng.bool().then(|| maker.structure(0));
        let events = Vec::from_iter((0..EVENT_CLASSES).map(|index| {
            let specific = (index % 5 == 1).then(|| maker.structure(0));
            let mut payload = (index > 0 || !has_packets).then(|| maker.structure(2));
            if let (Some(Class::Structure { members, .. }), false) = (&mut payload, has_packets) {
                // With no packets, nothing would tell the padding of a last byte from a record.
                let class = Class::BitArray { bits: plain(&maker, 8, 8), has_flags: false };
                members.push(Member { name: "mark".into(), class, key: None });
            }
            (format!("e{index}"), specific, payload)
        }));

        let mut stream = json!({"type": "data-stream-class", "default-clock-class-id": "clock"});
        stream["event-record-header-field-class"] = header(&mut maker, has_forms);
        if has_packets {
            let mut context = packet_context(&mut maker);
            if let Some(packet) = &packet {
                let own = packet.json(None)["member-classes"].as_array().unwrap().clone();
                context["member-classes"].as_array_mut().unwrap().extend(own);
            }
            stream["packet-context-field-class"] = context;
        }
        if let Some(common) = &common {
            stream["event-record-common-context-field-class"] = common.json(None);
        }
        let uuid = Vec::from_iter((0..16).map(|_| maker.rng.u8(..)));
        let mut fragments = vec![json!({"type": "preamble", "version": 2, "uuid": uuid})];
        if maker.rng.bool() {
            let uuid = json!({"type": "static-length-blob", "length": 16, "roles": ["metadata-stream-uuid"]});
            let magic = filled(plain(&maker, 32, 8), "packet-magic-number");
            let header = structure([("magic", magic), ("uuid", uuid)]);
            fragments.push(json!({"type": "trace-class", "packet-header-field-class": header}));
        }
        fragments.extend([
            json!({"type": "clock-class", "id": "clock", "frequency": 1_000_000_000}),
            stream,
        ]);
        for (index, (name, specific, payload)) in events.iter().enumerate() {
            // The last IDs do not fit the short form of the header.
            let mut event =
                json!({"type": "event-record-class", "id": 3 * index + 1, "name": name});
            for (scope, class) in [("specific-context", specific), ("payload", payload)] {
                if let Some(class) = class {
                    event[format!("{scope}-field-class")] = class.json(None);
                }
            }
            fragments.push(event);
        }

        let (mut c_packet, mut rust_packet, mut packet_values) =
            ("{0}".to_owned(), String::new(), Vec::new());
        if let Some(packet) = &packet {
            let mut sampler = Sampler { rng: &mut rng, owner: "packet", is_spoiled: false };
            let (arguments, Value::Structure(values)) = sampler.members(packet) else {
                unreachable!()
            };
            let (c, rust) = initializers(&arguments);
            (c_packet, rust_packet, packet_values) = (c, format!(", PacketFields {rust}"), values);
        }
        let (mut calls, mut c, mut rust, mut time) = (Vec::new(), String::new(), String::new(), 0);
        for index in 0..CALLS {
            let (name, specific, payload) =
                &events[if index < EVENT_CLASSES { index } else { rng.usize(..EVENT_CLASSES) }];
            time += [0, 1, 1000, (1 << 27) - 1, 1 << 27, rng.u64(..1 << 27), rng.u64(..1 << 40)]
                [rng.usize(..7)];
            let (mut in_c, mut in_rust, mut is_spoiled) =
                (vec!["tracer".to_owned()], Vec::new(), false);
            let scopes =
                [("event", &common), (name, specific), (name, payload)].map(|(owner, class)| {
                    let mut sampler = Sampler { rng: &mut rng, owner, is_spoiled: false };
                    let (arguments, value) = sampler.members(class.as_ref()?);
                    is_spoiled |= sampler.is_spoiled;
                    for (_, sample) in arguments {
                        in_c.push(sample.c);
                        in_rust.push(sample.rust);
                    }
                    Some(value)
                });
            c += &format!("    now = {time}; note(ctf_trace_{name}({}));\n", in_c.join(", "));
            rust += &format!(
                "    tracer.platform.now = {time}; note(tracer.trace_{name}({}));\n",
                in_rust.join(", ")
            );
            if rng.u8(..12) == 0 {
                c += "    ctf_flush(tracer);\n";
                rust += "    tracer.flush();\n";
            }
            calls.push(Call { name: name.clone(), time, scopes, is_spoiled });
        }
        Self {
            metadata: Vec::from_iter(fragments.iter().map(|it| format!("\x1e{it:#}\n"))).concat(),
            has_packets,
            calls,
            packet: packet_values,
            c: include_str!("driver.c.in").replace("@PACKET@", &c_packet).replace("@CALLS@\n", &c),
            rust: include_str!("driver.rs.in")
                .replace("@PACKET@", &rust_packet)
                .replace("@CALLS@\n", &rust),
        }
    }
}

fn plain(maker: &Maker, length: u32, alignment: u32) -> Bits {
    Bits { length, alignment, is_big: maker.is_big, is_mirrored: false }
}

pub(crate) fn filled(bits: Bits, role: &str) -> Json {
    with(bits.json("unsigned-integer"), "roles", json!([role]))
}

fn header(maker: &mut Maker, has_forms: bool) -> Json {
    const ID: &str = "event-record-class-id";
    const TIME: &str = "default-clock-timestamp";
    let alignment = if maker.rng.bool() { 1 } else { 8 };
    if !has_forms {
        let (id, time) = (maker.rng.u32(6..=16), maker.rng.u32(48..=64));
        let id = filled(plain(maker, id, alignment), ID);
        return structure([("id", id), ("time", filled(maker.bits(time), TIME))]);
    }
    let compact = structure([("time", filled(plain(maker, 27, 1), TIME))]);
    let extended = structure([
        ("id", filled(plain(maker, 32, 8), ID)),
        ("time", filled(plain(maker, 64, 8), TIME)),
    ]);
    let forms = json!({
        "type": "variant",
        "selector-field-location": {"path": ["id"]},
        "options": [
            {"name": "compact", "selector-field-ranges": [[0, 30]], "field-class": compact},
            {"name": "extended", "selector-field-ranges": [[31, 31]], "field-class": extended},
        ],
    });
    structure([("id", filled(plain(maker, 5, alignment), ID)), ("v", forms)])
}

fn packet_context(maker: &mut Maker) -> Json {
    let members = [
        ("packet-total-length", 16),
        ("packet-content-length", 16),
        ("default-clock-timestamp", 64),
        ("packet-end-default-clock-timestamp", 64),
        ("discarded-event-record-counter-snapshot", 8),
        ("packet-sequence-number", 8),
    ];
    structure(members.map(|(role, least)| {
        let length = maker.rng.u32(least..=(2 * least).min(64));
        (role, filled(maker.bits(length), role))
    }))
}

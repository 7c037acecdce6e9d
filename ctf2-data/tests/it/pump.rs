//! Traces with packets in the manner of LTTng.

use ctf2_data::Trace;

use crate::support::{try_load, tsdl};

pub(crate) fn metadata() -> String {
    tsdl(
        r#"uuid = "00000000-0000-0000-0000-000000000001"; packet.header := struct { u32 magic; u8 stream_instance_id; };"#,
        r#"env { hostname = "secret"; };
         stream {
             packet.context := struct {
                 t64 timestamp_begin; t64 timestamp_end; u16 content_size; u16 packet_size;
                 u8 packet_seq_num; u8 events_discarded; u8 cpu_id;
             };
             event.header := struct { u8 id; t16 timestamp; };
         };
         event { name = pump; id = 1; fields := struct { u8 n; u8 rpm[n]; string who; }; };
         event { name = valve; id = 2; };"#,
    )
}

#[derive(Clone)]
pub(crate) struct Packet {
    pub(crate) cpu: u8,
    pub(crate) number: u8,
    pub(crate) discarded: u8,
    pub(crate) begin: u64,
    pub(crate) end: u64,
    /// A `pump` event for each odd time, and a `valve` for each even one.
    pub(crate) times: Vec<u64>,
}

impl Packet {
    pub(crate) const SIZE: usize = 64;

    /// The packet of this number, which has three events in its own thousand cycles.
    pub(crate) fn new(number: u8) -> Self {
        let begin = 1000 * u64::from(number);
        let times = vec![begin + 11, begin + 20, begin + 31];
        Self { cpu: 0, number, discarded: 0, begin, end: begin + 900, times }
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let record = |&time: &u64| {
            let (id, payload) =
                if time % 2 == 1 { (1, &b"\x01\x09ann\0"[..]) } else { (2, &b""[..]) };
            [&[id], &(time as u16).to_le_bytes()[..], payload].concat()
        };
        let records = Vec::from_iter(self.times.iter().flat_map(record));
        let lengths = [28 + records.len(), Self::SIZE].map(|it| (8 * it as u16).to_le_bytes());
        let times = [self.begin, self.end].map(u64::to_le_bytes);
        let counters = [self.number, self.discarded, self.cpu];
        let mut bytes = [
            &0xc1fc_1fc1_u32.to_le_bytes()[..],
            &[self.cpu],
            &times.concat(),
            &lengths.concat(),
            &counters,
            &records,
        ]
        .concat();
        bytes.resize(Self::SIZE, 0);
        bytes
    }
}

pub(crate) fn file(packets: impl IntoIterator<Item = Packet>) -> Vec<u8> {
    packets.into_iter().flat_map(|it| it.bytes()).collect()
}

/// A trace with one file of these packets.
pub(crate) fn chunk(name: &str, packets: impl IntoIterator<Item = Packet>) -> Trace {
    Trace::in_memory(try_load(&metadata()).unwrap(), [("ch", file(packets))]).with_name(name)
}

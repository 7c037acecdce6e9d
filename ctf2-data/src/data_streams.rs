//! Groups the packets of a trace's files into data streams.

use ctf2_model::Role;
use foldhash::HashMap;

use crate::file::{DataFile, Part, Run};
use crate::reader::{Continuity, Item, Reader};
use crate::{Error, Trace};

/// The parts of files that hold one data stream, in time order.
pub(crate) struct DataStream<'t> {
    pub(crate) parts: Vec<Part<'t>>,
    /// Whether a part cannot be read without those before it.
    pub(crate) clock_runs_on: bool,
}

impl Trace {
    /// Parts are one data stream when their first packets give the same class and stream ID.
    pub(crate) fn data_streams(&self) -> Result<Vec<DataStream<'_>>, Error> {
        let (mut groups, mut known) = (Vec::<(Vec<_>, bool)>::new(), HashMap::default());
        let parts: Result<Vec<_>, _> = self.files.iter().map(|file| self.parts(file)).collect();
        for part in parts?.into_iter().flatten() {
            let mut reader = self.packet_reader(&part);
            let packet = reader.read_packet()?.ok();
            let key = packet.map(|it| it.stream.class.id).zip(reader.role(Role::DataStreamId));
            let index = key.map_or(groups.len(), |key| *known.entry(key).or_insert(groups.len()));
            let clock_runs_on = packet.is_some_and(|it| it.stream.plans.clock_runs_on);
            if index == groups.len() {
                groups.push((Vec::new(), clock_runs_on));
            }
            // The low bits of a clock that runs on say nothing about order.
            let begin = packet.and_then(|it| it.begin).filter(|_| !clock_runs_on);
            groups[index].0.push(((begin, reader.role(Role::PacketSequenceNumber)), part));
        }
        let mut streams = Vec::new();
        for (mut parts, clock_runs_on) in groups {
            parts.sort_by_key(|&(order, _)| order);
            // Some tracers give all their streams one ID, and number the packets of each from 0.
            let is_one = parts.is_sorted_by(|((_, a), _), ((_, b), _)| a.is_none() || a != b);
            for parts in parts.chunks(if is_one { parts.len() } else { 1 }) {
                let parts = parts.iter().map(|(_, part)| part.clone()).collect();
                streams.push(DataStream { parts, clock_runs_on });
            }
        }
        Ok(streams)
    }

    /// One part for each data stream in `file`. A faulty packet goes with the packet before it.
    fn parts<'t>(&'t self, file: &'t DataFile) -> Result<Vec<Part<'t>>, Error> {
        let whole = Part::whole(file);
        if !self.classes.files_mix_streams {
            return Ok(vec![whole]);
        }
        let (mut reader, mut known) = (self.packet_reader(&whole), HashMap::default());
        let (mut parts, mut current) = (vec![whole.runs.to_vec()], 0);
        while reader.next()? == Some(Item::Packet) {
            let key = (reader.role(Role::DataStreamClassId), reader.role(Role::DataStreamId));
            let count = known.len();
            let index = *known.entry(key).or_insert(count);
            if index != current {
                let start = reader.offset;
                parts[current].last_mut().expect("every part has a run").end = start;
                parts.resize_with(known.len(), Vec::new);
                parts[index].push(Run { start, end: file.size, first_packet: reader.number });
                current = index;
            }
            reader.skip_packet();
        }
        Ok(parts.into_iter().map(|runs| Part { file, runs: runs.into() }).collect())
    }

    /// A reader that is only to decode the starts of packets.
    fn packet_reader<'t>(&'t self, part: &Part<'t>) -> Reader<'t> {
        let reader = Reader::new(self, part, Continuity::default());
        reader.with_window(Reader::SMALL_WINDOW).without_progress()
    }
}

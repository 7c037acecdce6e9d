//! The warning that a conversion can move times.

use ctf2_diagnostics::{Finding, rules};
use ctf2_validate::resolved::TraceClass;
use ctf2_validate::{Dialect, example_templates};

rules! {
    /// A conversion can move times, because packets have no whole beginning timestamp.
    ///
    /// In the proposal a clock runs on from one packet to the next, and so it does in TSDL when
    /// packets have no beginning timestamp. In ratified CTF 2 it starts again from 0 in each packet.
    /// Short timestamps then give other times after the conversion, and no metadata can prevent
    /// that. When the data streams are beside the metadata, the conversion compares their times,
    /// and is refused if one would move.
    CLOCK_RESTARTS = warning("clock-restarts", "CTF 1.8.3 §8; CTF2-PROP-1.0, layer 3; CTF2-SPEC-2.0 §6.1")
        .reported_by("upgrade")
        .example(
            example_templates::FILE,
            "/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
clock { name = tick; freq = 1000; };
stream {
    packet.context := struct { integer { size = 16; } packet_size; };
    event.header := struct { integer { size = «16|64»; map = clock.tick.value; } timestamp; };
};
event { name = beat; };
",
        );
}

/// A warning for each data stream class of CTF 2 whose times would have moved, had it come from
/// TSDL. Once an upgrade has given it a beginning time, the user has been told.
pub(crate) fn earlier_clock_restarts(trace: &TraceClass) -> impl Iterator<Item = Finding> {
    let suspects = trace.data_stream_classes.iter().filter(|stream| {
        stream.lacks_beginning_time()
            && stream.times_depend_on_earlier_packets(trace, Dialect::Tsdl)
    });
    suspects.map(|stream| {
        let message = "if this was upgraded from TSDL, times after the first packet may have moved: \
             the clock ran on from packet to packet there, but starts again in each in CTF 2";
        let help = "upgrade from the original, such as `.metadata.orig`, to have the times compared";
        Finding::new(&CLOCK_RESTARTS, message).at(stream.site).help(help)
    })
}

/// A warning for each data stream class whose times can differ under the dialect `to`.
pub fn clock_restarts(trace: &TraceClass, to: Dialect) -> impl Iterator<Item = Finding> {
    let from = trace.dialect;
    trace.data_stream_classes.iter().filter_map(move |stream| {
        let runs_on = |dialect| stream.times_depend_on_earlier_packets(trace, dialect);
        let (running, restarting) = match (runs_on(from), runs_on(to)) {
            (true, false) => (from, to),
            (false, true) => (to, from),
            _ => return None,
        };
        let message = format!(
            "times after the first packet may move: the clock runs on from packet to packet in \
             {running}, but starts again in each in {restarting}"
        );
        let help = format!(
            "keep existing recordings in {from}, unless `--verify` passes on them; a 64-bit \
             timestamp in the packet context prevents this, but changes the wire format"
        );
        Some(Finding::new(&CLOCK_RESTARTS, message).at(stream.site).help(help))
    })
}

//! The zeros of an unused buffer, and the 0xFF of erased flash.

use crate::Error;
use crate::decode::{Mark, Packet};
use crate::reader::Reader;
use crate::window::Window;

/// Fewer bytes may as well be the start of a record.
const FEWEST_BYTES: usize = 5;

/// The one byte that fills the data from `fault` to its end, unless `packet` says where its records
/// end. Of a live file, only the next window counts.
pub(super) fn to_the_end(
    reader: &Reader,
    packet: Packet,
    fault: Mark,
) -> Result<Option<u8>, Error> {
    if packet.content_length.is_some() {
        return Ok(None);
    }
    let end = reader.offset + reader.limit() / 8;
    let from =
        |start: u64| Window::new(reader.file, start, end.saturating_sub(start).min(Reader::WINDOW));
    let mut window = from(reader.offset + fault.position / 8)?;
    let Some(&[fill @ (0 | 0xff), ..]) = window.bytes().first_chunk::<FEWEST_BYTES>() else {
        return Ok(None);
    };
    while window.bytes().iter().all(|&byte| byte == fill) {
        if window.bytes().is_empty() || reader.file.is_live() {
            return Ok(Some(fill));
        }
        window = from(window.end())?;
    }
    Ok(None)
}

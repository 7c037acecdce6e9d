//! `callsite` blocks, which an upgrade has left in the attributes of the preamble.

use ctf2_diagnostics::Site;

use super::block_text::Block;
use super::notes::Notes;
use crate::carried::Callsite;

pub(super) fn block(callsite: &Callsite, site: Option<Site>, notes: &mut Notes) -> Block {
    let Callsite { name, func, file, line, ip } = callsite;
    let mut block = Block::new("callsite");
    for (key, text) in [("name", name), ("func", func), ("file", file)] {
        if let Some(text) = text {
            block.text(key, &notes.text(text, site));
        }
    }
    if let Some(line) = line {
        block.value("line", line);
    }
    if let Some(ip) = ip {
        block.value("ip", format_args!("{ip:#x}"));
    }
    block
}

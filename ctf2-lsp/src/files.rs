//! Files as the protocol names them, and positions as it counts them.

use std::ops;
use std::path::{Path, PathBuf};

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const BYTE_ORDER_MARK: char = '\u{feff}';
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The path of a `file:` URI.
pub(crate) fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|it| it.eq_lowercase("file"))?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8().ok()?;
    // Windows has a drive where the URI has a root.
    Some(path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path).into())
}

pub(crate) fn uri_of(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).parse().ok()
}

/// The text of a file as the editor has it. Offsets leave out a byte order mark, as ours do.
pub(crate) struct Text {
    whole: String,
    lines: LineIndex,
    mark_bytes: usize,
}

impl Text {
    pub(crate) fn new(text: String) -> Self {
        let mark_bytes =
            if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 };
        // The protocol ends a line at a lone CR too, and the index does not.
        let lines = LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n"));
        Self { whole: text, lines, mark_bytes }
    }

    /// The text that an editor would show of a saved file.
    pub(crate) fn of_saved(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        Self::new(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text).to_owned())
    }

    pub(crate) fn whole(&self) -> &str {
        &self.whole
    }

    pub(crate) fn offset(&self, position: Position) -> usize {
        self.offset_in_whole(position).saturating_sub(self.mark_bytes)
    }

    pub(crate) fn range(&self, bytes: ops::Range<usize>) -> Range {
        self.range_in_whole(bytes.start + self.mark_bytes..bytes.end + self.mark_bytes)
    }

    pub(crate) fn range_in_whole(&self, bytes: ops::Range<usize>) -> Range {
        let position = |offset| {
            let narrow =
                self.lines.line_col(TextSize::new(self.whole.floor_char_boundary(offset) as u32));
            let wide = self.lines.to_wide(WideEncoding::Utf16, narrow);
            Position::new(narrow.line, wide.map_or(0, |it| it.col))
        };
        Range::new(position(bytes.start), position(bytes.end))
    }

    /// A position past the end of its line means that end.
    fn offset_in_whole(&self, position: Position) -> usize {
        let Some(extent) = self.lines.line(position.line) else { return self.whole.len() };
        let line = self.whole[extent].trim_end_matches(['\r', '\n']);
        let wide =
            WideLineCol { line: position.line, col: position.character.min(line.len() as u32) };
        let column = self.lines.to_utf8(WideEncoding::Utf16, wide).map_or(0, |it| it.col);
        usize::from(extent.start()) + line.floor_char_boundary(column as usize)
    }

    pub(crate) fn replace(&self, range: Range, new: &str) -> Self {
        let [start, end] = [range.start, range.end].map(|it| self.offset_in_whole(it));
        Self::new([&self.whole()[..start.min(end)], new, &self.whole()[start.max(end)..]].concat())
    }
}

//! What the statements of a record need of a language.

use ctf2_model::Bits;

use crate::interface::{Definition, Type};
use crate::plan::State;

/// How a language says things. A `place` is an expression for a part of the caller's value, and a
/// `value` one for an unsigned number, in which a negative one is in two's complement.
pub(crate) trait Syntax {
    fn literal(&self, value: u64) -> String;
    fn value(&self, place: &str, ty: &Type) -> String;
    /// `value` as 64 bits.
    fn wide(&self, value: &str) -> String;
    fn state(&self, state: State) -> String;
    /// The place of the caller's members of the packet.
    fn packet(&self) -> &'static str;
    fn time_since_last(&self) -> &'static str;
    /// The number of bytes of a text, or of elements of a slice.
    fn count(&self, place: &str, is_text: bool) -> String;
    fn count_as_value(&self, count: &str) -> String;
    fn count_as_bits(&self, count: &str, bits: u64) -> String;
    fn holds_zero(&self, text: &str) -> Option<String>;
    fn is_present(&self, place: &str) -> String;
    fn truth_as_value(&self, condition: &str) -> String;
    /// The one of `values` that goes with the option at `place`.
    fn by_option(&self, place: &str, choice: &Definition, values: &[String]) -> String;

    fn keep(&self, variable: &str, value: &str) -> String;
    fn if_(&self, condition: &str) -> String;
    /// The line that opens a loop, and the place of its element. With no `count`, it is a slice.
    fn for_each(
        &self,
        place: &str,
        count: Option<u64>,
        variable: &str,
        is_used: bool,
    ) -> (String, String);
    /// The line that opens the block for a present optional, and the place of its content.
    fn if_present(&self, place: &str, variable: &str, is_used: bool) -> (String, String);
    fn switch(&self, place: &str) -> String;
    /// The line that opens the block of an option, and the place of its value.
    fn case(
        &self,
        place: &str,
        choice: &Definition,
        index: usize,
        variable: &str,
    ) -> (String, String);
    fn end_of_case(&self) -> Option<&'static str>;
    /// The case for a value that is no option, in a language that has such.
    fn other_case(&self, action: &str) -> Option<String>;
    /// A statement that uses `place`, in a language that warns if nothing does.
    fn ignore(&self, place: &str) -> Option<String>;

    /// If the text at `place` can grow between the passes, the statements that give it the place
    /// `variable`, with a length that holds.
    fn pin_text(&self, _place: &str, _variable: &str) -> Option<[String; 2]> {
        None
    }
    /// In a language that checks no bounds, the statement that gives up the record at `root` if
    /// the position `end` is past its room.
    fn check_room(&self, _root: &str, _end: &str) -> Option<String> {
        None
    }

    /// The line that opens a block in which `out` is so many bytes from `at`, if that saves checks.
    fn window(&self, bytes: u64) -> Option<String>;
    /// `byte` is an expression for an index into `out`.
    fn put_bytes(&self, byte: &str, bits: Bits, value: &str) -> String;
    fn put_text(&self, byte: &str, place: &str, room: Option<u64>) -> String;
    fn put_leb128(&self, byte: &str, value: &str, is_signed: bool) -> String;
}

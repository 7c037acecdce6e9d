//! A header that holds a hand-written tracer to the metadata when it is compiled.

use ctf2_validate::conversion::is_identifier;
use ctf2_validate::resolved::{Blob, Class, DataStreamClass, Kind, Length, Text};

use super::{Constants, header};
use crate::File;
use crate::names::{Names, for_comment};

const INTRODUCTION: &str = "#include <stddef.h>

/* Sizes and offsets are in bytes, from the start of their own scope. Each ASSERT macro takes a
 * structure type whose members are named as the fields are, and fails to compile unless they lie
 * as the metadata says. Write it once, as a declaration with a `;`. */
";

pub(crate) fn assertions(prefix: &str, stream: &DataStreamClass) -> File {
    let (mut constants, mut names) = (Constants::new(prefix), Names::default());
    let mut text = INTRODUCTION.to_owned();
    let shared = [
        ("packet_context", &stream.packet_context),
        ("event_header", &stream.event_record_header),
        ("event_context", &stream.event_record_common_context),
    ];
    for (name, root) in shared.into_iter().filter_map(|(name, root)| Some((name, root.as_deref()?)))
    {
        text += &format!("\n{}", scope(&mut constants, &names.unique(name), root));
    }
    for event in &stream.event_record_classes {
        let name = event.identity.name.clone().unwrap_or_else(|| format!("event_{}", event.id));
        let identifier = names.unique(&name);
        text += &format!(
            "\n/* The event \"{}\". */\n#define {} {}u\n",
            for_comment(&name),
            constants.name(&identifier, "id"),
            event.id
        );
        text.extend(
            event
                .specific_context
                .iter()
                .map(|it| scope(&mut constants, &format!("{identifier}_context"), it)),
        );
        text.extend(event.payload.iter().map(|it| scope(&mut constants, &identifier, it)));
    }
    header(&format!("{prefix}_assertions"), &text)
}

fn scope(constants: &mut Constants, owner: &str, root: &Class) -> String {
    let (mut text, mut checks, mut names) = (String::new(), Vec::new(), Names::default());
    let mut constant = |own: &str, bytes: u64, actual: String| {
        let name = constants.name(owner, own);
        text += &format!("#define {name} {bytes}u\n");
        // A negative length is an error in C99 and C++ alike, and the message quotes this name.
        checks.push(format!(
            "struct {name}_differs {{ char {name}_differs[{actual} == {name} ? 1 : -1]; }}"
        ));
    };
    let mut end = Some(0_u64);
    for member in root.members().iter().filter(|it| !it.class.is_padding()) {
        let Some(start) =
            end.and_then(|it| it.checked_next_multiple_of(member.class.alignment.get()))
        else {
            break;
        };
        let (name, size) = (names.unique(&member.name), static_bits(&member.class));
        // The structure is the user's, so its member is taken to be spelt as the field is.
        let own = if is_identifier(&member.name) { &*member.name } else { &name };
        end = size.and_then(|it| start.checked_add(it));
        // C has no offset and no size of a bit field.
        if start % 8 == 0 && size.is_none_or(|it| it % 8 == 0 && it > 0) {
            constant(&format!("{name}_offset"), start / 8, format!("offsetof(TYPE, {own})"));
            size.inspect(|size| {
                constant(&format!("{name}_size"), size / 8, format!("sizeof(((TYPE *)0)->{own})"))
            });
        }
    }
    static_bits(root)
        .filter(|&it| it > 0)
        .inspect(|bits| constant("size", bits.div_ceil(8), "sizeof(TYPE)".into()));
    if !checks.is_empty() {
        text += &format!(
            "#define {}(TYPE) \\\n    {}\n",
            constants.name("assert", owner),
            checks.join("; \\\n    ")
        );
    }
    text
}

/// The size of every field of `class`, if all have the same.
fn static_bits(class: &Class) -> Option<u64> {
    let aligned = |bits: u64, next: &Class| bits.checked_next_multiple_of(next.alignment.get());
    match &class.kind {
        Kind::Structure(_) => {
            class.children().try_fold(0, |end, it| aligned(end, it)?.checked_add(static_bits(it)?))
        }
        Kind::String(Text { length: Some(Length::Static(bytes)), .. })
        | Kind::Blob(Blob { length: Length::Static(bytes), .. }) => bytes.checked_mul(8),
        Kind::Array(array) => match (&array.length, static_bits(&array.element)) {
            (Length::Static(0), _) => Some(0),
            (Length::Static(count), Some(each)) => {
                aligned(each, &array.element)?.checked_mul(count - 1)?.checked_add(each)
            }
            _ => None,
        },
        _ => class.bits().map(|it| it.length),
    }
}

//! Walks the JSON form of a trace: ours, with a list of packets for each file, or that of the JSON
//! CTF guide, with one list for all.
//!
//! Keys may come in any order. An array that comes before what it depends on waits in memory.

use std::io::Read;
use std::path::{Component, Path};

use bumpalo::Bump;
use ctf2_diagnostics::wording::quoted;
use ctf2_model::Encoding;
use ctf2_model::limits::MAX_METADATA_BYTES;
use ctf2_validate::resolved::TraceClass;
use ctf2_validate::{Input, Report};
use foldhash::HashSet;

use super::packets::Packer;
use super::visitor::{Unread, later, read_document};
use crate::decode::Classes;
use crate::destination::Destination;
use crate::dump::{FORMAT_NAME, FORMAT_VERSION};
use crate::encode::{InputValue, ValueError, code_units};
use crate::file::is_data_name;
use crate::{Counts, Error};

/// In bytes, on the usual file systems.
const LONGEST_FILE_NAME: usize = 255;

pub(super) fn pack(
    mut input: impl Read,
    home: Option<&Path>,
    destination: &mut impl Destination,
    load: impl FnOnce(&[u8]) -> Result<TraceClass, Report>,
) -> Result<Counts, Error> {
    let (metadata, mut load) = (std::cell::OnceCell::new(), Some(load));
    let (mut packer, mut deferred, mut seen) = (Packer::new(destination), None, Vec::new());
    let keys = ["metadata", "format", "version", "streams", "packets"];
    read_document(&mut input, |json| {
        let place = json.place;
        json.object(&keys, 1, |json, key| {
            seen.push(key);
            match (key, metadata.get()) {
                ("format", _) => constant(
                    json,
                    InputValue::String(FORMAT_NAME),
                    "give the output of `ctf2 dump --format json`",
                ),
                ("version", _) => {
                    let help = "it is a plain integer; a higher one is from a later release";
                    constant(json, InputValue::Integer(FORMAT_VERSION.into()), help)
                }
                ("metadata", _) => {
                    let text = json.convert(&Bump::new(), |it| metadata_text(&it, home))?;
                    let trace = load.take().map(|load| load(&text)).transpose()?;
                    trace
                        .into_iter()
                        .for_each(|it| _ = metadata.set((Classes::new(it), text.clone())));
                    Ok(())
                }
                _ if seen.contains(&"streams") && seen.contains(&"packets") => {
                    Err(place
                        .fault(ValueError::new("a document has `streams` or `packets`, not both")))
                }
                (_, Some((classes, _))) => data(json, key, classes, &mut packer),
                (_, None) => json.defer().map(|json| deferred = Some((key, json))),
            }
        })?;
        let required = if seen.contains(&"packets") { &[][..] } else { &keys[1..4] };
        match required.iter().find(|key| !seen.contains(key)) {
            Some(key) => Err(place.fault(ValueError::new("the value is missing").in_member(key))),
            None => Ok(()),
        }
    })?;
    let (classes, text) = metadata.get().expect("`metadata` is required");
    if let Some((key, json)) = deferred {
        later(Some(json), key, |json| data(json, key, classes, &mut packer))?;
    }
    packer.finish(text)
}

/// The metadata that `value` holds, or that it names as `external:NAME`.
fn metadata_text(value: &InputValue, home: Option<&Path>) -> Result<Vec<u8>, Box<ValueError>> {
    let external =
        if let InputValue::String(text) = value { text.strip_prefix("external:") } else { None };
    let Some(name) = external else { return Ok(code_units(value, Encoding::Utf8)?.to_vec()) };
    let Some(home) = home else {
        let error = ValueError::new(format!(
            "{} is to be beside the document, which is in no folder",
            quoted(name)
        ));
        return Err(error.help("give the document as a file"));
    };
    if !is_plain_name(name) {
        return Err(ValueError::new(format!(
            "{} is not the plain name of a file beside the document",
            quoted(name)
        )));
    }
    // An input that is too large holds only its opening, which must not pass for the whole.
    if home.join(name).metadata().is_ok_and(|it| it.len() > MAX_METADATA_BYTES as u64) {
        return Err(ValueError::new(format!(
            "{} has too many bytes: the limit MAX_METADATA_BYTES is {MAX_METADATA_BYTES}",
            quoted(name)
        )));
    }
    let input = Input::read(home.join(name)).map_err(|error| ValueError::new(error.to_string()))?;
    Ok(input.bytes().to_vec())
}

fn is_plain_name(name: &str) -> bool {
    Path::new(name).components().next() == Some(Component::Normal(name.as_ref()))
        && !name.contains('\0')
}

/// Reads the value of `streams` or of `packets`.
fn data<'c>(
    json: Unread,
    key: &str,
    classes: &'c Classes,
    packer: &mut Packer<'_, 'c, impl Destination>,
) -> Result<(), Error> {
    if key == "packets" {
        return json.array(|json| packer.packet(json, classes, None));
    }
    let mut names = HashSet::default();
    json.array(|json| {
        let (mut name, mut deferred) = (None::<String>, None);
        let mut packets = |json: Unread, name: &str| {
            packer.turn_to(name, classes)?;
            json.array(|json| packer.packet(json, classes, Some(name)))
        };
        json.object(&["file", "packets"], 2, |json, key| match (key, &name) {
            ("file", _) => {
                json.convert(&Bump::new(), |it| file_name(it, &mut names)).map(|it| name = Some(it))
            }
            (_, Some(name)) => packets(json, name),
            (_, None) => json.defer().map(|packets| deferred = Some(packets)),
        })?;
        later(deferred, "packets", |json| packets(json, &name.unwrap_or_default()))
    })
}

/// The name of a new data stream file, which can lead nowhere but into the folder.
fn file_name(value: InputValue, taken: &mut HashSet<String>) -> Result<String, Box<ValueError>> {
    let InputValue::String(name) = value else {
        return Err(ValueError::expected("a string", &value));
    };
    let why = if !is_plain_name(name) {
        "is not the plain name of a file"
    } else if name.len() > LONGEST_FILE_NAME {
        "is too long for the name of a file"
    } else if !is_data_name(name) {
        "is a name that readers do not take for a data stream"
    } else if !taken.insert(name.into()) {
        "is the name of an earlier file"
    } else {
        return Ok(name.into());
    };
    Err(ValueError::new(format!("{} {why}", quoted(name))))
}

fn constant(json: Unread, wanted: InputValue, help: &str) -> Result<(), Error> {
    json.convert(&Bump::new(), |found| match found == wanted {
        true => Ok(()),
        false => Err(ValueError::expected(&wanted.brief(), &found).help(help)),
    })
}

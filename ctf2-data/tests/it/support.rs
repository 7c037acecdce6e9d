//! Small traces in memory.

use ctf2::resolved::TraceClass;
use ctf2::{Checker, Input, Report};
use ctf2_data::{DumpFormat, DumpOptions, Error, ExtractOptions, Recording, Trace, pack_in_memory};
use serde_json::{Value as Json, json};

pub(crate) fn try_load(metadata: &(impl AsRef<[u8]> + ?Sized)) -> Result<TraceClass, Report> {
    Checker::new().load(Input::new("metadata", metadata.as_ref())).map(|valid| valid.trace_class)
}

pub(crate) fn upgraded(metadata: &str) -> String {
    let input = Input::new("metadata", metadata);
    Checker::new().convert(input, ctf2::Dialect::Ctf2, ctf2::Spacing::Compact).unwrap().text
}

pub(crate) fn trace(metadata: &str, stream: impl Into<Vec<u8>>) -> Trace {
    Trace::in_memory(try_load(metadata).unwrap(), [("stream", stream.into())])
}

/// Little-endian TSDL with a clock of 1 kHz, and the types `u8` to `u64` and `t8` to `t64`.
pub(crate) fn tsdl(trace: &str, rest: &str) -> String {
    let aliases = [8, 16, 32, 64].map(|size| {
        format!(
            "typealias integer {{ size = {size}; }} := u{size}; \
             typealias integer {{ size = {size}; map = clock.tick.value; }} := t{size}; "
        )
    });
    format!(
        "/* CTF 1.8 */\nclock {{ name = tick; freq = 1000; }}; {}\n\
         trace {{ major = 1; minor = 8; byte_order = le; {trace} }};\n{rest}\n",
        aliases.concat()
    )
}

pub(crate) fn sequence(fragments: impl IntoIterator<Item = Json>) -> String {
    let all = [json!({"type": "preamble", "version": 2})].into_iter().chain(fragments);
    all.map(|fragment| format!("\x1e{fragment}\n")).collect()
}

pub(crate) fn structure<N: ToString>(members: impl IntoIterator<Item = (N, Json)>) -> Json {
    let member = |(name, class): (N, _)| json!({"name": name.to_string(), "field-class": class});
    json!({"type": "structure", "member-classes": members.into_iter().map(member).collect::<Vec<_>>()})
}

/// A little-endian class of the type `fixed-length-KIND`.
pub(crate) fn fixed(kind: &str, length: u64) -> Json {
    json!({"type": format!("fixed-length-{kind}"), "length": length, "byte-order": "little-endian"})
}

pub(crate) fn unsigned(length: u64) -> Json {
    fixed("unsigned-integer", length)
}

pub(crate) fn with(mut class: Json, key: &str, value: impl Into<Json>) -> Json {
    class[key] = value.into();
    class
}

pub(crate) fn with_role(class: Json, role: &str) -> Json {
    with(class, "roles", [role])
}

/// Metadata whose one event record class has this payload.
pub(crate) fn payload<'a>(members: impl IntoIterator<Item = (&'a str, Json)>) -> String {
    let event = json!({"type": "event-record-class", "payload-field-class": structure(members)});
    sequence([json!({"type": "data-stream-class"}), event])
}

pub(crate) fn dump_with(trace: &Trace, options: DumpOptions) -> String {
    let mut text = Vec::new();
    trace.dump(options, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

pub(crate) fn dump(trace: &Trace, format: DumpFormat) -> String {
    dump_with(trace, DumpOptions::new(format))
}

pub(crate) fn cycles(trace: &Trace) -> Vec<u64> {
    trace.events().map(|event| event.unwrap().cycles.unwrap()).collect()
}

/// An input of `pack` with one file. Its keys are sorted, so arrays come before what they depend on.
pub(crate) fn document_of(metadata: &str, packets: Json) -> Json {
    let streams = json!([{"file": "s", "packets": packets}]);
    json!({"format": "ctf2-trace", "version": 1, "metadata": metadata, "streams": streams})
}

/// The data stream files that `document` packs to.
pub(crate) fn pack(document: &str) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let mut files = pack_in_memory(document.as_bytes(), 1 << 24, try_load)?;
    assert_eq!(files.pop().unwrap().0, "metadata");
    Ok(files)
}

/// What `extract` makes of one trace, and its notes.
pub(crate) fn extracted(trace: Trace, options: &ExtractOptions) -> (Trace, Vec<String>) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("out");
    let (_, summary) = Recording::from(trace).extract(options, &folder).unwrap();
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let names = std::fs::read_dir(&folder)
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap());
    let files = names.filter(|name| name != "metadata").map(|name| (name.clone(), read(&name)));
    (Trace::in_memory(try_load(&read("metadata")).unwrap(), files), summary.notes)
}

/// The code and the offset of each diagnostic of the data.
pub(crate) fn faults(trace: &Trace) -> Vec<(&'static str, u64)> {
    let report = trace.check().unwrap().report;
    report.diagnostics().iter().map(|it| (it.code(), it.place().byte_offset().unwrap())).collect()
}

/// The only diagnostic of the data, as its message and its help.
#[track_caller]
pub(crate) fn only_fault(trace: &Trace) -> (String, String) {
    let report = trace.check().unwrap().report;
    let [fault] = report.diagnostics() else { panic!("{report}") };
    (fault.message().into(), fault.help().unwrap_or_default().into())
}

#[track_caller]
pub(crate) fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

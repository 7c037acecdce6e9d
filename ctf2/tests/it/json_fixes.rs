//! What the fixes make of slips in both JSON dialects.

use ctf2::diagnostics::Applicability::{self, Safe, Unsafe};
use ctf2::diagnostics::{Example, Twin};
use ctf2::{Checker, Input};

const FILE: &str = "□";
const FRAGMENTS: &str = "␞{\"type\": \"preamble\", \"version\": 2}\n□\n";
const CLOCK: &str = r#"␞{"type": "preamble", "version": 2}
␞{"type": "clock-class", □}
␞{"type": "data-stream-class"}
"#;
const MEMBERS: &str = r#"␞{"type": "preamble", "version": 2}
␞{"type": "field-class-alias", "name": "u", "field-class": {"type": "variable-length-unsigned-integer"}}
␞{"type": "data-stream-class"}
␞{"type": "event-record-class", "payload-field-class": {"type": "structure", "member-classes": [
  {"name": "n", "field-class": "u"},
  □
]}}
"#;
const PROPOSAL: &str = "[\n  \"CTF 2\",\n  {\"fragment\": \"trace-class\"},\n  □\n]\n";

/// Each text is `«typed|mended»`, in the notation of examples.
#[rustfmt::skip]
const SLIPS: &[(Applicability, &str, &str)] = &[
    (Safe, CLOCK, r#""id"«|:» "c"«;|,» "frequency"« =|:» «0x10|16»«,,|,» «'name'|"name"»: «'a"b'|"a\"b"»"#),
    (Safe, CLOCK, r#"«“id”|"id"»: «“c”|"c"», «frequency|"frequency"»: «"1"|1», "precision": «2.0|2»"#),
    (Safe, CLOCK, r#""id": "c", "frequency": 1, "precision": «-0|0», "offset-from-origin": {"seconds": «-0|0», "cycles": «-0.0|0»}"#),
    (Unsafe, CLOCK, r#""id": «c|"c"», "frequency": «010|10»«, "name": null|»"#),
    (Unsafe, CLOCK, r#""id«|"»: "c", "frequency": 1"#),
    (Unsafe, CLOCK, r#""id": "c"«"|», "frequency": 1"#),
    (Unsafe, CLOCK, r#""id": "c", "frequency": 1«}|»"#),
    (Unsafe, CLOCK, r#""id": "c", "frequency": 9, «|"offset-from-origin": {»"seconds": 1, "cycles": 2«|}»"#),
    (Safe, CLOCK, r#"«|"id": "c", »"name": "c", "frequency": 1, "offset«|-from-origin»": {}«|, "origin": "unix-epoch"»"#),
    (Safe, CLOCK, r#""id": "c", «"origin-is-unix-epoch": false, |»"frequency": 1, "offset«|-from-origin»": {}"#),
    (Safe, FILE, "«‹ef bb bf›|␞»{\"type\": \"preamble\", \"version\": 2«,|»}«,|»\n«‹ef bb bf›|␞»{\"type\": \"data-stream-class\"}«|\n»"),
    (Safe, FILE, "«[|␞»{\"type\":\"preamble\"«|,\"version\":2»}«,|\n␞»{\"type\":\"data-stream-class\"}«]|»\n"),
    (Safe, FILE, "«[\n|␞»  {\"type\": \"preamble\", \"version\": 2}«,|»\n«|␞»  {\"type\": \"data-stream-class\"}«\n]|»\n"),
    (Unsafe, FILE, "«|␞{\n\t\"type\": \"preamble\",\n\t\"version\": 2\n}\n»␞{\n\t\"type\": \"data-stream-class\"\n}\n"),
    (Safe, FRAGMENTS, r#"«|␞{"type": "clock-class", "id": "c", "frequency": 1}
»␞{"type": "data-stream-class", "default-clock-class-id": "c"}«
␞{"type": "clock-class", "id": "c", "frequency": 1}|»"#),
    (Unsafe, MEMBERS, r#"{
    "name": "a",
    "field-class": {
      "type": "static-length-string"«|,
      "length": 4»
    }«,
    "length": 4|»
  }"#),
    (Unsafe, MEMBERS, r#"{
    "name": "a",
    «|"field-class": {
      »"type": "static-length-string",
    «|  »"length": 4«|
    }»
  }"#),
    (Unsafe, MEMBERS, r#"{
    "name": "a",
    "field-class": {
      "type": "null-terminated-string"
«|    }
»  }"#),
    (Safe, MEMBERS, r#"{"name": "a", "field-class": «{"type": "u"}|"u"»}"#),
    (Unsafe, MEMBERS, r#"{"name": "a", "field-class": «"null-terminated-string"|{"type": "null-terminated-string"}»}"#),
    (Unsafe, MEMBERS, r#"{"name": "a", "field-class": {"type": "dynamic-length-blob", "length-field-location": «"n"|{"path": ["n"]}»}}"#),
    (Unsafe, MEMBERS, r#"{"name": "a", "field-class": {"type": "dynamic-length-blob", "length-field-location":
    {«"path": ["event-record-payload", |"origin": "event-record-payload", "path": [»"n"]}}}"#),
    (Unsafe, MEMBERS, r#"{"name": "a", "field-class": {"type": "structure", "member-classes": [
    {"name": "b", "field-class": {"type": "dynamic-length-blob", "length-field-location": {"path": [«|null, »"n"]}}}]}}"#),
    (Unsafe, MEMBERS, r#"{"name": "a", "field-class": {"type": "variable-length-signed-integer", "mappings": {"a": «[1]|[[1, 1]]»}}}"#),
    (Safe, FILE, "[«|\"CTF 2\", »{\"fragment\": \"trace-class\"}«,|»]\n"),
    (Unsafe, FILE, "[\n  \"CTF 2\",\n  {\"«type|fragment»\": \"trace-class\"}\n«|]\n»"),
    (Safe, PROPOSAL, r#"«|{"fragment": "field-type-alias", "name": "b", "field-type": {"field-type": "string"}},
  »{"fragment": "field-type-alias", "name": "a", "field-type": "b"}«,
  {"fragment": "field-type-alias", "name": "b", "field-type": {"field-type": "string"}}|»"#),
    (Unsafe, PROPOSAL, r#"{"fragment": "field-type-alias", "name": "a", «"signed": true, |»"field-type": {"field-type": "varint"«|, "signed": true»}}"#),
];

fn fix(text: &str, most: Applicability) -> String {
    let fixed = Checker::new().fix(Input::new("metadata", text), most);
    String::from_utf8_lossy(fixed.input.bytes()).into_owned()
}

#[test]
fn slips_are_mended_with_either_line_end() {
    for (&(applicability, template, text), line_end) in
        SLIPS.iter().flat_map(|it| [(it, "\n"), (it, "\r\n")])
    {
        let [typed, mended] = [Twin::Bad, Twin::Mended].map(|twin| {
            let bytes = Example::new(template, text, "").metadata(twin);
            String::from_utf8(bytes).unwrap().replace('\n', line_end)
        });
        assert_eq!(fix(&typed, applicability), mended);
        assert_eq!(fix(&typed, Safe), if applicability == Safe { mended } else { typed });
    }
}

#[test]
fn an_array_of_arrays_is_not_taken_for_one_of_fragments() {
    for opening in ["[[", "[\n  [\n    ", "[ /* all */ [", &"[".repeat(500)] {
        let typed = format!("{opening}{{\"type\": \"preamble\", \"version\": 2}}]]\n");
        let report = Checker::new().check(Input::new("metadata", &*typed));
        assert!(report.to_string().contains("is outside any fragment"), "{report}");
        assert!(report.diagnostics().iter().all(|it| it.code() != "record-separator"), "{report}");
        assert_eq!(fix(&typed, Safe), typed);
    }
}

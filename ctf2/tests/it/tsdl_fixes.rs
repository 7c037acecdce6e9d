//! The fixes of TSDL. In the tables, `«typed|mended»` marks each place that a fix changes.

use ctf2::diagnostics::Applicability::{self, Safe, Unsafe};
use ctf2::{Checker, Dialect, Input, Spacing};

const START: &str = "/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
typealias integer { size = 8; } := u8;
";

const FILES: &[(Applicability, &str)] = &[
    (Safe, "«|/* CTF 1.8 */\n»// é\ntrace { major = 1; minor = 8; byte_order = le; };\n"),
    (Safe, "«\n/*ctf 1.8|/* CTF 1.8 »*/\ntrace { major = 1; minor = 8; byte_order = le; };\n"),
    (Safe, "/* CTF 1.8 */\ntrace { major = «2|1»; minor = «0|8»; byte_order = le; };\n«\0\0|»"),
    (Safe, "/* CTF 1.8 */\ntrace { // a\n«|  major = 1;\n  minor = 8;\n»  byte_order = le;\n};"),
    (Unsafe, "/* CTF 1.8 */\ntrace { major = 1; minor = 8; «|byte_order = le; »};"),
    (
        Unsafe,
        "/* CTF 1.8 */\ntrace { «majro|major» = 1; minor = 8; «endianness|byte_order» = be; };",
    ),
    (Unsafe, "/* CTF 1.8 */\n«|trace { major = 1; minor = 8; byte_order = le; };\n»env {};"),
];

const STATEMENTS: &[(Applicability, &str)] = &[
    (Safe, "event { name = a«|;» /* é */\n id = 1«,|;» }«|;»\n"),
    (Safe, "event { name «:=|=» a; id «:=|=» 1; fields «=|:=» struct {}; };"),
    (Safe, "event { name«:| =» a; id «==|=» 1; fields«| :=» struct {}; };"),
    (Safe, "typealias struct {} «=|:=» s;\nevent { fields «=|:=» s; };"),
    (Safe, "typealias string «|:= »a;\ntypedef string «:= |»b;"),
    (Safe, "env { a = 1;«;|» };\n«;\n|»env { b = 2; «; |»};"),
    (Safe, "env { a = «“|\"»it’s //«”|\"»;«\u{a0}\u{a0}|  »b = «0b11|0x3»; c = \"«|\\»\\p\"; };"),
    (Safe, "clock { name = c; uuid = «|\"»2a6422d0-6cee-11e0-8c08-cb07d7b3a564«|\"»; };"),
    (Safe, "clock {\n\tname = c;\n«\tname = c;\n|»\tfreq = 1;« freq = 0x1;|» // a\n};"),
    (Safe, "\n«typealias integer { size = 8; } := u8;\n\n|»«struct s;\n|»env {};"),
    (Safe, "struct s { u8 a; };\n«struct s { u8 a; };\n|»"),
    (
        Safe,
        "«|typealias integer { size = 8; signed = true; } := int8_t;\n»\n// s\nstruct s { int8_t a; };",
    ),
    (
        Safe,
        "\n«|/* b */\nstruct b {\n\tu8 x;\n}; // c\n\n»// a\nstruct a { struct b b; };\n«\n/* b */\nstruct b {\n\tu8 x;\n}; // c\n|»",
    ),
    (Unsafe, "«|typedef u8 b;\n»struct a {\n«\ttypedef u8 b;\n|»};\nstruct c { b x; };"),
    (
        Unsafe,
        "«|typealias integer { size = 16; signed = false; } := uint16_t;\n»struct s { uint16_t a; };",
    ),
    (Unsafe, "«evnet|event» { «feilds =|fields :=» struct { «U8|u8» a; «stirng|string» b; }; };"),
    (Unsafe, "event { «payload|fields» := struct { u8 n; u8 a[«N|n»]; u8 b[«_n|n»]; }; };"),
    (Unsafe, "event «a |»{\n«|\tname = \"a\";\n»\tfields «|:= struct »{};\n};"),
    (Unsafe, "event { name = «|\"»a-b c«|\"»; id «|= »1; stream_id = «1|0»; };"),
    (Unsafe, "event {\n\tfields := struct {\n\t\tu8 a; // a\n«|\t};\n»};\n"),
    (Unsafe, "event {\n\tfields := struct«| {»\n\t\tu8 a;\n\t«|»};\n};\n"),
    (Unsafe, "struct s {\n\tu8 a;\n«|}»;\n"),
    (Unsafe, "env {\n\ta = 1;\n};\n«};\n|»"),
    (Unsafe, "«#|//» a\nenv {\n\ta = \"b«|\"»;\n\tc = \"d«\" \"|»e\";\n};\n/* f«| */»\n"),
    (
        Unsafe,
        "clock { name = c; freq = «1e6|1000000»; };\ntypealias integer { size = «08|8»; map = «c|clock.c.value»; } := t;",
    ),
    (Unsafe, "«|typedef »struct { u8 a; } s;\nstruct t {};\nstruct u { «|struct »t a; };"),
];

const FIELDS: &[(Applicability, &str)] = &[
    (Safe, "u8 a«|;»\nu8 b[2«|]»;\nu8«[2]|» c«|[2]»;"),
    (Safe, "u8 «|_»event; u8 n; u8 a[«\"n\"|n»];"),
    (Safe, "integer { size = «\"8\"|8»; signed = «True|true»; } a;"),
    (Safe, "enum : u8 { A«;|,» B«;|,» C = 3«..|...»4«|,»\nD } a;"),
    (Safe, "enum : integer { size = 64; } { A = 1 ... «-1|18446744073709551615» } a;"),
    (Unsafe, "enum : u8 { A = «0x9 ... 1|1 ... 0x9», B = 10 ... «-1|255» } a;"),
    (Unsafe, "u8 «|_»int; u8 a[«|_»int];"),
    (Unsafe, "u8 a«|;» u8 b; «char *|string »c;"),
    (Unsafe, "integer { size = 8; byte_order = «little_endian|le»; signed = «ture|true»; } a;"),
    (
        Unsafe,
        "«eunm|enum» : u8 { a } k; «vraiant|variant» <k> { u8 a; } v; struct {} «aligned|align»(8) s;",
    ),
    (Unsafe, "enum : u8 {\n«|\"»a b\" = 1,\n\"c«|\"» = 2,\n\"d«”|\"»,\n} k;"),
    (Unsafe, "floating_point { exp_dig = 8; mant_dig = «23|24»; } a;"),
    (Unsafe, "«|u8 n; // n\n»u8 a[n];\n«u8 n; // n\n|»u8 b;"),
    (Unsafe, "enum : u8 { A1, B1 } k; variant <k> { u8 «a1|A1»; u8 «b1|B1»; } v;"),
];

fn typed_and_mended(marked: &str) -> [String; 2] {
    [0, 1].map(|side| {
        let parts = marked.split(['«', '»']).enumerate();
        parts.map(|(index, it)| it.split('|').nth(index % 2 * side).unwrap()).collect()
    })
}

fn fix(text: &str, most: Applicability) -> String {
    let fixed = Checker::new().fix(Input::new("metadata", text), most);
    String::from_utf8(fixed.input.bytes().to_vec()).unwrap()
}

fn upgrade(text: &str) -> Option<String> {
    let input = Input::new("metadata", text);
    Some(Checker::new().convert(input, Dialect::Ctf2, Spacing::Compact).ok()?.text)
}

fn cases() -> impl Iterator<Item = (Applicability, String)> {
    let tables = [
        (FILES, "□".to_owned()),
        (STATEMENTS, format!("{START}□")),
        (FIELDS, format!("{START}event {{ fields := struct {{\n□\n}}; }};")),
    ];
    tables.into_iter().flat_map(|(table, frame)| {
        table.iter().map(move |&(applicability, text)| (applicability, frame.replace('□', text)))
    })
}

#[test]
fn slips_are_mended_to_the_byte() {
    for (applicability, marked) in cases() {
        for marked in [marked.replace('\n', "\r\n"), format!("«\u{feff}|»{marked}"), marked] {
            let [typed, mended] = typed_and_mended(&marked);
            assert_eq!(fix(&typed, applicability), mended);
            let report = Checker::new().check(Input::new("metadata", mended));
            let mut codes = report.diagnostics().iter().map(|it| it.code());
            assert!(codes.all(|it| it == "empty-event-record"), "{marked}\n{report}");
        }
    }
}

#[test]
fn safe_fixes_make_no_guess_and_keep_the_meaning() {
    for (applicability, marked) in cases() {
        let [typed, mended] = typed_and_mended(&marked);
        let fixed = fix(&typed, Safe);
        assert_eq!(fixed == mended, applicability == Safe, "{marked}");
        assert!(upgrade(&typed).is_none_or(|it| Some(it) == upgrade(&fixed)), "{marked}");
    }
}

#[test]
fn a_repeat_stays_if_more_would_go_with_it() {
    for repeat in [
        "typealias integer { size = 8; /* mine */ } := u8;",
        "typedef integer { size = 8; } u8, byte;",
        "typedef struct { u8 a; } s; typedef struct tag { u8 a; } s;",
    ] {
        let text = format!("{START}{repeat}");
        assert_eq!(fix(&text, Unsafe), text);
    }
}

#[test]
fn a_guess_that_cannot_be_typed_changes_nothing() {
    for statements in [
        "struct s { enum : u8 { \" one \" } k; variant <k> { u8 one; } v; };",
        "clock { name = \" tick\"; }; typedef integer { size = 8; map = clock.tick.value; } t;",
    ] {
        let text = format!("{START}{statements}");
        assert_eq!(fix(&text, Unsafe), text);
    }
}

#[test]
fn an_edit_lands_in_its_own_file() {
    let cases = [
        (Safe, "env { a = 1; }«|;»", "«\u{feff}|»env {\r\n\tb = 2«|;»\r\n}«|;»"),
        (
            Safe,
            "",
            "«|typealias integer { size = 8; signed = true; } := int8_t;\r\n»typedef int8_t a;\r\n",
        ),
        (Unsafe, "«|typedef u8 a;\n»typedef a b;\n", "«typedef u8 a;\r\n|»env {};"),
    ];
    for (applicability, base, appended) in cases {
        let [base, appended] = [&format!("{START}{base}"), appended].map(typed_and_mended);
        let input = Input::new("base", &*base[0]).append(Input::new("appended", &*appended[0]));
        for most in [Safe, Unsafe] {
            let fixed = Checker::new().fix(input.clone(), most).input;
            let files: Vec<_> = fixed.files().map(|it| String::from_utf8_lossy(it.1)).collect();
            let side = usize::from(most >= applicability);
            assert_eq!(files, [&*base[side], &*appended[side]]);
        }
    }
}

#[test]
fn no_safe_fix_drops_what_may_have_been_meant() {
    for typed in [
        "typealias x := u8;",
        "typealias integer { size = 8; sigend = true; } := u8;",
        "typealias foo := p; typealias u8 := p;",
        "clock { name = c; }; clock { name = c; frqe = 5; };",
        "event { fields := struct { struct { u8 a; }\n u8 b; }; };",
    ] {
        let fixed = Checker::new().fix(Input::new("metadata", format!("{START}{typed}")), Safe);
        assert_eq!(fixed.count, 0, "{typed}");
    }
}

#[test]
fn declarations_that_need_each_other_stay_as_they_are() {
    let typed = format!("{START}struct node {{ link next; }};\ntypedef struct node link;\n");
    let fixed = Checker::new().fix(Input::new("metadata", &*typed), Unsafe);
    assert_eq!((fixed.input.bytes(), fixed.count), (typed.as_bytes(), 0));
}

#[test]
fn a_type_that_an_unclosed_second_trace_took_in_is_not_declared_again() {
    let typed = format!(
        "{START}trace {{ major = 1; byte_order = #le; }};
typealias integer {{ size = 64; }} := uint64_t;
event {{ name = sample; fields := struct {{ uint64_t count; }}; }};\n"
    );
    let report = Checker::new().check(Input::new("metadata", &*typed));
    let codes = Vec::from_iter(report.diagnostics().iter().map(|it| it.code()));
    assert_eq!(codes, ["conflicting-definition", "tsdl-syntax"]);
    assert_eq!(fix(&typed, Unsafe), typed);
}

//! `ctf2 show`: choosing events, and the three formats.

use std::env;

use serde_json::{Value, json};

use crate::support::{Run, Scratch};

/// A name that would act on a terminal, on a CI log and on a page.
pub(crate) const HOSTILE: &str = "\x1b[2J\u{9b}\u{202e}\n::error::x</script><!--<img src=x onerror=\"window.hacked=1\">/* data */";

/// A stream, an event, a clock and a field of `length` bits that all have that name.
pub(crate) fn hostile_metadata(length: u64) -> String {
    let integer = json!({"type": "fixed-length-unsigned-integer", "length": length, "byte-order": "big-endian"});
    let blob = json!({"type": "dynamic-length-blob", "length-field-location": {"path": [HOSTILE]}});
    let members =
        json!([{"name": HOSTILE, "field-class": integer}, {"name": "bytes", "field-class": blob}]);
    let payload = json!({"type": "structure", "member-classes": members});
    let fragments = [
        json!({"type": "preamble", "version": 2}),
        json!({"type": "trace-class", "environment": {"tracer_name": HOSTILE}}),
        json!({"type": "clock-class", "id": HOSTILE, "frequency": 1, "origin": {"name": HOSTILE, "uid": ""}}),
        json!({"type": "data-stream-class", "name": HOSTILE, "default-clock-class-id": HOSTILE}),
        json!({"type": "event-record-class", "name": HOSTILE, "payload-field-class": payload}),
    ];
    fragments.map(|it| format!("\x1e{it}\n")).concat()
}

#[track_caller]
pub(crate) fn assert_harmless(output: &str) {
    let acts = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    assert!(!output.contains(acts), "{output:?}");
}

/// `motor.tsdl` with so many more events.
fn many_events(count: usize) -> Scratch {
    let scratch = Scratch::with_samples();
    let event = |id| {
        format!(
            "event {{ name = extra_{id}; id = {id}; fields := struct {{ uint8_t f{id}; }}; }};\n"
        )
    };
    let motor = scratch
        .read("motor.tsdl")
        .replace("size = 5", "size = 16")
        .replace("size = 27", "size = 16");
    scratch.write("many.tsdl", motor + &String::from_iter((3..3 + count).map(event)));
    scratch
}

#[test]
fn a_summary_fits_a_screen_unless_all_is_asked_for() {
    let scratch = many_events(100);
    let summary = scratch.run("show many.tsdl").exits(0).stdout;
    assert!(summary.lines().count() < 30 && summary.contains("85 more event classes"), "{summary}");
    assert!(scratch.run("show many.tsdl --all").exits(0).stdout.ends_with("extra_102\n"));
}

#[test]
fn an_event_is_chosen_by_name_or_id() {
    let scratch = Scratch::with_samples();
    let by_name = scratch.run("show motor.tsdl --event fault").exits(0).stdout;
    assert_eq!(scratch.run("show motor.tsdl --event 2 --stream 0").exits(0).stdout, by_name);
    scratch.run("show motor.tsdl --event fualt").exits(2).says("did you mean `fault`?");
    scratch.run("show motor.tsdl --event 9").exits(2).says("--all");
    scratch.run("show motor.tsdl --stream 4").exits(2).says("no stream has the ID 4; try `0`");
}

#[test]
fn invalid_metadata_gets_diagnostics_and_no_output() {
    let run =
        Scratch::new().run_with_input("show - --format html", "trace {").exits(1).says("error[");
    assert_eq!(run.stdout, "");
}

#[test]
fn json_has_the_promised_keys() {
    let run = Scratch::with_samples().run("show motor.tsdl --event fault --format json").exits(0);
    let mut document = run.json_lines().remove(0);
    let fields = document["streams"][0]["events"][0]["fields"].take();
    document["streams"][0]["packet"]["fields"].take();
    let bounds = |min: u64, max: Option<u64>| json!({"min": min, "max": max});
    let exactly = |bits| bounds(bits, Some(bits));
    let expected = json!({
        "file": "motor.tsdl", "dialect": "tsdl", "producer": "motor-fw 1.4", "uuid": null,
        "environment": {"tracer_name": "motor-fw", "tracer_major": 1, "tracer_minor": 4},
        "clocks": [{"id": "timer", "name": "timer", "frequency": 32768, "offset_seconds": 0, "offset_cycles": 0, "origin": null}],
        "streams": [{
            "id": 0, "name": null, "clock": "timer",
            "packet": {"size": exactly(96), "padding": exactly(0), "padding_before": exactly(0), "fields": null, "omitted_fields": 0},
            "events": [{
                "id": 2, "name": "fault", "size": bounds(80, None), "padding": bounds(16, Some(32)),
                "padding_before": bounds(0, Some(16)), "fields": null, "omitted_fields": 0,
            }],
        }],
    });
    assert_eq!(document, expected);
    let currents = json!({
        "path": "payload.currents", "name": "currents", "scope": "event-record-payload", "depth": 1,
        "type": "dynamic-length-array", "offset": null, "anchor": "payload.count", "offset_from_anchor": 16,
        "size": bounds(0, None), "alignment": 16, "padding_before": exactly(8),
        "byte_order": null, "bit_order": null, "encoding": null, "roles": [],
        "length": null, "length_field": "payload.count", "selector_field": null, "selector_ranges": null,
    });
    assert_eq!(fields[9], currents);
    let overheat = ["offset", "bit_order", "selector_ranges"].map(|key| fields[7][key].clone());
    assert_eq!(Value::from_iter(overheat), json!([48, "first-to-last", [[1, 1]]]));
}

#[test]
fn names_stay_text_in_every_format() {
    let scratch = Scratch::new();
    scratch.write("metadata", hostile_metadata(8));
    for format in ["text", "json", "html"] {
        for choice in ["", "--event 0"] {
            let output =
                scratch.run(&format!("show metadata --format {format} {choice}")).exits(0).stdout;
            assert_harmless(&output);
            assert!(!output.contains("\n::") && (format != "html" || !output.contains("<img")));
        }
    }
    let document = scratch.run("show metadata --format json").json_lines().remove(0);
    assert_eq!(document["streams"][0]["events"][0]["name"], HOSTILE);
}

/// Opens the page of `metadata` with the body of an async function added, and returns its result.
fn in_chromium(scratch: &Scratch, metadata: &str, steps: &str) -> Value {
    const HELPERS: &str = "
        const all = (selector) => [...document.querySelectorAll(selector)];
        const texts = (selector) => all(selector).map((node) => node.textContent.trim());
        const follow = (link) => new Promise((done) => { addEventListener('hashchange', done); link.click(); });
        const type = (text) => { all('#search')[0].value = text; all('#search')[0].dispatchEvent(new Event('input')); };";
    let page = scratch.run(&format!("show {metadata} --format html")).exits(0).stdout;
    let report = "(result) => document.body.replaceChildren('RESULT', JSON.stringify(result).replace(/[<>&]/g, '_'), 'RESULT')";
    scratch.write("page.html", format!("{page}<script>(async () => {{ {HELPERS} {steps} }})().catch(String).then({report})</script>"));

    let mut chromium = scratch.program(&env::var("CHROMIUM").expect("CHROMIUM names the browser"));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
    chromium.arg(format!("--user-data-dir={}", scratch.path("profile").display()));
    chromium.arg("--virtual-time-budget=20000");
    // Chromium refuses to start its sandbox as root.
    if Run::from(scratch.program("id").arg("-u").output().unwrap()).stdout.trim() == "0" {
        chromium.arg("--no-sandbox");
    }
    let run = Run::from(
        chromium.arg(format!("file://{}", scratch.path("page.html").display())).output().unwrap(),
    )
    .exits(0);
    serde_json::from_str(run.stdout.split("RESULT").nth(1).expect(&run.stdout)).expect(&run.stdout)
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_searches_thousands_of_events_and_links_to_lengths() {
    let steps = "
        const listed = all('#events a').length;
        const found = (text) => { type(text); return texts('#events .name'); };
        const searches = [found('EXTRA_4100'), found('2999'), found('winding'), found('nothing'), found('currents')];
        await follow(all('#events a')[0]);
        const title = texts('h1');
        await follow(all('.fields a').at(-1));
        const length = texts('tr.marked td:nth-child(5)');
        await follow(all('.cell.choice')[0]);
        const column = all('.cell.marked')[0].style.gridColumn;
        return { listed, searches, title, length, selector: texts('tr.marked td:nth-child(5)'), column };";
    let expected = json!({
        "listed": 300,
        "searches": [["extra_4100"], ["extra_2999"], ["start", "stop"], [], ["fault"]],
        "title": ["fault"], "length": ["count"], "selector": ["cause"], "column": "2 / span 8",
    });
    assert_eq!(in_chromium(&many_events(4200), "many.tsdl", steps), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_opens_on_an_overview_and_lists_whole_names_by_id() {
    let steps = "
        const [headings, environment, cells] = ['h2', '.entries td', '.cell.role'].map(texts);
        const ids = texts('#events small:first-child');
        const fields = texts('.summaries td:last-child')[0];
        const isCut = all('#events .name').some((name) => name.scrollWidth > name.clientWidth);
        await follow(all('.cell').at(-1));
        const marked = texts('tr.marked td:nth-child(5)');
        return { headings, fields, version: environment.slice(-2), last: cells.at(-1), ids, isCut, marked };";
    let scratch = Scratch::with_samples();
    let event = |id| format!("event {{ name = {}{id}; id = {id}; }};", "long".repeat(30));
    scratch.write("more.tsdl", event(10) + &event(9));
    let expected = json!({
        "headings": ["Trace", "Environment", "Streams", "A packet of stream 0", "The start of each record of stream 0", "Events"],
        "fields": "motor u8 rpm u32 winding i16",
        "version": ["tracer_minor", "4"], "last": "timestampu27",
        "ids": ["0", "1", "2", "9", "10"], "isCut": false, "marked": ["timestamp"],
    });
    assert_eq!(in_chromium(&scratch, "motor.tsdl --append more.tsdl", steps), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_shows_a_hostile_name_as_text() {
    let steps = "
        const count = () => [document.body.innerText.split('<img src=x').length - 1, all('img').length];
        const overview = count();
        await follow(all('#events a')[0]);
        return { overview, event: count(), hacked: 'hacked' in window };";
    let scratch = Scratch::new();
    scratch.write("metadata", hostile_metadata(8));
    let expected = json!({"overview": [9, 0], "event": [6, 0], "hacked": false});
    assert_eq!(in_chromium(&scratch, "metadata", steps), expected);
}

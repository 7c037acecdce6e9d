//! The formats of `check`: their shapes, and that a user's text stays text in each.

use serde_json::{Value, json};

use crate::support::{Run, Scratch};

const NAME: &str = "a\n::error file=b,line=1::forged %0A\r\x1b[2J\u{9b}\u{202e}é #?.json";

/// A key occurs twice, on lines 2 and 3. It holds what would forge an annotation or a link.
fn metadata() -> String {
    let key = r#""\n::error::x ##[error]y \u001b[2J\u009b [a](b) {0}""#;
    format!(
        "\x1e{{\"type\": \"preamble\", \"version\": 2, \"attributes\": {{\n{key}: 1,\n {key}: 2}}}}\n\
         \x1e{{\"type\": \"data-stream-class\"}}\n"
    )
}

fn check(format: &str, name: &str) -> Run {
    let scratch = Scratch::new();
    let mut command =
        scratch.write(name, metadata()).command(&format!("check --format {format} --"));
    Run::from(command.arg(name).output().unwrap()).exits(1)
}

/// The results of a SARIF log.
pub(crate) fn results(log: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(log).unwrap()["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn nothing_acts_on_a_terminal() {
    for format in ["human", "short", "json", "github", "sarif"] {
        let Run { stdout, stderr, .. } = check(format, NAME);
        let acts = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
        assert!(!stdout.contains(acts) && !stderr.contains(acts), "{stdout:?} {stderr:?}");
    }
}

#[test]
fn short_has_a_line_for_each_diagnostic() {
    assert!(
        check("short", "m").stdout.starts_with("m:3:2: error[duplicate-key]: the key `␊::error")
    );
    assert_eq!(check("short", NAME).stdout.lines().count(), 1);
}

#[test]
fn github_has_one_annotation_for_each_diagnostic() {
    let Run { stdout, stderr, .. } = check("github", NAME);
    assert_eq!((stdout.lines().count(), &*stderr), (1, ""));
    let (properties, message) = stdout.strip_prefix("::error ").unwrap().split_once("::").unwrap();
    assert_eq!(
        properties,
        "file=a%0A%3A%3Aerror file=b%2Cline=1%3A%3Aforged %250A%0D␛[2J��é #?.json,\
         line=3,endLine=3,col=2,endColumn=54,title=duplicate-key"
    );
    assert!(message.ends_with("first here%0Ahelp: remove or rename one of them\n"), "{message}");
}

/// GitHub reads commands from standard error too, after any indent.
#[test]
fn a_file_name_cannot_open_a_workflow_command() {
    let scratch = Scratch::new();
    let name = " ::error::forged ##[error]forged";
    let many = format!("\x1e{{\"type\": \"preamble\", \"version\": 2}}\n{}", "\x1e1\n".repeat(300));
    let mut command = scratch.write(name, many).command("check --format github --");
    let run = Run::from(command.args([name, "##[error]missing"]).output().unwrap()).exits(2);
    let is_command = |line: &str| line.trim_start().starts_with("::") || line.contains("##[");
    assert!(
        run.stderr.lines().count() == 2 && !run.stderr.lines().any(is_command),
        "{}",
        run.stderr
    );
    assert!(run.stdout.lines().all(|line| line.starts_with("::error file= %3A%3Aerror")));
    for format in ["human", "short"] {
        let Run { stdout, stderr, .. } = check(format, name);
        assert!(!stdout.lines().chain(stderr.lines()).any(is_command), "{stdout}{stderr}");
    }
}

#[test]
fn sarif_ties_results_to_rules_and_places() {
    let log: Value = serde_json::from_str(&check("sarif", NAME).stdout).unwrap();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!((&log["version"], &result["level"]), (&json!("2.1.0"), &json!("error")));
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!([&rule["id"], &result["ruleId"]], ["duplicate-key"; 2]);
    let uri = "a%0A%3A%3Aerror%20file%3Db%2Cline%3D1%3A%3Aforged%20%250A%0D%1B%5B2J%C2%9B%E2%80%AE%C3%A9%20%23%3F.json";
    assert_eq!(
        result["locations"],
        json!([{"physicalLocation": {
            "artifactLocation": {"uri": uri},
            "region": {"startLine": 3, "startColumn": 2, "endLine": 3, "endColumn": 54},
        }}])
    );
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 2);
    let text = result["message"]["text"].as_str().unwrap();
    assert!(text.contains(r"\[a\](b) {{0}}"), "{text}");
    assert!(text.ends_with("first here](1)") && result["relatedLocations"][0]["id"] == 1, "{text}");
}

#[test]
fn sarif_is_one_log_that_tells_of_a_file_it_could_not_read() {
    let scratch = Scratch::with_samples();
    let run_of = |arguments, status| {
        let log: Value =
            serde_json::from_str(&scratch.run(arguments).exits(status).stdout).unwrap();
        log["runs"][0].clone()
    };
    let clean = run_of("check --format sarif blinky", 0);
    assert_eq!(clean["results"], json!([]));
    assert_eq!(clean["invocations"][0]["executionSuccessful"], true);
    let failed = &run_of("check --format sarif blinky absent", 2)["invocations"][0];
    assert_eq!(failed["executionSuccessful"], false);
    let notice = failed["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap();
    assert!(notice.contains("absent"), "{notice}");
}

#[test]
fn every_sarif_result_is_on_a_line_of_the_metadata() {
    let scratch = Scratch::new();
    let metadata = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };
        event { name = e; fields := struct {
            integer { size = 32; } x;
        }; };";
    scratch.write("cut/metadata", metadata).write("cut/s[0]", [1; 6]).write("empty/metadata", "");
    let found = results(&scratch.run("check --data --format sarif cut empty").exits(1).stdout);
    let places = found.iter().map(|it| &it["locations"][0]["physicalLocation"]);
    let places = places.map(|it| json!([it["artifactLocation"]["uri"], it["region"]["startLine"]]));
    assert_eq!(Vec::from_iter(places), [json!(["cut/metadata", 3]), json!(["empty/metadata", 1])]);
    let text = found[0]["message"]["text"].as_str().unwrap();
    assert!(text.contains(r"[at byte 4 of cut/s\[0\]](1)"), "{text}");
    assert_eq!(found[0]["relatedLocations"][0]["physicalLocation"]["region"]["byteOffset"], 4);
}

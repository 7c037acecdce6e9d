//! JUnit XML: a wrong verdict is a failure, and a crash or a hang an error.

use ctf2::diagnostics::wording::visible_char;

use crate::score::{Trial, by_area};

pub(crate) fn document(trials: &[Trial]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for ((dialect, area), trials) in by_area(trials) {
        let name = escaped(&format!("{dialect}.{area}"));
        let errors = trials.iter().filter(|trial| trial.is_abnormal()).count();
        let failures = trials.iter().filter_map(|trial| trial.fault()).count() - errors;
        xml += &format!(
            "  <testsuite name=\"{name}\" tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\">\n",
            trials.len()
        );
        xml.extend(trials.iter().map(|trial| test_case(&name, trial)));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn test_case(class: &str, trial: &Trial) -> String {
    let (name, time) = (escaped(&trial.entry.case), trial.time.as_secs_f64());
    let kind = if trial.is_abnormal() { "error" } else { "failure" };
    let fault = trial.fault().map(|fault| {
        format!("<{kind} message=\"{}\">{}</{kind}>", escaped(&fault), escaped(&trial.said))
    });
    format!(
        "    <testcase classname=\"{class}\" name=\"{name}\" time=\"{time:.3}\">{}</testcase>\n",
        fault.unwrap_or_default()
    )
}

/// XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    let escape = |c| match c {
        '&' | '<' | '>' | '"' | '\n' | '\t' => format!("&#{};", u32::from(c)),
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.into(),
        _ => visible_char(c).into(),
    };
    text.chars().map(escape).collect()
}

//! Diagnostics for people, with source excerpts drawn by miette.

use std::fmt::Write;
use std::io;

use clap::builder::styling::{AnsiColor, Style};
use ctf2::diagnostics::Excerpts;
use ctf2::diagnostics::wording::log_line;
use ctf2::{Diagnostic, Place, Report, Severity};
use miette::{GraphicalReportHandler, GraphicalTheme};

use super::terminal;

/// Prints the diagnostics of a report on standard error.
pub(crate) fn print(report: &Report) {
    let has_color = terminal::has_color(&io::stderr());
    for diagnostic in report.diagnostics() {
        terminal::write_stderr(&render(diagnostic, has_color));
    }
}

pub(crate) fn print_summary(report: &Report) {
    terminal::note(format_args!("{}: {}", report.file(), report.summary()));
}

pub(crate) fn print_with_summary(report: &Report) {
    print(report);
    print_summary(report);
}

fn render(diagnostic: &Diagnostic, has_color: bool) -> String {
    let color =
        if diagnostic.severity() == Severity::Error { AnsiColor::Red } else { AnsiColor::Yellow };
    let heading = format!("{}[{}]", diagnostic.severity(), diagnostic.code());
    let (message, help) = (diagnostic.message(), diagnostic.help());
    let places = diagnostic.labelled_places().collect();
    Card { heading: &heading, color, message, places, help }.render(has_color)
}

/// A message about places in files. All its text is made safe for a terminal.
pub(crate) struct Card<'a> {
    pub(crate) heading: &'a str,
    pub(crate) color: AnsiColor,
    pub(crate) message: &'a str,
    /// Each with its label. The first is the main one.
    pub(crate) places: Vec<(&'a Place, Option<&'a str>)>,
    pub(crate) help: Option<&'a str>,
}

impl Card<'_> {
    pub(crate) fn render(&self, has_color: bool) -> String {
        let styled = |style: Style| if has_color { style } else { Style::new() };
        let (bold, heading) = (styled(Style::new().bold()), styled(self.color.on_default().bold()));
        let message = log_line(self.message);
        let mut text = format!("{heading}{}{heading:#}: {bold}{message}{bold:#}\n", self.heading);
        let (in_text, elsewhere): (Vec<_>, Vec<_>) =
            self.places.iter().copied().partition(|(place, _)| place.line().is_some());
        for (place, label) in elsewhere {
            let label = label.map(|label| format!(": {}", log_line(label))).unwrap_or_default();
            _ = writeln!(text, "   ─▶ {}{label}", log_line(&place.to_string()));
        }
        // miette draws in the order of the file, but the main place is to come first.
        let main = in_text.first().map(|(place, _)| *place);
        let (near, far): (Vec<_>, Vec<_>) =
            in_text.iter().partition(|(place, _)| main.is_some_and(|main| are_near(main, place)));
        text += &draw(&near, has_color);
        text += &draw(&far, has_color);
        if let Some(help) = self.help {
            let style = styled(AnsiColor::Cyan.on_default());
            _ = writeln!(text, "  {style}help:{style:#} {}", log_line(help));
        }
        text + "\n"
    }
}

/// Whether the excerpts of two places touch.
fn are_near(one: &Place, other: &Place) -> bool {
    let lines = one.line().zip(other.line());
    one.file() == other.file() && lines.is_some_and(|(one, other)| one.abs_diff(other) <= 3)
}

fn draw(places: &[(&Place, Option<&str>)], has_color: bool) -> String {
    let theme =
        if has_color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut drawn = String::new();
    _ = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .render_report(&mut drawn, &Excerpts::new(places.iter().copied()));
    // Before the excerpts comes miette's own heading, which is empty.
    drawn.trim_start_matches('\n').to_owned()
}

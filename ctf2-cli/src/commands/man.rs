//! `ctf2 man`: one page for the program and all its commands.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use crate::Arguments;
use crate::output::terminal;
use crate::status::Status;

type Section = fn(&Man, &mut dyn Write) -> io::Result<()>;

pub(crate) fn run() -> io::Result<Status> {
    let mut program = Arguments::command().disable_help_subcommand(true);
    program.build();
    let man = Man::new(program.clone());
    let mut page = Vec::new();
    for section in [Man::render_title, Man::render_name_section, Man::render_synopsis_section] {
        section(&man, &mut page)?;
    }
    writeln!(page, ".SH DESCRIPTION\n{}", body(&man, Man::render_extra_section)?)?;
    writeln!(page, ".SH COMMANDS")?;
    program.get_subcommands().try_for_each(|command| write_command(&mut page, command))?;
    terminal::with_stdout(|out| out.write_all(&page))?;
    Ok(Status::Fine)
}

fn write_command(page: &mut Vec<u8>, command: &Command) -> io::Result<()> {
    let man = Man::new(command.clone());
    writeln!(page, ".SS {}", command.get_name())?;
    writeln!(page, "{}\n.PP", body(&man, Man::render_synopsis_section)?)?;
    writeln!(page, "{}", body(&man, Man::render_description_section)?)?;
    writeln!(page, "{}", body(&man, Man::render_options_section)?)
}

/// The roff of a section, less the preamble and the heading that come with it.
fn body(man: &Man, section: Section) -> io::Result<String> {
    let mut roff = Vec::new();
    section(man, &mut roff)?;
    let roff = String::from_utf8_lossy(&roff);
    let lines = roff.lines().skip_while(|line| !line.starts_with(".SH")).skip(1);
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

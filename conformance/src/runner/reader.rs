//! Running the reader on one case.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use clap::Args;

const POLLING: Duration = Duration::from_millis(2);
/// How much of the reader's standard error is kept, in bytes.
const KEPT: u64 = 4096;

#[derive(Args)]
pub(crate) struct Reader {
    /// A reader that takes longer than this on one case hangs
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_limit: Duration,

    /// The exit statuses with which the reader refuses a trace; any other but 0 is a crash
    #[arg(long, value_name = "STATUS", value_delimiter = ',', default_value = "1")]
    refusal: Vec<i32>,

    /// The reader's command line. `{trace}` stands for the trace folder and `{metadata}` for its
    /// metadata file; with neither, the folder is the last argument
    #[arg(required = true, last = true)]
    command: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Accepted,
    Refused,
    Crashed(ExitStatus),
    Hung,
}

impl Reader {
    /// What the reader does with a copy of the case, and what it says on standard error.
    pub(crate) fn read(&self, case: &Path) -> io::Result<(Outcome, String)> {
        let scratch = tempfile::tempdir()?;
        let (trace, log) = (scratch.path().join("trace"), scratch.path().join("stderr"));
        copy_as_trace(case, &trace).map_err(|error| {
            io::Error::other(format!("cannot copy {}: {error}", case.display()))
        })?;
        let child = self.command(&trace).stderr(File::create(&log)?).spawn().map_err(|error| {
            io::Error::other(format!("cannot run {}: {error}", self.command[0]))
        })?;
        let outcome = self.wait(child)?;
        let mut said = Vec::new();
        File::open(log)?.take(KEPT).read_to_end(&mut said)?;
        Ok((outcome, String::from_utf8_lossy(&said).into_owned()))
    }

    fn command(&self, trace: &Path) -> Command {
        let [folder, file] = [trace, &trace.join("metadata")].map(|it| it.display().to_string());
        let fill = |word: &String| word.replace("{trace}", &folder).replace("{metadata}", &file);
        let mut words: Vec<_> = self.command.iter().map(fill).collect();
        if words == self.command {
            words.push(folder);
        }
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::null());
        command
    }

    fn wait(&self, mut child: Child) -> io::Result<Outcome> {
        let start = Instant::now();
        while start.elapsed() < self.time_limit {
            match child.try_wait()? {
                None => std::thread::sleep(POLLING),
                Some(status) if status.success() => return Ok(Outcome::Accepted),
                Some(status) if status.code().is_some_and(|it| self.refusal.contains(&it)) => {
                    return Ok(Outcome::Refused);
                }
                Some(status) => return Ok(Outcome::Crashed(status)),
            }
        }
        child.kill()?;
        child.wait()?;
        Ok(Outcome::Hung)
    }
}

fn copy_as_trace(case: &Path, trace: &Path) -> io::Result<()> {
    fs::create_dir(trace)?;
    if !case.is_dir() {
        return fs::copy(case, trace.join("metadata")).map(drop);
    }
    fs::read_dir(case)?.try_for_each(|entry| {
        let entry = entry?;
        fs::copy(entry.path(), trace.join(entry.file_name())).map(drop)
    })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let limit = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    limit.filter(|it| !it.is_zero()).ok_or("expected a number of seconds above 0")
}

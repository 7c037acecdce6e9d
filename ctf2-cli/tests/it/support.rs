//! Running the program in a folder of its own.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

/// The smallest valid metadata, as `upgrade --compact` writes it.
pub(crate) const VALID: &str =
    "\x1e{\"type\":\"preamble\",\"version\":2}\n\x1e{\"type\":\"data-stream-class\",\"id\":0}\n";

/// The root of the repository.
pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A temporary folder, in which the program runs.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a copy of what is in the repository's `samples` folder.
    pub(crate) fn with_samples() -> Self {
        let (scratch, samples) = (Self::new(), repository().join("samples"));
        for entry in walkdir::WalkDir::new(&samples) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                scratch.write(path.strip_prefix(&samples).unwrap(), fs::read(&path).unwrap());
            }
        }
        scratch
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Any program, set up to run here and without colour.
    pub(crate) fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `ctf2`, with `arguments` split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_ctf2"));
        command.args(arguments.split_whitespace());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs `ctf2` after the shell commands `before`.
    #[cfg(unix)]
    pub(crate) fn run_in_shell(&self, before: &str, arguments: &str) -> Run {
        let script = format!("{before}; exec \"$0\" {arguments}");
        self.program("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_ctf2")])
            .output()
            .unwrap()
            .into()
    }

    /// Runs `ctf2` with no right to write in `folder`.
    #[cfg(unix)]
    pub(crate) fn run_with_read_only(&self, folder: &str, arguments: &str) -> Run {
        use std::os::unix::fs::MetadataExt;
        use std::os::unix::process::CommandExt;

        const NOBODY: u32 = 65534;
        let shell = |script: &str| {
            let arguments = ["-c", script, env!("CARGO_BIN_EXE_ctf2"), folder];
            assert!(self.program("sh").args(arguments).status().unwrap().success());
        };
        // Root may write anywhere, so it runs a copy as a user who cannot reach the build folder.
        shell(r#"cp "$0" ctf2 && chmod -R a+rX . && chmod 555 "$1""#);
        let mut command = self.program(self.path("ctf2").to_str().unwrap());
        if fs::metadata(self.path("ctf2")).unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        let run = command.args(arguments.split_whitespace()).output().unwrap().into();
        shell(r#"chmod 755 "$1""#);
        run
    }

    pub(crate) fn run_with_input(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

/// How a run ended.
#[derive(Debug)]
pub(crate) struct Run {
    /// Absent after a signal.
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }

    /// Standard output, as one JSON value a line.
    pub(crate) fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

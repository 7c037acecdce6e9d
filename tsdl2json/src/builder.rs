//! The upgrade as a step of a Cargo build script.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ctf2_diagnostics::Policy;
use ctf2_metadata::build_script::{BuildError, pass_on_warnings, rerun_if_changed, save};
use ctf2_metadata::{Converted, Reader, convert};
use ctf2_model::Spacing;
use ctf2_validate::front_end::Document;
use ctf2_validate::{Dialect, Input};

const NO_OUT_DIR: &str =
    "`OUT_DIR` is not set: outside a build script, give `Builder::output` an absolute path";

/// Upgrades the metadata at `input` to `$OUT_DIR/metadata`, and returns that path.
///
/// This is [`Builder::build`] with the default options.
pub fn build(input: impl AsRef<Path>) -> Result<PathBuf, BuildError> {
    Builder::new(input).build()
}

/// An upgrade in a build script, with options.
///
/// ```no_run
/// tsdl2json::Builder::new("zephyr/subsys/tracing/ctf/tsdl/metadata")
///     .append("events.tsdl")
///     .output("trace/metadata")
///     .compact(true)
///     .deny_warnings(true)
///     .allow("keyword-as-name")
///     .reader(tsdl2json::Reader::Babeltrace2_1)
///     .build()
///     .unwrap();
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is written until `build` is called"]
pub struct Builder {
    inputs: Vec<PathBuf>,
    output: PathBuf,
    dialect: Dialect,
    spacing: Spacing,
    policy: Policy,
    readers: Vec<Reader>,
}

impl Builder {
    /// Starts with the metadata at `input`. Cargo runs a build script in its package's folder.
    pub fn new(input: impl AsRef<Path>) -> Self {
        Self {
            inputs: vec![input.as_ref().to_owned()],
            output: PathBuf::from("metadata"),
            dialect: Dialect::Ctf2,
            spacing: Spacing::Pretty,
            policy: Policy::default(),
            readers: Vec::new(),
        }
    }

    /// Reads another file after the earlier ones, as one text. Each diagnostic names its own file.
    pub fn append(mut self, input: impl AsRef<Path>) -> Self {
        self.inputs.push(input.as_ref().to_owned());
        self
    }

    /// Sets the file to write. A relative path starts in `$OUT_DIR`. The default is `metadata`.
    pub fn output(self, path: impl AsRef<Path>) -> Self {
        Self { output: path.as_ref().to_owned(), ..self }
    }

    /// Sets the dialect to write. The default is ratified CTF 2.
    pub fn dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Sets whether to write JSON without white space, for firmware that embeds it.
    pub fn compact(self, is_compact: bool) -> Self {
        Self { spacing: if is_compact { Spacing::Compact } else { Spacing::Pretty }, ..self }
    }

    /// Sets whether a warning fails the build.
    pub fn deny_warnings(mut self, are_denied: bool) -> Self {
        self.policy.deny_warnings = are_denied;
        self
    }

    /// Leaves out the warnings with this code. Errors cannot be allowed.
    pub fn allow(mut self, code: impl Into<String>) -> Self {
        self.policy.allowed.push(code.into());
        self
    }

    /// Fails the build if `reader` would refuse, crash on or misread the output. May be repeated.
    pub fn reader(mut self, reader: Reader) -> Self {
        self.readers.push(reader);
        self
    }

    /// Writes the output, and returns its path.
    ///
    /// It tells Cargo to run the script again when an input changes, and passes each warning on.
    /// An output that already has the right content is not touched, and neither is any on an error.
    pub fn build(self) -> Result<PathBuf, BuildError> {
        let out_dir = env::var_os("OUT_DIR").map(PathBuf::from);
        self.run(out_dir, &mut io::stdout().lock())
    }

    fn run(self, out_dir: Option<PathBuf>, cargo: &mut impl Write) -> Result<PathBuf, BuildError> {
        self.inputs.iter().for_each(|input| rerun_if_changed(cargo, input));
        let output = match out_dir {
            _ if self.output.is_absolute() => self.output.clone(),
            Some(out_dir) => out_dir.join(&self.output),
            None => return Err(io::Error::other(NO_OUT_DIR).into()),
        };
        let mut input = load(&self.inputs[0], &output)?;
        for path in &self.inputs[1..] {
            input = input.append(load(path, &output)?);
        }
        let document = Document::new(input)?;
        let Converted { text, report, .. } =
            convert(&document, self.dialect, self.spacing, self.policy, &self.readers)?;
        pass_on_warnings(cargo, &report);
        save(&output, text.as_bytes())?;
        Ok(output)
    }
}

fn load(path: &Path, output: &Path) -> io::Result<Input> {
    let input = Input::read(path)?;
    let [source, target] = [Path::new(input.name()), output].map(|path| path.canonicalize().ok());
    if source.is_some() && source == target {
        let output = output.display();
        return Err(io::Error::other(format!("the output would replace the input {output}")));
    }
    Ok(input)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn cargo_hears_of_inputs_and_warnings_on_one_line_each() {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("a\ncargo::error=forged");
        fs::write(&input, "trace { major = 1; minor = 8; byte_order = le; };").unwrap();
        let mut cargo = Vec::new();
        let output = Builder::new(&input).run(Some(folder.path().join("out")), &mut cargo).unwrap();

        assert_eq!(output, folder.path().join("out/metadata"));
        let name = format!("{}/a␊cargo::error=forged", folder.path().display());
        let said = String::from_utf8(cargo).unwrap();
        let [rerun, warning] = said.lines().collect::<Vec<_>>()[..] else { panic!("{said}") };
        assert_eq!(rerun, format!("cargo::rerun-if-changed={name}"));
        assert!(
            warning.starts_with(&format!("cargo::warning={name}:1:1: warning[missing-signature]"))
        );
    }

    #[test]
    fn a_relative_output_needs_out_dir() {
        let error = Builder::new("metadata.tsdl").run(None, &mut io::sink()).unwrap_err();
        assert_eq!(error.to_string(), NO_OUT_DIR);
    }
}

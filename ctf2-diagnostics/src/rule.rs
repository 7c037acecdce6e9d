//! Rules: what each diagnostic code means. A rule is declared beside its check, with [`rules!`].

use std::fmt;

use crate::example::Example;

/// How serious a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The input has no single meaning, or readers refuse it as invalid.
    Error,
    /// The input breaks the letter of its specification or is surely a slip, yet has one meaning.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// One kind of fault, with its stable code.
#[derive(Debug)]
pub struct Rule {
    declaration: Declaration,
    explanation: &'static str,
}

impl Rule {
    /// The stable name, such as `unknown-alias`.
    pub const fn code(&self) -> &'static str {
        self.declaration.code
    }

    /// The level at which `check` reports the fault.
    pub const fn severity(&self) -> Severity {
        self.declaration.severity
    }

    /// The fault, in one sentence.
    pub fn summary(&self) -> &'static str {
        self.explanation.lines().next().unwrap_or_default().trim()
    }

    /// The summary and the reason for the rule, in Markdown.
    pub fn explanation(&self) -> String {
        let lines = self.explanation.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The place in the specification.
    pub const fn reference(&self) -> &'static str {
        self.declaration.reference
    }

    /// Whether the fault has exactly one repair, which conversions make with a warning.
    pub const fn is_repairable(&self) -> bool {
        self.declaration.is_repairable
    }

    /// The arguments of the `ctf2` command that reports the fault, such as `check --data`.
    pub const fn command(&self) -> &'static str {
        self.declaration.command
    }

    /// An input with the fault, and the same input mended.
    pub const fn example(&self) -> &Example {
        &self.declaration.example
    }
}

/// A [`Rule`] without its explanation, which [`rules!`](crate::rules) takes from the doc comment.
#[derive(Debug)]
pub struct Declaration {
    code: &'static str,
    severity: Severity,
    reference: &'static str,
    is_repairable: bool,
    command: &'static str,
    example: Example,
}

impl Declaration {
    /// An error, stated at `reference` in a specification.
    pub const fn error(code: &'static str, reference: &'static str) -> Self {
        let (severity, example) = (Severity::Error, Example::EMPTY);
        Self { code, severity, reference, is_repairable: false, command: "check", example }
    }

    /// A warning, stated at `reference` in a specification.
    pub const fn warning(code: &'static str, reference: &'static str) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, reference) }
    }

    /// Says that the fault has one repair, which the front end makes, so a conversion can go on.
    pub const fn repairable(self) -> Self {
        Self { is_repairable: true, ..self }
    }

    /// Names the command that reports the fault, such as `convert --to tsdl`, if it is not `check`.
    pub const fn reported_by(self, command: &'static str) -> Self {
        Self { command, ..self }
    }

    /// The example's metadata: `text` in the hole of `template`. [`Example`] has the notation.
    pub const fn example(mut self, template: &'static str, text: &'static str) -> Self {
        self.example.template = template;
        self.example.text = text;
        self
    }

    /// The example's data stream, in the same notation.
    pub const fn data(mut self, stream: &'static str) -> Self {
        self.example.data = Some(stream);
        self
    }

    /// A further file of the example, which the command names.
    pub const fn file(mut self, name: &'static str, text: &'static str) -> Self {
        self.example.other_file = Some((name, text));
        self
    }

    /// Says that the bad example cannot avoid breaking the rule `code` as well.
    pub const fn alongside(mut self, code: &'static str) -> Self {
        self.example.alongside = Some(code);
        self
    }

    /// Completes the rule.
    pub const fn explained(self, explanation: &'static str) -> Rule {
        Rule { declaration: self, explanation }
    }
}

/// Declares the rules of a file, and lists them as its `RULES`.
///
/// The first line of each doc comment is the summary, and the whole of it is what `ctf2 explain`
/// prints. [The crate's page](crate) has an example.
#[macro_export]
macro_rules! rules {
    ($(
        $(#[doc = $doc:literal])+
        $vis:vis $name:ident = $level:ident($($argument:expr),+ $(,)?)
            $(.$method:ident($($more:expr),* $(,)?))*;
    )+) => {
        $(
            $(#[doc = $doc])+
            $vis static $name: $crate::Rule = $crate::Declaration::$level($($argument),+)
                $(.$method($($more),*))*
                .explained(concat!($($doc, "\n"),+));
        )+
        pub(crate) static RULES: &[&$crate::Rule] = &[$(&$name),+];
    };
}

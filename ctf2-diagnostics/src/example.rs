//! The examples of rules, which the manual prints and tests run.

/// A faulty input and its correction, written once.
///
/// | Notation | Stands for |
/// | --- | --- |
/// | `□` in the template | the example's own text |
/// | `«bad\|mended»` | what differs between the twins |
/// | `␞` | the record separator |
/// | `‹c1 1f›` | raw bytes |
/// | `⟦text×600⟧` | `text`, so many times |
#[derive(Debug)]
pub struct Example {
    pub(crate) template: &'static str,
    pub(crate) text: &'static str,
    pub(crate) data: Option<&'static str>,
    pub(crate) other_file: Option<(&'static str, &'static str)>,
    /// The code of another rule that the bad twin cannot help breaking.
    pub alongside: Option<&'static str>,
}

/// One of the twins of an [`Example`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twin {
    /// The input that breaks the rule.
    Bad,
    /// The input that keeps it.
    Mended,
}

impl Example {
    pub(crate) const EMPTY: Self =
        Self { template: "", text: "", data: None, other_file: None, alongside: None };

    /// Unstable: an example that belongs to no rule: `text` in the hole of `template`, and a data
    /// stream.
    pub const fn new(template: &'static str, text: &'static str, data: &'static str) -> Self {
        Self { template, text, data: Some(data), ..Self::EMPTY }
    }

    /// The metadata of one twin, with only `□` and `«|»` replaced.
    fn shown_metadata(&self, twin: Twin) -> String {
        choose(&self.template.replace('□', self.text), twin)
    }

    /// What each file is, with its bad and its mended text, to show.
    pub fn shown_files(&self) -> impl Iterator<Item = (&'static str, [String; 2])> {
        let twins = [Twin::Bad, Twin::Mended];
        let others = self.data.map(|data| ("data stream", data)).into_iter().chain(self.other_file);
        let others = others.map(move |(file, text)| (file, twins.map(|twin| choose(text, twin))));
        std::iter::once(("metadata", twins.map(|twin| self.shown_metadata(twin)))).chain(others)
    }

    /// The name and the text of a further file, which the rule's command names.
    pub fn other_file(&self) -> Option<(&'static str, &'static str)> {
        self.other_file
    }

    /// The `metadata` file of one twin.
    pub fn metadata(&self, twin: Twin) -> Vec<u8> {
        expand(&self.shown_metadata(twin))
    }

    /// The data stream file of one twin.
    pub fn data(&self, twin: Twin) -> Option<Vec<u8>> {
        Some(expand(&choose(self.data?, twin)))
    }
}

/// The lines of `text`, from 0, that remain without the first and last ones that `twin` shares.
pub fn differing_lines(text: &str, twin: &str) -> std::ops::Range<usize> {
    let [lines, others] = [text, twin].map(|it| it.split_inclusive('\n').collect::<Vec<_>>());
    let start = lines.iter().zip(&others).take_while(|(a, b)| a == b).count();
    let from_end = lines[start..].iter().rev().zip(others[start..].iter().rev());
    start..lines.len() - from_end.take_while(|(a, b)| a == b).count()
}

/// Copies `text`, with `replace` applied to what stands between each `open` and `close`.
fn substitute(text: &str, [open, close]: [char; 2], replace: impl Fn(&str) -> Vec<u8>) -> Vec<u8> {
    let mut pieces = text.split([open, close]);
    let mut bytes = Vec::new();
    while let Some(outside) = pieces.next() {
        bytes.extend(outside.as_bytes());
        bytes.extend(pieces.next().map(&replace).unwrap_or_default());
    }
    bytes
}

fn choose(text: &str, twin: Twin) -> String {
    let chosen = substitute(text, ['«', '»'], |both| {
        let (bad, mended) = both.split_once('|').unwrap_or((both, ""));
        if twin == Twin::Bad { bad.into() } else { mended.into() }
    });
    String::from_utf8_lossy(&chosen).into_owned()
}

fn expand(text: &str) -> Vec<u8> {
    let repeated = substitute(&text.replace('␞', "\x1e"), ['⟦', '⟧'], |repeat| {
        let (text, count) = repeat.rsplit_once('×').unwrap_or((repeat, "1"));
        text.repeat(count.parse().unwrap_or(1)).into()
    });
    substitute(&String::from_utf8_lossy(&repeated), ['‹', '›'], |hex| {
        hex.split_whitespace().filter_map(|byte| u8::from_str_radix(byte, 16).ok()).collect()
    })
}

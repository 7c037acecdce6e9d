//! One metadata as the editor has it now: its files, and what has been worked out about them.

use std::cell::OnceCell;
use std::rc::Rc;

use ctf2::analysis::Analysis;
use ctf2::diagnostics::Applicability;
use ctf2::{Checker, Fixed, Input, Place, Report};
use lsp_types::{Location, Uri};

use crate::files::Text;

pub(crate) struct File {
    pub(crate) uri: Uri,
    /// What diagnostics call it.
    pub(crate) name: String,
    pub(crate) text: Rc<Text>,
    pub(crate) is_open: bool,
}

pub(crate) struct Metadata {
    pub(crate) files: Vec<File>,
    /// The faults of a project file that could not be followed.
    pub(crate) project_faults: Option<Report>,
    checker: Checker,
    input: Input,
    report: OnceCell<Report>,
    analysis: OnceCell<Analysis>,
    fixed: OnceCell<Fixed>,
}

impl Metadata {
    /// `None` if there are no files.
    pub(crate) fn new(checker: Checker, parts: Vec<(File, Input)>) -> Option<Self> {
        let (files, inputs): (_, Vec<_>) = parts.into_iter().unzip();
        let input = inputs.into_iter().reduce(Input::append)?;
        let (report, analysis, fixed) = Default::default();
        Some(Self { files, project_faults: None, checker, input, report, analysis, fixed })
    }

    pub(crate) fn report(&self) -> &Report {
        self.report.get_or_init(|| self.checker.check(self.input.clone()))
    }

    pub(crate) fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| self.checker.analyze(self.input.clone()))
    }

    /// The files after all safe fixes.
    pub(crate) fn fixed(&self) -> &Fixed {
        self.fixed.get_or_init(|| self.checker.fix(self.input.clone(), Applicability::Safe))
    }

    pub(crate) fn file(&self, uri: &Uri) -> Option<&File> {
        self.files.iter().find(|it| it.uri == *uri)
    }

    pub(crate) fn file_of(&self, place: &Place) -> &File {
        self.files.iter().find(|it| it.name == place.file()).unwrap_or(&self.files[0])
    }

    /// A place that has no line is put at the start of its file.
    pub(crate) fn locate(&self, place: &Place) -> Location {
        let file = self.file_of(place);
        let bytes = place.source().map(|(_, bytes)| bytes).unwrap_or_default();
        Location::new(file.uri.clone(), file.text.range(bytes))
    }
}

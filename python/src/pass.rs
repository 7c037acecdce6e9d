//! One pass over the events: decoding without the interpreter's lock, Ctrl-C, and faults.

use std::sync::Arc;
use std::time::Instant;

use ctf2::Report;
use ctf2::data::{Decoder, Error, Loss, Record, Recording, Selection, Step};
use pyo3::prelude::*;

use crate::errors;
use crate::interruption::SIGNAL_INTERVAL;

/// What a pass fills.
pub(crate) trait Batch: Send {
    fn add_record(&mut self, record: Record) -> Result<(), Error>;

    fn add_loss(&mut self, _: Loss) {}

    fn is_full(&self) -> bool;

    /// Whether it is worth handing out, when no more comes at once.
    fn is_ready(&self) -> bool;
}

/// What a pass is to read.
#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) recording: Arc<Recording>,
    pub(crate) selection: Selection,
    /// Whether an error in the data raises, or only warns.
    pub(crate) raises: bool,
}

self_cell::self_cell!(
    struct OwnedDecoder {
        owner: Arc<Recording>,
        #[not_covariant]
        dependent: Decoder,
    }
);

pub(crate) struct Pass {
    /// `None` after the end.
    decoder: Option<OwnedDecoder>,
    raises: bool,
    /// What ended the pass, to be raised once the events before it are handed out.
    failure: Option<Error>,
    /// The faults that are still to be warned of.
    faults: Report,
}

impl Request {
    pub(crate) fn start(&self, py: Python) -> PyResult<Pass> {
        let Self { recording, selection, raises } = self;
        let decoder = py
            .detach(|| OwnedDecoder::try_new(recording.clone(), |it| it.decoder(selection)))
            .map_err(|error| errors::exception(py, error, "DataError"))?;
        errors::warn_of(py, &decoder.with_dependent(|_, it| it.notes()))?;
        let (failure, faults) = Default::default();
        Ok(Pass { decoder: Some(decoder), raises: *raises, failure, faults })
    }
}

impl Pass {
    /// Decodes into `batch` until it is ready, or the pass is over.
    pub(crate) fn fill(&mut self, py: Python, batch: &mut impl Batch) -> PyResult<()> {
        while self.decoder.is_some() && !batch.is_ready() {
            py.check_signals()?;
            match py.detach(|| self.decode(batch)) {
                Ok(true) => {}
                outcome => (self.decoder, self.failure) = (None, outcome.err()),
            }
            self.warn(py)?;
        }
        Ok(())
    }

    /// Ends the pass, and raises what ended it sooner, if anything did.
    pub(crate) fn finish(&mut self, py: Python) -> PyResult<()> {
        self.decoder = None;
        self.failure.take().map_or(Ok(()), |error| Err(errors::exception(py, error, "DataError")))
    }

    fn warn(&mut self, py: Python) -> PyResult<()> {
        if self.faults.diagnostics().is_empty() {
            return Ok(());
        }

        errors::warn(py, errors::with_report(py, "DataWarning", &std::mem::take(&mut self.faults)))
    }

    /// Decodes for a short while, and says whether more may come.
    fn decode(&mut self, batch: &mut impl Batch) -> Result<bool, Error> {
        const STEPS_BETWEEN_LOOKS_AT_THE_TIME: u32 = 32;
        let Some(decoder) = &mut self.decoder else { return Ok(false) };
        let (start, mut steps) = (Instant::now(), 0_u32);
        decoder.with_dependent_mut(|_, decoder| {
            while let Some(step) = decoder.advance()? {
                let is_pause = matches!(step, Step::Pause);
                match step {
                    Step::Record(record) => batch.add_record(record)?,
                    Step::Loss(loss) => batch.add_loss(loss),
                    Step::Faults(mut report) if self.raises && report.has_errors() => {
                        report.close_summary(r#"open with errors="warn" to read on"#.into());
                        return Err(report.into());
                    }
                    Step::Faults(report) => self.faults.append(report),
                    _ => {}
                }
                steps += 1;
                let is_late = (is_pause || steps % STEPS_BETWEEN_LOOKS_AT_THE_TIME == 0)
                    && start.elapsed() > SIGNAL_INTERVAL;
                if batch.is_full() || is_late || (is_pause && batch.is_ready()) {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }
}

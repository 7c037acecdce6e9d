//! Progress bars on standard error, for runs that last and only on a terminal.

use std::io::{self, IsTerminal};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

use ctf2::data::{Recording, Trace};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// A run that is over sooner shows no bar.
const DELAY: Duration = Duration::from_millis(500);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Gives a function that counts further bytes of `total`. Dropping it takes the bar away.
pub(crate) fn bytes(total: Option<u64>) -> impl Fn(u64) + Send + Sync + 'static {
    let template = match total {
        Some(_) => "{wide_bar} {bytes} of {total_bytes}, {eta} to go",
        None => "{spinner} {bytes}",
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::hidden().with_style(style).with_finish(ProgressFinish::AndClear);
    total.inspect(|&total| bar.set_length(total));
    let (is_terminal, shown) = (io::stderr().is_terminal(), Once::new());
    move |count| {
        if is_terminal && bar.elapsed() > DELAY {
            shown.call_once(|| _ = BARS.add(bar.clone()));
        }
        bar.inc(count);
    }
}

/// Returns `trace` with a bar for its reading.
pub(crate) fn of_trace(trace: Trace) -> Trace {
    let advance = bytes(Some(trace.size()));
    trace.on_progress(advance)
}

/// Returns `recording` with one bar for the reading of all its traces.
pub(crate) fn of_recording(recording: Recording) -> Recording {
    let advance = Arc::new(bytes(Some(recording.traces().iter().map(Trace::size).sum())));
    recording.map(|trace| {
        let advance = advance.clone();
        trace.on_progress(move |count| advance(count))
    })
}

/// Runs `print` with the bars out of its way.
pub(crate) fn aside<T>(print: impl FnOnce() -> T) -> T {
    match LazyLock::get(&BARS) {
        Some(bars) => bars.suspend(print),
        None => print(),
    }
}

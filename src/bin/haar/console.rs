//! Messages and progress, on standard error. A closed pipe there never stops the work.

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use std::{
    fmt::Display,
    io::{self, Write},
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints one line, above any progress bar.
pub fn note(message: impl Display) {
    let line = printable(message) + "\n";
    let _ = without_bars(|| io::stderr().write_all(line.as_bytes()));
}

/// Hides the progress bars while `print` writes.
pub fn without_bars<R>(print: impl FnOnce() -> R) -> R {
    BARS.suspend(print)
}

/// The text with its control characters spelled out, so that a file's name cannot steer a terminal.
pub fn printable(text: impl Display) -> String {
    let mut spelled = String::new();
    for c in text.to_string().chars() {
        if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
            spelled.extend(c.escape_default());
        } else {
            spelled.push(c);
        }
    }
    spelled
}

/// `1 stage` or `2 stages`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A bar that shows only on a terminal, and vanishes when dropped.
pub fn bar(label: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {elapsed} {wide_msg}")
        .expect("a valid template")
        .progress_chars("=> ");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_prefix(label);
    let bar = BARS.add(bar.with_finish(ProgressFinish::AndClear));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}

/// Reports and counts the inputs that cannot be used.
#[derive(Default)]
pub struct Skipped(AtomicUsize);

impl Skipped {
    pub fn report(&self, what_and_why: impl Display) {
        self.0.fetch_add(1, Ordering::Relaxed);
        note(format_args!("haar: skipped {what_and_why}"));
    }

    /// The value of `result`, unless it is a failure to report against `input`.
    pub fn unless_failed<T>(&self, input: impl Display, result: anyhow::Result<T>) -> Option<T> {
        result.map_err(|cause| self.report(format_args!("{input}: {}", describe(&cause)))).ok()
    }

    pub fn count(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    /// Fails if anything was skipped, for commands whose results are then incomplete.
    pub fn into_result(self) -> anyhow::Result<()> {
        anyhow::ensure!(self.count() == 0, "{} could not be used", counted(self.count(), "input"));
        Ok(())
    }
}

/// An error and its causes on one line. Some libraries repeat the cause in their own message.
pub fn describe(error: &anyhow::Error) -> String {
    let mut line = String::new();
    for cause in error.chain().map(|cause| cause.to_string()) {
        if !line.contains(cause.trim()) {
            line += if line.is_empty() { "" } else { ": " };
            line += cause.trim();
        }
    }
    line
}

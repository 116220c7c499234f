//! A progress bar if somebody is watching, and a log line now and then.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use yonabe_stage::Progress;

use super::BARS;

/// How often progress is logged when there is no terminal to draw it on.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// The progress of one stage.
pub struct Meter {
    bar: ProgressBar,
    unit: &'static str,
    /// `None` on a terminal.
    last_logged: Option<Mutex<Instant>>,
}

impl Meter {
    /// A meter that counts `unit`, such as games, toward `total` if that is known.
    pub fn new(title: String, total: Option<u64>, unit: &'static str) -> Self {
        let layout = match total {
            Some(_) => format!(
                "{{prefix}} {{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}"
            ),
            None => format!("{{prefix}} {{spinner}} {{human_pos}} {unit} {{msg}}"),
        };
        let bar = BARS
            .add(total.map_or_else(ProgressBar::no_length, ProgressBar::new))
            .with_style(ProgressStyle::with_template(&layout).expect("the layouts are fixed"))
            .with_prefix(title)
            .with_finish(ProgressFinish::AndClear);
        Self {
            bar,
            unit,
            last_logged: (!io::stderr().is_terminal()).then(|| Instant::now().into()),
        }
    }
}

impl Progress for Meter {
    fn advance(&self, amount: u64) {
        self.bar.inc(amount);
        let Some(last_logged) = &self.last_logged else { return };
        let mut last_logged = last_logged.lock().unwrap_or_else(PoisonError::into_inner);
        if last_logged.elapsed() >= LOG_INTERVAL {
            *last_logged = Instant::now();
            let Self { bar, unit, .. } = self;
            let total = bar.length().map(|total| format!(" of {}", HumanCount(total)));
            let count = format!("{}{}", HumanCount(bar.position()), total.unwrap_or_default());
            tracing::info!(
                "{}",
                format!("{}: {count} {unit} {}", bar.prefix(), bar.message()).trim_end()
            );
        }
    }

    fn note(&self, words: &str) {
        self.bar.set_message(format!("({words})"));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        BARS.remove(&self.bar);
    }
}

//! A progress bar if somebody is watching, and a log line now and then.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use yonabe_stage::Progress;
use yonabe_storage::{LiveStatus, StageProgress};

use super::BARS;

/// How often progress is logged when there is no terminal to draw it on.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// The progress of one stage.
pub struct Meter {
    bar: ProgressBar,
    unit: &'static str,
    /// `None` on a terminal.
    last_logged: Option<Mutex<Instant>>,
    /// Where the dashboards look, and when that was last written.
    live: Option<(LiveStatus, Mutex<Instant>)>,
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
            live: None,
        }
    }

    /// Tells the dashboards as well.
    pub fn reporting_to(mut self, live: LiveStatus) -> Self {
        self.live = Some((live, Instant::now().into()));
        self
    }

    fn progress(&self) -> StageProgress {
        let (done, total) = (self.bar.position(), self.bar.length());
        let seconds_left = total.map(|_| self.bar.eta().as_secs_f64());
        StageProgress {
            unit: self.unit.into(),
            done,
            total,
            seconds_left,
            note: self.bar.message(),
        }
    }
}

/// Whether `interval` has gone by since the time in `last`, which is then set to now.
fn is_due(last: &Mutex<Instant>, interval: Duration) -> bool {
    let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
    (last.elapsed() >= interval).then(|| *last = Instant::now()).is_some()
}

impl Progress for Meter {
    fn advance(&self, amount: u64) {
        self.bar.inc(amount);
        if let Some((live, _)) =
            self.live.as_ref().filter(|(_, last)| is_due(last, REPORT_INTERVAL))
        {
            // It is only a picture, and a full disk is reported by the work itself.
            let _ = live.report_progress(Some(&self.progress()));
        }
        if self.last_logged.as_ref().is_some_and(|last| is_due(last, LOG_INTERVAL)) {
            let Self { bar, unit, .. } = self;
            let total = bar.length().map(|total| format!(" of {}", HumanCount(total)));
            let count = format!("{}{}", HumanCount(bar.position()), total.unwrap_or_default());
            tracing::info!(
                parent: None,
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
        if let Some((live, _)) = &self.live {
            // The next stage writes over whatever is left.
            let _ = live.report_progress(None);
        }
    }
}

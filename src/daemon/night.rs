//! Where one night ends and the next begins.

use yonabe_storage::{Severity, Timestamp};

use super::Journal;
use crate::schedule::Schedule;

/// Keeps the catalogue's nights in step with the schedule.
pub(super) struct Nights {
    is_under_way: bool,
    window_closes: Option<jiff::Timestamp>,
}

impl Nights {
    /// Ends the night that a killed daemon has left open.
    pub(super) fn new(journal: Journal) -> Self {
        end_at(journal, None);
        Self { is_under_way: false, window_closes: None }
    }

    /// Call it before any work. A night that is under way goes on.
    pub(super) fn begin(&mut self, journal: Journal, schedule: &Schedule) -> anyhow::Result<()> {
        self.window_closes = schedule.phase(jiff::Timestamp::now()).until;
        if !self.is_under_way {
            journal.catalogue.begin_night(self.window_closes.map(|time| time.as_second()))?;
            self.is_under_way = true;
        }
        Ok(())
    }

    /// Ends the night if its window has closed, even if the machine slept until the next one.
    pub(super) fn end_if_over(&mut self, journal: Journal, schedule: &Schedule) {
        let now = jiff::Timestamp::now();
        let has_closed = self.window_closes.is_some_and(|time| time <= now);
        if self.is_under_way && (has_closed || !schedule.phase(now).is_open) {
            self.end(journal);
        }
    }

    pub(super) fn end(&mut self, journal: Journal) {
        if std::mem::take(&mut self.is_under_way) {
            end_at(journal, Some(Timestamp::now()));
        }
    }
}

/// The summary is news, so the webhook gets it.
fn end_at(journal: Journal, time: Option<Timestamp>) {
    match journal.catalogue.end_night(time) {
        Ok(Some(night)) => {
            let mut summary = format!("night {} is over: {night}", night.number);
            match journal.catalogue.lines() {
                Ok(lines) => summary.extend(
                    lines.iter().filter(|it| it.is_news_in(&night)).map(|it| format!("; {it}")),
                ),
                Err(error) => tracing::warn!("the night's summary lacks the lines: {error}"),
            }
            journal.announce(Severity::News, None, &summary);
        }
        Ok(None) => {}
        Err(error) => tracing::warn!("the night's summary will come at the next start: {error}"),
    }
}

//! When work has to end, or may go on.

use std::time::Duration;

use jiff::Timestamp;
use yonabe_stage::Uptime;

use crate::schedule::Schedule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deadline {
    /// A time of day, which follows the wall clock.
    Window(Timestamp),
    /// The end of a length of time awake, which no change of the clock moves.
    Timer(Uptime),
}

impl Deadline {
    pub(super) fn left(self) -> Duration {
        match self {
            Self::Window(end) => {
                end.duration_since(Timestamp::now()).try_into().unwrap_or_default()
            }
            Self::Timer(end) => end.left(),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Deadlines {
    /// When `--for` runs out.
    pub(super) end: Option<Deadline>,
    /// The deadline that the last generation finished under.
    pub(super) met: Option<Deadline>,
}

impl Deadlines {
    /// The end of `--for` or of the window, whichever is first.
    pub(super) fn next(self, schedule: &Schedule) -> Option<Deadline> {
        let window = schedule.phase(Timestamp::now()).until.map(Deadline::Window);
        window.into_iter().chain(self.end).min_by_key(|deadline| deadline.left())
    }
}

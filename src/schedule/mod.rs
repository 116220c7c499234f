//! When the daemon may work.
//!
//! Whether a window is open follows from the time alone, and never from having seen it open. So a
//! daemon that starts or wakes from suspend in the middle of one gets it right.

mod cron;
#[cfg(test)]
mod tests;

use anyhow::Context;
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use self::cron::Cron;

/// Windows that hand over to each other this many times are taken never to close.
const MAX_HANDOVERS: usize = 200;
const INSTANT: SignedDuration = SignedDuration::from_nanos(1);

/// The `[schedule]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Schedule {
    /// Unless set, the system's.
    zone: Option<Zone>,
    /// With none, any time will do.
    windows: Vec<Window>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Window {
    start: Cron,
    end: Cron,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Zone(TimeZone);

/// A stretch of time in or out of the windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    pub is_open: bool,
    /// `None` if there is no end in sight.
    pub until: Option<Timestamp>,
}

impl Schedule {
    pub fn has_windows(&self) -> bool {
        !self.windows.is_empty()
    }

    /// Whether there are windows, but neither the user nor the system says in which zone.
    pub fn lacks_zone(&self) -> bool {
        self.has_windows() && self.zone.is_none() && TimeZone::try_system().is_err()
    }

    pub fn phase(&self, now: Timestamp) -> Phase {
        let zone = self.zone();
        let time = latest_shown(&zone, now);
        let is_open = self.is_open(time);
        let next_edge = |&time: &DateTime| {
            let edges = self.windows.iter().map(|w| if is_open { &w.end } else { &w.start });
            edges.filter_map(|edge| edge.after(time)).min()
        };
        let mut edges = std::iter::successors(next_edge(&time), next_edge).take(MAX_HANDOVERS);
        let change = edges.find(|&edge| self.is_open(edge) != is_open);
        Phase { is_open, until: change.and_then(|time| first_reaching(&zone, time)) }
    }

    /// A moment as the schedule's clock shows it.
    pub fn show(&self, moment: Timestamp) -> String {
        moment.to_zoned_datetime(self.zone()).strftime("%a %Y-%m-%d %H:%M %Z").to_string()
    }

    fn is_open(&self, time: DateTime) -> bool {
        let is_open = |window: &Window| window.start.up_to(time) >= window.end.up_to(time);
        self.windows.is_empty() || self.windows.iter().any(is_open)
    }

    fn zone(&self) -> TimeZone {
        self.zone.clone().map_or_else(TimeZone::system, |Zone(zone)| zone)
    }
}

/// The latest time that the zone's clocks have shown. It stands still while they repeat an hour,
/// so nothing happens twice.
fn latest_shown(zone: &TimeZone, now: Timestamp) -> DateTime {
    let before_change =
        zone.preceding(now + INSTANT).next().map(|change| change.timestamp() - INSTANT);
    zone.to_datetime(now).max(zone.to_datetime(before_change.unwrap_or(now)))
}

/// When the zone's clocks first show `time`, or jump past it.
fn first_reaching(zone: &TimeZone, time: DateTime) -> Option<Timestamp> {
    let moments = zone.to_ambiguous_timestamp(time);
    let earlier = moments.earlier().ok()?;
    match moments.offset() {
        AmbiguousOffset::Gap { .. } => Some(zone.following(earlier).next()?.timestamp()),
        AmbiguousOffset::Unambiguous { .. } | AmbiguousOffset::Fold { .. } => Some(earlier),
    }
}

impl TryFrom<String> for Zone {
    type Error = anyhow::Error;

    fn try_from(name: String) -> anyhow::Result<Self> {
        let unknown = || format!("there is no time zone {name:?}; name one such as \"Asia/Tokyo\"");
        TimeZone::get(&name).ok().map(Self).with_context(unknown)
    }
}

impl From<Zone> for String {
    fn from(Zone(zone): Zone) -> Self {
        zone.iana_name().unwrap_or_default().into()
    }
}

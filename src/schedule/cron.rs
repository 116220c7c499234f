//! Crontab's expressions on top of the `cron` crate, whose own have seconds, number Sunday 1, and
//! need both day fields to match. They know wall-clock time, and nothing of zones.

use std::str::FromStr;

use anyhow::{Context, bail, ensure};
use cron::{Schedule, TimeUnitSpec};
use jiff::civil::{DateTime, date};
use jiff::{SignedDuration, ToSpan};
use serde::{Deserialize, Serialize};

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
const WEEKDAYS: [&str; 8] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// A set of minutes: `MINUTE HOUR DAY MONTH WEEKDAY`, a name such as `@daily`, or `HH:MM` each day.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Cron {
    text: String,
    /// A minute belongs if any of these has it.
    schedules: Vec<Schedule>,
}

impl Cron {
    /// The first of its minutes after `time`.
    pub fn after(&self, time: DateTime) -> Option<DateTime> {
        let time = to_chrono(time)?;
        self.schedules.iter().filter_map(|it| it.after(&time).next()).min().map(from_chrono)
    }

    /// The last of its minutes up to and including `time`.
    pub fn up_to(&self, time: DateTime) -> Option<DateTime> {
        let time = to_chrono(time + 1.second())?;
        self.schedules.iter().filter_map(|it| it.after(&time).next_back()).max().map(from_chrono)
    }
}

fn to_chrono(time: DateTime) -> Option<chrono::DateTime<chrono::Utc>> {
    chrono::DateTime::from_timestamp(time.duration_since(EPOCH).as_secs(), 0)
}

fn from_chrono(time: chrono::DateTime<chrono::Utc>) -> DateTime {
    EPOCH + SignedDuration::from_secs(time.timestamp())
}

impl FromStr for Cron {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let fields = match text.trim() {
            "@hourly" => vec!["0", "*", "*", "*", "*"],
            "@daily" | "@midnight" => vec!["0", "0", "*", "*", "*"],
            "@weekly" => vec!["0", "0", "*", "*", "0"],
            "@monthly" => vec!["0", "0", "1", "*", "*"],
            "@yearly" | "@annually" => vec!["0", "0", "1", "1", "*"],
            text => match text.split_once(':') {
                Some((hour, minute)) => vec![minute, hour, "*", "*", "*"],
                None => text.split_whitespace().collect(),
            },
        };
        let [minute, hour, day, month, weekday] = fields[..] else {
            bail!("write a time such as \"23:00\", or five cron fields such as \"0 23 * * 1-5\"");
        };
        // The crate takes no step as long as its field.
        let (minute, hour) = (minute.replace("*/60", "0"), hour.replace("*/24", "0"));
        let parse = |fields: [&str; 5]| Schedule::from_str(&format!("0 {}", fields.join(" ")));
        for (index, (field, name, range)) in [
            (minute.as_str(), "minute", "0 to 59"),
            (&hour, "hour", "0 to 23"),
            (day, "day of the month", "1 to 31"),
            (month, "month", "1 to 12"),
        ]
        .into_iter()
        .enumerate()
        {
            let alone = std::array::from_fn(|n| if n == index { field } else { "*" });
            parse(alone).ok().with_context(|| complaint(name, range, field))?;
        }
        let names =
            &weekday_names(weekday).with_context(|| complaint("weekday", "0 to 7", weekday))?;
        let days = match day.starts_with('*') || weekday.starts_with('*') {
            true => vec![(day, names.as_str())],
            false => vec![(day, "*"), ("*", names)],
        };
        let schedule = |(day, weekday)| parse([&minute, &hour, day, month, weekday]);
        let schedules = days.into_iter().map(schedule).collect::<Result<_, _>>()?;
        let cron = Self { text: text.into(), schedules };
        ensure!(cron.after(date(2024, 1, 1).into()).is_some(), "there is no such date");
        Ok(cron)
    }
}

fn complaint(name: &str, range: &str, field: &str) -> String {
    format!(
        "the {name} must be from {range}, not `{field}`; a range runs forward, and a step is at least 1"
    )
}

/// The days of a weekday field, by name. The crate reads its numbers as hours, which start at 0 too.
fn weekday_names(field: &str) -> Option<String> {
    let field = field.to_lowercase().replace('*', "0-7").replace("-sun", "-7");
    let field = (0..7).fold(field, |field, n| field.replace(WEEKDAYS[n], &n.to_string()));
    let is_day = |word: &str| word.parse().is_ok_and(|number: usize| number < WEEKDAYS.len());
    let hours = Schedule::from_str(&format!("0 0 {field} * * *")).ok();
    let hours = hours.filter(|_| field.split([',', '-', '/']).all(is_day))?;
    let names = hours.hours().iter().filter_map(|day| WEEKDAYS.get(day as usize).copied());
    Some(names.collect::<Vec<_>>().join(","))
}

impl TryFrom<String> for Cron {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        text.parse()
    }
}

impl From<Cron> for String {
    fn from(cron: Cron) -> Self {
        cron.text
    }
}

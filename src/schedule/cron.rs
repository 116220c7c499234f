//! Five-field expressions, as crontab reads them. They know wall-clock time, and nothing of zones.

use std::str::FromStr;

use anyhow::{Context, bail, ensure};
use jiff::civil::{Date, DateTime, date};
use serde::{Deserialize, Serialize};

/// Every day of the year comes within this many. The 29th of February can take eight years.
const SEARCHED_DAYS: usize = 8 * 366;

const MONTHS: &[&str] =
    &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];

const MINUTE: Field = Field { name: "minute", first: 0, last: 59, names: &[] };
const HOUR: Field = Field { name: "hour", first: 0, last: 23, names: &[] };
const DAY: Field = Field { name: "day of the month", first: 1, last: 31, names: &[] };
const MONTH: Field = Field { name: "month", first: 1, last: 12, names: MONTHS };
const WEEKDAY: Field = Field { name: "weekday", first: 0, last: 7, names: WEEKDAYS };

/// A set of minutes: `MINUTE HOUR DAY MONTH WEEKDAY`, a name such as `@daily`, or `HH:MM` each day.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Cron {
    text: String,
    minutes: Set,
    hours: Set,
    days: Set,
    months: Set,
    weekdays: Set,
    /// Crontab takes a day that matches either field, unless one of them starts with `*`.
    either_day: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Set(u64);

impl Set {
    fn has(self, value: i8) -> bool {
        self.0 >> value & 1 == 1
    }

    fn iter(self) -> impl DoubleEndedIterator<Item = i8> {
        (0..60).filter(move |&value| self.has(value))
    }
}

impl Cron {
    /// The first of its minutes after `time`.
    pub fn after(&self, time: DateTime) -> Option<DateTime> {
        let days = std::iter::successors(Some(time.date()), |day| day.tomorrow().ok());
        days.take(SEARCHED_DAYS).find_map(|day| self.times_on(day).find(|&found| found > time))
    }

    /// The last of its minutes up to and including `time`.
    pub fn up_to(&self, time: DateTime) -> Option<DateTime> {
        let days = std::iter::successors(Some(time.date()), |day| day.yesterday().ok());
        days.take(SEARCHED_DAYS).find_map(|day| self.times_on(day).rfind(|&found| found <= time))
    }

    fn times_on(&self, day: Date) -> impl DoubleEndedIterator<Item = DateTime> {
        let hours = if self.has_day(day) { self.hours } else { Set(0) };
        let times_in =
            move |hour| self.minutes.iter().map(move |minute| day.at(hour, minute, 0, 0));
        hours.iter().flat_map(times_in)
    }

    fn has_day(&self, day: Date) -> bool {
        let by_date = self.days.has(day.day());
        let by_weekday = self.weekdays.has(day.weekday().to_sunday_zero_offset());
        self.months.has(day.month())
            && if self.either_day { by_date || by_weekday } else { by_date && by_weekday }
    }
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
        let Set(weekdays) = WEEKDAY.parse(weekday)?;
        let cron = Self {
            text: text.into(),
            minutes: MINUTE.parse(minute)?,
            hours: HOUR.parse(hour)?,
            days: DAY.parse(day)?,
            months: MONTH.parse(month)?,
            weekdays: Set(weekdays | weekdays >> 7),
            either_day: !day.starts_with('*') && !weekday.starts_with('*'),
        };
        ensure!(cron.after(date(2024, 1, 1).into()).is_some(), "there is no such date");
        Ok(cron)
    }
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

struct Field {
    name: &'static str,
    first: u8,
    last: u8,
    /// Of the values from `first` on.
    names: &'static [&'static str],
}

impl Field {
    fn parse(&self, list: &str) -> anyhow::Result<Set> {
        list.split(',').try_fold(Set(0), |Set(bits), item| Ok(Set(bits | self.item(item)?)))
    }

    fn item(&self, item: &str) -> anyhow::Result<u64> {
        let (range, step) = item.split_once('/').map_or((item, None), |(a, b)| (a, Some(b)));
        let (from, to) = match range.split_once('-') {
            None if range == "*" => (self.first, self.last),
            None if step.is_some() => (self.value(range)?, self.last),
            None => (self.value(range)?, self.value(range)?),
            Some((from, to)) => (self.value(from)?, self.end_value(to)?),
        };
        ensure!(from <= to, "the {} range `{range}` runs backward; write it as two", self.name);
        let step = step.map_or(Some(1), |step| step.parse().ok()).filter(|&step| step > 0);
        let step = step.with_context(|| format!("the step in `{item}` must be at least 1"))?;
        Ok((from..=to).step_by(step).fold(0, |bits, value| bits | 1 << value))
    }

    fn value(&self, word: &str) -> anyhow::Result<u8> {
        let Self { name, first, last, names } = *self;
        let named = names.iter().position(|name| name.eq_ignore_ascii_case(word));
        let value = named.map(|index| first + index as u8).or(word.parse().ok());
        let value = value.filter(|value| (first..=last).contains(value));
        value.with_context(|| format!("the {name} must be from {first} to {last}, not `{word}`"))
    }

    /// Sunday also ends the week, as in `fri-sun`.
    fn end_value(&self, word: &str) -> anyhow::Result<u8> {
        let is_last = self.names.last().is_some_and(|last| last.eq_ignore_ascii_case(word));
        if is_last { Ok(self.last) } else { self.value(word) }
    }
}

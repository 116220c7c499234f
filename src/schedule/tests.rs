use jiff::civil::date;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn schedule(zone: &str, windows: &[(&str, &str)]) -> Schedule {
    let window = |&(start, end): &(&str, &str)| Window {
        start: start.parse().unwrap(),
        end: end.parse().unwrap(),
    };
    let zone = Some(zone.to_owned().try_into().unwrap());
    Schedule { zone, windows: windows.iter().map(window).collect() }
}

#[track_caller]
fn assert_phase(schedule: &Schedule, now: &str, is_open: bool, until: &str) {
    let expected = Phase { is_open, until: Some(until.parse().unwrap()) };
    assert_eq!(schedule.phase(now.parse().unwrap()), expected);
}

/// The days of March 2026, which begins on a Sunday, that an expression has.
fn days_in_march(expression: &str) -> Vec<i8> {
    let cron: Cron = expression.parse().unwrap();
    let first = cron.after(date(2026, 2, 28).at(23, 59, 0, 0));
    let times = std::iter::successors(first, |&time| cron.after(time));
    times.take_while(|time| time.date() < date(2026, 4, 1)).map(|time| time.day()).collect()
}

#[test]
fn days_mean_what_crontab_means() {
    for (expression, days) in [
        ("0 0 * * 0", &[1, 8, 15, 22, 29][..]),
        ("0 0 * * 7", &[1, 8, 15, 22, 29]),
        ("0 0 * MAR mon", &[2, 9, 16, 23, 30]),
        ("0 0 13,14 * 1", &[2, 9, 13, 14, 16, 23, 30]),
        ("0 0 */10 * sat-sun", &[1, 21]),
        ("0 0 5-20/7,31 * *", &[5, 12, 19, 31]),
        ("*/60 */24 1-7 * */2", &[1, 3, 5, 7]),
        ("@monthly", &[1]),
    ] {
        assert_eq!(days_in_march(expression), days, "{expression}");
    }
}

#[test]
fn a_wrong_expression_says_what_is_wrong() {
    for (expression, cause) in [
        ("0 0 23 * * *", "five cron fields"),
        ("24:00", "the hour must be from 0 to 23"),
        ("0 22-2 * * *", "a range runs forward"),
        ("*/0 * * * *", "at least 1"),
        ("0 0 30 feb *", "no such date"),
        ("0 0 * * 1,8", "the weekday must be from 0 to 7"),
        ("0 0 * * funday", "not `funday`"),
    ] {
        let error = expression.parse::<Cron>().unwrap_err().to_string();
        assert!(error.contains(cause), "{expression}: {error}");
    }
}

#[test]
fn a_window_spans_midnight_in_its_own_zone() {
    let nights = schedule("Asia/Tokyo", &[("23:00", "07:00")]);
    assert_phase(&nights, "2026-06-01T22:59:59+09", false, "2026-06-01T23:00+09");
    assert_phase(&nights, "2026-06-01T23:00+09", true, "2026-06-02T07:00+09");
    assert_phase(&nights, "2026-06-02T07:00+09", false, "2026-06-02T23:00+09");
}

#[test]
fn windows_that_overlap_are_one() {
    let windows = [("23:00", "07:00"), ("0 0 * * sat", "0 0 * * mon")];
    assert_phase(&schedule("UTC", &windows), "2026-06-05T23:30Z", true, "2026-06-08T07:00Z");
}

#[test]
fn with_no_window_or_no_gap_it_is_always_open() {
    for windows in [&[][..], &[("07:00", "07:00")]] {
        let phase = schedule("UTC", windows).phase(Timestamp::now());
        assert_eq!(phase, Phase { is_open: true, until: None });
    }
}

#[test]
fn a_time_that_the_clocks_skip_comes_when_they_jump() {
    let late = schedule("America/New_York", &[("02:30", "06:00")]);
    assert_phase(&late, "2026-03-08T01:00-05", false, "2026-03-08T03:00-04");
    assert_phase(&late, "2026-03-08T03:00-04", true, "2026-03-08T06:00-04");
}

#[test]
fn a_time_that_the_clocks_repeat_comes_once() {
    let early = schedule("America/New_York", &[("23:00", "01:30")]);
    assert_phase(&early, "2026-11-01T01:10-04", true, "2026-11-01T01:30-04");
    assert_phase(&early, "2026-11-01T01:00-05", false, "2026-11-01T23:00-05");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    /// Lord Howe moves its clocks by half an hour.
    #[test]
    fn a_phase_lasts_until_it_says(
        (zone, day) in prop::sample::select(vec![
            ("Europe/Berlin", "2026-03-28T20:00Z"),
            ("Europe/Berlin", "2026-10-24T20:00Z"),
            ("Australia/Lord_Howe", "2026-04-04T11:00Z"),
            ("Australia/Lord_Howe", "2026-10-03T11:00Z"),
        ]),
        start in "0[0-4]:[0-5]0",
        end in "0[0-4]:[0-5]5",
        minutes in 0..600_i64,
    ) {
        let schedule = schedule(zone, &[(&start, &end)]);
        let now = day.parse::<Timestamp>().unwrap() + SignedDuration::from_mins(minutes);
        let phase = schedule.phase(now);
        let until = phase.until.unwrap();
        prop_assert!(until > now);
        prop_assert_eq!(schedule.phase(until - INSTANT), phase);
        prop_assert_ne!(schedule.phase(until), phase);
    }

    #[test]
    fn whatever_parses_has_a_next_time_that_is_also_its_last(
        text in "(([0-9]{1,2}|\\*|sun)(-[0-9]{1,2})?(/[0-9])? ){2}([0-9]{1,2}|\\*) [1-9*] [0-8*]",
    ) {
        if let Ok(cron) = text.parse::<Cron>() {
            let next = cron.after(date(2026, 12, 31).into()).unwrap();
            prop_assert_eq!(cron.up_to(next), Some(next));
            prop_assert_eq!(cron.after(cron.up_to(next - INSTANT).unwrap()), Some(next));
        }
    }
}

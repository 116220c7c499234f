//! Numbers and names as people read them.

use yonabe_engine::{Centipawns, Score};
use yonabe_records::EvaluatorId;
use yonabe_storage::Stage;

/// Stands in for a figure that there is none of.
pub const NONE: &str = "–";

/// Exact below ten thousand, and three figures above.
pub fn count(n: u64) -> String {
    if n < 10_000 { n.to_string() } else { scaled(n, ["k", "M", "B"], "") }
}

pub fn bytes(n: u64) -> String {
    if n < 1000 { format!("{n} bytes") } else { scaled(n, ["kB", "MB", "GB"], " ") }
}

fn scaled(n: u64, units: [&str; 3], space: &str) -> String {
    let (mut value, mut unit) = (n as f64 / 1000.0, 0);
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$}{space}{}", units[unit])
}

pub fn plural(n: u64, noun: &str) -> String {
    format!("{}\u{a0}{noun}{}", count(n), if n == 1 { "" } else { "s" })
}

pub fn percent(part: u64, whole: u64) -> String {
    if whole == 0 { NONE.into() } else { format!("{:.0}%", 100.0 * part as f64 / whole as f64) }
}

pub fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        ..10 => format!("{seconds:.1} s"),
        whole @ ..600 => format!("{whole} s"),
        whole @ ..3600 => format!("{} min", whole / 60),
        whole => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    }
}

/// A measurement of any size, to about four figures.
pub fn real(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { 3.0 - value.abs().log10().floor() };
    if value.is_nan() {
        NONE.into()
    } else {
        format!("{value:.*}", decimals.clamp(0.0, 8.0) as usize)
    }
}

/// A difference in Elo with its error, as far as they are known.
pub fn elo(elo: Option<f64>, error: Option<f64>) -> String {
    let finite = |value: &f64| value.is_finite();
    let Some(elo) = elo.filter(finite) else { return NONE.into() };
    let elo = format!("{:+}", elo.round() as i64).replace('-', "−");
    match error.filter(finite) {
        Some(error) => format!("{elo}\u{a0}±\u{a0}{error:.0}"),
        None => elo,
    }
}

/// A clause, with a capital and a full stop.
pub fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// Centipawns, or a mate.
pub fn score(centipawns: i32) -> String {
    let size = if centipawns.abs() > Centipawns::from(Score::eval(Score::MAX_EVAL)).0 {
        "mate".into()
    } else {
        centipawns.abs().to_string()
    };
    format!("{}{size}", if centipawns < 0 { '−' } else { '+' })
}

/// A player's name with any hash cut short.
pub fn player(name: &str) -> String {
    name.parse::<EvaluatorId>().map_or_else(|_| name.to_owned(), |id| id.short())
}

pub const fn activity(stage: Stage) -> &'static str {
    match stage {
        Stage::SelfPlay => "playing its games",
        Stage::Relabel => "being labelled by the teacher",
        Stage::Train => "training its candidate",
        Stage::Gate => "at the gate",
        Stage::Publish => "publishing",
        Stage::Anchors => "playing the anchors",
        Stage::Done => "done",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_round_up_into_the_next_unit() {
        let counts = [9_999, 10_000, 99_960, 999_499, 999_500, 32_100_000, 4_000_000_000_000];
        assert_eq!(counts.map(count), ["9999", "10.0k", "100k", "999k", "1.00M", "32.1M", "4000B"]);
    }

    #[test]
    fn what_is_not_known_is_not_shown_as_a_number() {
        assert_eq!([percent(0, 0), real(f64::NAN), elo(Some(f64::INFINITY), None)], [NONE; 3]);
        assert_eq!(elo(Some(-12.4), Some(f64::INFINITY)), "−12");
    }
}

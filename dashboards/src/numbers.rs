//! Numbers and names as people read them.

use yonabe_engine::{Centipawns, Score};
use yonabe_records::EvaluatorId;
use yonabe_storage::Standing;

use crate::language::{Language, say};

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

/// A count with its English noun, or its Japanese counter.
pub fn plural(l: Language, n: u64, noun: &str, counter: &str) -> String {
    let (ending, n) = (if n == 1 { "" } else { "s" }, count(n));
    say!(l, "{n}\u{a0}{noun}{ending}", "{n}\u{a0}{counter}")
}

pub const fn games_in(standing: &Standing) -> u64 {
    standing.wins + standing.draws + standing.losses
}

pub fn percent(part: u64, whole: u64) -> String {
    if whole == 0 { NONE.into() } else { format!("{:.0}%", 100.0 * part as f64 / whole as f64) }
}

pub fn duration(l: Language, seconds: f64) -> String {
    let whole = seconds.round() as u64;
    let (hours, minutes) = (whole / 3600, whole / 60 % 60);
    match whole {
        ..10 => say!(l, "{seconds:.1} s", "{seconds:.1}秒"),
        10..600 => say!(l, "{whole} s", "{whole}秒"),
        600..3600 => say!(l, "{minutes} min", "{minutes}分"),
        _ => say!(l, "{hours} h {minutes} min", "{hours}時間{minutes}分"),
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

/// From the engine's scale, where a pawn is 90. Every score on a page is in centipawns.
pub fn centipawns(stored: f64) -> f64 {
    stored * f64::from(Centipawns::from(Score::eval(900)).0) / 900.0
}

/// Centipawns, or a mate.
pub fn score(l: Language, centipawns: i32) -> String {
    let size = if centipawns.abs() > Centipawns::from(Score::eval(Score::MAX_EVAL)).0 {
        l.pick("mate", "詰み").into()
    } else {
        centipawns.abs().to_string()
    };
    format!("{}{size}", if centipawns < 0 { '−' } else { '+' })
}

/// A player's name with any hash cut short.
pub fn player(name: &str) -> String {
    name.parse::<EvaluatorId>().map_or_else(|_| name.to_owned(), |id| id.short())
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

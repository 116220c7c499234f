use super::ladder::Rung;
use super::sprt::{Model, Sprt};

/// The gain in a line that is worth a promotion.
const GAIN: f64 = 50.0;
/// The chance that a candidate which is better in no line passes the test of any. With the 4% of
/// the general test, that keeps false promotions under 5%.
const ALPHA: f64 = 0.01;
const BETA: f64 = 0.1;
const MAX_GAMES: u32 = 1_400;
/// However large the gains that a run still looks for, no more than this rung's may be given up.
const WIDEST: Rung = Rung::LADDER[3];

/// The second way to a promotion: clearly better in one line, and no worse in general.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineRule {
    /// The test from each line's starts.
    pub gain: Rung,
    /// The test from the usual openings that follows a gain. It is a rung turned round, to tell
    /// an equal net from one that is weaker by that rung's gain.
    pub parity: Rung,
}

impl LineRule {
    /// The most lines that one candidate is tested in.
    pub const MAX_LINES: usize = 3;

    /// The rule of a run that is on `rung`, for a candidate that is tested in so many `lines`.
    pub fn new(rung: &Rung, lines: usize) -> Self {
        let alpha = ALPHA / lines.max(1) as f64;
        let gain = Sprt { elo0: 0.0, elo1: GAIN, model: Model::Normalized, alpha, beta: BETA };
        let Rung { sprt, max_games } =
            if rung.sprt.elo1 < WIDEST.sprt.elo1 { *rung } else { WIDEST };
        Self {
            gain: Rung { sprt: gain, max_games: MAX_GAMES },
            parity: Rung { sprt: Sprt { elo0: -sprt.elo1, elo1: 0.0, ..sprt }, max_games },
        }
    }
}

use std::f64::consts::LN_10;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Standard deviations either side of the mean that hold 95% of a normal distribution.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// Elo per unit of log-odds.
pub(super) const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// Normalized Elo per unit of (mean − ½) / deviation of a *pair's* score.
pub(super) const NELO_PER_T: f64 = 800.0 / LN_10 / std::f64::consts::SQRT_2;

/// An estimated difference in strength. Both fields are always finite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Elo {
    /// The estimate, in logistic Elo.
    pub value: f64,
    /// Half the width of its 95% interval.
    pub error: f64,
}

impl Elo {
    /// From a mean score strictly between 0 and 1 and its standard error.
    ///
    /// The error is carried through the slope of the logistic curve, since the ends of the score's
    /// own interval may lie beyond 0 or 1.
    pub(super) fn from_score(score: f64, standard_error: f64) -> Self {
        Self {
            value: ELO_PER_LOGIT * (score / (1.0 - score)).ln(),
            error: ELO_PER_LOGIT * Z_95 * standard_error / (score * (1.0 - score)),
        }
    }
}

/// Whole Elo unless a precision is given: `+56 ± 28`.
impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(0);
        write!(f, "{:+.digits$} ± {:.digits$}", self.value, self.error)
    }
}

/// The mean score of a player who is `elo` stronger.
pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp())
}

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::elo::{NELO_PER_T, expected_score};
use super::likelihood::Distribution;
use super::pentanomial::Pentanomial;

/// No test is run further from equality than this, in either model.
const MAX_BOUND: f64 = 500.0;

/// The scale on which an [`Sprt`]'s bounds are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    /// Normalized Elo: a test's length does not depend on draws or on the openings' balance.
    Normalized,
    /// Ordinary Elo.
    Logistic,
}

/// A generalized sequential probability ratio test on pair counts.
///
/// ```
/// use yonabe_gate::{Decision, Model, Pentanomial, Sprt};
/// let sprt = Sprt { elo0: 0.0, elo1: 50.0, model: Model::Normalized, alpha: 0.05, beta: 0.05 };
/// assert_eq!(sprt.decide(&Pentanomial([34, 54, 63, 64, 75])), Some(Decision::Accept));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// The lead that is not worth having.
    pub elo0: f64,
    /// The lead that is.
    pub elo1: f64,
    /// The scale of both.
    pub model: Model,
    /// The chance of accepting a lead of `elo0`.
    pub alpha: f64,
    /// The chance of rejecting a lead of `elo1`.
    pub beta: f64,
}

/// How an [`Sprt`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// The lead is `elo1` rather than `elo0`.
    Accept,
    /// The lead is `elo0` rather than `elo1`.
    Reject,
}

/// A test that cannot be run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidSprt {
    /// The bounds are out of order or out of range.
    #[error(
        "the bounds [{0}, {1}] are impossible: elo0 must be below elo1, both within ±{MAX_BOUND}"
    )]
    Bounds(f64, f64),
    /// The error rates are not small probabilities.
    #[error("alpha {0} and beta {1} are impossible: each must be above 0 and below 0.5")]
    Rates(f64, f64),
    /// The model's name is unknown.
    #[error("`{0}` is not an Elo model; use normalized or logistic")]
    Model(String),
}

impl Sprt {
    /// Checks what the other methods rely on.
    pub fn validate(&self) -> Result<(), InvalidSprt> {
        if !(-MAX_BOUND <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= MAX_BOUND) {
            return Err(InvalidSprt::Bounds(self.elo0, self.elo1));
        }
        if ![self.alpha, self.beta].into_iter().all(|rate| 0.0 < rate && rate < 0.5) {
            return Err(InvalidSprt::Rates(self.alpha, self.beta));
        }
        Ok(())
    }

    /// The log-likelihood ratio of `elo1` to `elo0`.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        let observed = Distribution::observed(pairs.0);
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| match self.model {
            Model::Normalized => observed.with_t_value(elo / NELO_PER_T),
            Model::Logistic => observed.with_mean(expected_score(elo)),
        });
        pairs.pairs() as f64 * observed.log_ratio(&alternative, &null)
    }

    /// The ratios at which the test rejects and accepts.
    pub fn llr_bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The decision, if these pairs are enough for one.
    pub fn decide(&self, pairs: &Pentanomial) -> Option<Decision> {
        let (lower, upper) = self.llr_bounds();
        match self.llr(pairs) {
            llr if llr >= upper => Some(Decision::Accept),
            llr if llr <= lower => Some(Decision::Reject),
            _ => None,
        }
    }
}

/// The bounds and their scale: `[0, 5] normalized`.
impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}] {}", self.elo0, self.elo1, self.model)
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
        })
    }
}

impl FromStr for Model {
    type Err = InvalidSprt;

    fn from_str(text: &str) -> Result<Self, InvalidSprt> {
        [Self::Normalized, Self::Logistic]
            .into_iter()
            .find(|model| model.to_string() == text)
            .ok_or_else(|| InvalidSprt::Model(text.to_owned()))
    }
}

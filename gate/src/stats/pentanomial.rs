use std::fmt;
use std::iter::repeat_n;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::elo::{Elo, NELO_PER_T};
use super::likelihood::Distribution;

/// How many colour-swapped pairs gave the first player 0, ½, 1, 1½ and 2 points.
///
/// ```
/// let pairs: yonabe_gate::Pentanomial = "34,54,63,64,75".parse()?;
/// assert_eq!(pairs.elo().to_string(), "+56 ± 28");
/// # Ok::<(), yonabe_gate::InvalidPairs>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pentanomial(pub [u32; 5]);

/// Text that is not five counts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not five pair counts; give them from worst to best, as in 34,54,63,64,75")]
pub struct InvalidPairs(String);

impl Pentanomial {
    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.into_iter().map(u64::from).sum()
    }

    /// The first player's share of the points; ½ before any pair.
    pub fn score(&self) -> f64 {
        if self.pairs() == 0 { 0.5 } else { Distribution::of(self.0.map(f64::from)).mean() }
    }

    /// The first player's lead in logistic Elo.
    pub fn elo(&self) -> Elo {
        let (sample, size) = self.sample();
        Elo::from_score(sample.mean(), sample.deviation() / size.sqrt())
    }

    /// The first player's lead in normalized Elo, which measures it against the noise of a game.
    pub fn nelo(&self) -> f64 {
        let (sample, _) = self.sample();
        NELO_PER_T * (sample.mean() - 0.5) / sample.deviation()
    }

    /// Whether an equal player would do this badly less than one time in forty.
    ///
    /// This is exact, unlike the error bar of a handful of pairs: between equals, each pair that
    /// was not level is as likely to have gone the other way.
    pub fn is_clear_loss(&self) -> bool {
        let [lost, behind, _, ahead, won] = self.0.map(|count| count as usize);
        // By the stakes that are won.
        let mut chances = vec![1.0];
        for stake in repeat_n(2, lost + won).chain(repeat_n(1, behind + ahead)) {
            let if_lost = chances.iter().chain(repeat_n(&0.0, stake));
            let if_won = repeat_n(&0.0, stake).chain(&chances);
            chances = if_lost.zip(if_won).map(|(a, b)| (a + b) / 2.0).collect();
        }
        chances[..=2 * won + ahead].iter().sum::<f64>() < 1.0 / 40.0
    }

    /// The distribution to estimate from, and its size. A few pairs, or pairs that all ended alike,
    /// would claim too small an error, so they get half a double loss and half a double win.
    fn sample(&self) -> (Distribution, f64) {
        let mut counts = self.0.map(f64::from);
        if self.pairs() < 10 || self.0.iter().filter(|&&count| count > 0).count() < 2 {
            counts[0] += 0.5;
            counts[4] += 0.5;
        }
        (Distribution::of(counts), counts.iter().sum())
    }
}

impl fmt::Display for Pentanomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.map(|count| count.to_string()).join(","))
    }
}

impl FromStr for Pentanomial {
    type Err = InvalidPairs;

    fn from_str(text: &str) -> Result<Self, InvalidPairs> {
        let counts: Option<Vec<u32>> = text.split(',').map(|n| n.trim().parse().ok()).collect();
        let counts = counts.and_then(|counts| counts.try_into().ok());
        counts.map(Self).ok_or_else(|| InvalidPairs(text.to_owned()))
    }
}

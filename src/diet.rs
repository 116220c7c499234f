//! What a generation learns from: the user's settings, fitted to the teacher and to the run so far.

use serde::{Deserialize, Serialize};
use yonabe_gate::Saturation;
use yonabe_storage::VerdictKind;

use crate::config::Config;

/// Without static labels, a label costs about as much as a move of self-play.
const NEIGHBOURS_WITH_SEARCH_LABELS: u16 = 6;

/// The share of decided positions moves by a step a generation, and no farther than this from the
/// setting.
const SHARE_STEP: f64 = 0.05;
const SHARE_LEEWAY: f64 = 0.15;

/// The shares of played positions that are searched beside static labels. Each is kept until this
/// many of its candidates in a row have failed to be promoted, and after the last comes the first.
const SEARCH_SHARES: [f64; 3] = [0.0, 0.25, 1.0];
const PATIENCE: usize = 3;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Diet {
    pub selfplay: yonabe_selfplay::Settings,
    pub search_share: f64,
    pub train: yonabe_train_hook::Settings,
}

/// An earlier generation whose candidate was judged.
pub struct Precedent {
    pub diet: Diet,
    pub verdict: VerdictKind,
    pub saturation: Option<Saturation>,
}

impl Diet {
    /// How many precedents are of use.
    pub const MEMORY: usize = PATIENCE;

    /// `precedents` come newest first.
    pub fn new(config: &Config, has_static_labels: bool, precedents: &[Precedent]) -> Self {
        let (mut selfplay, mut train) = (config.selfplay.clone(), config.train.clone());
        train.decided_share = decided_share(train.decided_share, precedents.first());
        if !has_static_labels {
            selfplay.neighbours = selfplay.neighbours.min(NEIGHBOURS_WITH_SEARCH_LABELS);
            return Self { selfplay, search_share: 1.0, train };
        }
        let search_share = config.teacher.search_share.unwrap_or_else(|| search_share(precedents));
        Self { selfplay, search_share, train }
    }

    /// Whether a game takes as long to learn from under `other`.
    pub fn costs_as_much_as(&self, other: &Self) -> bool {
        let mut other = other.clone();
        other.train.decided_share = self.train.decided_share;
        *self == other
    }
}

/// More when the last candidate was going flat, and less when it had room to spare.
fn decided_share(set: f64, last: Option<&Precedent>) -> f64 {
    let Some(last) = last else { return set };
    let step = match last.saturation {
        Some(it) if it.spread < 0.8 || it.decided_agreement < it.agreement - 0.1 => SHARE_STEP,
        Some(it) if it.spread > 0.9 && it.decided_agreement > 0.85 => -SHARE_STEP,
        _ => 0.0,
    };
    let share = (100.0 * (last.diet.train.decided_share + step)).round() / 100.0;
    share.clamp((set - SHARE_LEEWAY).max(0.0), (set + SHARE_LEEWAY).min(1.0))
}

fn search_share(precedents: &[Precedent]) -> f64 {
    let last = precedents.first().map(|last| last.diet.search_share);
    let Some(tier) = SEARCH_SHARES.iter().position(|&share| Some(share) == last) else {
        return SEARCH_SHARES[0];
    };
    let failed_here =
        |it: &&Precedent| Some(it.diet.search_share) == last && it.verdict != VerdictKind::Promoted;
    let has_stopped_paying = precedents.iter().take_while(failed_here).count() >= PATIENCE;
    SEARCH_SHARES[(tier + usize::from(has_stopped_paying)) % SEARCH_SHARES.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The diet of each generation of a run whose candidates fare like this.
    fn diets(config: &Config, fates: &[(VerdictKind, f64)]) -> Vec<Diet> {
        let mut precedents = Vec::new();
        for &(verdict, spread) in fates {
            let saturation = Some(Saturation { spread, decided_agreement: 0.9, agreement: 0.9 });
            let diet = Diet::new(config, true, &precedents);
            precedents.insert(0, Precedent { diet, verdict, saturation });
        }
        precedents.into_iter().rev().map(|precedent| precedent.diet).collect()
    }

    #[test]
    fn the_decided_share_follows_the_probes_within_its_leeway() {
        let spreads = [0.5, 0.5, 0.5, 0.5, 0.85, 1.0, 1.0, 1.0];
        let diets = diets(&Config::default(), &spreads.map(|it| (VerdictKind::Promoted, it)));
        let shares: Vec<_> = diets.iter().map(|diet| diet.train.decided_share).collect();
        assert_eq!(shares, [0.5, 0.55, 0.6, 0.65, 0.65, 0.65, 0.6, 0.55]);
    }

    #[test]
    fn more_is_searched_when_cheaper_labels_stop_paying_unless_the_user_has_set_the_share() {
        let fate = |c| (if c == '+' { VerdictKind::Promoted } else { VerdictKind::Undecided }, 1.0);
        let fates: Vec<_> = "--+----+-------".chars().map(fate).collect();
        let shares = |config: &Config| -> Vec<_> {
            diets(config, &fates).iter().map(|diet| diet.search_share).collect()
        };
        let mut config = Config::default();
        assert_eq!(shares(&config), [&[0.0; 6][..], &[0.25; 5], &[1.0; 3], &[0.0]].concat());
        config.teacher.search_share = Some(0.1);
        assert_eq!(shares(&config), [0.1; 15]);
    }
}

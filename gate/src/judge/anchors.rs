//! Rates champions by games that had no say in their promotion.

use std::time::Duration;

use yonabe_engine::Nodes;
use yonabe_records::EvaluatorId;
use yonabe_selfplay::Control;
use yonabe_storage::{self as storage, Purpose, Rating};
use yonabe_usi::EngineSpec;

use super::arena::usable_pairs;
use super::gate::own_side;
use super::{Gate, GateError, Ledger, OutsideAnchor};
use crate::{Contestant, Encounter, MatchError, Side, Terms, fit_ratings};

/// An anchor is not worth starting on for fewer pairs than this.
const MIN_PAIRS: f64 = 6.0;
/// A champion with this many games is rated well enough.
const ENOUGH_GAMES: u64 = 2_000;
/// Games across a wider gap than this are nearly all won, and measure nothing.
const WIDEST_GAP: f64 = 600.0;
/// A link to an older champion about this far down keeps errors from adding up along the line.
const LONG_LINK: f64 = 200.0;

/// Whom a champion should play in the time there is, most useful first.
///
/// `earlier` are the rated earlier champions, oldest first, and so begin with generation zero.
/// `cost` is the least time worth spending on an anchor. The first choice is made whatever it costs.
pub fn choose_anchors<A: Clone + PartialEq>(
    earlier: &[(A, f64)],
    outside: &[A],
    allowance: Duration,
    cost: impl Fn(&A) -> Duration,
) -> Vec<A> {
    let top = earlier.last().map_or(0.0, |(_, rating)| *rating);
    let near = |(_, rating): &&(A, f64)| top - rating <= WIDEST_GAP;
    let miss = |(_, rating): &&(A, f64)| (top - LONG_LINK - rating).abs();
    let zero = earlier.first().filter(near);
    let long_link = earlier.iter().filter(near).min_by(|a, b| miss(a).total_cmp(&miss(b)));
    let wanted = (earlier.last().into_iter().map(|(latest, _)| latest))
        .chain(outside)
        .chain([zero, long_link].into_iter().flatten().map(|(champion, _)| champion));

    let mut chosen = Vec::new();
    let mut left = allowance;
    for anchor in wanted {
        if chosen.is_empty() || (!chosen.contains(anchor) && cost(anchor) <= left) {
            left = left.saturating_sub(cost(anchor));
            chosen.push(anchor.clone());
        }
    }
    chosen
}

/// Ratings fitted to all of a run's anchor games, with generation zero at 0.
pub fn ratings(ledger: Ledger) -> storage::Result<Vec<Rating>> {
    let Some(&zero) = ledger.champions()?.first() else { return Ok(Vec::new()) };
    let encounter = |entry: storage::Match| {
        let pairs = usable_pairs(&entry)?;
        Some(Encounter { players: [entry.pairing.first, entry.pairing.second], pairs })
    };
    let played: Vec<_> =
        ledger.matches_for(Purpose::Anchor)?.into_iter().filter_map(encounter).collect();
    let fit = fit_ratings(&played, &zero.to_string());
    let rating = |(player, elo): (String, crate::Elo)| {
        let own = played.iter().filter(|encounter| encounter.players.contains(&player));
        let games = own.map(|encounter| 2 * encounter.pairs.pairs()).sum();
        Rating { player, elo: elo.value, elo_error: elo.error, games }
    };
    Ok(fit.into_iter().map(rating).collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Anchor<'a> {
    Champion(EvaluatorId),
    Outside(&'a OutsideAnchor),
}

impl Gate<'_> {
    /// The anchors' share of this generation's time.
    pub fn anchor_allowance(&self) -> Result<Duration, GateError> {
        let seconds = self.arena.ledger.seconds_in(self.generation.number)?;
        Ok(Duration::from_secs_f64(seconds * self.settings.anchor_share))
    }

    /// Plays the run's present champion against anchors for about `allowance`. Unless that is zero,
    /// a champion with no rating gets the few pairs that give it one.
    ///
    /// Returns a warning for each anchor that did not start or whose match was void. A broken
    /// anchor costs a rating, and is no reason to stop a night's training.
    pub fn play_anchors(&self, allowance: Duration) -> Result<Vec<String>, GateError> {
        let mut line = self.arena.ledger.champions()?;
        let Some(champion) = line.pop().filter(|_| !allowance.is_zero()) else {
            return Ok(Vec::new());
        };
        let ratings = ratings(self.arena.ledger)?;
        let rated = |id: EvaluatorId| ratings.iter().find(|rating| rating.player == id.to_string());
        let mut earlier = Vec::new();
        for id in line {
            if id != champion && self.arena.ledger.can_load(id)? {
                earlier.extend(rated(id).map(|rating| (Anchor::Champion(id), rating.elo)));
            }
        }
        // Each outside engine has its turn at the front, in case time is short.
        let mut outside: Vec<_> = self.settings.anchors.iter().map(Anchor::Outside).collect();
        let turn = self.generation.number as usize % outside.len().max(1);
        outside.rotate_left(turn);

        let nodes = self.settings.nodes;
        let rounds = (MIN_PAIRS / self.arena.threads.get() as f64).max(2.0);
        let per_node = self.pair_time_per_node(champion)?.mul_f64(rounds);
        let cost = |anchor: &Anchor| match anchor {
            Anchor::Champion(_) => per_node.mul_f64(nodes as f64),
            Anchor::Outside(engine) => per_node.mul_f64(nodes.midpoint(engine.nodes) as f64),
        };
        let chosen = choose_anchors(&earlier, &outside, allowance, cost);
        let least: Duration = chosen.iter().map(cost).sum();
        if rated(champion).is_some_and(|rating| rating.games >= ENOUGH_GAMES || allowance < least) {
            return Ok(Vec::new());
        }

        let stretch = allowance.div_duration_f64(least).max(1.0);
        let play = |anchor| self.play_anchor(champion, anchor, cost(&anchor).mul_f64(stretch));
        chosen.into_iter().map(play).filter_map(Result::transpose).collect()
    }

    fn play_anchor(
        &self,
        champion: EvaluatorId,
        anchor: Anchor,
        allowance: Duration,
    ) -> Result<Option<String>, GateError> {
        let name = match anchor {
            Anchor::Champion(id) => id.to_string(),
            Anchor::Outside(engine) => engine.name.clone(),
        };
        let names = [champion.to_string(), name.clone()];
        // From the user's openings, play at fixed nodes would repeat the games of the gate.
        let terms = || Ok(Terms { openings: None, ..self.anchor_terms(champion, anchor)? });
        match self.play(Purpose::Anchor, names, Some(allowance), terms) {
            Ok((_, standing)) if standing.is_void() => {
                Ok(Some(format!("the match against the anchor {name} is void ({standing})")))
            }
            Ok(_) => Ok(None),
            Err(GateError::Match(MatchError::Engine(error))) => {
                Ok(Some(format!("the anchor {name} was not played: {error}")))
            }
            Err(error) => Err(error),
        }
    }

    fn anchor_terms(&self, champion: EvaluatorId, anchor: Anchor) -> Result<Terms, GateError> {
        let (nodes, games) = (self.settings.nodes, ENOUGH_GAMES as u32);
        match anchor {
            Anchor::Champion(id) => self.own_terms([champion, id], nodes, games),
            Anchor::Outside(engine) => {
                let spec =
                    EngineSpec { command: engine.command.clone(), options: engine.options.clone() };
                let control = Control::Nodes(Nodes(engine.nodes));
                let theirs = Side::new(Contestant::Usi(spec), control);
                Ok(self.terms([own_side(champion, nodes), theirs], games))
            }
        }
    }
}

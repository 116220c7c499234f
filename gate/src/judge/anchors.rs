//! Rates champions by games that had no say in their promotion.

use std::time::Duration;

use yonabe_engine::Nodes;
use yonabe_records::EvaluatorId;
use yonabe_selfplay::Control;
use yonabe_storage::{self as storage, Purpose, Rating};
use yonabe_usi::EngineSpec;

use super::arena::usable_pairs;
use super::gate::own_side;
use super::rating_ladder::{SHIPPED, Step, TOP_NODES, ladder_ratings, links};
use super::speed::Handicap;
use super::{Gate, GateError, Ledger, OutsideAnchor};
use crate::{Contestant, Elo, Encounter, MatchError, Side, Terms, fit_ratings};

/// An anchor is not worth starting on for fewer pairs than this.
const MIN_PAIRS: f64 = 6.0;
/// A champion with this many games is rated well enough.
const ENOUGH_GAMES: u64 = 2_000;
/// Games across a wider gap than this are nearly all won, and measure nothing.
const WIDEST_GAP: f64 = 600.0;
/// A link to an older champion about this far down keeps errors from adding up along the line.
const LONG_LINK: f64 = 200.0;
/// The ladder gets one part in this many of the anchors' time.
const LADDER_PARTS: u32 = 3;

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

/// Ratings fitted to all of a run's anchor games: over generation zero, and on the ladder.
pub fn ratings(ledger: Ledger) -> storage::Result<Vec<Rating>> {
    let Some(zero) = ledger.champions()?.first().map(EvaluatorId::to_string) else {
        return Ok(Vec::new());
    };
    let played = encounters(ledger)?;
    let on_ladder = ladder_ratings(&played);
    let fit = fit_ratings(&played.iter().cloned().chain(links()).collect::<Vec<_>>(), &zero);
    let rating = |(player, elo): (String, Elo)| {
        let own = played.iter().filter(|encounter| encounter.players.contains(&player));
        let games = own.map(|encounter| 2 * encounter.pairs.pairs()).sum();
        let (ladder_elo, ladder_error) =
            on_ladder.get(&player).map(|it| (it.value, it.error)).unzip();
        Rating { player, elo: elo.value, elo_error: elo.error, games, ladder_elo, ladder_error }
    };
    Ok(fit.into_iter().map(rating).filter(|it| it.games > 0 || it.player == zero).collect())
}

/// A champion's lead in all its anchor games against an earlier one, and their number, if they
/// have met. It is fitted as [`ratings`] are, so the same games give the same figure in both.
pub fn direct_result(
    ledger: Ledger,
    champions: [EvaluatorId; 2],
) -> storage::Result<Option<(Elo, u64)>> {
    let players = champions.map(|id| id.to_string());
    let theirs: Vec<_> =
        encounters(ledger)?.into_iter().filter(|it| it.players == players).collect();
    let games = theirs.iter().map(|it| 2 * it.pairs.pairs()).sum();
    let lead = fit_ratings(&theirs, &players[1]).get(&players[0]).copied();
    Ok(lead.filter(|_| games > 0).map(|lead| (lead, games)))
}

fn encounters(ledger: Ledger) -> storage::Result<Vec<Encounter<String>>> {
    let encounter = |entry: storage::Match| {
        let pairs = usable_pairs(&entry)?;
        Some(Encounter { players: [entry.pairing.first, entry.pairing.second], pairs })
    };
    Ok(ledger.matches_for(Purpose::Anchor)?.into_iter().filter_map(encounter).collect())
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

    /// Plays the champion against the nearest step of the rating ladder, if that fits in a part of
    /// `allowance` and its other games do not place it as well. Returns the time that is left.
    pub fn play_ladder(&self, allowance: Duration) -> Result<Duration, GateError> {
        let (line, ratings) = (self.arena.ledger.champions()?, ratings(self.arena.ledger)?);
        let rated = |id: &EvaluatorId| ratings.iter().find(|it| it.player == id.to_string());
        let champion = self.arena.ledger.champion()?;
        let is_from_scratch = line.contains(&EvaluatorId::Handwritten);
        let latest = line.iter().rev().find_map(|id| rated(id)?.ladder_elo);
        let step = Step::nearest(latest.unwrap_or(if is_from_scratch { -2000.0 } else { 0.0 }));
        let time = allowance / LADDER_PARTS;
        let is_placed = rated(&champion)
            .is_some_and(|rating| rating.ladder_elo.is_some() && rating.games >= ENOUGH_GAMES);
        if is_placed
            || (step == Step::TOP && line.contains(&SHIPPED))
            || time < self.least_time_per_node(champion)?.mul_f64(TOP_NODES.midpoint(step.0) as f64)
        {
            return Ok(allowance);
        }
        self.play(Purpose::Anchor, [champion.to_string(), step.name()], Some(time), || {
            let games = ENOUGH_GAMES as u32;
            let [_, ours] =
                self.own_terms([*SHIPPED, champion], TOP_NODES, Handicap::Native, games)?.sides;
            Ok(Terms::new([ours, own_side(*SHIPPED, step.0)], games, self.arena.seed))
        })?;
        Ok(allowance - time)
    }

    /// Plays the run's present champion against anchors for about `allowance`. Unless that is zero,
    /// a new champion gets the few pairs that give it a rating, and its night a measured gain.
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
        let per_node = self.least_time_per_node(champion)?;
        let cost = |anchor: &Anchor| match anchor {
            Anchor::Champion(_) => per_node.mul_f64(nodes as f64),
            Anchor::Outside(engine) => per_node.mul_f64(nodes.midpoint(engine.nodes) as f64),
        };
        let mut chosen = choose_anchors(&earlier, &outside, allowance, cost);
        let mut is_measured = rated(champion).is_some();
        if let Some(first) = self.arena.ledger.nights_first_champion()?
            && first != champion
            && self.arena.ledger.can_load(first)?
        {
            is_measured &= direct_result(self.arena.ledger, [champion, first])?.is_some();
            chosen.retain(|&anchor| anchor != Anchor::Champion(first));
            chosen.insert(0, Anchor::Champion(first));
        }
        let least: Duration = chosen.iter().map(cost).sum();
        let has_enough = rated(champion).is_some_and(|rating| rating.games >= ENOUGH_GAMES);
        if is_measured && (has_enough || allowance < least) {
            return Ok(Vec::new());
        }

        let stretch = allowance.div_duration_f64(least).max(1.0);
        let play = |anchor| self.play_anchor(champion, anchor, cost(&anchor).mul_f64(stretch));
        chosen.into_iter().map(play).filter_map(Result::transpose).collect()
    }

    /// The time on the clock for the fewest pairs that are worth playing, at one node a move.
    fn least_time_per_node(&self, champion: EvaluatorId) -> Result<Duration, GateError> {
        let rounds = (MIN_PAIRS / self.arena.threads.get() as f64).max(2.0);
        Ok(self.pair_time_per_node(champion)?.mul_f64(rounds))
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
            Anchor::Champion(id) => self.own_terms([champion, id], nodes, Handicap::Native, games),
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

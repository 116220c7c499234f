//! One thread's copy of both players.

use yonabe_engine::Game;
use yonabe_selfplay::{OwnPlayer, Player, play};
use yonabe_stage::{Cancel, Cancelled};

use super::tally::Pair;
use super::usi_player::UsiPlayer;
use super::{Contestant, Match, MatchError, Terms};

pub(super) struct Seats<'a> {
    terms: &'a Terms,
    players: [Box<dyn Player>; 2],
}

impl<'a> Seats<'a> {
    /// An engine that cannot start is an error and not a fault: no game of it would mean anything.
    pub fn new(of: &Match<'a>, cancel: &Cancel) -> Result<Self, MatchError> {
        let seat = |side: usize| -> Result<Box<dyn Player>, MatchError> {
            Ok(match &of.terms.sides[side].contestant {
                Contestant::Own(id) => {
                    let evaluator = of.evaluators.get(id).ok_or(MatchError::MissingNet(*id))?;
                    Box::new(OwnPlayer::new(evaluator.clone(), of.terms.hash_mib))
                }
                Contestant::Usi(spec) => Box::new(UsiPlayer::start(spec, cancel)?),
            })
        };
        Ok(Self { terms: of.terms, players: [seat(0)?, seat(1)?] })
    }

    pub fn play_pair(&mut self, opening: &Game, cancel: &Cancel) -> Result<Pair, Cancelled> {
        let [first, second] = &mut self.players;
        Ok([
            play(opening, [first.as_mut(), second.as_mut()], &self.terms.rules(0), cancel)?,
            play(opening, [second.as_mut(), first.as_mut()], &self.terms.rules(1), cancel)?,
        ])
    }
}

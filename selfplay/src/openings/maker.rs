//! Makes varied, balanced openings from a seed.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use fastrand::Rng;
use yonabe_engine::{Choice, Color, Evaluator, Game, Move, Nodes, Position};
use yonabe_records::{SymmetricKey, is_reserved};
use yonabe_stage::{Cancel, Cancelled, Seed};

use super::formation::Formation;
use crate::rules::ending_on_the_board;
use crate::{Control, OwnPlayer};

/// The share of openings in which both sides build a [`Formation`].
const FORMATION_SHARE: f64 = 0.5;
/// How long they build, and how many loose moves follow.
const BUILDING_PLIES: RangeInclusive<usize> = 16..=44;
const PLIES_AFTER: RangeInclusive<usize> = 2..=4;
/// The other openings have only loose moves.
const LOOSE_PLIES: RangeInclusive<usize> = 8..=24;
/// The share of loose moves that a shallow search picks. It answers the threats that the others ignore.
const SEARCHED_SHARE: f64 = 0.4;
const SHALLOW_SEARCH: Control = Control::Nodes(Nodes(100));
/// Each other move is the best looking of this many random ones.
const SHORTLIST: usize = 3;
/// The largest lead that counts as balanced: a pawn won is 180.
pub(super) const MAX_LEAD: i32 = 150;
pub(super) const MAX_ATTEMPTS: usize = 1000;

/// What an opening is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpeningUse {
    /// Training games. The opening never ends on a [reserved](is_reserved) position.
    SelfPlay,
    /// A match. The opening always ends on a reserved position.
    Match,
}

impl OpeningUse {
    fn admits(self, position: &Position) -> bool {
        is_reserved(position) == (self == Self::Match)
    }

    /// The search that judges balance. A match pays more for a lopsided opening.
    pub(super) fn judge(self) -> Control {
        match self {
            Self::SelfPlay => Control::Nodes(Nodes(400)),
            Self::Match => Control::Nodes(Nodes(2000)),
        }
    }
}

/// Why no opening was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpeningError {
    /// The evaluator sees a clear leader in every opening.
    #[error(
        "none of {MAX_ATTEMPTS} openings scored within ±{MAX_LEAD}; the net that judged them is \
         probably untrained or damaged, so try another"
    )]
    NoneBalanced,
    /// The work was called off.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// An endless supply of openings of 8 to 48 plies, no two of which end on the same position or
/// on mirror images. The same evaluator, purpose and seed give the same sequence.
pub struct Openings {
    evaluator: Evaluator,
    pub(super) player: OwnPlayer,
    purpose: OpeningUse,
    pub(super) rng: Rng,
    used: HashSet<SymmetricKey>,
}

impl Openings {
    /// Openings that are played, and judged balanced, by `evaluator`.
    pub fn new(evaluator: Evaluator, purpose: OpeningUse, seed: Seed) -> Self {
        let player = OwnPlayer::new(evaluator.clone(), 1);
        Self { evaluator, player, purpose, rng: seed.rng(), used: HashSet::new() }
    }

    /// Makes the next opening, for a few thousand nodes. The sequence is not reproducible once
    /// a call has been cancelled.
    pub fn make(&mut self, cancel: &Cancel) -> Result<Game, OpeningError> {
        // Drawn once, or the lengths that are balanced more often would crowd out the others.
        let (building, loose) = match self.rng.f64() < FORMATION_SHARE {
            true => (self.rng.usize(BUILDING_PLIES), self.rng.usize(PLIES_AFTER)),
            false => (0, self.rng.usize(LOOSE_PLIES)),
        };
        for _ in 0..MAX_ATTEMPTS {
            if let Some(game) = self.build(building, cancel)?
                && let Some(game) = self.play_on(game, loose, cancel)?
                && self.is_balanced(&game, cancel)?
                && self.used.insert(SymmetricKey::of(game.position()))
            {
                return Ok(game);
            }
        }
        Err(OpeningError::NoneBalanced)
    }

    /// A game of so many `plies`, in which each side builds a formation, unless it ends sooner.
    /// A shallow search makes the captures, and the moves of a side that is held up or has done.
    fn build(&mut self, plies: usize, cancel: &Cancel) -> Result<Option<Game>, Cancelled> {
        let mut formations = Color::ALL.map(|side| Formation::draw(side, &mut self.rng));
        let mut game = Game::default();
        for ply in 0..plies {
            let Some(best) = self.searched_move(&game, cancel)? else { return Ok(None) };
            let position = game.position();
            let is_urgent = position.is_capture(best) && position.see(best, 1);
            let planned = (!is_urgent).then(|| formations[ply % 2].next(position, &mut self.rng));
            game.play(planned.flatten().unwrap_or(best)).expect("both kinds of move are legal");
            if ending_on_the_board(&game).is_some() {
                return Ok(None);
            }
        }
        Ok(Some(game))
    }

    /// `game` and `plies` more loose moves that end on a position fit for the purpose, unless it gets stuck.
    pub(super) fn play_on(
        &mut self,
        mut game: Game,
        plies: usize,
        cancel: &Cancel,
    ) -> Result<Option<Game>, Cancelled> {
        for ply in 1..=plies {
            let purpose = self.purpose;
            let mv = if ply == plies {
                self.plausible_move(game.position(), |next| purpose.admits(next))
            } else if self.rng.f64() < SEARCHED_SHARE {
                self.searched_move(&game, cancel)?
            } else {
                self.plausible_move(game.position(), |_| true)
            };
            let Some(mv) = mv else { return Ok(None) };
            game.play(mv).expect("searched and generated moves are legal");
            if ending_on_the_board(&game).is_some() {
                return Ok(None);
            }
        }
        Ok(Some(game))
    }

    fn searched_move(&mut self, game: &Game, cancel: &Cancel) -> Result<Option<Move>, Cancelled> {
        Ok(match self.player.search(game, SHALLOW_SEARCH, cancel)?.choice {
            Choice::Move(mv) => Some(mv),
            Choice::Resign | Choice::Declare => None,
        })
    }

    /// The best looking of a few random moves that hang nothing, give no check and lead to a
    /// `wanted` position.
    pub(super) fn plausible_move(
        &mut self,
        position: &Position,
        wanted: impl Fn(&Position) -> bool,
    ) -> Option<Move> {
        let mut moves = position.legal_moves().to_vec();
        self.rng.shuffle(&mut moves);
        moves
            .into_iter()
            .filter(|&mv| position.see(mv, 0))
            .map(|mv| (mv, position.after(mv)))
            .filter(|(_, next)| !next.in_check() && wanted(next))
            .take(SHORTLIST)
            .min_by_key(|(_, next)| self.evaluator.evaluate(next))
            .map(|(mv, _)| mv)
    }

    fn is_balanced(&mut self, game: &Game, cancel: &Cancel) -> Result<bool, Cancelled> {
        // Without its history, or a side that can repeat a position would pass for level.
        let report =
            self.player.search(&Game::new(*game.position()), self.purpose.judge(), cancel)?;
        Ok(report.score.get().abs() <= MAX_LEAD)
    }
}

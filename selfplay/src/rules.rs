//! The terms that a game is played under, and the endings that need no player's word.

use std::time::Duration;

use yonabe_engine::{Color, Game, Repetition, Score};
use yonabe_records::{DrawReason, Ending, PlayedMove, WinReason};

use crate::Control;

/// The terms of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// Black's control, then White's.
    pub controls: [Control; 2],
    /// How far a move may overstep its time before that is a fault.
    pub time_margin: Duration,
    /// A game of this many moves, its opening included, is drawn unless the last one ended it.
    pub max_plies: u16,
    /// When to end a game on the players' scores. With `None` it is played out.
    pub adjudication: Option<Adjudication>,
}

impl Rules {
    /// The move limit of the World Computer Shogi Championship.
    pub(crate) const DEFAULT_MAX_PLIES: u16 = 320;

    /// The same control for both sides, a margin of a second, the default move limit and no
    /// adjudication.
    pub const fn new(control: Control) -> Self {
        Self {
            controls: [control; 2],
            time_margin: Duration::from_secs(1),
            max_plies: Self::DEFAULT_MAX_PLIES,
            adjudication: None,
        }
    }

    /// How `game`, whose moves are `moves`, has ended under these terms, if it has.
    pub(crate) fn ending(&self, game: &Game, moves: &[PlayedMove]) -> Option<Ending> {
        let adjudicated = || {
            let winner = self.adjudication?.winner(moves, game.position().side_to_move())?;
            Some(Ending::Win { winner, by: WinReason::Adjudication })
        };
        let too_long = moves.len() >= usize::from(self.max_plies);
        ending_on_the_board(game)
            .or_else(adjudicated)
            .or(too_long.then_some(Ending::Draw(DrawReason::MoveLimit)))
    }
}

/// How the rules of shogi alone have ended `game`, if they have.
pub(crate) fn ending_on_the_board(game: &Game) -> Option<Ending> {
    let position = game.position();
    if position.legal_moves().is_empty() {
        let by = if position.in_check() { WinReason::Mate } else { WinReason::NoLegalMove };
        return Some(Ending::Win { winner: !position.side_to_move(), by });
    }
    game.repetition().map(|repetition| match repetition {
        Repetition::Draw => Ending::Draw(DrawReason::Repetition),
        Repetition::PerpetualCheck { loser } => {
            Ending::Win { winner: !loser, by: WinReason::PerpetualCheck }
        }
    })
}

/// Ends a game once both players agree on who is winning it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Adjudication {
    /// The lead that counts as winning, on the scale where a pawn is 90.
    pub score: i32,
    /// For how many plies in a row the scores must show it.
    pub plies: u16,
}

impl Default for Adjudication {
    fn default() -> Self {
        Self { score: 3000, plies: 6 }
    }
}

impl Adjudication {
    fn winner(self, moves: &[PlayedMove], to_move: Color) -> Option<Color> {
        let recent = &moves[moves.len().checked_sub(self.plies.into())?..];
        let movers = [!to_move, to_move].into_iter().cycle();
        let mut leaders = recent
            .iter()
            .rev()
            .zip(movers)
            .map(|(played, mover)| self.leader(played.score?, mover));
        let winner = leaders.next()??;
        leaders.all(|leader| leader == Some(winner)).then_some(winner)
    }

    fn leader(self, score: Score, mover: Color) -> Option<Color> {
        let ahead = if score.get() > 0 { mover } else { !mover };
        (score.get().abs() >= self.score).then_some(ahead)
    }
}

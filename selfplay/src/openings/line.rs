//! Fans one opening out into as many starting positions as are wanted.
//!
//! A visitor who has found a good line never repeats it move for move, and a net that saw only
//! those moves would learn them by heart. So a start is the line with a few other moves put in, its
//! last few left out, and a few more played on.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use yonabe_engine::{Color, Evaluator, Game, Net, Nodes, Position};
use yonabe_stage::{Cancel, Cancelled, Seed};

use super::maker::{MAX_ATTEMPTS, MAX_LEAD};
use super::{OpeningError, OpeningUse, Openings};
use crate::rules::ending_on_the_board;
use crate::{Control, OwnPlayer};

/// It picks the other moves and judges the starts, so a line has the same ones in every run.
static JUDGE: LazyLock<Evaluator> = LazyLock::new(|| Net::shipped().into());

/// How many times both sides make a move that is not in the line.
const DETOURS: RangeInclusive<usize> = 0..=2;
/// Up to this many of the line's last moves are left out, but no more than a quarter of all.
const MOST_LEFT_OUT: usize = 3;
const PLAYED_ON: RangeInclusive<usize> = 3..=6;
/// Detours fail more often than not, so their number is drawn again only after this many attempts.
const ATTEMPTS_ALIKE: usize = 32;
/// The line's own score is the yardstick of all its starts, so it gets a longer search than they do.
const LINE_SEARCH: Control = Control::Nodes(Nodes(4_000));
/// Beyond this lead the same side wins both games of nearly every pair, which measures nothing.
const DECIDED: i32 = 900;

/// An opening that games start from, each a little differently.
///
/// ```
/// use yonabe_selfplay::{Line, OpeningUse};
/// use yonabe_stage::{Cancel, Seed};
///
/// let cancel = Cancel::default();
/// let line = Line::new("startpos moves 2g2f 8c8d 2f2e 8d8e".parse()?, &cancel)?;
/// let start = line.start(OpeningUse::Match, Seed(1), &cancel)?;
/// assert!(yonabe_records::is_reserved(start.position()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Line {
    moves: Game,
    /// Black's at its end.
    lead: i32,
}

/// Why some moves cannot be a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineError {
    /// It is the starting position.
    #[error("a line needs a move, or a position of its own")]
    Empty,
    /// It is no opening.
    #[error("a line has at most {} moves", Line::MAX_MOVES)]
    TooLong,
    /// No game could start from it.
    #[error("a line needs both kings, and a position that the rules allow")]
    Impossible,
    /// There is nothing left to play for.
    #[error("the game is decided by then, so the line has to end earlier")]
    Decided,
    /// No start was found.
    #[error(transparent)]
    Opening(#[from] OpeningError),
}

impl Line {
    /// The most moves that a line has.
    pub const MAX_MOVES: usize = 60;

    /// The line of `moves`, which have passed [`check`](Self::check) at some time.
    pub fn new(moves: Game, cancel: &Cancel) -> Result<Self, Cancelled> {
        let mut judge = OwnPlayer::new(JUDGE.clone(), 1);
        let lead = blacks_lead(&mut judge, moves.position(), LINE_SEARCH, cancel)?;
        Ok(Self { moves, lead })
    }

    /// Whether `moves` make a line that can be trained on and measured.
    pub fn check(moves: &Game, cancel: &Cancel) -> Result<(), LineError> {
        if moves.position().key() == Position::start().key() {
            return Err(LineError::Empty);
        }
        if moves.moves().len() > Self::MAX_MOVES {
            return Err(LineError::TooLong);
        }
        if moves.start().pack().is_none() || !moves.start().is_possible() {
            return Err(LineError::Impossible);
        }
        if ending_on_the_board(moves).is_some() {
            return Err(LineError::Decided);
        }
        let line = Self::new(moves.clone(), cancel).map_err(OpeningError::from)?;
        if line.lead.abs() > DECIDED {
            return Err(LineError::Decided);
        }
        Ok(line.start(OpeningUse::Match, Seed(0), cancel).map(drop)?)
    }

    /// The start that `seed` gives. One for a match ends on a reserved position, so it is held out:
    /// self-play never starts from it, and no net is trained on it.
    pub fn start(
        &self,
        purpose: OpeningUse,
        seed: Seed,
        cancel: &Cancel,
    ) -> Result<Game, OpeningError> {
        let mut maker = Openings::new(JUDGE.clone(), purpose, seed);
        for attempt in 0..MAX_ATTEMPTS {
            let mut rng = seed.derive("detours", (attempt / ATTEMPTS_ALIKE) as u64).rng();
            let Some(start) = self.vary(&mut maker, rng.usize(DETOURS), cancel)? else { continue };
            let lead = blacks_lead(&mut maker.player, start.position(), purpose.judge(), cancel)?;
            // A start may be more level than the line, since a better defence is part of it. The
            // margin widens, or a line in the thick of a fight could be left with no start.
            let margin = MAX_LEAD + attempt as i32;
            if (self.lead.min(0) - margin..=self.lead.max(0) + margin).contains(&lead) {
                return Ok(start);
            }
        }
        Err(OpeningError::NoneBalanced)
    }

    /// `None` if a detour has made one of the line's moves illegal.
    fn vary(
        &self,
        maker: &mut Openings,
        detours: usize,
        cancel: &Cancel,
    ) -> Result<Option<Game>, Cancelled> {
        let all = self.moves.moves();
        let kept = &all[..all.len() - maker.rng.usize(..=MOST_LEFT_OUT.min(all.len() / 4))];
        let places: Vec<_> = (0..detours).map(|_| maker.rng.usize(..=kept.len())).collect();

        let mut game = Game::new(*self.moves.start());
        for index in 0..=kept.len() {
            for _ in 0..2 * places.iter().filter(|&&place| place == index).count() {
                let Some(mv) = maker.plausible_move(game.position(), |_| true) else {
                    return Ok(None);
                };
                game.play(mv).expect("it was generated");
            }
            if kept.get(index).is_some_and(|&mv| game.play(mv).is_err()) {
                return Ok(None);
            }
        }
        let plies = maker.rng.usize(PLAYED_ON);
        maker.play_on(game, plies, cancel)
    }
}

fn blacks_lead(
    judge: &mut OwnPlayer,
    position: &Position,
    control: Control,
    cancel: &Cancel,
) -> Result<i32, Cancelled> {
    let score = judge.search(&Game::new(*position), control, cancel)?.score.get();
    Ok(if position.side_to_move() == Color::Black { score } else { -score })
}

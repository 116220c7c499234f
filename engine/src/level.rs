//! Playing below full strength, with a person's kind of mistakes.
//!
//! A weak player does not move at random. They overlook some moves, are drawn to those that look
//! good before any reply is considered, and think those few through for only a ply or two.

use std::cmp::Reverse;

use crate::board::{NonPromotions, zobrist};
use crate::{Evaluator, Limits, Move, Nodes, Position, Searcher};

/// How much chance adds to a move's first impression, at most. A pawn is 90.
const NOISE: u64 = 60;
/// Ends the rare search that would keep a player waiting.
const MAX_NODES: Nodes = Nodes(200_000);

struct Skill {
    /// How often a quiet move is overlooked, in percent. A capture, a check or a way out of check
    /// catches the eye, and has to be overlooked twice.
    overlooks: u64,
    /// How many of the moves that look best are searched.
    candidates: usize,
    depth: u8,
}

/// `docs/site.md` has the games between them.
const SKILLS: [Skill; Level::COUNT as usize] = [
    Skill { overlooks: 78, candidates: 2, depth: 1 },
    Skill { overlooks: 70, candidates: 3, depth: 1 },
    Skill { overlooks: 59, candidates: 4, depth: 1 },
    Skill { overlooks: 48, candidates: 5, depth: 1 },
    Skill { overlooks: 39, candidates: 7, depth: 1 },
    Skill { overlooks: 29, candidates: 11, depth: 2 },
    Skill { overlooks: 20, candidates: 19, depth: 2 },
    Skill { overlooks: 14, candidates: 33, depth: 3 },
    Skill { overlooks: 10, candidates: 70, depth: 4 },
    Skill { overlooks: 8, candidates: 600, depth: 5 },
];

/// A strength from 1, which a beginner can beat, to [`COUNT`](Self::COUNT).
///
/// Every level judges by the hand-written evaluation, so it stays as it is while nets improve.
///
/// ```
/// use yonabe_engine::{Game, Level, Stopwatch};
/// let (game, level) = (Game::default(), Level::new(3).unwrap());
/// let limits = level.restrict(game.position(), Default::default(), 7);
/// let report = Level::searcher().search(&game, &limits, &Stopwatch::start(|| false));
/// assert!(game.position().is_legal(report.pv[0]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    /// How many there are.
    pub const COUNT: u8 = 10;

    /// The level with this number, if there is one.
    pub fn new(number: u8) -> Option<Self> {
        (1..=Self::COUNT).contains(&number).then_some(Self(number))
    }

    /// Whether it plays from an opening book. A beginner knows no openings.
    pub fn uses_book(self) -> bool {
        self.0 >= 5
    }

    /// A searcher for any level.
    pub fn searcher() -> Searcher {
        Searcher::new(Evaluator::Handwritten, 1)
    }

    /// Narrows `limits` to what this level sees in `position`, for the [`searcher`](Self::searcher).
    /// `seed` decides which moves it overlooks.
    pub fn restrict(self, position: &Position, limits: Limits, seed: u64) -> Limits {
        let skill = &SKILLS[usize::from(self.0) - 1];
        let mut moves = limits.only_moves.clone();
        moves.retain(|&mv| position.is_legal(mv));
        if moves.is_empty() {
            position.candidates(NonPromotions::Useful, |mv| moves.push(mv));
            moves.retain(|&mv| position.keeps_king_safe(mv));
        }
        Limits {
            only_moves: skill.candidates(position, moves, seed),
            depth: Some(limits.depth.map_or(skill.depth, |depth| depth.min(skill.depth))),
            nodes: Some(limits.nodes.map_or(MAX_NODES, |nodes| nodes.min(MAX_NODES))),
            ..limits
        }
    }
}

impl Skill {
    /// Those of `moves` that get thought about. There is one at least, if there is any move.
    fn candidates(&self, position: &Position, moves: Vec<Move>, seed: u64) -> Vec<Move> {
        let mut state = zobrist::random(seed);
        let mut below = |end: u64| {
            state = zobrist::random(state);
            state % end
        };
        let glance = |mv: Move| {
            let after = position.after(mv);
            let is_forcing = position.is_capture(mv) || position.in_check() || after.in_check();
            let is_overlooked = (0..=u8::from(is_forcing)).all(|_| below(100) < self.overlooks);
            let impression = below(NOISE) as i32 - Evaluator::Handwritten.evaluate(&after).get();
            ((is_overlooked, !after.is_mated(), Reverse(impression)), mv)
        };
        let mut moves: Vec<_> = moves.into_iter().map(glance).collect();
        moves.sort_by_key(|&(rank, _)| rank);
        let seen = moves.partition_point(|&((is_overlooked, ..), _)| !is_overlooked);
        moves.into_iter().take(seen.clamp(1, self.candidates)).map(|(_, mv)| mv).collect()
    }
}

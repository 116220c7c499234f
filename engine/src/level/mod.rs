//! Playing below full strength, with a person's kind of mistakes.
//!
//! A weak player does not move at random. They overlook some moves, are drawn to those that look
//! good before any reply is considered, and think those few through for only a ply or two.

mod lookahead;

use std::cmp::Reverse;

use self::lookahead::{Lookahead, sensible_moves};
use crate::board::zobrist;
use crate::{Choice, Evaluator, Game, Limits, Move, Nodes, Position, Repetition, Report, Score};

/// How much chance adds to a move's first impression, at most. A pawn is 90.
const NOISE: u64 = 60;
/// No further candidate is searched after this many nodes, so that no player is kept waiting.
const MAX_NODES: u64 = 50_000;

struct Skill {
    /// How often a quiet move is overlooked, in percent. A capture, a check or a way out of check
    /// catches the eye, and has to be overlooked twice.
    overlooks: u64,
    /// How many of the moves that look best are searched.
    candidates: usize,
    /// How many plies it looks ahead, its own move included, before it follows only captures.
    depth: u8,
}

/// About 200 Elo apart. `examples/levels.rs` measures that, and `docs/site.md` has the results.
const SKILLS: [Skill; Level::COUNT as usize] = [
    Skill { overlooks: 78, candidates: 2, depth: 1 },
    Skill { overlooks: 73, candidates: 3, depth: 1 },
    Skill { overlooks: 64, candidates: 4, depth: 1 },
    Skill { overlooks: 53, candidates: 5, depth: 1 },
    Skill { overlooks: 44, candidates: 6, depth: 1 },
    Skill { overlooks: 34, candidates: 9, depth: 1 },
    Skill { overlooks: 23, candidates: 16, depth: 1 },
    Skill { overlooks: 23, candidates: 13, depth: 2 },
    Skill { overlooks: 16, candidates: 19, depth: 2 },
    Skill { overlooks: 10, candidates: 28, depth: 2 },
];

/// A strength from 1, which a beginner can beat, to [`COUNT`](Self::COUNT).
///
/// A level has a search of its own and judges by the hand-written evaluation, so it stays as it is
/// while the engine and its nets improve.
///
/// ```
/// use yonabe_engine::{Game, Level, Limits};
/// let game = Game::default();
/// let report = Level::new(3).unwrap().choose(&game, &Limits::default(), 7);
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

    /// Chooses a move, within milliseconds. `seed` decides which moves it overlooks.
    ///
    /// Of `limits` it heeds `only_moves` and `declaration`. Any other would change its strength.
    pub fn choose(self, game: &Game, limits: &Limits, seed: u64) -> Report {
        let (skill, position) = (&SKILLS[usize::from(self.0) - 1], game.position());
        let unsearched =
            |choice, score| Report { choice, score, depth: 0, nodes: Nodes(0), pv: Vec::new() };
        if limits.declaration.allows(position) {
            return unsearched(Choice::Declare, Score::mate_in(1));
        }
        let mut moves = limits.only_moves.clone();
        moves.retain(|&mv| position.is_legal(mv));
        if moves.is_empty() {
            moves = sensible_moves(position);
        }

        let mut best = unsearched(Choice::Resign, Score::mated_in(0));
        let mut lookahead = Lookahead::new(skill.depth);
        for mv in skill.candidates(position, moves, seed) {
            let score = repetition_score(game, mv).unwrap_or_else(|| {
                -lookahead.score(&position.after(mv), 1, Score::mated_in(0), -best.score)
            });
            if score > best.score {
                (best.choice, best.score, best.pv) = (Choice::Move(mv), score, vec![mv]);
            }
            if lookahead.nodes >= MAX_NODES {
                break;
            }
        }
        Report { depth: skill.depth, nodes: Nodes(lookahead.nodes), ..best }
    }
}

/// The score of `mv`, if it ends `game` by repetition.
fn repetition_score(game: &Game, mv: Move) -> Option<Score> {
    let key = game.position().after(mv).key();
    // Few moves repeat anything, and only for those is the game copied.
    game.positions().iter().find(|earlier| earlier.key() == key)?;
    let mut continued = game.clone();
    continued.play(mv).expect("a candidate is legal");
    Some(match continued.repetition()? {
        Repetition::Draw => Score::ZERO,
        Repetition::PerpetualCheck { loser } if loser == game.position().side_to_move() => {
            Score::mated_in(1)
        }
        Repetition::PerpetualCheck { .. } => Score::mate_in(1),
    })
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

//! The self-play that lessons come from.

use fastrand::Rng;
use yonabe_engine::policy::Lesson;
use yonabe_engine::{Choice, Game, Limits, Move, Nodes, Searcher, Stopwatch};

/// So many moves are random at first, and this share of the rest.
const RANDOM_PLIES: usize = 6;
const RANDOM_SHARE: f64 = 0.01;
const MAX_PLIES: usize = 200;

/// A game ends at this lead.
const DECIDED: i32 = 5000;

/// Each move gets 250 nodes, doubled up to this many times. The short searches bring new
/// positions, and the long ones deep nodes.
const DOUBLINGS: u32 = 6;

/// Of a long search's lessons only so many are kept, since they are much alike.
const MOST_A_MOVE: usize = 40;

pub fn play(searcher: &mut Searcher, rng: &mut Rng) -> Vec<Lesson> {
    let (mut game, mut lessons) = (Game::default(), Vec::new());
    searcher.clear();
    while game.repetition().is_none() && game.moves().len() < MAX_PLIES {
        let is_random = game.moves().len() < RANDOM_PLIES || rng.f64() < RANDOM_SHARE;
        let mv = match is_random {
            true => rng.choice(game.position().legal_moves().iter().copied()),
            false => search(searcher, &game, rng, &mut lessons),
        };
        let Some(mv) = mv else { break };
        game.play(mv).expect("the move is legal");
    }
    lessons
}

fn search(
    searcher: &mut Searcher,
    game: &Game,
    rng: &mut Rng,
    lessons: &mut Vec<Lesson>,
) -> Option<Move> {
    let (limits, mut new) = (Limits::nodes(Nodes(250 << rng.u32(..=DOUBLINGS))), Vec::new());
    let report = searcher.teach(game, &limits, &Stopwatch::start(|| false), &mut new);
    lessons.extend(rng.choose_multiple(new, MOST_A_MOVE));
    match report.choice {
        Choice::Move(mv) if report.score.get().abs() < DECIDED => Some(mv),
        _ => None,
    }
}

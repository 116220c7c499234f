//! Games between levels, for the tests and for `examples/levels.rs`.

use yonabe_engine::{Book, Choice, Color, Game, Level, Limits, Move, Position, Repetition};

/// As on the play page.
const MAX_PLIES: usize = 320;

pub enum Player {
    /// Looks one ply ahead: it mates if it can, and else takes the most material that it can.
    Greedy,
    Level(Level, Book),
}

impl Player {
    /// Level 0 is the greedy player.
    pub fn new(level: u8) -> Self {
        let Some(level) = Level::new(level) else { return Self::Greedy };
        let book = if level.uses_book() { Book::shipped() } else { Book::default() };
        Self::Level(level, book)
    }

    fn choose(&self, game: &Game, seed: u64) -> Choice {
        let position = game.position();
        match self {
            Self::Greedy => {
                let mut moves = position.legal_moves().to_vec();
                fastrand::Rng::with_seed(seed).shuffle(&mut moves);
                let best = moves.into_iter().max_by_key(|&mv| gain(position, mv));
                best.map_or(Choice::Resign, Choice::Move)
            }
            Self::Level(level, book) => match book.choose(game, seed) {
                Some(known) => Choice::Move(known.mv),
                None => level.choose(game, &Limits::default(), seed).choice,
            },
        }
    }
}

fn gain(position: &Position, mv: Move) -> (bool, i32) {
    let after = position.after(mv);
    let value = |position: &Position, square| position.piece_on(square).map(|it| it.kind().value());
    let taken = position
        .piece_on(mv.to())
        .map_or(0, |piece| piece.kind().value() + piece.kind().unpromoted().value());
    let promotion =
        mv.from().and_then(|from| Some(value(&after, mv.to())? - value(position, from)?));
    (after.is_mated(), taken + promotion.unwrap_or(0))
}

/// The wins, draws and losses of `players[0]`, who is Black in every other game.
pub fn duel(players: [Player; 2], games: usize, seed: u64) -> [usize; 3] {
    let (mut rng, mut results) = (fastrand::Rng::with_seed(seed), [0; 3]);
    for round in 0..games {
        let index = |color: Color| (color.index() + round) % 2;
        let mut game = Game::default();
        let winner = loop {
            let mover = game.position().side_to_move();
            match (game.repetition(), players[index(mover)].choose(&game, rng.u64(..))) {
                (Some(Repetition::PerpetualCheck { loser }), _) => break Some(!loser),
                (Some(Repetition::Draw), _) => break None,
                (_, Choice::Resign) => break Some(!mover),
                _ if game.moves().len() == MAX_PLIES => break None,
                (_, Choice::Declare) => break Some(mover),
                (_, Choice::Move(mv)) => game.play(mv).unwrap(),
            }
        };
        results[winner.map_or(1, |color| 2 * index(color))] += 1;
    }
    results
}

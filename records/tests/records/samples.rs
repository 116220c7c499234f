//! Seeded games and shards.

use std::time::Duration;

use fastrand::Rng;
use yonabe_engine::{Color, Move, Nodes, Position, Score};
use yonabe_records::*;

pub fn endings() -> Vec<Ending> {
    use FaultKind::*;
    use WinReason::*;
    let mut endings = [DrawReason::Repetition, DrawReason::MoveLimit, DrawReason::Impasse]
        .map(Ending::Draw)
        .to_vec();
    endings.push(Ending::Unfinished);
    for side in [Color::Black, Color::White] {
        let wins =
            [Mate, NoLegalMove, Resignation, Declaration, PerpetualCheck, Adjudication, Time, Foul];
        endings.extend(wins.map(|by| Ending::Win { winner: side, by }));
        endings.extend([Crash, Timeout, IllegalMove, FalseDeclaration].map(|kind| {
            let (sfen, detail) = (Position::start().to_string(), "評価関数がない\n%TORYO".into());
            Ending::Fault(Fault { side, kind, sfen, detail })
        }));
    }
    endings
}

fn random_move(rng: &mut Rng, position: &Position) -> Option<Move> {
    rng.choice(position.legal_moves().iter()).copied()
}

fn score(rng: &mut Rng) -> Score {
    match rng.u8(..10) {
        0 => Score::mate_in(3),
        1 => Score::mated_in(2),
        _ => Score::eval(rng.i32(-4000..4000)),
    }
}

/// A game of random moves, at most `plies` long.
pub fn game(rng: &mut Rng, plies: usize) -> GameRecord {
    use Source::*;
    let (mut position, mut moves) = (Position::start(), Vec::new());
    while let Some(mv) = random_move(rng, &position).filter(|_| moves.len() < plies) {
        position = position.after(mv);
        moves.push(PlayedMove {
            mv,
            source: rng.choice([Opening, Random, Book, Search, Unsearched, Imported]).unwrap(),
            score: rng.bool().then(|| score(rng)),
            depth: rng.u8(..),
            nodes: Nodes(rng.u64(..1 << 40)),
            time: Duration::from_nanos(rng.u64(..9_000_000_000)),
        });
    }
    GameRecord { start: Position::start(), moves, ending: rng.choice(endings()).unwrap() }
}

/// A labelled shard with a record for every move of every game.
pub fn shard(seed: u64, games: u32, plies: usize) -> Shard {
    let rng = &mut Rng::with_seed(seed);
    let teacher = TeacherInfo {
        name: "やねうら王".into(),
        settings: [("Hash".into(), "16".into())].into(),
    };
    let player = Some(NetId::of(&seed.to_le_bytes()).into());
    let mut shard = Shard {
        provenance: Provenance { player, seed, teacher: Some(teacher) },
        ..Shard::default()
    };
    for index in 0..games {
        let game = game(rng, plies);
        shard.records.extend(game.replay().map(|(position, played)| {
            let sibling = Origin::Sibling { family: rng.u16(..) };
            let kind = if rng.bool() { LabelKind::Static } else { LabelKind::Search };
            let label = Label { score: score(rng), best: rng.bool().then_some(played.mv), kind };
            Record {
                position: position.pack().unwrap(),
                ply: position.ply(),
                game: index,
                origin: rng.choice([Origin::Played, sibling, Origin::Neighbour]).unwrap(),
                label: (rng.u8(..8) > 0).then_some(label),
            }
        }));
        shard.games.push(game);
    }
    shard
}

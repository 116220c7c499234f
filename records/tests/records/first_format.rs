//! What version 1 has stored must keep its meaning. Nothing here may change.

use std::time::Duration;

use yonabe_engine::{Nodes, Position, Score};
use yonabe_records::*;

use crate::samples::endings;

/// It has every ending, source, origin and kind of label.
fn shard() -> Shard {
    use Source::*;
    let (start, mv) = (Position::start(), "7g7f".parse().unwrap());
    let sources = [Opening, Random, Book, Search, Unsearched, Imported].into_iter().cycle();
    let game = |(ending, source)| {
        let (score, time) = (Some(Score::eval(-90)), Duration::from_millis(7));
        let played = PlayedMove { mv, source, score, depth: 3, nodes: Nodes(500), time };
        GameRecord { start, moves: vec![played], ending }
    };
    let record = |game, origin, kind: Option<_>| Record {
        label: kind.map(|kind| Label { score: Score::mate_in(5), best: Some(mv), kind }),
        ..Record::unlabelled(&start, game, origin).unwrap()
    };
    let teacher =
        TeacherInfo { name: "先生".into(), settings: [("a".into(), "b".into())].into() };
    Shard {
        provenance: Provenance {
            player: Some(EvaluatorId::Handwritten),
            seed: 7,
            teacher: Some(teacher),
        },
        games: endings().into_iter().zip(sources).map(game).collect(),
        records: vec![
            record(0, Origin::Played, Some(LabelKind::Search)),
            record(1, Origin::Sibling { family: 300 }, Some(LabelKind::Static)),
            record(2, Origin::Neighbour, None),
        ],
    }
}

#[test]
fn a_shard_reads_as_it_was_written() {
    assert_eq!(Shard::decode(include_bytes!("1.shard")), Ok(shard()));
}

#[test]
fn the_same_games_are_held_out() {
    let provenance = shard().provenance;
    let held_out: Vec<_> = (0..200).filter(|&game| provenance.is_holdout(game)).collect();
    assert_eq!(held_out, [36, 46, 65, 110, 111, 125]);
}

#[test]
fn the_same_positions_are_reserved_for_matches() {
    let position = Position::start().after("7g7f".parse().unwrap()).after("3c3d".parse().unwrap());
    let moves = position.legal_moves();
    let reserved = moves.iter().filter(|&&mv| is_reserved(&position.after(mv)));
    let mut reserved: Vec<_> = reserved.map(ToString::to_string).collect();
    reserved.sort();
    assert_eq!(reserved, ["6i5h"]);
}

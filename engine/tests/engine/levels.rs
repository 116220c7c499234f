use yonabe_engine::{Game, Level, Limits, Position};

use crate::duel::{Player, duel};

#[test]
fn the_lowest_level_loses_most_games_to_a_player_who_only_takes_material() {
    let [wins, draws, losses] = duel([1, 0].map(Player::new), 100, 1);
    assert!(losses > wins + draws && wins > 0, "+{wins} ={draws} -{losses}");
}

#[test]
fn each_level_beats_the_one_three_below() {
    for level in 4..=Level::COUNT {
        let [wins, draws, losses] = duel([level, level - 3].map(Player::new), 6, 1);
        assert!(wins > draws + losses, "level {level}: +{wins} ={draws} -{losses}");
    }
}

#[test]
fn a_level_always_has_a_legal_move_and_never_leaves_a_bishop_unpromoted() {
    let game: Game = "startpos moves 7g7f 3c3d".parse().unwrap();
    for (level, seed) in (1..=Level::COUNT).filter_map(Level::new).cycle().zip(0..500) {
        let moves = level.restrict(game.position(), Limits::default(), seed).only_moves;
        assert!(!moves.is_empty() && moves.iter().all(|&mv| game.position().is_legal(mv)));
        assert!(!moves.contains(&"8h2b".parse().unwrap()));
    }
}

#[test]
fn a_level_keeps_within_the_limits_that_it_is_given() {
    let only_moves = vec!["1g1f".parse().unwrap()];
    let given = Limits { only_moves, ..Limits::depth(2) };
    let limits = Level::new(Level::COUNT).unwrap().restrict(&Position::start(), given.clone(), 1);
    assert_eq!((limits.depth, limits.only_moves), (given.depth, given.only_moves));
}

use yonabe_engine::{Choice, Game, Level, Limits};

use crate::duel::{Player, duel};

/// What each level chooses in `game`, with each of 20 seeds.
fn choices(game: &str, limits: &Limits) -> Vec<String> {
    let game: Game = game.parse().unwrap();
    let levels = (1..=Level::COUNT).filter_map(Level::new).cycle();
    levels.zip(0..200).map(|(it, seed)| it.choose(&game, limits, seed).choice.to_string()).collect()
}

#[test]
fn the_lowest_level_loses_most_games_to_a_player_who_only_takes_material() {
    let [wins, draws, losses] = duel([1, 0].map(Player::new), 100, 1);
    assert!(losses > wins + draws && wins > 0, "+{wins} ={draws} -{losses}");
}

#[test]
fn each_level_beats_the_one_three_below() {
    for level in 4..=Level::COUNT {
        let [wins, draws, losses] = duel([level, level - 3].map(Player::new), 16, 1);
        assert!(wins > draws + losses, "level {level}: +{wins} ={draws} -{losses}");
    }
}

/// If this fails, the levels have moved. Run `examples/levels.rs`, and correct `docs/site.md`.
#[test]
fn the_levels_play_as_they_did_when_they_were_measured() {
    let (mut game, mut nodes) = (Game::default(), 0);
    for (level, seed) in (1..=Level::COUNT).filter_map(Level::new).cycle().zip(0..100) {
        let report = level.choose(&game, &Limits::default(), seed);
        let Choice::Move(mv) = report.choice else { break };
        game.play(mv).unwrap();
        nodes += report.nodes.0;
    }
    assert_eq!((game.moves().len(), nodes), (100, 3993));
}

#[test]
fn no_level_leaves_a_bishop_unpromoted() {
    assert!(!choices("startpos moves 7g7f 3c3d", &Limits::default()).contains(&"8h2b".into()));
}

#[test]
fn a_level_keeps_to_the_moves_that_it_is_given() {
    let limits = Limits { only_moves: vec!["1g1f".parse().unwrap()], ..Limits::default() };
    assert!(choices("startpos", &limits).iter().all(|it| it == "1g1f"));
}

#[test]
fn a_level_declares_when_it_may_and_resigns_only_without_a_move() {
    let all = |game, choice| choices(game, &Limits::default()).iter().all(|it| it == choice);
    assert!(all("K8/+R+B7/GGSS+N+N+L+L1/9/9/9/+p+p+p+p+p+p3/ggss5/7k1 w 9P2n2l3p 1", "win"));
    assert!(all("4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1", "resign"));
    assert!(all("8k/9/7GP/9/9/9/9/9/4K4 w - 1", "1a2a"));
}

#[test]
fn a_level_sees_that_a_fourth_check_in_the_same_position_loses() {
    let checks = "1a2a 1e2e 2a1a 2e1e ".repeat(2) + "1a2a 1e2e 2a1a";
    let game: Game = format!("8k/9/9/9/8R/9/9/9/K8 w - 1 moves {checks}").parse().unwrap();
    let limits = Limits { only_moves: vec!["2e1e".parse().unwrap()], ..Limits::default() };
    let report = Level::new(1).unwrap().choose(&game, &limits, 0);
    assert_eq!(report.score.mate_plies(), Some(-1));
}

//! Lines: their starts, and the self-play that favours them.

use std::collections::HashSet;

use yonabe_engine::{Color, Evaluator, Game, Limits, Net, Nodes, Searcher, Stopwatch};
use yonabe_records::{EvaluatorId, GameRecord, Origin, Shard, Source, SymmetricKey, is_reserved};
use yonabe_selfplay::{Focus, Line, LineError, OpeningUse, Settings, Unit, play_unit};
use yonabe_stage::{Cancel, Seed, Silent};

const CLIMBING_SILVER: &str = "startpos moves 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 2e2d 2c2d 2h2d P*2c \
                               2d2h 7a7b 3i3h 5a4a 3h2g 6c6d 2g2f";

fn starts(purpose: OpeningUse, count: u64) -> Vec<Game> {
    let line = Line::new(CLIMBING_SILVER.parse().unwrap(), &Cancel::default()).unwrap();
    (0..count).map(|seed| line.start(purpose, Seed(seed), &Cancel::default()).unwrap()).collect()
}

fn has_the_lines_moves<'a>(moves: impl Iterator<Item = &'a yonabe_engine::Move>) -> bool {
    let (line, moves): (Game, Vec<_>) = (CLIMBING_SILVER.parse().unwrap(), moves.collect());
    line.moves()[..14].iter().all(|mv| moves.contains(&mv))
}

#[test]
fn starts_are_varied_sound_and_still_the_line() {
    let starts = starts(OpeningUse::Match, 40);
    let different: HashSet<_> = starts.iter().map(|it| SymmetricKey::of(it.position())).collect();
    assert!(different.len() >= 34, "{}", different.len());
    assert!(starts.iter().all(|start| has_the_lines_moves(start.moves().iter())));
    let movers: HashSet<_> = starts.iter().map(|it| it.position().side_to_move().index()).collect();
    assert_eq!(movers.len(), Color::ALL.len());

    // A longer search than the one that let them through finds a game left in nearly all.
    let mut judge = Searcher::new(Net::shipped().into(), 1);
    let is_sound = |start: &&Game| {
        let (game, host) = (Game::new(*start.position()), Stopwatch::start(|| false));
        judge.search(&game, &Limits::nodes(Nodes(5_000)), &host).score.get().abs() < 900
    };
    assert!(starts.iter().filter(is_sound).count() >= 36);
}

#[test]
fn the_starts_of_matches_are_held_out_from_self_play() {
    assert!(starts(OpeningUse::Match, 12).iter().all(|it| is_reserved(it.position())));
    assert!(starts(OpeningUse::SelfPlay, 64).iter().all(|it| !is_reserved(it.position())));
    assert_eq!(starts(OpeningUse::Match, 3), starts(OpeningUse::Match, 3));
}

#[test]
fn what_cannot_be_trained_on_is_no_line() {
    let check = |text: &str| Line::check(&text.parse().unwrap(), &Cancel::default());
    assert_eq!(check(CLIMBING_SILVER), Ok(()));
    assert_eq!(check("startpos"), Err(LineError::Empty));
    assert_eq!(check("startpos moves 7g7f 3c3d 8h4d 2b4d"), Err(LineError::Decided));
    assert_eq!(check("4k4/9/9/9/9/9/9/9/9 b G 1"), Err(LineError::Impossible));
    let shuffle = format!("startpos moves 7g7f{}", " 8b7b 2h3h 7b8b 3h2h".repeat(15));
    assert_eq!(check(&shuffle), Err(LineError::TooLong));
}

#[test]
fn a_line_gets_its_share_of_the_games_and_more_positions_while_it_is_itself() {
    let settings = Settings { nodes: 60, max_plies: 80, neighbours: 4, ..Settings::default() };
    let focus = Focus { lines: vec![(CLIMBING_SILVER.into(), 0.5)], density: 3 };
    let unit = Unit { focus, ..Unit::new(settings, 40, Seed(1)) };
    let (player, cancel) = (EvaluatorId::Handwritten, &Cancel::default());
    let shard: Shard = play_unit(&unit, &Evaluator::Handwritten, player, &Silent, cancel).unwrap();

    let is_lines = |game: &GameRecord| {
        has_the_lines_moves(
            game.moves.iter().filter(|it| it.source == Source::Opening).map(|it| &it.mv),
        )
    };
    assert!((12..=28).contains(&shard.games.iter().filter(|game| is_lines(game)).count()));
    let neighbours_each = |in_line: bool, plies: std::ops::Range<u16>| {
        let count = |origin| {
            let of_games = shard
                .records
                .iter()
                .filter(|it| is_lines(&shard.games[it.game as usize]) == in_line);
            of_games.filter(|it| it.origin == origin && plies.contains(&it.ply)).count() as f64
        };
        count(Origin::Neighbour) / count(Origin::Played)
    };
    assert!(neighbours_each(true, 30..42) > 2.0 * neighbours_each(false, 30..42));
    assert!(neighbours_each(true, 68..80) < 5.0);
}

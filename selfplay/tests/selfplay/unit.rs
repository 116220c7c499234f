use std::collections::HashSet;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use yonabe_engine::{Color, Evaluator, Position, Square};
use yonabe_records::{
    DrawReason, Ending, EvaluatorId, Origin, Record, Shard, Source, WinReason, is_reserved,
};
use yonabe_selfplay::{Settings, Unit, UnitError, play_unit};
use yonabe_stage::{Cancel, Cancelled, Progress, Seed, Silent};

fn try_play(unit: &Unit, progress: &dyn Progress, cancel: &Cancel) -> Result<Shard, UnitError> {
    play_unit(unit, &Evaluator::Handwritten, EvaluatorId::Handwritten, progress, cancel)
}

fn play(settings: Settings, games: u32, seed: u64) -> Shard {
    try_play(&Unit::new(settings, games, Seed(seed)), &Silent, &Cancel::default()).unwrap()
}

fn cheap() -> Settings {
    Settings { nodes: 100, sampled_share: 0.25, neighbours: 9, ..Settings::default() }
}

/// Enough to hold some out.
const GAMES: u32 = 50;
static SHARD: LazyLock<Shard> = LazyLock::new(|| play(cheap(), GAMES, 1));

fn position(record: &Record) -> Position {
    record.position.unpack().unwrap()
}

fn of_origin(shard: &Shard, origin: Origin) -> Vec<&Record> {
    shard.records.iter().filter(|record| record.origin == origin).collect()
}

fn assert_share<T>(items: &[T], expected: f64, tolerance: f64, counts: impl Fn(&T) -> bool) {
    let share = items.iter().filter(|item| counts(item)).count() as f64 / items.len() as f64;
    assert!((share - expected).abs() < tolerance, "{share} of {}, not {expected}", items.len());
}

fn positions_of_game(game: u32) -> impl Iterator<Item = Position> {
    SHARD.games[game as usize].replay().map(|(position, _)| position)
}

#[test]
fn the_same_seed_gives_the_same_bytes() {
    let bytes = |seed| play(cheap(), 3, seed).encode();
    assert_eq!(bytes(7), bytes(7));
    assert_ne!(play(cheap(), 1, 7).games, play(cheap(), 1, 8).games);
}

#[test]
fn an_opening_that_outlasts_the_move_limit_is_a_draw_that_can_be_stored() {
    let shard = play(Settings { max_plies: 32, ..cheap() }, 20, 1);
    let long: Vec<_> = shard.games.iter().filter(|game| game.moves.len() > 32).collect();
    assert!(!long.is_empty());
    assert!(long.iter().all(|game| game.ending == Ending::Draw(DrawReason::MoveLimit)));
    assert!(Shard::decode(&shard.encode()).unwrap() == shard);
}

#[test]
fn a_shard_knows_its_origin_and_survives_storage() {
    assert_eq!(
        (SHARD.provenance.player, SHARD.provenance.seed),
        (Some(EvaluatorId::Handwritten), 1)
    );
    assert!(Shard::decode(&SHARD.encode()).unwrap() == *SHARD);
}

#[test]
fn both_colours_are_to_move_equally_often() {
    let black_moves = |record: &&Record| position(record).side_to_move() == Color::Black;
    assert_share(&of_origin(&SHARD, Origin::Played), 0.5, 0.04, black_moves);
    assert_share(&of_origin(&SHARD, Origin::Neighbour), 0.5, 0.03, black_moves);
}

#[test]
fn played_positions_come_from_their_game_and_from_every_phase_alike() {
    let played = of_origin(&SHARD, Origin::Played);
    let sampled: HashSet<_> =
        played.iter().map(|it| (it.game, it.ply, position(it).key())).collect();
    let eligible: Vec<_> = (0..GAMES)
        .flat_map(|game| positions_of_game(game).map(move |position| (game, position)))
        .filter(|(_, position)| !position.in_check() && !is_reserved(position))
        .map(|(game, position)| (game, position.ply(), position.key()))
        .collect();
    assert!(sampled.is_subset(&eligible.iter().copied().collect()));
    for phase in [5..30, 30..70, 70..400] {
        let in_phase: Vec<_> = eligible.iter().filter(|(_, ply, _)| phase.contains(ply)).collect();
        assert_share(&in_phase, 0.25, 0.04, |position| sampled.contains(position));
    }
}

#[test]
fn no_position_is_recorded_twice_even_as_its_mirror_image() {
    let mut keys = HashSet::new();
    for record in SHARD.records.iter().filter(|it| !matches!(it.origin, Origin::Sibling { .. })) {
        let position = position(record);
        assert!(keys.insert(position.key().max(position.mirrored().key())), "{position}");
    }
}

#[test]
fn no_record_is_reserved_or_in_check() {
    for position in SHARD.records.iter().map(position) {
        assert!(!is_reserved(&position) && !position.in_check(), "{position}");
    }
}

#[test]
fn each_played_position_is_followed_by_its_neighbours() {
    let groups: Vec<_> = (SHARD.records.chunk_by(|_, next| next.origin == Origin::Neighbour))
        .filter(|group| group[0].origin == Origin::Played)
        .collect();
    let trained_on: Vec<_> = groups.iter().filter(|it| !SHARD.is_holdout(it[0].game)).collect();
    let mean =
        trained_on.iter().map(|it| it.len() - 1).sum::<usize>() as f64 / trained_on.len() as f64;
    assert!((8.5..=9.0).contains(&mean), "{mean}");
}

#[test]
fn neighbours_come_from_the_search_and_are_scattered_unless_held_out() {
    // A move changes two squares at most, and so does a shift.
    let is_scattered = |group: &[Record], neighbour: &Record| {
        let (root, other) = (position(&group[0]), position(neighbour));
        let changed = Square::ALL.iter().filter(|&&at| root.piece_on(at) != other.piece_on(at));
        changed.count() > 2 * usize::from(neighbour.ply - group[0].ply)
    };
    let (mut held_out, mut others, mut depths) = (Vec::new(), Vec::new(), HashSet::new());
    for group in SHARD.records.chunk_by(|_, next| next.origin == Origin::Neighbour) {
        let part = if SHARD.is_holdout(group[0].game) { &mut held_out } else { &mut others };
        part.extend(group[1..].iter().map(|neighbour| is_scattered(group, neighbour)));
        depths.extend(group[1..].iter().map(|neighbour| neighbour.ply - group[0].ply));
    }
    assert!(held_out.len() > 50 && !held_out.contains(&true));
    assert_share(&others, 0.8, 0.1, |&is_scattered| is_scattered);
    assert!((1..=4).all(|depth| depths.contains(&depth)));
}

#[test]
fn neighbours_can_be_turned_off() {
    let shard = play(Settings { neighbours: 0, ..cheap() }, 1, 1);
    assert!(!shard.records.is_empty());
    assert_eq!(of_origin(&shard, Origin::Played).len(), shard.records.len());
}

#[test]
fn holdout_games_alone_have_families_and_each_family_has_one_parent() {
    let families: Vec<_> =
        (SHARD.records.chunk_by(|a, b| (a.game, a.origin) == (b.game, b.origin)))
            .filter(|family| matches!(family[0].origin, Origin::Sibling { .. }))
            .collect();
    let with_families: HashSet<_> = families.iter().map(|family| family[0].game).collect();
    assert!(!with_families.is_empty());
    assert_eq!(with_families, (0..GAMES).filter(|&game| SHARD.is_holdout(game)).collect());

    for family in families {
        assert!((8..=24).contains(&family.len()));
        let parent = positions_of_game(family[0].game).nth(usize::from(family[0].ply) - 2).unwrap();
        let mut children: HashSet<_> =
            parent.legal_moves().iter().map(|&mv| parent.after(mv).key()).collect();
        assert!(family.iter().all(|child| children.remove(&position(child).key())));
    }
}

#[test]
fn the_set_share_of_moves_is_random() {
    let moves = SHARD.games.iter().flat_map(|game| &game.moves);
    let sources: Vec<_> = moves.map(|it| it.source).filter(|&it| it != Source::Opening).collect();
    assert_share(&sources, 0.03, 0.01, |&source| source == Source::Random);
    assert!(!sources.contains(&Source::Unsearched));
}

#[test]
fn games_that_are_played_out_are_never_adjudicated() {
    let adjudicated = |played_out_share| {
        let games = play(Settings { played_out_share, ..cheap() }, 8, 2).games;
        games.iter().any(|it| matches!(it.ending, Ending::Win { by: WinReason::Adjudication, .. }))
    };
    assert_eq!((adjudicated(0.0), adjudicated(1.0)), (true, false));
}

#[test]
fn progress_is_counted_in_games_and_a_stop_ends_the_unit_at_once() {
    struct StopAtThree(AtomicU64, Cancel);
    impl Progress for StopAtThree {
        fn advance(&self, games: u64) {
            if self.0.fetch_add(games, Ordering::Relaxed) + games == 3 {
                self.1.cancel();
            }
        }
    }
    let watcher = StopAtThree(AtomicU64::new(0), Cancel::default());
    let unit = Unit::new(cheap(), u32::MAX, Seed(1));
    assert_eq!(try_play(&unit, &watcher, &watcher.1), Err(Cancelled.into()));
    assert_eq!(watcher.0.into_inner(), 3);
}

#[test]
fn a_stop_reaches_into_a_search_that_would_never_end() {
    let settings = Settings { nodes: 100_000_000, ..cheap() };
    let (unit, cancel) = (Unit::new(settings, 1, Seed(1)), Cancel::default());
    thread::scope(|scope| {
        let worker = scope.spawn(|| try_play(&unit, &Silent, &cancel));
        thread::sleep(Duration::from_millis(200));
        cancel.cancel();
        assert_eq!(worker.join().unwrap(), Err(Cancelled.into()));
    });
}

#[test]
fn an_impossible_setting_is_named() {
    for (key, settings) in [
        ("nodes", Settings { nodes: 0, ..cheap() }),
        ("random_move_share", Settings { random_move_share: 3.0, ..cheap() }),
        ("max_plies", Settings { max_plies: 0, ..cheap() }),
        ("played_out_share", Settings { played_out_share: f64::NAN, ..cheap() }),
        ("sampled_share", Settings { sampled_share: 0.0, ..cheap() }),
        ("neighbours", Settings { neighbours: u16::MAX, ..cheap() }),
    ] {
        let unit = Unit::new(settings, 1, Seed(1));
        let error = try_play(&unit, &Silent, &Cancel::default()).unwrap_err().to_string();
        assert!(error.contains(key), "{error}");
    }
}

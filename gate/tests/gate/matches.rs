use std::collections::HashSet;
use std::fs;

use yonabe_engine::{Move, Position};
use yonabe_gate::{Conclusion, FolderError, MatchError, MatchFolder, Notation, Rung, Terms};
use yonabe_records::{GameRecord, Shard, Source, is_reserved};
use yonabe_stage::{Cancel, Seed, Silent};

use crate::fixtures::{Interrupter, handwritten, play, shared, sitting, uneven};

fn moves(games: &[GameRecord]) -> Vec<Vec<Move>> {
    games.iter().map(|game| game.moves.iter().map(|played| played.mv).collect()).collect()
}

fn opening(game: &GameRecord) -> Position {
    game.replay().find(|(_, played)| played.source != Source::Opening).unwrap().0
}

#[test]
fn the_stronger_side_is_accepted_on_the_same_games_at_any_thread_count() {
    let terms = Terms { sprt: Some(Rung::LADDER[0].sprt), ..uneven(200) };
    let [(alone, games), (together, same_games)] = [1, 5].map(|threads| play(&terms, threads));
    assert_eq!(alone.conclusion, Some(Conclusion::Accepted));
    assert_eq!(alone, together);
    assert_eq!(moves(&games), moves(&same_games));
}

#[test]
fn each_pair_has_a_reserved_opening_of_its_own() {
    let (standing, games) = play(&Terms { max_plies: 52, ..uneven(39) }, 2);
    assert_eq!((standing.games, standing.conclusion), (40, Some(Conclusion::AllPlayed)));
    assert!(games.chunks(2).all(|pair| opening(&pair[0]) == opening(&pair[1])));
    assert!(games.iter().all(|game| is_reserved(&opening(game))));
    assert_eq!(games.iter().map(|game| opening(game).key()).collect::<HashSet<_>>().len(), 20);
}

#[test]
fn a_stopped_match_resumes_to_the_games_of_an_unbroken_one() {
    let terms = uneven(40);
    let (mut games, cancel) = (Vec::new(), Cancel::default());
    let stopped = sitting(&terms, 1, &mut games, &Interrupter(cancel.clone()), &cancel);
    assert!(matches!(stopped, Err(MatchError::Cancelled(_))));
    assert!((2..40).contains(&games.len()));

    let resumed = sitting(&terms, 3, &mut games, &Silent, &Cancel::default()).unwrap();
    let (unbroken, unbroken_games) = play(&terms, 2);
    assert_eq!((resumed, moves(&games)), (unbroken, moves(&unbroken_games)));
}

#[test]
fn identical_players_play_each_game_twice_and_prove_nothing() {
    let terms = Terms::new([handwritten("depth 1"), handwritten("depth 1")], 6, Seed(1));
    let (standing, _) = play(&terms, 2);
    assert_eq!((standing.identical_pairs, standing.pairs.0), (3, [0, 0, 3, 0, 0]));
}

#[test]
fn an_opening_file_runs_out_rather_than_repeat_a_position_or_its_mirror() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rooks = ["4k4/9/9/9/9/9/9/R8/4K4 b r 1", "4k4/9/9/9/9/9/9/8R/4K4 b r 1"].join("\n");
    fs::write(&file, format!("startpos moves 7g7f\nstartpos moves 7g7f\n{rooks}\n")).unwrap();
    let (standing, _) = play(&Terms { openings: Some(file.path().into()), ..uneven(100) }, 2);
    assert_eq!((standing.games, standing.conclusion), (4, Some(Conclusion::OutOfOpenings)));
}

#[test]
#[ignore = "needs ../shared"]
fn the_engine_authors_opening_file_is_shuffled_by_the_seed() {
    let terms = Terms { openings: Some(shared("openings.sfen")), ..uneven(2) };
    let [one, other] =
        [1, 2].map(|seed| opening(&play(&Terms { seed: Seed(seed), ..terms.clone() }, 1).1[0]));
    assert_eq!((one.ply(), other.ply()), (25, 25));
    assert_ne!(one, other);
}

#[test]
fn a_folder_gives_back_its_games_under_the_same_terms_alone() {
    let dir = tempfile::tempdir().unwrap();
    let open = |terms: &Terms| {
        MatchFolder::open(dir.path(), terms, ["deep".into(), "shallow".into()], Notation::Csa)
    };
    let (_, mut games) = play(&uneven(4), 2);
    // A shard does not keep time to the nanosecond.
    games.iter_mut().flat_map(|game| &mut game.moves).for_each(|mv| mv.time = Default::default());

    open(&Terms { seed: Seed(9), ..uneven(4) }).expect("terms bind only once there are games");
    let (mut folder, _) = open(&uneven(4)).unwrap();
    for pair in games.chunks(2) {
        folder.store(&Shard { games: pair.into(), ..Shard::default() }).unwrap();
    }
    assert!(matches!(open(&uneven(4)), Err(FolderError::Busy(_))));
    drop(folder);

    let refusal = open(&Terms { seed: Seed(2), ..uneven(4) }).unwrap_err().to_string();
    assert!(refusal.contains("`seed` was 1 and is now 2"), "{refusal}");
    assert_eq!(open(&uneven(8)).unwrap().1, games);
    assert!(fs::read_to_string(dir.path().join("000004.csa")).unwrap().contains("N+shallow"));

    fs::remove_file(dir.path().join("match.json")).unwrap();
    assert!(matches!(open(&uneven(4)), Err(FolderError::Occupied(_))));
}

use std::collections::HashSet;
use std::fs;

use yonabe_engine::{
    Color, Evaluator, Game, Limits, Net, Nodes, Position, Searcher, Shape, Stopwatch,
};
use yonabe_records::is_reserved;
use yonabe_selfplay::{OpeningFile, OpeningFileError, OpeningUse, Openings};
use yonabe_stage::{Cancel, Seed};

use crate::support::shared;

fn make(purpose: OpeningUse, seed: u64, count: usize) -> Vec<Game> {
    let mut openings = Openings::new(Evaluator::Handwritten, purpose, Seed(seed));
    (0..count).map(|_| openings.make(&Cancel::default()).unwrap()).collect()
}

#[test]
fn only_match_openings_end_on_reserved_positions() {
    assert!(make(OpeningUse::Match, 1, 30).iter().all(|game| is_reserved(game.position())));
    assert!(!make(OpeningUse::SelfPlay, 1, 100).iter().any(|game| is_reserved(game.position())));
}

#[test]
fn a_small_share_of_positions_is_reserved_and_mirror_images_go_together() {
    let successors = |position: Position| {
        position.legal_moves().iter().map(|&mv| position.after(mv)).collect::<Vec<_>>()
    };
    let positions = (0..3)
        .fold(vec![Position::start()], |level, _| level.into_iter().flat_map(successors).collect());
    assert!(positions.iter().all(|it| is_reserved(it) == is_reserved(&it.mirrored())));
    let reserved = positions.iter().filter(|it| is_reserved(it)).count();
    assert!((28..37).contains(&(positions.len() / reserved)), "{reserved} reserved");
}

#[test]
fn openings_are_distinct_and_of_every_length_with_either_side_to_move() {
    let openings = make(OpeningUse::SelfPlay, 2, 1_000);
    let keys: HashSet<_> = openings.iter().map(|game| game.position().key()).collect();
    assert_eq!(keys.len(), 1_000);
    let lengths: HashSet<_> = openings.iter().map(|game| game.moves().len()).collect();
    assert_eq!(lengths, (8..=48).collect());
    let black = openings.iter().filter(|it| it.position().side_to_move() == Color::Black).count();
    assert!((450..550).contains(&black), "Black moves first in {black}");
}

#[test]
fn both_sides_castle_on_either_wing_and_as_far_as_the_corner() {
    let openings = make(OpeningUse::SelfPlay, 6, 400);
    for side in Color::ALL {
        let king = |game: &Game| game.position().king(side).unwrap().seen_by(side).to_string();
        let kings: Vec<_> = openings.iter().map(king).collect();
        for (square, at_least) in [("8h", 10), ("2h", 10), ("9i", 2), ("1i", 2)] {
            let count = kings.iter().filter(|&king| king == square).count();
            assert!(count >= at_least, "{side:?} has its king on {square} in {count}");
        }
    }
}

#[test]
fn match_openings_still_look_balanced_to_a_longer_search() {
    let mut searcher = Searcher::new(Evaluator::Handwritten, 1);
    let mut is_balanced = |game| {
        let report =
            searcher.search(game, &Limits::nodes(Nodes(10_000)), &Stopwatch::start(|| false));
        report.score.get().abs() < 300
    };
    let openings = make(OpeningUse::Match, 3, 30);
    assert!(openings.iter().filter(|&game| is_balanced(game)).count() >= 27);
}

#[test]
fn the_seed_decides_the_openings() {
    let text =
        |seed| make(OpeningUse::Match, seed, 3).iter().map(Game::to_string).collect::<Vec<_>>();
    assert_eq!(text(4), text(4));
    assert_ne!(text(4), text(5));
}

#[test]
fn an_untrained_net_still_finds_openings() {
    let untrained = Evaluator::Net(Net::random(Shape::KP256, 1).into());
    let mut openings = Openings::new(untrained, OpeningUse::Match, Seed(1));
    assert!(is_reserved(openings.make(&Cancel::default()).unwrap().position()));
}

fn read(content: &[u8]) -> Result<OpeningFile, OpeningFileError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("定跡 1.sfen");
    fs::write(&path, content).unwrap();
    OpeningFile::read(&path)
}

#[test]
fn a_file_may_have_a_bom_crlf_comments_and_transpositions() {
    let file = read(
        b"\xef\xbb\xbfstartpos moves 7g7f 3c3d 2g2f\r\n\
          \r\n\
          # \x96\xee\x91\x71\r\n\
          position startpos moves 2g2f 3c3d 7g7f # the same\r\n\
          4k4/9/9/9/9/9/9/9/4K4 w Gg 1",
    )
    .unwrap();
    let lengths: Vec<_> = file.openings.iter().map(|game| game.moves().len()).collect();
    assert_eq!(lengths, [3, 0]);
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    for (line, cause) in [
        ("startpos moves 7g7f 7f7e", "7f7e"),
        ("4k4/9/9/9/9/9/9/9/9 b G 1", "both kings"),
        ("4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1", "already over"),
    ] {
        let error = read(format!("startpos\n\n{line}\n").as_bytes()).unwrap_err().to_string();
        assert!(error.contains("定跡 1.sfen, line 3") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_line_far_longer_than_any_opening_is_refused_before_it_is_played() {
    let line = |shuffles| format!("startpos moves{}", " 2h3h 8b7b 3h2h 7b8b".repeat(shuffles));
    for (shuffles, limit) in [(251, "more than 1000 moves"), (60_000, "limit of 1 MiB")] {
        let error = read(line(shuffles).as_bytes()).unwrap_err().to_string();
        assert!(error.contains("line 1") && error.contains(limit), "{error}");
    }
}

#[test]
fn a_missing_or_empty_file_is_refused() {
    assert!(matches!(read(b"# to do\n"), Err(OpeningFileError::Empty(_))));
    let error = OpeningFile::read("no such file".as_ref()).unwrap_err().to_string();
    assert!(error.contains("no such file"), "{error}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_openings_that_engine_authors_use_are_read() {
    let file = OpeningFile::read(&shared("openings.sfen")).unwrap();
    assert_eq!(file.openings.len(), 10_831);
    assert!(file.openings.iter().all(|game| game.moves().len() == 24));
}

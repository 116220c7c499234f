use std::collections::BTreeMap;

use fastrand::Rng;
use yonabe_engine::{Book, BookMove, Game, Position, Score};

use crate::shared_bytes;

fn book(moves: &str) -> Book {
    format!("sfen {}\n{moves}", Position::start()).parse().unwrap()
}

fn choices(book: &Book, game: &Game) -> Vec<(String, u32)> {
    let mut counts = BTreeMap::new();
    for known in (0..100).filter_map(|seed| book.choose(game, seed)) {
        *counts.entry(known.mv.to_string()).or_default() += 1;
    }
    counts.into_iter().collect()
}

#[test]
fn moves_come_by_weight_and_a_poor_one_never_does() {
    let book = book("2g2f none 40 20 3\n7g7f none none none 1\n1g1f none -90 20 50");
    assert_eq!(choices(&book, &Game::default()), [("2g2f".into(), 75), ("7g7f".into(), 25)]);
}

#[test]
fn a_book_with_no_weights_plays_its_best_score() {
    let book = book("2g2f none 10 20 0\n7g7f none 30 20 0");
    assert_eq!(choices(&book, &Game::default()), [("7g7f".into(), 100)]);
}

#[test]
fn a_mirror_image_is_known_and_any_other_or_repeated_position_is_left_to_the_search() {
    let book = book("2g2f");
    assert_eq!(choices(&book, &Game::new(Position::start().mirrored())), [("8g8f".into(), 100)]);
    for moves in ["7g7f", "2h3h 8b7b 3h2h 7b8b"] {
        assert_eq!(choices(&book, &format!("startpos moves {moves}").parse().unwrap()), []);
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (moves, cause) in [
        ("7g7e none", "illegal"),
        ("7g7f none x", "not a whole number"),
        ("sfen 9 b -", "position"),
    ] {
        let error =
            format!("# A book\nsfen {}\n{moves}", Position::start()).parse::<Book>().unwrap_err();
        assert!(error.line == 3 && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn any_book_comes_back_from_its_text_and_no_damage_to_that_panics() {
    for seed in 0..50 {
        let (mut rng, mut book, mut position) =
            (Rng::with_seed(seed), Book::default(), Position::start());
        for _ in 0..20 {
            let Some(&mv) = rng.choice(position.legal_moves().iter()) else { break };
            let score = rng.bool().then(|| Score::eval(rng.i32(-500..500)));
            assert!(book.add(&position, BookMove { mv, score, weight: rng.u32(..100) }));
            position = if rng.bool() { position.after(mv) } else { position };
        }
        let mut text = book.to_string().into_bytes();
        assert_eq!(Book::from_bytes(&text), Ok(book));
        let at = rng.usize(..text.len());
        text[at] = rng.u8(..);
        let lines = text.split(|&byte| byte == b'\n').count();
        assert!(Book::from_bytes(&text).err().is_none_or(|error| error.line <= lines));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn published_books_are_read_alike_with_or_without_header_mark_or_crlf() {
    let [plain, windows, bare] = ["", "-bom-crlf", "-no-header"].map(|kind| {
        Book::from_bytes(&shared_bytes(&format!("training/shogihome_yaneuraou{kind}.db"))).unwrap()
    });
    assert!(plain == windows && plain == bare && plain.len() == 5);
    let first = plain.moves(&Position::start())[0];
    assert_eq!(
        (first.mv.to_string(), first.score, first.weight),
        ("2g2f".into(), Some(Score::eval(63)), 935)
    );
}

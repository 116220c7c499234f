//! JKF, hcpe3, binary books and compression, and the formats that are only named.

use std::io::{self, Read, Write};

use fastrand::Rng;
use rsshogi::records::formats::{jkf, kif};
use yonabe_engine::{Book, Color, Net, Position, Score};
use yonabe_records::*;

use crate::reading::{examples, items, label_files, lines, moves, only_game, spellings};
use crate::samples;

fn kif_as_jkf(text: &str) -> String {
    jkf::export_jkf(&kif::parse_kif_str(text).unwrap()).unwrap()
}

pub fn to_jkf(game: &GameRecord) -> String {
    kif_as_jkf(&spellings(game)[0])
}

/// White wins by declaration. Every third move is unsearched, and a move's score is its index.
pub fn to_hcpe3(game: &GameRecord) -> Vec<u8> {
    let hcpe = |position: Position, mv| {
        let (position, score) = (position.pack().unwrap(), Score::ZERO);
        Example { position, score, best: Some(mv), ply: 1, result: None }.to_hcpe().unwrap()
    };
    let mut file = hcpe(game.start, game.moves[0].mv)[..32].to_vec();
    file.extend([(game.moves.len() as u16).to_le_bytes(), [2 | 8, 0]].as_flattened());
    for (index, (position, played)) in (0u16..).zip(game.replay()) {
        let [mv, best] = [played.mv, position.legal_moves()[0]]
            .map(|mv| u16::from_le_bytes(hcpe(position, mv)[34..36].try_into().unwrap()));
        let words: &[u16] =
            if index % 3 == 0 { &[mv, index, 0] } else { &[mv, index, 2, mv, 5, best, 90] };
        file.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }
    file
}

/// The first `count` positions of `book`. The only flag adds a depth to each move.
pub fn to_ybb(book: &Book, count: usize, flags: u64) -> Vec<u8> {
    let (mut index, mut all_moves) = (Vec::new(), Vec::new());
    for position in &book.positions()[..count] {
        index.extend(position.pack().unwrap().0);
        index.extend((all_moves.len() as u64).to_le_bytes());
        index.extend(position.ply().to_le_bytes());
        index.extend((book.moves(position).len() as u16).to_le_bytes());
        for it in book.moves(position) {
            let words = [it.mv.bits(), it.score.unwrap().bits().cast_unsigned(), 20];
            all_moves.extend(words[..2 + flags as usize].iter().flat_map(|it| it.to_le_bytes()));
        }
    }
    let [count, flags] = [count as u64, flags].map(u64::to_le_bytes);
    [&b"YANE-BINBOOK-V1\0"[..], &count, &flags, &index, &all_moves].concat()
}

fn gzip(file: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(file).and_then(|()| encoder.finish()).unwrap()
}

#[test]
fn random_games_from_any_position_come_back_from_jkf() {
    for seed in 0..20 {
        let mut game = samples::game(&mut Rng::with_seed(seed), 200);
        let skipped = (seed as usize % 2 * 41).min(game.moves.len() - 1);
        let start = game.replay().nth(skipped).unwrap().0;
        game.start = start.with_ply(1);
        game.moves.drain(..skipped);
        let winner = !game.final_position().side_to_move();
        game.ending = Ending::Win { winner, by: WinReason::Resignation };
        assert_eq!(only_game(to_jkf(&game)), only_game(&spellings(&game)[0]));
    }
}

#[test]
fn jkf_has_presets_moves_to_the_same_square_and_closing_fouls() {
    let file = |moves: &str| {
        format!(r#"{{"header": {{}}, "initial": {{"preset": "KA"}}, "moves": [{{}}, {moves}]}}"#)
    };
    let step = |[x, y, to]: [u8; 3]| {
        format!(
            r#"{{"move": {{"piece": "FU", "from": {{"x": {x}, "y": {y}}}, "to": {{"x": {x}, "y": {to}}}}}}}"#
        )
    };
    let pushes = [[1, 3, 4], [1, 7, 6], [1, 4, 5]].map(step).join(",");
    let same = r#"{"move": {"piece": "FU", "from": {"x": 1, "y": 6}, "same": true}}"#;
    let foul = format!("{pushes}, {same}, {}", step([9, 3, 5]));
    let record = only_game(file(&format!(r#"{foul}, {{"special": "ILLEGAL_MOVE"}}"#))).record;
    assert!(record.start.to_string().starts_with("lnsgkgsnl/1r7/"));
    assert_eq!(moves(&record), "1c1d 1g1f 1d1e 1f1e");
    assert_eq!(record.ending, Ending::Win { winner: Color::Black, by: WinReason::Foul });
    assert!(lines(file(&foul))[0].starts_with("move 5: FU to 9e from 9c is illegal"));
    let played_on = file(&format!("{}, {foul}", step([9, 3, 5])));
    assert!(lines(played_on)[0].starts_with("move 1: FU to 9e from 9c is illegal"));
}

#[test]
fn hcpe3_gives_a_label_for_each_searched_move_until_a_game_is_cut_short() {
    let games = [1, 2].map(|seed| samples::game(&mut Rng::with_seed(seed), 120));
    let label = |(index, (position, _)): (i32, (Position, _))| {
        let is_winner = position.side_to_move() == Color::White;
        Ok(Item::Label(Example {
            position: position.pack().unwrap(),
            score: Score::eval(index),
            best: Some(position.legal_moves()[0]),
            ply: position.ply(),
            result: Some(if is_winner { GameResult::Win } else { GameResult::Loss }),
        }))
    };
    let labels = games.iter().flat_map(|game| (0..).zip(game.replay()));
    let labels: Vec<_> = labels.filter(|(index, _)| index % 3 != 0).map(label).collect();
    let mut file = games.each_ref().map(to_hcpe3).concat();
    assert_eq!(items(&file), labels);

    file.extend_from_within(..60);
    let fault = Err("record 3: the file ends in the middle of this game".into());
    assert_eq!(items(&file), [labels, vec![fault]].concat());
}

#[test]
fn a_binary_book_has_the_moves_and_scores_of_its_text() {
    let shipped = Book::shipped();
    let listed = |book: &Book, position| -> Vec<_> {
        book.moves(position).iter().map(|it| (it.mv, it.score)).collect()
    };
    let positions = shipped.positions();
    for flags in [0, 1] {
        let file = to_ybb(&shipped, 20, flags);
        let book = read_book(&file[..]).unwrap();
        assert_eq!((book.len(), items(&file).len()), (20, 20));
        assert!(positions[..20].iter().all(|it| listed(&book, it) == listed(&shipped, it)));
        let error = read_book(&file[..file.len() - 1]).unwrap_err();
        assert!(error.to_string().contains("cut short"), "{error}");
    }
    assert_eq!(read_book(&gzip(shipped.to_string().as_bytes())[..]).unwrap(), shipped);
}

#[test]
fn a_compressed_file_reads_like_a_plain_one_as_far_as_it_goes() {
    let kif = spellings(&samples::game(&mut Rng::with_seed(1), 40))[0].clone().into_bytes();
    for file in label_files(&examples(1)).into_iter().chain([kif]) {
        let (first, second) = file.split_at(file.len() / 2);
        let zstd = |part| zstd::encode_all(part, 1).unwrap();
        for packed in [[gzip(first), gzip(second)].concat(), [zstd(first), zstd(second)].concat()] {
            assert_eq!(items(&packed), items(&file));
            let torn = items(&packed[..packed.len() - 20]);
            assert!(torn.last().unwrap().is_err() && torn.len() > items(&file).len() / 3);
        }
    }
}

#[test]
fn json_lines_may_say_score_for_cp() {
    let score = |fields: &str| match &items(format!(r#"{{"sfen": "startpos", {fields}}}"#))[..] {
        [Ok(Item::Label(label))] => label.score,
        other => panic!("{other:?}"),
    };
    assert_eq!(score(r#""score": -250"#), score(r#""cp": -250"#));
    assert_eq!(score(r#""score": 0.7, "cp": 100"#), Score::eval(90));
    assert_eq!(score(r#""score": "high", "cp": 100"#), Score::eval(90));
    assert_eq!(score(r#""score": 31997"#), Score::mate_in(3));
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let sfen = Position::start();
    let pack = [0x1e3b_u16, 0x0a15, 0x078e, 0x20c2].map(|mv| u32::from(mv).to_le_bytes());
    for (file, name) in [
        (b"PK\x03\x04\x14\x00".to_vec(), "a zip archive"),
        (b"\xfd7zXZ\x00".to_vec(), "xz"),
        (gzip(&[&[0; 257][..], b"ustar"].concat()), "a tar archive"),
        ([&[1], pack.as_flattened()].concat(), ".pack"),
        (Shard::default().encode(), "a yonabe shard"),
        (Net::shipped().to_bytes(), "a net"),
        ("<!DOCTYPE html>".into(), "a web page"),
        ("[Sente \"a\"]\n1. P7g-7f".into(), "PSN"),
        ("{\n  \"sides\": []\n}".into(), "JSON, but neither"),
        (format!(r#"[{{"sfen": "{sfen}", "cp": 1}}]"#).into(), "JSON, but neither"),
        (format!("sfen,cp\n{sfen},10").into(), "CSV"),
        (format!("{sfen}\t10").into(), "TSV"),
        (format!("sfen {sfen}\nmove 7g7f\nscore 10\nply 1\nresult 0\ne").into(), "plain text"),
    ] {
        let [Err(error)] = &items(file)[..] else { panic!("{name}") };
        assert!(error.contains(name), "{name}: {error}");
    }
}

#[test]
fn endless_text_is_refused_at_a_limit() {
    let endless = |start: &'static str| start.as_bytes().chain(io::repeat(b'x'));
    let last = |start| Reader::new(endless(start)).unwrap().last().unwrap().unwrap_err();
    for error in [
        read_positions(endless("startpos\n")).unwrap_err(),
        read_book(endless("#YANEURAOU-DB2016 1.00\n")).unwrap_err(),
        last("startpos\n"),
        last("{\"sfen\": \"startpos\", \"cp\": 1}\n"),
        last("{\"header\": {}, \"moves\":\n"),
    ] {
        assert!(error.to_string().contains("line 2 is longer than the limit"), "{error}");
    }
    let shuffle = format!("startpos moves{}", " 2h3h 8b7b 3h2h 7b8b".repeat(2501));
    assert_eq!(lines(&shuffle), ["line 1: the game has more than 10000 moves"]);
    assert!(read_positions(shuffle.as_bytes()).unwrap_err().to_string().contains("1000 moves"));
}

//! Other programs' files.

use std::time::Duration;

use fastrand::Rng;
use rsshogi::records::formats::kif;
use yonabe_engine::Book;
use yonabe_engine::Color::{Black, White};
use yonabe_records::*;

use crate::formats::{to_hcpe3, to_jkf, to_ybb};
use crate::samples;

pub fn items(file: impl AsRef<[u8]>) -> Vec<Result<Item, String>> {
    match Reader::new(file.as_ref()) {
        Ok(reader) => reader.map(|item| item.map_err(|error| error.to_string())).collect(),
        Err(error) => vec![Err(error.to_string())],
    }
}

/// Each game's moves, or its fault.
pub fn lines(file: impl AsRef<[u8]>) -> Vec<String> {
    let line = |item| match item {
        Ok(Item::Game(game)) => moves(&game.record),
        Ok(Item::Label(label)) => panic!("{label:?}"),
        Err(fault) => fault,
    };
    items(file).into_iter().map(line).collect()
}

pub fn only_game(file: impl AsRef<[u8]>) -> ForeignGame {
    match &items(file)[..] {
        [Ok(Item::Game(game))] => (**game).clone(),
        other => panic!("{other:?}"),
    }
}

pub fn moves(game: &GameRecord) -> String {
    game.moves.iter().map(|played| played.mv.to_string()).collect::<Vec<_>>().join(" ")
}

/// The same game as KIF, CSA and KI2.
pub fn spellings(game: &GameRecord) -> [String; 3] {
    let kif = to_kif(game, ["先生", "a, b"]).unwrap();
    let ki2 = kif::export_ki2(&kif::parse_kif_str(&kif).unwrap()).unwrap();
    [kif, to_csa(game, ["先生", "a, b"]).unwrap(), ki2]
}

#[test]
fn random_games_from_any_position_come_back_from_every_notation() {
    for seed in 0..40 {
        let mut game = samples::game(&mut Rng::with_seed(seed), 300);
        let skipped = (seed as usize % 4 * 15).min(game.moves.len() - 1);
        game.start =
            game.replay().map(|(position, _)| position).collect::<Vec<_>>()[skipped].with_ply(1);
        game.moves.drain(..skipped);
        game.ending = Ending::Win {
            winner: !game.final_position().side_to_move(),
            by: WinReason::Resignation,
        };
        for text in spellings(&game) {
            let ForeignGame { players, record } = only_game(&text);
            assert_eq!((record.start, moves(&record)), (game.start, moves(&game)), "{text}");
            assert_eq!(
                (players, &record.ending),
                (["先生".into(), "a, b".into()], &game.ending),
                "{text}"
            );
        }
    }
}

#[test]
fn the_encoding_and_the_line_ends_make_no_difference() {
    for text in spellings(&samples::game(&mut Rng::with_seed(1), 40)) {
        let utf16: Vec<_> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
        for file in [kif_as_shift_jis(&text), windows, utf16, text.replace('\n', "\r").into()] {
            assert_eq!(only_game(file), only_game(&text));
        }
    }
}

#[test]
fn a_fault_costs_one_game_and_names_its_line() {
    for (file, fault) in [
        (
            "先手：a\n1 ７六歩(77)\n先手：b\n1 ７五歩(77)\n2 ３四歩(33)\n先手：c\n1 ２六歩(27)",
            "line 4: `７五歩(77)` is illegal",
        ),
        (
            "先手：a\n▲７六歩\n先手：b\n▲７六歩 △３五歩 ▲２六歩 △８四歩 ▲２五歩\n先手：c\n▲２六歩",
            "line 4: `３五歩` is illegal",
        ),
        (
            "先手：a\n▲７六歩\n先手：b\n▲５八金\n先手：c\n▲２六歩",
            "line 4: `５八金` could be made by more",
        ),
        (
            "先手：a\n1 ７六歩(77)\n先手：b\n1 ７六歩(77)\n3 ３四歩(33)\n先手：c\n1 ２六歩(27)",
            "line 5: move 3 is out of turn",
        ),
        (
            "1 ７六歩(77)\n手合割：謎落ち\n1 ３四歩(33)\n手合割：平手\n1 ２六歩(27)",
            "line 3: `謎落ち` is no handicap",
        ),
        (
            "PI\n+\n+7776FU\n/\nPI\n+\n+7776KY\n%TORYO\nV2\nPI\n+\n+2726FU",
            "line 7: `+7776KY` is illegal",
        ),
        ("startpos moves 7g7f\n\nstartpos moves 7g7f 7f7e\n2g2f", "line 3: 7f7e is illegal"),
    ] {
        let [first, second, third] = lines(file).try_into().unwrap();
        assert!(
            first == "7g7f" && second.starts_with(fault) && third == "2g2f",
            "{first}; {second}; {third}"
        );
    }
}

#[test]
fn a_closing_foul_loses_and_is_not_among_the_moves() {
    for file in [
        "1 ７六歩(77)\n2 ３五歩(33)\n3 反則勝ち",
        "1 ７六歩(77)\n2 ３五歩(33)\n*反則手にて終局",
        "▲７六歩 △３五歩\nまで2手で先手の反則勝ち",
        "PI\n+\n+7776FU\n-3335FU\n%ILLEGAL_MOVE",
    ] {
        let record = only_game(file).record;
        assert_eq!(
            (moves(&record), record.ending),
            ("7g7f".into(), Ending::Win { winner: Black, by: WinReason::Foul })
        );
    }
}

#[test]
fn bookmarks_and_variations_leave_the_main_line_as_it_is() {
    let file = "手合割：二枚落ち\n&始め\n1 ６二銀(71) ( 1:05/00:01:05)+\n&次\n2 ７六歩(77)\n3 切れ負け\n\n変化：1手\n1 ３二金(41)";
    let record = only_game(file).record;
    assert_eq!(
        (moves(&record), record.moves[0].time),
        ("7a6b 7g7f".into(), Duration::from_secs(65))
    );
    assert_eq!((record.start.side_to_move(), record.ending.winner()), (White, Some(Black)));
}

#[test]
fn csa_sets_up_a_handicap_or_a_problem() {
    for (file, sfen) in [
        ("PI82HI22KA\n-", "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1"),
        ("P-51OU\nP+53FU00KI\nP-00AL\n+", "4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1"),
    ] {
        assert_eq!(only_game(file).record.start.to_string(), sfen);
    }
}

pub fn examples(seed: u64) -> Vec<Example> {
    let shard = samples::shard(seed, 3, 150);
    shard.records.iter().filter_map(|record| shard.example(record)).collect()
}

pub fn label_files(examples: &[Example]) -> [Vec<u8>; 3] {
    [
        examples.iter().flat_map(Example::to_psv).collect(),
        examples.iter().flat_map(|it| it.to_hcpe().unwrap()).collect(),
        examples.iter().flat_map(|it| (it.to_json().unwrap() + "\n").into_bytes()).collect(),
    ]
}

#[test]
fn labels_come_back_with_all_that_their_format_holds() {
    for (seed, count) in (0..8).zip([1, 2, 19, 20].into_iter().chain([usize::MAX; 4])) {
        let examples: Vec<_> = examples(seed).into_iter().take(count).collect();
        let kept: [&dyn Fn(Example) -> Example; 3] =
            [&|it| it, &|it| Example { ply: 1, ..it }, &|it| Example { result: None, ..it }];
        for (file, kept) in label_files(&examples).into_iter().zip(kept) {
            assert_eq!(
                items(file),
                examples.iter().map(|&it| Ok(Item::Label(kept(it)))).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn a_file_of_labels_ends_at_its_first_fault() {
    let [psv, hcpe, json] = label_files(&examples(1)[..3]);
    let json = String::from_utf8(json).unwrap();
    for (file, fault) in [
        (&psv[..100], "record 3: the file ends after 20 of its 40 bytes"),
        (&hcpe[..100], "record 3: the file ends after 24 of its 38 bytes"),
        (
            format!("{json}{{\"sfen\": \"startpos\"}}\n{json}").as_bytes(),
            "line 4: it has no number as `cp`",
        ),
        (b"\x00\x01\x02", "it is not KIF"),
        (b"Dear diary", "it is not KIF"),
        (b"# nothing\n", "it holds no game"),
    ] {
        let last = items(file).pop().unwrap();
        assert!(last.as_ref().is_err_and(|it| it.starts_with(fault)), "{last:?}");
    }
}

#[test]
fn no_damage_to_a_file_panics_or_gives_an_illegal_game() {
    let rng = &mut Rng::with_seed(1);
    let mut game = samples::game(rng, 30);
    game.start = game.start.after(game.moves.remove(0).mv);
    let files =
        spellings(&game).map(String::into_bytes).into_iter().chain(label_files(&examples(2)[..5]));
    let whole = samples::game(rng, 12);
    for file in
        files.chain([to_jkf(&whole).into(), to_hcpe3(&whole), to_ybb(&Book::shipped(), 3, 0)])
    {
        for _ in 0..400 {
            let mut file = file.clone();
            let [at, from] = [(); 2].map(|()| rng.usize(..file.len() - 3));
            match rng.u8(..3) {
                0 => file[at] = rng.u8(..),
                1 => file.copy_within(from..from + 3, at),
                _ => drop(file.drain(at.min(from)..at.max(from))),
            }
            for item in items(file) {
                if let Ok(Item::Game(game)) = item
                    && game.record.start.is_possible()
                {
                    assert_eq!(
                        Shard { games: vec![game.record], ..Shard::default() }.validate(),
                        Ok(())
                    );
                }
            }
        }
    }
}

//! How servers and GUIs say that a game has ended.

use crate::reading::{moves, only_game};

#[test]
fn a_usi_record_ends_as_shogigui_says() {
    for (word, ending) in [
        ("rep_draw", "drawn by repetition"),
        ("draw", "drawn by impasse"),
        ("timeout", "Black wins by the opponent's clock"),
        ("break", "no result"),
        ("resign", "Black wins by resignation"),
        ("win", "White wins by declaration"),
    ] {
        let record = only_game(format!("position startpos moves 7g7f {word}")).record;
        assert_eq!((moves(&record), record.ending.to_string()), ("7g7f".into(), ending.into()));
    }
}

#[test]
fn a_servers_word_decides_a_csa_game() {
    const START: &str = "V2\nN+a\nN-b\nTo_Move:+\nI+*1500,392,7\nI-1420,392,0\nPI\n+\n+7776FU\nT1";
    const FOUL: &str = "Black wins by the opponent's foul";
    for (end, ending) in [
        // shogi-server
        ("%KACHI\n'summary:illegal kachi:a win:b lose", FOUL),
        ("%KACHI\n'summary:kachi:a lose:b win", "White wins by declaration"),
        ("'ILLEGAL_MOVE(-0055FU)\n'summary:illegal move:a win:b lose", FOUL),
        ("'summary:uchifuzume:a win:b lose", FOUL),
        ("'summary:oute_kaihimore:a win:b lose", FOUL),
        ("'summary:time up:a win:b lose", "Black wins by the opponent's clock"),
        ("'summary:oute_sennichite:a win:b lose", "Black wins by the opponent's perpetual check"),
        ("'summary:max_moves:a draw:b draw", "drawn at the move limit"),
        ("'summary:sennichite:a draw:b draw", "drawn by repetition"),
        ("%TORYO\n'summary:abnormal:a lose:b win", "White wins by adjudication"),
        // 81Dojo
        ("%TORYO\nT3\n#RESIGN\n#SENTE_WIN", "Black wins by resignation"),
        ("-0055FU\nT2\n'ILLEGAL_MOVE(-0055FU)\n#ILLEGAL_MOVE\n#SENTE_WIN", FOUL),
        ("-0055FU\nT2\n#ILLEGAL_MOVE", FOUL),
        ("%KACHI\nT2\n#ILLEGAL_MOVE", FOUL),
        ("%KACHI\nT2\n#JISHOGI\n#GOTE_WIN", "White wins by declaration"),
        ("#TIME_UP\n#SENTE_WIN", "Black wins by the opponent's clock"),
        ("#DISCONNECT\n#GOTE_WIN", "White wins by adjudication"),
        ("#DISCONNECT\n#DRAW\n'summary:disconnect:a draw:b draw:1:*:a,1,2:b,3,4", "no result"),
        // A line that names the culprit knows better than one that does not.
        ("%+ILLEGAL_ACTION\n#ILLEGAL_MOVE", "White wins by the opponent's foul"),
    ] {
        let record = only_game(format!("{START}\n{end}")).record;
        let read = (moves(&record), record.ending.to_string());
        assert_eq!(read, ("7g7f".into(), ending.into()), "{end}");
    }
}

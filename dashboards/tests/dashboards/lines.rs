//! A line's way from weak to live, as its owner and the public see it.

use std::fs;

use serde_json::json;
use yonabe_dashboards::write_report;
use yonabe_engine::Position;
use yonabe_records::{EvaluatorId, NetId, Shard};
use yonabe_storage::*;

use crate::night;
use crate::server::{Server, assert_shows};

const NAME: &str = "Tanaka's <b>棒銀";

fn with_a_line() -> (tempfile::TempDir, Run) {
    let (dir, run) = night::begin();
    run.catalogue().begin_night(None).unwrap();
    let moves = "startpos moves 2g2f 8c8d 2f2e".parse().unwrap();
    run.catalogue().add_line(NAME, &Opening { moves, side: EngineSide::White }).unwrap();
    (dir, run)
}

fn score(
    run: &Run,
    (champion, generation): (EvaluatorId, u32),
    state: LineState,
    elo: Option<f64>,
) {
    let [slide, usual] = [0.18, 0.06].map(|value| Estimate { value, error: 0.02 });
    let elo = elo.map(|value| Estimate { value, error: 48.0 });
    let score = LineScore { champion, generation, state, slide, usual, elo, games: 200 };
    run.catalogue().record_line_score(1, &score).unwrap();
}

/// A generation with this verdict, whose candidate passed the test in the line.
fn better_in_the_line(run: &Run, kind: VerdictKind) {
    let first = night::generation(run, kind, "Suisho").to_string();
    let generation = Some(run.catalogue().generations().unwrap().len() as u32);
    let (purpose, second) = (Purpose::Line, "handwritten".into());
    let pairing = Pairing { generation, purpose, first, second, line: Some(1) };
    let test = run.catalogue().begin_match(&pairing, &json!({})).unwrap();
    let (elo, elo_error, conclusion) = (Some(131.0), Some(60.0), Some(Conclusion::Accepted));
    let standing =
        Standing { wins: 95, losses: 45, elo, elo_error, conclusion, ..Standing::default() };
    run.catalogue().update_match(test.id, &standing).unwrap();
}

#[test]
fn a_lines_page_and_the_overview_follow_it_from_weak_to_live() {
    let (dir, run) = with_a_line();
    let server = Server::start(dir.path());
    let says = |english: &str, japanese: &str| {
        for stem in ["line-1", "lines", "index"] {
            assert_shows(&server.page(&format!("/{stem}.html")), &[english, "&lt;b&gt;棒銀"]);
            assert_shows(&server.page(&format!("/{stem}.ja.html")), &[japanese]);
        }
    };
    score(&run, (EvaluatorId::Handwritten, 0), LineState::Weak, None);
    says(">weak<", ">弱点<");
    let first = night::generation(&run, VerdictKind::Promoted, "Suisho");
    score(&run, (first.into(), 1), LineState::Better, Some(72.0));
    says(">better<", ">改善<");
    let second = night::generation(&run, VerdictKind::Promoted, "Suisho");
    score(&run, (second.into(), 2), LineState::Fixed, Some(140.0));
    says(">fixed, and live<", ">克服・公開済み<");
    assert_shows(&server.page("/line-1.html"), &["+140 ± 48", "+72 ± 48", "18.0", "is White"]);
    assert_eq!(server.json("/line-1.json")["moves"], "startpos moves 2g2f 8c8d 2f2e");

    run.catalogue().remove_line(1).unwrap();
    assert_eq!(server.request("GET", "/line-1.html").status, 404);
}

#[test]
fn a_candidate_that_mended_a_line_says_so_whatever_its_verdict() {
    let (dir, run) = with_a_line();
    better_in_the_line(&run, VerdictKind::Rejected);
    better_in_the_line(&run, VerdictKind::Promoted);
    let server = Server::start(dir.path());
    let told =
        ["better in a line, but did not prove", "In Line 1 it scored +131 ± 60", "line-1.html"];
    assert_shows(&server.page("/generation-1.html"), &told);
    assert_shows(&server.page("/generation-2.html"), &["better in a line and no worse"]);
    assert_shows(
        &server.page("/line-1.html"),
        &["better only in a line", "+131 ± 60", "+108 ± 61"],
    );
    assert_shows(&server.page("/line-1.ja.html"), &["戦型でのみ向上"]);
}

#[test]
fn a_review_opens_at_the_engines_slide_and_not_at_the_visitors_blunder() {
    let (dir, run) = night::begin();
    let turn = |(played, mark, loss): (&str, &str, f64)| {
        let engine = json!({ "choice": played, "cp": 0 });
        json!({ "played": played, "played_loss": loss, "engine": engine, "milliseconds": 1, "marks": [mark] })
    };
    let moves = [
        ("2g2f", "game_blunder", 0.5),
        ("8c8d", "slide", 0.06),
        ("2f2e", "book", 0.0),
        ("8d8e", "slide", 0.06),
    ];
    let review = json!({
        "file": "", "players": ["", ""], "sfen": Position::start().to_string(), "ending": "",
        "net": NetId::of(b""), "teacher": "", "moves": moves.map(turn), "blunders": [], "side": "white",
        "slides": [{ "moves": [2, 4], "cp": [0, -330], "loss": 0.12 }],
    });
    run.catalogue()
        .record_review(&serde_json::from_value(review).unwrap(), &Shard::default())
        .unwrap();
    let server = Server::start(dir.path());
    let told = [r#"data-opening-move="2""#, "played White", "In moves 2 to 4", "from +0 to −330"];
    assert_shows(&server.page("/review-1.html"), &told);
    assert_shows(&server.page("/review-1.ja.html"), &["エンジンは後手", "2〜4手目"]);
}

#[test]
fn a_report_has_a_line_under_its_number_alone() {
    let ((_dir, run), out) = (with_a_line(), tempfile::tempdir().unwrap());
    better_in_the_line(&run, VerdictKind::Promoted);
    write_report(run.catalogue(), out.path()).unwrap();
    let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    for entry in fs::read_dir(out.path()).unwrap() {
        assert!(!read(entry.unwrap().path()).contains("Tanaka"));
    }
    assert_shows(&read(out.path().join("line-1.html")), &["Line\u{a0}1", "2g2f 8c8d 2f2e"]);
}

use serde_json::json;
use yonabe_storage::{LiveStatus, Severity, Stage, State, VerdictKind};

use crate::night;
use crate::server::{Server, assert_shows};

#[test]
fn a_directory_without_a_run_says_so_and_stays_empty() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path());
    assert_shows(&server.page("/"), &["has not begun"]);
    assert_eq!(server.json("/overview.json")["status"], json!(null));
    assert_eq!(std::fs::read_dir(dir.path()).unwrap().count(), 0);
}

#[test]
fn pages_follow_the_first_generation_as_it_goes() {
    let (dir, run) = night::begin();
    let server = Server::start(dir.path());
    assert_shows(
        &server.page("/"),
        &["Nothing has been trained", "Nothing is published", "no place yet on the ladder"],
    );
    run.catalogue().begin_generation(&()).unwrap();
    assert_shows(&server.page("/generation-1.html"), &["from its selfplay stage", "No games"]);
    LiveStatus::new(dir.path()).report(State::Working, "").unwrap();
    assert_shows(&server.page("/generation-1.html"), &["playing its games"]);
    run.catalogue().enter_stage(1, Stage::Train).unwrap();
    assert_shows(&server.page("/"), &["training its candidate", r#"aria-current="step">train<"#]);
}

#[test]
fn the_overview_tells_the_whole_run() {
    let (dir, run) = night::begin();
    let verdicts = [VerdictKind::Promoted, VerdictKind::Rejected, VerdictKind::Promoted];
    let [first, _, third] =
        verdicts.map(|kind| night::generation(&run, kind, "Suisho").to_string());
    let ratings = [
        ("handwritten", 0.0, 0.0),
        (&first, 150.0, 40.0),
        (&third, 260.0, 55.0),
        ("gpsusi", 330.0, 70.0),
    ];
    night::rate(&run, &ratings);
    let server = Server::start(dir.path());

    let page = server.page("/");
    assert_shows(&page, &["<dd>+260 ± 55</dd>", &format!("{third:.12}</a>"), "Suisho", "900k"]);
    assert_shows(&page, &[r#"href="generation-2.html""#, ">rejected<", "+108 ± 61", "gpsusi"]);
    assert_eq!(page.matches("<circle").count(), 2 * 3);

    let view = server.json("/overview.json");
    let placed =
        view["ratings"].as_array().unwrap().iter().map(|at| json!([at["generation"], at["elo"]]));
    assert_eq!(
        json!(placed.collect::<Vec<_>>()),
        json!([[null, 330.0], [0, 0.0], [1, 150.0], [3, 260.0]])
    );
    assert_eq!(view["status"]["positions"], 900_000);
    assert_eq!(view["generations"][1]["verdict"]["kind"], "rejected");
}

#[test]
fn a_generations_page_shows_every_stage() {
    let (dir, run) = night::begin();
    let net = night::generation(&run, VerdictKind::Promoted, "Suisho");
    let server = Server::start(dir.path());

    let page = server.page("/generation-1.html");
    assert_shows(
        &page,
        &["proved stronger", &net.short(), "kp256", "Published to the run's own site"],
    );
    assert_shows(&page, &["Trained on", "the CPU: Suisho"]);
    assert!(!page.contains("Not published"), "the failure was mended");
    assert_shows(&page, &["<td>gate.max_games</td><td>80</td>", "<td>gate.nodes</td><td>100</td>"]);
    assert_shows(
        &page,
        &["in 131 moves", "Black won 52%", "290k", "130 s", "over 889", "0.5125", "412.5"],
    );
    assert_shows(&page, &["50–4–26", "4, 1, 17, 3, 15", "accept", "reject", "Pairs of games"]);
    assert_eq!(page.matches("<svg").count(), 2);

    let view = server.json("/generation-1.json");
    assert_eq!(view["verdict"]["reason"], "Reason: Suisho");
    assert_eq!(view["matches"][0]["pairs"], json!([4, 1, 17, 3, 15]));
    assert_eq!((&view["candidate"], &view["counts"]["games"]), (&json!(net), &json!(100)));
}

#[test]
fn an_engines_words_stay_text() {
    let (dir, run) = night::begin();
    let text = r#""><b id="loud">"#;
    night::generation(&run, VerdictKind::Promoted, text);
    night::rate(&run, &[("handwritten", 0.0, 0.0), (text, 100.0, 10.0)]);
    let server = Server::start(dir.path());
    for path in ["/", "/generation-1.html", "/events-info.html", "/%3Cb%20id=1%3E"] {
        let page = server.request("GET", path).body;
        assert!(page.contains("&lt;b id=") && !page.contains("<b "), "{page}");
    }
}

#[test]
fn a_chart_survives_ratings_that_are_flat_or_not_finite() {
    let (dir, run) = night::begin();
    let net = night::generation(&run, VerdictKind::Promoted, "Suisho").to_string();
    let server = Server::start(dir.path());
    for (elo, error) in [
        (0.0, 0.0),
        (1e-300, 0.0),
        (f64::INFINITY, 1.0),
        (5.0, f64::INFINITY),
        (f64::NAN, f64::NAN),
    ] {
        night::rate(&run, &[("handwritten", 0.0, 0.0), (&net, elo, error)]);
        let page = server.page("/");
        assert!(page.contains("<svg") && !page.contains("NaN"), "{page}");
    }
}

#[test]
fn what_is_not_there_is_not_found() {
    let (dir, _run) = night::begin();
    let server = Server::start(dir.path());
    for path in [
        "/generation-1.html",
        "/generation-1.json",
        "/generation--1.html",
        "/generations-2.html",
        "/game-1-selfplay-0.html",
        "/x",
        "/x/y",
    ] {
        assert_eq!(server.request("GET", path).status, 404, "{path}");
    }
}

#[test]
fn a_catalogue_that_cannot_be_read_is_an_error_and_not_an_empty_run() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("catalogue.sqlite"), "").unwrap();
    let reply = Server::start(dir.path()).request("GET", "/overview.json");
    assert_eq!(reply.status, 500);
    assert_shows(&reply.body, &[r#"{"error":"#, "not a yonabe catalogue"]);
}

#[test]
fn a_stall_is_said_with_what_to_change_until_the_next_promotion() {
    let (dir, run) = night::begin();
    let server = Server::start(dir.path());
    let stall_after = |kind| {
        night::generation(&run, kind, "Suisho");
        server.json("/index.json")["stall"].as_str().map(String::from)
    };
    assert_eq!([VerdictKind::Vetoed; 3].map(stall_after), [None, None, None]);
    assert_shows(
        &stall_after(VerdictKind::Rejected).unwrap(),
        &["4 generations", "failed a probe"],
    );
    assert_shows(&stall_after(VerdictKind::Undecided).unwrap(), &["5 generations", "stronger net"]);
    assert_shows(
        &server.page("/metrics"),
        &["\nyonabe_stalled 1\n", "\nyonabe_generations_total 5\n"],
    );
    assert_eq!(stall_after(VerdictKind::Promoted), None);
}

#[test]
fn a_generation_shows_how_its_settings_differ_from_the_last() {
    let (dir, run) = night::begin();
    for reuse in [4, 8] {
        let settings =
            json!({ "train": { "reuse": reuse, "batch": 1 }, "costs": { "play": reuse } });
        let number = run.catalogue().begin_generation(&settings).unwrap().number;
        run.catalogue().enter_stage(number, Stage::Done).unwrap();
    }
    let changes = &Server::start(dir.path()).json("/generation-2.json")["changes"];
    assert_eq!(*changes, json!([{ "key": "train.reuse", "before": 4, "after": 8 }]));
}

#[test]
fn events_are_filtered_by_severity() {
    let (dir, run) = night::begin();
    Severity::ALL.iter().for_each(|&severity| run.catalogue().log(severity, None, "x").unwrap());
    let server = Server::start(dir.path());
    let count =
        |least| server.json(&format!("/events-{least}.json"))["events"].as_array().unwrap().len();
    assert_eq!(["info", "news", "warning", "error"].map(count), [4, 3, 2, 1]);
}

use serde_json::json;
use yonabe_storage::{Stage, VerdictKind};

use crate::night;
use crate::server::Server;

fn assert_shows(page: &str, texts: &[&str]) {
    for text in texts {
        assert!(page.contains(text), "{text:?} is not in {page}");
    }
}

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
        &["No generation has finished", "Nothing is published", "Ratings appear"],
    );
    run.catalogue().begin_generation(&()).unwrap();
    assert_shows(&server.page("/generations/1"), &["playing its games", "No games"]);
    run.catalogue().enter_stage(1, Stage::Train).unwrap();
    assert_shows(&server.page("/"), &["training its candidate", r#"aria-current="step">train<"#]);
}

#[test]
fn the_overview_tells_the_night() {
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

    let (page, live) = (server.page("/"), format!("Net {third:.12} is live"));
    assert_shows(&page, &["3 generations, 2 promotions, +260 ± 55 Elo", &live, "Suisho", "900k"]);
    assert_shows(&page, &[r#"href="generations/2""#, ">rejected<", "+108 ± 61", "gpsusi"]);
    assert_eq!(page.matches("<circle").count(), 3);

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

    let page = server.page("/generations/1");
    assert_shows(
        &page,
        &["Reason: Suisho", &net.short(), "kp256", "Published to site", "Not published"],
    );
    assert_shows(&page, &[">131<", ">52%<", "290k", "130 s", "over 800", "0.5125", "412.5"]);
    assert_shows(&page, &["50–4–26", "4, 1, 17, 3, 15", "accept", "reject", "&quot;command&quot;"]);
    assert_eq!(page.matches("<svg").count(), 2);

    let view = server.json("/generations/1.json");
    assert_eq!(
        view["matches"],
        json!(run.catalogue().matches(1).unwrap())
            .to_string()
            .parse::<serde_json::Value>()
            .unwrap()
    );
    assert_eq!((&view["candidate"], &view["counts"]["games"]), (&json!(net), &json!(100)));
}

#[test]
fn an_engines_words_stay_text() {
    let (dir, run) = night::begin();
    let text = r#""><b id="loud">"#;
    night::generation(&run, VerdictKind::Promoted, text);
    night::rate(&run, &[("handwritten", 0.0, 0.0), (text, 100.0, 10.0)]);
    let server = Server::start(dir.path());
    for path in ["/", "/generations/1", "/generations/%3Cb%20id=1%3E"] {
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
    for path in ["/generations/1", "/generations/1.json", "/generations/-1", "/generations/x", "/x"]
    {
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

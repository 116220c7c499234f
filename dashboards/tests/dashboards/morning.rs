//! The first screen: the latest night, the open problems and the verdicts.

use serde_json::json;
use yonabe_dashboards::Summary;
use yonabe_storage::VerdictKind::{Promoted, Rejected, Undecided};
use yonabe_storage::{Conclusion, LiveStatus, Run, Stage, Standing, State, Subject, Timestamp};

use crate::night;
use crate::server::{Server, assert_shows};

fn first_screen(server: &Server, page: &str) -> String {
    server.page(page).split_once("</header>").unwrap().0.into()
}

fn standing([wins, draws, losses]: [u64; 3], elo: f64, error: Option<f64>) -> Standing {
    let conclusion = Some(Conclusion::AllPlayed);
    Standing { wins, draws, losses, elo: Some(elo), elo_error: error, conclusion, ..<_>::default() }
}

fn spend_night(run: &Run, work: impl FnOnce()) {
    run.catalogue().begin_night(None).unwrap();
    work();
    run.catalogue().end_night(Some(Timestamp::now())).unwrap();
}

#[test]
fn a_night_with_no_gain_is_not_told_with_the_gain_of_the_one_before() {
    let (dir, run) = night::begin();
    let (server, catalogue) = (Server::start(dir.path()), run.catalogue());
    spend_night(&run, || {
        let net = night::generation(&run, Promoted, "Suisho");
        catalogue.record_publication(net, "pages", Ok(())).unwrap();
    });
    assert_shows(&first_screen(&server, "/"), &["Last night: 1 promotion", "have not been played"]);
    catalogue
        .record_gain(&catalogue.champions_night().unwrap().unwrap(), 823.0, 495.0, 12)
        .unwrap();
    let told = [
        "Last night: +823 ± 495 Elo",
        "12 direct games",
        "from 328 to 1318 Elo",
        "went live on “pages”",
    ];
    assert_shows(&first_screen(&server, "/"), &told);

    let weaker = standing([10, 0, 30], -190.0, Some(90.0));
    spend_night(&run, || _ = night::generation_with(&run, Rejected, "Suisho", &weaker));
    let page = first_screen(&server, "/");
    assert_shows(&page, &["Last night: no gain", "nothing new went live", "1 × weaker"]);
    assert!(!page.contains("+823"), "{page}");
    assert_shows(&first_screen(&server, "/index.ja.html"), &["昨夜：向上なし", "より弱い 1"]);
    assert_shows(&server.page("/nights-1.html"), &["+823 ± 495", "went live on “pages”"]);
    assert_shows(&server.page("/metrics"), &["\nyonabe_night_elo 0\n"]);
}

#[test]
fn a_night_that_judged_nothing_does_not_blame_its_candidates() {
    let (dir, run) = night::begin();
    spend_night(&run, || {
        run.catalogue().begin_generation(&()).unwrap();
        run.catalogue().enter_stage(1, Stage::Done).unwrap();
    });
    let page = first_screen(&Server::start(dir.path()), "/");
    assert_shows(&page, &["the work failed", "No candidate has reached a verdict"]);
}

#[test]
fn a_run_with_no_promotion_charts_its_candidates() {
    let (dir, run) = night::begin();
    (0..3).for_each(|_| _ = night::generation(&run, Rejected, "Suisho"));
    let page = Server::start(dir.path()).page("/");
    assert_shows(&page, &["Candidate's Elo / Generation"]);
    assert_eq!(page.matches("<circle").count(), 3);
}

#[test]
fn the_page_the_metrics_and_the_summary_agree_on_each_problem_as_it_comes_and_goes() {
    let (dir, run) = night::begin();
    let (server, catalogue) = (Server::start(dir.path()), run.catalogue());
    LiveStatus::new(dir.path()).report(State::Working, "").unwrap();
    catalogue.open_problem(Subject::Target, "pages", "an older fault").unwrap();
    catalogue.clear_problem(Subject::Target, "pages").unwrap();
    // These two also need a champion that waits, and a file that failed.
    let is_plain = |it: &&Subject| ![Subject::Approval, Subject::Inbox].contains(it);
    for &subject in Subject::ALL.iter().filter(is_plain) {
        catalogue.open_problem(subject, "", "the cause").unwrap();
        let [open] = Summary::load(dir.path(), |_| None).unwrap().problems.try_into().unwrap();
        let page = first_screen(&server, "/");
        assert_shows(&page, &[&open.title, "the cause", &open.problem.since.to_string()]);
        assert!(!page.contains("Nothing is wrong") && !page.contains("older"), "{page}");
        assert_shows(&server.page("/metrics"), &[&format!("problems{{subject=\"{subject}\"}} 1")]);

        catalogue.clear_problem(subject, "").unwrap();
        assert_shows(&first_screen(&server, "/"), &["Nothing is wrong"]);
    }
}

#[test]
fn a_refused_file_is_no_problem_once_it_is_deleted() {
    let (dir, run) = night::begin();
    let (live, file) = (LiveStatus::new(dir.path()), dir.path().join("yonabe.toml"));
    std::fs::write(&file, "retries = -1").unwrap();
    live.report_with(State::Stopped, "in yonabe.toml, line 1", Some(Subject::Settings)).unwrap();
    drop(run);
    let count = || Summary::load(dir.path(), |_| None).unwrap().problems.len();
    assert_eq!(count(), 1);
    std::fs::remove_file(file).unwrap();
    assert_eq!(count(), 0);
}

#[test]
fn a_dead_daemon_is_not_at_work() {
    let (dir, run) = night::begin();
    run.catalogue().begin_night(None).unwrap();
    run.catalogue().begin_generation(&()).unwrap();
    LiveStatus::new(dir.path()).report(State::Working, "").unwrap();
    let server = Server::start(dir.path());
    assert_shows(&first_screen(&server, "/"), &["Tonight so far", "is playing its games"]);
    drop(run);
    assert_shows(&first_screen(&server, "/"), &["Last night", "was killed", "is unfinished"]);
}

#[test]
fn a_candidate_that_was_ahead_and_was_rejected_is_not_called_weaker() {
    let (dir, run) = night::begin();
    night::generation_with(&run, Rejected, "Suisho", &standing([188, 2, 170], 17.0, Some(35.0)));
    let page = first_screen(&Server::start(dir.path()), "/generation-1.html");
    assert_shows(&page, &["did not prove a gain", "+17 ± 35 Elo in 360 games", "need do nothing"]);
}

#[test]
fn a_gate_of_eight_games_is_blamed_and_not_the_teacher() {
    let (dir, run) = night::begin();
    let server = Server::start(dir.path());
    for error in [Some(250.0), None, Some(f64::INFINITY), Some(250.0)] {
        night::generation_with(&run, Undecided, "Suisho", &standing([5, 0, 3], 89.0, error));
        let advice = Summary::load(dir.path(), |_| None).unwrap().advice.unwrap();
        assert!(advice.contains("`gate.max_games`") && !advice.contains("teacher"), "{advice}");
        assert_shows(&first_screen(&server, "/"), &["<code>gate.max_games</code>"]);
    }
    assert_eq!(server.json("/generation-2.json")["finding"], json!("too_few_games"));
}

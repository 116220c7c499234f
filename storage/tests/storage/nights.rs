use yonabe_engine::{Net, Shape};
use yonabe_records::{EvaluatorId, NetId};
use yonabe_stage::Seed;
use yonabe_storage::*;

fn begin() -> (tempfile::TempDir, Run) {
    let dir = tempfile::tempdir().unwrap();
    let run = Run::open(dir.path()).unwrap();
    run.catalogue().begin_run(Seed(1), None).unwrap();
    (dir, run)
}

/// Takes the generation under way, or a new one, to its verdict.
fn judge(run: &Run, kind: VerdictKind) -> NetId {
    let catalogue = run.catalogue();
    let current = catalogue.current_generation().unwrap();
    let number = current.unwrap_or_else(|| catalogue.begin_generation(&()).unwrap()).number;
    let net = run.store().put_net(&Net::random(Shape::P256, number.into()).to_bytes()).unwrap();
    let (training, verdict) = (Training::default(), Verdict { kind, reason: String::new() });
    catalogue.enter_stage(number, Stage::Train).unwrap();
    catalogue
        .record_training(number, &net, None, &training, Spent::default(), Stage::Gate)
        .unwrap();
    catalogue.record_verdict(number, &verdict, Stage::Done).unwrap();
    net.id
}

#[test]
fn each_night_has_the_verdicts_that_fell_in_it_and_its_own_gain() {
    let (_dir, run) = begin();
    let catalogue = run.catalogue();
    catalogue.begin_night(None).unwrap();
    judge(&run, VerdictKind::Promoted);
    catalogue.record_gain(&catalogue.champions_night().unwrap().unwrap(), 90.0, 40.0, 80).unwrap();
    let champion = judge(&run, VerdictKind::Promoted);
    catalogue.begin_generation(&()).unwrap();
    let first = catalogue.end_night(None).unwrap().unwrap();
    assert_eq!((first.generations, first.promotions, first.elo), (2, 2, None));
    assert_eq!(first.first_champion, EvaluatorId::Handwritten);

    catalogue.begin_night(None).unwrap();
    judge(&run, VerdictKind::Rejected);
    catalogue.record_gain(&catalogue.champions_night().unwrap().unwrap(), 150.0, 50.0, 60).unwrap();
    catalogue.record_publication(champion, "web", Ok(())).unwrap();
    let [second, first] = catalogue.nights_until(9, 9).unwrap().try_into().unwrap();
    assert_eq!(second.to_string(), "1 generation (1 rejected); the champion is unchanged");
    assert_eq!((second.first_generation, second.elo, second.ended), (3, Some(0.0), None));
    let told = "2 generations (2 promoted); +150 ± 50 Elo in 60 direct games";
    assert_eq!(first.to_string(), format!("{told}; {} went live on web", champion.short()));
}

#[test]
fn a_restart_within_a_window_goes_on_with_its_night() {
    let (_dir, run) = begin();
    let numbers = [Some(100), Some(100), Some(200), None, None].map(|window_closes| {
        run.catalogue().begin_night(window_closes).unwrap();
        run.catalogue().end_night(Some(Timestamp::now())).unwrap().unwrap().number
    });
    assert_eq!(numbers, [1, 1, 2, 3, 4]);
}

#[test]
fn a_problem_keeps_its_place_and_takes_the_newer_cause_until_it_is_cleared() {
    let (_dir, run) = begin();
    let catalogue = run.catalogue();
    let causes =
        || catalogue.problems().unwrap().into_iter().map(|it| it.cause).collect::<Vec<_>>();
    for (name, cause) in [("web", "503"), ("dav", "401"), ("web", "timed out")] {
        catalogue.open_problem(Subject::Target, name, cause).unwrap();
    }
    assert_eq!(causes(), ["timed out", "401"]);
    catalogue.clear_problem(Subject::Target, "web").unwrap();
    assert_eq!(causes(), ["401"]);
}

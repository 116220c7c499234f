use serde_json::json;
use yonabe_records::*;
use yonabe_stage::Seed;
use yonabe_storage::*;

use crate::samples::{self, SPENT, put_labels, put_net, put_positions, train};

fn verdict(kind: VerdictKind) -> Verdict {
    Verdict { kind, reason: format!("because it was {kind}") }
}

fn is_conflict<T>(result: Result<T>) -> bool {
    matches!(result, Err(Error::Conflict(_)))
}

fn pairing() -> Pairing {
    Pairing {
        generation: Some(1),
        purpose: Purpose::Gate,
        first: "a".into(),
        second: "b".into(),
        line: None,
    }
}

#[test]
fn a_run_begins_once_with_its_starting_net_as_champion() {
    let dir = tempfile::tempdir().unwrap();
    let run = Run::open(dir.path()).unwrap();
    let (catalogue, net) = (run.catalogue(), put_net(&run, 0));
    assert_eq!(catalogue.status().unwrap(), None);
    assert!(is_conflict(catalogue.begin_generation(&())));

    let info = catalogue.begin_run(Seed(u64::MAX), Some(&net)).unwrap();
    assert_eq!(
        (info.seed, info.start, info.champion),
        (Seed(u64::MAX), net.id.into(), net.id.into())
    );
    assert!(is_conflict(catalogue.begin_run(Seed(2), None)));
    assert_eq!(catalogue.run().unwrap(), Some(info));
}

#[test]
fn labels_supersede_positions_and_no_unit_counts_twice() {
    let (_dir, run) = samples::run();
    let (catalogue, store) = (run.catalogue(), run.store());
    let (positions, labels) = (put_positions(&run, 1), put_labels(&run, 1));
    assert!(is_conflict(catalogue.record_labels(1, 0, &labels, SPENT)));
    assert_eq!(catalogue.record_positions(1, 0, &positions, SPENT).unwrap(), Recorded::Now);
    assert_eq!(catalogue.record_positions(1, 0, &positions, SPENT).unwrap(), Recorded::Before);
    assert!(store.shard_path(positions.id).exists());
    assert_eq!(catalogue.status().unwrap().unwrap().positions, 0);

    catalogue.enter_stage(1, Stage::Relabel).unwrap();
    assert_eq!(catalogue.record_labels(1, 0, &labels, SPENT).unwrap(), Recorded::Now);
    let late = put_labels(&run, 2);
    assert_eq!(catalogue.record_labels(1, 0, &late, SPENT).unwrap(), Recorded::Before);
    assert!(!store.shard_path(positions.id).exists() && !store.shard_path(late.id).exists());

    let [entry] = &catalogue.labelled_shards().unwrap()[..] else { panic!() };
    assert_eq!(store.shard(entry.id).unwrap(), samples::shard(1, 3, 20));
    assert_eq!(catalogue.generation_counts(1).unwrap(), labels.counts);
    let status = catalogue.status().unwrap().unwrap();
    assert_eq!((status.positions, status.teacher), (labels.counts.labels(), labels.teacher));
    let once = |stage| StageTime { stage, wall_seconds: 1.0, core_seconds: 2.0 };
    assert_eq!(
        catalogue.stage_times(Some(1)).unwrap(),
        [once(Stage::SelfPlay), once(Stage::Relabel)]
    );
}

#[test]
fn a_file_that_two_units_made_stays_while_either_needs_it() {
    let (_dir, run) = samples::run();
    let positions = put_positions(&run, 1);
    for unit in 0..2 {
        run.catalogue().record_positions(1, unit, &positions, SPENT).unwrap();
    }
    for (unit, stays) in [(0, true), (1, false)] {
        run.catalogue().record_labels(1, unit, &put_labels(&run, 1), SPENT).unwrap();
        assert_eq!(run.store().shard_path(positions.id).exists(), stays);
    }
}

#[test]
fn only_a_promotion_changes_the_champion() {
    let (_dir, run) = samples::run();
    let (catalogue, mut champion) = (run.catalogue(), EvaluatorId::Handwritten);
    for (number, &kind) in (1..).zip(VerdictKind::ALL.iter().rev()) {
        let (candidate, _) = train(&run, number);
        catalogue.record_verdict(number, &verdict(kind), Stage::Publish).unwrap();
        let generation = catalogue.current_generation().unwrap().unwrap();
        assert_eq!((generation.stage, generation.verdict), (Stage::Publish, Some(verdict(kind))));
        assert_eq!((generation.champion, generation.candidate), (champion, Some(candidate)));
        if kind == VerdictKind::Promoted {
            champion = candidate.into();
        }
        assert_eq!(catalogue.champion().unwrap(), champion);
        catalogue.enter_stage(number, Stage::Done).unwrap();
        assert_eq!(catalogue.begin_generation(&()).unwrap().champion, champion);
    }
    let status = catalogue.status().unwrap().unwrap();
    assert_eq!((status.generations, status.promotions, status.current.unwrap().number), (5, 1, 6));
    let lineage = catalogue.net(train(&run, 6).0).unwrap().unwrap();
    assert_eq!((lineage.parent, lineage.generation), (champion.net(), Some(6)));
}

#[test]
fn steps_out_of_order_are_refused_and_change_nothing() {
    let (_dir, run) = samples::run();
    let catalogue = run.catalogue();
    catalogue.enter_stage(1, Stage::Gate).unwrap();
    let before = catalogue.status().unwrap();
    assert!(is_conflict(catalogue.begin_generation(&())));
    assert!(is_conflict(catalogue.enter_stage(1, Stage::Relabel)));
    assert!(is_conflict(catalogue.enter_stage(2, Stage::Done)));
    assert!(is_conflict(catalogue.record_verdict(
        1,
        &verdict(VerdictKind::Promoted),
        Stage::Publish
    )));
    assert!(is_conflict(catalogue.record_training(
        1,
        &put_net(&run, 1),
        None,
        &Training::default(),
        SPENT,
        Stage::Gate
    )));
    assert_eq!((catalogue.status().unwrap(), catalogue.nets().unwrap()), (before, vec![]));
}

#[test]
fn a_training_is_kept_whole_but_only_the_latest_checkpoint() {
    let (_dir, run) = samples::run();
    let catalogue = run.catalogue();
    let next = |finished| {
        catalogue.enter_stage(finished, Stage::Done).unwrap();
        catalogue.begin_generation(&()).unwrap();
    };
    let (_, old) = train(&run, 1);
    next(1);
    let (_, new) = train(&run, 2);
    next(2);
    let training = Training {
        positions: 900,
        seconds: 1.5,
        loss_curve: vec![LossPoint { positions: 300, loss: 0.5 }],
        holdout_loss: Some(0.25),
        quantization_error: Some(3.5),
        bands: vec![Band { name: "0–300".into(), stored: 7, sampled: 5 }],
        device: Some(yonabe_storage::TrainingDevice {
            name: "the CPU".into(),
            reason: "it is set".into(),
        }),
    };
    catalogue.enter_stage(3, Stage::Train).unwrap();
    catalogue.record_training(3, &put_net(&run, 3), None, &training, SPENT, Stage::Gate).unwrap();

    assert_eq!(catalogue.training(3).unwrap(), Some(training));
    assert_eq!(catalogue.checkpoint().unwrap(), Some(new));
    assert_eq!(run.store().checkpoint(new).unwrap(), 2u32.to_le_bytes());
    assert!(!run.store().checkpoint_path(old).exists());
}

#[test]
fn a_match_resumes_with_its_settings_and_standing() {
    let (dir, run) = samples::run();
    let id = run.catalogue().begin_match(&pairing(), &json!({"nodes": 5})).unwrap().id;
    let standing = Standing {
        pairs: [1, 2, 3, 4, 5],
        wins: 6,
        draws: 7,
        losses: 8,
        faults: 9,
        duplicate_pairs: 10,
        elo: Some(f64::INFINITY),
        elo_error: Some(11.0),
        llr_path: vec![LlrPoint { pairs: 15, llr: 0.5 }],
        llr_bounds: Some((-2.0, 3.0)),
        conclusion: None,
    };
    let games = put_positions(&run, 1);
    for (standing, expected) in
        [(&standing, Recorded::Now), (&Standing::default(), Recorded::Before)]
    {
        assert_eq!(
            run.catalogue().record_match_unit(id, 0, &games, standing, SPENT).unwrap(),
            expected
        );
    }
    drop(run);

    let run = Run::open(dir.path()).unwrap();
    let resumed = run.catalogue().begin_match(&pairing(), &json!({"nodes": 6})).unwrap();
    assert_eq!((resumed.id, resumed.units, &resumed.standing), (id, 1, &standing));
    assert_eq!(resumed.settings, json!({"nodes": 5}));
    assert_eq!(run.catalogue().matches_for(Purpose::Gate).unwrap(), [resumed]);
    assert_eq!(run.catalogue().match_shards(id).unwrap()[0].id, games.id);
    assert_eq!(run.catalogue().shards(1).unwrap(), []);
}

#[test]
fn numbers_that_are_not_finite_do_not_spoil_later_reads() {
    let (_dir, run) = samples::run();
    let catalogue = run.catalogue();
    let id = catalogue.begin_match(&pairing(), &()).unwrap().id;
    let llr_path = vec![LlrPoint { pairs: 1, llr: f64::INFINITY }];
    catalogue.update_match(id, &Standing { llr_path, ..Standing::default() }).unwrap();
    let probe = Probe { name: "spread".into(), value: f64::NAN, limit: None, passed: false };
    catalogue.record_probes(1, &[probe]).unwrap();
    assert!(catalogue.matches(1).unwrap()[0].standing.llr_path[0].llr.is_nan());
    assert!(catalogue.probes(1).unwrap()[0].value.is_nan());
}

#[test]
fn a_new_fit_replaces_every_rating() {
    let (_dir, run) = samples::run();
    let rating = |player: &str, elo| Rating {
        player: player.into(),
        elo,
        elo_error: 9.0,
        games: 4,
        ..Rating::default()
    };
    run.catalogue().replace_ratings(&[rating("a", 1.0), rating("b", 2.0)]).unwrap();
    run.catalogue().replace_ratings(&[rating("b", 5.0), rating("c", 3.0)]).unwrap();
    assert_eq!(run.catalogue().ratings().unwrap(), [rating("c", 3.0), rating("b", 5.0)]);
}

#[test]
fn a_failed_publication_leaves_the_last_net_live() {
    let (_dir, run) = samples::run();
    let (catalogue, nets) = (run.catalogue(), [1, 2, 3].map(|seed| put_net(&run, seed)));
    for (net, outcome) in nets.iter().zip([Ok(()), Ok(()), Err("disk full")]) {
        catalogue.add_net(net).unwrap();
        catalogue.record_publication(net.id, "site", outcome).unwrap();
    }
    assert_eq!(catalogue.published().unwrap(), catalogue.publications(nets[1].id).unwrap());
    assert_eq!(
        catalogue.publications(nets[2].id).unwrap()[0].failure.as_deref(),
        Some("disk full")
    );
}

use std::time::Duration;

use yonabe_engine::{Net, Scale, Shape, Weights};
use yonabe_gate::{Contestant, Gate, GateError, Ledger, OutsideAnchor, Side, Terms, ratings};
use yonabe_stage::{Cancel, Seed};
use yonabe_storage::{Match, Pairing, Purpose, VerdictKind};

use crate::fixtures::Interrupter;
use crate::probes::SHARDS;
use crate::run::TestRun;

/// A net that counts material, and so beats one that knows nothing.
fn material() -> Net {
    let values = [1, 3, 3, 5, 6, 8, 10, 0, 6, 6, 6, 6, 10, 12];
    let both_sides =
        |kinds: usize| [1, -1].map(|sign| values[..kinds].iter().map(move |v| sign * v));
    let board = both_sides(14).into_iter().flatten().flat_map(|value| [value; 81]);
    let hands = both_sides(7).into_iter().flatten();
    let mut net = Weights { scale: Scale { times: 1, over: 1 }, ..Weights::zeroed(Shape::P256) };
    for (row, value) in net.input.weights.chunks_mut(Shape::WIDTH).zip(board.chain(hands)) {
        row[0] = value;
    }
    net.input.biases[0] = 64;
    net.dense[0].weights[0] = 64;
    (net.dense[1].weights[0], net.dense[1].biases[0]) = (90, -64 * 90);
    Net::from_weights(net).unwrap()
}

fn ignorant(seed: u64) -> Net {
    Net::random(Shape::P256, seed)
}

fn terms(entry: &Match) -> Terms {
    serde_json::from_value(entry.settings.clone()).unwrap()
}

#[test]
fn a_stronger_candidate_is_promoted_and_rated_by_anchor_games_alone() {
    let mut run = TestRun::new(Some(&ignorant(1)));
    let (name, command) = ("absent".into(), "./no-such-engine".into());
    run.settings.anchors.push(OutsideAnchor { name, command, options: Vec::new(), nodes: 1 });
    let generation = run.trained(&material(), &[]);
    let verdict = run.judge(&generation, Duration::ZERO);
    assert_eq!(verdict.kind, VerdictKind::Promoted);
    assert!(
        verdict.reason.contains("check was left out")
            && verdict.reason.contains("too few held-out")
    );
    assert_eq!(ratings(run.run.catalogue()).unwrap().len(), 1);

    let warnings = run.gate(&generation).play_anchors(Duration::from_secs(3)).unwrap();
    assert!(warnings.iter().all(|warning| warning.contains("absent was not played")));
    let ratings = ratings(run.run.catalogue()).unwrap();
    let champion =
        ratings.iter().find(|rating| rating.player == generation.candidate.unwrap().to_string());
    assert!(champion.unwrap().elo > 0.0, "{ratings:?}");
    let matches = run.matches(&generation);
    assert_eq!(champion.unwrap().games, 2 * matches[1].standing.pairs.iter().sum::<u64>());
    assert_ne!(terms(&matches[0]).seed, terms(&matches[1]).seed);
}

#[test]
fn a_weaker_candidate_is_rejected_and_the_check_s_time_is_saved_up() {
    let run = TestRun::new(Some(&material()));
    assert_eq!(
        run.judge(&run.trained(&ignorant(1), &[]), Duration::MAX).kind,
        VerdictKind::Rejected
    );
    let next = run.trained(&material(), &[]);
    assert!(run.gate(&next).check_allowance().unwrap() >= Duration::from_secs(10));
    assert!(run.judge(&next, Duration::MAX).reason.contains("champion's own net"));
}

#[test]
fn a_candidate_that_is_undecided_at_the_cap_is_not_promoted() {
    let mut run = TestRun::new(Some(&ignorant(1)));
    run.settings.max_games = Some(4);
    let generation = run.trained(&material(), &[]);
    assert_eq!(run.judge(&generation, Duration::MAX).kind, VerdictKind::Undecided);
    assert_eq!(run.run.catalogue().champion().unwrap(), generation.champion);
}

#[test]
fn a_collapsed_candidate_is_vetoed_without_a_game() {
    let run = TestRun::new(None);
    let generation =
        run.trained(&Net::from_weights(Weights::zeroed(Shape::P256)).unwrap(), &SHARDS);
    assert_eq!(run.judge(&generation, Duration::MAX).kind, VerdictKind::Vetoed);
    assert_eq!(run.matches(&generation), []);
}

#[test]
fn a_clear_loss_in_the_longer_check_vetoes_a_candidate_that_passed() {
    let run = TestRun::new(Some(&ignorant(1)));
    let generation = run.trained(&material(), &[]);
    // A check that has begun keeps its terms, and under these the candidate's side must lose.
    let (candidate, champion) = (generation.candidate.unwrap().into(), generation.champion);
    let side = |id| Side { contestant: Contestant::Own(id), control: "nodes 150".parse().unwrap() };
    let (first, second) = (generation.candidate.unwrap().to_string(), champion.to_string());
    let pairing = Pairing { generation: Some(1), purpose: Purpose::Check, first, second };
    run.begin_match(&pairing, &Terms::new([side(champion), side(candidate)], 16, Seed(1))).unwrap();

    let verdict = run.judge(&generation, Duration::from_secs(600));
    assert_eq!(verdict.kind, VerdictKind::Vetoed);
    assert!(
        verdict.reason.contains("clearly lost the longer check") && verdict.reason.contains('±')
    );
}

#[test]
fn a_stopped_gate_resumes_with_the_nodes_that_it_measured() {
    let mut run = TestRun::new(None);
    let generation = run.trained(&Net::random(Shape::Kp256, 1), &[]);
    let cancel = Cancel::default();
    let stopped =
        Gate { progress: &Interrupter(cancel.clone()), cancel: &cancel, ..run.gate(&generation) }
            .judge(&Default::default(), Duration::ZERO);
    assert!(matches!(stopped, Err(GateError::Cancelled(_))));
    let before = run.matches(&generation).remove(0);
    assert!(before.units > 0 && before.standing.conclusion.is_none());

    run.settings.nodes = 1;
    assert_eq!(run.judge(&generation, Duration::ZERO).kind, VerdictKind::Rejected);
    let after = run.matches(&generation).remove(0);
    assert_eq!(terms(&after), terms(&before));
    assert!(after.standing.llr_path.starts_with(&before.standing.llr_path));
    assert!(after.standing.llr_path.last().unwrap().llr <= after.standing.llr_bounds.unwrap().0);
}
